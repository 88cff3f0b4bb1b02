// The ways into the engine: functions run on a window, with or without its sort.
#pragma once

#include <mullion/partition/layout.hpp>
#include <mullion/sweep/function.hpp>

#include <cstddef>

namespace mullion::detail {

/// Puts the rows in window order, for `functions` and then for others. The result is scratch.
Layout arrange_for(Context& context, WindowKeys keys, std::size_t size, Functions functions);

/// Runs `functions` on rows that are already arranged by `keys`.
void run_arranged(Context& context, WindowKeys keys, const Layout& layout, Functions functions);

/// Runs `functions` on the window `keys` over `size` rows, sweeping them as they are sorted. Their results are then in
/// their outputs. A function whose result is held comes before those that read it.
void run_sorting(Context& context, WindowKeys keys, std::size_t size, Functions functions);

/// The same for any window. One with no order may need no sort, and nor does one whose `layout` is known.
void run_window(Context& context, WindowKeys keys, std::size_t size, Functions functions,
                const Layout* layout = nullptr);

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

}  // namespace mullion::detail
