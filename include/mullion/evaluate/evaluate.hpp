// The entry point: any number of functions on one window, with one sort.
#pragma once

#include <mullion/evaluate/erased_call.hpp>
#include <mullion/partition/partitioner.hpp>
#include <mullion/sweep/run.hpp>

#include <array>
#include <tuple>

namespace mullion {

namespace detail {

template <class T>
concept Window = is_instance<T, WindowSpec> || is_instance<T, Partitioner>;

/// `layout` is null if the rows have yet to be arranged.
template <bool Ordered, class... Erased>
auto run_calls(Context& context, WindowKeys keys, const Layout* layout, std::size_t size, Erased&&... calls) {
    const std::array<Function*, sizeof...(Erased)> all{calls.function()...};
    const Functions functions(all.data(), all.size());
    if (layout != nullptr) {
        run_arranged(context, keys, *layout, functions);
    } else if constexpr (Ordered) {
        run_arranged(context, keys, arrange_for(context, keys, size, functions), functions);
    } else {
        run_window(context, keys, size, functions);
    }
    if constexpr (sizeof...(Erased) == 1) {
        return (calls.result(), ...);
    } else {
        return std::tuple<decltype(calls.result())...>{calls.result()...};
    }
}

template <class Spec, class... Calls>
auto evaluate_calls(Context& context, const Spec& spec, const Layout* layout, const Calls&... calls) {
    check_frame<typename SpecTraits<Spec>::OrderKeys>(Access::inside(spec).frame);
    RowCount count(layout != nullptr ? layout->size : any_size);
    count.add_keys(spec);
    (ErasedCall<Spec, Calls>::count_rows(calls, count), ...);
    const ErasedKeys erased(spec, context.scratch());
    return run_calls<SpecTraits<Spec>::ordered>(context, erased.keys(), layout, count.rows(),
                                                ErasedCall<Spec, Calls>(spec, calls, context.scratch())...);
}

template <class W, class... Functions>
auto evaluate_window(Context& context, const W& window, const Functions&... functions) {
    static_assert(sizeof...(Functions) > 0 && (is_instance<Functions, Call> && ...),
                  "evaluate() takes a window and then window functions, such as ml::rank() or ml::sum(x)");
    if constexpr (is_instance<W, Partitioner>) {
        const auto& inside = Access::inside(window);
        return evaluate_calls(context, inside.spec, &inside.arrangement->layout, functions...);
    } else {
        static_assert(SpecTraits<W>::names_column || (ErasedCall<W, Functions>::names_column || ...),
                      "this call names no column, so the number of rows is unknown");
        return evaluate_calls(context, window, nullptr, functions...);
    }
}

}  // namespace detail

/// Computes `functions` over `window`, a `WindowSpec` or a `Partitioner`. Gives a column for one function, and a
/// `std::tuple` of columns for several. Result `i` belongs to row `i` of the columns as they stand.
template <detail::Window W, class... Functions>
[[nodiscard]] auto evaluate(const Options& options, const W& window, const Functions&... functions) {
    detail::Context context(options);
    return detail::evaluate_window(context, window, functions...);
}

template <detail::Window W, class... Functions>
[[nodiscard]] auto evaluate(const W& window, const Functions&... functions) {
    detail::Context context;
    return detail::evaluate_window(context, window, functions...);
}

}  // namespace mullion
