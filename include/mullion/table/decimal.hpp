// Exact decimal arithmetic on 128-bit integers, in standard C++.
#pragma once

#include <mullion/core/error.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace mullion::detail {

/// The digits of a decimal, as a 128-bit integer laid out as Arrow does. The scale belongs to the column's type.
struct Decimal {
    static constexpr int max_precision = 38;

    std::uint64_t low;
    std::int64_t high;

    static constexpr Decimal of(std::int64_t value) { return {static_cast<std::uint64_t>(value), value >> 63}; }
    static constexpr Decimal of(std::uint64_t value) { return {value, 0}; }

    constexpr bool is_negative() const { return high < 0; }
    constexpr bool fits_int64() const { return high == static_cast<std::int64_t>(low) >> 63; }

    friend constexpr bool operator==(Decimal, Decimal) = default;
    friend constexpr std::strong_ordering operator<=>(Decimal a, Decimal b) {
        return a.high != b.high ? a.high <=> b.high : a.low <=> b.low;
    }
    constexpr Decimal operator-() const {
        return {~low + 1, static_cast<std::int64_t>(~static_cast<std::uint64_t>(high) + (low == 0 ? 1U : 0U))};
    }
};

/// The absolute value in base 2^32, least significant first: each step of long arithmetic then fits 64 bits.
using DecimalLimbs = std::array<std::uint64_t, 4>;
inline constexpr std::uint64_t decimal_limb_mask = 0xFFFF'FFFF;

constexpr DecimalLimbs limbs_of(Decimal value) {
    if (value.is_negative()) value = -value;
    const auto high = static_cast<std::uint64_t>(value.high);
    return {value.low & decimal_limb_mask, value.low >> 32, high & decimal_limb_mask, high >> 32};
}

/// Whether the value has at most 38 digits.
constexpr bool fits_precision(Decimal value) {
    constexpr Decimal ten_to_38{0x098A'2240'0000'0000, 0x4B3B'4CA8'5A86'C47A};
    return -ten_to_38 < value && value < ten_to_38;
}

/// The sum, or nothing if it has more than 38 digits.
constexpr std::optional<Decimal> try_add(Decimal a, Decimal b) {
    const std::uint64_t low = a.low + b.low;
    const auto high = static_cast<std::uint64_t>(a.high) + static_cast<std::uint64_t>(b.high) + (low < a.low ? 1U : 0U);
    const Decimal sum{low, static_cast<std::int64_t>(high)};
    const bool wrapped = a.is_negative() == b.is_negative() && sum.is_negative() != a.is_negative();
    if (wrapped || !fits_precision(sum)) return std::nullopt;
    return sum;
}

/// The product, or nothing if it has more than 38 digits.
constexpr std::optional<Decimal> try_multiply(Decimal a, Decimal b) {
    const DecimalLimbs x = limbs_of(a);
    const DecimalLimbs y = limbs_of(b);
    std::array<std::uint64_t, 8> z{};
    for (std::size_t i = 0; i < x.size(); ++i) {
        for (std::size_t j = 0; j < y.size(); ++j) {
            const std::uint64_t step = z[i + j] + x[i] * y[j];
            z[i + j] = step & decimal_limb_mask;
            z[i + j + 1] += step >> 32;
        }
    }
    const Decimal product{z[0] | z[1] << 32, static_cast<std::int64_t>(z[2] | z[3] << 32)};
    if ((z[4] | z[5] | z[6] | z[7]) != 0 || product.is_negative() || !fits_precision(product)) return std::nullopt;
    return a.is_negative() == b.is_negative() ? product : -product;
}

/// The same number with `digits` more digits after its point, or nothing if it then has more than 38.
constexpr std::optional<Decimal> try_scale_up(Decimal value, int digits) {
    std::optional<Decimal> scaled = value;
    for (; scaled && digits > 0; --digits) scaled = try_multiply(*scaled, Decimal{10, 0});
    return scaled;
}

/// Turns the digits of decimals of one scale into doubles: the nearest one for up to 15 digits and a scale of up to 22.
class DecimalToDouble {
public:
    explicit DecimalToDouble(int scale) : divides_{scale >= 0}, power_{std::pow(10.0, std::abs(scale))} {}

    double operator()(Decimal value) const {
        const double digits = value.fits_int64()
                                  ? static_cast<double>(static_cast<std::int64_t>(value.low))
                                  : static_cast<double>(value.high) * 0x1p64 + static_cast<double>(value.low);
        return divides_ ? digits / power_ : digits * power_;
    }

private:
    bool divides_;
    double power_;
};

/// Every digit, with `scale` of them after the point: "-12.50".
inline std::string decimal_text(Decimal value, int scale) {
    std::string text(static_cast<std::size_t>(value == Decimal{} ? 0 : std::max(-scale, 0)), '0');
    DecimalLimbs limbs = limbs_of(value);
    for (int written = 0; limbs != DecimalLimbs{} || written <= std::max(scale, 0); ++written) {
        if (written == scale && scale > 0) text += '.';
        std::uint64_t rest = 0;
        for (std::size_t i = limbs.size(); i-- > 0;) {
            const std::uint64_t part = rest << 32 | limbs[i];
            limbs[i] = part / 10;
            rest = part % 10;
        }
        text += static_cast<char>('0' + rest);
    }
    if (value.is_negative()) text += '-';
    std::reverse(text.begin(), text.end());
    return text;
}

/// The exact sum of decimals. A third word holds the carries, so only a frame whose true sum has more than 38 digits
/// is an error, in whatever order its parts are combined.
struct DecimalSum {
    struct State {
        std::uint64_t low, middle, high;
    };

    State lift(Decimal x) const {
        return {x.low, static_cast<std::uint64_t>(x.high), static_cast<std::uint64_t>(x.high >> 63)};
    }
    State combine(State a, State b) const {
        const std::uint64_t low = a.low + b.low;
        const std::uint64_t partial = a.middle + b.middle;
        const std::uint64_t middle = partial + (low < a.low ? 1U : 0U);
        return {low, middle, a.high + b.high + (partial < a.middle || middle < partial ? 1U : 0U)};
    }
    Decimal finish(State s) const {
        const Decimal sum{s.low, static_cast<std::int64_t>(s.middle)};
        if (s.high != static_cast<std::uint64_t>(sum.high >> 63) || !fits_precision(sum)) {
            fail(ErrorCode::overflow, "a sum of decimals has more than 38 digits");
        }
        return sum;
    }
};

}  // namespace mullion::detail
