// Keeps each row's frame sorted by a second order, for the functions that count or pick rows in it.
#pragma once

#include <mullion/algorithms/indexed_frame.hpp>
#include <mullion/algorithms/moving_frame.hpp>
#include <mullion/algorithms/rank_set.hpp>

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
        const std::size_t share_rows = divide_up(slab_.output.size(), context.threads_for(slab_.output.size()));
        if (bounded_ && finder_.motion() <= Motion::advancing) {
            return context.for_each_part(slab_.output, share_rows, [&](Context& worker, Interval share) {
                while (share.size() > 0) share.first = ask_some(worker, question, share);
            });
        }
        const RankedRows all(context, ordinals_, {0, selection_.count()});
        const auto answer = question.about(all, context.scratch());
        if (finder_.motion() != Motion::arbitrary) {
            return context.for_each_part(slab_.output, share_rows,
                                         [&](Context& worker, Interval share) { slide(worker, share, all, answer); });
        }
        const WaveletMatrix index = IndexedFrame::index(all.ranked, context.scratch());
        slab_.for_each_block([&](Context& worker, Interval block) {
            const Frames frames = finder_.find(block, selection_, worker.scratch());
            for (std::size_t i = 0; i < block.size(); ++i) answer(block.first + i, frames, i, IndexedFrame{index, frames, i});
        });
    }

private:
    /// Ranks only what the first few of `rows` can reach, which stays in cache, and returns where those rows end. It
    /// takes enough of them that at most half as many more are ranked.
    std::size_t ask_some(Context& worker, const Question& question, Interval rows) const {
        const std::size_t begin = reach_of(worker, rows.first).first;
        for (std::size_t size = worker.tuning.block_rows / 2 + 1;; size *= 2) {
            const std::size_t last = std::min(rows.last, rows.first + size);
            const Interval reach{begin, reach_of(worker, last - 1).last};
            if (last < rows.last && reach.size() > size + size / 2) continue;
            const RankedRows ranked(worker, ordinals_, reach);
            slide(worker, {rows.first, last}, ranked, question.about(ranked, worker.scratch()));
            return last;
        }
    }

    /// The least run of selected rows that holds the row at `position` and its frame.
    [[nodiscard]] Interval reach_of(Context& worker, std::size_t position) const {
        const Frames frames = finder_.find({position, position + 1}, selection_, worker.scratch());
        return {std::min(frames.begins(0)[0], selection_.rank(position)),
                std::max(frames.ends(frames.ranges() - 1)[0], selection_.rank(position + 1))};
    }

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
