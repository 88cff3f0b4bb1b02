// Which types go together, and the type that results.
#pragma once

#include <mullion/table/decimal.hpp>
#include <mullion/table/type.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>

namespace mullion::detail::sql {

/// A type whose values are just those of the cell.
inline LogicalType type_of_cell(CellKind cell) {
    if (cell == CellKind::boolean) return LogicalType::boolean();
    if (cell == CellKind::uint64) return LogicalType::unsigned_integer();
    if (cell == CellKind::float64) return LogicalType::floating();
    if (cell == CellKind::text) return LogicalType::text();
    return cell == CellKind::decimal ? LogicalType::decimal(max_decimal_digits, 0) : LogicalType::integer();
}

inline bool is_truth(const LogicalType& type) { return type.kind == TypeKind::boolean || type.kind == TypeKind::null; }

/// Whether the values compare by their positions in a dictionary.
inline bool is_ordered(const LogicalType& type) {
    return type.dictionary == DictionaryKind::ordered && type.kind != TypeKind::opaque;
}

/// An integer whose cell is signed.
inline bool is_count(const LogicalType& type) { return type.is_integer() && type.cell() == CellKind::int64; }

/// How many ticks of `fine` make one of `coarse`.
inline std::int64_t ticks_in(TimeUnit coarse, TimeUnit fine) { return nanoseconds_in(coarse) / nanoseconds_in(fine); }

inline TimeUnit finer(TimeUnit a, TimeUnit b) { return std::max(a, b); }

/// A date or a timestamp, with a zone or without.
inline bool is_time_point(const LogicalType& type) {
    return type.kind == TypeKind::date || type.kind == TypeKind::timestamp;
}

/// Whether the values are on one scale, so that they can be compared and subtracted.
inline bool same_time_scale(const LogicalType& a, const LogicalType& b) {
    return a.is_temporal() && (a.kind == b.kind || (is_time_point(a) && is_time_point(b)));
}

/// Whether an integer beside a value of this type is a number of days: a date, or the difference of two.
inline bool counts_days(const LogicalType& type) {
    return type.kind == TypeKind::date || (type.kind == TypeKind::duration && type.unit == TimeUnit::day);
}

/// The plain type of a duration's sums and multiples.
inline LogicalType length_type(const LogicalType& duration) {
    LogicalType type = LogicalType::duration(duration.unit);
    type.absolute = duration.absolute;
    return type;
}

/// The type of a value of `type` moved by ticks like those of `step`. Days that hours went into are of 24 hours.
MULLION_COLD inline LogicalType moved_type(const LogicalType& type, const LogicalType& step) {
    const TimeUnit unit = finer(type.unit, step.unit);
    if (type.kind == TypeKind::duration) {
        LogicalType sum = LogicalType::duration(unit);
        sum.absolute = unit == TimeUnit::day && (type.absolute || step.absolute);
        return sum;
    }
    if (type.kind == TypeKind::time) return LogicalType::time(unit);
    if (type.kind == TypeKind::date && step.unit != TimeUnit::day) {
        return LogicalType::timestamp(finer(unit, TimeUnit::microsecond));
    }
    LogicalType moved = type.decoded();
    moved.unit = unit;
    return moved;
}

/// A type for the values of both `a` and `b`, or nothing if they are of different kinds.
MULLION_COLD inline std::optional<LogicalType> common_type(const LogicalType& a, const LogicalType& b) {
    if (a.kind == TypeKind::opaque || b.kind == TypeKind::opaque) return std::nullopt;
    if (a.kind == TypeKind::null) return b.decoded();
    if (b.kind == TypeKind::null) return a.decoded();
    if (a.decoded() == b.decoded())
        return a.digits != 0 && (b.digits == 0 || b.digits > a.digits) ? b.decoded() : a.decoded();
    if (a.is_number() && b.is_number()) {
        if (a.kind == TypeKind::floating || b.kind == TypeKind::floating) return LogicalType::floating();
        if (a.is_integer() && b.is_integer()) {
            return a.cell() == CellKind::uint64 ? LogicalType::unsigned_integer() : LogicalType::integer();
        }
        return LogicalType::decimal(max_decimal_digits, std::max(a.scale, b.scale));
    }
    if (same_time_scale(a, b)) {
        if (a.kind == TypeKind::date && b.kind == TypeKind::date) return a.unit >= b.unit ? a.decoded() : b.decoded();
        return a.kind == TypeKind::date ? moved_type(b, a) : moved_type(a, b);
    }
    if (a.kind == TypeKind::duration && counts_days(a) && is_count(b)) return a;
    return a.kind == b.kind ? std::optional{a.decoded()} : std::nullopt;
}

/// A 64-bit integer that Spark has a narrower type for, of `digits` digits.
inline LogicalType small_integer(int digits = 10) {
    LogicalType type = LogicalType::integer();
    type.digits = digits;
    return type;
}

/// The precision and scale that Spark gives an integer or a decimal.
struct DecimalShape {
    int precision = 0;
    int scale = 0;

    [[nodiscard]] int whole() const { return precision - scale; }

    static DecimalShape of(const LogicalType& type) {
        if (type.digits != 0) return {type.digits, type.scale};
        if (type.is_integer()) return {type.bits == 8 ? 3 : type.bits == 16 ? 5 : type.bits == 32 ? 10 : 20, 0};
        return {std::min(std::max(type.precision, type.scale), max_decimal_digits), type.scale};
    }

    /// Past 38 digits, places give way to the whole part, down to `fewest_places`.
    [[nodiscard]] LogicalType bounded(int fewest_places) const {
        if (precision <= max_decimal_digits) return LogicalType::decimal(precision, scale);
        return LogicalType::decimal(max_decimal_digits,
                                    std::max(max_decimal_digits - whole(), std::min(scale, fewest_places)));
    }
};

/// An integer, or a decimal of a scale that Spark has. Arithmetic on any other of Arrow's decimals is in doubles.
inline bool is_exact(const LogicalType& type) {
    return type.is_integer() || (type.kind == TypeKind::decimal && type.scale >= 0 && type.scale <= max_decimal_digits);
}

}  // namespace mullion::detail::sql
