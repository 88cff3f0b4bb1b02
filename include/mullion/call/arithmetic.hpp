// The operators on one row's values: C++'s own, but exact for integers and times.
#pragma once

#include <mullion/call/scalar.hpp>
#include <mullion/core/int128.hpp>

#include <chrono>
#include <cmath>
#include <functional>
#include <ratio>
#include <string>

namespace mullion::detail {

/// An integer or a `bool`.
template <class T>
concept Whole = std::integral<T> && sizeof(T) <= 8;

/// A duration or a time point in whole ticks.
template <class T>
concept InTicks = (Duration<T> || TimePoint<T>) && Whole<NumberIn<T>>;

/// The product of two numbers below 2^64 in size. From 2^126 up, which fits nothing, it is not exact.
inline Int128 exact_product(Int128 a, Int128 b) {
    Int128 size = Int128::product(a.magnitude().low, b.magnitude().low);
    size.high = std::min(size.high, std::uint64_t{1} << 62);
    return a.is_negative() != b.is_negative() ? -size : size;
}

/// An integer, or a time in the ticks of `Unit`, which are no longer than its own.
template <class Unit, class T>
MULLION_INLINE Int128 exactly_in(const T& value) {
    const Int128 number = Int128::of(number_in(value));
    if constexpr (Time<T>) {
        constexpr auto scale = std::ratio_divide<typename T::period, typename Unit::period>::num;
        if constexpr (scale != 1) return exact_product(number, Int128::of(scale));
    }
    return number;
}

/// `number` as an integer, or as the ticks of a time.
template <class T>
MULLION_INLINE T fitted(Faults& faults, Int128 number, const Fault& overflow) {
    if (!number.fits<NumberIn<T>>()) faults.found = &overflow;
    const auto ticks = static_cast<NumberIn<T>>(number.low);
    if constexpr (TimePoint<T>) {
        return T(typename T::duration(ticks));
    } else {
        return T(ticks);
    }
}

inline constexpr Fault sum_overflows{ErrorCode::overflow, "the result of + overflows its type"};
inline constexpr Fault difference_overflows{ErrorCode::overflow, "the result of - overflows its type"};
inline constexpr Fault product_overflows{ErrorCode::overflow, "the result of * overflows its type"};
inline constexpr Fault quotient_overflows{ErrorCode::overflow, "the result of / overflows its type"};
inline constexpr Fault size_overflows{ErrorCode::overflow, "the result of abs overflows its type"};
inline constexpr Fault division_by_zero{ErrorCode::invalid_argument, "a duration is divided by zero"};

// A rule gives its result as `rule(values...)`, or if it may fail, as `rule(faults, values...)`. It cannot be called on
// values that it does not take.

template <class A, class B>
concept Numbers = std::is_arithmetic_v<A> && std::is_arithmetic_v<B>;

template <class A, class B>
concept Wholes = Whole<A> && Whole<B>;

template <class A, class B>
concept Texts = Text<A> && Text<B>;

/// What `+` joins into a `std::string`.
template <class A, class B>
concept Joinable = Texts<A, B> || (Text<A> && std::same_as<B, char>) || (std::same_as<A, char> && Text<B>);

/// `Own` is the standard's function object for `+`, `-` or `*`.
template <class Own, const Fault& Overflow>
struct Exact {
    static constexpr bool multiplies = std::same_as<Own, std::multiplies<>>;

    template <class A, class B>
    static constexpr bool is_exact = (Whole<A> || InTicks<A>) && (Whole<B> || InTicks<B>);

    template <class A, class B>
        requires is_exact<A, B> && std::invocable<Own, A, B>
    MULLION_INLINE auto operator()(Faults& faults, const A& a, const B& b) const {
        constexpr bool stays_unsigned = !std::same_as<Own, std::minus<>> && std::is_unsigned_v<A> &&
                                        std::is_unsigned_v<B> && (sizeof(A) == 8 || sizeof(B) == 8);
        using T = std::conditional_t<Wholes<A, B>, std::conditional_t<stays_unsigned, std::uint64_t, std::int64_t>,
                                     std::invoke_result_t<Own, A, B>>;
        const Int128 x = detail::exactly_in<T>(a);
        const Int128 y = detail::exactly_in<T>(b);
        if constexpr (multiplies) {
            return detail::fitted<T>(faults, exact_product(x, y), Overflow);
        } else {
            return detail::fitted<T>(faults, Own()(x, y), Overflow);
        }
    }

