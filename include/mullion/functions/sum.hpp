// Sums, averages and products. Each skips nulls, is null for an empty frame, and costs O(1) a row.
#pragma once

#include <mullion/core/int128.hpp>
#include <mullion/functions/aggregate.hpp>

#include <cstdint>
#include <optional>

namespace mullion {

namespace detail {

/// Numbers and durations: what is summed by the number beneath it.
template <class T>
concept Quantity = (std::is_arithmetic_v<T> || Duration<T>) && std::is_arithmetic_v<NumberIn<T>> &&
                   (std::floating_point<NumberIn<T>> || sizeof(NumberIn<T>) <= 8);

/// A result of a `Quantity` that need not be whole: a `double`, or a duration counted in one.
template <class T>
struct Fractional {
    using Type = double;
};
template <Duration T>
struct Fractional<T> {
    using Type = std::chrono::duration<double, typename T::period>;
};

/// Any type with `+`.
template <class T>
struct PlainSum {
    using State = T;

    static State lift(const T& x) { return x; }
    static State combine(const State& a, const State& b) { return a + b; }
    static T finish(const State& sum) { return sum; }
};

/// Floats add as doubles. Integers add exactly, so only a result that does not fit is an error.
template <Quantity T>
struct Sum {
    static constexpr bool exact = std::integral<NumberIn<T>>;
    using Whole = std::conditional_t<std::unsigned_integral<T> && sizeof(T) == 8, std::uint64_t, std::int64_t>;
    using Result = std::conditional_t<Duration<T>, T, std::conditional_t<exact, Whole, double>>;
    using State = std::conditional_t<exact, Int128, double>;

    static State lift(T x) {
        if constexpr (exact) {
            return Int128::of(number_in(x));
        } else {
            return static_cast<double>(number_in(x));
        }
    }

    static State combine(State a, State b) { return a + b; }

    static Result finish(State sum) {
        using Count = NumberIn<Result>;
        if constexpr (exact) {
            if (!sum.template fits<Count>())
                fail(ErrorCode::overflow, "overflow: a frame's sum does not fit ", 8 * sizeof(Count), " bits");
            return Result(static_cast<Count>(sum.low));
        } else {
            return Result(static_cast<Count>(sum));
        }
    }
};

template <Quantity T>
struct Avg : Sum<T> {
    using Result = typename Fractional<T>::Type;

    static Result finish(typename Sum<T>::State sum, Row rows) {
        const double count = static_cast<std::int32_t>(rows);  // Vectors convert only signed integers.
        if constexpr (Sum<T>::exact) {
            return Result(sum.to_double() / count);
        } else {
            return Result(sum / count);
        }
    }
};

struct WeightedAvg {
    struct State {
        double sum, weight;
    };

    static State lift(double x, double weight) { return {x * weight, weight}; }
    static State combine(State a, State b) { return {a.sum + b.sum, a.weight + b.weight}; }
    static std::optional<double> finish(State s) {
        return s.weight != 0 ? std::optional(s.sum / s.weight) : std::nullopt;
    }
};

struct Product {
    using State = double;

    static State lift(double x) { return x; }
    static State combine(State a, State b) { return a * b; }
    static double finish(State product) { return product; }
};

}  // namespace detail

/// The sum: a `double` for floats, the same type for durations and any other type with `+`. Integers are exact, as
/// `int64_t` or for unsigned 64-bit input `uint64_t`, and it is an error only if some row's true sum does not fit.
template <class C>
[[nodiscard]] auto sum(C&& column) {
    using T = detail::ValueOf<C>;
    if constexpr (detail::Quantity<T>) {
        return detail::aggregate_call<detail::AsGiven>("sum", detail::Sum<T>(), std::forward<C>(column));
    } else {
        static_assert(
            requires(const T& x) {
                { x + x } -> std::convertible_to<T>;
            }, "sum() needs numbers, durations or another type with +");
        return detail::aggregate_call<detail::AsGiven>("sum", detail::Adapted<detail::PlainSum<T>>(),
                                                       std::forward<C>(column));
    }
}

/// The mean: a `double`, or for durations a duration counted in one.
template <class C>
[[nodiscard]] auto avg(C&& column) {
    static_assert(detail::Quantity<detail::ValueOf<C>>, "avg() needs a numeric column, or durations");
    return detail::aggregate_call<detail::AsGiven>("avg", detail::Avg<detail::ValueOf<C>>(), std::forward<C>(column));
}

/// `sum(x * weight) / sum(weight)` over the rows where both have a value; null if the weights add up to 0.
template <class X, class W>
[[nodiscard]] auto weighted_avg(X&& x, W&& weight) {
    return detail::statistic_call("weighted_avg", detail::WeightedAvg(), std::forward<X>(x), std::forward<W>(weight));
}

/// The product, as a `double`.
template <class C>
[[nodiscard]] auto product(C&& column) {
    return detail::statistic_call("product", detail::Product(), std::forward<C>(column));
}

}  // namespace mullion
