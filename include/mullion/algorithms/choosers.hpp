// The ways in which a `PickFunction` finds its row.
#pragma once

#include <mullion/algorithms/ordered_frames.hpp>
#include <mullion/algorithms/pick_function.hpp>
#include <mullion/algorithms/second_order.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

namespace mullion::detail {

/// Row `n`, from 1, of the frame of row `i`.
inline Row nth_in_frame(const Frames& frames, std::size_t i, std::size_t n) {
    for (std::size_t index = 0; index < frames.ranges() && n > 0; ++index) {
        const Interval range = frames.range(index, i);
        if (n <= range.size()) return static_cast<Row>(range.first + n - 1);
        n -= range.size();
    }
    return no_row;
}

/// `lag`, or `lead` if `leads`, by each row's own `n`.
struct ChooseByOffset {
    RowCounts counts;
    bool leads;

    static FrameRule reach() { return FrameRule::whole_partition(); }
    static std::string_view algorithm() { return "row lookup"; }
    void carry(Payload& payload) const { counts.carry(payload); }

    [[nodiscard]] Buffer<Row> choose(Slab& slab, const Selection& candidates) const {
        Buffer<Row> picks(slab.output.size(), no_row, slab.context.scratch());
        Interval partition;
        counts.for_each(slab, [&](std::size_t position, std::int64_t n) {
            if (position >= partition.last)
                slab.for_each_partition({position, position + 1}, [&](Interval own, Interval) { partition = own; });
            if (n == 0 && !candidates.has(position)) return;
            const std::int64_t step = std::max(n, -std::int64_t{max_rows}) * (leads ? 1 : -1);
            const std::int64_t found =
                step > 0 ? candidates.rank(position + 1) + step - 1 : candidates.rank(position) + step;
            const bool inside = found >= candidates.rank(partition.first) && found < candidates.rank(partition.last);
            picks[position - slab.output.first] = inside ? static_cast<Row>(found) : outside_row;
        });
        return picks;
    }
};

/// Row `n` of the frame, from 1, in a second order. An `n` of 0 means the last row.
struct ChooseInFrame {
    FrameRule frame;
    std::size_t n;
    std::optional<RowCounts> counts;  ///< Takes the place of `n`.
    SecondOrder order;

    [[nodiscard]] FrameRule reach() const { return frame; }

    void carry(Payload& payload) const {
        order.carry(payload);
        if (counts) counts->carry(payload);
    }

    [[nodiscard]] std::string_view algorithm() const {
        return order.keys.empty() ? "row lookup" : frame.arbitrary() ? "wavelet matrix" : "sliding tally";
    }

    /// Each pick starts as its row's `n`.
    [[nodiscard]] Buffer<Row> choose(Slab& slab, const Selection& candidates) const {
        const std::size_t first = slab.output.first;
        Buffer<Row> picks(slab.output.size(), counts ? no_row : static_cast<Row>(n), slab.context.scratch());
        if (counts) {
            counts->for_each(slab, [&](std::size_t position, std::int64_t own) {
                if (own < 1) {
                    fail(ErrorCode::invalid_argument, "n of nth_value is ", own, " in row ", slab.row(position),
                         ", but must be 1 or more");
                }
                picks[position - first] = static_cast<Row>(own);
            });
        }
        if (order.keys.empty()) {
            const FrameFinder finder(slab, frame);
            slab.for_each_block([&](Context& worker, Interval block) {
                const Frames frames = finder.find(block, candidates, worker.scratch());
                for (std::size_t i = 0; i < block.size(); ++i) {
                    Row& pick = picks[block.first - first + i];
                    pick = nth_in_frame(frames, i, pick > 0 ? pick : frames.size(i));
                }
            });
        } else {
            const Buffer<Ordinal> ordinals = order.ordinals(slab, candidates);
            OrderedFrames<WhichIsNth>(slab, frame, candidates, ordinals.data(), picks.data()).ask();
        }
        return picks;
    }

private:
    /// Each operand starts as its row's `n`.
    struct WhichIsNth {
        const RankedRows& rows;

        WhichIsNth(const RankedRows& ranked, Memory* /*memory*/) : rows(ranked) {}

        static void pose(Interval block, const Frames& frames, Row* operands) {
            for (std::size_t i = 0; i < block.size(); ++i) {
                const auto size = static_cast<Row>(frames.size(i));
                const Row index = (operands[i] > 0 ? operands[i] : size) - 1;
                operands[i] = index < size ? index : no_row;
            }
        }

        [[nodiscard]] MULLION_INLINE Row answer(const auto& items, Row index) const {
            return static_cast<Row>(rows.first) + rows.ranked.row_of_item[items.nth(index)];
        }
    };
};

}  // namespace mullion::detail
