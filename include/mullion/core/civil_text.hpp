// Writes dates and times of day as ISO 8601 does. Each function returns the end of what it wrote.
#pragma once

#include <mullion/core/civil_date.hpp>

#include <charconv>
#include <cstddef>
#include <cstdint>

namespace mullion::detail {

/// Enough for any date and a time of day, or for any duration in SQL's spelling.
inline constexpr std::size_t longest_time_text = 80;

/// For a number below 100.
MULLION_INLINE char* write_two_digits(char* out, std::uint32_t number) {
    out[0] = static_cast<char>('0' + number / 10);
    out[1] = static_cast<char>('0' + number % 10);
    return out + 2;
}

/// A number, with zeros in front up to `width` digits.
inline char* write_padded(char* out, std::int64_t number, int width) {
    if (number < 0) *out++ = '-';
    const std::uint64_t size = number < 0 ? 0 - static_cast<std::uint64_t>(number) : static_cast<std::uint64_t>(number);
    for (std::uint64_t rest = size / 10; rest != 0; rest /= 10) --width;
    for (; width > 1; --width) *out++ = '0';
    return std::to_chars(out, out + 20, size).ptr;
}

/// "2024-02-29", "-0044-03-15".
MULLION_INLINE char* write_date(char* out, CivilDate date) {
    if (date.year >= 0 && date.year <= 9999) {
        const auto year = static_cast<std::uint32_t>(date.year);
        out = write_two_digits(write_two_digits(out, year / 100), year % 100);
    } else {
        out = write_padded(out, date.year, 4);
    }
    *out++ = '-';
    out = write_two_digits(out, static_cast<std::uint32_t>(date.month));
    *out++ = '-';
    return write_two_digits(out, static_cast<std::uint32_t>(date.day));
}

/// "09:30:00", and as many digits of a fraction as it needs. `nanoseconds` are those since midnight.
MULLION_INLINE char* write_clock(char* out, std::int64_t nanoseconds) {
    const auto seconds = static_cast<std::uint32_t>(static_cast<std::uint64_t>(nanoseconds) / 1'000'000'000);
    const auto fraction = static_cast<std::uint32_t>(static_cast<std::uint64_t>(nanoseconds) % 1'000'000'000);
    out = write_two_digits(out, seconds / 3600);
    *out++ = ':';
    out = write_two_digits(out, seconds / 60 % 60);
    *out++ = ':';
    out = write_two_digits(out, seconds % 60);
    if (fraction == 0) return out;
    *out++ = '.';
    out = write_two_digits(out, fraction / 10'000'000);
    out = write_two_digits(out, fraction / 100'000 % 100);
    out = write_two_digits(out, fraction / 1000 % 100);
    if (fraction % 1000 != 0) {
        out = write_two_digits(out, fraction / 10 % 100);
        *out++ = static_cast<char>('0' + fraction % 10);
    }
    while (out[-1] == '0') --out;
    return out;
}

}  // namespace mullion::detail
