// Integer arithmetic that gives nothing where the true result does not fit.
#pragma once

#include <mullion/core/platform.hpp>

#include <cstdint>
#include <limits>
#include <optional>

namespace mullion::detail::sql {

using Checked = std::optional<std::int64_t>;

inline std::uint64_t magnitude(std::int64_t x) {
    return x < 0 ? 0 - static_cast<std::uint64_t>(x) : static_cast<std::uint64_t>(x);
}

MULLION_INLINE Checked with_sign(std::uint64_t size, bool negative) {
    if (size > magnitude(std::numeric_limits<std::int64_t>::max()) + (negative ? 1U : 0U)) return std::nullopt;
    return static_cast<std::int64_t>(negative ? 0 - size : size);
}

MULLION_INLINE Checked plus(Checked a, Checked b) {
    if (!a || !b) return std::nullopt;
    const auto sum = static_cast<std::int64_t>(static_cast<std::uint64_t>(*a) + static_cast<std::uint64_t>(*b));
    return ((*a ^ sum) & (*b ^ sum)) < 0 ? std::nullopt : Checked{sum};
}

MULLION_INLINE Checked minus(Checked a, Checked b) {
    if (!a || !b) return std::nullopt;
    const auto rest = static_cast<std::int64_t>(static_cast<std::uint64_t>(*a) - static_cast<std::uint64_t>(*b));
    return ((*a ^ *b) & (*a ^ rest)) < 0 ? std::nullopt : Checked{rest};
}

MULLION_INLINE std::optional<std::uint64_t> unsigned_times(std::uint64_t a, std::uint64_t b) {
    const bool both_small = ((a | b) >> 32U) == 0;
    if (!both_small && a != 0 && b > std::numeric_limits<std::uint64_t>::max() / a) return std::nullopt;
    return a * b;
}

MULLION_INLINE Checked times(Checked a, Checked b) {
    if (!a || !b) return std::nullopt;
    const auto size = unsigned_times(magnitude(*a), magnitude(*b));
    return size ? with_sign(*size, (*a < 0) != (*b < 0)) : std::nullopt;
}

/// The quotient rounded down, for a positive `b`.
inline std::int64_t floor_divide(std::int64_t a, std::int64_t b) { return (a / b) - (a % b < 0 ? 1 : 0); }

/// What `floor_divide` leaves: from 0 up to `b`.
inline std::int64_t floor_remainder(std::int64_t a, std::int64_t b) { return (a % b) + (a % b < 0 ? b : 0); }

}  // namespace mullion::detail::sql
