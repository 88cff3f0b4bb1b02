// Integer arithmetic that gives nothing where the true result does not fit.
#pragma once

#include <mullion/core/int128.hpp>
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

MULLION_INLINE Checked times(Checked a, Checked b) {
    if (!a || !b) return std::nullopt;
    const Int128 product = Int128::signed_product(*a, *b);
    return product.fits<std::int64_t>() ? Checked{static_cast<std::int64_t>(product.low)} : std::nullopt;
}

}  // namespace mullion::detail::sql
