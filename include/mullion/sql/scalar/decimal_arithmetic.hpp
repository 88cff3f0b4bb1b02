// Exact arithmetic on decimals, with Spark's result types.
#pragma once

#include <mullion/sql/parse/numeral.hpp>
#include <mullion/sql/scalar/arithmetic.hpp>
#include <mullion/sql/scalar/wide_decimal.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

namespace mullion::detail::sql {

using CheckedDigits = std::optional<Int128>;

inline CheckedDigits within_precision(CheckedDigits digits, int precision) {
    return digits && fits_precision(*digits, std::min(precision, max_decimal_digits)) ? digits : std::nullopt;
}

/// `digits` without its last `drop`.
MULLION_NOINLINE inline CheckedDigits dropped(Int128 digits, int drop, Rounding mode) {
    if (drop <= 0) return digits;
    const Int128 size = digits.magnitude();
    if (size.high != 0 || drop > 18) return WideDecimal(digits).rounded(std::min(drop, 40), mode);
    const std::uint64_t unit = powers_of_ten[static_cast<std::size_t>(drop)].low;
    const std::uint64_t whole = quotient_of(size.low, unit);
    const std::uint64_t rest = size.low - whole * unit;
    const bool grows = rounds_away(mode, digits.is_negative(), 2 * rest >= unit, rest != 0);
    const Int128 kept = Int128::of(whole + (grows ? 1 : 0));
    return digits.is_negative() ? -kept : kept;
}

/// Drops the last `drop` digits and then appends `raise` zeros: every change of scale, and every rounding.
inline Kernel rescale_kernel(const LogicalType& to, int drop, int raise, Rounding mode) {
    return kernel<Int128, Int128>(to, [=, precision = to.precision](Int128 digits) {
        const CheckedDigits kept = dropped(digits, drop, mode);
        return within_precision(kept ? try_scale_up(*kept, raise) : kept, precision);
    });
}

/// The digits of `number` at this scale, rounded.
MULLION_NOINLINE inline CheckedDigits digits_of(const Numeral& number, int scale) {
    const auto kept = static_cast<std::int64_t>(number.digits.size()) + number.exponent + scale;
    if (number.digits.empty() || kept < 0) return Int128{};
    if (kept > max_decimal_digits) return std::nullopt;
    const auto digit = [&](std::int64_t at) {
        return std::cmp_less(at, number.digits.size()) ? number.digits[static_cast<std::size_t>(at)] - '0' : 0;
    };
    Int128 size{};
    for (std::int64_t at = 0; at < kept; ++at) size = *try_scale_up(size, 1) + Int128::of(digit(at));
    if (digit(kept) >= 5) size = size + Int128::of(1);
    return within_precision(number.negative ? -size : size, max_decimal_digits);
}

/// One operator on the digits of two decimals. Integers of either sign are decimals of scale 0, which 128 bits hold.
struct DecimalStep {
    Operator op;
    int left_raise = 0;  // These two bring the operands to one scale.
    int right_raise = 0;
    int drop = 0;  // The digits of the exact result that its type has no room for.

    MULLION_NOINLINE CheckedDigits operator()(Int128 a, Int128 b) const {
        if (op == Operator::remainder || op == Operator::integer_divide) return divided(a, b);
        if (op == Operator::subtract) b = -b;
        const CheckedDigits x = try_scale_up(a, left_raise);
        const CheckedDigits y = try_scale_up(b, right_raise);
        const bool multiplies = op == Operator::multiply;
        if (x && y) {
            const CheckedDigits exact = multiplies ? try_multiply(*x, *y) : try_add(*x, *y);
            if (exact) return drop == 0 ? exact : dropped(*exact, drop, Rounding::half_up);
        }
        const WideDecimal left(a, left_raise);
        const WideDecimal right(b, right_raise);
        return (multiplies ? left * right : left + right).rounded(drop);
    }

    /// `+`, `-` or `*` on digits that fit 64 bits, each raised by at most 18 places: the result has at most 38.
    [[nodiscard]] MULLION_INLINE Int128 of_words(std::uint64_t a, std::uint64_t b) const {
        const auto product = [](std::uint64_t x, std::uint64_t y) {
            return Int128::signed_product(static_cast<std::int64_t>(x), static_cast<std::int64_t>(y));
        };
        if (op == Operator::multiply) return product(a, b);
        const std::uint64_t factor = powers_of_ten[static_cast<std::size_t>(right_raise)].low;
        return product(a, powers_of_ten[static_cast<std::size_t>(left_raise)].low) +
               product(b, op == Operator::add ? factor : 0 - factor);
    }

private:
    [[nodiscard]] CheckedDigits divided(Int128 a, Int128 b) const {
        if (b == Int128{}) return std::nullopt;
        const CheckedDigits x = try_scale_up(a, left_raise);
        const Checked y = narrowed<std::int64_t>(try_scale_up(b.magnitude(), right_raise));
        if (!x || !y) {
            WideDecimal quotient(a, left_raise);
            const WideDecimal rest = quotient.divide(WideDecimal(b, right_raise));
            return (op == Operator::remainder ? rest : quotient).rounded();
        }
        Int128 quotient = x->magnitude();
        const Int128 rest = Int128::of(quotient.divide(static_cast<std::uint64_t>(*y)));
        if (op == Operator::remainder) return a.is_negative() ? -rest : rest;
        return a.is_negative() != b.is_negative() ? -quotient : quotient;
    }
};

/// A step whose result is an integer of `type`.
MULLION_COLD inline Kernel narrowed_step(DecimalStep step, const LogicalType& type) {
    const auto narrow = [step, is_signed = is_count(type)](Int128 a, Int128 b) {
        const CheckedDigits exact = step(a, b);
        const bool fits = exact && (is_signed ? exact->fits<std::int64_t>() : exact->fits<std::uint64_t>());
        return fits ? std::optional{exact->low} : std::nullopt;
    };
    return kernel<std::uint64_t, Int128, Int128>(type, narrow, fault_of(step.op));
}

/// Any operator of two operands but `/`.
MULLION_COLD inline Kernel decimal_arithmetic(Operator op, DecimalShape a, DecimalShape b) {
    const int scale = std::max(a.scale, b.scale);
    DecimalStep step{op, scale - a.scale, scale - b.scale};
    if (op == Operator::integer_divide) return narrowed_step(step, LogicalType::integer());

    DecimalShape exact{std::max(a.whole(), b.whole()) + scale + 1, scale};
    if (op == Operator::remainder) exact = {std::min(a.whole(), b.whole()) + scale, scale};
    if (op == Operator::multiply) {
        exact = {a.precision + b.precision + 1, a.scale + b.scale};
        step = {op};
    }
    const LogicalType type = exact.bounded(6);
    step.drop = exact.scale - type.scale;
    const bool is_plain = op != Operator::remainder && step.drop == 0 && step.left_raise + step.right_raise <= 18;
    const auto run = [step, is_plain](Int128 x, Int128 y) {
        return is_plain && x.fits<std::int64_t>() && y.fits<std::int64_t>() ? step.of_words(x.low, y.low) : step(x, y);
    };
    return kernel<Int128, Int128, Int128>(type, run, fault_of(op));
}

}  // namespace mullion::detail::sql
