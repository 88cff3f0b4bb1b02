// Conversions among truth values, integers, floats and decimals.
#pragma once

#include <mullion/sql/scalar/decimal_arithmetic.hpp>
#include <mullion/sql/scalar/decimal_division.hpp>
#include <mullion/sql/scalar/rounding.hpp>

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

namespace mullion::detail::sql {

inline double nearest_float(double x) {
    constexpr double rounds_to_infinity = 0x1.ffffffp127;
    if (std::abs(x) >= rounds_to_infinity) return std::copysign(std::numeric_limits<double>::infinity(), x);
    return static_cast<float>(x);
}

/// From the cell of an integer, or of a decimal if `to` is `float64`, to a cell that holds any such number.
MULLION_COLD inline Kernel widening(const LogicalType& from, CellKind to) {
    using std::int64_t, std::uint64_t;
    if (to == CellKind::decimal) {
        const LogicalType type = LogicalType::decimal(20, 0);
        if (is_count(from)) return kernel<Int128, int64_t>(type, [](int64_t x) { return Int128::of(x); });
        return kernel<Int128, uint64_t>(type, [](uint64_t x) { return Int128::of(x); });
    }
    const LogicalType type = LogicalType::floating();
    if (from.kind == TypeKind::decimal) return kernel<double, Int128>(type, DecimalToDouble(from.scale));
    if (is_count(from)) return total_kernel<double, int64_t>(type, [](int64_t x) { return static_cast<double>(x); });
    return kernel<double, uint64_t>(type, [](uint64_t x) { return static_cast<double>(x); });
}

/// The nearest double, which `widening` may miss by its last bit where there are over 15 digits.
inline Kernel decimal_to_double(int scale) {
    return kernel<double, Int128>(LogicalType::floating(), [scale](Int128 x) {
        if (std::abs(scale) <= max_decimal_digits) return nearest_quotient(x, Int128::of(1), scale);
        return Numeral{decimal_text(x.magnitude(), 0), -scale, x.is_negative()}.to_double();
    });
}

inline Kernel truth_to_integer() {
    return kernel<std::int64_t, bool>(small_integer(1), [](bool x) { return std::int64_t{x ? 1 : 0}; });
}

inline Kernel double_to_float() {
    return kernel<double, double>(LogicalType::floating(32), [](double x) { return nearest_float(x); });
}

/// From signed cells to an integer type that has such.
inline Kernel integer_narrowing(const LogicalType& to) {
    const bool is_unsigned = to.kind == TypeKind::unsigned_integer;
    return kernel<std::int64_t, std::int64_t>(to, [is_unsigned, bits = to.bits](std::int64_t x) {
        return is_unsigned && x < 0 ? std::nullopt : within_bits(x, is_unsigned ? bits + 1 : bits);
    });
}

/// A decimal's digits as an integer of 64 bits.
inline Kernel digits_to_integer(const LogicalType& to) {
    return kernel<std::uint64_t, Int128>(to, [is_signed = is_count(to)](Int128 x) {
        return (is_signed ? x.fits<std::int64_t>() : x.fits<std::uint64_t>()) ? std::optional{x.low} : std::nullopt;
    });
}

/// `x * factor`, rounded in any way but `half_up`. As in Spark, 2^63 counts as the largest integer.
inline Kernel double_to_integer(const LogicalType& to, Rounding mode, double factor = 1) {
    return kernel<std::int64_t, double>(to, [mode, factor](double x) -> Checked {
        x *= factor;
        if constexpr (!doubles_round_once) {
            const volatile double rounded = x;
            x = rounded;
        }
        if (x == 0x1p63) return std::numeric_limits<std::int64_t>::max();
        if (!(x >= -0x1p63 && x < 0x1p63)) return std::nullopt;
        const auto whole = static_cast<std::int64_t>(x);
        const auto back = static_cast<double>(whole);
        return whole + (mode == Rounding::ceiling && back < x ? 1 : 0) - (mode == Rounding::floor && back > x ? 1 : 0);
    });
}

/// As in Spark, NaN and the infinities give null.
inline Kernel double_to_decimal(const LogicalType& to) {
    return batch_kernel(to, {CellKind::float64}, [precision = to.precision, scale = to.scale](Batch& batch) {
        const Operand& in = batch.operands[0];
        for (std::size_t i = 0; i < batch.count; ++i) {
            CheckedDigits digits = Int128{};
            if (in.has_value(i) && std::isfinite(in.as<double>()[i])) {
                digits = within_precision(digits_of(shortest_digits(in.as<double>()[i]), scale), precision);
            } else {
                batch.mask()[i] = 0;
            }
            batch.out<Int128>()[i] = digits.value_or(Int128{});
            if (!digits) batch.reject(i);
        }
    });
}

}  // namespace mullion::detail::sql
