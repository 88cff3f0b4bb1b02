// Runs the functions that keep the values of a moving frame in a structure: quantiles, the mode and distinct
// aggregates.
#pragma once

#include <mullion/algorithms/frame_aggregate.hpp>
#include <mullion/algorithms/moving_frame.hpp>
#include <mullion/algorithms/ranked_values.hpp>
#include <mullion/algorithms/reach.hpp>
#include <mullion/algorithms/sorted_windows.hpp>

#include <algorithm>

namespace mullion::detail {

/// A `Method` describes one such function:
///
///     Cell, Result                      of its argument and its result
///     counts, merges_ties               whether an empty frame gives 0, and whether equal values are one item
///     tally(values, memory)             an empty structure with `add(item)` and `remove(item)`
///     finish(tally, size, values, out)  writes the result and returns whether it is a value
///
/// It may `check()` its parameters. For frames that jump about it may offer `indexes(settings)`, `make_index(ranked,
/// memory)`, and `finish(index, frames, i, values, out)`.
/// One that needs only an item and the next, at a point that the frame's size decides, may offer `point_among(size)`
/// and `value_at(point, nth)`.
template <class Method>
class TallyFunction final : public FunctionOf<typename Method::Result> {
    using Cell = typename Method::Cell;
    using Result = typename Method::Result;
    static constexpr bool has_index = requires(const CallSettings& settings) { Method::indexes(settings); };
    static constexpr bool has_point = requires(const Method& method) { method.point_among(1); };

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
        const Input input{slab, slab.begin_writing(), selection, finder, loaded.cells};

        if (settings_.frame.bounded() && finder.motion() <= Motion::advancing) return by_reaches(input);

        const Interval all{0, selection.count()};
        const RankedValues ranked = rank(slab.context, input, all);
        if constexpr (has_index) {
            if (finder.motion() == Motion::arbitrary && Method::indexes(settings_)) return look_up(input, ranked);
        }
        // Each further thread would need a tally of its own, and would have to fill it with the rows before its own.
        slide(slab.context, input, {slab.output, all}, ranked);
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
        Slab& slab;
        Slab::Writing writing;
        const Selection& selection;
        const FrameFinder& finder;
        const Cell* cells;
    };

    /// Ranking only what a block can reach keeps the sort and the tally in cache.
    void by_reaches(const Input& input) {
        Interval rest = input.slab.output;
        const auto tally_up_to = [&](std::size_t last) {
            for_each_reach(
                input.slab.context, input.finder, input.selection, {rest.first, last},
                [&](Context& worker, Reach span) { slide(worker, input, span, rank(worker, input, span.selected)); });
        };
        if constexpr (has_point) {
            const std::optional<FixedFrame> fixed = input.finder.fixed(Selection(input.slab.size()));
            if (fixed && fixed->width() <= SortedWindows::widest && fixed->width() >= settings_.min_periods &&
                !settings_.distinct) {
                input.slab.for_each_partition(input.slab.output, [&](Interval partition, Interval part) {
                    for_each_full_run(*fixed, input.selection, fixed->whole_within(partition, part), [&](Interval run) {
                        if (run.size() < std::max(SortedWindows::lanes * fixed->width(), input.slab.block_rows / 8))
                            return;
                        tally_up_to(run.first);
                        by_sorted_windows(input, *fixed, run);
                        rest.first = run.last;
                    });
                });
            }
        }
        tally_up_to(rest.last);
    }

    MULLION_NOINLINE void by_sorted_windows(const Input& input, FixedFrame frame, Interval rows) {
        const std::size_t width = frame.width();
        const auto point = method_.point_among(width);
        const std::size_t parts = divide_up(rows.size(), SortedWindows::frames_at_once(width));
        input.slab.context.for_each_part(rows, divide_up(rows.size(), parts), [&](Context& worker, Interval part) {
            const Interval span{input.selection.rank(part.first - frame.before),
                                input.selection.rank(part.last + frame.after)};
            const RankedValues ranked = rank(worker, input, span);
            const ItemValues<Cell> values = ranked.values(input.cells + span.first);
            const SortedWindows windows(ranked.item_of_row.data(), part.size(), width, point.below, worker.scratch());
            this->output.write(worker, input.writing, part, [&](Result* out, std::uint8_t* /*valid*/) {
                windows.for_each_frame([=](std::size_t i, Row item, Row next) {
                    out[i] =
                        Method::value_at(point, [&](std::size_t k) { return values[k == point.below ? item : next]; });
                });
            });
        });
    }

    RankedValues rank(Context& context, const Input& input, Interval rows) const {
        return {context, input.cells + rows.first, rows.size(), Method::merges_ties || settings_.distinct};
    }

    MULLION_NOINLINE void slide(Context& worker, const Input& input, Reach span, const RankedValues& ranked) {
        Memory* memory = worker.scratch();
        const ItemValues<Cell> values = ranked.values(input.cells + span.selected.first);
        MovingFrame frame(method_.tally(values, memory), ranked, span.selected.first, settings_.distinct, memory);
        const bool arbitrary = input.finder.motion() == Motion::arbitrary;
        const std::size_t step = arbitrary ? span.rows.size() : worker.tuning.block_rows;
        for (std::size_t at = span.rows.first; at < span.rows.last; at += step) {
            const Interval block{at, std::min(at + step, span.rows.last)};
            const Frames frames = input.finder.find(block, input.selection, memory);
            const Buffer<Row> tour =
                arbitrary ? detail::tour_of(frames, settings_.frame.exclude >= Exclude::group, memory) : Buffer<Row>();
            this->output.write(worker, input.writing, block, [&](Result* out, std::uint8_t* valid) {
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
        const auto index = method_.make_index(ranked, input.slab.context.scratch());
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
