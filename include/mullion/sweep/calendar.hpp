// How far some months before or after a time is.
#pragma once

#include <mullion/sweep/frame_rule.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace mullion::detail {

/// The days from `day` to the same day of the month `months` earlier or later, or to that month's end if it is
/// shorter. The calendar repeats every 400 years, which keeps any day within the range of `chrono`.
inline Distance days_across(std::int64_t day, std::uint64_t months, bool later) {
    namespace chrono = std::chrono;
    constexpr int cycle_days = 146'097;
    constexpr unsigned cycle_months = 4'800;
    const chrono::sys_days from{chrono::days{static_cast<int>(day % cycle_days)}};
    const chrono::year_month_day date{from};
    const auto rest = static_cast<int>(months % cycle_months);
    const chrono::year_month month = date.year() / date.month() + chrono::months{later ? rest : -rest};
    const chrono::sys_days to{month / std::min(date.day(), (month / chrono::last).day())};
    const Int128 days =
        Int128::product(months / cycle_months, cycle_days) + Int128::of((later ? to - from : from - to).count());
    return days.high == 0 ? Distance{days.low} : Distance{~std::uint64_t{0}, true};
}

/// Turns months into ticks of a time key. It remembers the last day, since rows come in order.
class Calendar {
public:
    Calendar(std::uint64_t ticks_per_day, bool later)
        : ticks_per_day_(static_cast<std::int64_t>(ticks_per_day)), later_(later) {}

    Distance distance(std::int64_t time, std::uint64_t months) {
        const std::int64_t day = time / ticks_per_day_ - (time % ticks_per_day_ < 0 ? 1 : 0);
        if (day != day_ || months != months_) {
            day_ = day;
            months_ = months;
            const Distance days = days_across(day, months, later_);
            const Int128 ticks = Int128::product(days.whole, static_cast<std::uint64_t>(ticks_per_day_));
            distance_ = ticks.high == 0 ? Distance{ticks.low, days.fraction} : Distance{~std::uint64_t{0}, true};
        }
        return distance_;
    }

private:
    std::int64_t ticks_per_day_;
    bool later_;
    std::int64_t day_ = 0;
    std::uint64_t months_ = 0;
    Distance distance_;
};

}  // namespace mullion::detail
