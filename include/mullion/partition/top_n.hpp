// The first few rows of each partition.
#pragma once

#include <mullion/column/build.hpp>
#include <mullion/keys/erased_keys.hpp>
#include <mullion/partition/ties.hpp>

namespace mullion {

/// The numbers of the first `n` rows of each partition, partition by partition in window order; pass them to `take`.
/// A negative `n` is an error. O(rows), and quicker than ranking, since only rows that might qualify are sorted.
template <class... Parts>
[[nodiscard]] Column<std::size_t> top_n(const Options& options, const WindowSpec<Parts...>& spec, std::int64_t n,
                                        Ties ties = Ties::cut) {
    using Traits = detail::SpecTraits<WindowSpec<Parts...>>;
    static_assert(Traits::ordered,
                  "top_n() needs an ordered window: add .order_by(...), or .order_by(ml::input_order)");
    static_assert(Traits::names_column, "this call names no column, so the number of rows is unknown");
    detail::RowCount count;
    count.add_keys(spec);
    detail::Context context(options);
    const detail::ErasedKeys erased(spec, context.scratch());
    return detail::make_column(detail::top_rows(context, erased.keys(), count.rows(), n, ties));
}

template <class... Parts>
[[nodiscard]] Column<std::size_t> top_n(const WindowSpec<Parts...>& spec, std::int64_t n, Ties ties = Ties::cut) {
    return mullion::top_n(Options(), spec, n, ties);
}

}  // namespace mullion
