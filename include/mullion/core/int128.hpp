// The little 128-bit arithmetic that decimals, exact sums and exact time offsets need, in standard C++.
#pragma once

#include <mullion/core/platform.hpp>

#include <compare>
#include <concepts>
#include <cstdint>

namespace mullion::detail {

/// A two's complement integer that wraps at 128 bits, laid out as Arrow's decimals are. No sum of `max_rows` 64-bit
/// values gets that far.
struct Int128 {
    std::uint64_t low;
    std::uint64_t high;

    template <std::integral T>
    static constexpr Int128 of(T value) {
        if constexpr (std::signed_integral<T>) {
            return {static_cast<std::uint64_t>(value), static_cast<std::uint64_t>(std::int64_t{value} >> 63)};
        } else {
            return {value, 0};
        }
    }

    /// The whole product of two unsigned numbers.
    static constexpr Int128 product(std::uint64_t a, std::uint64_t b) {
#if defined(MULLION_BUILTINS) && defined(__SIZEOF_INT128__)
        return {a * b, static_cast<std::uint64_t>(__uint128_t{a} * b >> 64)};
#else
        constexpr std::uint64_t half = 0xffff'ffff;
        const std::uint64_t inner = (a >> 32) * (b & half) + ((a & half) * (b & half) >> 32);
        const std::uint64_t outer = (a & half) * (b >> 32) + (inner & half);
        return {a * b, (a >> 32) * (b >> 32) + (inner >> 32) + (outer >> 32)};
#endif
    }

    /// The same of two signed numbers.
    static constexpr Int128 signed_product(std::int64_t a, std::int64_t b) {
        const auto x = static_cast<std::uint64_t>(a);
        const auto y = static_cast<std::uint64_t>(b);
        const Int128 whole = product(x, y);
        return {whole.low, whole.high - (a < 0 ? y : 0) - (b < 0 ? x : 0)};
    }

    /// Divides this number, taken as unsigned, by a `divisor` below 2^63 and returns the remainder.
    constexpr std::uint64_t divide(std::uint64_t divisor) {
        std::uint64_t rest = high % divisor;
        high /= divisor;
        if (rest == 0) {
            rest = low % divisor;
            low /= divisor;
            return rest;
        }
        for (int bit = 0; bit < 64; ++bit) {
            rest = rest << 1 | low >> 63;
            low <<= 1;
            if (rest >= divisor) {
                rest -= divisor;
                low |= 1;
            }
        }
        return rest;
    }

    template <std::integral T>
    [[nodiscard]] constexpr bool fits() const {
        return of(static_cast<T>(low)) == *this;
    }

    [[nodiscard]] constexpr std::int64_t signed_high() const { return static_cast<std::int64_t>(high); }
    [[nodiscard]] constexpr bool is_negative() const { return signed_high() < 0; }
    [[nodiscard]] constexpr Int128 magnitude() const { return is_negative() ? -*this : *this; }

    /// What a third word would hold: all ones for a negative number, and else zero.
    [[nodiscard]] constexpr std::uint64_t sign_word() const { return static_cast<std::uint64_t>(signed_high() >> 63); }

    [[nodiscard]] constexpr double to_double() const {
        const auto carry = static_cast<std::int64_t>(high + (low >> 63));
        return static_cast<double>(carry) * 0x1p64 + static_cast<double>(static_cast<std::int64_t>(low));
    }

    friend constexpr Int128 operator+(Int128 a, Int128 b) {
        const std::uint64_t sum = a.low + b.low;
        return {sum, a.high + b.high + (sum < a.low ? 1U : 0U)};
    }
    friend constexpr Int128 operator-(Int128 a) { return Int128{~a.low, ~a.high} + of(1); }
    friend constexpr Int128 operator-(Int128 a, Int128 b) { return a + -b; }
    friend constexpr bool operator==(Int128, Int128) = default;
    friend constexpr std::strong_ordering operator<=>(Int128 a, Int128 b) {
        if (a.high == b.high) return a.low <=> b.low;
        return a.signed_high() <=> b.signed_high();
    }
};

/// The two halves of a product, exclusive-ored: each bit of it depends on every bit of both factors.
inline std::uint64_t folded_product(std::uint64_t a, std::uint64_t b) {
    const Int128 whole = Int128::product(a, b);
    return whole.low ^ whole.high;
}

}  // namespace mullion::detail
