// The ways in which a `PickFunction` finds its row.
#pragma once

#include <mullion/algorithms/ordered_frames.hpp>
#include <mullion/algorithms/pick_function.hpp>
#include <mullion/algorithms/row_counts.hpp>
#include <mullion/algorithms/second_order.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

namespace mullion::detail {

/// Row `n`, from 1, of the frame of row `i`. An `n` of 0 means the last row.
inline Row nth_in_frame(const Frames& frames, std::size_t i, std::size_t n) {
    if (n == 0) n = frames.size(i);
    for (std::size_t index = 0; index < frames.ranges() && n > 0; ++index) {
        const Interval range = frames.range(index, i);
        if (n <= range.size()) return static_cast<Row>(range.first + n - 1);
        n -= range.size();
    }
    return no_row;
}

/// Hands out by blocks the picks that were found for all of a slab's output.
inline auto by_blocks(const Slab& slab, Buffer<Row> all) {
    return [first = slab.output.first, all = std::move(all)](Context& /*worker*/, Interval block, Row* picks) {
        std::copy_n(&all[block.first - first], block.size(), picks);
    };
}

/// What a chooser is unless it says otherwise.
struct PlainChooser {
    static std::string_view algorithm() { return "row lookup"; }
    static void carry(Payload& /*payload*/) {}
};

/// `lag`, or `lead` if `leads`, by a constant `n`.
class ChooseByStep : public PlainChooser {
public:
    /// `skips` is whether some rows may not be candidates.
    ChooseByStep(std::int64_t n, bool leads, bool skips)
        : step_(std::clamp<std::int64_t>(n, -std::int64_t{max_rows}, max_rows) * (leads ? 1 : -1)), skips_(skips) {}

    [[nodiscard]] FrameRule reach() const {
        if (skips_) return FrameRule::whole_partition();
        const Distance rows{static_cast<std::uint64_t>(step_ < 0 ? -step_ : step_)};
        return FrameRule::rows({BoundKind::preceding, rows}, {BoundKind::following, rows});
    }

    [[nodiscard]] auto prepare(const Slab& slab, const Selection& candidates) const {
        return [&](Context& /*worker*/, Interval block, Row* picks) { choose(slab, candidates, block, picks); };
    }

    [[nodiscard]] std::size_t kept_cells() const {
        return step_ < 0 && -step_ <= std::int64_t{Trail::widest} ? static_cast<std::size_t>(-step_) : 0;
    }

    void step(const Steps& steps, const auto& picking) const { picking.step_back(steps, kept_cells()); }

private:
    void choose(const Slab& slab, const Selection& candidates, Interval block, Row* picks) const {
        const auto from = static_cast<Row>(block.first + (step_ > 0 ? 1 : 0));
        in_lanes(block.size(), [=](std::size_t i) { picks[i] = from + static_cast<Row>(i); });
        candidates.to_ranks(picks, block.size());
        // Ranks and steps fit 31 bits, so a pick before the partition wraps round to one far past it.
        const auto move = static_cast<Row>(step_ > 0 ? step_ - 1 : step_);
        slab.for_each_partition(block, [&](Interval partition, Interval part) {
            const Row first = candidates.rank(partition.first);
            const Row size = candidates.rank(partition.last) - first;
            in_lanes(part.size(), [=, own = picks + (part.first - block.first)](std::size_t i) {
                own[i] = own[i] + move - first < size ? own[i] + move : outside_row;
            });
        });
        for (std::size_t i = 0; step_ == 0 && i < block.size(); ++i) {
            if (!candidates.has(block.first + i)) picks[i] = no_row;
        }
    }

    std::int64_t step_;
    bool skips_;
};

/// The same by each row's own `n`.
struct ChooseByOffset {
    RowCounts counts;
    bool leads;

    static FrameRule reach() { return FrameRule::whole_partition(); }
    static std::string_view algorithm() { return "row lookup"; }
    void carry(Payload& payload) const { counts.carry(payload); }

    [[nodiscard]] auto prepare(Slab& slab, const Selection& candidates) const {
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
        return by_blocks(slab, std::move(picks));
    }
};

/// Row `n` of the frame, from 1. An `n` of 0 means the last row.
struct ChooseNth : PlainChooser {
    FrameRule frame;
    std::size_t n;

    [[nodiscard]] FrameRule reach() const { return frame; }

    [[nodiscard]] auto prepare(Slab& slab, const Selection& candidates) const {
        return [&, finder = FrameFinder(slab, frame)](Context& worker, Interval block, Row* picks) {
            const Frames frames = finder.find(block, candidates, worker.scratch());
            for (std::size_t i = 0; i < block.size(); ++i) picks[i] = nth_in_frame(frames, i, n);
        };
    }

    [[nodiscard]] std::size_t kept_cells() const { return Trail(frame).is_running ? 1 : 0; }

    void step(const Steps& steps, const auto& picking) const { picking.step_to_nth(steps, Trail(frame).with_peers, n); }
};

/// The same in a second order, or with each row's own `n`.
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
    [[nodiscard]] auto prepare(Slab& slab, const Selection& candidates) const {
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
                    pick = nth_in_frame(frames, i, pick);
                }
            });
        } else {
            const Buffer<Ordinal> ordinals = order.ordinals(slab, candidates);
            OrderedFrames<WhichIsNth>(slab, frame, candidates, ordinals.data(), picks.data()).ask();
        }
        return by_blocks(slab, std::move(picks));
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
