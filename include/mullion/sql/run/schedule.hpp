// A statement as the jobs that run it, each with the columns to keep and to let go.
#pragma once

#include <mullion/sql/binding/bound_statement.hpp>
#include <mullion/sql/binding/walker.hpp>
#include <mullion/sql/run/early_filters.hpp>
#include <mullion/sql/run/list_rules.hpp>
#include <mullion/sql/run/top_n_rule.hpp>
#include <mullion/sql/run/unread.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

/// A stage's window calls, or else its pick with some of its aggregates. The rows are picked by the job that is `last`.
/// The pick of the last stage gives the outputs.
struct Job {
    const Stage* stage = nullptr;
    const Pick* pick = nullptr;
    std::vector<const WindowCall*> aggregates = {};
    bool last = false;
    std::vector<NodeId> columns = {};  ///< What it needs at hand, or computes for the next job.
    std::vector<NodeId> spent = {};    ///< The columns that no later job reads, in ascending order.
};

class Schedule {
public:
    MULLION_COLD explicit Schedule(const BoundStatement& bound) : stages_(bound.stages) {
        drop_unread(bound, stages_);
        stages_ = EarlyFilters(bound.graph).apply(std::move(stages_));
        stages_ = with_distinct_inputs(bound.graph, std::move(stages_));
        count_lists(bound, stages_);
        stages_ = TopNRule(bound.graph).apply(std::move(stages_));
        read = drop_unread(bound, stages_);
        stop_filters_at_limits(stages_);
        for (const Stage& stage : stages_) {
            if (!stage.windows.empty()) jobs.push_back({&stage});
            for (const WindowCall& call : stage.windows) add_inputs(call);
            add_pick(bound.graph, stage);
        }
        jobs.back().columns = nodes_in(bound.outputs);
        finish_beside_calls(bound.graph);
        find_lifetimes(bound);
    }

    Schedule(const Schedule&) = delete;
    Schedule& operator=(const Schedule&) = delete;

    std::vector<Job> jobs;
    std::vector<bool> read;  ///< By node.

private:
    MULLION_COLD void add_inputs(const WindowCall& call) {
        for (const NodeId id : inputs_of(call)) jobs.back().columns.push_back(id);
    }

    /// Each argument that is computed takes a whole column until its aggregate has run, so a job has only a few.
    MULLION_COLD void add_pick(const Graph& graph, const Stage& stage) {
        constexpr std::size_t most_computed = 4;
        const auto add_job = [&] { jobs.push_back({&stage, &stage.pick, {}, false, nodes_in(stage.pick.keys)}); };
        add_job();
        std::set<NodeId> computed;
        for (const WindowCall& call : stage.aggregates) {
            std::set<NodeId> own;
            for (const NodeId id : inputs_of(call)) {
                if (graph[id].step) own.insert(id);
            }
            for (const NodeId key : stage.pick.keys.partition) own.erase(key);
            computed.insert(own.begin(), own.end());
            if (computed.size() > std::max(most_computed, own.size())) {
                add_job();
                computed = own;
            }
            jobs.back().aggregates.push_back(&call);
            add_inputs(call);
        }
        jobs.back().last = true;
    }

    /// What a pick or an output computes from window calls joins their plan, where it may spare them their columns.
    MULLION_COLD void finish_beside_calls(const Graph& graph) {
        std::vector<std::size_t> follows(graph.size());  // The job after the last whose window calls a node reads.
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            if (jobs[i].pick != nullptr) continue;
            for (const WindowCall& call : jobs[i].stage->windows) follows[call.result] = i + 1;
        }
        for (NodeId id = 0; id < graph.size(); ++id) {
            for (const NodeId operand : graph.operands(id)) follows[id] = std::max(follows[id], follows[operand]);
        }
        for (std::size_t i = 1; i < jobs.size(); ++i) {
            for (const NodeId id : jobs[i].columns) {
                if (follows[id] == i) jobs[i - 1].columns.push_back(id);
            }
        }
    }

    /// Follows each job down to the columns that it will find at hand. A costly step on the way becomes a column too,
    /// if a later job reads it. Among window calls it is left to their plan.
    MULLION_COLD void find_lifetimes(const BoundStatement& bound) {
        constexpr std::size_t never = ~std::size_t{0};
        const Graph& graph = bound.graph;
        std::vector<bool> costly(graph.size());
        for (const NodeId id : bound.costly) costly[id] = true;
        std::vector<std::size_t> made_by(graph.size(), never);
        std::vector<std::size_t> last_read(graph.size(), never);
        Walker walker(graph);
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            std::vector<NodeId> roots = jobs[i].columns;
            for (const NodeId id : roots) made_by[id] = std::min(made_by[id], i);
            if (const Pick* pick = jobs[i].pick; pick != nullptr && pick->condition) roots.push_back(*pick->condition);
            walker.walk(std::move(roots), [&](NodeId id) {
                if (costly[id]) made_by[id] = std::min(made_by[id], i);
                if (made_by[id] != never || is_leaf(graph[id])) last_read[id] = i;
                return made_by[id] >= i;
            });
        }
        for (NodeId id = 0; id < graph.size(); ++id) {
            if (last_read[id] == never) continue;
            if (costly[id] && (made_by[id] < last_read[id] || jobs[made_by[id]].pick == nullptr))
                jobs[made_by[id]].columns.push_back(id);
            jobs[last_read[id]].spent.push_back(id);
        }
    }

    std::vector<Stage> stages_;  // The statement's, less what nothing reads, and as the rules have rewritten them.
};

}  // namespace mullion::detail::sql
