// What the scheduler asks about a call: what it reads, and which sorts and shortcuts can serve it.
#pragma once

#include <mullion/partition/ties.hpp>
#include <mullion/sql/plan/plan.hpp>

#include <optional>
#include <vector>

namespace mullion::detail::sql {

inline std::vector<NodeId> nodes_in(const WindowKeyNodes& window) {
    std::vector<NodeId> nodes = window.partition;
    for (const SortKey& key : window.order) nodes.push_back(key.key);
    return nodes;
}

/// What a call reads only in the rows that its FILTER keeps.
inline std::vector<NodeId> values_of(const WindowCall& call) {
    std::vector<NodeId> nodes = call.columns;
    for (const SortKey& key : call.second_order) nodes.push_back(key.key);
    return nodes;
}

/// What it reads in every row.
inline std::vector<NodeId> controls_of(const WindowCall& call) {
    std::vector<NodeId> nodes = nodes_in(call.window);
    if (call.counts) nodes.push_back(*call.counts);
    if (call.filter) nodes.push_back(*call.filter);
    for (const auto& offset : call.frame.in_digits) {
        if (offset) nodes.push_back(offset->node);
    }
    if (call.frame.start) nodes.push_back(call.frame.start->node);
    if (call.frame.end) nodes.push_back(call.frame.end->node);
    return nodes;
}

/// Whether the call keeps the values of its frame in order, not in a fold.
inline bool tallies(const WindowCall& call) { return call.function->has(Trait::tallies); }

/// Whether the call gives the same bits however tied rows stand. A fold of floats does not: it would round otherwise.
MULLION_COLD inline bool ignores_order_of_peers(const Graph& graph, const WindowCall& call) {
    const FunctionInfo& function = *call.function;
    const FrameRule& frame = call.frame.rule;
    const bool whole =
        frame.start.kind == BoundKind::unbounded_preceding && frame.end.kind == BoundKind::unbounded_following;
    if (frame.unit == Unit::rows && !whole) return false;
    if (call.grouped && function.has(Trait::lists)) return false;  // The first row must stay first.
    if (function.has(Trait::peer_blind) || call.distinct) return true;
    return function.has(Trait::exact_blind) && (graph[call.columns.front()].type.cell() == CellKind::int64 ||
                                                graph[call.result].type.cell() != CellKind::float64);
}

/// The tie rule of `top_n` that picks rows as this call numbers them.
inline std::optional<Ties> ties_of(const WindowCall& call) {
    if (!call.second_order.empty() || call.ignore_nulls) return std::nullopt;
    if (call.function->has(Trait::top_cut)) return Ties::cut;
    if (call.function->has(Trait::top_keep)) return Ties::keep;
    if (call.function->has(Trait::top_dense)) return Ties::dense;
    return std::nullopt;
}

}  // namespace mullion::detail::sql
