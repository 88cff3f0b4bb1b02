// Statistics of two columns, over the rows where both have a value. Each is null where undefined, and O(1) a row.
#pragma once

#include <mullion/functions/aggregate.hpp>

#include <algorithm>
#include <cmath>
#include <optional>

namespace mullion {

namespace detail {

/// Sums of products of deviations. Each mean is measured from a pivot, one of the values, to keep its digits.
struct CoMoments {
    struct State {
        double count, y_pivot, x_pivot, y_mean, x_mean, yy, xx, xy;
    };

    /// `x * 0` is NaN for an infinity, as its deviation is.
    static State lift(double y, double x) { return {1, y, x, 0, 0, y * 0, x * 0, y * 0 + x * 0 + 0.0}; }

    static State combine(const State& a, const State& b) {
        const double count = a.count + b.count;
        const double share = b.count / count;
        const double weight = a.count * share;
        const double dy = (b.y_pivot - a.y_pivot) + (b.y_mean - a.y_mean);
        const double dx = (b.x_pivot - a.x_pivot) + (b.x_mean - a.x_mean);
        return {count,
                a.y_pivot,
                a.x_pivot,
                a.y_mean + dy * share,
                a.x_mean + dx * share,
                a.yy + b.yy + dy * dy * weight,
                a.xx + b.xx + dx * dx * weight,
                a.xy + b.xy + dx * dy * weight};
    }
};

struct CovarPop : CoMoments {
    static double finish(const State& s) { return s.xy / s.count; }
};

struct CovarSamp : CoMoments {
    static std::optional<double> finish(const State& s) {
        return s.count > 1 ? std::optional(s.xy / (s.count - 1)) : std::nullopt;
    }
};

struct Corr : CoMoments {
    static std::optional<double> finish(const State& s) {
        if (s.count < 2 || s.xx == 0 || s.yy == 0) return std::nullopt;
        return std::clamp(s.xy / (std::sqrt(s.xx) * std::sqrt(s.yy)), -1.0, 1.0);
    }
};

struct RegrSlope : CoMoments {
    static std::optional<double> finish(const State& s) {
        return s.xx != 0 ? std::optional(s.xy / s.xx) : std::nullopt;
    }
};

struct RegrIntercept : CoMoments {
    static std::optional<double> finish(const State& s) {
        if (s.xx == 0) return std::nullopt;
        const double slope = s.xy / s.xx;
        return (s.y_pivot - slope * s.x_pivot) + (s.y_mean - slope * s.x_mean);
    }
};

}  // namespace detail

/// Pearson's correlation. Null if either column is constant.
template <class Y, class X>
[[nodiscard]] auto corr(Y&& y, X&& x) {
    return detail::statistic_call("corr", detail::Corr(), std::forward<Y>(y), std::forward<X>(x));
}

/// The sample covariance. Null for one pair.
template <class Y, class X>
[[nodiscard]] auto covar_samp(Y&& y, X&& x) {
    return detail::statistic_call("covar_samp", detail::CovarSamp(), std::forward<Y>(y), std::forward<X>(x));
}

/// The population covariance.
template <class Y, class X>
[[nodiscard]] auto covar_pop(Y&& y, X&& x) {
    return detail::statistic_call("covar_pop", detail::CovarPop(), std::forward<Y>(y), std::forward<X>(x));
}

/// The slope of the least-squares line of `y` on `x`. Null if `x` is constant.
template <class Y, class X>
[[nodiscard]] auto regr_slope(Y&& y, X&& x) {
    return detail::statistic_call("regr_slope", detail::RegrSlope(), std::forward<Y>(y), std::forward<X>(x));
}

/// Where that line meets `x = 0`. Null if `x` is constant.
template <class Y, class X>
[[nodiscard]] auto regr_intercept(Y&& y, X&& x) {
    return detail::statistic_call("regr_intercept", detail::RegrIntercept(), std::forward<Y>(y), std::forward<X>(x));
}

}  // namespace mullion
