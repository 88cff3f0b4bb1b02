// Reads a run-time column back as a typed one.
#pragma once

#include <mullion/table/typed_column.hpp>

#include <chrono>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace mullion::detail {

/// Whether asking for `T` makes sense for a column of `type`, before any value is seen.
template <TableValue T>
bool reads_as(const LogicalType& type) {
    if (type.kind == TypeKind::null) return true;
    if constexpr (Text<T>) {
        return type.kind == TypeKind::text || (String<T> && type.kind == TypeKind::decimal);
    } else if constexpr (Duration<T>) {
        return type.kind == TypeKind::duration || type.kind == TypeKind::time;
    } else if constexpr (Time<T>) {
        return type.kind == TypeKind::date || type.kind == TypeKind::timestamp;
    } else if constexpr (std::same_as<NumberIn<T>, bool>) {
        return type.kind == TypeKind::boolean;
    } else {
        return std::floating_point<T> ? type.is_number() : type.is_integer();
    }
}

/// Whether `T` is what a calendar or a clock shows, which for an instant depends on its zone.
template <Time T>
constexpr bool is_clock_reading() {
    return Date<T> || requires { requires std::same_as<typename T::clock, std::chrono::local_t>; };
}

/// The `T` that is `ticks` of `unit`, or nothing if there is none.
template <Time T>
std::optional<T> time_from_ticks(std::int64_t ticks, TimeUnit unit) {
    using namespace std::chrono;
    if constexpr (Date<T>) {
        const auto day = time_from_ticks<sys_days>(ticks, unit);
        if (!day || *day < sys_days{year::min() / 1 / 1} || *day > sys_days{year::max() / 12 / 31}) return std::nullopt;
        return T(*day);
    } else if constexpr (TimePoint<T>) {
        const auto since_epoch = time_from_ticks<typename T::duration>(ticks, unit);
        return since_epoch ? std::optional(T(*since_epoch)) : std::nullopt;
    } else if constexpr (std::floating_point<NumberIn<T>>) {
        return T(duration<double, std::nano>(static_cast<double>(ticks) * static_cast<double>(nanoseconds_in(unit))));
    } else {
        const auto wide = convert_ticks(ticks, nanoseconds_in(unit), nanoseconds_in<T>());
        const auto count = wide ? narrow_exactly<NumberIn<T>>(*wide) : std::nullopt;
        return count ? std::optional(T(*count)) : std::nullopt;
    }
}

/// Applies `convert`, which gives nothing for a value that `T` cannot hold, to each value of `column`.
template <class T, class Cell, class Convert>
NullableColumn<T> read_converted(const AnyColumn& column, std::string_view name, Convert convert) {
    Memory* memory = std::pmr::get_default_resource();
    const SharedSource<Cell> source = column.source<Cell>();
    Buffer<CellOf<T>> values(column.size(), memory);
    for_each_cell(*source, [&](std::size_t row, Cell cell, bool valid) {
        const std::optional<CellOf<T>> value = valid ? convert(cell) : std::optional(CellOf<T>{});
        if (!value) {
            fail(ErrorCode::overflow, "row ", row, " of column ", name, ", which is ", column.type().name(),
                 ", does not fit the type asked for");
        }
        values[row] = *value;
    });
    return make_nullable<T>(std::move(values), validity_of(*source, Rows::run(0, column.size()), memory));
}

template <TableValue T>
NullableColumn<T> read_back(const AnyColumn& column, std::string_view name) {
    const LogicalType& type = column.type();
    if (!reads_as<T>(type)) {
        fail(type.kind == TypeKind::opaque ? ErrorCode::unsupported : ErrorCode::type_mismatch, "column ", name, " is ",
             type.name(), ", and cannot be read as ", logical_type_of<T>().name());
    }
    if constexpr (String<T>) {
        if (type.kind == TypeKind::decimal) {
            const auto digits = read_converted<Int128, Int128>(column, name, [](Int128 d) { return std::optional(d); });
            return build_nullable<T>(digits.size(), std::pmr::get_default_resource(), [&](std::size_t row) {
                return digits[row] ? std::optional<T>(decimal_text(*digits[row], type.scale)) : std::nullopt;
            });
        }
    }
    if constexpr (Time<T>) {
        if (is_clock_reading<T>() && !type.zone.empty() && !type.zone.ends_with("UTC") && type.zone != "+00:00") {
            fail(ErrorCode::type_mismatch, "column ", name, " is ", type.name(),
                 ": read it as a sys_time, or cast it to DATE or TIMESTAMP_NTZ in a select");
        }
        return read_converted<T, std::int64_t>(
            column, name, [&](std::int64_t ticks) { return time_from_ticks<T>(ticks, type.unit); });
    } else if constexpr (Integer<NumberIn<T>>) {
        const auto narrow = [](auto integer) { return narrow_exactly<T>(integer); };
        return type.cell() == CellKind::uint64 ? read_converted<T, std::uint64_t>(column, name, narrow)
                                               : read_converted<T, std::int64_t>(column, name, narrow);
    } else {
        return read_converted<T, WidenedCell<T>>(column, name,
                                                 [](auto cell) { return std::optional(static_cast<CellOf<T>>(cell)); });
    }
}

}  // namespace mullion::detail
