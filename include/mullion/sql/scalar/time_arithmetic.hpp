// Arithmetic on dates, timestamps, times of day and durations, and their moves between units and zones.
#pragma once

#include <mullion/core/calendar.hpp>
#include <mullion/sql/scalar/arithmetic.hpp>

#include <cstdint>
#include <optional>

namespace mullion::detail::sql {

/// Divides by a positive number that is known only at run time, several times faster than the processor does.
class Divisor {
public:
    explicit Divisor(std::int64_t by) : by_(by), inverse_(1 / static_cast<double>(by)) {}

    /// Rounded down. A quotient below 2^50 is guessed in doubles to within two, and the remainder mends it.
    [[nodiscard]] MULLION_INLINE std::int64_t quotient(std::int64_t x) const {
        const double guess = static_cast<double>(x) * inverse_;
        if (std::abs(guess) >= 0x1p50) return floor_divide(x, by_);
        const auto whole = static_cast<std::int64_t>(guess);
        const std::int64_t rest = less_multiple(x, whole);
        return whole + (rest >= by_ ? 1 : 0) - (rest < 0 ? 1 : 0) - (rest < -by_ ? 1 : 0);
    }

    [[nodiscard]] MULLION_INLINE std::int64_t remainder(std::int64_t x) const { return less_multiple(x, quotient(x)); }

private:
    [[nodiscard]] std::int64_t less_multiple(std::int64_t x, std::int64_t count) const {
        using std::uint64_t;
        return static_cast<std::int64_t>(static_cast<uint64_t>(x) -
                                         static_cast<uint64_t>(count) * static_cast<uint64_t>(by_));
    }

    std::int64_t by_;
    double inverse_;
};

/// Ticks of `from` as those of `to`, rounded down.
MULLION_COLD inline Kernel tick_change(TimeUnit from, const LogicalType& to) {
    using std::int64_t;
    if (from > to.unit) {
        return kernel<int64_t, int64_t>(to, [by = Divisor(ticks_in(to.unit, from)), bits = to.bits](int64_t ticks) {
            return within_bits(by.quotient(ticks), bits);
        });
    }
    const int64_t factor = ticks_in(from, to.unit);
    const int64_t most = (to.bits < 64 ? INT32_MAX : INT64_MAX) / factor;
    const int64_t least = (to.bits < 64 ? INT32_MIN : INT64_MIN) / factor;
    return kernel<int64_t, int64_t>(
        to, [=](int64_t ticks) { return ticks >= least && ticks <= most ? Checked{ticks * factor} : std::nullopt; });
}

inline Calendar calendar_of(const LogicalType& type, TimeZone zone) {
    return Calendar(ticks_in(TimeUnit::day, type.unit), zone);
}

/// From readings of the zone's clocks to the instants that `to` holds, or if it has no zone, the other way.
inline Kernel zone_change(const LogicalType& to, TimeZone zone) {
    const auto change = [calendar = calendar_of(to, zone), zoned = to.zoned()](std::int64_t ticks) mutable {
        return zoned ? calendar.to_instant(ticks) : calendar.to_reading(ticks);
    };
    return kernel<std::int64_t, std::int64_t>(to, change);
}

/// A date or timestamp plus a number of months or days, by the zone's clocks.
inline Kernel calendar_sum(const LogicalType& type, bool in_months, TimeZone zone) {
    const auto add = [calendar = calendar_of(type, zone), in_months, bits = type.bits](std::int64_t ticks,
                                                                                       std::int64_t count) mutable {
        return within_bits(in_months ? calendar.add_months(ticks, count) : calendar.add_days(ticks, count), bits);
    };
    return kernel<std::int64_t, std::int64_t, std::int64_t>(type, add);
}

/// The sum or difference of ticks of two units, as `type`. A time of day goes round the clock.
MULLION_COLD inline Kernel tick_sum(Operator op, TimeUnit left, TimeUnit right, const LogicalType& type) {
    using std::int64_t;
    const TimeUnit unit = finer(type.unit, finer(left, right));
    const int64_t left_factor = ticks_in(left, unit);
    const int64_t right_factor = ticks_in(right, unit);
    const int64_t divisor = ticks_in(type.unit, unit);
    const int64_t day = type.kind == TypeKind::time ? ticks_in(TimeUnit::day, unit) : 0;
    if (left == right && left == type.unit && type.bits == 64 && day == 0) return integer_sum(op, type);
    return kernel<int64_t, int64_t, int64_t>(type, [=, bits = type.bits](int64_t a, int64_t b) -> Checked {
        const Checked x = left_factor == 1 ? a : times(a, left_factor);
        const Checked y = right_factor == 1 ? b : times(b, right_factor);
        const Checked sum = op == Operator::add ? plus(x, y) : minus(x, y);
        if (!sum) return std::nullopt;
        if (day != 0) return floor_remainder(*sum, day);
        return within_bits(divisor == 1 ? *sum : floor_divide(*sum, divisor), bits);
    });
}

/// A duration times or over a number: exact for a product with an integer, and else rounded to a microsecond or less.
MULLION_COLD inline Kernel scaled_duration(Operator op, const LogicalType& duration, const LogicalType& number) {
    const bool divides = op == Operator::divide;
    if (!divides && is_count(number)) return integer_arithmetic(op, length_type(duration));
    const TimeUnit fine = finer(duration.unit, TimeUnit::microsecond);
    const auto scale = [divides, factor = static_cast<double>(ticks_in(duration.unit, fine))](std::int64_t a,
                                                                                              double b) {
        const double ticks = static_cast<double>(a) * factor;
        return divides && b == 0 ? std::nullopt : rounded_ticks(divides ? ticks / b : ticks * b);
    };
    return kernel<std::int64_t, std::int64_t, double>(LogicalType::duration(fine), scale,
                                                      divides ? Fault::division_or_overflow : Fault::overflow);
}

/// `ticks * factor / divisor`, as a double.
inline Kernel ticks_to_double(std::int64_t factor, std::int64_t divisor) {
    const auto scale = [up = static_cast<double>(factor), down = static_cast<double>(divisor)](std::int64_t ticks) {
        return static_cast<double>(ticks) * up / down;
    };
    return kernel<double, std::int64_t>(LogicalType::floating(), scale);
}

}  // namespace mullion::detail::sql
