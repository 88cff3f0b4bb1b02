// Drops rows as early as the answer allows: whole partitions before they are sorted, and all that follows a LIMIT.
#pragma once

#include <mullion/sql/binding/bound_statement.hpp>
#include <mullion/sql/binding/walker.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

/// The `clause` of a filter that runs part of a later one ahead of its time. It may meet rows that the statement guards
/// it from, so if it fails in any it drops none, and leaves them to the later one.
inline constexpr std::string_view early_clause = "early filter";

inline bool is_early(const Pick& pick) { return pick.clause == early_clause; }

/// A condition that reads only a window's partition keys keeps or drops whole partitions, so the window gives the same
/// in the rows that are left whether it runs before or after. So does a GROUP BY of those keys, and any ORDER BY.
///
///     select * from (select *, rank() over (partition by g order by x) as r) where g = 7 and r > 3
///
/// Here `g = 7` runs before the sort too.
class EarlyFilters {
public:
    explicit EarlyFilters(const Graph& graph) : graph_(graph), walker_(graph), effort_(64 * graph.size()) {}

    MULLION_COLD std::vector<Stage> apply(std::vector<Stage> stages) {
        std::vector<std::vector<NodeId>> ahead_of(2 * stages.size());
        for (std::size_t i = 0; i < stages.size(); ++i) {
            for (const NodeId condition : parts_of(stages[i].pick)) {
                if (const std::optional<std::size_t> place = earliest(stages, i, condition))
                    ahead_of[*place].push_back(condition);
            }
        }
        std::vector<Stage> rewritten;
        for (std::size_t place = 0; place < ahead_of.size(); ++place) {
            Stage& stage = stages[place / 2];
            for (const NodeId condition : ahead_of[place]) {
                Stage& before = rewritten.emplace_back();
                before.numbers = std::exchange(stage.numbers, {});
                if (place % 2 == 1) before.windows = std::exchange(stage.windows, {});
                before.pick = {Pick::Kind::filter, early_clause, graph_[condition].span, condition};
            }
            if (place % 2 == 1) rewritten.push_back(std::move(stage));
        }
        return rewritten;
    }

private:
    /// The conditions that AND joins in a filter, less those that call a function of the caller's.
    MULLION_COLD std::vector<NodeId> parts_of(const Pick& pick) {
        std::vector<NodeId> parts;
        if (pick.kind != Pick::Kind::filter || !pick.condition) return parts;
        walker_.walk({*pick.condition}, [&](NodeId id) {
            const std::optional<Step>& step = graph_[id].step;
            if (step && step->op == Operator::logical_and) return true;
            if (!graph_[id].constant && !(step && step->calls_foreign)) parts.push_back(id);
            return false;
        });
        std::reverse(parts.begin(), parts.end());
        return parts;
    }

    /// The first sort or grouping that a condition of stage `from` can run before. The windows of stage `i` are place
    /// `2 * i`, and its pick is the next.
    MULLION_COLD std::optional<std::size_t> earliest(const std::vector<Stage>& stages, std::size_t from,
                                                     NodeId condition) {
        std::optional<std::size_t> place;
        for (std::size_t i = from; spend(); --i) {
            for (const WindowCall& call : stages[i].windows) {
                if (!is_settled(condition, call.window.partition)) return place;
            }
            if (!stages[i].windows.empty()) place = 2 * i;
            if (i == 0 || stages[i].numbers) break;

            const Pick& pick = stages[i - 1].pick;
            if (pick.kind == Pick::Kind::filter) continue;
            const bool only_sorts = pick.kind == Pick::Kind::ordered && pick.offset == 0 && pick.count == max_rows;
            if (!only_sorts && !(pick.kind == Pick::Kind::firsts && is_settled(condition, pick.keys.partition))) break;
            place = 2 * i - 1;
        }
        return place;
    }

    /// Whether it is the same in all rows that have the same keys. Only a comparison is sure not to tell 0.0 from -0.0.
    MULLION_COLD bool is_settled(NodeId condition, const std::vector<NodeId>& keys) {
        const auto is_key = [&](NodeId id) { return std::ranges::find(keys, id) != keys.end(); };
        bool settled = !keys.empty();
        walker_.walk({condition}, [&](NodeId id) {
            if (!settled || is_key(id)) return false;
            settled = spend() && !is_leaf(graph_[id]);
            for (const NodeId operand : graph_.operands(id)) {
                const bool is_float_key = graph_[operand].type.cell() == CellKind::float64 && is_key(operand);
                settled = settled && (!is_float_key || graph_[id].step->op);
            }
            return settled;
        });
        return settled;
    }

    /// A statement of very many conditions and windows must not cost their product.
    bool spend() {
        if (effort_ == 0) return false;
        --effort_;
        return true;
    }

    const Graph& graph_;
    Walker walker_;
    std::size_t effort_;
};

/// Gives a filter that is followed by a LIMIT alone the `count` of rows at which it may stop.
MULLION_COLD inline void stop_filters_at_limits(std::vector<Stage>& stages) {
    std::size_t needed = max_rows;  // Of the rows that the stage picks.
    for (std::size_t i = stages.size(); i-- > 0;) {
        Pick& pick = stages[i].pick;
        if (pick.kind == Pick::Kind::filter && !is_early(pick)) pick.count = needed;
        const bool slices = pick.kind == Pick::Kind::ordered && pick.keys.order.empty();
        if (slices) needed = std::min<std::size_t>(pick.offset + std::min(pick.count, needed), max_rows);
        if (!stages[i].windows.empty() || !(slices || pick.kind == Pick::Kind::all)) needed = max_rows;
    }
}

}  // namespace mullion::detail::sql
