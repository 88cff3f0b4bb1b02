// What the plan asks about a call: what it reads, and which sorts and shortcuts can serve it.
#pragma once

#include <mullion/partition/ties.hpp>
#include <mullion/sql/binding/window_call.hpp>
#include <mullion/sql/expression/values.hpp>
#include <mullion/window/order_key.hpp>

#include <algorithm>
#include <optional>
#include <vector>

namespace mullion::detail::sql {

inline std::vector<NodeId> nodes_in(const WindowKeyNodes& window) {
    std::vector<NodeId> nodes = window.partition;
    for (const SortKey& key : window.order) nodes.push_back(key.key);
    return nodes;
}

inline Direction direction_of(const SortKey& key) { return {key.descending, key.nulls_first}; }

/// Whether rows sorted by `longer` are also sorted by `window`, however PARTITION BY lists its keys.
MULLION_COLD inline bool is_prefix(const WindowKeyNodes& window, const WindowKeyNodes& longer) {
    return window.order.size() <= longer.order.size() &&
           std::equal(window.order.begin(), window.order.end(), longer.order.begin()) &&
           std::ranges::is_permutation(window.partition, longer.partition);
}

inline bool same_order(const WindowKeyNodes& a, const WindowKeyNodes& b) {
    return a.order.size() == b.order.size() && is_prefix(a, b);
}

/// What a call reads only in the rows that its FILTER keeps.
inline std::vector<NodeId> values_of(const WindowCall& call) {
    std::vector<NodeId> nodes = call.columns;
    for (const SortKey& key : call.second_order) nodes.push_back(key.key);
    return nodes;
}

/// What it reads in every row, besides the keys of its window.
inline std::vector<NodeId> settings_of(const WindowCall& call) {
    std::vector<NodeId> nodes;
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

/// Whether the frame of every row is its whole partition.
inline bool covers_partition(const WindowCall& call) {
    const FrameRule& frame = call.frame.rule;
    const bool unbounded =
        frame.start.kind == BoundKind::unbounded_preceding && frame.end.kind == BoundKind::unbounded_following;
    return frame.covers_unordered_partition() && (unbounded || call.window.order.empty());
}

/// False if a number for each partition may do. For `count(DISTINCT x)`, the data will tell.
inline bool needs_sort(const WindowCall& call) {
    const FunctionInfo& function = *call.function;
    return !call.window.order.empty() || !covers_partition(call) || function.family != Family::aggregate ||
           function.has(Trait::tallies | Trait::lists) || (call.distinct && !function.has(Trait::peer_blind));
}

/// Whether a second order compares the cells of this type as they are, and so can find them in a slab.
inline bool is_own_key(const LogicalType& type) { return fits_slab(type) && type.cell() != CellKind::boolean; }

/// Whether the call's function loads the cells of its columns as they are, and gives those of its result. Both may then
/// lie in a slab. Any other needs whole columns, to look them over, code them or pick their rows.
MULLION_COLD inline bool works_in_slab(const Graph& graph, const WindowCall& call) {
    const FunctionInfo& function = *call.function;
    if (!fits_slab(graph[call.result].type) || call.distinct || call.counts) return false;
    if (function.family == Family::value && (call.filter || !call.second_order.empty())) return false;
    return std::ranges::all_of(call.columns, [&](NodeId id) {
        const CellKind cell = graph[id].type.cell();
        return fits_slab(graph[id].type) && cell == graph[call.columns.front()].type.cell() &&
               function.has(cell == CellKind::float64 ? Trait::loads_doubles
                            : cell == CellKind::int64 ? Trait::loads_integers
                                                      : Trait::loads_truths);
    });
}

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
