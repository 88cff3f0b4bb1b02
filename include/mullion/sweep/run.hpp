// The way into the engine: functions run on a window, with or without its sort.
#pragma once

#include <mullion/partition/layout.hpp>
#include <mullion/sweep/function.hpp>

#include <cstddef>
#include <optional>

namespace mullion::detail {

/// A sort that serves several passes. Its keys may go on past those of a pass's window.
struct SharedSort {
    const Layout* known = nullptr;
    /// If it is not known and the pass has to sort, it sorts by `keys` and leaves the result here, in scratch.
    std::optional<Layout>* keep = nullptr;
    WindowKeys keys = {};
};

/// Runs `functions` on the window `keys` over `size` rows. Their results are then in their outputs. A function whose
/// result is held comes before those that read it.
void run_window(Context& context, WindowKeys keys, std::size_t size, Functions functions, SharedSort shared = {});

/// Whether these functions need only a number for each partition, and no sort.
inline bool needs_no_sort(WindowKeys keys, Functions functions) {
    bool all = keys.order.empty();
    for (Function* function : functions) all = all && function->needs_no_sort() && !function->any_output().held();
    return all;
}

/// Whether these functions can take one pass over rows that arrive in order. One that reads only its own row needs no
/// state. A state may point into any value that it has seen, so none may be dropped with its slab.
inline bool can_step(WindowKeys keys, Functions functions) {
    bool all = !keys.partition.empty() && !keys.order.empty();
    for (Function* function : functions) {
        const FrameRule& reach = function->reach;
        const bool alone = reach.start.kind == BoundKind::current_row && reach.end.kind == BoundKind::current_row &&
                           !function->payload.peers;
        all = all && (function->state_bytes > 0 || alone) && !function->any_output().dies_with_slab();
    }
    return all;
}

/// Whether they can, and the rows are in order whatever the data.
inline bool steps_by_input_order(WindowKeys keys, Functions functions) {
    return can_step(keys, functions) && keys.order[0]->presence.numbers_rows() && !keys.order[0]->direction.descending;
}

}  // namespace mullion::detail
