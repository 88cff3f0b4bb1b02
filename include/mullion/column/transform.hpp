// The arithmetic and row picking around a window: `map`, `coalesce` and `take`.
#pragma once

#include <mullion/column/build.hpp>
#include <mullion/column/reader.hpp>

#include <functional>
#include <tuple>
#include <utility>

namespace mullion {

namespace detail {

/// The column whose row `i` is `element(i)`: nullable if that is an `optional`.
template <class T, class Element>
auto build(std::size_t size, Element element) {
    Memory* memory = std::pmr::get_default_resource();
    if constexpr (Optional<decltype(element(size))>) {
        return build_nullable<T>(size, memory, element);
    } else {
        Buffer<T> values(memory);
        values.reserve(size);
        for (std::size_t i = 0; i < size; ++i) values.push_back(element(i));
        return make_column(std::move(values));
    }
}

/// `compute()` as a `T`, or as an `optional<T>` that is null unless `valid`.
template <class T, bool nullable, class Compute>
auto element_if([[maybe_unused]] bool valid, Compute compute) {
    if constexpr (nullable) {
        if (!valid) return std::optional<T>();
        const auto& element = compute();
        return has_value(element) ? std::optional<T>(std::in_place, value_in(element)) : std::nullopt;
    } else {
        return T(compute());
    }
}

/// The reader of a column, or of a scalar that stands for a column of `T`.
template <class T, class Argument>
auto scalar_or_column(Argument&& argument) {
    if constexpr (ColumnLike<Argument> && !std::same_as<std::remove_cvref_t<Argument>, T>) {
        return make_reader(std::forward<Argument>(argument));
    } else if constexpr (Text<T>) {
        return ConstantReader(std::string(std::string_view(argument)));
    } else if constexpr (std::is_arithmetic_v<T> && std::is_arithmetic_v<std::remove_cvref_t<Argument>>) {
        return ConstantReader(argument);
    } else {
        return ConstantReader<T>(std::forward<Argument>(argument));
    }
}

/// A stand-in for a missing value, such as the fallback of `coalesce`, as a `T`. An integer must fit.
template <class T, class U>
T as_stand_in(const U& value, std::string_view role) {
    static_assert(!(std::integral<T> && std::floating_point<U>),
                  "a floating-point default or fallback would be cut short in an integer column");
    if constexpr (Integer<T> && Integer<U>) {
        const auto narrowed = static_cast<T>(value);
        if (static_cast<U>(narrowed) != value || (narrowed < T{}) != (value < U{})) {
            fail(ErrorCode::overflow, role, " is ", value, ", which does not fit the column's type");
        }
    }
    return static_cast<T>(value);
}

/// The reader of a column that is read at once.
template <class C>
auto read_now(C&& column) {
    return lasting(make_reader(column), std::pmr::get_default_resource());
}

template <class F, class First, class... Rest>
auto map_rows(F& f, const First& first, const Rest&... rest) {
    using Result = std::remove_cvref_t<decltype(std::invoke(f, first.value(0), rest.value(0)...))>;
    // A view that `f` returns may point into an argument that is gone by the next row.
    using T = std::conditional_t<Text<ValueIn<Result>>, std::string, ValueIn<Result>>;
    using Element =
        std::conditional_t<(may_be_null<Result> || First::nullable) || (Rest::nullable || ...), std::optional<T>, T>;
    (check_length(rest.size(), first.size(), "an argument of ", "map", "the first"), ...);
    const auto apply = [&f](const auto&... values) {
        return element_if<T, Optional<Element>>(true, [&] { return std::invoke(f, values...); });
    };
    return build<T>(first.size(), [&](std::size_t i) -> Element {
        if constexpr (Optional<Element>) {
            if (!first.valid(i) || (!rest.valid(i) || ...)) return std::nullopt;
        }
        return apply(first.value(i), rest.value(i)...);
    });
}

}  // namespace detail

/// `f` of each row's values; null where any of them is null or `f` returns an empty `optional`. Gives a `Column` when
/// neither can happen, and a `NullableColumn` otherwise. Any text comes back as `std::string`. O(n).
template <class F, class First, class... Rest>
[[nodiscard]] auto map(F f, First&& first, Rest&&... rest) {
    return detail::map_rows(f, detail::read_now(first), detail::read_now(rest)...);
}

/// `column` with its nulls replaced from `fallback`, a scalar or a column. Gives a `Column` unless the fallback is
/// nullable too. O(n).
template <class C, class Fallback>
[[nodiscard]] auto coalesce(C&& column, Fallback&& fallback) {
    using T = detail::ValueOf<C&>;
    const auto values = detail::read_now(column);
    const auto other = detail::read_now(detail::scalar_or_column<T>(fallback));
    using Other = std::remove_const_t<decltype(other)>;
    detail::check_length(other.size(), values.size(), "the fallback of ", "coalesce", "the column");
    // A computed string would not outlive a view of it.
    constexpr bool computed = detail::String<typename Other::Value> && !std::is_reference_v<decltype(other.value(0))>;
    using Result = std::conditional_t<computed, typename Other::Value, T>;
    return detail::build<Result>(values.size(), [&](std::size_t i) {
        return detail::element_if<Result, Other::nullable>(values.valid(i) || other.valid(i), [&] {
            return values.valid(i) ? Result(values.value(i))
                                   : detail::as_stand_in<Result>(other.value(i), "the fallback of coalesce");
        });
    });
}

/// The values of `column` at the row numbers `rows`, such as those of `top_n`; null for a null row number. A number
/// past the end is an error. O(1) for each row taken.
template <class C, class RowNumbers>
[[nodiscard]] auto take(C&& column, RowNumbers&& rows) {
    using T = detail::ValueOf<C&>;
    static_assert(detail::Integer<detail::ValueOf<RowNumbers&>>, "take() needs integer row numbers");
    const auto values = detail::read_now(column);
    const auto picks = detail::make_reader(rows);
    const std::size_t size = values.size();
    return detail::build<T>(picks.size(), [&](std::size_t i) {
        const auto row = picks.valid(i) ? static_cast<std::size_t>(picks.value(i)) : 0;
        if (picks.valid(i) && row >= size) {
            detail::fail(ErrorCode::out_of_range, "take asks for row ", picks.value(i), ", but the column has ", size);
        }
        constexpr bool nullable = detail::ReaderOf<C&>::nullable || detail::ReaderOf<RowNumbers&>::nullable;
        return detail::element_if<T, nullable>(picks.valid(i) && values.valid(row),
                                               [&] { return T(values.value(row)); });
    });
}

}  // namespace mullion
