// Runs a scheduled graph, pass by pass.
#pragma once

#include <mullion/plan/graph.hpp>
#include <mullion/sweep/run.hpp>

#include <cstddef>
#include <span>

namespace mullion::detail::plan {

/// A sort that serves one pass is swept as it is made. One that may serve later passes is kept.
inline void sweep_on(Context& context, Window& window, WindowKeys keys, std::size_t size, Functions functions) {
    Window& sort = window.sort();
    const bool last = --sort.passes == 0;
    const bool wants_sort = &sort != &window || !needs_no_sort(keys, functions);
    SharedSort shared{sort.kept && wants_sort ? &*sort.kept : sort.given};
    if (!sort.kept && sort.given == nullptr && !last)
        shared = {nullptr, &sort.kept, &sort == &window ? keys : sort.open()};
    run_window(context, keys, size, functions, shared);
    if (last) sort.kept.reset();
}

inline void run_pass(Context& context, Pass pass, std::size_t size) {
    const Buffer<Function*> opened = open_calls(pass, context.scratch());
    const Functions functions(opened.data(), opened.size());
    if (Window* window = pass.front()->turn.window) {
        const WindowKeys keys = window->open();
        if (window->borrows_from != nullptr || !needs_no_sort(keys, functions)) {
            for (std::size_t step = 0; step < pass.size(); ++step) pass[step]->algorithm = opened[step]->algorithm();
        }
        pass.front()->steps = steps_by_input_order(keys, functions);
        sweep_on(context, *window, keys, size, functions);
    } else {
        run_window(context, {}, size, functions);
    }
    for (Node* node : pass) node->close();
}

MULLION_ENTRY void run(Context& context, const Graph& graph, std::size_t size) {
    for_each_pass(graph, [&](Pass pass) {
        if (graph.compute && pass.front()->turn.window == nullptr) {
            (*graph.compute)(pass);
        } else {
            run_pass(context, pass, size);
        }
        for (const Node* node : pass) {
            for (Node* spent = node->first_spent; spent != nullptr; spent = spent->next_spent) spent->release();
        }
    });
}

}  // namespace mullion::detail::plan
