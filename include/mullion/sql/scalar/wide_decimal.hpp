// Signed integers of 256 bits, which hold the exact sum or product of any two decimals before it is rounded.
#pragma once

#include <mullion/table/decimal.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

namespace mullion::detail::sql {

/// `half_up` takes a half away from zero.
enum class Rounding : std::uint8_t { half_up, floor, ceiling, toward_zero };

/// Whether a magnitude that was cut short grows by one, given what was cut.
inline bool rounds_away(Rounding mode, bool negative, bool at_least_half, bool inexact) {
    if (mode == Rounding::half_up) return at_least_half;
    return inexact && mode == (negative ? Rounding::floor : Rounding::ceiling);
}

class WideDecimal {
public:
    /// `digits` times ten to the power `raise`, which is at most 38.
    MULLION_NOINLINE explicit WideDecimal(Int128 digits, int raise = 0) : negative_(digits.is_negative()) {
        const Int128 size = digits.magnitude();
        limbs_ = {size.low & limb_mask, size.low >> 32, size.high & limb_mask, size.high >> 32};
        if (raise > 0) *this = *this * WideDecimal(powers_of_ten[static_cast<std::size_t>(raise)]);
    }

    friend MULLION_NOINLINE WideDecimal operator*(const WideDecimal& a, const WideDecimal& b) {
        WideDecimal product;
        product.negative_ = a.negative_ != b.negative_;
        for (std::size_t i = 0; i < limb_count; ++i) {
            std::uint64_t carry = 0;
            for (std::size_t j = 0; i + j < limb_count && a.limbs_[i] != 0; ++j) {
                carry += product.limbs_[i + j] + a.limbs_[i] * b.limbs_[j];
                product.limbs_[i + j] = carry & limb_mask;
                carry >>= 32;
            }
        }
        return product;
    }

    friend MULLION_NOINLINE WideDecimal operator+(WideDecimal a, WideDecimal b) {
        if (a.is_smaller(b)) std::swap(a, b);
        a.add_magnitude(b, a.negative_ != b.negative_);
        return a;
    }

    /// Divides toward zero, and gives the remainder, which has this number's sign. `divisor` is not zero.
    MULLION_NOINLINE WideDecimal divide(const WideDecimal& divisor) {
        WideDecimal rest;
        rest.negative_ = negative_;
        negative_ = negative_ != divisor.negative_;
        for (std::size_t limb = limb_count; limb-- > 0;) {
            if (limbs_[limb] == 0 && rest.limbs_ == Limbs{}) continue;
            const std::uint64_t bits = std::exchange(limbs_[limb], 0);
            for (int bit = 32; bit-- > 0;) {
                rest.add_magnitude(rest, false);
                rest.limbs_[0] |= bits >> bit & 1;
                if (rest.is_smaller(divisor)) continue;
                rest.add_magnitude(divisor, true);
                limbs_[limb] |= std::uint64_t{1} << bit;
            }
        }
        return rest;
    }

    /// Without its last `drop` digits, if at most 38 are left.
    [[nodiscard]] MULLION_NOINLINE std::optional<Int128> rounded(int drop = 0,
                                                                 Rounding mode = Rounding::half_up) const {
        WideDecimal kept = *this;
        bool inexact = false;
        std::uint64_t first_dropped = 0;
        while (drop > 0) {
            const int step = std::clamp(drop - 1, 1, 9);
            first_dropped = kept.divide_magnitude(powers_of_ten[static_cast<std::size_t>(step)].low);
            inexact |= first_dropped != 0;
            drop -= step;
        }
        const Limbs& limbs = kept.limbs_;
        if ((limbs[3] >> 31 | limbs[4] | limbs[5] | limbs[6] | limbs[7]) != 0) return std::nullopt;
        const bool grows = rounds_away(mode, negative_, first_dropped >= 5, inexact);
        const Int128 size = Int128{limbs[0] | limbs[1] << 32, limbs[2] | limbs[3] << 32} + Int128::of(grows ? 1 : 0);
        if (!fits_precision(size)) return std::nullopt;
        return negative_ ? -size : size;
    }

private:
    /// The magnitude in base 2^32, least significant first: each step of long arithmetic then fits 64 bits.
    static constexpr std::size_t limb_count = 8;
    static constexpr std::uint64_t limb_mask = 0xFFFF'FFFF;
    using Limbs = std::array<std::uint64_t, limb_count>;

    WideDecimal() = default;

    [[nodiscard]] bool is_smaller(const WideDecimal& other) const {
        std::size_t i = limb_count - 1;
        while (i > 0 && limbs_[i] == other.limbs_[i]) --i;
        return limbs_[i] < other.limbs_[i];
    }

    /// Adds the other's magnitude, or takes it away if it is no larger.
    MULLION_NOINLINE void add_magnitude(const WideDecimal& other, bool subtract) {
        std::uint64_t carry = subtract ? 1 : 0;
        for (std::size_t i = 0; i < limb_count; ++i) {
            carry += limbs_[i] + (subtract ? other.limbs_[i] ^ limb_mask : other.limbs_[i]);
            limbs_[i] = carry & limb_mask;
            carry >>= 32;
        }
    }

    std::uint64_t divide_magnitude(std::uint64_t divisor) {
        std::uint64_t rest = 0;
        for (std::size_t i = limb_count; i-- > 0;) {
            const std::uint64_t part = rest << 32 | limbs_[i];
            if (part == 0) continue;
            limbs_[i] = part / divisor;
            rest = part % divisor;
        }
        return rest;
    }

    Limbs limbs_{};
    bool negative_ = false;
};

}  // namespace mullion::detail::sql
