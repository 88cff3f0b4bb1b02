// Variances and regressions over frames of one width, from plain sums, with a group of frames in each vector lane.
#pragma once

#include <mullion/algorithms/doubles.hpp>
#include <mullion/sweep/frame_finder.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>

namespace mullion::detail {

/// A pivot is off centre if the square of the sum of the distances from it is more than this, times their number, times
/// the sum of their squares. It is then ten deviations from the mean, and two digits of the squares would cancel.
inline constexpr double centred_limit = 0.99;

/// A frame's sums of the distances of `y` and `x` from their pivots, and of the products of those distances.
struct PivotSums {
    Doubles count, y, yy, x, xx, xy;

    /// The sums of the products of the distances from the means, times `count`.
    [[nodiscard]] MULLION_INLINE Doubles scaled_yy() const { return count * yy - y * y; }
    [[nodiscard]] MULLION_INLINE Doubles scaled_xx() const { return count * xx - x * x; }
    [[nodiscard]] MULLION_INLINE Doubles scaled_xy() const { return count * xy - x * y; }

    /// What turns one of those into a variance or a covariance.
    [[nodiscard]] MULLION_INLINE Doubles divisor(bool sample) const {
        return count * (sample ? count - Doubles::all(1) : count);
    }
};

struct Pivots {
    Doubles y, x;
};

/// A result, which is null if its denominator is 0.
struct Ratio {
    Doubles numerator, denominator;
};

/// Any `width` frames in a row share one row, whose values can be their pivots. So each is a suffix of one run of
/// `width` rows and a prefix of the next, as in `slide_fixed_frames`, and its sums take additions alone:
///
///     rows       a b c | d e f | g h i
///     lane 0     abc  bc+d  c+de        from the pivot c
///     lane 1     def  ef+g  f+gh        from the pivot f
///
/// A row that does not count, or lies outside the partition, weighs 0, and holds a nearby value in case it is a pivot.
class PivotFrames {
public:
    /// The rows from the start of the first of `count` frames, which fill whole turns of a run in each lane.
    struct Turns {
        std::size_t width, count;
        double least;           ///< A frame of fewer rows gets null.
        const double* weights;  ///< Null if all are 1.
        const double *y, *x;
        PivotSums* sums;
        double* results;
    };

    /// An instance of `sweep`.
    using Kernel = void (*)(const Turns&);

    /// `Formula::of_sums(sums, pivots)` gives a `Ratio`. It reads `x` only if `Paired`.
    template <class Formula, bool Paired>
    static void sweep(const Turns& turns) {
        with_wide_vectors([turns] {
            for (std::size_t first = 0; first < turns.count; first += Doubles::lanes * turns.width) {
                turns.weights != nullptr ? sweep_turn<Formula, Paired, true>(turns, first)
                                         : sweep_turn<Formula, Paired, false>(turns, first);
            }
        });
    }

    PivotFrames(Kernel kernel, FixedFrame frame, const Selection& selection, std::size_t min_periods, Memory* memory)
        : kernel_(kernel), frame_(frame), selection_(selection), min_periods_(min_periods), memory_(memory) {}

