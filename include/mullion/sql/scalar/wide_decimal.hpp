// Signed integers of 320 bits, which hold any exact result of arithmetic on two decimals before it is rounded.
#pragma once

#include <mullion/table/decimal.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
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
    /// `digits` times ten to the power `raise`.
    MULLION_NOINLINE explicit WideDecimal(Int128 digits, int raise = 0) : negative_(digits.is_negative()) {
        const Int128 size = digits.magnitude();
        limbs_ = {size.low & limb_mask, size.low >> 32, size.high & limb_mask, size.high >> 32};
        scale_up(raise);
    }

    /// The same of a sum that may have more than 38 digits.
    MULLION_NOINLINE WideDecimal(DecimalSum::State sum, int raise) : negative_(sum.high >> 63 != 0) {
        if (negative_) sum = DecimalSum{}.combine({~sum.low, ~sum.middle, ~sum.high}, {1, 0, 0});
        limbs_ = {sum.low & limb_mask, sum.low >> 32,        sum.middle & limb_mask,
                  sum.middle >> 32,    sum.high & limb_mask, sum.high >> 32};
        scale_up(raise);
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

    /// Divides toward zero, and gives the remainder, which has this number's sign. `divisor` is not zero. This is long
    /// division, with each limb of the quotient guessed as in Knuth's algorithm D.
    MULLION_NOINLINE WideDecimal divide(WideDecimal divisor) {
        WideDecimal rest = std::exchange(*this, {});
        negative_ = rest.negative_ != divisor.negative_;
        const std::size_t size = divisor.limbs_used();
        const int shift = std::countl_zero(static_cast<std::uint32_t>(divisor.limbs_[size - 1]));
        divisor.shift_up(shift);
        rest.shift_up(shift);
        for (std::size_t top = rest.limbs_used(); top >= size; --top) {
            const std::uint64_t leading = rest.limbs_[top] << 32 | rest.limbs_[top - 1];
            std::uint64_t& guess = limbs_[top - size];
            guess = std::min(leading / divisor.limbs_[size - 1], limb_mask);  // At most two too large.
            bool overdrawn = rest.take_multiple(divisor, size, guess, top - size);
            for (; overdrawn; --guess) overdrawn = !rest.give_back(divisor, size, top - size);
        }
        for (std::size_t i = 0; i < size; ++i)
            rest.limbs_[i] = (rest.limbs_[i + 1] << 32 | rest.limbs_[i]) >> shift & limb_mask;
        return rest;
    }

    /// The double nearest to this over `divisor`, which is not zero. Neither has more than 256 bits.
    [[nodiscard]] MULLION_NOINLINE double over(WideDecimal divisor) const {
        if (limbs_used() == 0) return 0;
        WideDecimal quotient = *this;
        const int shift =
            63 + divisor.bits_used() - bits_used();  // It leaves 63 or 64 bits, and the last marks a rest.
        (shift > 0 ? quotient : divisor).shift_up(std::abs(shift));
        const std::uint64_t inexact = quotient.divide(divisor).limbs_used() != 0 ? 1 : 0;
        const double size =
            std::ldexp(static_cast<double>(quotient.limbs_[1] << 32 | quotient.limbs_[0] | inexact), -shift);
        return quotient.negative_ ? -size : size;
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
        if (kept.bits_used() > 127) return std::nullopt;
        const bool grows = rounds_away(mode, negative_, first_dropped >= 5, inexact);
        const Int128 size = Int128{limbs[0] | limbs[1] << 32, limbs[2] | limbs[3] << 32} + Int128::of(grows ? 1 : 0);
        if (!fits_precision(size)) return std::nullopt;
        return negative_ ? -size : size;
    }

private:
    /// The magnitude in base 2^32, least significant first: each step of long arithmetic then fits 64 bits. Only
    /// `divide` uses the last two limbs.
    static constexpr std::size_t limb_count = 12;
    static constexpr std::uint64_t limb_mask = 0xFFFF'FFFF;
    using Limbs = std::array<std::uint64_t, limb_count>;

    WideDecimal() = default;

    [[nodiscard]] std::size_t limbs_used() const {
        std::size_t count = limb_count;
        while (count > 0 && limbs_[count - 1] == 0) --count;
        return count;
    }

    [[nodiscard]] int bits_used() const {
        const std::size_t count = limbs_used();
        return count == 0 ? 0 : 32 * static_cast<int>(count + 1) - std::countl_zero(limbs_[count - 1]);
    }

    void scale_up(int places) {
        for (; places > 0; places -= 9) {
            const std::uint64_t factor = powers_of_ten[static_cast<std::size_t>(std::min(places, 9))].low;
            std::uint64_t carry = 0;
            for (std::size_t i = 0, count = limbs_used() + 1; i < count; ++i) {
                carry += limbs_[i] * factor;
                limbs_[i] = carry & limb_mask;
                carry >>= 32;
            }
        }
    }

    void shift_up(int bits) {
        const auto whole = static_cast<std::size_t>(bits / 32);
        for (std::size_t i = limbs_used() + whole + 1; i-- > 0;) {
            const std::uint64_t pair =
                (i >= whole ? limbs_[i - whole] << 32 : 0) | (i > whole ? limbs_[i - whole - 1] : 0);
            limbs_[i] = pair << bits % 32 >> 32;
        }
    }

    /// Takes `times` the first `size` limbs of the other from the `size + 1` at `at`. True if that went below zero.
    bool take_multiple(const WideDecimal& other, std::size_t size, std::uint64_t times, std::size_t at) {
        std::uint64_t owed = 0;
        for (std::size_t i = 0; i <= size; ++i) {
            owed += times * other.limbs_[i];
            const std::uint64_t left = limbs_[at + i] - (owed & limb_mask);
            limbs_[at + i] = left & limb_mask;
            owed = (owed >> 32) + (left >> 63);
        }
        return owed != 0;
    }

    /// Undoes one time of that. True if it is no longer below zero.
    bool give_back(const WideDecimal& other, std::size_t size, std::size_t at) {
        std::uint64_t carry = 0;
        for (std::size_t i = 0; i <= size; ++i) {
            carry += limbs_[at + i] + other.limbs_[i];
            limbs_[at + i] = carry & limb_mask;
            carry >>= 32;
        }
        return carry != 0;
    }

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
        for (std::size_t i = limbs_used(); i-- > 0;) {
            const std::uint64_t part = rest << 32 | limbs_[i];

            limbs_[i] = part / divisor;
            rest = part % divisor;
        }
        return rest;
    }

    Limbs limbs_{};
    bool negative_ = false;
};

}  // namespace mullion::detail::sql
