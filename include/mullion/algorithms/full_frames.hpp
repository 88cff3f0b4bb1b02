// Finds, among rows with nulls, the long runs whose frames hold none, so that the kernels for one width can take them.
#pragma once

#include <mullion/sweep/frame_finder.hpp>

#include <algorithm>
#include <cstddef>

namespace mullion::detail {

/// Calls `visit(rows)`, in order, for runs of `whole` whose frames have only selected rows. No frame of `whole` is cut
/// short by its partition. Where there are nulls, it looks at enough rows at a time to pay for starting a kernel.
MULLION_NOINLINE inline void for_each_full_run(FixedFrame frame, const Selection& selection, Interval whole,
                                               FunctionRef<void(Interval)> visit) {
    const auto is_full = [&](Interval rows) {
        return selection.rank(rows.last + frame.after) - selection.rank(rows.first - frame.before) ==
               rows.size() + frame.width() - 1;
    };
    if (whole.size() == 0) return;
    if (selection.all()) return visit(whole);
    const std::size_t step = std::max<std::size_t>(32, frame.width());
    Interval run{whole.first, whole.first};
    const auto end_run = [&] {
        if (run.size() >= step) visit(run);
    };
    while (run.last < whole.last) {
        const Interval next{run.last, std::min(whole.last, run.last + step)};
        if (!is_full(next)) {
            end_run();
            run.first = next.last;
        }
        run.last = next.last;
    }
    end_run();
}

}  // namespace mullion::detail
