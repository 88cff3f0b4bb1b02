// Computes the nodes of a graph, keeping each only while something still needs it.
#pragma once

#include <mullion/core/context.hpp>
#include <mullion/sql/plan/graph.hpp>
#include <mullion/sql/scalar/constant.hpp>
#include <mullion/table/any_column.hpp>
#include <mullion/table/taken_rows.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

/// How often each node is read on the way to `roots`.
inline std::vector<std::size_t> count_uses(const Graph& graph, std::span<const NodeId> roots) {
    std::vector<std::size_t> uses(graph.size());
    for (const NodeId root : roots) ++uses[root];
    for (NodeId id = graph.size(); id-- > 0;) {
        if (const auto& step = graph[id].step; step && uses[id] > 0) {
            ++uses[step->left];
            ++uses[step->right];
        }
    }
    return uses;
}

/// A failure travels with its row, and is raised only where that row's value is used. So `y <> 0 AND x / y > 1`, a
/// FILTER and QUALIFY all guard a division, though every step runs on every row.
class Values {
public:
    /// Computes what `roots` need before any window call, on the `picked` rows if there are such and else on all.
    Values(const Graph& graph, std::span<const NodeId> roots, std::size_t rows, const TakenRows* picked,
           Context& context)
        : graph_(graph),
          uses_(count_uses(graph, roots)),
          slots_(graph.size()),
          rows_(picked != nullptr ? picked->size() : rows),
          picked_(picked),
          context_(context) {
        compute(false);
    }

    [[nodiscard]] std::size_t rows() const { return rows_; }
    const AnyColumn& operator[](NodeId id) const { return slots_[id].values; }

    void set_result(NodeId call, AnyColumn result) { slots_[call].values = std::move(result); }

    /// Computes the rest, once every window call has its result.
    void finish() { compute(true); }

    /// Raises the node's first failure among the rows where `condition`, if there is one, is true.
    void check(NodeId id, std::optional<NodeId> condition = std::nullopt) const {
        const Blame& blame = slots_[id].blame;
        if (blame.empty()) return;
        const auto check_row = [&](std::size_t row) {
            const Node& culprit = graph_[blame[row]];
            if (!culprit.step) return;
            const std::size_t table_row = picked_ != nullptr ? picked_->rows()[row] : row;
            fail_step(graph_.query(), culprit.span, *culprit.step, " at row " + std::to_string(table_row));
        };
        if (condition) {
            for (const Row row : rows_where(*condition, true)) check_row(row);
        } else {
            for (std::size_t row = 0; row < rows_; ++row) check_row(row);
        }
    }

    /// The rows where `condition` is `truth`, and so not null.
    [[nodiscard]] MULLION_NOINLINE Buffer<Row> rows_where(NodeId condition, bool truth) const {
        const SharedSource<bool> source = (*this)[condition].source<bool>(context_.results());
        Buffer<Row> found(rows_, context_.scratch());
        std::size_t count = 0;
        for (std::size_t first = 0; first < rows_; first += batch_rows) {
            const Rows rows = Rows::run(0, rows_).part(first, batch_rows);
            const Batch<bool> batch(*source, rows);
            for (std::size_t i = 0; i < rows.count; ++i) {
                if (batch[i] == nullptr) continue;
                found[count] = static_cast<Row>(first + i);
                count += static_cast<std::size_t>(*batch[i] == truth);
            }
        }
        found.truncate(count);
        return found;
    }

private:
    /// For each row the step that failed, or else node 0, which cannot be a step. Empty if no row failed.
    using Blame = Buffer<std::uint32_t>;

    struct Slot {
        AnyColumn values{nullptr};
        Blame blame;
    };

    void compute(bool windowed) {
        for (NodeId id = 0; id < graph_.size(); ++id) {
            const Node& node = graph_[id];
            if (uses_[id] == 0 || node.windowed != windowed) continue;
            if (node.step) run(id, *node.step);
            if (!node.values) continue;
            if (node.constant) {
                slots_[id].values = repeated(*node.values, rows_);
            } else {
                slots_[id].values = picked_ != nullptr ? node.values->take(*picked_, context_.results()) : *node.values;
            }
        }
    }

    void run(NodeId id, const Step& step) {
        Computed computed = step.kernel.run((*this)[step.left], (*this)[step.right], context_);
        slots_[id] = {std::move(computed.values), blame_for(id, step, computed.failed)};
        for (const NodeId operand : {step.left, step.right}) {
            if (--uses_[operand] == 0) slots_[operand] = {};
        }
    }

    [[nodiscard]] Blame blame_for(NodeId id, const Step& step, const Buffer<std::uint8_t>& failed) const {
        const Blame& left = slots_[step.left].blame;
        const Blame& right = slots_[step.right].blame;
        if (failed.empty() && left.empty() && right.empty()) return {};
        Blame blame(rows_, 0, context_.results());
        std::ranges::copy(right, blame.begin());
        if (step.op == Operator::logical_and || step.op == Operator::logical_or) {
            for (const Row row : rows_where(step.left, step.op == Operator::logical_or)) blame[row] = 0;
        }
        for (std::size_t row = 0; row < rows_; ++row) {
            if (!left.empty() && left[row] != 0) blame[row] = left[row];
            if (blame[row] == 0 && !failed.empty() && test_bit(failed.data(), row)) {
                blame[row] = static_cast<std::uint32_t>(id);
            }
        }
        return blame;
    }

    const Graph& graph_;
    std::vector<std::size_t> uses_;
    std::vector<Slot> slots_;
    std::size_t rows_;
    const TakenRows* picked_;
    Context& context_;
};

}  // namespace mullion::detail::sql
