// `map` and `coalesce`: computed at once on columns, or as calls when they are given a call or a field of a query.
#pragma once

#include <mullion/algorithms/map_function.hpp>
#include <mullion/column/adaptors.hpp>
#include <mullion/column/transform.hpp>
#include <mullion/column/with_scalars.hpp>
#include <mullion/functions/aggregate.hpp>

#include <cmath>
#include <functional>
#include <optional>
#include <tuple>
#include <utility>

namespace mullion {

namespace detail {

/// `f` takes a value of each of the readers.
template <class F, class Element, bool NullableArguments>
struct MapKind : Kind {
    using Result = MappedValue<Element>;
    static constexpr Family family = Family::scalar;
    static constexpr bool never_null = !may_be_null<Element> && !NullableArguments;

    template <class Value>
    using Cell = AsGiven<Value>;

    std::string_view name;
    F f;

    template <class Key, class... Cells>
    [[nodiscard]] auto make(const CallSettings& /*settings*/, const Source<Cells>&... sources) const {
        return MapFunction<F, std::conditional_t<Plain<Result>, Result, std::optional<Result>>, Cells...>(f,
                                                                                                          sources...);
    }
};

template <class F, class... Readers>
auto map_call(std::string_view name, F f, Readers... readers) {
    using Element = std::remove_cvref_t<std::invoke_result_t<const F&, const typename Readers::Value&...>>;
    return detail::make_call(MapKind<F, Element, (Readers::nullable || ...)>{{}, name, std::move(f)},
                             std::move(readers)...);
}

template <class T, bool NullableFallback>
struct CoalesceKind : Kind {
    using Result = T;
    static constexpr Family family = Family::scalar;
    static constexpr bool never_null = !NullableFallback;
    static constexpr std::string_view name = "coalesce";

    /// A value of either argument as a result, or as a view of one.
    struct Convert {
        auto operator()(const auto& value) const {
            return detail::as_stand_in<std::conditional_t<Text<T>, std::string_view, T>>(value,
                                                                                         "the fallback of coalesce");
        }
    };

