// A day of the Gregorian calendar as its year, month and day, far beyond the years that `chrono` holds.
#pragma once

#include <mullion/core/calendar.hpp>

#include <chrono>
#include <cstdint>

namespace mullion::detail {

/// The calendar repeats every 400 years, so `chrono` has to know only one such cycle.
struct CivilDate {
    static constexpr std::int64_t cycle_days = 146'097;
    static constexpr std::int64_t cycle_years = 400;

    std::int64_t year = 1970;
    int month = 1;
    int day = 1;

    /// The date `number` days after 1 January 1970.
    static MULLION_INLINE CivilDate of(std::int64_t number) {
        const std::int64_t cycles = number >= 0 && number < cycle_days ? 0 : floor_divide(number, cycle_days);
        const std::chrono::year_month_day date{std::chrono::sys_days{std::chrono::days{number - cycles * cycle_days}}};
        return {int{date.year()} + cycles * cycle_years, static_cast<int>(unsigned{date.month()}),
                static_cast<int>(unsigned{date.day()})};
    }

    [[nodiscard]] std::int64_t number() const {
        const std::chrono::sys_days first{month_in_cycle() / 1};
        return first.time_since_epoch().count() + floor_divide(year, cycle_years) * cycle_days + day - 1;
    }

    [[nodiscard]] int days_in_month() const {
        return static_cast<int>(unsigned{(month_in_cycle() / std::chrono::last).day()});
    }

private:
    [[nodiscard]] std::chrono::year_month month_in_cycle() const {
        return std::chrono::year{static_cast<int>(floor_remainder(year, cycle_years))} / month;
    }
};

}  // namespace mullion::detail
