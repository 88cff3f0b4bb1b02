// Columns as a boxed table, the way Spark's show() prints one; the only part of mullion that needs fmt.
#pragma once

#include <mullion/column/reader.hpp>
#include <mullion/mullion.hpp>
#include <mullion/show/grid.hpp>
#include <mullion/show/table.hpp>
#include <mullion/show/value.hpp>

#include <cstddef>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace mullion {

namespace detail {

template <class R>
struct NamedColumn {
    std::string name;
    R reader;
};

template <class R>
void add_column(Grid& grid, const NamedColumn<R>& column, const ShowOptions& options) {
    const auto& reader = lasting(column.reader, std::pmr::get_default_resource(), grid.end());
    grid.add(
        column.name, [&](std::size_t row) { return reader.valid(row); },
        [&](std::size_t row) { return detail::shown_value(reader.value(row), options); });
}

template <class... Columns>
concept Unnamed = !(is_instance<Columns, NamedColumn> && ...) && !(std::same_as<Columns, Table> && ...);

/// A range of the caller's own structs.
template <class Column>
concept RangeOfStructs =
    std::ranges::range<const Column> && std::is_aggregate_v<std::ranges::range_value_t<const Column>> &&
    !fmt::is_formattable<std::ranges::range_value_t<const Column>>::value;

}  // namespace detail

/// A column of any kind under a heading, for `show`. A container is borrowed, and read when it is shown.
template <class C>
[[nodiscard]] auto named(std::string_view name, C&& column) {
    return detail::NamedColumn<detail::ReaderOf<C>>{std::string(name), detail::make_reader(std::forward<C>(column))};
}

/// The `named` columns as a boxed table, each line ending in a newline. A null is NULL, times are in their own clock
/// whatever the machine's zone, and control characters are escaped. A type of your own needs a `fmt::formatter`.
/// Columns of unequal length are an error. Only the rows shown are read.
template <class First, class... Rest>
[[nodiscard]] std::string show(const ShowOptions& options, const detail::NamedColumn<First>& first,
                               const detail::NamedColumn<Rest>&... rest) {
    const std::size_t rows = first.reader.size();
    (detail::check_length(rest.reader.size(), rows, "column ", detail::printable(rest.name).text, "the first"), ...);
    detail::Grid grid(rows, options);
    detail::add_column(grid, first, options);
    (detail::add_column(grid, rest, options), ...);
    return grid.text();
}

template <class First, class... Rest>
[[nodiscard]] std::string show(const detail::NamedColumn<First>& first, const detail::NamedColumn<Rest>&... rest) {
    return mullion::show(ShowOptions{}, first, rest...);
}

/// Misuse, which gets one error.
template <class... Columns>
    requires detail::Unnamed<Columns...>
std::string show(const ShowOptions& /*options*/, const Columns&... /*columns*/) {
    constexpr bool of_structs = (detail::RangeOfStructs<Columns> || ...);
    static_assert(!of_structs,
                  "show() cannot see the members of a struct: name each, as in ml::named(\"price\", ml::field(rows, "
                  "&Row::price))");
    static_assert(of_structs, "show() needs a heading for each column: write ml::named(\"price\", price)");
    return {};
}

template <class First, class... Rest>
    requires(detail::Unnamed<First, Rest...> && !std::same_as<First, ShowOptions>)
std::string show(const First& first, const Rest&... rest) {
    return mullion::show(ShowOptions{}, first, rest...);
}

}  // namespace mullion
