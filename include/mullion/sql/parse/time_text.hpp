// Reads dates, timestamps and times of day in every form that Spark does, for literals and for casts.
#pragma once

#include <mullion/core/civil_date.hpp>
#include <mullion/sql/parse/checked.hpp>
#include <mullion/sql/parse/text.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

namespace mullion::detail::sql {

inline constexpr std::int64_t billion = 1'000'000'000;

/// Without the spaces and control characters at its ends.
inline std::string_view trimmed(std::string_view text) {
    const auto is_blank = [](char c) { return static_cast<unsigned char>(c) <= ' ' || c == '\x7F'; };
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

/// A reading of a clock, counted from 1970 or from midnight.
struct WrittenTime {
    std::int64_t seconds = 0;
    std::int64_t nanoseconds = 0;
    std::optional<std::int64_t> offset = {};  // How many seconds that clock is ahead of UTC, if the text says.
};

/// Each public function takes one part from the front of the text, and tells whether it was well formed.
class ClockReader {
public:
    explicit ClockReader(std::string_view text) : rest_{trimmed(text)} {}

    WrittenTime time;

    [[nodiscard]] bool at_end() const { return rest_.empty(); }

    /// `2024-03-01`, `2024-3`, `-0044` or `epoch`. Anything may follow a date that has its day.
    MULLION_NOINLINE bool date() {
        if (take("epoch")) return at_end();
        const bool negative = !take("+") && take("-");
        const int year = digits(4, 7);
        const int month = take("-") ? digits(1, 2) : at_end() ? 1 : -1;
        const int day = take("-") ? digits(1, 2) : at_end() ? 1 : -1;
        const CivilDate civil{negative ? -year : year, month, day};
        if (year < 0 || month < 1 || month > 12 || day < 1 || day > civil.days_in_month()) return false;
        time.seconds = civil.number() * seconds_per_day;
        return true;
    }

    /// What stands between a date and its time.
    bool separator() {
        const std::size_t before = rest_.size();
        rest_ = trimmed(rest_);
        return take("t") || rest_.size() < before;
    }

    /// `12`, `12:30` or `12:30:00.25`. Digits past the nanoseconds are dropped.
    MULLION_NOINLINE bool clock() {
        if (!field(24, 3600)) return false;
        if (!take(":")) return at_end();
        if (!field(60, 60)) return false;
        if (!take(":")) return true;
        if (!field(60, 1)) return false;
        if (!take(".")) return true;
        for (std::int64_t place = billion / 10; !at_end() && is_digit(rest_.front()); place /= 10) {
            time.nanoseconds += place * digits(1, 1);
        }
        return true;
    }

    /// Whether the rest could be the name of a zone, such as `EST` or `Europe/Paris`.
    [[nodiscard]] bool sees_zone_name() const {
        const std::string_view name = trimmed(rest_);
        const auto belongs = [](char c) {
            return is_letter(c) || is_digit(c) || c == '/' || c == '_' || c == '+' || c == '-';
        };
        return name.size() > 1 && lower(name[0]) != name[0] && is_letter(name[1]) && !is_among(name, "AM PM") &&
               std::ranges::all_of(name, belongs);
    }

    /// `Z`, `+02`, `-0530`, `+02:00:30`, `GMT+2`, or UTC under any of its names. Any other name would need its rules.
    MULLION_NOINLINE bool offset() {
        rest_ = trimmed(rest_);
        time.offset = 0;
        if (rest_.size() > 2 && is_among(rest_.substr(rest_.starts_with("Etc/") ? 4 : 0), utc_names)) {
            rest_ = {};
            return true;
        }
        if (take("z") || ((take("utc") || take("ut") || take("gmt")) && at_end())) return true;
        const bool ahead = take("+");
        if (!ahead && !take("-")) return false;
        const int hours = digits(1, 2);
        const int minutes = take(":") ? digits(1, 2) : at_end() ? 0 : digits(2, 2);
        const int seconds = take(":") || !at_end() ? digits(2, 2) : 0;
        time.offset = std::int64_t{ahead ? 1 : -1} * (hours * 3600 + minutes * 60 + seconds);
        return hours >= 0 && hours <= 18 && minutes >= 0 && minutes < 60 && seconds >= 0 && seconds < 60;
    }

private:
    static constexpr std::string_view utc_names = "UTC UCT GMT GMT0 GMT+0 GMT-0 Greenwich Universal Zulu";

    bool take(std::string_view word) {
        if (!same_word(rest_.substr(0, word.size()), word)) return false;
        rest_.remove_prefix(word.size());
        return true;
    }

    /// The value of the next few digits, or -1 if there are too few.
    int digits(int fewest, int most) {
        int value = 0;
        int count = 0;
        for (; count < most && !at_end() && is_digit(rest_.front()); ++count) {
            value = (value * 10) + (rest_.front() - '0');
            rest_.remove_prefix(1);
        }
        return count < fewest ? -1 : value;
    }

    bool field(int limit, std::int64_t seconds) {
        const int value = digits(1, 2);
        time.seconds += value * seconds;
        return value >= 0 && value < limit;
    }

    std::string_view rest_;
};

/// The days since 1970. A time after the date is not read, as in Spark.
inline Checked read_date(std::string_view text) {
    ClockReader reader{text};
    if (!reader.date() || (!reader.at_end() && !reader.separator())) return std::nullopt;
    return reader.time.seconds / seconds_per_day;
}

inline std::optional<WrittenTime> read_timestamp(std::string_view text) {
    ClockReader reader{text};
    if (!reader.date()) return std::nullopt;
    if (!reader.at_end() && !(reader.separator() && reader.clock())) return std::nullopt;
    if (!reader.at_end() && !(reader.offset() && reader.at_end())) return std::nullopt;
    return reader.time;
}

/// The seconds by which a zone with this name is ahead of UTC, if the name alone tells that.
inline std::optional<std::int64_t> read_offset(std::string_view zone) {
    ClockReader reader{zone};
    return reader.offset() && reader.at_end() ? reader.time.offset : std::nullopt;
}

/// Whether text that `read_timestamp` refuses may be a time to Spark: one with a zone's name, or with no date.
MULLION_NOINLINE inline bool needs_rules_or_today(std::string_view text) {
    ClockReader dated{text};
    if (dated.date() && dated.separator() && dated.clock()) return dated.sees_zone_name();
    ClockReader bare{text};
    bare.separator();
    return text.find(':') != std::string_view::npos && bare.clock() &&
           (bare.at_end() || bare.sees_zone_name() || (bare.offset() && bare.at_end()));
}

inline std::optional<WrittenTime> read_time_of_day(std::string_view text) {
    ClockReader reader{text};
    const bool read = text.find(':') != std::string_view::npos && reader.clock() && reader.at_end();
    return read ? std::optional{reader.time} : std::nullopt;
}

}  // namespace mullion::detail::sql
