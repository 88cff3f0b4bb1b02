// Describes how a plan would run.
#pragma once

#include <mullion/sql/run/execute.hpp>
#include <mullion/sql/run/schedule.hpp>

#include <array>
#include <cstddef>
#include <string>

namespace mullion::detail::sql {

MULLION_COLD inline std::string describe_keys(const Graph& graph, const WindowKeyNodes& window) {
    std::string partition;
    for (const NodeId id : window.partition)
        partition.append(partition.empty() ? "partition by " : ", ").append(graph.text(id));
    std::string order;
    for (const auto& [id, descending, nulls_first] : window.order) {
        order.append(order.empty() ? "order by " : ", ").append(graph.text(id)).append(descending ? " desc" : "");
        if (nulls_first == descending) order += nulls_first ? " nulls first" : " nulls last";
    }
    if (partition.empty() && order.empty()) return "the whole table";
    return partition + (partition.empty() || order.empty() ? "" : " ") + order;
}

/// It opens every function on no rows, so that each tells its own algorithm.
MULLION_COLD inline std::string describe(const Plan& plan, Context& context) {
    constexpr std::size_t longest_text = 200;
    const Graph& graph = plan.graph;
    const auto text_of = [&](NodeId id) { return printable(graph.query()[graph[id].span], longest_text); };
    const Schedule schedule = make_schedule(plan);
    const TakenRows no_rows(std::array<Row, 0>{}, context.results());
    const Values values(graph, schedule.needed, 0, &no_rows, context);

    std::string text;
    if (schedule.top) {
        text += "top_n: " + describe_keys(graph, schedule.top->ranking->window) + "\n  keeps the rows where " +
                text_of(schedule.top->ranking->result) + " <= " + std::to_string(schedule.top->n) + "\n";
    }
    std::size_t sorts = 0;
    for (const SharedSort& sort : schedule.sorts) {
        const OpenSort open(graph, sort, values, context);
        const WindowKeyNodes& window = sort.front()->window;
        text += open.sorts() ? "sort " + std::to_string(++sorts) : "grouping";
        text.append(": ").append(describe_keys(graph, window)).append("\n");
        for (const OpenCall& call : open.calls()) {
            text.append("  ").append(text_of(call.call.result)).append(": ");
            text += open.sorts() ? call.function().algorithm() : "one pass";
            text += call.call.window.order.size() < window.order.size() ? ", on a prefix of the order\n" : "\n";
        }
    }
    if (schedule.condition) text += "qualify: " + text_of(*schedule.condition) + "\n";
    return text.empty() ? "no window\n" : text;
}

}  // namespace mullion::detail::sql
