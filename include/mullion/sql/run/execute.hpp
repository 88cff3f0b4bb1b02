// Runs a plan, job by job: the passes of each stage, and then its pick.
#pragma once

#include <mullion/partition/ties.hpp>
#include <mullion/sql/run/keys.hpp>
#include <mullion/sql/run/open_pass.hpp>
#include <mullion/sql/run/relation.hpp>
#include <mullion/sql/run/schedule.hpp>
#include <mullion/sql/scalar/row_numbers.hpp>
#include <mullion/table/table.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

class Execution {
public:
    Execution(const Plan& plan, const TableData& table, std::size_t first_row, Context& context)
        : relation(plan, table, first_row, context), graph_(plan.graph), context_(context) {}

    Relation relation;

    /// Puts at hand what the job reads.
    MULLION_COLD void prepare(const Job& job) {
        if (std::exchange(stage_, job.stage) != job.stage && stage_->numbers) {
            const auto numbers = std::make_shared<RowNumbers>(relation.rows());
            relation.set(*stage_->numbers, {column_of<std::int64_t>(numbers, LogicalType::integer())});
        }
        relation.hold(job.columns);
    }

    MULLION_COLD void run(const Job& job) {
        prepare(job);
        std::optional<TakenRows> picks;
        if (job.pass) {
            run_pass(*job.pass);
        } else {
            no_rows_.reset();
            picks = picked(job.stage->pick);
        }
        relation.release(job.spent);
        if (picks) relation.keep(*std::move(picks));
    }

private:
    MULLION_COLD void run_pass(Pass pass) {
        std::vector<WindowCall> on_no_rows;
        if (no_rows_) {
            relation.hold({&*no_rows_, 1});
            on_no_rows.reserve(pass.calls.size());
            for (const WindowCall*& call : pass.calls) {
                on_no_rows.emplace_back(*call).filter = no_rows_;
                call = &on_no_rows.back();
            }
        }
        layouts_.resize(std::max(layouts_.size(), pass.sort + 1));
        OpenPass(graph_, pass, relation, context_).run(layouts_[pass.sort]);
    }

    /// None if the rows stay as they are.
    MULLION_COLD std::optional<TakenRows> picked(const Pick& pick) {
        Memory* memory = context_.scratch();
        switch (pick.kind) {
            case Pick::Kind::all:
                break;
            case Pick::Kind::filter:
            case Pick::Kind::firsts:
                return pick.condition ? TakenRows(relation.rows_where(*pick.condition), memory) : slice(0, 1);
            case Pick::Kind::top_n:
                return TakenRows(ascending(top(pick, pick.count)), memory);
            case Pick::Kind::ordered: {
                if (pick.keys.order.empty()) return slice(pick.offset, pick.count);
                Buffer<std::size_t> rows = top(pick, pick.offset + pick.count);
                const std::size_t skipped = std::min(pick.offset, rows.size());
                return TakenRows(std::span{rows.data() + skipped, rows.size() - skipped}, memory);
            }
            case Pick::Kind::some_row:
                if (relation.rows() > 0) break;
                no_rows_ = pick.condition;
                return TakenRows(NullSource<std::int64_t>(1), memory);
        }
        return std::nullopt;
    }

    TakenRows slice(std::size_t offset, std::size_t count) {
        offset = std::min(offset, relation.rows());
        Buffer<Row> rows(std::min(count, relation.rows() - offset), context_.scratch());
        for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = static_cast<Row>(offset + i);
        return {rows, context_.scratch()};
    }

    /// The first `count` rows of each partition, in window order.
    Buffer<std::size_t> top(const Pick& pick, std::size_t count) {
        for (const NodeId id : nodes_in(pick.keys)) relation.check(id);
        const OpenKeys keys(pick.keys, relation, context_.results());
        return top_rows(context_, keys.all(), relation.rows(), static_cast<std::int64_t>(count), pick.ties);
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

    const Graph& graph_;
    Context& context_;
    const Stage* stage_ = nullptr;
    std::vector<std::optional<Layout>> layouts_;  // By sort, between its passes.
    std::optional<NodeId> no_rows_;               // FALSE, while one row of nulls stands for none.
};

MULLION_COLD inline TableData execute(const Plan& plan, const Schedule& schedule, const TableData& table,
                                      std::size_t first_row, Context& context) {
    Execution execution(plan, table, first_row, context);
    for (const Job& job : std::span{schedule.jobs}.first(schedule.jobs.size() - 1)) execution.run(job);
    execution.prepare(schedule.jobs.back());
    TableData result{execution.relation.rows(), {}, table.metadata};
    for (const auto& [name, node] : plan.outputs) {
        execution.relation.check(node);
        result.columns.push_back({name, execution.relation[node]});
    }
    return result;
}

}  // namespace mullion::detail::sql