    template <class A, class B>
        requires(!is_exact<A, B>) && (std::invocable<Own, A, B> || (Joinable<A, B> && std::same_as<Own, std::plus<>>))
    MULLION_INLINE auto operator()(const A& a, const B& b) const {
        if constexpr (Numbers<A, B>) {
            return Own()(static_cast<std::common_type_t<A, B>>(a), static_cast<std::common_type_t<A, B>>(b));
        } else if constexpr (Joinable<A, B>) {
            std::string joined;
            joined += a;
            joined += b;
            return joined;
        } else {
            return Own()(a, b);
        }
    }
};

using Plus = Exact<std::plus<>, sum_overflows>;
using Minus = Exact<std::minus<>, difference_overflows>;
using Times = Exact<std::multiplies<>, product_overflows>;

struct Divide {
    template <class A, class B>
        requires(!Duration<A> || Duration<B>) && std::invocable<std::divides<>, A, B>
    MULLION_INLINE auto operator()(const A& a, const B& b) const {
        if constexpr (Duration<A>) {
            using Real = std::chrono::duration<double, typename std::common_type_t<A, B>::period>;
            return Real(a) / Real(b);
        } else if constexpr (Numbers<A, B>) {
            using Real = std::conditional_t<std::integral<A> && std::integral<B>, double, std::common_type_t<A, B>>;
            return static_cast<Real>(a) / static_cast<Real>(b);
        } else {
            return a / b;
        }
    }

    template <Duration A, Number B>
    auto operator()(Faults& faults, const A& a, const B& b) const {
        using T = decltype(a / b);
        if (b == 0) return faults.found = &division_by_zero, T();
        if constexpr (InTicks<T>) {
            const Int128 x = Int128::of(a.count());
            const Int128 y = Int128::of(b);
            const Int128 size = Int128::of(x.magnitude().low / y.magnitude().low);
            return detail::fitted<T>(faults, x.is_negative() != y.is_negative() ? -size : size, quotient_overflows);
        } else {
            return T(static_cast<NumberIn<T>>(a.count()) / static_cast<NumberIn<T>>(b));
        }
    }
};

template <class T>
concept WholeAmount = Whole<T> || (Duration<T> && InTicks<T>);

struct Negate {
    template <WholeAmount A>
    auto operator()(Faults& faults, const A& a) const {
        using T = std::conditional_t<Whole<A>, std::int64_t, A>;
        return detail::fitted<T>(faults, -Int128::of(number_in(a)), difference_overflows);
    }

    template <class A>
        requires(!WholeAmount<A>) && std::invocable<std::negate<>, A>
    auto operator()(const A& a) const {
        return -a;
    }
};

struct Absolute {
    template <WholeAmount A>
    A operator()(Faults& faults, const A& a) const {
        return detail::fitted<A>(faults, Int128::of(number_in(a)).magnitude(), size_overflows);
    }

    template <class A>
        requires std::floating_point<NumberIn<A>> && (!TimePoint<A>)
    A operator()(const A& a) const {
        return A(std::abs(number_in(a)));
    }
};

/// `Own` is the standard's function object for a comparison.
template <class Own>
struct Compare {
    template <class A, class B>
        requires Texts<A, B> || std::is_invocable_r_v<bool, Own, A, B>
    MULLION_INLINE bool operator()(const A& a, const B& b) const {
        if constexpr (Wholes<A, B> && std::is_signed_v<A> != std::is_signed_v<B>) {
            return Own()(Int128::of(a), Int128::of(b));
        } else if constexpr (Numbers<A, B>) {
            return Own()(static_cast<std::common_type_t<A, B>>(a), static_cast<std::common_type_t<A, B>>(b));
        } else if constexpr (Texts<A, B>) {
            return Own()(std::string_view(a), std::string_view(b));
        } else if constexpr (InTicks<A> && InTicks<B> && !std::same_as<A, B>) {
            using Finer = std::common_type_t<A, B>;
            return Own()(detail::exactly_in<Finer>(a), detail::exactly_in<Finer>(b));
        } else {
            return Own()(a, b);
        }
    }
};

/// `F`, a function of doubles, on any numbers.
template <class F>
struct OfDoubles {
    template <class... Values>
        requires(std::is_arithmetic_v<Values> && ...)
    double operator()(const Values&... values) const {
        return F::of(static_cast<double>(values)...);
    }
};

// clang-format off
struct Root { static double of(double x) { return std::sqrt(x); } };
struct Logarithm { static double of(double x) { return std::log(x); } };
struct Exponential { static double of(double x) { return std::exp(x); } };
struct Power { static double of(double x, double y) { return std::pow(x, y); } };
// clang-format on

struct Sign {
    template <class A>
        requires std::is_arithmetic_v<A> || Duration<A>
    double operator()(const A& a) const {
        const auto x = static_cast<double>(number_in(a));
        return x > 0 ? 1 : x < 0 ? -1 : x;
    }
};

/// The operation of a rule that cannot fail. It is total on numbers.
template <class Rule, class T, bool OnNumbers>
struct Calculation : NullForNull<Rule, T> {
    using Total = std::conditional_t<OnNumbers, Rule, void>;
};

/// The operation of one that can.
template <class Rule, class T>
struct CheckedCalculation : Operation {
    using Out = T;
    static constexpr bool can_fail = true;

    MULLION_INLINE std::optional<T> operator()(Faults& faults, const auto*... operands) const {
        return on_values(faults, faults.use(operands)...);
    }

private:
    static MULLION_INLINE std::optional<T> on_values(Faults& faults, const auto*... values) {
        if (!(values && ...)) return std::nullopt;
        return Rule()(faults, *values...);
    }
};

}  // namespace mullion::detail
