// Shows a `Table`, by templates that need its definition only where they are called.
#pragma once

#include <mullion/column/source.hpp>
#include <mullion/show/grid.hpp>
#include <mullion/show/value.hpp>
#include <mullion/table/decimal.hpp>
#include <mullion/table/type.hpp>

#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ratio>
#include <string>
#include <string_view>

namespace mullion {

class Table;

namespace detail {

template <class Period>
std::string ticks_text(std::int64_t ticks, const LogicalType& type) {
    const std::chrono::duration<std::int64_t, Period> length{ticks};
    if (type.kind == TypeKind::time || type.kind == TypeKind::duration) return duration_text(length);
    if (type.kind == TypeKind::date) return date_text(split_days(length).days);
    return timestamp_text(length) + (type.zone.empty() ? "" : " UTC");
}

inline std::string time_text(std::int64_t ticks, const LogicalType& type) {
    switch (type.unit) {
        case TimeUnit::day:
            return ticks_text<std::chrono::days::period>(ticks, type);
        case TimeUnit::second:
            return ticks_text<std::ratio<1>>(ticks, type);
        case TimeUnit::millisecond:
            return ticks_text<std::milli>(ticks, type);
        case TimeUnit::microsecond:
            return ticks_text<std::micro>(ticks, type);
        case TimeUnit::nanosecond:
            break;
    }
    return ticks_text<std::nano>(ticks, type);
}

/// A run-time column's cell, as the value it stands for.
template <class Cell>
Printable shown_cell(Cell cell, const LogicalType& type, const ShowOptions& options) {
    if constexpr (std::same_as<Cell, Int128>) {
        return printable(decimal_text(cell, type.scale));
    } else if constexpr (std::same_as<Cell, std::int64_t>) {
        return type.is_temporal() ? printable(time_text(cell, type)) : shown_value(cell, options);
    } else if constexpr (std::same_as<Cell, double>) {
        return type.bits < 64 ? shown_value(static_cast<float>(cell), options) : shown_value(cell, options);
    } else {
        return shown_value(cell, options);
    }
}

inline bool is_present(const Presence& presence, std::size_t row) {
    std::uint8_t mask = 1;
    presence.clear_nulls(Rows::run(row, 1), &mask);
    return mask != 0;
}

/// Calls `use` with a function that shows the value in a row of `column`.
template <class AnyColumn>
void with_shown_values(const AnyColumn& column, const ShowOptions& options,
                       FunctionRef<void(FunctionRef<Printable(std::size_t)>)> use) {
    const auto& type = column.type();
    if (const auto* store = column.store().computed_lists()) {
        return with_shown_values(store->values, options, [&](FunctionRef<Printable(std::size_t)> value) {
            use([&](std::size_t row) {
                const auto& list = store->lists[row];
                return shown_list(
                    list.size(), [&](std::size_t i) { return value(static_cast<std::size_t>(list[i])); }, options);
            });
        });
    }
    if (type.kind == TypeKind::opaque)
        return use([&](std::size_t /*row*/) { return printable("<" + type.name() + ">", options.max_width); });
    visit_cell(type, [&]<class Cell>(Cell) {
        const auto source = column.template source<Cell>();
        use([&](std::size_t row) {
            Cell cell{};
            source->read(Rows::run(row, 1), &cell);
            return shown_cell(cell, type, options);
        });
    });
}

template <class AnyColumn>
void add_any_column(Grid& grid, std::string_view name, const AnyColumn& column, const ShowOptions& options) {
    const auto presence = column.presence();
    detail::with_shown_values(column, options, [&](FunctionRef<Printable(std::size_t)> value) {
        grid.add(name, [&](std::size_t row) { return is_present(*presence, row); }, value);
    });
}

}  // namespace detail

/// A `Table` as a boxed table. Decimals keep every digit, a timestamp with a time zone is shown in UTC and says so, and
/// any nested or binary value but a computed list is shown as the name of its type.
template <std::same_as<Table> T>
[[nodiscard]] std::string show(const ShowOptions& options, const T& table) {
    detail::Grid grid(table.row_count(), options);
    for (const auto& column : detail::Access::inside(table).columns) {
        detail::add_any_column(grid, column.name, column.values, options);
    }
    return grid.text();
}

template <std::same_as<Table> T>
[[nodiscard]] std::string show(const T& table) {
    return show(ShowOptions{}, table);
}

}  // namespace mullion
