// Variance, skewness and kurtosis. Each is a `double`, skips nulls, is null where undefined, and costs O(1) a row.
#pragma once

#include <mullion/functions/aggregate.hpp>

#include <cmath>
#include <optional>

namespace mullion {

namespace detail {

/// Values are measured from `pivot`, one of their own, so that 1e9 + 0.1 keeps its digits and equal values give exactly
/// 0. This is Youngs and Cramer's update: only additions depend on the last step, so the division overlaps.
struct Squares {
    struct State {
        double count, pivot, sum, squares;
    };

    /// `x - x` is NaN for an infinity, as its variance is.
    static State lift(double x) { return {1, x, 0, x - x}; }  // NOLINT(misc-redundant-expression)

    static State combine(const State& a, const State& b) {
        const double count = a.count + b.count;
        const double later = b.sum + b.count * (b.pivot - a.pivot);
        const double gap = a.count * later - b.count * a.sum;
        return {count, a.pivot, a.sum + later, a.squares + b.squares + gap * (gap / (a.count * b.count * count))};
    }
};

template <bool Sample, bool Root>
struct Variance : Squares {
    static std::optional<double> finish(const State& s) {
        if (Sample && s.count < 2) return std::nullopt;
        const double variance = s.squares / (Sample ? s.count - 1 : s.count);
        return Root ? std::sqrt(variance) : variance;
    }
};

using VarSamp = Variance<true, false>;
using VarPop = Variance<false, false>;
using StddevSamp = Variance<true, true>;
using StddevPop = Variance<false, true>;

/// The second to fourth central moments, by Pébay's update, with the mean measured from a pivot as in `Squares`.
struct Moments {
    struct State {
        double count, pivot, mean, m2, m3, m4;
    };

    static State lift(double x) { return {1, x, 0, x - x, 0, 0}; }  // NOLINT(misc-redundant-expression)

    static State combine(const State& a, const State& b) {
        const double count = a.count + b.count;
        const double p = a.count / count;
        const double q = b.count / count;
        const double d = (b.pivot - a.pivot) + (b.mean - a.mean);
        const double added = d * d * a.count * q;
        return {count,
                a.pivot,
                a.mean + d * q,
                a.m2 + b.m2 + added,
                a.m3 + b.m3 + added * d * (p - q) + 3 * d * (p * b.m2 - q * a.m2),
                a.m4 + b.m4 + added * d * d * (p * p - p * q + q * q) + 6 * d * d * (p * p * b.m2 + q * q * a.m2) +
                    4 * d * (p * b.m3 - q * a.m3)};
    }
};

struct Skewness : Moments {
    static std::optional<double> finish(const State& s) {
        return s.m2 != 0 ? std::optional(s.m3 / s.m2 * std::sqrt(s.count / s.m2)) : std::nullopt;
    }
};

struct Kurtosis : Moments {
    static std::optional<double> finish(const State& s) {
        return s.m2 != 0 ? std::optional(s.m4 / s.m2 * s.count / s.m2 - 3) : std::nullopt;
    }
};

}  // namespace detail

/// The sample variance: null for one value, and exactly 0 for equal ones.
template <class C>
[[nodiscard]] auto var_samp(C&& column) {
    return detail::statistic_call("var_samp", detail::VarSamp(), std::forward<C>(column));
}

/// The population variance.
template <class C>
[[nodiscard]] auto var_pop(C&& column) {
    return detail::statistic_call("var_pop", detail::VarPop(), std::forward<C>(column));
}

/// The square root of `var_samp`.
template <class C>
[[nodiscard]] auto stddev_samp(C&& column) {
    return detail::statistic_call("stddev_samp", detail::StddevSamp(), std::forward<C>(column));
}

/// The square root of `var_pop`.
template <class C>
[[nodiscard]] auto stddev_pop(C&& column) {
    return detail::statistic_call("stddev_pop", detail::StddevPop(), std::forward<C>(column));
}

/// The population skewness, as Spark's. Null if the values are all equal.
template <class C>
[[nodiscard]] auto skewness(C&& column) {
    return detail::statistic_call("skewness", detail::Skewness(), std::forward<C>(column));
}

/// The population excess kurtosis, as Spark's. Null if the values are all equal.
template <class C>
[[nodiscard]] auto kurtosis(C&& column) {
    return detail::statistic_call("kurtosis", detail::Kurtosis(), std::forward<C>(column));
}

}  // namespace mullion
