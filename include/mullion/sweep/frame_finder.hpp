// Finds the frame of each row of a block, as half-open ranges among the rows that count.
#pragma once

#include <mullion/sweep/frame_rule.hpp>
#include <mullion/sweep/slab.hpp>

#include <algorithm>

namespace mullion::detail {

/// How the edges of a frame move from one row of a partition to the next.
enum class Motion {
    stepping,   ///< Forward by at most one row.
    advancing,  ///< Forward.
    wavering,   ///< Forward, but now and then a little back: calendar bounds do so at months' ends and clock changes.
    arbitrary,  ///< Anywhere.
};

/// One range for each row, or under an exclusion three in order: before the hole, the current row if it stays, and
/// after the hole. A range never ends before it begins.
class Frames {
public:
    static constexpr std::size_t lanes = 8;

    Frames(std::size_t rows, std::size_t ranges, Memory* memory)
        : rows_(rows), ranges_(ranges), edges_(2 * ranges * rows + lanes, memory) {}

    [[nodiscard]] std::size_t rows() const { return rows_; }
    [[nodiscard]] std::size_t ranges() const { return ranges_; }
    [[nodiscard]] Row* begins(std::size_t range) { return edges_.data() + 2 * range * rows_; }
    [[nodiscard]] Row* ends(std::size_t range) { return begins(range) + rows_; }
    [[nodiscard]] const Row* begins(std::size_t range) const { return edges_.data() + 2 * range * rows_; }
    [[nodiscard]] const Row* ends(std::size_t range) const { return begins(range) + rows_; }
    [[nodiscard]] Interval range(std::size_t index, std::size_t row) const {
        return {begins(index)[row], ends(index)[row]};
    }

    /// How many rows are in the frame of `row`.
    [[nodiscard]] std::size_t size(std::size_t row) const {
        return range(0, row).size() + (ranges_ > 1 ? range(1, row).size() + range(2, row).size() : 0);
    }

private:
    std::size_t rows_;
    std::size_t ranges_;
    Buffer<Row> edges_;  ///< With room for a last write of whole lanes.
};

/// Finds frames a block at a time. An edge is counted off in rows, looked up among the peer groups, or for a RANGE
/// offset searched for in the order key. It asks the slab for what it needs when it is made, so threads may share it.
class FrameFinder {
public:
    MULLION_NOINLINE FrameFinder(Slab& slab, const FrameRule& rule) : slab_(slab), rule_(rule) {
        for (const BoundRule* bound : {&rule.start, &rule.end}) {
            if (rule.unit == Unit::range && bound->has_offset()) {
                key_ = &slab.order_values();
            } else if (rule.unit_of(*bound) != Unit::rows &&
                       (bound->has_offset() || bound->kind == BoundKind::current_row)) {
                peers_ = &slab.peers();
            }
        }
        if (rule.exclude == Exclude::group || rule.exclude == Exclude::ties) peers_ = &slab.peers();
    }

    [[nodiscard]] Motion motion() const {
        if (rule_.arbitrary() || slab_.context.tuning.arbitrary_frames) return Motion::arbitrary;
        if (rule_.start.ticks_per_day > 1 || rule_.end.ticks_per_day > 1) return Motion::wavering;
        return key_ == nullptr && (peers_ == nullptr || peers_->firsts.all()) ? Motion::stepping : Motion::advancing;
    }

    /// The frames of `block`, as ranks in `selection`.
    [[nodiscard]] Frames find(Interval block, const Selection& selection, Memory* memory) const;

private:
    void find_edges(const BoundRule& bound, bool is_end, Interval block, Row* out, Memory* memory) const;
    void cut_holes(Interval block, Frames& frames) const;

    const Slab& slab_;
    const FrameRule& rule_;
    const Peers* peers_ = nullptr;
    const OrderValues* key_ = nullptr;
};

}  // namespace mullion::detail
