// Formulas: `col`, and the operators and scalar functions that make a call of calls, columns and scalars. Each costs
// O(1) a row, and gives null for a null unless it says otherwise.
#pragma once

#include <mullion/call/arithmetic.hpp>
#include <mullion/call/choices.hpp>

#include <concepts>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace mullion {

namespace detail {

template <class T>
concept IsCall = std::derived_from<std::remove_cvref_t<T>, formula::Operand>;

template <class T>
concept NoCall = !IsCall<T>;

/// As `operand_of`, but an `optional` scalar stands for its value or for a null. C++ would order it below every value.
template <class X>
auto formula_operand(X&& operand) {
    if constexpr (Optional<std::remove_cvref_t<X>>) {
        const bool present = has_value(operand);
        auto value = detail::operand_of(present ? ValueIn<X>(value_in(operand)) : ValueIn<X>());
        using T = typename decltype(value)::Value;
        return detail::scalar_call<T, false>("optional", OnlyWhere<T>(), std::move(value),
                                             ConstantReader<bool>(present));
    } else {
        return detail::operand_of(std::forward<X>(operand));
    }
}

/// The call of one of the rules in arithmetic.hpp, which are given all text as a view.
template <class Rule, class... Readers>
auto calculate([[maybe_unused]] std::string_view name, [[maybe_unused]] Readers... readers) {
    constexpr bool never_null = !(Readers::nullable || ...);
    if constexpr (std::invocable<Rule, const Chosen<typename Readers::Value>&...>) {
        using T = std::invoke_result_t<Rule, const Chosen<typename Readers::Value>&...>;
        using Op = Calculation<Rule, T, (std::is_arithmetic_v<typename Readers::Value> && ...)>;
        return detail::scalar_call<T, never_null>(name, Op(), std::move(readers)...);
    } else if constexpr (std::invocable<Rule, Faults&, const Chosen<typename Readers::Value>&...>) {
        using T = std::invoke_result_t<Rule, Faults&, const Chosen<typename Readers::Value>&...>;
        return detail::scalar_call<T, never_null>(name, CheckedCalculation<Rule, T>(), std::move(readers)...);
    } else {
        constexpr bool on_null = (std::same_as<typename Readers::Value, std::nullopt_t> || ...);
        static_assert(!on_null, "std::nullopt is no operand: to test for a null, write ml::is_null(x)");
        static_assert(on_null,
                      "this operator or function does not take values of these types: an operand is a call, a column, "
                      "a member pointer or a scalar, and ml::map converts others");
        return detail::refused_call();
    }
}

template <class Rule, class... Operands>
auto operate(std::string_view name, Operands&&... operands) {
    return detail::calculate<Rule>(name, detail::formula_operand(std::forward<Operands>(operands))...);
}

/// Holds the `static_assert`, and is whether all are conditions.
template <class... Readers>
constexpr bool check_conditions() {
    constexpr bool all = (std::same_as<typename Readers::Value, bool> && ...);
    static_assert(all, "&&, ||, ! and the condition of if_else() take bool: compare the value, as in x != 0");
    return all;
}

template <bool Deciding, class A, class B>
auto connect([[maybe_unused]] A a, [[maybe_unused]] B b) {
    if constexpr (detail::check_conditions<A, B>()) {
        constexpr bool never_null = !A::nullable && !B::nullable;
        return detail::scalar_call<bool, never_null>(Deciding ? "||" : "&&", Connective<Deciding>(), std::move(a),
                                                     std::move(b));
    } else {
        return detail::refused_call();
    }
}

template <class C, class A, class B>
auto choose([[maybe_unused]] C condition, [[maybe_unused]] A a, [[maybe_unused]] B b) {
    using X = typename A::Value;
    using Y = typename B::Value;
    if constexpr (!detail::check_conditions<C>()) {
        return detail::refused_call();
    } else if constexpr (std::same_as<X, std::nullopt_t> != std::same_as<Y, std::nullopt_t>) {
        constexpr bool first = std::same_as<Y, std::nullopt_t>;
        using T = std::conditional_t<first, X, Y>;
        // `explain` and a checkpoint know a call by its name, so the two sides cannot share one.
        return detail::scalar_call<T, false>(first ? "null_unless" : "null_where", OnlyWhere<T, first>(),
                                             std::get<first ? 0 : 1>(std::tie(a, b)), std::move(condition));
    } else if constexpr (!std::same_as<X, std::nullopt_t> &&
                         (Texts<X, Y> || requires { typename std::common_type_t<X, Y>; })) {
        using T = typename std::conditional_t<Texts<X, Y> && !std::same_as<X, Y>, std::type_identity<std::string>,
                                              std::common_type<X, Y>>::type;
        constexpr bool never_null = !A::nullable && !B::nullable;
        return detail::scalar_call<T, never_null>("if_else", IfElse<T>(), std::move(condition), std::move(a),
                                                  std::move(b));
    } else {
        static_assert(never<X>, "the two arms of if_else() have no common type");
        return detail::refused_call();
    }
}

namespace formula {

// A call is taken by value, so that clang can follow what it borrows into the result.
// clang-format off
#define MULLION_OPERATOR(symbol, Rule)                                                        \
    template <IsCall A, IsCall B>                                                             \
    [[nodiscard]] auto operator symbol(A a MULLION_LIFETIMEBOUND, B b MULLION_LIFETIMEBOUND) { \
        return detail::operate<Rule>(#symbol, std::move(a), std::move(b));                    \
    }                                                                                         \
    template <IsCall A, NoCall B>                                                             \
    [[nodiscard]] auto operator symbol(A a MULLION_LIFETIMEBOUND, B&& b) {                    \
        return detail::operate<Rule>(#symbol, std::move(a), std::forward<B>(b));              \
    }                                                                                         \
    template <NoCall A, IsCall B>                                                             \
    [[nodiscard]] auto operator symbol(A&& a, B b MULLION_LIFETIMEBOUND) {                    \
        return detail::operate<Rule>(#symbol, std::forward<A>(a), std::move(b));              \
    }

/// Integers are exact in 64 bits. Their overflow, or that of times, is an error in any row whose result is used.
MULLION_OPERATOR(+, Plus)
MULLION_OPERATOR(-, Minus)
MULLION_OPERATOR(*, Times)

/// Two integers, or two durations, give a `double`. A duration divided by the number 0 is an error.
MULLION_OPERATOR(/, Divide)

/// Signed and unsigned integers compare by value, and text by its bytes.
MULLION_OPERATOR(==, Compare<std::equal_to<>>)
MULLION_OPERATOR(!=, Compare<std::not_equal_to<>>)
MULLION_OPERATOR(<, Compare<std::less<>>)
MULLION_OPERATOR(<=, Compare<std::less_equal<>>)
MULLION_OPERATOR(>, Compare<std::greater<>>)
MULLION_OPERATOR(>=, Compare<std::greater_equal<>>)
#undef MULLION_OPERATOR
// clang-format on

template <IsCall A>
[[nodiscard]] auto operator-(A a MULLION_LIFETIMEBOUND) {
    return detail::operate<Negate>("-", std::move(a));
}

/// SQL's three values: false and null is false, and true or null is true.
template <class A, class B>
    requires IsCall<A> || IsCall<B>
[[nodiscard]] auto operator&&(A&& a, B&& b) {
    return detail::connect<false>(detail::formula_operand(std::forward<A>(a)),
                                  detail::formula_operand(std::forward<B>(b)));
}

template <class A, class B>
    requires IsCall<A> || IsCall<B>
[[nodiscard]] auto operator||(A&& a, B&& b) {
    return detail::connect<true>(detail::formula_operand(std::forward<A>(a)),
                                 detail::formula_operand(std::forward<B>(b)));
}

template <IsCall A>
[[nodiscard]] auto operator!([[maybe_unused]] A&& a) {
    if constexpr (detail::check_conditions<ReaderOf<A>>()) {
        return detail::operate<std::logical_not<>>("!", std::forward<A>(a));
    } else {
        return detail::refused_call();
    }
}

/// The size of a number or a duration, in its own type. That of the lowest integer is an error.
template <ColumnLike X>
[[nodiscard]] auto abs(X&& x) {
    return detail::operate<Absolute>("abs", std::forward<X>(x));
}

/// These give a `double`, as the standard's functions do: NaN or an infinity outside their domains.
template <ColumnLike X>
[[nodiscard]] auto sqrt(X&& x) {
    return detail::operate<OfDoubles<Root>>("sqrt", std::forward<X>(x));
}

template <ColumnLike X>
[[nodiscard]] auto log(X&& x) {
    return detail::operate<OfDoubles<Logarithm>>("log", std::forward<X>(x));
}

template <ColumnLike X>
[[nodiscard]] auto exp(X&& x) {
    return detail::operate<OfDoubles<Exponential>>("exp", std::forward<X>(x));
}

template <class X, class Y>
    requires ColumnLike<X> || ColumnLike<Y>
[[nodiscard]] auto pow(X&& x, Y&& y) {
    return detail::operate<OfDoubles<Power>>("pow", std::forward<X>(x), std::forward<Y>(y));
}

/// -1.0, 0.0 or 1.0 for a number or a duration, and NaN for NaN.
template <ColumnLike X>
[[nodiscard]] auto sign(X&& x) {
    return detail::operate<Sign>("sign", std::forward<X>(x));
}

}  // namespace formula

}  // namespace detail

using detail::formula::abs, detail::formula::sqrt, detail::formula::log, detail::formula::exp, detail::formula::pow,
    detail::formula::sign;

/// A column, a field or a member pointer as a call, so that operators apply to it. It costs nothing.
template <class C>
[[nodiscard]] auto col(C&& column) {
    using R = detail::ReaderOf<C>;
    using T = typename R::Value;
    if constexpr (R::is_call) {
        return R(std::forward<C>(column));
    } else {
        return detail::scalar_call<T, !R::nullable>("col", detail::Itself<T>(),
                                                    detail::make_reader(std::forward<C>(column)));
    }
}

/// `then` where `condition` is true, and `otherwise` where it is false or null, in their common type. It is null only
/// where the one chosen is; either may be `std::nullopt`.
template <class C, class A, class B>
[[nodiscard]] auto if_else(C&& condition, A&& then, B&& otherwise) {
    return detail::choose(detail::formula_operand(std::forward<C>(condition)),
                          detail::formula_operand(std::forward<A>(then)),
                          detail::formula_operand(std::forward<B>(otherwise)));
}

/// Whether a column or a call is null. It is never null itself.
template <class C>
[[nodiscard]] auto is_null(C&& column) {
    return detail::scalar_call<bool, true>("is_null", detail::IsNull(), detail::make_reader(std::forward<C>(column)));
}

}  // namespace mullion
