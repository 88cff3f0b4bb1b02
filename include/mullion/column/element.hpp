// The kinds of element a column may hold, and the cheap form, a cell, in which the engine carries each.
#pragma once

#include <mullion/core/floats.hpp>

#include <chrono>
#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace mullion::detail {

template <class T, template <class...> class Template>
inline constexpr bool is_instance = false;
template <template <class...> class Template, class... Args>
inline constexpr bool is_instance<Template<Args...>, Template> = true;

template <class T>
concept Optional = is_instance<T, std::optional>;

template <class T>
concept CString = std::same_as<std::decay_t<T>, const char*> || std::same_as<std::decay_t<T>, char*>;

/// Text that owns its bytes, such as `std::string`.
template <class T>
concept String = is_instance<T, std::basic_string> && std::convertible_to<const T&, std::string_view>;

template <class T>
concept Text = String<T> || CString<T> || std::same_as<T, std::string_view>;

template <class T>
concept Duration = is_instance<T, std::chrono::duration>;

template <class T>
concept TimePoint = is_instance<T, std::chrono::time_point>;

template <class T>
concept Date = std::same_as<T, std::chrono::year_month_day>;

template <class T>
concept Time = Duration<T> || TimePoint<T> || Date<T>;

/// The length of one tick of a time.
template <class T>
struct Tick {
    using Period = typename T::period;
};
template <>
struct Tick<std::chrono::year_month_day> : Tick<std::chrono::days> {};

template <class T>
concept Integer = std::integral<T> && !std::same_as<T, bool> && sizeof(T) <= 8;

template <class T>
concept Number = Integer<T> || std::floating_point<T>;

/// What cannot point into the value that it was made from.
template <class T>
concept SelfContained = std::is_arithmetic_v<T> || std::is_enum_v<T> || Time<T> || String<T>;

/// What the engine may copy freely and leave uninitialised.
template <class T>
concept Plain = std::is_trivially_copyable_v<T> && std::semiregular<T> && sizeof(T) <= 32 &&
                alignof(T) <= alignof(std::max_align_t) && !Text<T>;

template <class T>
struct Unwrapped {
    using Type = std::conditional_t<CString<T>, std::string_view, T>;
};
template <class T>
struct Unwrapped<std::optional<T>> : Unwrapped<std::remove_const_t<T>> {};

/// The value in an element: `optional` is looked through, and a C string is a `string_view`.
template <class Element>
using ValueIn = typename Unwrapped<std::remove_cvref_t<Element>>::Type;

template <class Element>
inline constexpr bool may_be_null = Optional<Element> || (CString<Element> && std::is_pointer_v<Element>);

// What is called with a caller's type is an object, here and elsewhere, or else is called by its qualified name. Either
// way argument-dependent lookup cannot put a function of the caller's in its place.

inline constexpr struct ElementHasValue {
    template <class Element>
    bool operator()([[maybe_unused]] const Element& element) const {
        if constexpr (Optional<Element>) {
            return element.has_value() && (*this)(*element);
        } else if constexpr (may_be_null<Element>) {
            return element != nullptr;
        } else {
            return true;
        }
    }
} has_value;

/// The value in an element that has one.
inline constexpr struct ElementValue {
    template <class Element>
    decltype(auto) operator()(const Element& element) const {
        if constexpr (Optional<Element>) {
            return (*this)(*element);
        } else if constexpr (CString<Element> && std::is_array_v<Element>) {
            const std::string_view bytes(element, std::extent_v<Element>);  // A full array has no terminator.
            return bytes.substr(0, bytes.find('\0'));
        } else if constexpr (CString<Element>) {
            return std::string_view(element);
        } else {
            return element;
        }
    }
} value_in;

/// The cell for a value that is costly to copy: its address.
template <class T>
struct Ref {
    const T* address;
};

template <class T>
using CellOf = std::conditional_t<Text<T>, std::string_view, std::conditional_t<Plain<T>, T, Ref<T>>>;

template <class Cell>
inline constexpr auto to_cell = []<class T>(const T& value) -> Cell {
    if constexpr (is_instance<Cell, Ref> && !std::same_as<Cell, T>) {
        return {std::addressof(value)};
    } else {
        return static_cast<Cell>(value);
    }
};

inline constexpr auto from_cell = []<class Cell>(const Cell& cell) -> const auto& {
    if constexpr (is_instance<Cell, Ref>) {
        return *cell.address;
    } else {
        return cell;
    }
};

/// The number beneath an enum, a duration, a time point or a date; any other value as it is.
inline constexpr auto number_in = []<class T>(const T& value) {
    if constexpr (std::is_enum_v<T>) {
        return static_cast<std::underlying_type_t<T>>(value);
    } else if constexpr (Duration<T>) {
        return value.count();
    } else if constexpr (TimePoint<T>) {
        return value.time_since_epoch().count();
    } else if constexpr (Date<T>) {
        return std::chrono::sys_days(value).time_since_epoch().count();
    } else {
        return value;
    }
};

template <class T>
using NumberIn = decltype(number_in(std::declval<T>()));

/// `value` as an integer or enum `T`, or nothing if it does not fit.
template <class T, class From>
std::optional<T> narrow_exactly(From value) {
    const auto narrowed = static_cast<NumberIn<T>>(value);
    if (static_cast<From>(narrowed) != value || (narrowed < NumberIn<T>{}) != (value < From{})) return std::nullopt;
    return static_cast<T>(narrowed);
}

}  // namespace mullion::detail
