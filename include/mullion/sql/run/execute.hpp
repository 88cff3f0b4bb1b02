// Runs a plan: `top_n`, then each sort with its functions, then QUALIFY.
#pragma once

#include <mullion/partition/ties.hpp>
#include <mullion/sql/run/keys.hpp>
#include <mullion/sql/run/open_call.hpp>
#include <mullion/sql/run/schedule.hpp>
#include <mullion/sweep/run.hpp>
#include <mullion/table/table.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <list>
#include <optional>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

/// The calls of one sort, ready to run.
class OpenSort {
public:
    OpenSort(const Graph& graph, const SharedSort& sort, const Values& values, Context& context)
        : keys_(sort.front()->window, values, context.results()) {
        for (const WindowCall* call : sort) {
            if (call->measures_key && keys_.first(1).order.size() > 1) {
                graph.fail_type(graph[call->result].span, "expected an ORDER BY key whose digits fit 64 bits",
                                call->window.order.front().key);
            }
            calls_.emplace_back(*call, graph, values, context);
            const std::size_t key_count = call->window.order.size();
            if (sweeps_.empty() || sweeps_.back().key_count != key_count) sweeps_.push_back({key_count, {}});
            sweeps_.back().functions.push_back(&calls_.back().function());
        }
    }

    [[nodiscard]] const std::list<OpenCall>& calls() const { return calls_; }
    [[nodiscard]] bool sorts() const {
        return sweeps_.size() > 1 || !needs_no_sort(keys_.all(), sweeps_.front().functions);
    }

    MULLION_NOINLINE void run(Context& context, std::size_t rows) const {
        if (sweeps_.size() == 1) return run_window(context, keys_.all(), rows, sweeps_.front().functions);
        Layout layout = arrange_for(context, keys_.all(), rows, sweeps_.front().functions);
        for (const auto& [key_count, functions] : sweeps_) {
            run_arranged(context, keys_.first(key_count), layout, functions);
            layout.peers_marked = false;  // Under fewer keys more rows are peers, which comparing those keys shows.
        }
    }

private:
    struct SameKeys {
        std::size_t key_count;
        std::vector<Function*> functions;
    };

    OpenKeys keys_;
    std::list<OpenCall> calls_;
    std::vector<SameKeys> sweeps_;
};

/// The rows that `top_n` keeps, in input order.
MULLION_NOINLINE inline TakenRows top_picks(const Plan& plan, const TopN& top, std::size_t rows, Context& context) {
    const std::vector<NodeId> nodes = nodes_in(top.ranking->window);
    const Values values(plan.graph, nodes, rows, nullptr, context);
    for (const NodeId id : nodes) values.check(id);
    const OpenKeys keys(top.ranking->window, values, context.results());
    Buffer<std::size_t> kept = top_rows(context, keys.all(), rows, top.n, top.ties);

    Buffer<std::uint64_t> bits(divide_up(rows, 64), 0, context.scratch());
    for (const std::size_t row : kept) bits[row / 64] |= std::uint64_t{1} << (row % 64);
    std::size_t* next = kept.data();
    for (std::size_t word = 0; word < bits.size(); ++word) {
        for (std::uint64_t rest = bits[word]; rest != 0; rest &= rest - 1) {
            *next++ = word * 64 + static_cast<std::size_t>(std::countr_zero(rest));
        }
    }
    return {kept, context.scratch()};
}

MULLION_NOINLINE inline TakenRows qualified_picks(NodeId condition, const Values& values, Context& context) {
    values.check(condition);
    return {values.rows_where(condition, true), context.scratch()};
}

inline TableData execute(const Plan& plan, std::size_t rows, Context& context) {
    const Schedule schedule = make_schedule(plan);
    std::optional<TakenRows> top;
    if (schedule.top) top = top_picks(plan, *schedule.top, rows, context);
    Values values(plan.graph, schedule.needed, rows, top ? &*top : nullptr, context);
    for (const SharedSort& sort : schedule.sorts) {
        for (const WindowCall* call : sort) {
            for (const NodeId id : controls_of(*call)) values.check(id);
            for (const NodeId id : call->columns) values.check(id, call->filter);
        }
        const OpenSort open(plan.graph, sort, values, context);
        open.run(context, values.rows());
        for (const OpenCall& call : open.calls()) values.set_result(call.call.result, call.take_result());
    }
    values.finish();

    std::optional<TakenRows> kept;
    if (schedule.condition) kept = qualified_picks(*schedule.condition, values, context);
    TableData result{kept ? kept->size() : values.rows(), {}};
    for (const auto& [name, node] : plan.outputs) {
        values.check(node, schedule.condition);
        result.columns.push_back({name, kept ? values[node].take(*kept, context.results()) : values[node]});
    }
    return result;
}

}  // namespace mullion::detail::sql
