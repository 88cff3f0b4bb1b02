// The one order of values that sorting, `min`, `max` and the quantiles share, and its form as unsigned integers.
#pragma once

#include <mullion/column/element.hpp>

#include <bit>
#include <cmath>
#include <compare>
#include <cstdint>
#include <limits>

namespace mullion::detail {

/// An unsigned integer that orders as the value it stands for.
using Ordinal = std::uint64_t;

inline constexpr Ordinal top_bit = Ordinal{1} << 63;
inline constexpr Ordinal highest_ordinal = ~Ordinal{0};

template <class T>
concept HasOrdinal = Plain<T> && std::is_arithmetic_v<NumberIn<T>> && sizeof(NumberIn<T>) <= sizeof(Ordinal);

/// NaN is above every number and equal to itself, and the two zeros are equal.
inline constexpr auto to_ordinal = []<HasOrdinal T>(const T& value) -> Ordinal {
    const auto number = number_in(value);
    if constexpr (std::floating_point<NumberIn<T>>) {
        // In integers throughout, which vectorises and holds under -ffast-math.
        constexpr auto infinity = std::bit_cast<std::int64_t>(std::numeric_limits<double>::infinity());
        const auto bits = std::bit_cast<std::int64_t>(static_cast<double>(number));
        const std::int64_t size = bits & std::numeric_limits<std::int64_t>::max();
        const std::int64_t sign = bits >> 63;
        return static_cast<Ordinal>(size > infinity ? infinity + (std::int64_t{1} << 51) : (size ^ sign) - sign) ^
               top_bit;
    } else if constexpr (std::is_signed_v<NumberIn<T>>) {
        return static_cast<Ordinal>(std::int64_t{number}) ^ top_bit;
    } else {
        return number;
    }
};

/// The floating-point number with this ordinal.
constexpr double to_double(Ordinal ordinal) {
    return std::bit_cast<double>(ordinal >= top_bit ? ordinal ^ top_bit : 0 - ordinal);
}

template <class T>
concept Ordered = Text<T> || requires(const T& value) { value < value; };

/// Whether cell `a` comes before cell `b`. Text compares by bytes.
inline constexpr auto comes_before = []<class Cell>(const Cell& a, const Cell& b) -> bool {
    if constexpr (HasOrdinal<Cell>) {
        return to_ordinal(a) < to_ordinal(b);
    } else if constexpr (std::floating_point<NumberIn<Cell>>) {
        return !std::isnan(number_in(a)) && (std::isnan(number_in(b)) || a < b);
    } else {
        return from_cell(a) < from_cell(b);
    }
};

}  // namespace mullion::detail
