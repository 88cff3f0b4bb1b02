// `map` and `coalesce`: computed at once on columns, or as calls when they are given a call or a field of a query.
#pragma once

#include <mullion/call/choices.hpp>
#include <mullion/column/adaptors.hpp>
#include <mullion/column/transform.hpp>

#include <cmath>
#include <functional>
#include <optional>
#include <tuple>
#include <utility>

namespace mullion {

namespace detail {

template <class F, class T>
struct Mapping : NullForNull<F, T> {
    static constexpr bool is_callers = true;
};

template <class F, class... Readers>
auto map_call(std::string_view name, F f, Readers... readers) {
    using Element = std::remove_cvref_t<std::invoke_result_t<const F&, const typename Readers::Value&...>>;
    using T = MappedValue<Element>;
    constexpr bool never_null = !may_be_null<Element> && !(Readers::nullable || ...);
    return detail::scalar_call<T, never_null>(name, Mapping<F, T>{{{}, std::move(f)}}, std::move(readers)...);
}

/// What the name of an overloaded function, such as `std::log`, converts to.
struct OverloadedFunction {
    OverloadedFunction(long double (* /*one*/)(long double)) {}
    OverloadedFunction(long double (* /*two*/)(long double, long double)) {}
};

template <class O>
constexpr void refuse_options() {
    static_assert(std::same_as<O, NoOptions>,
                  "map() and coalesce() of a call or a field compute nothing yet: give the Options to evaluate()");
}

template <class F, class... Readers>
using MapResult = std::invoke_result_t<F, const typename Readers::Value&...>;

/// Holds the `static_assert`s, and is whether `F` can be mapped over `Readers`.
template <class F, bool Deferred, class... Readers>
constexpr bool check_map() {
    if constexpr ((is_instance<Readers, ConstantReader> && ...)) {
        static_assert(never<F>, "map(f, ...) needs at least one column, a sized random-access range, after f");
    } else if constexpr (!std::is_invocable_v<F&, const typename Readers::Value&...>) {
        static_assert(never<F>,
                      "map(f, ...) cannot call f: it needs one parameter for each column or scalar after it, of that "
                      "argument's value type, and never an optional");
    } else if constexpr (std::is_void_v<MapResult<F&, Readers...>>) {
        static_assert(never<F>, "the function given to map() must return a value");
    } else if constexpr (Deferred && !std::is_invocable_v<const F&, const typename Readers::Value&...>) {
        static_assert(never<F>,
                      "map() of a call or a field may call f repeatedly and concurrently, so f cannot be mutable: use "
                      "ml::scan to carry a state");
    } else {
        return true;
    }
    return false;
}

template <bool Deferred, class O, class F, class... Readers>
auto map_readers([[maybe_unused]] const O& options, [[maybe_unused]] F& f, [[maybe_unused]] Readers... readers) {
    if constexpr (!detail::check_map<F, Deferred, Readers...>()) {
        if constexpr (Deferred) {
            return detail::refused_call();
        } else {
            return Column<double>();
        }
    } else if constexpr (Deferred) {
        detail::refuse_options<O>();
        return detail::map_call("map", std::move(f), std::move(readers)...);
    } else {
        return detail::map_rows(options, f, lasting(readers, std::pmr::get_default_resource())...);
    }
}

template <class O, class F, class... Arguments>
auto map_with(const O& options, F& f, Arguments&&... arguments) {
    // Beside a container a lambda can be no field, so it is a scalar like any other.
    constexpr bool has_container = ((ColumnLike<Arguments> && !DeferredColumn<Arguments>) || ...);
    constexpr bool deferred =
        ((DeferredColumn<Arguments> && !(has_container && RowLambda<std::remove_cvref_t<Arguments>>)) || ...);
    [[maybe_unused]] const auto read = []<class X>(X&& argument) {
        if constexpr (has_container && RowLambda<std::remove_cvref_t<X>>) {
            return ConstantReader(argument);
        } else {
            return detail::operand_of(std::forward<std::conditional_t<deferred, X, X&>>(argument));
        }
    };
    return detail::map_readers<deferred>(options, f, read(std::forward<Arguments>(arguments))...);
}

template <class O, class C, class Fallback>
auto coalesce_with([[maybe_unused]] const O& options, C&& column, Fallback&& fallback) {
    using T = ValueOf<C&>;
    if constexpr (DeferredColumn<C> || DeferredColumn<Fallback>) {
        detail::refuse_options<O>();
        auto other = detail::scalar_or_column<T>(std::forward<Fallback>(fallback));
        return detail::scalar_call<T, !decltype(other)::nullable>(
            "coalesce", Coalesce<T>(), make_reader(std::forward<C>(column)), std::move(other));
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

template <class... Arguments>
auto map(detail::OverloadedFunction /*f*/, const Arguments&... /*arguments*/) {
    static_assert(detail::never<Arguments...>,
                  "map() cannot choose among the overloads of a function such as std::log: write ml::log(x), or wrap "
                  "it in a lambda");
    if constexpr ((detail::DeferredColumn<Arguments> || ...)) {
        return detail::refused_call();
    } else {
        return Column<double>();
    }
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
    } else if constexpr (detail::DeferredColumn<R>) {
        return detail::map_call("nan_as_null", detail::NullIfNan(), std::move(reader));
    } else {
        return detail::MaskedReader<R, detail::ByNan>(std::move(reader), {});
    }
}

}  // namespace mullion
