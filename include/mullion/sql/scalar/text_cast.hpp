// Values read from text and written as text, in Spark's spelling.
#pragma once

#include <mullion/core/calendar.hpp>
#include <mullion/core/civil_text.hpp>
#include <mullion/sql/parse/time_text.hpp>
#include <mullion/sql/scalar/number_cast.hpp>
#include <mullion/sql/scalar/time_arithmetic.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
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

/// Java's `0x1.8p3`.
MULLION_COLD inline std::optional<double> read_hexadecimal(std::string_view text, bool single) {
    const std::string own = lower(text);
    if (own.find("0x") > 1 || own.find('p') == std::string::npos) return std::nullopt;
    char* end = nullptr;
    const double value = single ? std::strtof(own.c_str(), &end) : std::strtod(own.c_str(), &end);
    return end == own.c_str() + own.size() ? std::optional{value} : std::nullopt;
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
    if (!number) return read_hexadecimal(text, single);
    return single ? number->to_float() : number->to_double();
}

/// From text to a timestamp. Even if `lenient`, text fails that is or may be a time, but that cannot be read here.
MULLION_COLD inline Kernel timestamp_reading_kernel(const LogicalType& to, TimeZone zone, bool lenient) {
    const auto read = [unit = to.unit, zoned = to.zoned(), lenient, offsets = ZoneOffsets(zone)](Batch& batch) mutable {
        for (std::size_t i = 0; i < batch.count; ++i) {
            batch.out<std::int64_t>()[i] = 0;
            if (batch.valid != nullptr && batch.valid[i] == 0) continue;
            const std::string_view text = batch.operands[0].as<std::string_view>()[i];
            Checked ticks;
            if (const std::optional<WrittenTime> time = read_timestamp(text)) {
                const std::int64_t offset = !zoned         ? 0
                                            : time->offset ? *time->offset
                                                           : offsets.at_reading(time->seconds);
                ticks = plus(times(time->seconds - offset, ticks_in(TimeUnit::second, unit)),
                             time->nanoseconds / nanoseconds_in(unit));
            }
            if (ticks) {
                batch.out<std::int64_t>()[i] = *ticks;
            } else if (!lenient || needs_rules_or_today(text)) {
                batch.reject(i);
            } else {
                batch.mask()[i] = 0;
            }
        }
    };
    return as_costly(batch_kernel(to, {CellKind::text}, read, lenient ? Fault::unread_time : Fault::bad_text));
}

/// From text to a truth value, a signed 64-bit integer, a float, a decimal or a date.
MULLION_COLD inline Kernel reading_kernel(const LogicalType& to) {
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
    return kernel<int64_t, string_view>(to, [](string_view x) { return within_bits(read_date(x), 32); }, fault);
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

/// Writes a date, a reading of a clock, a time of day or a duration.
class TimeWriter {
public:
    explicit TimeWriter(const LogicalType& type)
        : kind_(type.kind),
          ticks_per_day_(ticks_in(TimeUnit::day, type.unit)),
          day_(ticks_per_day_),
          tick_(nanoseconds_in(type.unit)) {}

    std::string_view operator()(TextArena& arena, std::int64_t ticks) const {
        return arena.written(longest_time_text, [&](char* out) {
            if (kind_ == TypeKind::duration) return write_duration(out, ticks);
            if (kind_ != TypeKind::time) {
                const CivilDate date = CivilDate::of(day_.quotient(ticks));
                if (date.year > 9999) *out++ = '+';
                out = write_date(out, date);
                if (kind_ == TypeKind::date) return out;
                *out++ = ' ';
            }
            return write_clock(out, day_.remainder(ticks) * tick_);
        });
    }

private:
    MULLION_NOINLINE char* write_duration(char* out, std::int64_t ticks) const {
        const auto append = [&](std::string_view text) { return out = std::copy(text.begin(), text.end(), out); };
        append(ticks < 0 ? "INTERVAL '-" : "INTERVAL '");
        out = std::to_chars(out, out + 20, magnitude(ticks / ticks_per_day_)).ptr;
        if (ticks_per_day_ == 1) return append("' DAY");
        out = write_clock(append(" "), std::abs(ticks % ticks_per_day_) * tick_);
        return append("' DAY TO SECOND");
    }

    TypeKind kind_;
    std::int64_t ticks_per_day_;
    Divisor day_;
    std::int64_t tick_;  // In nanoseconds.
};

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
    if (from.is_temporal()) return kernel<string_view, int64_t>(text, TimeWriter(from));
    if (from.cell() == CellKind::int64) {
        return kernel<string_view, int64_t>(text, [](TextArena& arena, int64_t x) {
            return arena.written(20, [x](char* out) { return std::to_chars(out, out + 20, x).ptr; });
        });
    }
    return kernel<string_view, Int128>(
        text, [scale = from.scale](TextArena& arena, Int128 x) { return arena.copy(decimal_text(x, scale)); });
}

}  // namespace mullion::detail::sql
