// The rows of the stage that is running, and the columns at hand for them.
#pragma once

#include <mullion/core/context.hpp>
#include <mullion/sql/binding/bound_statement.hpp>
#include <mullion/sql/expression/values.hpp>
#include <mullion/table/table.hpp>
#include <mullion/table/taken_rows.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

/// A column of the table is touched only when something reads it, and then only in the rows that are left.
class Relation {
public:
    /// Errors count the table's rows from `first_row`.
    MULLION_COLD Relation(const BoundStatement& bound, const TableData& table, std::size_t first_row, Context& running)
        : graph(bound.graph), context(running), first_row_(first_row), rows_(table.rows), slots_(bound.graph.size()) {
        for (std::size_t i = 0; i < bound.columns.size(); ++i) {
            if (const std::optional<NodeId> leaf = bound.columns[i]) slots_[*leaf].source = &table.columns[i].values;
        }
    }

    const Graph& graph;
    Context& context;

    [[nodiscard]] std::size_t rows() const { return rows_; }
    [[nodiscard]] bool has(NodeId id) const { return slots_[id].held; }

    /// A column that is at hand.
    const AnyColumn& operator[](NodeId id) const { return slots_[id].column.values; }

    void set(NodeId id, Evaluated column) {
        if (!std::exchange(slots_[id].held, true)) held_.push_back(id);
        slots_[id].column = std::move(column);
    }

    /// Gives a column at hand other values, and leaves its failures.
    void set_values(NodeId id, AnyColumn values) { slots_[id].column.values = std::move(values); }

    /// A function that computes `root` in slabs, and notes its failures here.
    MULLION_COLD std::shared_ptr<Function> step_function(NodeId root, std::span<const NodeId> operands) {
        const SlabStep step{root, operands, rows_, slots_[root].column.blame, blame_lock_};
        return sql::step_function(graph, step, [&](NodeId id) { return find(id); }, context);
    }

    /// Puts these nodes at hand, computing them together.
    MULLION_COLD void hold(std::span<const NodeId> nodes) {
        std::vector<NodeId> missing;
        for (const NodeId id : nodes) {
            if (find(id) == nullptr) missing.push_back(id);
        }
        if (missing.empty()) return;
        std::vector<Evaluated> columns = compute(graph, missing, rows_, [&](NodeId id) { return find(id); }, context);
        for (std::size_t i = 0; i < missing.size(); ++i) set(missing[i], std::move(columns[i]));
    }

    void release(std::span<const NodeId> nodes) {
        for (const NodeId id : nodes) slots_[id] = {.source = slots_[id].source};
    }

    void release_all() { release(std::exchange(held_, {})); }

    /// Raises the first failure in a column, among the rows where `guard`, if there is one, is true.
    MULLION_COLD void check(NodeId id, std::optional<NodeId> guard = std::nullopt) const {
        const Buffer<std::uint32_t>& blame = slots_[id].column.blame;
        if (blame.empty()) return;
        const Buffer<Row> guarded = guard ? sql::rows_where((*this)[*guard], context) : Buffer<Row>();
        for (std::size_t i = 0; i < (guard ? guarded.size() : rows_); ++i) {
            const std::size_t row = guard ? guarded[i] : i;
            if (blame[row] != 0) raise({blame[row], row});
        }
    }

    [[noreturn]] void raise(Failure failure) const { fail_row(graph, failure.node, table_row(failure.row)); }

    /// The first `count` rows where the condition is true. A failure after the last of so many is none.
    MULLION_COLD Kept rows_where(NodeId condition, std::size_t count) {
        Kept kept = sql::rows_where(graph, condition, rows_, [&](NodeId id) { return find(id); }, context, count);
        if (kept.rows.size() < count) return kept;
        kept.rows.truncate(count);
        if (kept.failure && (count == 0 || kept.failure->row > kept.rows[count - 1])) kept.failure.reset();
        return kept;
    }

    /// Goes on with these rows alone, in this order.
    MULLION_NOINLINE void keep(TakenRows picks) {
        for (const NodeId id : std::exchange(held_, {})) {
            const Slot old = std::exchange(slots_[id], {.source = slots_[id].source});
            if (!old.held || old.source != nullptr || graph[id].constant) continue;
            Evaluated taken{old.column.values.take(picks, context)};
            if (!old.column.blame.empty()) {
                taken.blame = {picks.size(), context.results()};
                gather(old.column.blame.data(), picks.rows(), taken.blame.data());
            }
            set(id, std::move(taken));
        }
        if (origin_ && rows_ > 0) {
            Buffer<Row> composed(picks.size(), context.scratch());
            gather(origin_->rows().list, picks.rows(), composed.data());
            picks = TakenRows(composed, context.scratch());
        }
        rows_ = picks.size();
        origin_ = std::move(picks);
    }

private:
    struct Slot {
        const AnyColumn* source = nullptr;  // For a column of the table.
        bool held = false;
        Evaluated column = {};
    };

    MULLION_COLD const Evaluated* find(NodeId id) {
        const Slot& slot = slots_[id];
        if (!slot.held && slot.source != nullptr)
            set(id, {origin_ ? slot.source->take(*origin_, context) : *slot.source});
        return slot.held ? &slot.column : nullptr;
    }

    [[nodiscard]] std::size_t table_row(std::size_t row) const {
        return first_row_ + (origin_ ? origin_->rows()[row] : row);
    }

    std::size_t first_row_;
    std::size_t rows_;
    std::vector<Slot> slots_;
    std::vector<NodeId> held_;         // Some may have been released since.
    std::optional<TakenRows> origin_;  // The table's row for each, once a pick has been made.
    std::mutex blame_lock_;
};

}  // namespace mullion::detail::sql
