// The arithmetic of exponential weights, a value at a time, for `evaluate` and a `Stream` alike.
#pragma once

#include <mullion/functions/exact.hpp>
#include <mullion/sweep/frame_rule.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace mullion::detail {

/// How a new value and all those before it divide their weight. The two add up to 1.
struct Weights {
    double old, fresh;
};

/// How fast values lose their weight.
struct Ageing {
    double factor;  ///< What is left of a weight after one period.
    double period;  ///< In rows, or in ticks of the order key.
    std::optional<Arithmetic> by_key;
    bool recursive;
    double alpha;                  ///< The weight of a new value, if it is recursive and not by key.
    bool ignores_missing = false;  ///< Whether each value is one period after the last, whatever lies between.

    /// Each row weighs `1 - alpha` times the next.
    static Ageing by_alpha(std::string_view name, double alpha, bool recursive, bool ignore_nulls) {
        if (!(alpha > 0 && alpha <= 1))
            fail(ErrorCode::invalid_argument, "alpha of ", name,
                 " must be above 0 and at most 1; for a span of n rows it is 2 / (n + 1)");
        return {1 - alpha, 1, std::nullopt, recursive, alpha, ignore_nulls};
    }

    /// Weights halve every `half_life` ticks of the one order key.
    static Ageing by_half_life(std::string_view name, double half_life, Arithmetic arithmetic, bool recursive) {
        if (!(half_life > 0)) fail(ErrorCode::invalid_argument, "half_life of ", name, " must be above 0");
        return {0.5, half_life, arithmetic, recursive, 0};
    }

    /// For a value that comes `distance` after the last. `weight` is that of the values so far, and is brought up to
    /// date.
    MULLION_INLINE Weights admit(double& weight, double distance) const {
        return admit_after(weight,
                           distance == period || ignores_missing ? factor : std::pow(factor, distance / period));
    }

    /// The same, given what is left of the earlier weights.
    MULLION_INLINE Weights admit_after(double& weight, double decay) const {
        const double old = weight * decay;
        const double fresh = !recursive ? 1 : by_key ? 1 - decay : alpha;
        const double scale = 1 / (old + fresh);
        weight = recursive ? 1 : old + fresh;
        return {old * scale, fresh * scale};
    }
};

struct WeightedMean {
    using Cell = double;

    double mean = 0;

    void start(double x) { mean = x; }

    /// It steps from the nearer end, so the mean never leaves the range of its values.
    MULLION_INLINE void add(double x, Weights weights) {
        const double step = x - mean;
        if (!std::isfinite(step)) [[unlikely]] {
            mean = weights.old * mean + weights.fresh * x;
        } else {
            mean = weights.fresh <= 0.5 ? mean + weights.fresh * step : x - weights.old * step;
        }
    }

    static bool has_value() { return true; }
    [[nodiscard]] double value() const { return mean; }
};

/// The unbiased variance. The mean is measured from the last value, so large values keep their digits.
template <class C>
struct WeightedVariance {
    using Cell = C;

    Cell last = {};
    double mean = 0;
    double biased = 0;
    double freedom = 0;  ///< 1 less the sum of the squares of the values' weights.

    void start(Cell x) { *this = {x}; }

    MULLION_INLINE void add(Cell x, Weights weights) {
        const double step = difference(x, last) - mean;
        last = x;
        mean = -weights.old * step;
        biased = weights.old * (biased + weights.fresh * step * step);
        freedom = weights.old * (weights.old * freedom + 2 * weights.fresh);
    }

    [[nodiscard]] bool has_value() const { return freedom != 0; }
    [[nodiscard]] double value() const { return biased / freedom; }
};

/// One partition's `WeightedMean` or `WeightedVariance`, a value at a time.
template <class Statistic>
struct Ewm {
    Statistic statistic;
    std::uint64_t count = 0;  ///< Were the weight next to the mean, GCC would make each wait for the other.
    double weight = 0;

    static bool counts(const typename Statistic::Cell& x) { return std::isfinite(static_cast<double>(x)); }

    /// For an `x` that `counts`. `distance` is from the last such value, if there was one.
    MULLION_INLINE void add(const Ageing& ageing, const typename Statistic::Cell& x, double distance) {
        const Weights weights = count++ > 0 ? ageing.admit(weight, distance) : Weights{0, weight = 1};
        weights.old == 0 ? statistic.start(x) : statistic.add(x, weights);
    }

    [[nodiscard]] std::optional<double> finish(std::size_t min_periods, bool root) const {
        if (count == 0 || count < min_periods || !statistic.has_value()) return std::nullopt;
        return root ? std::sqrt(statistic.value()) : statistic.value();
    }
};

}  // namespace mullion::detail
