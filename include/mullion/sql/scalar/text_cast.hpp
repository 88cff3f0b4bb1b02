// Values read from text and written as text, in Spark's spelling.
#pragma once

#include <mullion/core/calendar.hpp>
#include <mullion/sql/parse/time_text.hpp>
#include <mullion/sql/scalar/number_cast.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace mullion::detail::sql {

/// All of the text as a number, with none of the underscores that a literal may have.
MULLION_NOINLINE inline std::optional<Numeral> numeral_in(std::string_view text) {
    if (text.find('_') != std::string_view::npos) return std::nullopt;
    std::optional<Numeral> number = take_number(text);
    return text.empty() ? number : std::nullopt;
}

inline std::optional<bool> read_truth(std::string_view text) {
    if (is_among(trimmed(text), "true t yes y 1")) return true;
    return is_among(trimmed(text), "false f no n 0") ? std::optional{false} : std::nullopt;
}

inline Checked read_integer(std::string_view text) {
    text = trimmed(text);
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+')) text.remove_prefix(1);
    std::uint64_t size = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), size);
    return error == std::errc{} && end == text.data() + text.size() ? with_sign(size, negative) : std::nullopt;
}

inline std::optional<double> read_double(std::string_view text, bool single) {
    using Limits = std::numeric_limits<double>;
    text = trimmed(text);
    if (!text.empty() && is_letter(text.back())) {
        if (is_among(text, "inf +inf infinity +infinity")) return Limits::infinity();
        if (is_among(text, "-inf -infinity")) return -Limits::infinity();
        if (same_word(text, "nan")) return Limits::quiet_NaN();
        if (lower(text.back()) == 'd' || lower(text.back()) == 'f') text.remove_suffix(1);
    }
    const std::optional<Numeral> number = numeral_in(text);
    if (!number) return std::nullopt;
    return single ? number->to_float() : number->to_double();
}

/// From text to a truth value, a signed 64-bit integer, a float, a decimal, a date or a timestamp.
MULLION_COLD inline Kernel reading_kernel(const LogicalType& to, TimeZone zone) {
    using std::int64_t, std::string_view;
    constexpr Fault fault = Fault::bad_text;
    if (to.kind == TypeKind::boolean)
        return kernel<bool, string_view>(to, [](string_view x) { return read_truth(x); }, fault);
    if (to.is_integer()) return kernel<int64_t, string_view>(to, [](string_view x) { return read_integer(x); }, fault);
    if (to.kind == TypeKind::floating) {
        const auto read = [single = to.bits < 64](string_view x) { return read_double(x, single); };
        return kernel<double, string_view>(to, read, fault);
    }
    if (to.kind == TypeKind::decimal) {
        const auto read = [precision = to.precision, scale = to.scale](string_view x) {
            const std::optional<Numeral> number = numeral_in(trimmed(x));
            return within_precision(number ? digits_of(*number, scale) : std::nullopt, precision);
        };
        return kernel<Int128, string_view>(to, read, fault);
    }
    if (to.kind == TypeKind::date) {
        return kernel<int64_t, string_view>(to, [](string_view x) { return within_bits(read_date(x), 32); }, fault);
    }
    const auto read = [unit = to.unit, zoned = to.zoned(),
                       offsets = ZoneOffsets(zone)](string_view x) mutable -> Checked {
        const std::optional<WrittenTime> time = read_timestamp(x);
        if (!time) return std::nullopt;
        const int64_t offset = !zoned ? 0 : time->offset ? *time->offset : offsets.at_reading(time->seconds);
        return plus(times(time->seconds - offset, ticks_in(TimeUnit::second, unit)),
                    time->nanoseconds / nanoseconds_in(unit));
    };
    return kernel<int64_t, string_view>(to, read, fault);
}

/// As Java prints it: "0.001", "25.0", "1.0E7".
MULLION_NOINLINE inline std::string float_text(double x, bool single) {
    if (std::isnan(x)) return "NaN";
    std::string text = std::signbit(x) ? "-" : "";
    if (std::isinf(x) || x == 0) return text += x == 0 ? "0.0" : "Infinity";
    Numeral number = shortest_digits(x, single);
    const int power = static_cast<int>(number.digits.size()) + number.exponent - 1;
    const bool plain = power >= -3 && power < 7;
    if (!plain) number.exponent -= power;
    const int places = std::max(-number.exponent, 1);
    text += decimal_text(digits_of(number, places)->magnitude(), places);
    return plain ? text : text.append("E").append(std::to_string(power));
}

/// "09:30:00", and as many digits of a fraction as it needs.
MULLION_NOINLINE inline std::string clock_text(std::int64_t ticks, TimeUnit unit) {
    const std::int64_t nanoseconds = ticks * nanoseconds_in(unit);
    const auto seconds = static_cast<int>(nanoseconds / billion);
    std::array<char, 48> room;
    std::snprintf(room.data(), room.size(), "%02d:%02d:%02d.%09d", seconds / 3600, seconds / 60 % 60, seconds % 60,
                  static_cast<int>(nanoseconds % billion));
    std::string text = room.data();
    text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.') text.pop_back();
    return text;
}

/// A date, a reading of a clock, a time of day or a duration.
MULLION_NOINLINE inline std::string time_text(std::int64_t ticks, TypeKind kind, TimeUnit unit) {
    const std::int64_t day = ticks_in(TimeUnit::day, unit);
    if (kind == TypeKind::time) return clock_text(floor_remainder(ticks, day), unit);
    std::string text;
    if (kind == TypeKind::duration) {
        text.append(ticks < 0 ? "INTERVAL '-" : "INTERVAL '").append(std::to_string(magnitude(ticks / day)));
        if (unit == TimeUnit::day) return text.append("' DAY");
        return text.append(" ").append(clock_text(std::abs(ticks % day), unit)).append("' DAY TO SECOND");
    }
    const CivilDate date = CivilDate::of(floor_divide(ticks, day));
    std::array<char, 64> room;
    std::snprintf(room.data(), room.size(),
                  date.year < 0 || date.year > 9999 ? "%+05lld-%02d-%02d" : "%04lld-%02d-%02d",
                  static_cast<long long>(date.year), date.month, date.day);
    text = room.data();
    return kind == TypeKind::date ? text : text.append(" ").append(clock_text(floor_remainder(ticks, day), unit));
}

/// To text from any other type that has a cell. A timestamp is written as it stands, in no zone.
MULLION_COLD inline Kernel writing_kernel(const LogicalType& from) {
    using std::int64_t, std::string_view;
    const LogicalType text = LogicalType::text();
    if (from.kind == TypeKind::boolean) {
        return kernel<string_view, bool>(text, [](bool x) { return string_view{x ? "true" : "false"}; });
    }
    if (from.kind == TypeKind::floating) {
        return kernel<string_view, double>(
            text, [single = from.bits < 64](TextArena& arena, double x) { return arena.copy(float_text(x, single)); });
    }
    if (from.cell() == CellKind::int64) {
        return kernel<string_view, int64_t>(
            text, [counts = from.is_integer(), kind = from.kind, unit = from.unit](TextArena& arena, int64_t x) {
                return arena.copy(counts ? std::to_string(x) : time_text(x, kind, unit));
            });
    }
    return kernel<string_view, Int128>(
        text, [scale = from.scale](TextArena& arena, Int128 x) { return arena.copy(decimal_text(x, scale)); });
}

}  // namespace mullion::detail::sql
