// The ways into the engine: functions run on a window, with or without its sort.
#pragma once

#include <mullion/partition/layout.hpp>
#include <mullion/sweep/function.hpp>

#include <cstddef>
#include <span>

namespace mullion::detail {

using Functions = std::span<Function* const>;

/// Puts the rows in window order, with the payload that `functions` ask for.
Layout arrange_for(Context& context, WindowKeys keys, std::size_t size, Functions functions);

/// Runs `functions` on rows that are already arranged by `keys`.
void run_arranged(Context& context, WindowKeys keys, const Layout& layout, Functions functions);

/// Runs `functions` on the window `keys` over `size` rows. Their results are then in their outputs.
void run_window(Context& context, WindowKeys keys, std::size_t size, Functions functions);

/// Whether these functions need only a number for each partition, and no sort.
inline bool needs_no_sort(WindowKeys keys, Functions functions) {
    bool all = keys.order.empty();
    for (const Function* function : functions) all = all && function->needs_no_sort();
    return all;
}

}  // namespace mullion::detail
