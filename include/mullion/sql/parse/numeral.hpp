// A number as it was written, kept exact until its use decides its type.
#pragma once

#include <mullion/sql/parse/checked.hpp>
#include <mullion/sql/parse/text.hpp>
#include <mullion/table/decimal.hpp>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

namespace mullion::detail::sql {

/// For a `power` from 0 to 22.
inline double exact_power_of_ten(int power) {
    double result = 1;
    for (; power > 0; --power) result *= 10;
    return result;
}

/// `digits` times ten to the power `exponent`.
struct Numeral {
    /// What an exponent or a suffix makes of it.
    enum class Form : std::uint8_t { plain, real, single, decimal };

    std::string digits;  // No zero leads or ends them, so zero has none.
    int exponent = 0;
    bool negative = false;
    bool integer = true;  // Written without a point or an exponent.
    Form form = Form::plain;
    int written_places = 0;  // Two in `2.50`.

    /// Whether no more than `places` digits follow the point.
    bool fits_places(int places) const { return digits.empty() || exponent + places >= 0; }

    /// The digits of this number times ten to the power `places`, without its sign or fraction.
    std::string whole_digits(int places = 0) const {
        std::string result = digits;
        const int size = digits.empty() ? 0 : static_cast<int>(digits.size()) + exponent + places;
        result.resize(static_cast<std::size_t>(std::max(size, 0)), '0');
        return result.empty() ? std::string(1, '0') : result;
    }

    /// `whole_digits` as an integer, if it fits.
    std::optional<std::uint64_t> whole_part(int places = 0) const {
        const std::string text = whole_digits(places);
        std::uint64_t result = 0;
        if (std::from_chars(text.data(), text.data() + text.size(), result).ec != std::errc{}) return std::nullopt;
        return result;
    }

    /// This number times ten to the power `places`, if that is a whole number and fits.
    Checked scaled(int places = 0) const {
        const auto size = whole_part(places);
        return size && fits_places(places) ? with_sign(*size, negative) : std::nullopt;
    }

    MULLION_NOINLINE double to_double() const {
        if (!doubles_round_once || digits.size() > 15 || exponent > 0 || exponent < -22)
            return std::strtod(scientific().c_str(), nullptr);
        double whole = 0;  // Both it and the power are exact, so only the quotient is rounded.
        for (const char digit : digits) whole = whole * 10 + (digit - '0');
        return (negative ? -whole : whole) / exact_power_of_ten(-exponent);
    }

    double to_float() const { return std::strtof(scientific().c_str(), nullptr); }

    /// Without a point, so that it reads the same in every locale.
    MULLION_NOINLINE std::string scientific() const {
        return (negative ? "-0" : "0") + digits + "e" + std::to_string(exponent);
    }
};

/// Takes from the front of `text` a number such as `7`, `-1_000`, `.5` or `2.5e-3`.
MULLION_NOINLINE inline std::optional<Numeral> take_number(std::string_view& text) {
    const auto take = [&](char c) {
        if (text.empty() || lower(text.front()) != c) return false;
        text.remove_prefix(1);
        return true;
    };
    const auto take_sign = [&] { return !take('+') && take('-'); };
    const auto take_digits = [&] {
        std::string digits;
        while (!text.empty() && is_digit(text.front())) {
            digits += text.front();
            text.remove_prefix(text.size() > 2 && text[1] == '_' && is_digit(text[2]) ? 2 : 1);
        }
        return digits;
    };

    Numeral number;
    number.negative = take_sign();
    number.digits = take_digits();
    if (take('.')) {
        const std::string fraction = take_digits();
        number.digits += fraction;
        number.exponent = -static_cast<int>(fraction.size());
        number.integer = false;
    }
    if (number.digits.empty()) return std::nullopt;
    if (take('e')) {
        const bool negative = take_sign();
        const std::string written = take_digits();
        if (written.empty()) return std::nullopt;
        const std::int64_t limit = 9999 + std::ssize(number.digits);  // Past every type's range, whatever the digits.
        std::int64_t power = 0;
        for (const char digit : written) power = std::min(power * 10 + (digit - '0'), limit);
        number.exponent += static_cast<int>(negative ? -power : power);
        number.integer = false;
        number.form = Numeral::Form::real;
    }
    number.written_places = std::max(-number.exponent, 0);
    for (; number.digits.ends_with('0'); number.digits.pop_back()) ++number.exponent;
    number.digits.erase(0, number.digits.find_first_not_of('0'));
    return number;
}

/// Reads all of `text` as a number, which may end in one of Spark's type suffixes.
MULLION_COLD inline std::optional<Numeral> read_number(std::string_view text) {
    auto number = take_number(text);
    if (!number || text.empty()) return number;
    const std::string suffix = lower(text);
    if (suffix == "l" || suffix == "s" || suffix == "y") return number->integer ? number : std::nullopt;
    number->integer = false;
    number->form = suffix == "d" ? Numeral::Form::real : suffix == "f" ? Numeral::Form::single : Numeral::Form::decimal;
    return suffix == "d" || suffix == "f" || suffix == "bd" ? number : std::nullopt;
}

}  // namespace mullion::detail::sql
