// Reads the text of intervals.
#pragma once

#include <mullion/sql/parse/checked.hpp>
#include <mullion/sql/parse/numeral.hpp>
#include <mullion/sql/parse/text.hpp>
#include <mullion/sql/parse/time_text.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace mullion::detail::sql {

/// Calendar months and an exact length of time. A point in time is its distance from 1970, with no months.
struct Period {
    std::int64_t months = 0;
    std::int64_t seconds = 0;
    std::int64_t nanoseconds = 0;  // From 0 up to a second, whatever the sign of `seconds`.
    std::int64_t days = 0;         // Those among `seconds` that were written as days or weeks, and so follow a zone.
    std::int64_t last_unit = seconds_per_day;  // The seconds in the shortest unit written, from a day down to 1.
};

struct IntervalUnit {
    std::string_view name;
    std::string_view short_name;
    std::int64_t months;
    std::int64_t nanoseconds;
};

/// The unit that `word` names, singular or plural, or null.
MULLION_COLD inline const IntervalUnit* find_unit(std::string_view word) {
    static constexpr std::array<IntervalUnit, 19> units{{
        {"century", "centuries", 1200, 0},
        {"decade", "dec", 120, 0},
        {"year", "y", 12, 0},
        {"year", "yr", 12, 0},
        {"quarter", "qtr", 3, 0},
        {"month", "mon", 1, 0},
        {"week", "w", 0, 7 * seconds_per_day * billion},
        {"day", "d", 0, seconds_per_day * billion},
        {"hour", "h", 0, 3600 * billion},
        {"hour", "hr", 0, 3600 * billion},
        {"minute", "m", 0, 60 * billion},
        {"minute", "min", 0, 60 * billion},
        {"second", "s", 0, billion},
        {"second", "sec", 0, billion},
        {"millisecond", "ms", 0, 1'000'000},
        {"millisecond", "msec", 0, 1'000'000},
        {"microsecond", "us", 0, 1000},
        {"microsecond", "usec", 0, 1000},
        {"nanosecond", "ns", 0, 1},
    }};
    const std::string name = lower(word);
    const std::string singular = name.size() > 2 && name.ends_with('s') ? name.substr(0, name.size() - 1) : name;
    for (const IntervalUnit& unit : units) {
        if (singular == unit.name || singular == unit.short_name || name == unit.short_name) return &unit;
    }
    return nullptr;
}

/// Adds `amount` of `unit` to `total`. False if that overflows, or needs part of a month or of a nanosecond.
MULLION_COLD inline bool add_to(Period& total, const Numeral& amount, const IntervalUnit& unit) {
    const auto size = amount.whole_part();
    const Checked whole = size ? with_sign(*size, false) : std::nullopt;
    if (!whole || !amount.fits_places(9)) return false;
    const std::string digits = "00000000" + amount.whole_digits(9);
    const std::int64_t billionths = std::stoll(digits.substr(digits.size() - 9));
    const std::int64_t unit_seconds = unit.nanoseconds / billion;
    const std::int64_t unit_rest = unit.nanoseconds % billion;
    if (billionths * unit.months % billion != 0 || billionths * unit_rest % billion != 0) return false;

    const std::int64_t sign = amount.negative ? -1 : 1;
    const Checked months = plus(times(whole, unit.months), billionths * unit.months / billion);
    const Checked seconds = plus(times(whole, unit_seconds), *whole / billion * unit_rest);
    const std::int64_t nanoseconds =
        total.nanoseconds +
        (sign * ((*whole % billion * unit_rest) + (billionths * unit_seconds) + (billionths * unit_rest / billion)));
    const Checked all_months = plus(total.months, times(months, sign));
    const Checked all_seconds = plus(plus(total.seconds, times(seconds, sign)), floor_divide(nanoseconds, billion));
    if (!all_months || !all_seconds) return false;
    const Checked days = plus(total.days, times(times(whole, unit_seconds / seconds_per_day), sign));
    if (!days) return false;
    const std::int64_t last_unit =
        unit.months != 0 ? total.last_unit : std::clamp<std::int64_t>(unit_seconds, 1, total.last_unit);
    total = {*all_months, *all_seconds, floor_remainder(nanoseconds, billion), *days, last_unit};
    return true;
}

