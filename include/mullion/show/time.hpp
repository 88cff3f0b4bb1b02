// Dates, timestamps and durations as text, by arithmetic alone: no time zone or locale is consulted.
#pragma once

#include <mullion/core/config.hpp>

#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <cstdint>
#include <ratio>
#include <string>
#include <string_view>
#include <type_traits>

namespace mullion::detail {

/// A duration as whole days and the rest, both with its sign. Unlike one count of ticks, this holds any extreme.
struct DaysAndRest {
    std::int64_t days;
    std::chrono::nanoseconds rest;
};

template <class Rep, class Period>
DaysAndRest split_days(std::chrono::duration<Rep, Period> length) {
    constexpr std::chrono::duration<std::int64_t, std::chrono::days::period> day{1};
    return {static_cast<std::int64_t>(length / day),
            std::chrono::duration_cast<std::chrono::nanoseconds>(length % day)};
}

inline std::string date_text(std::int64_t year, std::chrono::month month, std::chrono::day day) {
    return fmt::format("{:0{}}-{:02}-{:02}", year, year < 0 ? 5 : 4, static_cast<unsigned>(month),
                       static_cast<unsigned>(day));
}

/// "2024-02-29". The calendar repeats every 400 years, which takes this past the years that `chrono` holds.
inline std::string date_text(std::int64_t days_since_1970) {
    constexpr std::int64_t cycle = 146'097;
    const std::chrono::days within_cycle{static_cast<int>(days_since_1970 % cycle)};
    const std::chrono::year_month_day date{std::chrono::sys_days{within_cycle}};
    return date_text(static_cast<int>(date.year()) + days_since_1970 / cycle * 400, date.month(), date.day());
}

/// "09:30:00", and as many digits of a fraction as it needs.
inline std::string clock_text(std::chrono::nanoseconds since_midnight) {
    const std::chrono::hh_mm_ss time{since_midnight};
    std::string text = fmt::format("{:02}:{:02}:{:02}.{:09}", time.hours().count(), time.minutes().count(),
                                   time.seconds().count(), time.subseconds().count());
    text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.') text.pop_back();
    return text;
}

inline std::string counted(auto count, std::string_view unit) {
    return fmt::format("{} {}{}", +count, unit, count == 1 ? "" : "s");
}

/// "3 days", "2 months", "01:30:00", "-2 days 00:00:01.5". A sign belongs to the whole.
template <class Rep, class Period>
std::string duration_text(std::chrono::duration<Rep, Period> length) {
    if constexpr (std::ratio_equal_v<Period, std::chrono::years::period>) {
        return counted(length.count(), "year");
    } else if constexpr (std::ratio_equal_v<Period, std::chrono::months::period>) {
        return counted(length.count(), "month");
    } else if constexpr (std::ratio_equal_v<Period, std::chrono::weeks::period>) {
        return counted(length.count(), "week");
    } else if constexpr (std::ratio_equal_v<Period, std::chrono::days::period>) {
        return counted(length.count(), "day");
    } else if constexpr (std::is_floating_point_v<Rep>) {
        return counted(std::chrono::duration<Rep>(length).count(), "second");
    } else {
        const auto [days, rest] = split_days(length);
        return fmt::format("{}{}{}", length < length.zero() ? "-" : "",
                           days == 0 ? "" : counted(days < 0 ? -days : days, "day") + " ",
                           clock_text(std::chrono::abs(rest)));
    }
}

/// "2024-02-29 09:30:00.25", or the date alone where a tick is a whole number of days.
template <class Rep, class Period>
std::string timestamp_text(std::chrono::duration<Rep, Period> since_1970) {
    if constexpr (std::is_floating_point_v<Rep>) {
        const double microseconds = std::chrono::duration<double, std::micro>(since_1970).count();
        if (!(std::abs(microseconds) < 9e18)) return duration_text(since_1970);
        return timestamp_text(std::chrono::microseconds{std::llround(microseconds)});
    } else if constexpr (std::ratio_divide<Period, std::chrono::days::period>::den == 1) {
        return date_text(split_days(since_1970).days);
    } else {
        const auto [days, rest] = split_days(since_1970);
        const int borrowed = rest < rest.zero() ? 1 : 0;
        return date_text(days - borrowed) + " " + clock_text(rest + std::chrono::days{borrowed});
    }
}

}  // namespace mullion::detail