    /// Writes the results of `part`, and leaves to `redo` the rows whose pivots were off centre. `columns` are `y` and
    /// perhaps `x`, in the selected rows. It declines if the frame is too wide, the rows too few, or the cells are not
    /// all `moderate`.
    template <class... Cells>
    MULLION_NOINLINE bool slide(Interval partition, Interval part, double* out, std::uint8_t* valid,
                                FunctionRef<void(Interval)> redo, const Cells*... columns) {
        const std::size_t width = frame_.width();
        if (width < 2 || width > widest || part.size() / 2 < std::max(width, fewest_rows / 2)) return false;
        const Interval reach{part.first - std::min(frame_.before, part.first - partition.first),
                             std::min(partition.last, part.last + frame_.after)};
        const Interval ranks{selection_.rank(reach.first), selection_.rank(reach.last)};
        if (ranks.size() == 0 || !(moderate(columns, ranks) && ...)) return false;

        const std::size_t turn = Doubles::lanes * width;
        const std::size_t step = turn * divide_up(rows_at_once, turn);
        const std::size_t length = step + width;
        if (room_.empty()) {
            room_ = Buffer<double>((2 + sizeof...(Cells)) * length, memory_);
            sums_ = Buffer<PivotSums>(width, memory_);
        }
        double* results = room_.data();
        double* weights = results + length;
        for (std::size_t first = part.first; first < part.last; first += step) {
            const Interval rows{first, std::min(part.last, first + step)};
            const std::size_t count = turn * divide_up(rows.size(), turn);
            const std::size_t missing = frame_.before - std::min(frame_.before, first - reach.first);
            const Interval inside{first + missing - frame_.before, std::min(reach.last, rows.last + frame_.after)};
            const bool full = selection_.rank(inside.last) - selection_.rank(inside.first) == count + width - 1;
            if (!full) weigh(missing, inside, count + width, weights);
            double* array = weights;
            const std::array values{spread(columns, ranks, full, missing, inside, count + width, array += length)...};
            kernel_({width, count, static_cast<double>(std::max<std::size_t>(min_periods_, 1)),
                     full ? nullptr : weights, values.front(), values.back(), sums_.data(), results});
            deliver(results, rows, out + (first - part.first), valid + (first - part.first), redo);
        }
        return true;
    }

private:
    static constexpr std::size_t widest = 2048;  ///< Beyond which its room, of about 350 bytes a row, leaves the cache.
    static constexpr std::size_t fewest_rows = 32;
    static constexpr std::size_t rows_at_once = 256;  ///< Which stay in the nearest cache.

    /// Two numbers that no result reaches stand for a null, and for a frame whose pivot was off centre.
    static constexpr double null = std::numeric_limits<double>::max();
    static constexpr double stray = -null;

    template <class Formula, bool Paired, bool Weighed>
    static MULLION_INLINE void sweep_turn(const Turns& turns, std::size_t first) {
        const std::size_t width = turns.width;
        const Pivots pivots{Doubles::load(turns.y + first + width - 1, width),
                            Doubles::load(turns.x + first + width - 1, width)};
        PivotSums suffix{};
        for (std::size_t i = width; i-- > 0;) {
            add_row<Paired, Weighed>(suffix, turns, first + i, pivots);
            join<Paired>(turns.sums[i], suffix);
        }
        PivotSums prefix{};
        for (std::size_t i = 1; i < width; ++i) {
            add_row<Paired, Weighed>(prefix, turns, first + width + i - 1, pivots);
            join<Paired>(turns.sums[i], turns.sums[i], prefix);
        }
        // A loop of its own, so that the roots and divisions of several frames are under way at once.
        for (std::size_t i = 0; i < width; ++i) {
            PivotSums s{};
            join<Paired>(s, turns.sums[i]);
            if constexpr (!Weighed) s.count = Doubles::all(static_cast<double>(width));
            const Doubles zero{};
            const Doubles limit = Doubles::all(centred_limit) * s.count;
            const Ratio ratio = Formula::of_sums(s, pivots);
            Doubles result = ratio.numerator / zero.if_below(ratio.denominator, ratio.denominator, Doubles::all(1));
            result = zero.if_below(ratio.denominator, result, Doubles::all(null));
            result = (limit * s.yy).if_below(s.y * s.y, Doubles::all(stray), result);
            if constexpr (Paired) result = (limit * s.xx).if_below(s.x * s.x, Doubles::all(stray), result);
            s.count.if_below(Doubles::all(turns.least), Doubles::all(null), result)
                .store(turns.results + first + i, width);
        }
    }

    template <bool Paired, bool Weighed>
    static MULLION_INLINE void add_row(PivotSums& sums, const Turns& turns, std::size_t row, const Pivots& pivots) {
        const Doubles weight = Weighed ? Doubles::load(turns.weights + row, turns.width) : Doubles::all(1);
        const Doubles y = (Doubles::load(turns.y + row, turns.width) - pivots.y) * weight;
        const Doubles x = (Doubles::load(turns.x + row, turns.width) - pivots.x) * weight;
        join<Paired>(sums, sums, PivotSums{weight, y, y * y, x, x * x, x * y});
    }

