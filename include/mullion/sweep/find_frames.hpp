// The steps from a block of rows to their frames: both edges, the holes, then ranks.
#pragma once

#include <mullion/sweep/frame_finder.hpp>

#include <algorithm>

namespace mullion::detail {

MULLION_NOINLINE MULLION_ENTRY Frames FrameFinder::find(Interval block, const Selection& selection,
                                                        Memory* memory) const {
    Frames frames(block.size(), rule_.exclude == Exclude::no_others ? 1 : 3, memory);
    Row* begins = frames.begins(0);
    Row* ends = frames.ends(frames.ranges() - 1);
    find_edges(rule_.start, false, block, begins, memory);
    find_edges(rule_.end, true, block, ends, memory);
    if (rule_.start.kind >= BoundKind::current_row || rule_.end.kind <= BoundKind::preceding || rule_.start.exclusive ||
        rule_.end.exclusive) {
        vectorised(block.size(), [=](std::size_t i) { ends[i] = std::max(begins[i], ends[i]); });
    }
    if (frames.ranges() > 1) cut_holes(block, frames);
    selection.to_ranks(begins, 2 * frames.ranges() * block.size());
    return frames;
}

}  // namespace mullion::detail
