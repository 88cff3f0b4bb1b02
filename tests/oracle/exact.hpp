// Whole numbers wide enough to hold the moments of doubles with no rounding at all.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

namespace oracle {

/// A 320-bit integer in two's complement.
class Exact {
public:
    Exact(std::int64_t x = 0) {
        limbs_.fill(x < 0 ? 0xffffffff : 0);
        limbs_[0] = static_cast<std::uint32_t>(x);
        limbs_[1] = static_cast<std::uint32_t>(x >> 32);
    }

    friend Exact operator+(Exact a, const Exact& b) {
        std::uint64_t carry = 0;
        for (std::size_t i = 0; i < size; ++i, carry >>= 32) {
            carry += std::uint64_t{a.limbs_[i]} + b.limbs_[i];
            a.limbs_[i] = static_cast<std::uint32_t>(carry);
        }
        return a;
    }

    friend Exact operator*(const Exact& a, const Exact& b) {
        Exact result;
        for (std::size_t i = 0; i < size; ++i) {
            std::uint64_t carry = 0;
            for (std::size_t j = 0; i + j < size; ++j, carry >>= 32) {
                carry += std::uint64_t{a.limbs_[i]} * b.limbs_[j] + result.limbs_[i + j];
                result.limbs_[i + j] = static_cast<std::uint32_t>(carry);
            }
        }
        return result;
    }

    friend Exact operator-(const Exact& a, const Exact& b) { return a + b * -1; }

    double rounded() const {
        const bool negative = limbs_.back() >> 31 != 0;
        const Exact magnitude = negative ? *this * -1 : *this;
        double result = 0;
        for (std::size_t i = size; i-- > 0;) result = std::ldexp(result, 32) + magnitude.limbs_[i];
        return negative ? -result : result;
    }

private:
    static constexpr std::size_t size = 10;
    std::array<std::uint32_t, size> limbs_{};
};

}  // namespace oracle
