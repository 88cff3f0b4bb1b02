// Cuts rows into blocks whose frames reach few other rows, so that what is built for one stays in cache.
#pragma once

#include <mullion/sweep/frame_finder.hpp>

#include <algorithm>
#include <cstddef>

namespace mullion::detail {

/// Some rows, and the least run of selected rows that holds them and their frames.
struct Reach {
    Interval rows;
    Interval selected;
};

/// Calls `visit(worker, reach)` for each block of `rows`, whose frames are bounded and advance. A block is long
/// enough to reach at most half as far again, whatever the threads, so more of them add neither work nor much memory.
MULLION_NOINLINE inline void for_each_reach(Context& context, const FrameFinder& finder, const Selection& selection,
                                            Interval rows, FunctionRef<void(Context&, Reach)> visit) {
    const auto reach_of = [&](std::size_t row) {
        const Frames frames = finder.find({row, row + 1}, selection, context.scratch());
        return Interval{std::min(frames.begins(0)[0], selection.rank(row)),
                        std::max(frames.ends(frames.ranges() - 1)[0], selection.rank(row + 1))};
    };
    Buffer<Reach> reaches(context.scratch());
    reaches.reserve(1);
    for (std::size_t first = rows.first; first < rows.last;) {
        const std::size_t begin = reach_of(first).first;
        for (std::size_t size = context.tuning.block_rows / 2 + 1;; size *= 2) {
            const std::size_t last = std::min(rows.last, first + size);
            const Interval reach{begin, reach_of(last - 1).last};
            if (last < rows.last && reach.size() > size + size / 2) continue;
            reaches.push_back(Reach{{first, last}, reach});
            first = last;
            break;
        }
    }
    context.for_each_task(reaches.size(), rows.size(),
                          [&](Context& worker, std::size_t i) { visit(worker, reaches[i]); });
}

}  // namespace mullion::detail
