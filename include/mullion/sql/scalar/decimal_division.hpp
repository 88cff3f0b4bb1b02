// Quotients and means of decimals: rounded once, to a decimal of Spark's type or to the nearest double.
#pragma once

#include <mullion/sql/scalar/decimal_arithmetic.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace mullion::detail::sql {

/// The double nearest to `a / b`, where `a` has `places` more decimal places than `b`, which is not zero.
MULLION_NOINLINE inline double wide_quotient(Int128 a, Int128 b, int places) {
    return WideDecimal(a, std::max(-places, 0)).over(WideDecimal(b, std::max(places, 0)));
}

/// The same. At one scale, both are usually below 2^53 and so doubles, which the processor divides just so.
MULLION_INLINE double nearest_quotient(Int128 a, Int128 b, int places) {
    if (doubles_round_once && std::abs(places) <= 15 && a.fits<std::int64_t>() && b.fits<std::int64_t>()) {
        const auto real = [](Int128 digits) { return static_cast<double>(static_cast<std::int64_t>(digits.low)); };
        const double factor = real(powers_of_ten[static_cast<std::size_t>(std::abs(places))]);
        const double x = real(a) * (places < 0 ? factor : 1);
        const double y = real(b) * (places < 0 ? 1 : factor);
        if (std::abs(x) < 0x1p53 && std::abs(y) < 0x1p53) return x / y + 0.0;
    }
    return wide_quotient(a, b, places);
}

/// `tenfold / divisor` has one digit more than is wanted. This rounds it away.
inline CheckedDigits rounded_quotient(WideDecimal tenfold, Int128 divisor) {
    tenfold.divide(WideDecimal(divisor));
    return tenfold.rounded(1);
}

/// `a` times ten to the power `raise`, over `b`, which is not zero. A half is rounded away from zero.
inline CheckedDigits rounded_quotient(Int128 a, int raise, Int128 b) {
#if defined(MULLION_BUILTINS) && defined(__SIZEOF_INT128__)
    if (const CheckedDigits dividend = try_scale_up(a.magnitude(), raise)) {
        const auto native = [](Int128 x) { return __uint128_t{x.high} << 64 | x.low; };
        const __uint128_t divisor = native(b.magnitude());
        const __uint128_t whole = (native(*dividend) + divisor / 2) / divisor;
        const Int128 size{static_cast<std::uint64_t>(whole), static_cast<std::uint64_t>(whole >> 64)};
        return a.is_negative() != b.is_negative() ? -size : size;
    }
#endif
    return rounded_quotient(WideDecimal(a, raise + 1), b);
}

MULLION_COLD inline Kernel nearest_division(int left_scale, int right_scale) {
    const auto divide = [places = left_scale - right_scale](Batch& batch) {
        const auto* a = batch.operands[0].as<Int128>();
        const auto* b = batch.operands[1].as<Int128>();
        auto* out = batch.out<double>();
        for (std::size_t i = 0; i < batch.count; ++i) {
            const bool present = batch.valid == nullptr || batch.valid[i] != 0;
            const bool by_zero = b[i] == Int128{};
            out[i] = present && !by_zero ? nearest_quotient(a[i], b[i], places) : 0;
            if (present && by_zero) batch.reject(i);
        }
    };
    return batch_kernel(LogicalType::floating(), {CellKind::decimal, CellKind::decimal}, divide, Fault::division);
}

MULLION_COLD inline Kernel decimal_division(DecimalShape a, DecimalShape b) {
    const int scale = std::max(6, a.scale + b.precision + 1);
    const LogicalType type = DecimalShape{a.whole() + b.scale + scale, scale}.bounded(6);
    const auto divide = [raise = type.scale - a.scale + b.scale](Int128 x, Int128 y) {
        return y != Int128{} ? rounded_quotient(x, raise, y) : std::nullopt;
    };
    return as_costly(kernel<Int128, Int128, Int128>(type, divide, Fault::division_or_overflow));
}

/// The mean of `count` decimals, with `gain` more places than they have.
inline Int128 decimal_mean(DecimalSum::State sum, Row count, int gain) {
    const Int128 digits{sum.low, sum.middle};
    const CheckedDigits mean = sum.high == digits.sign_word() && fits_precision(digits)
                                   ? rounded_quotient(digits, gain, Int128::of(count))
                                   : rounded_quotient(WideDecimal(sum, gain + 1), Int128::of(count));
    if (!mean) fail(ErrorCode::overflow, "a mean of decimals has more than 38 digits");
    return *mean;
}

/// The double nearest to the mean of `count` decimals, or close to it for a scale that only Arrow has.
inline double nearest_mean(DecimalSum::State sum, Row count, int scale) {
    if (scale < 0 || scale > max_decimal_digits) return nearest_mean(sum, count, 0) / std::pow(10.0, scale);
    const Int128 digits{sum.low, sum.middle};
    if (sum.high == digits.sign_word()) return nearest_quotient(digits, Int128::of(count), scale);
    return WideDecimal(sum, 0).over(WideDecimal(Int128::of(count), scale));
}

}  // namespace mullion::detail::sql
