// How `show` spells one value of each type, and the options that bear on it.
#pragma once

#include <mullion/column/element.hpp>
#include <mullion/column/list_column.hpp>
#include <mullion/core/error.hpp>
#include <mullion/core/function_ref.hpp>
#include <mullion/show/options.hpp>
#include <mullion/show/printable.hpp>
#include <mullion/show/time.hpp>

#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace mullion {

namespace detail {

std::string float_text(std::floating_point auto value, std::optional<int> decimals) {
    if (std::isnan(value)) return "NaN";
    if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
    if (decimals) return fmt::format("{:.{}f}", value, *decimals);
    const std::string text = fmt::format("{}", value);
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

template <class Clock>
concept CountsFrom1970 = std::same_as<Clock, std::chrono::system_clock> || std::same_as<Clock, std::chrono::local_t>;

template <class T>
concept ShownAsList = is_instance<T, OwnedList> || (is_instance<T, std::vector> && !fmt::is_formattable<T>::value);

/// `size` values in brackets, of which it asks `item(i)` for no more than can fit.
inline Printable shown_list(std::size_t size, FunctionRef<Printable(std::size_t)> item, const ShowOptions& options) {
    std::string text = "[";
    for (std::size_t i = 0; i < size && i <= options.max_width; ++i)
        text.append(i > 0 ? ", " : "").append(item(i).text);
    return printable(text + "]", options.max_width);
}

template <class T>
Printable shown_value(const T& value, const ShowOptions& options) {
    if constexpr (ShownAsList<T>) {
        const auto item = [&](std::size_t i) { return detail::shown_value<typename T::value_type>(value[i], options); };
        return shown_list(value.size(), item, options);
    } else if constexpr (Text<T>) {
        return printable(value, options.max_width);
    } else if constexpr (std::same_as<T, char>) {
        return printable({&value, 1});
    } else if constexpr (Integer<T>) {
        return printable(fmt::format("{}", +value));
    } else if constexpr (std::same_as<T, bool>) {
        return printable(value ? "true" : "false");
    } else if constexpr (std::floating_point<T>) {
        return printable(float_text(value, options.decimals));
    } else if constexpr (Date<T>) {
        const auto number = [](auto field) { return static_cast<int>(unsigned{field}); };
        return printable(date_text(CivilDate{int{value.year()}, number(value.month()), number(value.day())}));
    } else if constexpr (Duration<T>) {
        return printable(duration_text(value));
    } else if constexpr (TimePoint<T>) {
        const auto since_epoch = value.time_since_epoch();
        return printable(CountsFrom1970<typename T::clock> ? timestamp_text(since_epoch) : duration_text(since_epoch));
    } else if constexpr (fmt::is_formattable<T>::value) {
        return printable(fmt::format("{}", value), options.max_width);
    } else if constexpr (std::is_enum_v<T>) {
        return printable(fmt::format("{}", +number_in(value)));
    } else {
        static_assert(never<T>,
                      "show() cannot print this type: show its members by ml::field, give it a fmt::formatter, or "
                      "ml::map it to text");
        return {};
    }
}

}  // namespace detail

}  // namespace mullion
