// What the values of a run-time column mean, and which cell the evaluator reads them as.
#pragma once

#include <mullion/core/config.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace mullion::detail {

enum class TypeKind : std::uint8_t {
    null,  ///< Every value is null.
    boolean,
    signed_integer,
    unsigned_integer,
    floating,
    text,
    date,       ///< Days since 1970.
    timestamp,  ///< Ticks since 1970, in UTC where there is a zone.
    time,       ///< Ticks since midnight.
    duration,   ///< Ticks.
    decimal,    ///< An integer that stands for itself times 10 to the power of `-scale`.
    opaque,     ///< Nested, binary or extension values: they can be picked by row, but not read.
};

enum class TimeUnit : std::uint8_t { day, second, millisecond, microsecond, nanosecond };

/// The few C++ types that all values are widened to, so that the evaluator is compiled for these alone.
enum class CellKind : std::uint8_t { none, boolean, int64, uint64, float64, text, decimal };

/// Which of Arrow's layouts holds the values, where one kind has several. An opaque `list` can tell its rows' sizes.
enum class TypeLayout : std::uint8_t { usual, large_text, text_view, interval, list };

/// An ordered dictionary sorts by position in the dictionary, not by value.
enum class DictionaryKind : std::uint8_t { none, unordered, ordered };

constexpr std::int64_t nanoseconds_in(TimeUnit unit) {
    constexpr std::int64_t lengths[] = {86'400'000'000'000, 1'000'000'000, 1'000'000, 1'000, 1};
    return lengths[static_cast<int>(unit)];
}

/// The logical type of a run-time column. For a dictionary, all but `dictionary` describes the values.
struct LogicalType {
    TypeKind kind = TypeKind::null;
    int bits = 0;                   ///< The stored width of a number, date, time or decimal.
    TimeUnit unit = TimeUnit::day;  ///< The length of a tick.
    std::string zone = {};
    int precision = 0;
    int scale = 0;
    TypeLayout layout = TypeLayout::usual;
    DictionaryKind dictionary = DictionaryKind::none;
    std::string opaque_name = {};
    /// Of a timestamp: an instant even if it names no zone, as a `sys_time` is. Of a duration in days: days of 24
    /// hours.
    bool absolute = false;
    /// Spark's precision for a number whose type here is wider, or 0. It only sizes the decimals that are computed from
    /// the number, and is no part of the type's identity.
    int digits = 0;
    int list_depth = 0;  ///< How many computed lists deep the values lie.

    static LogicalType null() { return {}; }
    static LogicalType boolean() { return {.kind = TypeKind::boolean, .bits = 1}; }
    static LogicalType integer(int width = 64) { return {.kind = TypeKind::signed_integer, .bits = width}; }
    static LogicalType unsigned_integer(int width = 64) { return {.kind = TypeKind::unsigned_integer, .bits = width}; }
    static LogicalType floating(int width = 64) { return {.kind = TypeKind::floating, .bits = width}; }
    static LogicalType text() { return {.kind = TypeKind::text}; }
    static LogicalType date() { return {.kind = TypeKind::date, .bits = 32}; }
    static LogicalType duration(TimeUnit tick) { return {.kind = TypeKind::duration, .bits = 64, .unit = tick}; }
    static LogicalType time(TimeUnit tick) {
        return {.kind = TypeKind::time, .bits = tick >= TimeUnit::microsecond ? 64 : 32, .unit = tick};
    }
    static LogicalType timestamp(TimeUnit tick, std::string time_zone = {}) {
        return {.kind = TypeKind::timestamp, .bits = 64, .unit = tick, .zone = std::move(time_zone)};
    }
    static LogicalType instant(TimeUnit tick) {
        return {.kind = TypeKind::timestamp, .bits = 64, .unit = tick, .absolute = true};
    }
    static LogicalType decimal(int digits, int fraction_digits) {
        return {.kind = TypeKind::decimal, .bits = 128, .precision = digits, .scale = fraction_digits};
    }
    static LogicalType opaque(std::string what) { return {.kind = TypeKind::opaque, .opaque_name = std::move(what)}; }
    static LogicalType list(std::string what = "list") {
        return {.kind = TypeKind::opaque, .layout = TypeLayout::list, .opaque_name = std::move(what)};
    }

