// Runs a scheduled graph, pass by pass.
#pragma once

#include <mullion/plan/graph.hpp>
#include <mullion/sweep/run.hpp>

#include <cstddef>
#include <span>

namespace mullion::detail::plan {

/// A sort that serves one pass is swept as it is made. One that serves several is made first, and kept.
inline void sweep_on(Context& context, Window& window, WindowKeys keys, std::size_t size, Functions functions) {
    Window& sort = window.sort();
    const bool last = --sort.passes == 0;
    const bool alone = &sort == &window && ((last && !sort.kept) || !window.sorts || needs_no_sort(keys, functions));
    if (sort.given != nullptr || alone) {
        run_window(context, keys, size, functions, sort.given);
    } else {
        if (!sort.kept) sort.kept = arrange_for(context, &sort == &window ? keys : sort.open(), size, functions);
        // Under fewer keys more rows are peers, which comparing those keys shows.
        const bool marked = std::exchange(sort.kept->peers_marked, sort.kept->peers_marked && &sort == &window);
        run_window(context, keys, size, functions, &*sort.kept);
        sort.kept->peers_marked = marked;
    }
    if (last) sort.kept.reset();
}

inline void run_pass(Context& context, Pass pass, std::size_t size) {
    Buffer<Function*> opened(pass.size(), context.scratch());
    for (std::size_t step = 0; step < pass.size(); ++step) {
        const Node& node = *pass[step];
        opened[step] = &pass[step]->open();
        if (node.held_until == 0) continue;
        opened[step]->any_output().hold({node.held_until - pass.front()->place, node.is_stored(), node.outlives_slab});
    }
    const Functions functions(opened.data(), opened.size());
    if (Window* window = pass.front()->turn.window) {
        const WindowKeys keys = window->open();
        if (window->borrows_from != nullptr || !needs_no_sort(keys, functions)) {
            for (std::size_t step = 0; step < pass.size(); ++step) pass[step]->algorithm = opened[step]->algorithm();
        }
        sweep_on(context, *window, keys, size, functions);
    } else {
        run_window(context, {}, size, functions);
    }
    for (Node* node : pass) node->close();
}

MULLION_ENTRY void run(Context& context, const Graph& graph, std::size_t size) {
    for_each_pass(graph, [&](Pass pass) {
        graph.compute&& pass.front()->turn.window == nullptr ? (*graph.compute)(pass) : run_pass(context, pass, size);
        for (const Node* node : pass) {
            for (Node* spent = node->first_spent; spent != nullptr; spent = spent->next_spent) spent->release();
        }
    });
}

}  // namespace mullion::detail::plan
