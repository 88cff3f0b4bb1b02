// Runs the functions that keep the values of a moving frame in a structure: quantiles, the mode and distinct
// aggregates.
#pragma once

#include <mullion/evaluate/aggregate_function.hpp>
#include <mullion/evaluate/ranked_values.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace mullion::detail {

/// The order in which to visit frames that jump about so that the edges travel least: Mo's algorithm. The edges move
/// O(n^1.5) rows in all, or O(n^1.67) when whole peer groups are excluded.
inline Buffer<Row> shortest_tour(const Frames& frames, bool wide_holes, Memory* memory) {
    const auto rows = static_cast<double>(frames.rows());
    const auto band = static_cast<Row>(wide_holes ? std::cbrt(rows * rows) : std::sqrt(rows)) + 1;
    const std::size_t last = frames.ranges() - 1;
    const auto place = [&](Row i) {
        const Row hole_begin = wide_holes ? frames.ends(0)[i] / band : 0;
        const Row hole_end = wide_holes ? frames.begins(last)[i] / band : 0;
        return std::array{hole_begin, hole_end, frames.begins(0)[i] / band, frames.ends(last)[i]};
    };
    Buffer<Row> tour(frames.rows(), memory);
    std::iota(tour.begin(), tour.end(), Row{0});
    std::sort(tour.begin(), tour.end(), [&](Row a, Row b) { return place(a) < place(b); });
    return tour;
}

/// Keeps a tally equal to a frame by adding and removing the rows in which one frame differs from the last.
template <class Tally>
class MovingFrame {
public:
    Tally tally;

    /// If `distinct`, the tally is given an item only once however many rows have it.
    MovingFrame(Tally empty, const RankedValues& ranked, bool distinct, Memory* memory)
        : tally(std::move(empty)),
          items_(ranked.item_of_row.data()),
          repeats_(distinct ? ranked.row_of_item.size() : 0, 0, memory) {}

    /// How many items the tally holds.
    [[nodiscard]] std::size_t size() const { return size_; }

    MULLION_INLINE void move_to(const Frames& frames, std::size_t i) {
        if (frames.ranges() > 1) return move_with_hole(frames, i);
        move_outer(frames.range(0, i));
    }

private:
    template <bool adding>
    MULLION_INLINE void change(std::size_t first, std::size_t last) {
        for (; first < last; ++first) {
            const Row item = items_[first];
            if constexpr (adding) {
                if (!repeats_.empty() && repeats_[item]++ > 0) continue;
                tally.add(item);
                ++size_;
            } else {
                if (!repeats_.empty() && --repeats_[item] > 0) continue;
                tally.remove(item);
                --size_;
            }
        }
    }

    /// Adds or removes the rows of `rows` that are not in `except`.
    template <bool adding>
    MULLION_INLINE void change(Interval rows, Interval except) {
        change<adding>(rows.first, std::min(rows.last, except.first));
        change<adding>(std::max(rows.first, except.last), rows.last);
    }

    MULLION_INLINE void move_outer(Interval outer) {
        change<true>(outer, outer_);
        change<false>(outer_, outer);
        outer_ = outer;
    }

    /// In this sequence no row is ever added twice, or removed while absent.
    MULLION_NOINLINE void move_with_hole(const Frames& frames, std::size_t i) {
        const Interval hole{frames.ends(0)[i], frames.begins(2)[i]};
        change<false>(own_.first, own_.last);
        change<true>(hole_, hole);
        move_outer({frames.begins(0)[i], frames.ends(2)[i]});
        change<false>(hole, hole_);
        hole_ = hole;
        own_ = frames.range(1, i);
        change<true>(own_.first, own_.last);
    }

    const Row* items_;
    Buffer<Row> repeats_;
    std::size_t size_ = 0;
    Interval outer_;
    Interval hole_;
    Interval own_;
};

