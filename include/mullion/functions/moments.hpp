// Variance, skewness and kurtosis. Each is a `double`, skips nulls, is null where undefined, and costs O(1) a row.
#pragma once

#include <mullion/algorithms/pivot_sums.hpp>
#include <mullion/functions/aggregate.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>

namespace mullion {

namespace detail {

/// Sums of the values' distances from a pivot, and of their squares. The pivot starts as one of the values, so 1e9 +
/// 0.1 keeps its digits and equal values give exactly 0. It moves to the mean only when it is ten deviations away,
/// which bounds the cancellation as Welford's update does, without its division for each row.
template <class Cell>
struct SquaresOf {
    static constexpr bool commutes = true;

    struct State {
        double count;
        Cell pivot;
        double sum, squares;
    };

    /// Adding -0.0 changes nothing, so the compiler drops it.
    static State lift(Cell x) { return {1, x, -0.0, -0.0}; }

    static MULLION_INLINE State combine(const State& a, const State& b) {
        const State later = measured_from(a.pivot, b);
        const State all{a.count + b.count, a.pivot, a.sum + later.sum, a.squares + later.squares};
        if (off_centre(all)) [[unlikely]]
            return measured_from(moved_by(all.pivot, all.sum / all.count), all);
        return all;
    }

protected:
    static bool off_centre(const State& s) { return s.sum * s.sum > centred_limit * s.count * s.squares; }

    /// The sums of the rows before the pivot's and after it, in frames that each hold it.
    struct Halves {
        double *sums_before, *squares_before, *sums_after, *squares_after;
    };

    /// Frames that share a row can share it as their pivot, which leaves plain sums. These are the `count` frames of
    /// `width` rows from `cells + i`, which all hold the last row of the first. It writes from index `at` of `out`.
    static MULLION_INLINE void sum_halves(const Cell* cells, std::size_t width, std::size_t count, Halves out,
                                          std::size_t at) {
        const Cell pivot = cells[width - 1];
        const auto add = [pivot](double& sum, double& squares, Cell x) {
            const double step = difference(x, pivot);
            sum += step;
            squares += unless_underflowed(step * step, step);
        };
        double sum_before = 0, squares_before = 0, sum_after = 0, squares_after = 0;
        for (std::size_t i = width; i-- > count;) add(sum_before, squares_before, cells[i]);
        for (std::size_t i = 0, back = count - 1; i < count; ++i, --back) {
            add(sum_before, squares_before, cells[back]);
            add(sum_after, squares_after, cells[width - 1 + i]);
            out.sums_before[at + back] = sum_before;
            out.squares_before[at + back] = squares_before;
            out.sums_after[at + i] = sum_after;
            out.squares_after[at + i] = squares_after;
        }
    }

private:
    static MULLION_INLINE State measured_from(Cell pivot, const State& s) {
        const double step = difference(s.pivot, pivot);
        const double sum = s.sum + s.count * step;
        return {s.count, pivot, sum, unless_underflowed(s.squares + step * (s.sum + sum), step)};
    }
};

template <bool Sample, bool Root, class Cell = double>
struct Variance : SquaresOf<Cell> {
    using State = typename SquaresOf<Cell>::State;
    static constexpr std::size_t rows_needed = Sample ? 2 : 1;

    static std::optional<double> finish(const State& s) {
        if (s.count < rows_needed) return std::nullopt;
        return Root ? std::sqrt(variance(s)) : variance(s);
    }

    static void finish_all(const State* states, std::size_t count, double* out) {
        vectorised(count, [=](std::size_t i) { out[i] = variance(states[i]); });
        if (Root) take_square_roots(out, count);
    }

    /// See `SumsFromPivots`.
    static PivotFrames pivot_frames(FixedFrame frame, const Selection& selection, std::size_t least, Memory* memory) {
        return {PivotFrames::sweep<Variance, false>, frame, selection, least, memory};
    }

    static MULLION_INLINE Ratio of_sums(const PivotSums& s, const Pivots& /*pivots*/) {
        return {Root ? (s.scaled_yy() * s.divisor(Sample)).root() : s.scaled_yy(), s.divisor(Sample)};
    }

