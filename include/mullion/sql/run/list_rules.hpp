// Spares a statement the lists and long texts that its answer does not hold.
#pragma once

#include <mullion/sql/binding/bound_statement.hpp>
#include <mullion/sql/binding/walker.hpp>
#include <mullion/sql/run/unread.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

/// Whether the call, whose result has this type, gives one joined text to all the rows of a partition.
inline bool shares_text(const WindowCall& call, const LogicalType& type) {
    return call.function->has(Trait::lists) && type.kind == TypeKind::text && !call.grouped && covers_partition(call);
}

/// Counts the values that a call would list, and gives them as lists of which only the sizes can be read.
const FunctionInfo& list_counter();

/// A step reads no more of a list than its size. So where only steps read it, `collect_set(x)` is `count(DISTINCT x)`,
/// and `collect_list(x)` is `count(x)`.
MULLION_COLD inline void count_lists(const BoundStatement& bound, std::vector<Stage>& stages) {
    std::vector<bool> read_whole(bound.graph.size());
    const auto mark = [&](const std::vector<NodeId>& nodes) {
        for (const NodeId id : nodes) read_whole[id] = true;
    };
    mark(nodes_in(bound.outputs));
    for (const Stage& stage : stages) {
        mark(inputs_of(stage.pick));
        for (const WindowCall& call : stage.windows) mark(inputs_of(call));
        for (const WindowCall& call : stage.aggregates) mark(inputs_of(call));
    }
    for (Stage& stage : stages) {
        for (std::vector<WindowCall>* calls : {&stage.windows, &stage.aggregates}) {
            for (WindowCall& call : *calls) {
                const bool lists = bound.graph[call.result].type.layout == TypeLayout::list;
                if (!lists || !call.function->has(Trait::lists) || !call.ignore_nulls || read_whole[call.result])
                    continue;
                call.distinct = call.distinct || tallies(call);
                call.function = &list_counter();
                call.second_order.clear();
            }
        }
    }
}

/// `DISTINCT g, upper(string_agg(s) OVER (PARTITION BY g))` would make a long text for every row. Equal inputs give
/// equal outputs, so such a DISTINCT gets another before it, on what its steps read.
MULLION_COLD inline std::vector<Stage> with_distinct_inputs(const Graph& graph, std::vector<Stage> stages) {
    std::vector<bool> reads_text(graph.size());
    for (const Stage& stage : stages) {
        for (const WindowCall& call : stage.windows)
            reads_text[call.result] = shares_text(call, graph[call.result].type);
    }
    for (NodeId id = 0; id < graph.size(); ++id) {
        for (const NodeId operand : graph.operands(id)) reads_text[id] = reads_text[id] || reads_text[operand];
    }
    Walker walker(graph);
    std::vector<Stage> rewritten;
    for (Stage& stage : stages) {
        std::vector<NodeId> inputs;
        std::vector<NodeId> steps;
        for (const NodeId key : stage.pick.keys.partition)
            (graph[key].step && reads_text[key] ? steps : inputs).push_back(key);
        bool splits = stage.pick.kind == Pick::Kind::firsts && stage.aggregates.empty() && !steps.empty();
        walker.walk(std::move(steps), [&](NodeId id) {
            const Node& node = graph[id];
            if (!is_leaf(node)) return splits = splits && !(node.step && node.step->calls_foreign);
            inputs.push_back(id);
            // 0.0 and -0.0 are one key, but two texts.
            return splits = splits && node.type.kind != TypeKind::opaque && node.type.cell() != CellKind::float64;
        });
        const Pick pick = stage.pick;
        if (splits) stage.pick.keys.partition = std::move(inputs);
        rewritten.push_back(std::move(stage));
        if (splits) rewritten.push_back({.pick = pick});
    }
    return rewritten;
}

}  // namespace mullion::detail::sql
