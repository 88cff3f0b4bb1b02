// Decimals of up to 38 digits: checked arithmetic, their sum, and their values as doubles and as text.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/core/int128.hpp>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace mullion::detail {

/// A decimal's cell is its digits, as an `Int128`. The scale belongs to the column's type.
inline constexpr int max_decimal_digits = 38;

/// Ten to each power from 0 to 38.
inline constexpr std::array<Int128, max_decimal_digits + 1> powers_of_ten = [] {
    std::array<Int128, max_decimal_digits + 1> powers{Int128::of(1)};
    for (std::size_t i = 1; i < powers.size(); ++i) {
        powers[i] = Int128::product(powers[i - 1].low, 10) + Int128{0, powers[i - 1].high * 10};
    }
    return powers;
}();

/// Whether the value has at most `digits` digits.
constexpr bool fits_precision(Int128 value, int digits = max_decimal_digits) {
    const Int128 size = value.magnitude();
    return !size.is_negative() && size < powers_of_ten[static_cast<std::size_t>(digits)];
}

/// The sum, or nothing if it has more than 38 digits.
constexpr std::optional<Int128> try_add(Int128 a, Int128 b) {
    const Int128 sum = a + b;
    const bool wrapped = a.is_negative() == b.is_negative() && sum.is_negative() != a.is_negative();
    if (wrapped || !fits_precision(sum)) return std::nullopt;
    return sum;
}

/// The product, or nothing if it has more than 38 digits.
constexpr std::optional<Int128> try_multiply(Int128 a, Int128 b) {
    const Int128 x = a.magnitude();
    const Int128 y = b.magnitude();
    if (x.high != 0 && y.high != 0) return std::nullopt;
    const Int128 lower = Int128::product(x.low, y.low);
    const Int128 upper = Int128::product(x.high | y.high, x.high != 0 ? y.low : x.low) + Int128::of(lower.high);
    const Int128 product{lower.low, upper.low};
    if (upper.high != 0 || product.is_negative() || !fits_precision(product)) return std::nullopt;
    return a.is_negative() == b.is_negative() ? product : -product;
}

/// The same number with `digits` more digits after its point, or nothing if it then has more than 38.
constexpr std::optional<Int128> try_scale_up(Int128 value, int digits) {
    if (digits <= 0 || value == Int128{}) return value;
    if (digits > max_decimal_digits) return std::nullopt;
    return try_multiply(value, powers_of_ten[static_cast<std::size_t>(digits)]);
}

/// Whether each operation on doubles rounds to a double. The x87 of 32-bit x86 keeps more bits, and rounds them later.
inline constexpr bool doubles_round_once = FLT_EVAL_METHOD >= 0 && FLT_EVAL_METHOD != 2;

/// Turns the digits of decimals of one scale into doubles: the nearest one for up to 15 digits and a scale of up to 22.
class DecimalToDouble {
public:
    explicit DecimalToDouble(int scale) : divides_{scale >= 0}, power_{std::pow(10.0, std::abs(scale))} {}

    double operator()(Int128 value) const {
        const double digits = value.fits<std::int64_t>()
                                  ? static_cast<double>(static_cast<std::int64_t>(value.low))
                                  : static_cast<double>(value.signed_high()) * 0x1p64 + static_cast<double>(value.low);
        return divides_ ? digits / power_ : digits * power_;
    }

private:
    bool divides_;
    double power_;
};

/// Every digit, with `scale` of them after the point: "-12.50".
inline std::string decimal_text(Int128 value, int scale) {
    std::string text(static_cast<std::size_t>(value == Int128{} ? 0 : std::max(-scale, 0)), '0');
    Int128 rest = value.magnitude();
    for (int written = 0; rest != Int128{} || written <= std::max(scale, 0); ++written) {
        if (written == scale && scale > 0) text += '.';
        text += static_cast<char>('0' + rest.divide(10));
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

    State lift(Int128 x) const { return {x.low, x.high, x.sign_word()}; }
    State combine(State a, State b) const {
        const std::uint64_t low = a.low + b.low;
        const std::uint64_t partial = a.middle + b.middle;
        const std::uint64_t middle = partial + (low < a.low ? 1U : 0U);
        return {low, middle, a.high + b.high + (partial < a.middle || middle < partial ? 1U : 0U)};
    }
    Int128 finish(State s) const {
        const Int128 sum{s.low, s.middle};
        if (s.high != sum.sign_word() || !fits_precision(sum)) {
            fail(ErrorCode::overflow, "a sum of decimals has more than 38 digits");
        }
        return sum;
    }
};

}  // namespace mullion::detail
