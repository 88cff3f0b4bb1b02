// The oracle's one kind of cell, its order, and how typed columns become cells. Nothing here uses the library.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace oracle {

struct Value {
    enum class Kind { null, integer, single, real, text };

    Kind kind = Kind::null;
    std::int64_t integer = 0;
    double real = 0;
    std::string text;

    Value() = default;
    Value(std::nullopt_t) {}

    /// Times count ticks and dates count days. An unsigned 64-bit number moves down by 2^63, which keeps its order
    /// and its distance from the others.
    template <class T>
    Value(const T& x) {
        if constexpr (requires { x.has_value(); }) {
            if (x.has_value()) *this = Value(*x);
        } else if constexpr (std::is_floating_point_v<T>) {
            kind = std::is_same_v<T, float> ? Kind::single : Kind::real;
            real = static_cast<double>(x);
        } else if constexpr (std::is_unsigned_v<T> && sizeof(T) == 8) {
            kind = Kind::integer;
            integer = static_cast<std::int64_t>(x ^ (T{1} << 63));
        } else if constexpr (std::is_enum_v<T>) {
            *this = Value(static_cast<std::underlying_type_t<T>>(x));
        } else if constexpr (std::is_convertible_v<T, std::string_view>) {
            kind = Kind::text;
            text = std::string_view{x};
        } else if constexpr (std::is_same_v<T, std::chrono::year_month_day>) {
            *this = Value(std::chrono::sys_days{x});
        } else if constexpr (requires { x.time_since_epoch(); }) {
            *this = Value(x.time_since_epoch());
        } else if constexpr (requires { x.count(); }) {
            *this = Value(x.count());
        } else {
            kind = Kind::integer;
            integer = static_cast<std::int64_t>(x);  // NOLINT(bugprone-signed-char-misuse): an int8_t is a number.
        }
    }

    bool null() const { return kind == Kind::null; }
    bool floating() const { return kind == Kind::single || kind == Kind::real; }
    bool nan() const { return floating() && std::isnan(real); }
    double number() const { return floating() ? real : static_cast<double>(integer); }
};

using Values = std::vector<Value>;

template <class Column>
Values values_of(const Column& column) {
    Values values;
    values.reserve(column.size());
    for (auto cell = column.begin(); cell != column.end(); ++cell) values.emplace_back(*cell);
    return values;
}

/// The order of two cells that are not null: NaN is above every number and equal to itself, text goes by bytes.
inline int compare(const Value& a, const Value& b) {
    if (a.kind == Value::Kind::integer) return (a.integer > b.integer) - (a.integer < b.integer);
    if (a.kind == Value::Kind::text) return (a.text > b.text) - (a.text < b.text);
    if (a.nan() || b.nan()) return static_cast<int>(a.nan()) - static_cast<int>(b.nan());
    return (a.real > b.real) - (a.real < b.real);
}

inline std::string describe(const Value& value) {
    if (value.null()) return "null";
    if (value.kind == Value::Kind::text) return '"' + value.text.substr(0, 200) + '"';
    if (value.kind == Value::Kind::integer) return std::to_string(value.integer);
    char digits[40];
    std::snprintf(digits, sizeof digits, "%#.17g", value.real);
    return digits;
}

/// Floats agree within `tolerance`, relative or absolute; everything else agrees exactly, in kind too.
inline bool agree(const Value& a, const Value& b, double tolerance) {
    if (a.floating() && b.floating()) {
        if (!std::isfinite(a.real) || !std::isfinite(b.real)) return compare(a, b) == 0;
        return std::abs(a.real - b.real) <= tolerance * std::max(1.0, std::abs(b.real));
    }
    return a.kind == b.kind && (a.null() || compare(a, b) == 0);
}

/// Where two columns first differ, or nothing if they agree.
inline std::string difference(const Values& got, const Values& want, double tolerance = 1e-9) {
    if (got.size() != want.size()) return std::to_string(got.size()) + " rows, not " + std::to_string(want.size());
    for (std::size_t row = 0; row < got.size(); ++row) {
        if (agree(got[row], want[row], tolerance)) continue;
        return "row " + std::to_string(row) + " is " + describe(got[row]) + ", not " + describe(want[row]);
    }
    return "";
}

}  // namespace oracle
