// The entry point: any number of functions on one window, with one sort.
#pragma once

#include <mullion/evaluate/call_checks.hpp>
#include <mullion/evaluate/erased_call.hpp>
#include <mullion/evaluate/erased_into.hpp>
#include <mullion/evaluate/nested_call.hpp>
#include <mullion/partition/partitioner.hpp>
#include <mullion/sweep/run.hpp>

#include <array>
#include <tuple>

namespace mullion {

namespace detail {

template <class T>
concept Window = is_instance<T, WindowSpec> || is_instance<T, Partitioner>;

/// What `evaluate` gives for `calls`: nothing, one column or a tuple of them.
template <class... Erased>
auto results_of([[maybe_unused]] Memory* memory, Erased&... calls) {
    constexpr std::size_t count = (std::size_t{0} + ... + std::size_t{Erased::returns});
    if constexpr (count == 0) {
        return;
    } else if constexpr (sizeof...(Erased) == 1) {
        return (calls.result(memory), ...);
    } else if constexpr (count == sizeof...(Erased)) {
        return std::tuple<decltype(calls.result(memory))...>{calls.result(memory)...};
    } else {
        const auto result_if_any = [&]<class E>([[maybe_unused]] E& call) {
            if constexpr (E::returns) {
                return std::make_tuple(call.result(memory));
            } else {
                return std::tuple();
            }
        };
        auto results = std::tuple_cat(result_if_any(calls)...);
        if constexpr (count == 1) {
            return std::get<0>(std::move(results));
        } else {
            return results;
        }
    }
}

/// Stands for a call once a `static_assert` has failed, so that the code which takes its result adds no errors.
template <class C>
struct RefusedCall {
    static constexpr bool returns = !is_instance<C, Into>;

    static auto result(Memory* /*memory*/) {
        if constexpr (!is_instance<C, Call>) {
            return Column<double>();
        } else {
            return std::conditional_t<C::nullable, NullableColumn<typename C::Value>, Column<typename C::Value>>();
        }
    }
};

template <class... Calls>
auto refused_results() {
    return [](auto... calls) { return detail::results_of(nullptr, calls...); }(RefusedCall<Calls>()...);
}

/// `layout` is null if the rows have yet to be arranged.
template <bool Ordered, class... Erased>
auto run_calls(Context& context, WindowKeys keys, const Layout* layout, std::size_t size, Erased&&... calls) {
    std::array<Function*, (Erased::functions + ...)> all{};
    Function** next = all.data();
    (calls.list(next), ...);
    const Functions functions(all.data(), all.size());
    if (layout != nullptr) {
        run_arranged(context, keys, *layout, functions);
    } else if constexpr (Ordered) {
        run_sorting(context, keys, size, functions);
    } else {
        run_window(context, keys, size, functions);
    }
    return detail::results_of(context.results(), calls...);
}

/// `size` is `any_size` unless the number of rows is known before a column is seen.
template <class Spec, class... Calls>
auto evaluate_calls(Context& context, const Spec& spec, const Layout* layout, std::size_t size, const Calls&... calls) {
    using Traits = SpecTraits<Spec>;
    using OrderValue = typename SoleKey<typename Traits::OrderKeys>::Type;
    RowCount count(size);
    count.add_keys(spec);
    (CallTraits<Calls>::for_each_column(calls, count), ...);
    if constexpr ((is_instance<Calls, Into> || ...)) detail::check_targets(count, context.scratch(), spec, calls...);
    const ErasedKeys erased(spec, context.scratch());
    using Inherited =
        std::conditional_t<(CallTraits<Calls>::inherits_frame || ...), typename Traits::FrameType, NoFrame>;
    const ErasedFrame<Inherited, OrderValue> frame(Access::inside(spec).frame, context.scratch());
    const Site site{context, frame.rule};
    return detail::run_calls<Traits::ordered>(context, erased.keys(), layout, count.rows(),
                                              ErasedCall<OrderValue, Calls>(calls, site)...);
}

template <class W>
struct SpecOf {
    using Type = W;
};
template <class Spec>
struct SpecOf<Partitioner<Spec>> : SpecOf<Spec> {};

template <class W, class... Calls>
auto evaluate_window([[maybe_unused]] Context& context, [[maybe_unused]] const W& window,
                     [[maybe_unused]] const Calls&... calls) {
    if constexpr (!detail::check_calls<typename SpecOf<W>::Type, Calls...>()) {
        return detail::refused_results<Calls...>();
    } else if constexpr (is_instance<W, Partitioner>) {
        const auto& inside = Access::inside(window);
        const Layout& layout = inside.arrangement->layout;
        return detail::evaluate_calls(context, inside.spec, &layout, layout.size, calls...);
    } else {
        static_assert(SpecTraits<W>::names_column || (CallTraits<Calls>::names_column || ...),
                      "this call names no column, so the number of rows is unknown");
        return detail::evaluate_calls(context, window, nullptr, any_size, calls...);
    }
}

}  // namespace detail

/// Computes `functions` over `window`, a `WindowSpec` or a `Partitioner`. Gives a column for one function, and a
/// `std::tuple` of columns for several; those with `.into()` have no place there. Result `i` belongs to row `i` of the
/// columns as they stand.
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
