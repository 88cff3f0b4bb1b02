// Decides which calls share a sort, and whether `top_n` can drop rows before any is made.
#pragma once

#include <mullion/partition/ties.hpp>
#include <mullion/sql/expression/values.hpp>
#include <mullion/sql/plan/call_traits.hpp>
#include <mullion/sql/plan/plan.hpp>
#include <mullion/sql/scalar/constant.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace mullion::detail::sql {

/// The calls on one sort, those with more order keys first. The first has them all.
using SharedSort = std::vector<const WindowCall*>;

struct TopN {
    const WindowCall* ranking = nullptr;
    std::int64_t n = 0;
    Ties ties = Ties::cut;
    bool exact = false;  // Whether the comparison holds for just the rows that `top_n` picks.
};

struct Schedule {
    std::optional<TopN> top;          // All that follows runs on the rows it keeps.
    std::optional<NodeId> condition;  // What is then left of QUALIFY.
    std::vector<SharedSort> sorts;
    std::vector<NodeId> needed;  // The outputs, the condition and the inputs of every call.
};

/// Whether rows sorted by `longer` are also sorted by `shorter`.
inline bool is_prefix(const WindowKeyNodes& shorter, const WindowKeyNodes& longer) {
    return shorter.order.size() <= longer.order.size() &&
           std::equal(shorter.order.begin(), shorter.order.end(), longer.order.begin()) &&
           std::ranges::is_permutation(shorter.partition, longer.partition);
}

inline bool same_keys(const WindowKeyNodes& a, const WindowKeyNodes& b) {
    return a.order.size() == b.order.size() && is_prefix(a, b);
}

MULLION_COLD inline std::vector<SharedSort> share_sorts(const Graph& graph,
                                                        const std::vector<const WindowCall*>& calls) {
    std::vector<SharedSort> sorts;
    std::size_t most_keys = 0;
    for (const WindowCall* call : calls) most_keys = std::max(most_keys, call->window.order.size());
    for (std::size_t keys = most_keys + 1; keys-- > 0;) {
        for (const WindowCall* call : calls) {
            if (call->window.order.size() != keys) continue;
            // A fold of a whole partition needs no sort at all, which beats a share in one.
            const bool needs_sort = keys > 0 || call->distinct || tallies(*call);
            const bool may_borrow = needs_sort && ignores_order_of_peers(graph, *call);
            const auto found = std::ranges::find_if(sorts, [&](const SharedSort& sort) {
                return (may_borrow ? is_prefix : same_keys)(call->window, sort.front()->window);
            });
            (found != sorts.end() ? *found : sorts.emplace_back()).push_back(call);
        }
    }
    return sorts;
}

/// The limit that a step such as `rank() over w <= 3` or `1 = n` sets, if it is one.
MULLION_COLD inline std::optional<TopN> limit_in(const Plan& plan, const Step& step) {
    using enum Operator;
    const bool flipped = plan.graph[step.left].constant;
    const Node& bound = plan.graph[flipped ? step.left : step.right];
    const auto call = std::ranges::find(plan.calls, flipped ? step.right : step.left, &WindowCall::result);
    if (call == plan.calls.end() || !bound.constant || !bound.values || bound.type != LogicalType::integer()) {
        return std::nullopt;
    }
    const std::optional<Ties> ties = ties_of(*call);
    const std::optional<std::int64_t> n = value_of<std::int64_t>(*bound.values);
    if (!ties || !n || *n < 1) return std::nullopt;
    if (step.op == (flipped ? greater : less)) return TopN{&*call, *n - 1, *ties, true};
    if (step.op == (flipped ? greater_equal : less_equal)) return TopN{&*call, *n, *ties, true};
    if (step.op == equal) return TopN{&*call, *n, *ties, *n == 1};
    return std::nullopt;
}

/// A limit among the conditions that QUALIFY joins with AND. Dropping the rows past it leaves the ranks of the others
/// as they were, so it serves if every call is such a rank on that same window.
MULLION_COLD inline std::optional<TopN> find_top_n(const Plan& plan) {
    const auto is_rank = [&](const WindowCall& call) {
        return ties_of(call) && same_keys(call.window, plan.calls.front().window);
    };
    if (!plan.qualify || !std::ranges::all_of(plan.calls, is_rank)) return std::nullopt;
    std::vector<bool> required(plan.graph.size());
    required[*plan.qualify] = true;
    for (NodeId id = *plan.qualify + 1; id-- > 0;) {
        const std::optional<Step>& step = plan.graph[id].step;
        if (!required[id] || !step) continue;
        if (step->op == Operator::logical_and) required[step->left] = required[step->right] = true;
        if (std::optional<TopN> top = limit_in(plan, *step)) {
            top->exact = top->exact && id == *plan.qualify;
            return top;
        }
    }
    return std::nullopt;
}

MULLION_COLD inline Schedule make_schedule(const Plan& plan) {
    Schedule schedule;
    schedule.top = find_top_n(plan);
    if (!schedule.top || !schedule.top->exact) schedule.condition = plan.qualify;
    if (schedule.condition) schedule.needed.push_back(*schedule.condition);
    for (const OutputColumn& output : plan.outputs) schedule.needed.push_back(output.node);

    const std::vector<std::size_t> uses = count_uses(plan.graph, schedule.needed);
    std::vector<const WindowCall*> calls;
    for (const WindowCall& call : plan.calls) {
        if (uses[call.result] == 0) continue;
        calls.push_back(&call);
        for (const NodeId id : controls_of(call)) schedule.needed.push_back(id);
        for (const NodeId id : call.columns) schedule.needed.push_back(id);
    }
    schedule.sorts = share_sorts(plan.graph, calls);
    return schedule;
}

}  // namespace mullion::detail::sql
