// Dates, timestamps and durations as text, by arithmetic alone: no time zone or locale is consulted.
#pragma once

#include <mullion/core/civil_text.hpp>
#include <mullion/core/config.hpp>

#include <fmt/format.h>

#include <array>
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

inline std::string date_text(CivilDate date) {
    std::array<char, longest_time_text> room;
    return {room.data(), write_date(room.data(), date)};
}

inline std::string date_text(std::int64_t days_since_1970) { return date_text(CivilDate::of(days_since_1970)); }

inline std::string clock_text(std::chrono::nanoseconds since_midnight) {
    std::array<char, longest_time_text> room;
    return {room.data(), write_clock(room.data(), since_midnight.count())};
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
