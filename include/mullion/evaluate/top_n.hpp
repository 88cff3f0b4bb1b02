// The first few rows of each partition.
#pragma once

#include <mullion/column/build.hpp>
#include <mullion/evaluate/keys.hpp>
#include <mullion/partition/ties.hpp>

#include <memory>
#include <ranges>

namespace mullion {

namespace detail {

/// `Range` is void for a window on containers.
template <class Range, class Spec>
Column<std::size_t> first_rows_of([[maybe_unused]] const Options& options, [[maybe_unused]] const Spec& spec,
                                  [[maybe_unused]] std::int64_t n, [[maybe_unused]] Range* rows,
                                  [[maybe_unused]] Ties ties) {
    static_assert(SpecTraits<Spec>::ordered,
                  "top_n() needs an ordered window: add .order_by(...), or .order_by(ml::input_order)");
    constexpr bool fit = [] {
        if constexpr (std::is_void_v<Range>) {
            return detail::check_sortable<Spec>();
        } else {
            return detail::check_keys<Spec>() && detail::check_rows<Range, Spec>();
        }
    }();
    if constexpr (fit) {
        Context context(options);
        Draft draft(context, any_size);
        if constexpr (!std::is_void_v<Range>)
            draft.rows.add(static_cast<std::size_t>(std::ranges::size(*rows)), "the range of rows");
        const WindowKeys keys = detail::keys_of(draft, rows, spec);
        return detail::make_column(top_rows(context, keys, draft.rows.rows(), n, ties));
    } else {
        return {};
    }
}

}  // namespace detail

/// The numbers of the first `n` rows of each partition, partition by partition in window order; pass them to `take` or
/// `show`. A negative `n` is an error. O(rows), and quicker than ranking, since only rows that might qualify are
/// sorted.
template <class... Parts>
[[nodiscard]] Column<std::size_t> top_n(const Options& options, const WindowSpec<Parts...>& spec, std::int64_t n,
                                        Ties ties = Ties::cut) {
    return detail::first_rows_of<void>(options, spec, n, nullptr, ties);
}

template <class... Parts>
[[nodiscard]] Column<std::size_t> top_n(const WindowSpec<Parts...>& spec, std::int64_t n, Ties ties = Ties::cut) {
    return mullion::top_n(Options(), spec, n, ties);
}

/// The same for a window on member pointers, and the `rows` that they belong to.
template <class... Parts, std::ranges::range Range>
[[nodiscard]] Column<std::size_t> top_n(const Options& options, const WindowSpec<Parts...>& spec, std::int64_t n,
                                        Range&& rows, Ties ties = Ties::cut) {
    return detail::first_rows_of(options, spec, n, std::addressof(rows), ties);
}

template <class... Parts, std::ranges::range Range>
[[nodiscard]] Column<std::size_t> top_n(const WindowSpec<Parts...>& spec, std::int64_t n, Range&& rows,
                                        Ties ties = Ties::cut) {
    return mullion::top_n(Options(), spec, n, rows, ties);
}

}  // namespace mullion
