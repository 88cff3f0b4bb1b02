// Statistics of two columns, over the rows where both have a value. Each is null where undefined, and O(1) a row.
#pragma once

#include <mullion/algorithms/pivot_sums.hpp>
#include <mullion/functions/sum.hpp>

#include <algorithm>
#include <cmath>
#include <optional>

namespace mullion {

namespace detail {

/// Sums of products of deviations. Each mean is measured from a pivot, one of the values, to keep its digits.
template <class Y, class X>
struct CoMomentsOf {
    struct State {
        double count;
        Y y_pivot;
        X x_pivot;
        double y_mean, x_mean, yy, xx, xy;
    };

    /// `x * 0` is NaN for an infinity, as its deviation is.
    static State lift(Y y, X x) {
        const double yy = static_cast<double>(y) * 0;
        const double xx = static_cast<double>(x) * 0;
        return {1, y, x, 0, 0, yy, xx, yy + xx + 0.0};
    }

    static State combine(const State& a, const State& b) {
        const double count = a.count + b.count;
        const double fraction = b.count / count;
        const double weight = a.count * fraction;
        const double dy = difference(b.y_pivot, a.y_pivot) + (b.y_mean - a.y_mean);
        const double dx = difference(b.x_pivot, a.x_pivot) + (b.x_mean - a.x_mean);
        return {count,
                a.y_pivot,
                a.x_pivot,
                a.y_mean + dy * fraction,
                a.x_mean + dx * fraction,
                a.yy + b.yy + unless_underflowed(dy * dy * weight, dy),
                a.xx + b.xx + unless_underflowed(dx * dx * weight, dx),
                a.xy + b.xy + dx * dy * weight};
    }
};

// Each `finish` takes the state of any `CoMomentsOf`, and `of_sums` is the same formula for `PivotFrames`.

struct FinishCovarPop {
    static double finish(const auto& s) { return s.xy / s.count; }

    static MULLION_INLINE Ratio of_sums(const PivotSums& s, const Pivots& /*pivots*/) {
        return {s.scaled_xy(), s.divisor(false)};
    }
};

struct FinishCovarSamp {
    static std::optional<double> finish(const auto& s) {
        return s.count > 1 ? std::optional(s.xy / (s.count - 1)) : std::nullopt;
    }

    static MULLION_INLINE Ratio of_sums(const PivotSums& s, const Pivots& /*pivots*/) {
        return {s.scaled_xy(), s.divisor(true)};
    }
};

struct FinishCorr {
    static std::optional<double> finish(const auto& s) {
        if (s.count < 2 || s.xx == 0 || s.yy == 0) return std::nullopt;
        return if_in_range(s.xx, if_in_range(s.yy, std::clamp(s.xy / (std::sqrt(s.xx) * std::sqrt(s.yy)), -1.0, 1.0)));
    }

    static MULLION_INLINE Ratio of_sums(const PivotSums& s, const Pivots& /*pivots*/) {
        const Doubles xy = s.scaled_xy();
        return {xy, (s.scaled_xx() * s.scaled_yy()).root().at_least(xy.at_least(Doubles{} - xy))};
    }
};

struct FinishSlope {
    static std::optional<double> finish(const auto& s) {
        if (s.xx == 0) return std::nullopt;
        // The products have kept their digits if their sum is in range, or if both columns' squares are.
        const double products = s.yy == 0 ? 1 : std::abs(s.xy) + std::min(s.yy, 1.0);
        return if_in_range(s.xx, if_in_range(products, s.xy / s.xx));
    }

    static MULLION_INLINE Ratio of_sums(const PivotSums& s, const Pivots& /*pivots*/) {
        return {s.scaled_xy(), s.scaled_xx()};
    }
};

struct FinishIntercept {
    static std::optional<double> finish(const auto& s) {
        const std::optional<double> slope = FinishSlope::finish(s);
        if (!slope) return std::nullopt;
        const auto [y, y_rest] = rounded_and_rest(s.y_pivot);
        const auto [x, x_rest] = rounded_and_rest(s.x_pivot);
        return (y - *slope * x) + ((s.y_mean + y_rest) - *slope * (s.x_mean + x_rest));
    }

    static MULLION_INLINE Ratio of_sums(const PivotSums& s, const Pivots& pivots) {
        const Doubles xx = s.scaled_xx();
        const Doubles zero{};
        const Doubles slope = s.scaled_xy() / zero.if_below(xx, xx, Doubles::all(1));
        return {s.count * (pivots.y - slope * pivots.x) + (s.y - slope * s.x), zero.if_below(xx, s.count, zero)};
    }
};

struct FinishR2 {
    static std::optional<double> finish(const auto& s) {
        if (s.xx == 0) return std::nullopt;
        const double correlation = FinishCorr::finish(s).value_or(1);
        return correlation * correlation;
    }

    static MULLION_INLINE Ratio of_sums(const PivotSums& s, const Pivots& /*pivots*/) {
        const Doubles zero{};
        const Doubles xx = s.scaled_xx();
        const Doubles explained = s.scaled_xy() * s.scaled_xy();
        return {zero.if_below(s.yy, explained, xx), zero.if_below(s.yy, explained.at_least(xx * s.scaled_yy()), xx)};
    }
};

struct FinishSxx {
    static double finish(const auto& s) { return s.xx; }

    static MULLION_INLINE Ratio of_sums(const PivotSums& s, const Pivots& /*pivots*/) {
        return {s.scaled_xx(), s.count};
    }
};

struct FinishSyy {
    static double finish(const auto& s) { return s.yy; }

    static MULLION_INLINE Ratio of_sums(const PivotSums& s, const Pivots& /*pivots*/) {
        return {s.scaled_yy(), s.count};
    }
};

struct FinishSxy {
    static double finish(const auto& s) { return s.xy; }

