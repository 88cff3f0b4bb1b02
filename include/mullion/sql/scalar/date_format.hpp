// `date_format`, with those of Spark's pattern letters that stand for numbers.
#pragma once

#include <mullion/core/civil_text.hpp>
#include <mullion/sql/parse/time_text.hpp>
#include <mullion/sql/scalar/time_fields.hpp>
#include <mullion/sql/scalar/wide_decimal.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

class DatePattern {
public:
    /// The part of the pattern that cannot be used, or nothing.
    std::string refused;

    MULLION_COLD DatePattern(std::string_view pattern, TimeUnit unit)
        : day_(ticks_in(TimeUnit::day, unit)), tick_(nanoseconds_in(unit)) {
        bool quoted = false;
        while (!pattern.empty() && refused.empty()) {
            const char c = pattern.front();
            std::size_t size = pattern.starts_with("''") ? 2 : 1;
            if (c == '\'' && size == 1) {
                quoted = !quoted;
            } else if (quoted || (!is_letter(c) && std::string_view{"[]{}#"}.find(c) == std::string_view::npos)) {
                parts_.push_back({c, 0});
            } else {
                size = std::min(pattern.find_first_not_of(c), pattern.size());
                if (size > most_of(c)) refused = pattern.substr(0, size);
                parts_.push_back({c, static_cast<int>(size)});
            }
            most_bytes_ += is_letter(c) ? std::size_t{22} : 1;
            pattern.remove_prefix(size);
        }
        if (quoted) refused = "'";
    }

    /// Of a date, or of a reading of a clock.
    std::string_view operator()(TextArena& arena, std::int64_t ticks) const {
        const std::int64_t day = day_.quotient(ticks);
        const CivilDate date = CivilDate::of(day);
        const std::int64_t nanoseconds = day_.remainder(ticks) * tick_;
        return arena.written(most_bytes_, [&](char* out) {
            for (const Part part : parts_) {
                if (part.width == 0) {
                    *out++ = part.letter;
                    continue;
                }
                const std::int64_t number = field(part, day, date, nanoseconds);
                if (part.letter == 'y' && part.width >= 4 && number >= power_of_ten(part.width)) *out++ = '+';
                out = write_padded(out, number, part.width);
            }
            return out;
        });
    }

private:
    /// A letter written `width` times, or with no width a byte that stands for itself.
    struct Part {
        char letter;
        int width;
    };

    /// How often a letter may be repeated. More would be a name, or nothing.
    static std::size_t most_of(char letter) {
        if (letter == 'y') return 6;
        if (letter == 'S') return 9;
        if (letter == 'D') return 3;
        if (letter == 'F') return 1;
        return std::string_view{"QqMLdHkKhms"}.find(letter) != std::string_view::npos ? 2 : 0;
    }

    static std::int64_t power_of_ten(int power) {
        return static_cast<std::int64_t>(powers_of_ten[static_cast<std::size_t>(power)].low);
    }

    static std::int64_t field(Part part, std::int64_t day, CivilDate date, std::int64_t nanoseconds) {
        const std::int64_t seconds = nanoseconds / billion;
        const std::int64_t hour = seconds / 3600;
        // clang-format off
        switch (part.letter) {
            case 'y': return part.width == 2 ? std::abs(date.year) % 100 : date.year;
            case 'Q': case 'q': return (date.month + 2) / 3;
            case 'M': case 'L': return date.month;
            case 'D': return date_field(Field::day_of_year, day);
            case 'd': return date.day;
            case 'F': return (date.day - 1) % 7 + 1;
            case 'H': return hour;
            case 'k': return (hour + 23) % 24 + 1;
            case 'K': return hour % 12;
            case 'h': return (hour + 11) % 12 + 1;
            case 'm': return seconds / 60 % 60;
            case 's': return seconds % 60;
            default: return nanoseconds % billion / power_of_ten(9 - part.width);
        }
        // clang-format on
    }

    Divisor day_;
    std::int64_t tick_;  // In nanoseconds.
    std::vector<Part> parts_;
    std::size_t most_bytes_ = 0;
};

MULLION_COLD inline Kernel date_format_kernel(DatePattern pattern) {
    const auto kept = std::make_shared<const DatePattern>(std::move(pattern));
    Kernel made = kernel<std::string_view, std::int64_t>(
        LogicalType::text(),
        [write = kept.get()](TextArena& arena, std::int64_t ticks) { return (*write)(arena, ticks); });
    made.state = kept;
    return made;
}

}  // namespace mullion::detail::sql
