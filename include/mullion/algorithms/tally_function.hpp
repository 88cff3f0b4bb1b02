// Runs the functions that keep the values of a moving frame in a structure: quantiles, the mode and distinct
// aggregates.
#pragma once

#include <mullion/algorithms/frame_aggregate.hpp>
#include <mullion/algorithms/moving_frame.hpp>
#include <mullion/algorithms/ranked_values.hpp>

#include <algorithm>

namespace mullion::detail {

/// Some rows, and the selected rows that their frames hold.
struct Stretch {
    Interval rows;
    Interval reach;
};

/// The first of `rows`, enough of them that their advancing frames reach at most half as far again.
inline Stretch next_stretch(Context& worker, const FrameFinder& finder, const Selection& selection, Interval rows) {
    const auto frame_of = [&](std::size_t row) {
        const Frames frames = finder.find({row, row + 1}, selection, worker.scratch());
        return Interval{frames.begins(0)[0], frames.ends(frames.ranges() - 1)[0]};
    };
    const std::size_t begin = frame_of(rows.first).first;
    for (std::size_t size = worker.tuning.block_rows / 2 + 1;; size *= 2) {
        const std::size_t last = std::min(rows.last, rows.first + size);
        const Interval reach{begin, frame_of(last - 1).last};
        if (last == rows.last || reach.size() <= size + size / 2) return {{rows.first, last}, reach};
    }
}

/// A `Method` describes one such function:
///
///     Cell, Result                      of its argument and its result
///     counts, merges_ties               whether an empty frame gives 0, and whether equal values are one item
///     tally(values, memory)             an empty structure with `add(item)` and `remove(item)`
///     finish(tally, size, values, out)  writes the result and returns whether it is a value
///
/// It may `check()` its parameters. For frames that jump about it may offer `indexes(settings)`, `index(ranked,
/// memory)`, and `finish(index, frames, i, values, out)`.
template <class Method>
class TallyFunction final : public FunctionOf<typename Method::Result> {
    using Cell = typename Method::Cell;
    using Result = typename Method::Result;
    static constexpr bool has_index = requires(const CallSettings& settings) { Method::indexes(settings); };

public:
    TallyFunction(const CallSettings& settings, Method method, const Source<Cell>& source)
        : FunctionOf<Result>(settings.frame), settings_(settings), method_(std::move(method)), source_(source) {
        if constexpr (requires { method_.check(); }) method_.check();
        this->carry(source);
        this->carry(settings.filter);
    }

    void evaluate(Slab& slab) override {
        const Selection selection = slab.select({settings_.filter, &source_});
        const Loaded<Cell> loaded = slab.load(source_, selection);
        const FrameFinder finder(slab, settings_.frame);
        const Input input{slab, selection, finder, loaded.cells};

        // Ranking only what a stretch of rows can reach keeps the sort and the tally in the first-level cache.
        if (settings_.frame.bounded() && finder.motion() <= Motion::advancing) {
            return for_each_share(slab, [&](Context& worker, Interval share) {
                while (share.first < share.last) {
                    const Stretch stretch = next_stretch(worker, finder, selection, share);
                    slide(worker, input, stretch, rank(worker, input, stretch.reach));
                    share.first = stretch.rows.last;
                }
            });
        }
        const Interval all{0, selection.count()};
        const RankedValues ranked = rank(slab.context, input, all);
        if constexpr (has_index) {
            if (finder.motion() == Motion::arbitrary && Method::indexes(settings_)) return look_up(input, ranked);
        }
        for_each_share(slab, [&](Context& worker, Interval share) { slide(worker, input, {share, all}, ranked); });
    }

    [[nodiscard]] std::string_view algorithm() const override {
        if (!settings_.frame.arbitrary()) return "sliding tally";
        if constexpr (has_index) {
            if (Method::indexes(settings_)) return "wavelet matrix";
        }
        return "tally over reordered frames";
    }

private:
    struct Input {
        const Slab& slab;
        const Selection& selection;
        const FrameFinder& finder;
        const Cell* cells;
    };

    /// A tally is exact, so each thread can build its own for one share of the rows.
    static void for_each_share(const Slab& slab, FunctionRef<void(Context&, Interval)> visit) {
        const std::size_t size = slab.output.size();
        slab.context.for_each_part(slab.output, divide_up(size, slab.context.threads_for(size)), visit);
    }

    RankedValues rank(Context& context, const Input& input, Interval rows) const {
        return {context, input.cells + rows.first, rows.size(), Method::merges_ties || settings_.distinct};
    }

    MULLION_NOINLINE void slide(Context& worker, const Input& input, Stretch stretch, const RankedValues& ranked) {
        Memory* memory = worker.scratch();
        const ItemValues<Cell> values = ranked.values(input.cells + stretch.reach.first);
        MovingFrame frame(method_.tally(values, memory), ranked, stretch.reach.first, settings_.distinct, memory);
        const bool arbitrary = input.finder.motion() == Motion::arbitrary;
        const std::size_t step = arbitrary ? stretch.rows.size() : worker.tuning.block_rows;
        for (std::size_t at = stretch.rows.first; at < stretch.rows.last; at += step) {
            const Interval block{at, std::min(at + step, stretch.rows.last)};
            const Frames frames = input.finder.find(block, input.selection, memory);
            const Buffer<Row> tour =
                arbitrary ? frame.tour(frames, settings_.frame.exclude >= Exclude::group, memory) : Buffer<Row>();
            this->output.write(worker, input.slab, block, [&](Result* out, std::uint8_t* valid) {
                for (std::size_t stop = 0; stop < block.size(); ++stop) {
                    const std::size_t i = arbitrary ? tour[stop] : stop;
                    frame.move_to(frames, i);
                    if (enough_rows<Method::counts>(frames.size(i), settings_.min_periods, out[i], valid[i]) &&
                        !method_.finish(frame.tally, frame.size(), values, out[i]))
                        valid[i] = 0;
                }
            });
        }
    }

    void look_up(const Input& input, const RankedValues& ranked) {
        const ItemValues<Cell> values = ranked.values(input.cells);
        const auto index = method_.index(ranked, input.slab.context.scratch());
        this->output.fill(input.slab, [&](Context& worker, Interval block, Result* out, std::uint8_t* valid) {
            const Frames frames = input.finder.find(block, input.selection, worker.scratch());
            for (std::size_t i = 0; i < block.size(); ++i) {
                if (enough_rows<Method::counts>(frames.size(i), settings_.min_periods, out[i], valid[i]) &&
                    !method_.finish(index, frames, i, values, out[i]))
                    valid[i] = 0;
            }
        });
    }

    CallSettings settings_;
    Method method_;
    const Source<Cell>& source_;
};

}  // namespace mullion::detail
