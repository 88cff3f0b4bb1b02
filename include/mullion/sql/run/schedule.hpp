// A plan as the jobs that run it, each with the columns to keep and to let go.
#pragma once

#include <mullion/sql/plan/stages.hpp>
#include <mullion/sql/plan/walker.hpp>
#include <mullion/sql/run/dependencies.hpp>
#include <mullion/sql/run/early_filters.hpp>
#include <mullion/sql/run/list_rules.hpp>
#include <mullion/sql/run/shared_sorts.hpp>
#include <mullion/sql/run/top_n_rule.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

/// A pass of window calls, or else a stage's pick with some of its aggregates. The rows are picked by the job whose
/// pass is `last`. The pick of the last stage gives the outputs.
struct Job {
    const Stage* stage = nullptr;
    const Pick* pick = nullptr;
    Pass pass = {};
    std::vector<NodeId> columns = {};  ///< What it has computed into whole columns before it starts.
    std::vector<NodeId> spent = {};    ///< The columns that no later job reads.
};

class Schedule {
public:
    MULLION_COLD explicit Schedule(const Plan& plan) : stages_(plan.stages) {
        drop_unread(plan, stages_);
        stages_ = EarlyFilters(plan.graph).apply(std::move(stages_));
        stages_ = with_distinct_inputs(plan.graph, std::move(stages_));
        count_lists(plan, stages_);
        const Levels levels = find_levels(plan.graph, stages_);
        stages_ = TopNRule(plan.graph, levels).apply(std::move(stages_));
        read = drop_unread(plan, stages_);
        stop_filters_at_limits(stages_);
        for (const Stage& stage : stages_) {
            for (Pass& pass : find_passes(plan.graph, stage, levels)) add({&stage, nullptr, std::move(pass)});
            add_pick(plan.graph, stage);
        }
        jobs.back().columns = nodes_in(plan.outputs);
        find_lifetimes(plan);
    }

    Schedule(const Schedule&) = delete;
    Schedule& operator=(const Schedule&) = delete;

    std::vector<Job> jobs;
    std::vector<bool> read;  ///< By node.

private:
    MULLION_COLD void add(Job job) {
        job.columns = nodes_in(*job.pass.keys);
        for (const WindowCall* call : job.pass.calls) {
            for (const NodeId id : inputs_of(*call)) job.columns.push_back(id);
        }
        jobs.push_back(std::move(job));
    }

    /// Each argument that is computed takes a whole column until its aggregate has run, so a job has only a few.
    MULLION_COLD void add_pick(const Graph& graph, const Stage& stage) {
        constexpr std::size_t most_computed = 4;
        Pass aggregates{.keys = &stage.pick.keys};
        std::set<NodeId> computed;
        for (const WindowCall& call : stage.aggregates) {
            std::set<NodeId> own;
            for (const NodeId id : inputs_of(call)) {
                if (graph[id].step) own.insert(id);
            }
            for (const NodeId key : stage.pick.keys.partition) own.erase(key);
            computed.insert(own.begin(), own.end());
            if (computed.size() > std::max(most_computed, own.size())) {
                add({&stage, &stage.pick, std::exchange(aggregates, {.keys = &stage.pick.keys})});
                computed = own;
            }
            aggregates.calls.push_back(&call);
        }
        aggregates.last = true;
        add({&stage, &stage.pick, std::move(aggregates)});
    }

    /// Follows each job down to the columns that it will find at hand. A costly step on the way becomes a column too,
    /// if a later job reads it.
    MULLION_COLD void find_lifetimes(const Plan& plan) {
        constexpr std::size_t never = ~std::size_t{0};
        const Graph& graph = plan.graph;
        std::vector<bool> costly(graph.size());
        for (const NodeId id : plan.costly) costly[id] = true;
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
            if (costly[id] && made_by[id] < last_read[id]) jobs[made_by[id]].columns.push_back(id);
            jobs[last_read[id]].spent.push_back(id);
        }
    }

    std::vector<Stage> stages_;  // The plan's, less what nothing reads, and as the rules have rewritten them.
};

}  // namespace mullion::detail::sql
