// Moves times by days and months, and between instants and the readings of a zone's clocks.
#pragma once

#include <mullion/core/int128.hpp>
#include <mullion/core/time_zone.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>

namespace mullion::detail {

inline constexpr std::int64_t seconds_per_day = 86'400;

/// The quotient rounded down, for a positive `b`.
constexpr std::int64_t floor_divide(std::int64_t a, std::int64_t b) { return (a / b) - (a % b < 0 ? 1 : 0); }

/// What `floor_divide` leaves: from 0 up to `b`.
constexpr std::int64_t floor_remainder(std::int64_t a, std::int64_t b) { return (a % b) + (a % b < 0 ? b : 0); }

/// Arithmetic on times that are counted in ticks since 1970. Each result is empty if it does not fit 64 bits. It
/// remembers its last answers, so times in order are quickest, and a thread needs its own.
class Calendar {
public:
    using Ticks = std::optional<std::int64_t>;

    /// With a zone, a second must be a whole number of ticks.
    explicit Calendar(std::int64_t ticks_per_day, TimeZone zone = {})
        : ticks_per_day_(ticks_per_day), ticks_per_second_(ticks_per_day / seconds_per_day), offsets_(zone) {}

    /// How many seconds the zone's clocks are ahead of UTC at `instant`.
    std::int64_t offset_at(std::int64_t instant) {
        return offsets_.is_utc() ? 0 : offsets_.at_instant(floor_divide(instant, ticks_per_second_));
    }

    /// What the zone's clocks read at `instant`.
    Ticks to_reading(std::int64_t instant) { return fitted(Int128::of(instant) + in_ticks(offset_at(instant))); }

    /// When the zone's clocks read `reading`. See `ZoneOffsets::at_reading` for a skipped or a repeated one.
    Ticks to_instant(std::int64_t reading, std::optional<std::int64_t> preferred_offset = std::nullopt) {
        if (offsets_.is_utc()) return reading;
        const std::int64_t offset = offsets_.at_reading(floor_divide(reading, ticks_per_second_), preferred_offset);
        return fitted(Int128::of(reading) + in_ticks(-offset));
    }

    /// The same time on the zone's clocks `days` later, or earlier if that is negative.
    Ticks add_days(std::int64_t time, std::int64_t days) { return add(time, days, false); }

    /// The same time on the same day of the month `months` later, or on that month's last day if it is shorter.
    Ticks add_months(std::int64_t time, std::int64_t months) { return add(time, months, true); }

private:
    static Ticks fitted(Int128 ticks) {
        return ticks.fits<std::int64_t>() ? Ticks{static_cast<std::int64_t>(ticks.low)} : std::nullopt;
    }

    /// For seconds that make less than a week.
    [[nodiscard]] Int128 in_ticks(std::int64_t seconds) const { return Int128::of(seconds * ticks_per_second_); }

    Ticks add(std::int64_t time, std::int64_t count, bool in_months) {
        const bool back = count < 0;
        const std::uint64_t steps = back ? 0 - static_cast<std::uint64_t>(count) : static_cast<std::uint64_t>(count);
        const std::int64_t offset = offset_at(time);
        Int128 days = Int128::of(steps);
        if (in_months) {
            const std::int64_t time_of_day = floor_remainder(time, ticks_per_day_) + offset * ticks_per_second_;
            const std::int64_t carry = time_of_day < 0 ? -1 : time_of_day >= ticks_per_day_ ? 1 : 0;
            const std::int64_t day = floor_divide(time, ticks_per_day_) + carry;
            if (day != day_ || count != months_) days_ = days_across(day, steps, back);
            day_ = day;
            months_ = count;
            days = days_;
        }
        const Int128 length = Int128::product(days.low, static_cast<std::uint64_t>(ticks_per_day_));
        if (days.high != 0 || length.high > 1) return std::nullopt;
        const Int128 moved = Int128::of(time) + (back ? -length : length);
        if (offsets_.is_utc()) return fitted(moved);

        // `moved` is right if the offset there is the same. Within a day of the ends of 64 bits, any reading will do.
        const std::int64_t nearby = fitted(moved).value_or(back ? INT64_MIN : INT64_MAX);
        const std::int64_t second = std::clamp(floor_divide(nearby, ticks_per_second_), INT64_MIN / 2, INT64_MAX / 2);
        return fitted(moved + in_ticks(offset - offsets_.at_reading(second + offset, offset)));
    }

    /// How many days lie between `day` and the day some months away. The calendar repeats every 400 years, which keeps
    /// any day within the range of `chrono`.
    static MULLION_NOINLINE Int128 days_across(std::int64_t day, std::uint64_t months, bool back) {
        namespace chrono = std::chrono;
        constexpr int cycle_days = 146'097;
        constexpr unsigned cycle_months = 4'800;
        const chrono::sys_days from{chrono::days{static_cast<int>(day % cycle_days)}};
        const chrono::year_month_day date{from};
        const auto rest = static_cast<int>(months % cycle_months);
        const chrono::year_month month = date.year() / date.month() + chrono::months{back ? -rest : rest};
        const chrono::sys_days to{month / std::min(date.day(), (month / chrono::last).day())};
        return Int128::product(months / cycle_months, cycle_days) + Int128::of((back ? from - to : to - from).count());
    }

    std::int64_t ticks_per_day_;
    std::int64_t ticks_per_second_;
    ZoneOffsets offsets_;
    std::int64_t day_ = 0;
    std::int64_t months_ = 0;
    Int128 days_ = {};  ///< Between `day_` and the day `months_` away.
};

}  // namespace mullion::detail
