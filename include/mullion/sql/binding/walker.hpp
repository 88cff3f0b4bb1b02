// Visits the nodes that some expressions read.
#pragma once

#include <mullion/core/function_ref.hpp>
#include <mullion/core/platform.hpp>
#include <mullion/sql/expression/graph.hpp>

#include <cstddef>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

inline bool is_leaf(const Node& node) { return !node.step && !node.constant; }

/// A walk costs the nodes that it meets, however large the graph and however many walks there are.
class Walker {
public:
    explicit Walker(const Graph& graph) : graph_(graph) {}

    /// Calls `enter` once for each node from `pending` down, passing over the operands of those that it refuses.
    MULLION_COLD void walk(std::vector<NodeId> pending, FunctionRef<bool(NodeId)> enter) {
        met_in_.resize(graph_.size());
        ++walks_;
        while (!pending.empty()) {
            const NodeId id = pending.back();
            pending.pop_back();
            if (std::exchange(met_in_[id], walks_) == walks_ || !enter(id)) continue;
            for (const NodeId operand : graph_.operands(id)) pending.push_back(operand);
        }
    }

private:
    const Graph& graph_;
    std::vector<std::size_t> met_in_;  // The last walk that met each node.
    std::size_t walks_ = 0;
};

}  // namespace mullion::detail::sql