    template <class Key, class First, class Second>
    static auto make(const CallSettings& /*settings*/, const Source<First>& first, const Source<Second>& second) {
        using Out = std::conditional_t<Plain<T> || Text<T>, CellOf<T>, std::optional<T>>;
        return CoalesceFunction<Convert, Out, First, Second>(first, second);
    }
};

template <class O>
constexpr void refuse_options() {
    static_assert(std::same_as<O, NoOptions>,
                  "map() and coalesce() of a call or a field compute nothing yet: give the Options to evaluate()");
}

template <class F, class... Arguments>
using MapResult = std::invoke_result_t<F, const ArgumentValue<Arguments>&...>;

/// Holds the `static_assert`s, and is whether `F` can be mapped over `Arguments`.
template <class F, class... Arguments>
constexpr bool check_map() {
    constexpr bool deferred = (DeferredColumn<Arguments> || ...);
    if constexpr (!(ColumnLike<Arguments> || ...)) {
        static_assert(never<F>, "map(f, ...) needs at least one column, a sized random-access range, after f");
    } else if constexpr (!std::is_invocable_v<F&, const ArgumentValue<Arguments>&...>) {
        static_assert(never<F>,
                      "map(f, ...) cannot call f: it needs one parameter for each column or scalar after it, of that "
                      "argument's value type, and never an optional");
    } else if constexpr (std::is_void_v<MapResult<F&, Arguments...>>) {
        static_assert(never<F>, "the function given to map() must return a value");
    } else if constexpr (deferred && !std::is_invocable_v<const F&, const ArgumentValue<Arguments>&...>) {
        static_assert(never<F>,
                      "map() of a call or a field may call f repeatedly and concurrently, so f cannot be mutable: use "
                      "ml::scan to carry a state");
    } else {
        return true;
    }
    return false;
}

template <class O, class F, class... Arguments>
auto map_with([[maybe_unused]] const O& options, [[maybe_unused]] F& f, [[maybe_unused]] Arguments&&... arguments) {
    constexpr bool deferred = (DeferredColumn<Arguments> || ...);
    if constexpr (!detail::check_map<F, Arguments...>()) {
        if constexpr (deferred) {
            return detail::refused_call();
        } else {
            return Column<double>();
        }
    } else if constexpr (deferred) {
        detail::refuse_options<O>();
        auto bound = detail::with_scalars(std::move(f), arguments...);
        return std::apply(
            [&](auto&&... readers) { return detail::map_call("map", std::move(bound), std::move(readers)...); },
            detail::readers_among(std::forward<Arguments>(arguments)...));
    } else if constexpr ((ColumnLike<Arguments> && ...)) {
        return detail::map_rows(options, f, detail::read_now(arguments)...);
    } else {
        const auto bound = detail::with_scalars(std::ref(f), arguments...);
        return std::apply(
            [&](const auto&... readers) { return detail::map_rows(options, bound, detail::read_now(readers)...); },
            detail::readers_among(arguments...));
    }
}

template <class O, class C, class Fallback>
auto coalesce_with([[maybe_unused]] const O& options, C&& column, Fallback&& fallback) {
    using T = ValueOf<C&>;
    if constexpr (DeferredColumn<C> || DeferredColumn<Fallback>) {
        detail::refuse_options<O>();
        auto other = detail::scalar_or_column<T>(std::forward<Fallback>(fallback));
        return detail::make_call(CoalesceKind<T, decltype(other)::nullable>(), std::forward<C>(column),
                                 std::move(other));
    } else {
        return detail::coalesce_rows(options, detail::read_now(column),
                                     detail::read_now(detail::scalar_or_column<T>(fallback)));
    }
}

struct NullIfNan {
    template <class T>
    std::optional<T> operator()(T x) const {
        return std::isnan(x) ? std::nullopt : std::optional(x);
    }
};

}  // namespace detail

/// `f` of each row's values; null where any of them is null or `f` returns an empty `optional`. Any text comes back as
/// `std::string`. The arguments are columns and scalars. O(n).
///
/// Given only these it computes at once: a `Column` if no null can arise, and a `NullableColumn` otherwise. Given a
/// call or a column with no container it gives a call, and `f` may then be called repeatedly and concurrently.
template <class F, class... Arguments>
    requires(!std::same_as<F, Options>)
[[nodiscard]] auto map(F f, Arguments&&... arguments) {
    return detail::map_with(detail::NoOptions(), f, std::forward<Arguments>(arguments)...);
}

/// With more than one thread, `f` is called concurrently.
template <class F, class... Arguments>
[[nodiscard]] auto map(const Options& options, F f, Arguments&&... arguments) {
    return detail::map_with(options, f, std::forward<Arguments>(arguments)...);
}

/// `column` with its nulls replaced from `fallback`, a scalar or a column; never null unless the fallback may be. As
/// with `map`, it gives a call if either is a call or has no container. O(n).
template <class C, class Fallback>
[[nodiscard]] auto coalesce(C&& column, Fallback&& fallback) {
    return detail::coalesce_with(detail::NoOptions(), std::forward<C>(column), std::forward<Fallback>(fallback));
}

template <class C, class Fallback>
[[nodiscard]] auto coalesce(const Options& options, C&& column, Fallback&& fallback) {
    return detail::coalesce_with(options, std::forward<C>(column), std::forward<Fallback>(fallback));
}

/// A floating-point column, field or call in which NaN means null.
template <class Values>
[[nodiscard]] auto nan_as_null(Values&& values) {
    using R = detail::ReaderOf<Values>;
    static_assert(detail::can_test_nan<Values>,
                  "nan_as_null() cannot see NaN under -ffast-math: add -fno-finite-math-only");
    R reader = detail::make_reader(std::forward<Values>(values));
    if constexpr (!std::floating_point<typename R::Value>) {
        static_assert(detail::never<R>, "nan_as_null() needs a floating-point column");
        return reader;
    } else if constexpr (detail::is_instance<R, detail::Call>) {
        return detail::map_call("nan_as_null", detail::NullIfNan(), std::move(reader));
    } else if constexpr (detail::is_instance<R, detail::RowField>) {
        return detail::RowField(detail::UnlessNan<R>{std::move(reader)});
    } else {
        return detail::MaskedReader<R, detail::ByNan>(std::move(reader), {});
    }
}

}  // namespace mullion
