// Builds the plan of a stage's window calls, and runs it.
#pragma once

#include <mullion/core/arena.hpp>
#include <mullion/plan/graph.hpp>
#include <mullion/sql/binding/walker.hpp>
#include <mullion/sql/run/plan_nodes.hpp>
#include <mullion/sql/run/schedule.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <unordered_map>
#include <vector>

namespace mullion::detail::sql {

/// Its nodes are the calls, and the expressions that the job names. Each of those is one program, down to the next
/// nodes: a step that two of them share is cheaper to compute twice than to keep.
class StagePlan {
public:
    MULLION_COLD StagePlan(const Job& job, Relation& relation, Walker& walker)
        : relation_(relation), expressions_(relation.graph), arena_(relation.context.scratch()) {
        std::vector<NodeId> ids;
        for (const WindowCall& call : job.stage->windows) {
            ids.push_back(call.result);
            node_of(call.result).call = &call;
        }
        for (const NodeId id : job.columns) {
            if (expressions_[id].step && !relation.has(id)) ids.push_back(id);
        }
        std::sort(ids.begin(), ids.end());
        ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
        for (const NodeId id : ids) {
            SqlNode& node = node_of(id);
            node.is_column = node.lends = false;
            node.results = std::binary_search(job.spent.begin(), job.spent.end(), id) ? 0 : 1;
            node.call != nullptr ? describe_call(node, *node.call) : describe_expression(node, walker);
            graph_.nodes.push_back(&node);
        }
        plan::schedule(graph_);
    }

    [[nodiscard]] const plan::Graph& graph() const { return graph_; }

    /// Puts at hand what later jobs read. Expressions in row order are computed together.
    MULLION_COLD void run() {
        const auto compute = [&](plan::Pass pass) {
            std::vector<NodeId> stored;
            for (const plan::Node* node : pass) {
                if (node->is_stored()) stored.push_back(static_cast<const SqlNode*>(node)->id);
            }
            relation_.hold(stored);
        };
        graph_.compute = compute;
        plan::run(relation_.context, graph_, relation_.rows());
        graph_.compute.reset();
    }

private:
    /// It is a column until it is described as more.
    MULLION_COLD SqlNode& node_of(NodeId id) {
        SqlNode*& node = nodes_[id];
        if (node != nullptr) return *node;
        node = &arena_.make<SqlNode>(id, relation_);
        const Node& written = expressions_[id];
        node->name = written.name.empty() ? expressions_.query()[written.span] : written.name;
        node->is_column = true;
        node->slabs = plan::Slabs::none;
        return *node;
    }

    MULLION_COLD void set_operands(SqlNode& node, const std::vector<NodeId>& ids) {
        node.operands = arena_.array<plan::Operand>(ids.size());
        for (std::size_t i = 0; i < ids.size(); ++i) node.operands[i] = {&node_of(ids[i]), node.call != nullptr};
    }

    MULLION_COLD void describe_call(SqlNode& node, const WindowCall& call) {
        SqlWindow& window = window_of(call.window);
        window.measured = window.measured || call.measures_key;
        node.window = &window;
        node.needs_sort = needs_sort(call);
        node.ignores_ties = ignores_order_of_peers(expressions_, call);
        const bool loads = works_in_slab(expressions_, call);
        node.counts_rows = loads && !node.needs_sort && call.function->has(Trait::star);
        if (loads) node.slabs = plan::Slabs::of_operands;

        std::vector<NodeId> inputs = values_of(call);
        const std::size_t values = inputs.size();
        for (const NodeId id : settings_of(call)) inputs.push_back(id);
        set_operands(node, inputs);
        for (std::size_t i = 0; i < values; ++i) {
            const LogicalType& type = expressions_[inputs[i]].type;
            node.operands[i].by_row = i < call.columns.size() ? !loads : !is_own_key(type);
        }
    }

    /// An expression runs in a slab only if that spares as many columns as the sort must then carry for it.
    MULLION_COLD void describe_expression(SqlNode& node, Walker& walker) {
        walker.walk({node.id}, [&](NodeId id) {
            const auto known = nodes_.find(id);
            const bool is_node = known != nodes_.end() && !known->second->is_column;
            const bool is_operand = id != node.id && (is_node || is_leaf(expressions_[id]) || relation_.has(id));
            if (is_operand && !expressions_[id].constant) node.reads.push_back(id);
            return !is_operand;
        });
        set_operands(node, node.reads);
        const Node& root = expressions_[node.id];
        bool fits = fits_slab(root.type) && !root.step->calls_foreign;
        std::size_t spared = 0;
        for (const NodeId id : node.reads) {
            fits = fits && fits_slab(expressions_[id].type);
            spared += node_of(id).slabs != plan::Slabs::none ? 1U : 0U;
        }
        if (fits && spared > 0 && node.reads.size() <= 2 * spared) node.slabs = plan::Slabs::of_operands;
    }

    /// Windows with more order keys come first, so that each lends its sort to all that it can.
    MULLION_COLD SqlWindow& window_of(const WindowKeyNodes& written) {
        Buffer<plan::Window*>& windows = graph_.windows;
        for (plan::Window* known : windows) {
            if (same_order(static_cast<SqlWindow*>(known)->nodes, written)) return *static_cast<SqlWindow*>(known);
        }
        const std::vector<NodeId> ids = nodes_in(written);
        const std::span keys = arena_.array<plan::Node*>(ids.size());
        for (std::size_t i = 0; i < ids.size(); ++i) keys[i] = &node_of(ids[i]);
        const std::span directions = arena_.array<Direction>(written.order.size());
        std::ranges::transform(written.order, directions.begin(), direction_of);
        SqlWindow& window = arena_.make<SqlWindow>(written, relation_);
        window.keys = keys;
        window.directions = directions;
        windows.push_back(&window);
        for (std::size_t i = windows.size() - 1; i > 0 && windows[i - 1]->order().size() < directions.size(); --i)
            std::swap(windows[i - 1], windows[i]);
        return window;
    }

    Relation& relation_;
    const Graph& expressions_;
    Arena arena_;
    plan::Graph graph_{arena_, relation_.context.scratch()};
    std::unordered_map<NodeId, SqlNode*> nodes_;
};

}  // namespace mullion::detail::sql
