// Which calls the answer needs.
#pragma once

#include <mullion/sql/binding/bound_statement.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace mullion::detail::sql {

inline std::vector<NodeId> inputs_of(const Pick& pick) {
    std::vector<NodeId> nodes = nodes_in(pick.keys);
    if (pick.condition) nodes.push_back(*pick.condition);
    return nodes;
}

inline std::vector<NodeId> nodes_in(const std::vector<NamedNode>& outputs) {
    std::vector<NodeId> nodes;
    nodes.reserve(outputs.size());
    for (const NamedNode& output : outputs) nodes.push_back(output.node);
    return nodes;
}

/// Drops the calls and row numbers that neither an output nor a pick reads, and returns which nodes are left.
MULLION_COLD inline std::vector<bool> drop_unread(const BoundStatement& bound, std::vector<Stage>& stages) {
    std::vector<bool> read(bound.graph.size());
    std::vector<const WindowCall*> call_of(read.size());
    for (const NodeId id : nodes_in(bound.outputs)) read[id] = true;
    for (const Stage& stage : stages) {
        for (const NodeId id : inputs_of(stage.pick)) read[id] = true;
        for (const WindowCall& call : stage.windows) call_of[call.result] = &call;
        for (const WindowCall& call : stage.aggregates) call_of[call.result] = &call;
    }
    for (NodeId id = read.size(); id-- > 0;) {
        if (!read[id]) continue;
        for (const NodeId operand : bound.graph.operands(id)) read[operand] = true;
        if (call_of[id] == nullptr) continue;
        for (const NodeId input : inputs_of(*call_of[id])) read[input] = true;
    }
    const auto unread = [&](const WindowCall& call) { return !read[call.result]; };
    for (Stage& stage : stages) {
        std::erase_if(stage.windows, unread);
        std::erase_if(stage.aggregates, unread);
        if (stage.numbers && !read[*stage.numbers]) stage.numbers.reset();
    }
    return read;
}

}  // namespace mullion::detail::sql
