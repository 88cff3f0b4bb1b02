// Sums, averages and products. Each skips nulls, is null for an empty frame, and costs O(1) a row.
#pragma once

#include <mullion/algorithms/doubles.hpp>
#include <mullion/core/int128.hpp>
#include <mullion/functions/aggregate.hpp>
#include <mullion/functions/time_mean.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

namespace mullion {

namespace detail {

/// Numbers and durations: what is summed by the number beneath it.
template <class T>
concept Quantity = (std::is_arithmetic_v<T> || Duration<T>) && std::is_arithmetic_v<NumberIn<T>> &&
                   (std::floating_point<NumberIn<T>> || sizeof(NumberIn<T>) <= 8);

/// A result that need not be whole: a `double`, a duration counted in one, or a finer time point.
template <class T>
struct Fractional {
    using Type = double;
};
template <Duration T>
struct Fractional<T> {
    using Type = std::chrono::duration<double, typename T::period>;
};
template <Instant T>
struct Fractional<T> {
    using Type = typename MeanTime<T>::Type;
};

/// Any type with `+`.
template <class T>
struct PlainSum {
    using State = T;

    static State lift(const T& x) { return x; }
    static State combine(const State& a, const State& b) { return a + b; }
    static T finish(const State& sum) { return sum; }
};

#ifdef __SIZEOF_INT128__
/// The compiler's 128-bit integers, which `std::integral` admits only with its extensions on, and durations of them.
template <class T>
concept WideQuantity = !std::is_enum_v<T> && !TimePoint<T> &&
                       (std::same_as<NumberIn<T>, __int128_t> || std::same_as<NumberIn<T>, __uint128_t>);

/// A further word counts the carries, so only a result that does not fit is an error.
template <class T>
    requires Plain<T> && WideQuantity<T>
struct PlainSum<T> {
    using Count = NumberIn<T>;

    struct State {
        __uint128_t low;
        std::int64_t high;
    };

    static State lift(T x) { return widened(number_in(x)); }
    static State combine(State a, State b) {
        return {a.low + b.low, a.high + b.high + (a.low + b.low < a.low ? 1 : 0)};
    }

    static T finish(State sum) {
        const auto count = static_cast<Count>(sum.low);
        if (widened(count).high != sum.high) fail(ErrorCode::overflow, "overflow: a frame's sum does not fit 128 bits");
        return T(count);
    }

private:
    static State widened(Count count) {
        const auto bits = static_cast<__uint128_t>(count);
        return {bits, std::same_as<Count, __int128_t> && bits >> 127 != 0 ? -1 : 0};
    }
};
#endif

/// Unlike an aggregate of the caller's, it holds nothing.
template <class T>
constexpr bool operator==(const Adapted<PlainSum<T>>& /*a*/, const Adapted<PlainSum<T>>& /*b*/) {
    return true;
}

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

template <Instant T>
struct TimeAvg {
    using Ticks = Sum<NumberIn<T>>;
    using State = typename Ticks::State;

    static State lift(T time) { return Ticks::lift(number_in(time)); }
    static State combine(State a, State b) { return Ticks::combine(a, b); }
    static auto finish(State sum, Row rows) { return MeanTime<T>::mean(sum, rows); }
};

struct WeightedAvg {
    struct State {
        double sum, weight;
    };

    /// A term that underflows leaves a trace, so that a sum of such terms does not pass for 0.
    static State lift(double x, double weight) {
        const double term = x * weight;
        const bool lost =
            std::abs(term) < std::min({std::abs(x), std::abs(weight), std::numeric_limits<double>::denorm_min()});
        return {lost ? std::numeric_limits<double>::denorm_min() : term, weight};
    }

    static State combine(State a, State b) { return {a.sum + b.sum, a.weight + b.weight}; }

    /// NaN if the weights have overflowed, or are so small that the digits which the terms lost would show.
    static std::optional<double> finish(State s) {
        if (s.weight == 0) return std::nullopt;
        const bool lost = std::abs(s.weight) < 0x1p-60 && s.sum != 0 && std::abs(s.sum) < 0x1p-1000;
        return lost || std::isinf(s.weight) ? std::numeric_limits<double>::quiet_NaN() : s.sum / s.weight;
    }
};

/// Values weigh 1, 2, 3, ... When `a` goes before `b`, each value of `b` gains the weight of as many rows as `a` has.
struct Wma {
    struct State {
        double count, sum, weighted_sum;
    };

    static State lift(double x) { return {1, x, x}; }
    static State combine(State a, State b) {
        return {a.count + b.count, a.sum + b.sum, a.weighted_sum + (b.weighted_sum + a.count * b.sum)};
    }
    static double finish(State s) { return s.weighted_sum / (s.count * (s.count + 1) / 2); }