    friend bool operator==(const LogicalType& a, const LogicalType& b) {
        return a.kind == b.kind && a.bits == b.bits && a.unit == b.unit && a.zone == b.zone &&
               a.precision == b.precision && a.scale == b.scale && a.layout == b.layout &&
               a.dictionary == b.dictionary && a.opaque_name == b.opaque_name && a.absolute == b.absolute;
    }

    bool is_integer() const { return kind == TypeKind::signed_integer || kind == TypeKind::unsigned_integer; }
    bool is_number() const { return is_integer() || kind == TypeKind::floating || kind == TypeKind::decimal; }
    bool is_temporal() const { return kind >= TypeKind::date && kind <= TypeKind::duration; }

    /// Whether the values are instants, which the session's time zone turns into readings of a clock.
    bool zoned() const { return kind == TypeKind::timestamp && (absolute || !zone.empty()); }

    /// The cell that holds any value of this type exactly.
    CellKind cell() const {
        switch (kind) {
            case TypeKind::opaque:
                return CellKind::none;
            case TypeKind::boolean:
                return CellKind::boolean;
            case TypeKind::unsigned_integer:
                return bits == 64 ? CellKind::uint64 : CellKind::int64;
            case TypeKind::floating:
                return CellKind::float64;
            case TypeKind::text:
                return CellKind::text;
            case TypeKind::decimal:
                return CellKind::decimal;
            default:
                return CellKind::int64;
        }
    }

    /// Whether a column of this very type can be rebuilt from its cells. A function that picks values (`lag`,
    /// `first_value`, `min`) from any other should pick row numbers, and `take` them.
    bool is_plain() const {
        return kind != TypeKind::opaque && layout != TypeLayout::interval && bits <= 128 && *this == decoded();
    }

    /// The type of a column built from this one's cells: no dictionary, and no 16-bit floats.
    LogicalType decoded() const {
        LogicalType type = *this;
        type.dictionary = DictionaryKind::none;
        if (kind == TypeKind::floating && bits == 16) type.bits = 32;
        return type;
    }

    /// For people: "int32", "timestamp[us, Europe/Paris]", "decimal(9, 2)", "dictionary of text".
    std::string name() const {
        if (dictionary == DictionaryKind::none) return value_name();
        return (dictionary == DictionaryKind::ordered ? "ordered dictionary of " : "dictionary of ") + value_name();
    }

private:
    std::string value_name() const {
        constexpr std::string_view units[] = {"[day", "[s", "[ms", "[us", "[ns"};
        const std::string tick = std::string{units[static_cast<int>(unit)]} + (zone.empty() ? "" : ", ") + zone + "]";
        switch (kind) {
            case TypeKind::null:
                return "null";
            case TypeKind::boolean:
                return "bool";
            case TypeKind::signed_integer:
                return "int" + std::to_string(bits);
            case TypeKind::unsigned_integer:
                return "uint" + std::to_string(bits);
            case TypeKind::floating:
                return "float" + std::to_string(bits);
            case TypeKind::text:
                return "text";
            case TypeKind::date:
                return "date";
            case TypeKind::timestamp:
                return "timestamp" + tick;
            case TypeKind::time:
                return "time" + tick;
            case TypeKind::duration:
                return "duration" + tick;
            case TypeKind::decimal:
                return "decimal(" + std::to_string(precision) + ", " + std::to_string(scale) + ")";
            case TypeKind::opaque:
                break;
        }
        return opaque_name;
    }
};

}  // namespace mullion::detail
