// Decides which calls share a sort, and in which order they run.
#pragma once

#include <mullion/sql/plan/call_traits.hpp>
#include <mullion/sql/run/dependencies.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

/// A window's keys, in a form that does not depend on how PARTITION BY lists them.
class SortOrder {
public:
    explicit SortOrder(const WindowKeyNodes& window) : partition_(window.partition), order_(&window.order) {
        std::sort(partition_.begin(), partition_.end());
    }

    /// Whether rows sorted by `longer` are also sorted by this.
    [[nodiscard]] bool is_prefix_of(const SortOrder& longer) const {
        return order_->size() <= longer.order_->size() &&
               std::equal(order_->begin(), order_->end(), longer.order_->begin()) && partition_ == longer.partition_;
    }

    bool operator==(const SortOrder& other) const {
        return order_->size() == other.order_->size() && is_prefix_of(other);
    }

private:
    std::vector<NodeId> partition_;
    const std::vector<SortKey>* order_;
};

/// The calls that run together on one sort, none reading another. A sort serves a pass for each level of nesting.
struct Pass {
    std::size_t sort = 0;  ///< Its number within the stage.
    const WindowKeyNodes* keys = nullptr;
    std::vector<const WindowCall*> calls = {};  ///< Those with more order keys first.
    bool last = false;                          ///< Whether no later pass has this sort.
};

/// The numbers from 0 in the order of their `ranks`, and among equals in their own.
MULLION_COLD inline std::vector<std::size_t> in_order_of(const std::vector<std::uint64_t>& ranks) {
    std::vector<std::size_t> numbers(ranks.size());
    for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = i;
    std::sort(numbers.begin(), numbers.end(),
              [&](std::size_t a, std::size_t b) { return ranks[a] != ranks[b] ? ranks[a] < ranks[b] : a < b; });
    return numbers;
}

/// One pass for each sort, with all its calls whatever their levels.
MULLION_COLD inline std::vector<Pass> share_sorts(const Graph& graph, const Stage& stage, const Levels& levels) {
    std::vector<std::uint64_t> longest_first;
    longest_first.reserve(stage.windows.size());
    for (const WindowCall& call : stage.windows) longest_first.push_back(~std::uint64_t{call.window.order.size()});
    std::vector<Pass> sorts;
    std::vector<SortOrder> orders;
    std::vector<std::uint64_t> key_levels;
    for (const std::size_t i : in_order_of(longest_first)) {
        const WindowCall& call = stage.windows[i];
        SortOrder own(call.window);
        // A fold of a whole partition needs no sort at all, which beats a share in one.
        const bool needs_sort = !call.window.order.empty() || call.distinct || tallies(call);
        const bool may_borrow = needs_sort && ignores_order_of_peers(graph, call);
        const auto serves = [&](std::size_t sort) {
            const bool in_time = key_levels[sort] < levels[call.result];
            return may_borrow && in_time ? own.is_prefix_of(orders[sort]) : own == orders[sort];
        };
        std::size_t sort = 0;
        while (sort < sorts.size() && !serves(sort)) ++sort;
        if (sort == sorts.size()) {
            sorts.push_back({sort, &call.window});
            orders.push_back(std::move(own));
            key_levels.push_back(0);
            for (const NodeId id : nodes_in(call.window)) key_levels[sort] = std::max(key_levels[sort], levels[id]);
        }
        sorts[sort].calls.push_back(&call);
    }
    return sorts;
}

/// The passes of a stage's window calls, level by level.
MULLION_COLD inline std::vector<Pass> find_passes(const Graph& graph, const Stage& stage, const Levels& levels) {
    const std::vector<Pass> sorts = share_sorts(graph, stage, levels);
    std::vector<const WindowCall*> calls;
    std::vector<std::size_t> sort_of;
    std::vector<std::uint64_t> level_of;
    for (const Pass& sort : sorts) {
        calls.insert(calls.end(), sort.calls.begin(), sort.calls.end());
        sort_of.resize(calls.size(), sort.sort);
    }
    level_of.reserve(calls.size());
    for (const WindowCall* call : calls) level_of.push_back(levels[call->result]);

    std::vector<Pass> passes;
    for (const std::size_t i : in_order_of(level_of)) {
        const bool joins = !passes.empty() && passes.back().sort == sort_of[i] &&
                           levels[passes.back().calls[0]->result] == level_of[i];
        if (!joins) passes.push_back({sort_of[i], sorts[sort_of[i]].keys});
        passes.back().calls.push_back(calls[i]);
    }
    std::vector<bool> seen(sorts.size());
    for (std::size_t i = passes.size(); i-- > 0;) {
        passes[i].last = !seen[passes[i].sort];
        seen[passes[i].sort] = true;
    }
    return passes;
}

}  // namespace mullion::detail::sql
