// Arithmetic on integers, which is exact, and on doubles.
#pragma once

#include <mullion/sql/parse/checked.hpp>
#include <mullion/sql/parse/syntax.hpp>
#include <mullion/sql/scalar/kernel.hpp>
#include <mullion/sql/scalar/type_rules.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>

namespace mullion::detail::sql {

/// `value` as `int64_t` or `uint64_t`, if it fits.
template <class T>
std::optional<T> narrowed(std::optional<Int128> value) {
    if (!value || !value->fits<T>()) return std::nullopt;
    return static_cast<T>(value->low);
}

/// `value`, if a signed integer of `bits` bits holds it.
MULLION_INLINE Checked within_bits(Checked value, int bits) {
    if (!value || bits >= 64) return value;
    const std::int64_t half = std::int64_t{1} << (bits - 1);
    return *value >= -half && *value < half ? value : std::nullopt;
}

inline Checked rounded_ticks(std::optional<double> ticks) {
    return ticks && std::abs(*ticks) < 0x1p63 ? Checked{std::llround(*ticks)} : std::nullopt;
}

/// `a / b`. Many processors divide 32 bits three times as fast as 64.
MULLION_INLINE std::uint64_t quotient_of(std::uint64_t a, std::uint64_t b) {
    return (a | b) >> 32 == 0 ? static_cast<std::uint32_t>(a) / static_cast<std::uint32_t>(b) : a / b;
}

inline Fault fault_of(Operator op) {
    if (op == Operator::integer_divide) return Fault::division_or_overflow;
    return op == Operator::divide || op == Operator::remainder ? Fault::division : Fault::overflow;
}

/// `a + b` or `a - b` on signed cells, as vector code.
inline Kernel integer_sum(Operator op, const LogicalType& type) {
    const std::uint64_t flip = op == Operator::subtract ? ~std::uint64_t{0} : 0;  // `a - b` is `a + ~b + 1`.
    return batch_kernel(type, {CellKind::int64, CellKind::int64}, [flip](Batch& batch) {
        const auto* a = batch.operands[0].as<std::uint64_t>();
        const auto* b = batch.operands[1].as<std::uint64_t>();
        auto* out = batch.out<std::uint64_t>();
        std::array<std::uint8_t, batch_rows> wrapped;
        vectorised(batch.count, [=, marks = wrapped.data()](std::size_t i) {
            const std::uint64_t sum = a[i] + (b[i] ^ flip) - flip;
            out[i] = sum;
            marks[i] = static_cast<std::uint8_t>(((a[i] ^ sum) & (b[i] ^ flip ^ sum)) >> 63);
        });
        batch.reject_marked(wrapped.data());
    });
}

/// On signed cells. `divide` is none of its operators.
MULLION_COLD inline Kernel integer_arithmetic(Operator op, const LogicalType& type) {
    using std::int64_t;
    if (op == Operator::add || op == Operator::subtract) return integer_sum(op, type);
    if (op == Operator::negate) return kernel<int64_t, int64_t>(type, [](int64_t a) { return minus(0, a); });
    if (op == Operator::multiply) {
        return kernel<int64_t, int64_t, int64_t>(type, [](int64_t a, int64_t b) { return times(a, b); });
    }
    const auto divide = [quotient = op == Operator::integer_divide](int64_t a, int64_t b) -> Checked {
        if (b == 0) return std::nullopt;
        const std::uint64_t whole = quotient_of(magnitude(a), magnitude(b));
        return quotient ? with_sign(whole, (a < 0) != (b < 0)) : with_sign(magnitude(a) - whole * magnitude(b), a < 0);
    };
    return kernel<int64_t, int64_t, int64_t>(type, divide, fault_of(op));
}

inline void divide_doubles(Batch& batch) {
    const auto* a = batch.operands[0].as<double>();
    const auto* b = batch.operands[1].as<double>();
    auto* out = batch.out<double>();
    std::array<std::uint8_t, batch_rows> by_zero;
    vectorised(batch.count, [=, marks = by_zero.data()](std::size_t i) {
        out[i] = a[i] / b[i];
        marks[i] = b[i] == 0 ? 1 : 0;
    });
    batch.reject_marked(by_zero.data());
}

/// `f(a, b)` on doubles, as vector code.
template <class F>
Kernel double_kernel(F f) {
    return batch_kernel(LogicalType::floating(), {CellKind::float64, CellKind::float64}, [f](Batch& batch) {
        in_vectors(batch, batch.out<double>(), batch.operands[0].as<double>(), batch.operands[1].as<double>(), f);
    });
}

MULLION_COLD inline Kernel double_arithmetic(Operator op) {
    const LogicalType type = LogicalType::floating();
    if (op == Operator::add) return double_kernel([](double a, double b) { return a + b; });
    if (op == Operator::subtract) return double_kernel([](double a, double b) { return a - b; });
    if (op == Operator::multiply) return double_kernel([](double a, double b) { return a * b; });
    if (op == Operator::negate) return total_kernel<double, double>(type, [](double a) { return -a; });
    if (op == Operator::divide) {
        return make_kernel(type, {CellKind::float64, CellKind::float64}, divide_doubles, Fault::division);
    }
    const auto rest = [](double a, double b) { return b != 0 ? std::optional{std::fmod(a, b)} : std::nullopt; };
    return kernel<double, double, double>(type, rest, Fault::division);
}

}  // namespace mullion::detail::sql
