// The fields of dates and times: their names, their values, and the starts of and distances in each.
#pragma once

#include <mullion/core/calendar.hpp>
#include <mullion/core/civil_date.hpp>
#include <mullion/sql/scalar/text_cast.hpp>
#include <mullion/sql/scalar/time_arithmetic.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace mullion::detail::sql {

/// Those up to `microsecond` are also units of time, from the longest to the shortest.
enum class Field : std::uint8_t {
    // clang-format off
    year, quarter, month, week, day, hour, minute, second, millisecond, microsecond,
    day_of_year, day_of_week, iso_day_of_week, iso_year, epoch,
    // clang-format on
};

MULLION_COLD inline std::optional<Field> find_field(std::string_view name) {
    static constexpr std::array<std::string_view, 15> names{
        "year years y yr yrs yy yyyy",
        "quarter qtr",
        "month months mon mons mm",
        "week weeks w",
        "day days d dd",
        "hour hours h hr hrs",
        "minute minutes m min mins",
        "second seconds s sec secs",
        "millisecond",
        "microsecond",
        "doy dayofyear",
        "dow dayofweek",
        "dow_iso dayofweek_iso isodow",
        "yearofweek isoyear",
        "epoch",
    };
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (is_among(name, names[i])) return static_cast<Field>(i);
    }
    return std::nullopt;
}

/// For a unit up to `month`.
inline int months_in(Field unit) { return unit == Field::year ? 12 : unit == Field::quarter ? 3 : 1; }

/// The ticks in a unit from `week` on, or 0 if it is shorter than one.
inline std::int64_t length_of(Field unit, TimeUnit tick) {
    constexpr std::array<std::int64_t, 7> microseconds{
        604'800'000'000, 86'400'000'000, 3'600'000'000, 60'000'000, 1'000'000, 1000, 1};
    return microseconds[static_cast<std::size_t>(unit) - static_cast<std::size_t>(Field::week)] * 1000 /
           nanoseconds_in(tick);
}

/// 0 for a Monday.
inline std::int64_t weekday_of(std::int64_t day) { return floor_remainder(day + 3, 7); }

/// A field that is no part of the time of day, of a day counted from 1970.
MULLION_INLINE std::int64_t date_field(Field field, std::int64_t day) {
    if (field == Field::day_of_week) return (weekday_of(day) + 1) % 7 + 1;
    if (field == Field::iso_day_of_week) return weekday_of(day) + 1;
    const bool by_week = field == Field::week || field == Field::iso_year;
    if (by_week) day += 3 - weekday_of(day);  // A week belongs to the year of its Thursday.
    const CivilDate date = CivilDate::of(day);
    if (field == Field::year || field == Field::iso_year) return date.year;
    if (field == Field::quarter) return (date.month + 2) / 3;
    if (field == Field::month) return date.month;
    if (field == Field::day) return date.day;
    const std::int64_t before = day - CivilDate{date.year, 1, 1}.number();
    return (by_week ? before / 7 : before) + 1;
}

inline Kernel date_field_kernel(Field field) {
    return kernel<std::int64_t, std::int64_t>(small_integer(),
                                              [field](std::int64_t day) { return date_field(field, day); });
}

/// `ticks / length % count`: rounded down for a time, and toward zero for a duration. A `count` of 0 is no limit.
inline Kernel clock_field(const LogicalType& type, std::int64_t length, std::int64_t count, bool of_duration) {
    using std::int64_t;
    if (of_duration) {
        return kernel<int64_t, int64_t>(
            type, [=](int64_t ticks) { return count == 0 ? ticks / length : ticks / length % count; });
    }
    return kernel<int64_t, int64_t>(type, [cycle = Divisor(length * count), unit = Divisor(length)](int64_t ticks) {
        return unit.quotient(cycle.remainder(ticks));
    });
}

/// The first day of a date's year, quarter, month or week.
inline Kernel first_day_kernel(Field unit) {
    return kernel<std::int64_t, std::int64_t>(LogicalType::date(), [unit](std::int64_t day) {
        if (unit == Field::week) return within_bits(day - weekday_of(day), 32);
        const CivilDate date = CivilDate::of(day);
        if (unit == Field::month) return within_bits(day - date.day + 1, 32);
        return within_bits(CivilDate{date.year, unit == Field::year ? 1 : (date.month - 1) / 3 * 3 + 1, 1}.number(),
                           32);
    });
}

inline Kernel last_day_kernel() {
    return kernel<std::int64_t, std::int64_t>(LogicalType::date(), [](std::int64_t day) {
        const CivilDate date = CivilDate::of(day);
        return within_bits(day - date.day + date.days_in_month(), 32);
    });
}

/// The start of a timestamp's day, or of a shorter unit of `length` ticks, on the zone's clocks.
MULLION_COLD inline Kernel clock_start_kernel(const LogicalType& type, std::int64_t length, TimeZone zone) {
    using std::int64_t;
    const Divisor unit(length);
    if (ZoneOffsets(zone).is_utc()) {
        return kernel<int64_t, int64_t>(type, [unit](int64_t ticks) { return minus(ticks, unit.remainder(ticks)); });
    }
    return kernel<int64_t, int64_t>(type, [unit, calendar = calendar_of(type, zone)](int64_t ticks) mutable {
        const Checked reading = calendar.to_reading(ticks);
        const Checked start = minus(reading, unit.remainder(reading.value_or(0)));
        return start ? calendar.to_instant(*start, calendar.offset_at(ticks)) : start;
    });
}

/// How many whole steps of `months` months lie from one reading of a clock to another, as `java.time` counts them.
inline Kernel months_between_kernel(int months, TimeUnit unit) {
    using std::int64_t;
    const auto count = [months, day = Divisor(ticks_in(TimeUnit::day, unit))](int64_t from, int64_t to) {
        const auto place = [](int64_t number) {
            const CivilDate date = CivilDate::of(number);
            return (date.year * 12 + date.month) * 32 + date.day;
        };
        const int64_t first = day.quotient(from);
        int64_t last = day.quotient(to);
        if (last > first && day.remainder(to) < day.remainder(from)) --last;
        if (last < first && day.remainder(to) > day.remainder(from)) ++last;
        return (place(last) - place(first)) / 32 / months;
    };
    return kernel<int64_t, int64_t, int64_t>(LogicalType::integer(), count);
}

}  // namespace mullion::detail::sql
