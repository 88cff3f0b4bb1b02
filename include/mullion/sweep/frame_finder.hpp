// Finds the frame of each row of a block, as half-open ranges among the rows that count.
#pragma once

#include <mullion/sweep/frame_rule.hpp>
#include <mullion/sweep/slab.hpp>

#include <algorithm>
#include <optional>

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

/// A frame that holds its own row and so many on either side, as far as the partition goes.
struct FixedFrame {
    std::size_t before;  ///< `max_rows` if it is unbounded.
    std::size_t after;

    [[nodiscard]] std::size_t width() const { return before + after + 1; }

    /// The rows of `part` whose frames `partition` cuts short at neither end. Before them only the start is cut.
    [[nodiscard]] Interval whole_within(Interval partition, Interval part) const {
        const std::size_t last = std::clamp(partition.last - std::min(after, partition.size()), part.first, part.last);
        return {std::clamp(partition.first + before, part.first, last), last};
    }
};

/// Finds frames a block at a time. An edge is counted off in rows, looked up among the peer groups, or for a RANGE
/// offset searched for in the order key. It asks the slab for what it needs when it is made, so threads may share it.
class FrameFinder {
public:
    /// Made outside any block, since it may read for the whole slab.
    FrameFinder(Slab& slab, const FrameRule& rule);

    [[nodiscard]] Motion motion() const {
        if (rule_.arbitrary() || slab_.context.tuning.arbitrary_frames) return Motion::arbitrary;
        if (rule_.start.ticks_per_day > 1 || rule_.end.ticks_per_day > 1) return Motion::wavering;
        return key_ == nullptr && (peers_ == nullptr || peers_->firsts.all()) ? Motion::stepping : Motion::advancing;
    }

    /// The frame of every row, where all are selected and it needs no edges to be found.
    [[nodiscard]] MULLION_NOINLINE std::optional<FixedFrame> fixed(const Selection& selection) const {
        if (!selection.all() || motion() != Motion::stepping || rule_.exclude != Exclude::no_others ||
            rule_.start.kind == BoundKind::following || rule_.end.kind == BoundKind::preceding ||
            rule_.end.kind == BoundKind::unbounded_following) {
            return std::nullopt;
        }
        const auto rows = [](const BoundRule& bound) {
            const std::uint64_t count = bound.has_offset() ? bound.offset.whole : 0;
            return bound.kind == BoundKind::unbounded_preceding ? max_rows : std::min<std::uint64_t>(count, max_rows);
        };
        return FixedFrame{static_cast<std::size_t>(rows(rule_.start)), static_cast<std::size_t>(rows(rule_.end))};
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
    const Row* shared_ = nullptr;  ///< See `Slab::shared_edges`.
};

}  // namespace mullion::detail
