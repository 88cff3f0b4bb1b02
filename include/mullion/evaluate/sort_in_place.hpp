// Sorts the caller's own columns into window order.
#pragma once

#include <mullion/evaluate/partitioner.hpp>
#include <mullion/partition/reorder.hpp>

#include <tuple>

namespace mullion {

/// Reorders every column of `spec`, and `columns`, into window order; a `field` moves its whole structs. Each is moved
/// once, however often it is named, and any error comes before anything has moved. The `Partitioner` it returns sweeps
/// the columns as they now stand. O(n).
template <class... Parts, class... Columns>
auto sort_in_place(const Options& options, const WindowSpec<Parts...>& spec, Columns&&... columns) {
    using Spec = WindowSpec<Parts...>;
    using All = detail::SummaryOf<Spec>;
    static_assert(!All::has_call, "the keys of sort_in_place() are columns that it can move, not calls");
    static_assert(All::has_call || All::has_container || All::has_fields || sizeof...(Columns) > 0,
                  "this call names no column, so the number of rows is unknown");
    const auto readers = std::make_tuple(detail::make_reader(std::forward<Columns>(columns))...);
    const auto for_each_column = [&](auto visit) {
        if constexpr (!All::has_call) detail::for_each_column(spec, visit);
        std::apply([&](const auto&... reader) { (visit(reader, "a column of sort_in_place"), ...); }, readers);
    };

    detail::RowCount count;
    for_each_column([&](const auto& reader, std::string_view role) { count.add(reader.size(), role); });
    detail::Context context(options);
    detail::Reordering reordering(context, count.rows());
    for_each_column([&](const auto& reader, std::string_view /*role*/) {
        reader.for_each_store([&](auto&& store) { reordering.add(std::forward<decltype(store)>(store)); });
    });
    reordering.settle();

    const auto layout = [&] {
        detail::Draft draft(context, count.rows());
        return detail::arrange_to_share(context, detail::keys_of<void>(draft, nullptr, spec), count.rows());
    }();
    auto partitioner = detail::Access::make<Partitioner<Spec>>(spec, layout);
    layout->sorted.forget_tiles(context);
    const auto order = std::move(layout->sorted.places);
    if (!order.empty()) reordering.move(order.data());
    return partitioner;
}

template <class... Parts, class... Columns>
auto sort_in_place(const WindowSpec<Parts...>& spec, Columns&&... columns) {
    return mullion::sort_in_place(Options(), spec, std::forward<Columns>(columns)...);
}

}  // namespace mullion