    /// Sets `total` to the sum of `parts`, but for what is not read unless `Paired`.
    template <bool Paired>
    static MULLION_INLINE void join(PivotSums& total, const auto&... parts) {
        total.count.vector = (parts.count.vector + ...);
        total.y.vector = (parts.y.vector + ...);
        total.yy.vector = (parts.yy.vector + ...);
        if constexpr (Paired) {
            total.x.vector = (parts.x.vector + ...);
            total.xx.vector = (parts.xx.vector + ...);
            total.xy.vector = (parts.xy.vector + ...);
        }
    }

    /// Whether each cell is a double exactly, and of such a size that no product of four distances leaves the range.
    template <class Cell>
    static bool moderate(const Cell* cells, Interval ranks) {
        return with_wide_vectors([first = cells + ranks.first, count = ranks.size()] {
            const auto when = [](bool condition) -> std::int64_t { return condition ? -1 : 0; };
            std::int64_t extreme = 0;
            in_lanes(count, [&](std::size_t i) {
                const double size = std::abs(static_cast<double>(first[i]));
                extreme |= ~when(size < (std::same_as<Cell, double> ? 0x1p150 : 0x1p53)) |
                           (when(size < 0x1p-150) & when(size > 0));
            });
            return extreme == 0;
        });
    }

    /// Writes `length` weights: `missing` of 0, those of the rows `inside`, and then 0 again.
    MULLION_NOINLINE void weigh(std::size_t missing, Interval inside, std::size_t length, double* out) const {
        double* own = std::fill_n(out, missing, 0.0);
        if (selection_.all()) {
            vectorised(inside.size(), [=](std::size_t i) { own[i] = 1; });
        } else {
            vectorised(inside.size(),
                       [=, flags = selection_.flags() + inside.first](std::size_t i) { own[i] = flags[i] & 1; });
        }
        std::fill(own + inside.size(), out + length, 0.0);
    }

    /// The values that go with those weights, written in `out` if need be. Each that weighs 0 repeats the one before,
    /// or the first of `ranks`.
    template <class Cell>
    MULLION_NOINLINE const double* spread(const Cell* cells, Interval ranks, [[maybe_unused]] bool full,
                                          std::size_t missing, Interval inside, std::size_t length, double* out) const {
        std::size_t rank = selection_.rank(inside.first);
        if constexpr (std::same_as<Cell, double>) {
            if (full) return cells + rank;
        }
        double* own = std::fill_n(out, missing, static_cast<double>(cells[ranks.first]));
        if (selection_.rank(inside.last) - rank == inside.size()) {
            vectorised(inside.size(), [=](std::size_t i) { own[i] = static_cast<double>(cells[rank + i]); });
        } else {
            const std::uint8_t* flags = selection_.flags() + inside.first;
            for (std::size_t i = 0; i < inside.size(); ++i) {
                rank += flags[i] & 1U;
                own[i] = static_cast<double>(cells[std::max(rank, ranks.first + 1) - 1]);
            }
        }
        std::fill(own + inside.size(), out + length, own[inside.size() - 1]);
        return out;
    }

    MULLION_NOINLINE void deliver(const double* results, Interval rows, double* out, std::uint8_t* valid,
                                  FunctionRef<void(Interval)> redo) const {
        const bool plain = with_wide_vectors([=] {
            std::int64_t marked = 0;
            in_lanes(rows.size(), [&](std::size_t i) {
                out[i] = results[i];
                marked |= std::abs(results[i]) == null ? -1 : 0;
            });
            return marked == 0;
        });
        if (plain) return;
        // Starting on a frame costs its width, so strays that lie closer than that are redone together.
        Interval strays{rows.first, rows.first};
        for (std::size_t i = 0; i < rows.size(); ++i) {
            if (std::abs(results[i]) != null) continue;
            if (results[i] == null) {
                out[i] = 0;
                valid[i] = 0;
                continue;
            }
            if (strays.size() == 0 || rows.first + i > strays.last + std::max(frame_.width(), fewest_rows)) {
                redo(strays);
                strays.first = rows.first + i;
            }
            strays.last = rows.first + i + 1;
        }
        redo(strays);
    }

    Kernel kernel_;
    FixedFrame frame_;
    const Selection& selection_;
    std::size_t min_periods_;
    Memory* memory_;
    Buffer<double> room_;
    Buffer<PivotSums> sums_;
};

}  // namespace mullion::detail
