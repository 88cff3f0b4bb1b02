// Runs a statement, job by job: the window calls of each stage, and then its pick.
#pragma once

#include <mullion/partition/ties.hpp>
#include <mullion/sql/run/groups.hpp>
#include <mullion/sql/run/open_call.hpp>
#include <mullion/sql/run/relation.hpp>
#include <mullion/sql/run/schedule.hpp>
#include <mullion/sql/run/stage_plan.hpp>
#include <mullion/sql/scalar/row_numbers.hpp>
#include <mullion/table/table.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

class Execution {
public:
    Execution(const BoundStatement& bound, const TableData& table, std::size_t first_row, Context& context)
        : relation(bound, table, first_row, context), context_(context), walker_(bound.graph) {}

    Relation relation;

    /// Puts at hand what a pick reads.
    MULLION_COLD void prepare(const Job& job) {
        if (std::exchange(stage_, job.stage) != job.stage && stage_->numbers) {
            const auto numbers = std::make_shared<RowNumbers>(relation.rows());
            relation.set(*stage_->numbers, {column_of<std::int64_t>(numbers, LogicalType::integer())});
        }
        if (job.pick != nullptr) relation.hold(job.columns);
    }

    /// `ran`, if given, is shown the plan of a job of window calls once that has run.
    MULLION_COLD void run(const Job& job, std::optional<FunctionRef<void(const plan::Graph&)>> ran = std::nullopt) {
        prepare(job);
        if (job.pick != nullptr && job.pick->kind == Pick::Kind::firsts) return group(job);
        std::optional<TakenRows> picks;
        if (job.pick != nullptr) {
            picks = picked(*job.pick);
        } else {
            StagePlan windows(job, relation, walker_);
            windows.run();
            if (ran) (*ran)(windows.graph());
        }
        relation.release(job.spent);
        if (picks) relation.keep(*std::move(picks));
    }

private:
    /// After the last of a stage's aggregates, it goes on with the first row of each partition and their results.
    MULLION_COLD void group(const Job& job) {
        std::list<WindowCall> on_no_rows;
        if (no_rows_) {  // The row comes after the arguments, so that no function of the caller's sees it.
            relation.keep(TakenRows(NullSource<std::int64_t>(1), context_.scratch()));
            relation.hold(job.columns);
            relation.hold({&*no_rows_, 1});
        }
        if (!groups_) groups_.emplace(job.pick->keys, relation);
        std::list<OpenCall> calls;
        std::vector<Function*> functions;
        for (const WindowCall* call : job.aggregates) {
            if (no_rows_) on_no_rows.emplace_back(*call).filter = no_rows_;
            functions.push_back(&calls.emplace_back(no_rows_ ? on_no_rows.back() : *call, relation).function());
        }
        groups_->run(std::move(functions), job.last);
        for (const OpenCall& call : calls) totals_.emplace_back(call.call.result, call.take_result());
        relation.release(job.spent);
        if (!job.last) {
            if (no_rows_) relation.keep(slice(0, 0));
            return;
        }
        if (no_rows_) relation.release_all();  // Or `f(1)`, which reads no column, would stay null.
        relation.keep(TakenRows(groups_->firsts(), context_.scratch()));
        for (const auto& [id, column] : std::exchange(totals_, {})) relation.set(id, {column});
        groups_.reset();
        no_rows_.reset();
    }

    /// None if the rows stay as they are.
    MULLION_COLD std::optional<TakenRows> picked(const Pick& pick) {
        using Kind = Pick::Kind;
        Memory* memory = context_.scratch();
        if (pick.kind == Kind::filter && pick.condition) {
            const Kept kept = relation.rows_where(*pick.condition, pick.count);
            if (kept.failure && is_early(pick)) return std::nullopt;
            if (kept.failure) relation.raise(*kept.failure);
            if (kept.rows.size() == relation.rows()) return std::nullopt;
            return TakenRows(kept.rows, memory);
        }
        if (pick.kind == Kind::top_n) return TakenRows(ascending(top(pick, pick.count, pick.ties)), memory);
        if (pick.kind == Kind::ordered) {
            if (pick.keys.order.empty()) return slice(pick.offset, pick.count);
            const Buffer<std::size_t> rows = top(pick, pick.offset + pick.count, Ties::cut);
            const std::size_t skipped = std::min(pick.offset, rows.size());
            return TakenRows(std::span{rows.data() + skipped, rows.size() - skipped}, memory);
        }
        if (pick.kind == Kind::some_row && relation.rows() == 0) no_rows_ = pick.condition;
        return std::nullopt;
    }

    /// The first `count` rows of each partition, in window order.
    Buffer<std::size_t> top(const Pick& pick, std::size_t count, Ties ties) {
        const OpenKeys keys(pick.keys, relation);
        return top_rows(context_, keys.all(), relation.rows(), static_cast<std::int64_t>(count), ties);
    }

    TakenRows slice(std::size_t offset, std::size_t count) {
        offset = std::min(offset, relation.rows());
        Buffer<Row> rows(std::min(count, relation.rows() - offset), context_.scratch());
        for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = static_cast<Row>(offset + i);
        return {rows, context_.scratch()};
    }

    MULLION_NOINLINE Buffer<std::size_t> ascending(Buffer<std::size_t> rows) {
        Buffer<std::uint64_t> bits(divide_up(relation.rows(), 64), 0, context_.scratch());
        for (const std::size_t row : rows) bits[row / 64] |= std::uint64_t{1} << (row % 64);
        std::size_t* next = rows.data();
        for (std::size_t word = 0; word < bits.size(); ++word) {
            for (std::uint64_t rest = bits[word]; rest != 0; rest &= rest - 1) {
                *next++ = word * 64 + static_cast<std::size_t>(std::countr_zero(rest));
            }
        }
        return rows;
    }

    Context& context_;
    Walker walker_;
    const Stage* stage_ = nullptr;
    std::optional<Groups> groups_;                      // Between the jobs of one GROUP BY,
    std::vector<std::pair<NodeId, AnyColumn>> totals_;  // with the results so far.
    std::optional<NodeId> no_rows_;                     // FALSE, while one row of nulls stands for none.
};

MULLION_COLD inline TableData execute(const BoundStatement& bound, const Schedule& schedule, const TableData& table,
                                      std::size_t first_row, Context& context) {
    Execution execution(bound, table, first_row, context);
    for (const Job& job : std::span{schedule.jobs}.first(schedule.jobs.size() - 1)) execution.run(job);
    execution.prepare(schedule.jobs.back());
    TableData result{execution.relation.rows(), {}, table.metadata};
    result.rows_picked = table.rows_picked || bound.stages.size() > 1;
    for (const auto& [name, node] : bound.outputs) {
        execution.relation.check(node);
        execution.relation.set(node, {execution.relation[node].standing_alone(context).lying_in(context.results())});
        result.columns.push_back({name, execution.relation[node]});
    }
    return result;
}

}  // namespace mullion::detail::sql
