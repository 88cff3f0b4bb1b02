// The implicit conversions that bring a column and the default of `lag` or `lead` to one type.
#pragma once

#include <mullion/sql/scalar/arithmetic.hpp>
#include <mullion/sql/scalar/kernel.hpp>
#include <mullion/sql/scalar/time_arithmetic.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

namespace mullion::detail::sql {

/// A type for the values of both `a` and `b`, or nothing if they are of different kinds.
MULLION_COLD inline std::optional<LogicalType> common_type(const LogicalType& a, const LogicalType& b) {
    if (a.kind == TypeKind::opaque || b.kind == TypeKind::opaque) return std::nullopt;
    if (a.kind == TypeKind::null) return b.decoded();
    if (b.kind == TypeKind::null || a.decoded() == b.decoded()) return a.decoded();
    if (a.is_number() && b.is_number()) {
        if (a.kind == TypeKind::floating || b.kind == TypeKind::floating) return LogicalType::floating();
        if (a.is_integer() && b.is_integer()) {
            return a.cell() == CellKind::uint64 ? LogicalType::unsigned_integer() : LogicalType::integer();
        }
        return LogicalType::decimal(max_decimal_digits, std::max(a.scale, b.scale));
    }
    if (same_time_scale(a, b)) {
        if (a.kind == TypeKind::date && b.kind == TypeKind::date) return a.unit >= b.unit ? a.decoded() : b.decoded();
        return a.kind == TypeKind::date ? moved_type(b, a.unit) : moved_type(a, b.unit);
    }
    if (a.kind == TypeKind::duration && counts_days(a) && b.is_integer() && b.cell() == CellKind::int64) return a;
    return a.kind == b.kind ? std::optional{a.decoded()} : std::nullopt;
}

inline Kernel time_cast(TimeUnit from, const LogicalType& to) {
    const std::int64_t factor = ticks_in(from, finer(from, to.unit));
    const std::int64_t divisor = ticks_in(to.unit, finer(from, to.unit));
    return kernel<std::int64_t, std::int64_t>(to, [=, bits = to.bits](std::int64_t ticks, std::int64_t) {
        return ticks % divisor == 0 ? within_bits(times(ticks / divisor, factor), bits) : std::nullopt;
    });
}

inline Kernel decimal_cast(int from_scale, const LogicalType& to) {
    const std::optional<Int128> limit = try_scale_up(Int128{1, 0}, to.precision);
    return kernel<Int128, Int128>(to, [limit, places = to.scale - from_scale](Int128 digits, Int128) {
        const auto scaled = places >= 0 || digits == Int128{} ? try_scale_up(digits, places) : std::nullopt;
        return scaled && (!limit || (-*limit < *scaled && *scaled < *limit)) ? scaled : std::nullopt;
    });
}

/// Converts to a type that has a `common_type` with `from`. A value that it cannot hold fails; only floats round.
/// Nothing if no value converts, as for a float to an integer.
MULLION_COLD inline std::optional<Kernel> cast(const LogicalType& from, const LogicalType& to) {
    if (to.is_temporal()) return time_cast(from.is_temporal() ? from.unit : TimeUnit::day, to);
    if (to.kind == TypeKind::floating) {
        return kernel<double, double>(to, [narrow = to.bits < 64](double x, double) -> std::optional<double> {
            if (!narrow || !std::isfinite(x)) return x;
            if (std::abs(x) > std::numeric_limits<float>::max()) return std::nullopt;
            return static_cast<float>(x);
        });
    }
    if (!to.is_number() || from.kind == TypeKind::floating) return std::nullopt;
    if (to.kind == TypeKind::decimal) return decimal_cast(from.scale, to);
    if (from.scale != 0) return std::nullopt;
    if (to.cell() == CellKind::uint64) {
        return kernel<std::uint64_t, Int128>(to, [](Int128 x, Int128) { return narrowed<std::uint64_t>(x); });
    }
    const bool is_unsigned = to.kind == TypeKind::unsigned_integer;
    return kernel<std::int64_t, Int128>(to, [is_unsigned, bits = to.bits](Int128 x, Int128) -> Checked {
        if (is_unsigned && x.is_negative()) return std::nullopt;
        return within_bits(narrowed<std::int64_t>(x), is_unsigned ? bits + 1 : bits);
    });
}

}  // namespace mullion::detail::sql
