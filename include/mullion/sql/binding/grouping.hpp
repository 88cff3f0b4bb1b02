// What GROUP BY and DISTINCT add to a statement, and what may be read after them.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/sql/binding/binding.hpp>
#include <mullion/sql/binding/scope.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

/// Refuses any of `reads` that takes more than the `settled` nodes and constants to compute.
MULLION_COLD inline void require_settled(Binding& binding, const Scope& scope, const std::vector<Use>& reads,
                                         std::vector<NodeId> settled, std::string_view complaint) {
    const Graph& graph = binding.bound.graph;
    std::sort(settled.begin(), settled.end());
    const auto is_open = [&](NodeId id) { return !std::binary_search(settled.begin(), settled.end(), id); };
    std::vector<NodeId> roots;
    roots.reserve(reads.size());
    for (const Use& read : reads) roots.push_back(read.node);
    bool sound = true;
    binding.walker.walk(roots, [&](NodeId id) {
        sound = sound && !(is_open(id) && is_leaf(graph[id]));
        return is_open(id);
    });
    if (sound) return;

    // Subqueries have left no trace in the graph, so the column to name is found by going down from the faulty read.
    std::vector<bool> faulty(graph.size());
    for (NodeId id = 0; id < graph.size(); ++id) {
        bool reads_leaf = is_leaf(graph[id]);
        for (const NodeId operand : graph.operands(id)) reads_leaf = reads_leaf || faulty[operand];
        faulty[id] = reads_leaf && is_open(id);
    }
    const auto is_faulty = [&](NodeId id) -> bool { return faulty[id]; };
    const auto first = static_cast<std::size_t>(std::ranges::find_if(roots, is_faulty) - roots.begin());
    NodeId id = roots[first];
    while (!is_leaf(graph[id]) && scope.name_of(id).empty()) id = *std::ranges::find_if(graph.operands(id), is_faulty);
    graph.query().fail(ErrorCode::invalid_argument, reads[first].span,
                       scope.name_of(id).empty() ? graph.text(id) : in_quotes(scope.name_of(id)), complaint);
}

MULLION_COLD inline void add_groups(Binding& binding, Span span, const std::vector<NodeId>& keys,
                                    std::vector<WindowCall> aggregates) {
    if (keys.empty()) {  // Even no rows are one group.
        binding.pick({Pick::Kind::some_row, "an aggregate with no GROUP BY", span,
                      binding.scalars.bind({Literal{false}, {}}, {})});
    }
    binding.expand(aggregates.size() * keys.size(), span);
    for (WindowCall& call : aggregates) {
        call.window.partition = keys;
        call.frame.rule = FrameRule::whole_partition();
        call.grouped = true;
    }
    binding.bound.stages.back().aggregates = std::move(aggregates);
    binding.pick({Pick::Kind::firsts, "GROUP BY", span, {}, {keys, {}}});
}

}  // namespace mullion::detail::sql
