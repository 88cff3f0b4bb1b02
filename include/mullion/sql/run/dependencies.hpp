// Which calls the answer needs, and which must wait for others.
#pragma once

#include <mullion/sql/plan/stages.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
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
MULLION_COLD inline std::vector<bool> drop_unread(const Plan& plan, std::vector<Stage>& stages) {
    std::vector<bool> read(plan.graph.size());
    std::vector<const WindowCall*> call_of(read.size());
    for (const NodeId id : nodes_in(plan.outputs)) read[id] = true;
    for (const Stage& stage : stages) {
        for (const NodeId id : inputs_of(stage.pick)) read[id] = true;
        for (const WindowCall& call : stage.windows) call_of[call.result] = &call;
        for (const WindowCall& call : stage.aggregates) call_of[call.result] = &call;
    }
    for (NodeId id = read.size(); id-- > 0;) {
        if (!read[id]) continue;
        for (const NodeId operand : plan.graph.operands(id)) read[operand] = true;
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

/// For each node, a number that says when it can be had. That of a call is above those of its inputs, and is the same
/// for all the calls of a stage that read no other of that stage.
using Levels = std::vector<std::uint64_t>;

MULLION_COLD inline Levels find_levels(const Graph& graph, const std::vector<Stage>& stages) {
    constexpr std::uint64_t per_stage = std::uint64_t{1} << 32;
    Levels levels(graph.size());
    std::vector<const WindowCall*> window_of(graph.size());
    for (std::size_t i = 0; i < stages.size(); ++i) {
        for (const WindowCall& call : stages[i].windows) {
            levels[call.result] = i * per_stage + 1;
            window_of[call.result] = &call;
        }
    }
    for (NodeId id = 0; id < graph.size(); ++id) {
        for (const NodeId operand : graph.operands(id)) levels[id] = std::max(levels[id], levels[operand]);
        if (window_of[id] == nullptr) continue;
        for (const NodeId input : inputs_of(*window_of[id])) levels[id] = std::max(levels[id], levels[input] + 1);
    }
    return levels;
}

}  // namespace mullion::detail::sql