    static MULLION_INLINE Ratio of_sums(const PivotSums& s, const Pivots& /*pivots*/) {
        return {s.scaled_xy(), s.count};
    }
};

template <class Finish, class Y = double, class X = double>
struct Pairwise : CoMomentsOf<Y, X>, Finish {
    /// See `SumsFromPivots`.
    static PivotFrames pivot_frames(FixedFrame frame, const Selection& selection, std::size_t least, Memory* memory) {
        return {PivotFrames::sweep<Finish, true>, frame, selection, least, memory};
    }
};

using CoMoments = CoMomentsOf<double, double>;
using CovarPop = Pairwise<FinishCovarPop>;
using CovarSamp = Pairwise<FinishCovarSamp>;
using Corr = Pairwise<FinishCorr>;
using RegrSlope = Pairwise<FinishSlope>;
using RegrIntercept = Pairwise<FinishIntercept>;

struct PairCount {
    using State = std::int64_t;
    static constexpr bool counts = true;

    static State lift(double /*y*/, double /*x*/) { return 1; }
    static State combine(State a, State b) { return a + b; }
    static std::int64_t finish(State count) { return count; }
};

/// The mean of `x` if `OfX`, and of `y` if not. `Cell` is that column's.
template <bool OfX, class Cell>
struct PairedAvg {
    using State = typename Avg<Cell>::State;

    static State lift(auto y, auto x) { return Avg<Cell>::lift(std::get<OfX ? 1 : 0>(std::pair(y, x))); }
    static State combine(State a, State b) { return Avg<Cell>::combine(a, b); }
    static double finish(State sum, Row rows) { return Avg<Cell>::finish(sum, rows); }
};

template <class Finish, class Y, class X>
auto pairwise_call(std::string_view name, Y&& y, X&& x) {
    return detail::statistic_call<ExactCell>(name, Pairwise<Finish, ExactCellOf<Y>, ExactCellOf<X>>(),
                                             std::forward<Y>(y), std::forward<X>(x));
}

}  // namespace detail

/// Pearson's correlation. Null if either column is constant.
template <class Y, class X>
[[nodiscard]] auto corr(Y&& y, X&& x) {
    return detail::pairwise_call<detail::FinishCorr>("corr", std::forward<Y>(y), std::forward<X>(x));
}

/// The sample covariance. Null for one pair.
template <class Y, class X>
[[nodiscard]] auto covar_samp(Y&& y, X&& x) {
    return detail::pairwise_call<detail::FinishCovarSamp>("covar_samp", std::forward<Y>(y), std::forward<X>(x));
}

/// The population covariance.
template <class Y, class X>
[[nodiscard]] auto covar_pop(Y&& y, X&& x) {
    return detail::pairwise_call<detail::FinishCovarPop>("covar_pop", std::forward<Y>(y), std::forward<X>(x));
}

/// The slope of the least-squares line of `y` on `x`. Null if `x` is constant.
template <class Y, class X>
[[nodiscard]] auto regr_slope(Y&& y, X&& x) {
    return detail::pairwise_call<detail::FinishSlope>("regr_slope", std::forward<Y>(y), std::forward<X>(x));
}

/// Where that line meets `x = 0`. Null if `x` is constant.
template <class Y, class X>
[[nodiscard]] auto regr_intercept(Y&& y, X&& x) {
    return detail::pairwise_call<detail::FinishIntercept>("regr_intercept", std::forward<Y>(y), std::forward<X>(x));
}

/// The fraction of the variance of `y` that the line explains. Null if `x` is constant, and else 1 if `y` is.
template <class Y, class X>
[[nodiscard]] auto regr_r2(Y&& y, X&& x) {
    return detail::pairwise_call<detail::FinishR2>("regr_r2", std::forward<Y>(y), std::forward<X>(x));
}

/// The number of pairs: 0 for an empty frame, and never null.
template <class Y, class X>
[[nodiscard]] auto regr_count(Y&& y, X&& x) {
    return detail::statistic_call("regr_count", detail::PairCount(), std::forward<Y>(y), std::forward<X>(x));
}

/// The mean of the pairs' `x`.
template <class Y, class X>
[[nodiscard]] auto regr_avgx(Y&& y, X&& x) {
    using Mean = detail::PairedAvg<true, detail::ExactCellOf<X>>;
    return detail::statistic_call<detail::ExactCell>("regr_avgx", Mean(), std::forward<Y>(y), std::forward<X>(x));
}

/// The mean of the pairs' `y`.
template <class Y, class X>
[[nodiscard]] auto regr_avgy(Y&& y, X&& x) {
    using Mean = detail::PairedAvg<false, detail::ExactCellOf<Y>>;
    return detail::statistic_call<detail::ExactCell>("regr_avgy", Mean(), std::forward<Y>(y), std::forward<X>(x));
}

/// The sum of the squared distances of `x` from its mean.
template <class Y, class X>
[[nodiscard]] auto regr_sxx(Y&& y, X&& x) {
    return detail::pairwise_call<detail::FinishSxx>("regr_sxx", std::forward<Y>(y), std::forward<X>(x));
}

/// The same of `y`.
template <class Y, class X>
[[nodiscard]] auto regr_syy(Y&& y, X&& x) {
    return detail::pairwise_call<detail::FinishSyy>("regr_syy", std::forward<Y>(y), std::forward<X>(x));
}

/// The sum of the products of those distances.
template <class Y, class X>
[[nodiscard]] auto regr_sxy(Y&& y, X&& x) {
    return detail::pairwise_call<detail::FinishSxy>("regr_sxy", std::forward<Y>(y), std::forward<X>(x));
}

}  // namespace mullion
