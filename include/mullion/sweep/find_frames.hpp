// The steps from a block of rows to their frames: both edges, the holes, then ranks.
#pragma once

#include <mullion/sweep/frame_finder.hpp>
#include <mullion/sweep/range_search.hpp>

#include <algorithm>
#include <array>

namespace mullion::detail {

/// `from + step`, held within `limits` with both ends allowed.
inline Row moved(std::size_t from, std::int64_t step, Interval limits) {
    return static_cast<Row>(std::clamp(static_cast<std::int64_t>(from) + step, static_cast<std::int64_t>(limits.first),
                                       static_cast<std::int64_t>(limits.last)));
}

/// `moved` for each row of `part`, in 32 bits so that it vectorises. It writes on to the end of its last lanes.
inline void count_up(Row* edges, Interval part, std::int64_t step, Interval partition) {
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

MULLION_NOINLINE MULLION_ENTRY void FrameFinder::find_edges(const BoundRule& bound, bool is_end, Interval block,
                                                            Row* out, Memory* memory) const {
    Buffer<Distance> by_row(bound.offsets != nullptr ? block.size() : 0, memory);
    for (std::size_t i = 0; i < by_row.size(); i += batch_rows) {
        std::array<Row, batch_rows> room;
        const Interval batch{block.first + i, std::min(block.last, block.first + i + batch_rows)};
        bound.offsets->read(slab_.rows_at(batch, room.data()), &by_row[i]);
    }
    const std::size_t stride = by_row.empty() ? 0 : 1;
    if (bound.kind == BoundKind::unbounded_preceding || bound.kind == BoundKind::unbounded_following) {
        return slab_.for_each_partition(block, [&](Interval partition, Interval part) {
            const auto edge = static_cast<Row>(bound.kind < BoundKind::current_row ? partition.first : partition.last);
            // Whole lanes, as in `count_up`: the lengths of tiny partitions would defeat the branch predictor.
            for (std::size_t at = part.first; at < part.last; at += Frames::lanes)
                std::fill_n(out + (at - block.first), Frames::lanes, edge);
        });
    }
    const auto steps = [&](const Distance& offset) {
        const auto count = static_cast<std::int64_t>(std::min<std::uint64_t>(offset.whole, max_rows));
        return (is_end ? 1 : 0) + (bound.kind > BoundKind::current_row   ? count
                                   : bound.kind < BoundKind::current_row ? -count
                                                                         : 0);
    };
    const std::int64_t step = steps(bound.offset);
    const bool by_key = rule_.unit == Unit::range && bound.has_offset();
    const bool by_groups = rule_.unit_of(bound) != Unit::rows && !by_key && !peers_->firsts.all();

    slab_.for_each_partition(block, [&](Interval partition, Interval part) {
        Row* edges = out + (part.first - block.first);
        const Distance* offsets = by_row.empty() ? &bound.offset : &by_row[part.first - block.first];
        if (by_key)
            return rule_.search({*key_, bound, rule_.arithmetic, is_end, partition, part, offsets, stride, edges});
        const auto step_of = [&](std::size_t i) { return stride == 0 ? step : steps(offsets[i]); };
        if (by_groups && bound.kind == BoundKind::current_row) {
            peers_->for_each_row(part, [edges, starts = peers_->starts.data() + step](std::size_t i, Row group) {
                edges[i] = starts[group];
            });
        } else if (by_groups) {
            const Interval groups{peers_->group_of(partition.first), peers_->group_of(partition.last - 1) + 1};
            const Row* starts = peers_->starts.data();
            peers_->for_each_row(
                part, [=, &step_of](std::size_t i, Row group) { edges[i] = starts[moved(group, step_of(i), groups)]; });
        } else if (stride == 0 && part.size() >= Frames::lanes) {
            count_up(edges, part, step, partition);
        } else {
            for (std::size_t i = 0; i < part.size(); ++i) edges[i] = moved(part.first + i, step_of(i), partition);
        }
    });
}

MULLION_ENTRY void FrameFinder::cut_holes(Interval block, Frames& frames) const {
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

MULLION_NOINLINE MULLION_ENTRY FrameFinder::FrameFinder(Slab& slab, const FrameRule& rule) : slab_(slab), rule_(rule) {
    for (const BoundRule* bound : {&rule.start, &rule.end}) {
        if (rule.unit == Unit::range && bound->has_offset()) {
            key_ = &slab.order_values();
        } else if (rule.unit_of(*bound) != Unit::rows &&
                   (bound->has_offset() || bound->kind == BoundKind::current_row)) {
            peers_ = &slab.peers();
        }
    }
    if (rule.exclude == Exclude::group || rule.exclude == Exclude::ties) peers_ = &slab.peers();
    if (key_ == nullptr) return;
    shared_ = slab.shared_edges(rule, [&](Row* edges) {
        find_edges(rule.start, false, slab.output, edges, slab.context.scratch());
        find_edges(rule.end, true, slab.output, edges + slab.output.size(), slab.context.scratch());
    });
}

MULLION_NOINLINE MULLION_ENTRY Frames FrameFinder::find(Interval block, const Selection& selection,
                                                        Memory* memory) const {
    Frames frames(block.size(), rule_.exclude == Exclude::no_others ? 1 : 3, memory);
    Row* begins = frames.begins(0);
    Row* ends = frames.ends(frames.ranges() - 1);
    if (const Interval all = slab_.output; shared_ != nullptr && block.first >= all.first && block.last <= all.last) {
        std::copy_n(shared_ + (block.first - all.first), block.size(), begins);
        std::copy_n(shared_ + all.size() + (block.first - all.first), block.size(), ends);
    } else {
        find_edges(rule_.start, false, block, begins, memory);
        find_edges(rule_.end, true, block, ends, memory);
    }
    if (rule_.start.kind >= BoundKind::current_row || rule_.end.kind <= BoundKind::preceding || rule_.start.exclusive ||
        rule_.end.exclusive) {
        vectorised(block.size(), [=](std::size_t i) { ends[i] = std::max(begins[i], ends[i]); });
    }
    if (frames.ranges() > 1) cut_holes(block, frames);
    selection.to_ranks(begins, 2 * frames.ranges() * block.size());
    return frames;
}

}  // namespace mullion::detail
