// Keeps each row's frame sorted by a second order, for the functions that count or pick rows in it.
#pragma once

#include <mullion/algorithms/indexed_frame.hpp>
#include <mullion/algorithms/moving_frame.hpp>
#include <mullion/algorithms/no_row.hpp>
#include <mullion/algorithms/rank_set.hpp>
#include <mullion/algorithms/reach.hpp>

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

/// Puts a `Question` to the frame of each row of a slab's output, in O(log w) a row. Threads may call its members:
///
///     Question(ranked_rows, memory, settings...)   for the frames within those rows, which include the askers' own
///     pose(block, frames, operands)                writes each row's operand
///     answer(items, operand)                       where `items` has the `nth` and `count_below` of a `RankSet` of the
///     frame
///
/// An operand of `no_row` is its own answer.
template <class Question>
class OrderedFrames {
public:
    /// `ordinals` has one for each row of `selection`, and `answers` room for each row of the output.
    OrderedFrames(Slab& slab, const FrameRule& rule, const Selection& selection, const Ordinal* ordinals, Row* answers)
        : slab_(slab),
          bounded_(rule.bounded()),
          finder_(slab, rule),
          selection_(selection),
          ordinals_(ordinals),
          answers_(answers) {}

    void ask(const auto&... settings) const {
        Context& context = slab_.context;
        if (bounded_ && finder_.motion() <= Motion::advancing) {
            return for_each_reach(context, finder_, selection_, slab_.output, [&](Context& worker, Reach reach) {
                const RankedRows ranked(worker, ordinals_, reach.selected);
                slide(worker, reach.rows, ranked, Question(ranked, worker.scratch(), settings...));
            });
        }
        const RankedRows all(context, ordinals_, {0, selection_.count()});
        const Question question(all, context.scratch(), settings...);
        if (finder_.motion() != Motion::arbitrary) return slide(context, slab_.output, all, question);
        const WaveletMatrix index = IndexedFrame::make_index(all.ranked, context.scratch());
        slab_.for_each_block([&](Context& worker, Interval block) {
            const Frames frames = finder_.find(block, selection_, worker.scratch());
            Row* operands = answers_ + (block.first - slab_.output.first);
            question.pose(block, frames, operands);
            for (std::size_t i = 0; i < block.size(); ++i)
                settle(question, IndexedFrame{index, frames, i}, operands[i]);
        });
    }

private:
    static MULLION_INLINE void settle(const Question& question, const auto& items, Row& operand) {
        if (operand != no_row) operand = question.answer(items, operand);
    }

    MULLION_NOINLINE void slide(Context& worker, Interval rows, const RankedRows& within,
                                const Question& question) const {
        Memory* memory = worker.scratch();
        MovingFrame frame(RankSet(within.ranked.row_of_item.size(), memory), within.ranked, within.first, false,
                          memory);
        Interval held;
        for (std::size_t at = rows.first; at < rows.last; at += worker.tuning.block_rows) {
            const Interval block{at, std::min(at + worker.tuning.block_rows, rows.last)};
            const Frames frames = finder_.find(block, selection_, memory);
            Row* operands = answers_ + (at - slab_.output.first);
            question.pose(block, frames, operands);
            if (frames.ranges() == 1 && finder_.motion() <= Motion::advancing) {
                if (at == rows.first) held = {frames.begins(0)[0], frames.begins(0)[0]};
                held =
                    with_wide_vectors([&] { return advance(frame.tally, held, within, question, frames, operands); });
                continue;
            }
            for (std::size_t i = 0; i < block.size(); ++i) {
                frame.move_to(frames, i);
                settle(question, frame.tally, operands[i]);
            }
        }
    }

    /// The usual case, frames of one range that never step back, in a loop with nothing else to decide. `set` has the
    /// rows `held`, and it returns those that it has afterwards.
    static MULLION_INLINE Interval advance(RankSet& set, Interval held, const RankedRows& within,
                                           const Question& question, const Frames& frames, Row* operands) {
        const Row* items = within.ranked.item_of_row.data();
        const Row* begins = frames.begins(0);
        const Row* ends = frames.ends(0);
        const std::size_t first = within.first;
        for (std::size_t i = 0, count = frames.rows(); i < count; ++i) {
            while (held.last < ends[i]) set.add(items[held.last++ - first]);
            while (held.first < begins[i]) set.remove(items[held.first++ - first]);
            settle(question, set, operands[i]);
        }
        return held;
    }

    const Slab& slab_;
    bool bounded_;
    FrameFinder finder_;
    const Selection& selection_;
    const Ordinal* ordinals_;
    Row* answers_;
};

}  // namespace mullion::detail