    /// See `SlidesSteadily`. Each vector lane takes `width` frames, as suffixes of one run and prefixes of the next.
    static MULLION_NOINLINE bool slide(const double* cells, std::size_t width, std::size_t count, double* out,
                                       Memory* memory) {
        const std::size_t turn = Doubles::lanes * width;
        if (count < turn || width > 2048) return false;  // Wider turns would leave the cache.
        Buffer<Doubles> room(width, memory);
        with_wide_vectors([=, suffixes = room.data(), size = static_cast<double>(width)] {
            const Doubles one = Doubles::all(1);
            const Doubles all_weights = Doubles::all(size * (size + 1) / 2);
            for (std::size_t at = 0; at < count; at += turn) {
                const std::size_t first = std::min(at, count - turn);
                Doubles sum{}, weighted{};
                for (std::size_t i = width; i-- > 0;) {
                    sum = sum + Doubles::load(cells + first + i, width);
                    suffixes[i].vector = weighted.vector += sum.vector;
                }
                (weighted / all_weights).store(out + first, width);
                Doubles length{};
                sum.vector = weighted.vector = length.vector;
                for (std::size_t i = 1; i < width; ++i) {
                    const Doubles x = Doubles::load(cells + first + width + i - 1, width);
                    prefetch(cells + first, (width + turn + Doubles::lanes * i) * sizeof(double));
                    prefetch(out + first, (turn + Doubles::lanes * i) * sizeof(double));
                    length = length + one;
                    sum = sum + x;
                    weighted = weighted + length * x;
                    const Doubles prefix = weighted + (Doubles::all(size) - length) * sum;
                    ((suffixes[i] + prefix) / all_weights).store(out + first + i, width);
                }
            }
        });
        return true;
    }
};

/// A part of a product may pass a double's range though the whole does not, so the excess is kept as a power of two.
struct Product {
    struct State {
        double factor;
        std::int64_t exponent;
    };

    static State lift(double x) { return {x, 0}; }

    static MULLION_INLINE State combine(State a, State b) {
        const double product = a.factor * b.factor;
        if (!std::isnormal(product) && a.factor != 0 && b.factor != 0) [[unlikely]]
            return rescaled(a, b);
        return {product, a.exponent + b.exponent};
    }

    static double finish(State s) {
        if (s.exponent == 0) return s.factor;
        // Three steps span the range from the least double to the greatest, and spare a call to `ldexp`.
        const auto exponent = std::clamp<std::int64_t>(s.exponent, -3000, 3000);
        return s.factor * power_of_two(exponent - exponent / 3 * 2) * power_of_two(exponent / 3) *
               power_of_two(exponent / 3);
    }

private:
    static double power_of_two(std::int64_t exponent) { return std::bit_cast<double>((exponent + 1023) << 52); }

    static MULLION_NOINLINE State rescaled(State a, State b) {
        if (!std::isfinite(a.factor) || !std::isfinite(b.factor)) return {a.factor * b.factor, 0};
        int a_excess = 0;
        int b_excess = 0;
        const double product = std::frexp(a.factor, &a_excess) * std::frexp(b.factor, &b_excess);
        return {product, a.exponent + b.exponent + a_excess + b_excess};
    }
};

}  // namespace detail

/// The sum: a `double` for floats, the same type for durations and any other type with `+`. Integers are exact, as
/// `int64_t` or for unsigned 64-bit input `uint64_t`, and it is an error only if some row's true sum does not fit.
template <class C>
[[nodiscard]] auto sum(C&& column) {
    using T = detail::ValueOf<C>;
    if constexpr (detail::Quantity<T>) {
        return detail::aggregate_call<detail::AsGiven>("sum", detail::Sum<T>(), std::forward<C>(column));
    } else if constexpr (requires(const T& x) {
                             { x + x } -> std::convertible_to<T>;
                         }) {
        return detail::aggregate_call<detail::AsGiven>("sum", detail::Adapted<detail::PlainSum<T>>(),
                                                       std::forward<C>(column));
    } else {
        static_assert(detail::never<T>, "sum() needs numbers, durations or another type with +");
        return detail::refused_call();
    }
}

/// The mean: a `double`, or for durations a duration counted in one. Of time points it is on their clock, in the finer
/// of their unit and microseconds, rounded to the nearest.
template <class C>
[[nodiscard]] auto avg(C&& column) {
    using T = detail::ValueOf<C>;
    if constexpr (detail::Quantity<T>) {
        return detail::aggregate_call<detail::AsGiven>("avg", detail::Avg<T>(), std::forward<C>(column));
    } else if constexpr (detail::Instant<T>) {
        return detail::aggregate_call<detail::AsGiven>("avg", detail::TimeAvg<T>(), std::forward<C>(column));
    } else {
        static_assert(detail::never<C>, "avg() needs a numeric column, or times");
        return detail::refused_call();
    }
}

/// `sum(x * weight) / sum(weight)` over the rows where both have a value; null if the weights add up to 0.
template <class X, class W>
[[nodiscard]] auto weighted_avg(X&& x, W&& weight) {
    return detail::statistic_call("weighted_avg", detail::WeightedAvg(), std::forward<X>(x), std::forward<W>(weight));
}

/// The mean in which the frame's values weigh 1, 2, ..., n in window order. A null takes no weight.
template <class C>
[[nodiscard]] auto wma(C&& column) {
    return detail::statistic_call("wma", detail::Wma(), std::forward<C>(column));
}

/// The product, as a `double`.
template <class C>
[[nodiscard]] auto product(C&& column) {
    return detail::statistic_call("product", detail::Product(), std::forward<C>(column));
}

}  // namespace mullion
