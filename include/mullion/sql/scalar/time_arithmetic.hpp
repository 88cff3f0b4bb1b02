// Arithmetic on dates, timestamps, times of day and durations.
#pragma once

#include <mullion/sql/parse/checked.hpp>
#include <mullion/sql/parse/syntax.hpp>
#include <mullion/sql/scalar/arithmetic.hpp>
#include <mullion/sql/scalar/kernel.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

namespace mullion::detail::sql {

/// How many ticks of `fine` make one of `coarse`.
inline std::int64_t ticks_in(TimeUnit coarse, TimeUnit fine) { return nanoseconds_in(coarse) / nanoseconds_in(fine); }

inline TimeUnit finer(TimeUnit a, TimeUnit b) { return std::max(a, b); }

inline bool is_instant(const LogicalType& type) {
    return type.kind == TypeKind::date || type.kind == TypeKind::timestamp;
}

/// Whether the values are on one scale, so that they can be compared and subtracted.
inline bool same_time_scale(const LogicalType& a, const LogicalType& b) {
    return a.is_temporal() && (a.kind == b.kind || (is_instant(a) && is_instant(b)));
}

/// Whether an integer beside a value of this type is a number of days: a date, or the difference of two.
inline bool counts_days(const LogicalType& type) {
    return type.kind == TypeKind::date || (type.kind == TypeKind::duration && type.unit == TimeUnit::day);
}

/// `ticks`, if a column of `bits` bits holds it.
MULLION_INLINE Checked within_bits(Checked ticks, int bits) {
    if (!ticks || bits >= 64) return ticks;
    const std::int64_t half = std::int64_t{1} << (bits - 1);
    return *ticks >= -half && *ticks < half ? ticks : std::nullopt;
}

/// The sum or difference of ticks of two units, as `type`. A time of day goes round the clock.
MULLION_COLD inline Kernel tick_sum(Operator op, TimeUnit left, TimeUnit right, const LogicalType& type) {
    const TimeUnit unit = finer(type.unit, finer(left, right));
    const std::int64_t left_factor = ticks_in(left, unit);
    const std::int64_t right_factor = ticks_in(right, unit);
    const std::int64_t divisor = ticks_in(type.unit, unit);
    const std::int64_t day = type.kind == TypeKind::time ? ticks_in(TimeUnit::day, unit) : 0;
    return kernel<std::int64_t, std::int64_t>(type, [=, bits = type.bits](std::int64_t a, std::int64_t b) -> Checked {
        const Checked x = left_factor == 1 ? a : times(a, left_factor);
        const Checked y = right_factor == 1 ? b : times(b, right_factor);
        const Checked sum = op == Operator::add ? plus(x, y) : minus(x, y);
        if (!sum) return std::nullopt;
        if (day != 0) return floor_remainder(*sum, day);
        return within_bits(divisor == 1 ? *sum : floor_divide(*sum, divisor), bits);
    });
}

/// The type of a value of `type` moved by a duration in `step`s.
inline LogicalType moved_type(const LogicalType& type, TimeUnit step) {
    const TimeUnit unit = finer(type.unit, step);
    if (type.kind == TypeKind::duration) return LogicalType::duration(unit);
    if (type.kind == TypeKind::time) return LogicalType::time(unit);
    if (type.kind == TypeKind::timestamp) return LogicalType::timestamp(unit, type.zone);
    return step == TimeUnit::day ? type.decoded() : LogicalType::timestamp(finer(unit, TimeUnit::microsecond));
}

/// A date or timestamp plus a number of months. The day stops at the month's end.
MULLION_COLD inline Kernel month_sum(const LogicalType& type) {
    const std::int64_t day_ticks = ticks_in(TimeUnit::day, type.unit);
    const auto step = [day_ticks, bits = type.bits](std::int64_t ticks, std::int64_t count) -> Checked {
        namespace chrono = std::chrono;
        // The calendar repeats every 400 years, which keeps any date within the years that `chrono` has.
        constexpr std::int64_t cycle_days = 146'097;
        constexpr std::int64_t cycle_months = 4800;
        const std::int64_t day = floor_divide(ticks, day_ticks);
        const chrono::sys_days from{chrono::days{floor_remainder(day, cycle_days)}};
        chrono::year_month_day to = chrono::year_month_day{from} + chrono::months{count % cycle_months};
        if (!to.ok()) to = to.year() / to.month() / chrono::last;
        const Checked days = plus(times(count / cycle_months, cycle_days), (chrono::sys_days{to} - from).count());
        return within_bits(plus(ticks, times(days, day_ticks)), bits);
    };
    return kernel<std::int64_t, std::int64_t>(type.decoded(), step);
}

inline Checked rounded_ticks(std::optional<double> ticks) {
    return ticks && std::abs(*ticks) < 0x1p63 ? Checked{std::llround(*ticks)} : std::nullopt;
}

/// A duration times or over a number: exact for a product with an integer, and else rounded to a microsecond or less.
MULLION_COLD inline Kernel scaled_duration(Operator op, TimeUnit unit, const LogicalType& number) {
    if (op == Operator::multiply && number.cell() == CellKind::int64) {
        return kernel<std::int64_t, std::int64_t>(LogicalType::duration(unit),
                                                  [](std::int64_t a, std::int64_t b) { return times(a, b); });
    }
    const TimeUnit fine = finer(unit, TimeUnit::microsecond);
    const auto factor = static_cast<double>(ticks_in(unit, fine));
    return kernel<std::int64_t, std::int64_t, double>(LogicalType::duration(fine), [=](std::int64_t a, double b) {
        return rounded_ticks(double_step(op, static_cast<double>(a) * factor, b));
    });
}

MULLION_COLD inline Kernel duration_ratio(TimeUnit left, TimeUnit right) {
    const auto left_factor = static_cast<double>(ticks_in(left, finer(left, right)));
    const auto right_factor = static_cast<double>(ticks_in(right, finer(left, right)));
    return kernel<double, std::int64_t>(LogicalType::floating(), [=](std::int64_t a, std::int64_t b) {
        return double_step(Operator::divide, static_cast<double>(a) * left_factor,
                           static_cast<double>(b) * right_factor);
    });
}

/// The kernel for a temporal `left`, or nothing if the operation makes no sense.
MULLION_COLD inline std::optional<Kernel> time_arithmetic(Operator op, const LogicalType& left,
                                                          const LogicalType& right) {
    const bool of_duration = left.kind == TypeKind::duration;
    if (op == Operator::add || op == Operator::subtract) {
        if (right.kind == TypeKind::duration) return tick_sum(op, left.unit, right.unit, moved_type(left, right.unit));
        if (counts_days(left) && right.is_integer() && right.cell() == CellKind::int64) {
            return tick_sum(op, left.unit, TimeUnit::day, left.decoded());
        }
        if (op == Operator::add || !same_time_scale(left, right)) return std::nullopt;
        const bool dates = left.kind == TypeKind::date && right.kind == TypeKind::date;
        return tick_sum(op, left.unit, right.unit,
                        LogicalType::duration(dates ? TimeUnit::day : finer(left.unit, right.unit)));
    }
    if (!of_duration || op == Operator::remainder) return std::nullopt;
    if (op == Operator::negate) {
        return kernel<std::int64_t, std::int64_t>(LogicalType::duration(left.unit),
                                                  [](std::int64_t a, std::int64_t) { return minus(0, a); });
    }
    if (right.is_number()) return scaled_duration(op, left.unit, right);
    if (op == Operator::divide && right.kind == TypeKind::duration) return duration_ratio(left.unit, right.unit);
    return std::nullopt;
}

}  // namespace mullion::detail::sql
