// Finds the frame of each row of a block, as half-open ranges among the rows that count.
#pragma once

#include <mullion/sweep/frame_rule.hpp>
#include <mullion/sweep/range_search.hpp>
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
    MULLION_NOINLINE void find_edges(const BoundRule& bound, bool is_end, Interval block, Row* out,
                                     Memory* memory) const {
        Buffer<Distance> by_row(bound.offsets != nullptr ? block.size() : 0, memory);
        for (std::size_t i = 0; i < by_row.size(); i += batch_rows) {
            bound.offsets->read(slab_.rows.part(block.first, block.size()).part(i, batch_rows), &by_row[i]);
        }
        const std::size_t stride = by_row.empty() ? 0 : 1;
        const bool unbounded =
            bound.kind == BoundKind::unbounded_preceding || bound.kind == BoundKind::unbounded_following;
        const auto steps = [&](const Distance& offset) {
            const auto count =
                static_cast<std::int64_t>(unbounded ? max_rows : std::min<std::uint64_t>(offset.whole, max_rows));
            return (is_end ? 1 : 0) + (bound.kind > BoundKind::current_row   ? count
                                       : bound.kind < BoundKind::current_row ? -count
                                                                             : 0);
        };
        const std::int64_t step = steps(bound.offset);
        const bool by_key = rule_.unit == Unit::range && bound.has_offset();
        const bool by_groups = rule_.unit_of(bound) != Unit::rows && !unbounded && !by_key && !peers_->firsts.all();

        slab_.for_each_partition(block, [&](Interval partition, Interval part) {
            Row* edges = out + (part.first - block.first);
            const Distance* offsets = by_row.empty() ? &bound.offset : &by_row[part.first - block.first];
            if (by_key)
                return RangeSearch(*key_, bound, rule_.arithmetic, is_end)
                    .find(partition, part, offsets, stride, edges);
            const auto step_of = [&](std::size_t i) { return stride == 0 ? step : steps(offsets[i]); };
            if (by_groups) {
                const Interval groups{peers_->group_of(partition.first), peers_->group_of(partition.last - 1) + 1};
                const Row* starts = peers_->starts.data();
                peers_->for_each_row(part, [=, &step_of](std::size_t i, Row group) {
                    edges[i] = starts[moved(group, step_of(i), groups)];
                });
            } else if (stride == 0 && part.size() >= Frames::lanes) {
                count_up(edges, part, step, partition);
            } else {
                for (std::size_t i = 0; i < part.size(); ++i) edges[i] = moved(part.first + i, step_of(i), partition);
            }
        });
    }

    /// `from + step`, held within `limits` with both ends allowed.
    static Row moved(std::size_t from, std::int64_t step, Interval limits) {
        return static_cast<Row>(std::clamp(static_cast<std::int64_t>(from) + step,
                                           static_cast<std::int64_t>(limits.first),
                                           static_cast<std::int64_t>(limits.last)));
    }

    /// `moved` for each row of `part`, in 32 bits so that it vectorises. It writes on to the end of its last lanes.
    static void count_up(Row* edges, Interval part, std::int64_t step, Interval partition) {
        const auto reach = static_cast<Row>(std::min<std::int64_t>(step < 0 ? -step : step, max_rows));
        const Row back = step < 0 ? reach : 0;
        const Row first = static_cast<Row>(part.first) + (reach - back);
        const Row low = static_cast<Row>(partition.first) + back;
        const Row high = static_cast<Row>(partition.last) + back;
        with_wide_vectors([=] {
            in_whole_lanes<Frames::lanes>(part.size() + Frames::lanes - 1, [=](std::size_t i) {
                edges[i] = std::min(std::max(first + static_cast<Row>(i), low), high) - back;
            });
        });
    }

    void cut_holes(Interval block, Frames& frames) const {
        for (std::size_t i = 0; i < block.size(); ++i) {
            const auto row = static_cast<Row>(block.first + i);
            const auto within = [&](Row edge) { return std::clamp(edge, frames.begins(0)[i], frames.ends(2)[i]); };
            const bool alone = rule_.exclude == Exclude::current_row;
            frames.ends(0)[i] = within(alone ? row : peers_->starts[peers_->group_of(row)]);
            frames.begins(1)[i] = within(row);
            frames.ends(1)[i] = within(rule_.exclude == Exclude::ties ? row + 1 : row);
            frames.begins(2)[i] = within(alone ? row + 1 : peers_->starts[peers_->group_of(row) + 1]);
        }
    }

    const Slab& slab_;
    const FrameRule& rule_;
    const Peers* peers_ = nullptr;
    const OrderValues* key_ = nullptr;
};

}  // namespace mullion::detail