    /// See `SlidesSteadily`. It takes what `PivotFrames` declines, such as very wide frames and 64-bit times.
    static MULLION_NOINLINE bool slide(const Cell* cells, std::size_t width, std::size_t count, double* out,
                                       Memory* memory) {
        if (width < 2) return false;
        const std::size_t step = std::min(count, width * divide_up(256, width));  // Which stays in the nearest cache.
        Buffer<double> room(4 * step, memory);
        const typename SquaresOf<Cell>::Halves halves{&room[0], &room[step], &room[2 * step], &room[3 * step]};
        for (std::size_t first = 0; first < count; first += step) {
            const std::size_t rows = std::min(step, count - first);
            for (std::size_t at = 0; at < rows; at += width)
                SquaresOf<Cell>::sum_halves(cells + first + at, width, std::min(width, rows - at), halves, at);
            const bool centred = with_wide_vectors([=, results = out + first] {
                std::int64_t strays = 0;
                in_lanes(rows, [&strays, halves, results, size = static_cast<double>(width)](std::size_t i) {
                    const State s{size, Cell(), halves.sums_before[i] + halves.sums_after[i],
                                  halves.squares_before[i] + halves.squares_after[i]};
                    strays |= SquaresOf<Cell>::off_centre(s) ? -1 : 0;
                    results[i] = variance(s);
                });
                return strays == 0;
            });
            if (!centred) return false;
            if (Root) take_square_roots(out + first, rows);
        }
        return true;
    }

private:
    static MULLION_INLINE double variance(const State& s) {
        // NaN for a lone infinity too.
        const double spread = s.count * s.squares - s.sum * s.sum + static_cast<double>(s.pivot) * 0;
        // Squares that underflow make no difference to the variance, but all the difference to its root.
        // That gives NaN, made of bits since a choice between doubles would not vectorise.
        const auto when = [](bool condition) { return condition ? ~std::uint64_t{0} : 0; };
        const std::uint64_t lost = when(Root) & when(s.squares < 0x1p-1000) & when(s.squares > 0);
        return (spread + std::bit_cast<double>(lost >> 1)) / (s.count * (Sample ? s.count - 1 : s.count));
    }
};

/// The second to fourth central moments, by Pébay's update, with the mean measured from a pivot, one of the values.
template <class Cell>
struct MomentsOf {
    struct State {
        double count;
        Cell pivot;
        double mean, m2, m3, m4;
    };

    /// `x * 0` is NaN for an infinity, as its moments are.
    static State lift(Cell x) { return {1, x, 0, static_cast<double>(x) * 0, 0, 0}; }

    static State combine(const State& a, const State& b) {
        const double count = a.count + b.count;
        const double p = a.count / count;
        const double q = b.count / count;
        const double d = difference(b.pivot, a.pivot) + (b.mean - a.mean);
        const double added = d * d * a.count * q;
        return {count,
                a.pivot,
                a.mean + d * q,
                a.m2 + b.m2 + unless_underflowed(added, d),
                a.m3 + b.m3 + added * d * (p - q) + 3 * d * (p * b.m2 - q * a.m2),
                a.m4 + b.m4 + added * d * d * (p * p - p * q + q * q) + 6 * d * d * (p * p * b.m2 + q * q * a.m2) +
                    4 * d * (p * b.m3 - q * a.m3)};
    }

    static bool all_equal(const State& s) { return s.m2 == 0; }
};

template <class Cell>
struct SkewnessOf : MomentsOf<Cell> {
    static std::optional<double> finish(const typename MomentsOf<Cell>::State& s) {
        if (MomentsOf<Cell>::all_equal(s)) return std::nullopt;
        const double per_deviation = std::sqrt(s.count / s.m2);
        return if_in_range(s.m2 / per_deviation + std::abs(s.m3), s.m3 / s.m2 * per_deviation);
    }
};

template <class Cell>
struct KurtosisOf : MomentsOf<Cell> {
    static std::optional<double> finish(const typename MomentsOf<Cell>::State& s) {
        if (MomentsOf<Cell>::all_equal(s)) return std::nullopt;
        return if_in_range(s.m4, s.m4 / s.m2 * s.count / s.m2 - 3);
    }
};

using Squares = SquaresOf<double>;
using VarSamp = Variance<true, false>;
using VarPop = Variance<false, false>;
using StddevSamp = Variance<true, true>;
using StddevPop = Variance<false, true>;
using Moments = MomentsOf<double>;
using Skewness = SkewnessOf<double>;
using Kurtosis = KurtosisOf<double>;

template <bool Sample, bool Root, class C>
auto variance_call(std::string_view name, C&& column) {
    return detail::statistic_call<ExactCell>(name, Variance<Sample, Root, ExactCellOf<C>>(), std::forward<C>(column));
}

}  // namespace detail

/// The sample variance: null for one value, and exactly 0 for equal ones.
template <class C>
[[nodiscard]] auto var_samp(C&& column) {
    return detail::variance_call<true, false>("var_samp", std::forward<C>(column));
}

/// The population variance.
template <class C>
[[nodiscard]] auto var_pop(C&& column) {
    return detail::variance_call<false, false>("var_pop", std::forward<C>(column));
}

/// The square root of `var_samp`.
template <class C>
[[nodiscard]] auto stddev_samp(C&& column) {
    return detail::variance_call<true, true>("stddev_samp", std::forward<C>(column));
}

/// The square root of `var_pop`.
template <class C>
[[nodiscard]] auto stddev_pop(C&& column) {
    return detail::variance_call<false, true>("stddev_pop", std::forward<C>(column));
}

/// The population skewness, as Spark's. Null if the values are all equal.
template <class C>
[[nodiscard]] auto skewness(C&& column) {
    return detail::statistic_call<detail::ExactCell>("skewness", detail::SkewnessOf<detail::ExactCellOf<C>>(),
                                                     std::forward<C>(column));
}

/// The population excess kurtosis, as Spark's. Null if the values are all equal.
template <class C>
[[nodiscard]] auto kurtosis(C&& column) {
    return detail::statistic_call<detail::ExactCell>("kurtosis", detail::KurtosisOf<detail::ExactCellOf<C>>(),
                                                     std::forward<C>(column));
}

}  // namespace mullion