/// A `Method` describes one such function:
///
///     Cell, Result                      of its argument and its result
///     counts, merges_ties               whether an empty frame gives 0, and whether equal values are one item
///     tally(values, memory)             an empty structure with `add(item)` and `remove(item)`
///     finish(tally, size, values, out)  writes the result and returns whether it is a value
///
/// It may `check()` its parameters. For frames that jump about it may offer `indexes(setup)`, `index(ranked, memory)`,
/// and `finish(index, frames, i, values, out)`.
template <class Method>
class TallyFunction final : public FunctionOf<typename Method::Result> {
    using Cell = typename Method::Cell;
    using Result = typename Method::Result;
    static constexpr bool has_index = requires(const Setup& setup) { Method::indexes(setup); };

public:
    TallyFunction(const Setup& setup, Method method, const Source<Cell>& source)
        : FunctionOf<Result>(setup.frame), setup_(setup), method_(std::move(method)), source_(source) {
        if constexpr (requires { method_.check(); }) method_.check();
    }

    void evaluate(Slab& slab) override {
        const Selection selection = slab.select({setup_.filter, &source_});
        const Loaded<Cell> loaded = slab.load(source_, selection);
        const RankedValues ranked(slab.context, loaded.cells, selection.count(),
                                  Method::merges_ties || setup_.distinct);
        const ItemValues<Cell> values{loaded.cells, ranked.row_of_item.data(), ranked.row_of_item.size()};
        const FrameFinder finder(slab, setup_.frame);

        if constexpr (has_index) {
            if (finder.arbitrary() && Method::indexes(setup_)) {
                const auto index = method_.index(ranked, slab.context.scratch());
                return this->output.fill(slab, [&](Context& worker, Interval block, Result* out, std::uint8_t* valid) {
                    const Frames frames = finder.find(block, selection, worker.scratch());
                    for (std::size_t i = 0; i < block.size(); ++i) {
                        conclude<Method::counts>(frames.size(i), setup_.min_periods, out[i], valid[i],
                                                 [&] { return method_.finish(index, frames, i, values, out[i]); });
                    }
                });
            }
        }

        // A tally is exact, so each thread can build its own for one share of the rows.
        const std::size_t shares = slab.context.threads_for(slab.output.size());
        slab.context.for_each_task(shares, slab.output.size(), [&](Context& worker, std::size_t index) {
            Memory* memory = worker.scratch();
            MovingFrame frame(method_.tally(values, memory), ranked, setup_.distinct, memory);
            const Interval share = share_of(slab.output.size(), shares, index);
            const std::size_t step = finder.arbitrary() ? share.size() : worker.tuning.block_rows;
            for (std::size_t at = share.first; at < share.last; at += step) {
                const Interval block{slab.output.first + at, slab.output.first + std::min(at + step, share.last)};
                const Frames frames = finder.find(block, selection, memory);
                const Buffer<Row> tour = finder.arbitrary()
                                             ? shortest_tour(frames, setup_.frame.exclude >= Exclude::group, memory)
                                             : Buffer<Row>();
                this->output.write(
                    worker, slab.rows.part(block.first, block.size()), [&](Result* out, std::uint8_t* valid) {
                        for (std::size_t stop = 0; stop < block.size(); ++stop) {
                            const std::size_t i = tour.empty() ? stop : tour[stop];
                            frame.move_to(frames, i);
                            conclude<Method::counts>(frames.size(i), setup_.min_periods, out[i], valid[i], [&] {
                                return method_.finish(frame.tally, frame.size(), values, out[i]);
                            });
                        }
                    });
            }
        });
    }

    [[nodiscard]] std::string_view algorithm() const override {
        if (!setup_.frame.arbitrary()) return "sliding tally";
        if constexpr (has_index) {
            if (Method::indexes(setup_)) return "wavelet matrix";
        }
        return "tally over reordered frames";
    }

private:
    Setup setup_;
    Method method_;
    const Source<Cell>& source_;
};

}  // namespace mullion::detail