/// Reads the inside of one literal. Each public function gives nothing unless all the text is what it reads.
class IntervalReader {
public:
    explicit IntervalReader(std::string_view text, Period start = {}) : rest_{text}, total_{start} { skip_spaces(); }

    /// `7 days`, `1 day 02:30:00`, `2h 30m`.
    MULLION_COLD std::optional<Period> interval() {
        if (same_word(rest_.substr(0, 9), "interval ")) word();
        do {
            const auto amount = take_amount();
            if (!amount) return std::nullopt;
            if (take(':')) {
                if (!add(*amount, "hour") || !add_minutes_and_seconds(amount->negative)) return std::nullopt;
            } else if (!add(*amount, word())) {
                return std::nullopt;
            }
            take(',');
        } while (!at_end());
        return total_;
    }

    /// The standard's form, whose units stand outside the quotes: `7` DAY, `1-6` YEAR TO MONTH, `1 2:30` DAY TO MINUTE.
    MULLION_COLD std::optional<Period> interval(const IntervalUnit& first, const IntervalUnit& last, bool negated) {
        constexpr std::array<std::string_view, 6> fields{"year", "month", "day", "hour", "minute", "second"};
        constexpr std::string_view separators = "-- ::";
        auto amount = take_amount();
        if (amount && negated) amount->negative = !amount->negative;
        if (!amount || !add_to(total_, *amount, first)) return std::nullopt;
        auto field = static_cast<std::size_t>(std::ranges::find(fields, first.name) - fields.begin());
        for (std::string_view unit = first.name; unit != last.name; unit = fields[field]) {
            if (field >= separators.size() || !take(separators[field])) return std::nullopt;
            if (!add_field(fields[++field], amount->negative)) return std::nullopt;
        }
        return finished();
    }

private:
    void skip_spaces() {
        while (!rest_.empty() && is_space(rest_.front())) rest_.remove_prefix(1);
    }

    bool at_end() {
        skip_spaces();
        return rest_.empty();
    }

    std::optional<Period> finished() { return at_end() ? std::optional{total_} : std::nullopt; }

    bool take(char c) {
        if (rest_.empty() || lower(rest_.front()) != c) return false;
        rest_.remove_prefix(1);
        return true;
    }

    std::string_view word() {
        skip_spaces();
        const auto size = static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_letter) - rest_.begin());
        const std::string_view result = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return result;
    }

    /// A number, whose sign may stand apart.
    MULLION_COLD std::optional<Numeral> take_amount() {
        skip_spaces();
        const bool negative = !take('+') && take('-');
        if (at_end() || rest_.front() == '+' || rest_.front() == '-') return std::nullopt;
        std::optional<Numeral> amount = take_number(rest_);
        if (amount) amount->negative = negative;
        return amount;
    }

    bool add(const Numeral& amount, std::string_view unit_name) {
        const IntervalUnit* unit = find_unit(unit_name);
        return unit != nullptr && add_to(total_, amount, *unit);
    }

    /// Adds one field of a clock reading, which stays below the next larger unit.
    MULLION_COLD bool add_field(std::string_view unit, bool negative) {
        if (rest_.empty() || !is_digit(rest_.front())) return false;
        auto amount = take_number(rest_);
        if (!amount || (!amount->integer && unit != "second")) return false;
        double limit = 60;
        if (unit == "month") limit = 12;
        if (unit == "hour") limit = 24;
        if (amount->to_double() >= limit) return false;
        amount->negative = negative;
        return add(*amount, unit);
    }

    bool add_minutes_and_seconds(bool negative) {
        return add_field("minute", negative) && (!take(':') || add_field("second", negative));
    }

    std::string_view rest_;
    Period total_;
};

}  // namespace mullion::detail::sql
