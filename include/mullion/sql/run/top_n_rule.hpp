// Turns a filter on a ranking into `top_n`, which drops most rows before any is sorted.
#pragma once

#include <mullion/sql/binding/bound_statement.hpp>
#include <mullion/sql/binding/call_traits.hpp>
#include <mullion/sql/binding/walker.hpp>
#include <mullion/sql/scalar/constant.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

class TopNRule {
public:
    explicit TopNRule(const Graph& graph) : graph_(graph), walker_(graph) {}

    /// Each stage that has such a ranking becomes two: its other calls on all the rows, then the rankings on those
    /// that `top_n` keeps. Dropping the rows past a limit leaves the ranks of the others as they were.
    MULLION_COLD std::vector<Stage> apply(std::vector<Stage> stages) {
        std::vector<Stage> rewritten;
        for (std::size_t i = 0; i < stages.size(); ++i) {
            Stage& stage = stages[i];
            if (const std::optional<Pick> top = take_limit(stages, i)) {
                Stage& before =
                    rewritten.emplace_back(Stage{.numbers = std::exchange(stage.numbers, {}), .pick = *top});
                for (WindowCall& call : std::exchange(stage.windows, {})) {
                    (same_order(call.window, top->keys) ? stage : before).windows.push_back(std::move(call));
                }
            }
            rewritten.push_back(std::move(stage));
        }
        return rewritten;
    }

private:
    struct Limit {
        const WindowCall* ranking;
        std::int64_t n;
        bool exact;  // Whether the comparison holds for just the rows that `top_n` picks.
    };

    /// Looks among the conditions joined by AND in the stage's filter, and in those that follow it with nothing
    /// between. A filter that is no more than the limit is done away with.
    MULLION_COLD std::optional<Pick> take_limit(std::vector<Stage>& stages, std::size_t first) {
        const Stage& stage = stages[first];
        for (std::size_t i = first; !stage.windows.empty() && stages[i].pick.kind == Pick::Kind::filter; ++i) {
            if (i > first && (!stages[i].windows.empty() || stages[i].numbers)) break;
            const NodeId whole = stages[i].pick.condition.value_or(0);
            std::optional<Limit> limit;
            walker_.walk({whole}, [&](NodeId id) {
                const std::optional<Step>& step = graph_[id].step;
                if (limit || !step) return false;
                limit = limit_in(stage, *step);
                if (limit) limit->exact = limit->exact && id == whole;
                return step->op == Operator::logical_and;
            });
            if (!limit || !pays(stage, *limit->ranking)) continue;
            if (limit->exact) stages[i].pick = {};
            return Pick{.kind = Pick::Kind::top_n,
                        .span = graph_[limit->ranking->result].span,
                        .keys = limit->ranking->window,
                        .count = static_cast<std::size_t>(std::min(limit->n, std::int64_t{max_rows})),
                        .ties = ties_of(*limit->ranking).value_or(Ties::cut)};
        }
        return std::nullopt;
    }

    /// The limit that a step such as `rank() over w <= 3` or `1 = n` sets, if it is one.
    [[nodiscard]] MULLION_COLD std::optional<Limit> limit_in(const Stage& stage, const Step& step) const {
        using enum Operator;
        if (step.operands.size() != 2) return std::nullopt;
        const bool flipped = graph_[step.operands[0]].constant;
        const Node& bound = graph_[step.operands[flipped ? 0 : 1]];
        if (!bound.constant || !bound.values || bound.type != LogicalType::integer()) return std::nullopt;
        const auto call = std::ranges::find(stage.windows, step.operands[flipped ? 1 : 0], &WindowCall::result);
        const std::int64_t n = value_of<std::int64_t>(*bound.values).value_or(0);
        if (call == stage.windows.end() || !ties_of(*call) || n < 1) return std::nullopt;
        if (step.op == (flipped ? greater : less)) return Limit{&*call, n - 1, true};
        if (step.op == (flipped ? greater_equal : less_equal)) return Limit{&*call, n, true};
        if (step.op == equal) return Limit{&*call, n, n == 1};
        return std::nullopt;
    }

    /// Not if another function needs the ranking's sort anyway, or reads a ranking on it.
    [[nodiscard]] MULLION_COLD bool pays(const Stage& stage, const WindowCall& ranking) {
        std::vector<NodeId> rankings;
        std::vector<NodeId> read;
        for (const WindowCall& call : stage.windows) {
            const bool beside = same_order(call.window, ranking.window);
            if (beside ? !ties_of(call) : is_prefix(ranking.window, call.window)) return false;
            if (beside) rankings.push_back(call.result);
            for (const NodeId id : beside ? std::vector<NodeId>() : inputs_of(call)) read.push_back(id);
        }
        const NodeId first = std::ranges::min(rankings);
        bool unread = true;
        walker_.walk(std::move(read), [&](NodeId id) {
            unread = unread && std::ranges::find(rankings, id) == rankings.end();
            return id > first;
        });
        return unread;
    }

    const Graph& graph_;
    Walker walker_;
};

}  // namespace mullion::detail::sql
