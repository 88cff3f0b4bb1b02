// Arithmetic on numbers: exact on integers, and in double on all else and for every division.
#pragma once

#include <mullion/sql/parse/checked.hpp>
#include <mullion/sql/parse/syntax.hpp>
#include <mullion/sql/scalar/kernel.hpp>

#include <cmath>
#include <cstdint>
#include <optional>

namespace mullion::detail::sql {

MULLION_INLINE std::optional<double> double_step(Operator op, double a, double b) {
    if (op == Operator::add) return a + b;
    if (op == Operator::subtract) return a - b;
    if (op == Operator::multiply) return a * b;
    if (op == Operator::negate) return -a;
    if (b == 0) return std::nullopt;
    return op == Operator::divide ? a / b : std::fmod(a, b);
}

MULLION_INLINE Checked integer_step(Operator op, std::int64_t a, std::int64_t b) {
    if (op == Operator::add) return plus(a, b);
    if (op == Operator::subtract) return minus(a, b);
    if (op == Operator::multiply) return times(a, b);
    if (op == Operator::negate) return minus(0, a);
    if (b == 0) return std::nullopt;
    return b == -1 ? 0 : a % b;
}

/// The same on 64-bit integers of either sign, which only 128 bits hold together.
inline std::optional<Int128> wide_step(Operator op, Int128 a, Int128 b) {
    if (op == Operator::add) return try_add(a, b);
    if (op == Operator::subtract) return try_add(a, -b);
    if (op == Operator::multiply) return try_multiply(a, b);
    if (op == Operator::negate) return -a;
    if (b == Int128{}) return std::nullopt;
    const Int128 rest = Int128::of((a.is_negative() ? -a : a).low % (b.is_negative() ? -b : b).low);
    return a.is_negative() ? -rest : rest;
}

/// `value` as `int64_t` or `uint64_t`, if it fits.
template <class T>
std::optional<T> narrowed(std::optional<Int128> value) {
    if (!value || Int128::of(static_cast<T>(value->low)) != *value) return std::nullopt;
    return static_cast<T>(value->low);
}

template <class T>
Kernel wide_arithmetic(Operator op, const LogicalType& type) {
    return kernel<T, Int128>(type, [op](Int128 a, Int128 b) { return narrowed<T>(wide_step(op, a, b)); });
}

MULLION_COLD inline Kernel number_arithmetic(Operator op, const LogicalType& left, const LogicalType& right) {
    if (op == Operator::divide || !left.is_integer() || !right.is_integer()) {
        return kernel<double, double>(LogicalType::floating(),
                                      [op](double a, double b) { return double_step(op, a, b); });
    }
    const bool left_unsigned = left.cell() == CellKind::uint64;
    const bool right_unsigned = right.cell() == CellKind::uint64;
    if (!left_unsigned && !right_unsigned) {
        return kernel<std::int64_t, std::int64_t>(
            LogicalType::integer(), [op](std::int64_t a, std::int64_t b) { return integer_step(op, a, b); });
    }
    // Taking a uint64 away is signed, so that `x - lag(x)` may fall; so is the remainder of a signed number.
    const bool is_signed = op == Operator::negate || (op == Operator::subtract && right_unsigned) ||
                           (op == Operator::remainder && !left_unsigned);
    return is_signed ? wide_arithmetic<std::int64_t>(op, LogicalType::integer())
                     : wide_arithmetic<std::uint64_t>(op, LogicalType::unsigned_integer());
}

}  // namespace mullion::detail::sql
