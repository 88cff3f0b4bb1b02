// Keeps each row's frame sorted by a second order, for the functions that count or pick rows in it.
#pragma once

#include <mullion/algorithms/indexed_frame.hpp>
#include <mullion/algorithms/moving_frame.hpp>
#include <mullion/algorithms/rank_set.hpp>
#include <mullion/algorithms/stretches.hpp>

#include <algorithm>

namespace mullion::detail {

/// A run of the selected rows, from number `first`, ranked by their ordinals. Tied rows keep window order.
struct RankedRows {
    std::size_t first;
    const Ordinal* ordinals;
    RankedValues ranked;

    RankedRows(Context& context, const Ordinal* all, Interval rows)
        : first(rows.first), ordinals(all + first), ranked(context, ordinals, rows.size(), false) {}
};

/// Puts a `Question` to the frame of each row of a slab's output, in O(log w) a row. A question has
///
///     about(ranked_rows, memory)   an answerer for the frames within those rows, which include the askers' own
///
/// and the answerer is called, from any thread, with `(position, frames, i, items)`. The frame is number `i` of
/// `frames`, and `items` has the `nth` and `count_below` of a `RankSet` of its items.
template <class Question>
class OrderedFrames {
public:
    /// `ordinals` has one for each row of `selection`.
    OrderedFrames(Slab& slab, const FrameRule& rule, const Selection& selection, const Ordinal* ordinals)
        : slab_(slab), bounded_(rule.bounded()), finder_(slab, rule), selection_(selection), ordinals_(ordinals) {}

    void ask(const Question& question) const {
        Context& context = slab_.context;
        if (bounded_ && finder_.motion() <= Motion::advancing) {
            return for_each_stretch(context, finder_, selection_, slab_.output, [&](Context& worker, Stretch stretch) {
                const RankedRows ranked(worker, ordinals_, stretch.reach);
                slide(worker, stretch.rows, ranked, question.about(ranked, worker.scratch()));
            });
        }
        const RankedRows all(context, ordinals_, {0, selection_.count()});
        const auto answer = question.about(all, context.scratch());
        if (finder_.motion() != Motion::arbitrary) return slide(context, slab_.output, all, answer);
        const WaveletMatrix index = IndexedFrame::index(all.ranked, context.scratch());
        slab_.for_each_block([&](Context& worker, Interval block) {
            const Frames frames = finder_.find(block, selection_, worker.scratch());
            for (std::size_t i = 0; i < block.size(); ++i)
                answer(block.first + i, frames, i, IndexedFrame{index, frames, i});
        });
    }

private:
    template <class Answer>
    MULLION_NOINLINE void slide(Context& worker, Interval rows, const RankedRows& reach, const Answer& answer) const {
        Memory* memory = worker.scratch();
        MovingFrame frame(RankSet(reach.ranked.row_of_item.size(), memory), reach.ranked, reach.first, false, memory);
        for (std::size_t at = rows.first; at < rows.last; at += worker.tuning.block_rows) {
            const Interval block{at, std::min(at + worker.tuning.block_rows, rows.last)};
            const Frames frames = finder_.find(block, selection_, memory);
            with_wide_vectors([block, &frame, &frames, &answer] {
                for (std::size_t i = 0; i < block.size(); ++i) {
                    frame.move_to(frames, i);
                    answer(block.first + i, frames, i, frame.tally);
                }
            });
        }
    }

    const Slab& slab_;
    bool bounded_;
    FrameFinder finder_;
    const Selection& selection_;
    const Ordinal* ordinals_;
};

}  // namespace mullion::detail
