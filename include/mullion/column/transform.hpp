// The arithmetic and row picking around a window: `map`, `coalesce` and `take` on columns that are there.
#pragma once

#include <mullion/column/build.hpp>
#include <mullion/column/reader.hpp>
#include <mullion/core/context.hpp>

#include <functional>
#include <limits>
#include <ratio>
#include <tuple>
#include <utility>

namespace mullion {

namespace detail {

/// Stands where no `Options` were given, so that no thread code is compiled.
struct NoOptions {};

/// The column whose row `i` is `element(i)`: nullable if that is an `optional`.
template <class T, class Element>
auto build(Memory* memory, std::size_t size, Element element) {
    if constexpr (Optional<decltype(element(size))>) {
        return detail::build_nullable<T>(size, memory, element);
    } else {
        Buffer<T> values(memory);
        values.reserve(size);
        for (std::size_t i = 0; i < size; ++i) values.push_back(element(i));
        return detail::make_column(std::move(values));
    }
}

template <class T, class Element>
auto build(NoOptions /*options*/, std::size_t size, Element element) {
    return detail::build<T>(std::pmr::get_default_resource(), size, element);
}

template <class T, class Element>
auto build(const Options& options, std::size_t size, Element element) {
    using Made = decltype(element(size));
    Context context(options);
    if (context.threads_for(size) == 1) return detail::build<T>(context.results(), size, element);
    const auto for_each_row = [&](auto step) {
        // Whole bytes of a bitmap, so that no two threads write one.
        context.for_each_part({0, size}, 8 * divide_up(context.tuning.piece_rows, 8), [&](Context&, Interval part) {
            for (std::size_t i = part.first; i < part.last; ++i) step(i);
        });
    };
    if constexpr (!Plain<T>) {
        Buffer<std::optional<Made>> made(size, std::nullopt, context.scratch());
        for_each_row([&](std::size_t i) { made[i].emplace(element(i)); });
        return detail::build<T>(context.results(), size, [&](std::size_t i) { return std::move(*made[i]); });
    } else if constexpr (Optional<Made>) {
        Buffer<T> values(size, context.results());
        Buffer<std::uint8_t> validity = all_valid(size, context.results());
        for_each_row([&](std::size_t i) {
            const Made made = element(i);
            values[i] = made.value_or(T());
            if (!made) set_bit(validity.data(), i, false);
        });
        return detail::make_nullable<T>(std::move(values), std::move(validity));
    } else {
        Buffer<T> values(size, context.results());
        for_each_row([&](std::size_t i) { values[i] = element(i); });
        return detail::make_column(std::move(values));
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

/// A stand-in for a missing value, such as the fallback of `coalesce`, as a `T`. An integer or a time must fit.
template <class T, class U>
T as_stand_in(const U& value, std::string_view role) {
    static_assert(!(std::integral<T> && std::floating_point<U>),
                  "a floating-point default or fallback would be cut short in an integer column");
    if constexpr (Integer<T> && Integer<U>) {
        const auto narrowed = static_cast<T>(value);
        if (static_cast<U>(narrowed) != value || (narrowed < T{}) != (value < U{})) {
            fail(ErrorCode::overflow, role, " is ", value, ", which does not fit the column's type");
        }
    } else if constexpr (Time<T> && Time<U> && !std::same_as<T, U>) {
        using Scale = std::ratio_divide<typename Tick<U>::Period, typename Tick<T>::Period>;
        if constexpr (Integer<NumberIn<T>> && Integer<NumberIn<U>> && Scale::den == 1) {
            using Limits = std::numeric_limits<NumberIn<T>>;
            const auto ticks = number_in(value);
            if (std::cmp_less(ticks, Limits::min() / Scale::num) || std::cmp_greater(ticks, Limits::max() / Scale::num))
                fail(ErrorCode::overflow, role, " is a time that does not fit the column's type");
        }
    }
    return static_cast<T>(value);
}

/// The reader of a column, or of a scalar that stands for a column of `T`.
template <class T, class Argument>
auto scalar_or_column(Argument&& argument) {
    if constexpr (ColumnLike<Argument> && !std::same_as<std::remove_cvref_t<Argument>, T>) {
        return make_reader(std::forward<Argument>(argument));
    } else if constexpr (!std::convertible_to<Argument, std::conditional_t<Text<T>, std::string_view, T>>) {
        static_assert(never<T>,
                      "a default or fallback must convert to the type of the column: for a duration write 0s, not 0");
        return ConstantReader<T>(T());
    } else if constexpr (Text<T>) {
        return ConstantReader(std::string(std::string_view(argument)));
    } else if constexpr (std::is_arithmetic_v<T> && std::is_arithmetic_v<std::remove_cvref_t<Argument>>) {
        return ConstantReader(argument);
    } else if constexpr (Time<T> && Time<std::remove_cvref_t<Argument>>) {
        return ConstantReader<T>(detail::as_stand_in<T>(argument, "the fallback of coalesce"));
    } else {
        return ConstantReader<T>(std::forward<Argument>(argument));
    }
}

/// The reader of a column that is read at once.
template <class C>
auto read_now(C&& column) {
    return lasting(make_reader(column), std::pmr::get_default_resource());
}

/// The type of the values that `map` makes of what its function returns. A view may point into an argument that is gone
/// by the next row, so all text is owned.
template <class Element>
using MappedValue = std::conditional_t<Text<ValueIn<Element>>, std::string, ValueIn<Element>>;

/// At least one of `readers` has a length.
template <class F, class... Readers>
auto map_rows(const auto& options, F& f, const Readers&... readers) {
    using Result = std::remove_cvref_t<decltype(std::invoke(f, readers.value(0)...))>;
    using T = MappedValue<Result>;
    using Element = std::conditional_t<may_be_null<Result> || (Readers::nullable || ...), std::optional<T>, T>;
    std::size_t size = any_size;
    ((size = size == any_size ? readers.size() : size), ...);
    (check_length(readers.size(), size, "an argument of ", "map", "the first"), ...);
    const auto apply = [&f](const auto&... values) {
        return detail::element_if<T, Optional<Element>>(true, [&] { return std::invoke(f, values...); });
    };
    return detail::build<T>(options, size, [&](std::size_t i) -> Element {
        if constexpr (Optional<Element>) {
            if ((!readers.valid(i) || ...)) return std::nullopt;
        }
        return apply(readers.value(i)...);
    });
}

template <class Values, class Other>
auto coalesce_rows(const auto& options, const Values& values, const Other& other) {
    check_length(other.size(), values.size(), "the fallback of ", "coalesce", "the column");
    // A computed string would not outlive a view of it.
    constexpr bool computed = String<typename Other::Value> && !std::is_reference_v<decltype(other.value(0))>;
    using T = std::conditional_t<computed, typename Other::Value, typename Values::Value>;
    return detail::build<T>(options, values.size(), [&](std::size_t i) {
        return detail::element_if<T, Other::nullable>(values.valid(i) || other.valid(i), [&] {
            return values.valid(i) ? T(values.value(i))
                                   : detail::as_stand_in<T>(other.value(i), "the fallback of coalesce");
        });
    });
}

template <class C, class Picks>
auto take_rows([[maybe_unused]] const auto& options, [[maybe_unused]] C& column, [[maybe_unused]] const Picks& picks) {
    using T = ValueOf<C&>;
    if constexpr (!Integer<typename Picks::Value>) {
        static_assert(never<Picks>, "take() needs integer row numbers");
        return Column<T>();
    } else {
        constexpr bool nullable = ReaderOf<C&>::nullable || Picks::nullable;
        const auto values = detail::read_now(column);
        const std::size_t size = values.size();
        return detail::build<T>(options, picks.size(), [&](std::size_t i) {
            const auto row = picks.valid(i) ? static_cast<std::size_t>(picks.value(i)) : 0;
            if (picks.valid(i) && row >= size) {
                fail(ErrorCode::out_of_range, "take asks for row ", picks.value(i), ", but the column has ", size);
            }
            return detail::element_if<T, nullable>(picks.valid(i) && values.valid(row),
                                                   [&] { return T(values.value(row)); });
        });
    }
}

}  // namespace detail

/// The values of `column` at the row numbers `rows`, such as those of `top_n`; null for a null row number. A number
/// past the end is an error. O(1) for each row taken.
template <class C, class RowNumbers>
[[nodiscard]] auto take(C&& column, RowNumbers&& rows) {
    return detail::take_rows(detail::NoOptions(), column, detail::make_reader(rows));
}

template <class C, class RowNumbers>
[[nodiscard]] auto take(const Options& options, C&& column, RowNumbers&& rows) {
    return detail::take_rows(options, column, detail::make_reader(rows));
}

}  // namespace mullion
