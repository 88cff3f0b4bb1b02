// Whether a statement can be run on each partition of a table by itself.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/sql/binding/bound_statement.hpp>
#include <mullion/sql/binding/walker.hpp>
#include <mullion/table/table.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace mullion::detail::sql {

/// Refuses the statement unless its answer is that of each partition by the columns `keys`, one after another, for a
/// table that is sorted by them. `keys` are places in the table.
MULLION_COLD inline void require_confined(const BoundStatement& bound, const TableData& table,
                                          std::span<const std::size_t> keys) {
    const Graph& graph = bound.graph;
    const auto refuse = [&](Span span, std::string_view what, const std::string& cause) {
        graph.query().fail(ErrorCode::unsupported, span, what, " could depend on rows of two partitions: ", cause);
    };
    const auto require_keys = [&](const std::vector<NodeId>& named, Span span, std::string_view what,
                                  std::string_view clause) {
        for (const std::size_t key : keys) {
            if (bound.columns[key] && std::ranges::find(named, *bound.columns[key]) != named.end()) continue;
            refuse(span, what, "add " + in_quotes(table.columns[key].name).append(" to its ").append(clause));
        }
    };

    std::vector<NodeId> values;  // All that is read but for the order keys that are plain row numbers.
    std::vector<bool> numbers(graph.size());
    values.reserve(bound.outputs.size());
    for (const NamedNode& output : bound.outputs) values.push_back(output.node);
    for (const Stage& stage : bound.stages) {
        if (stage.numbers) numbers[*stage.numbers] = true;
        for (const WindowCall& call : stage.windows) {
            require_keys(call.window.partition, graph[call.result].span, graph.text(call.result), "PARTITION BY");
        }
        for (const auto* calls : {&stage.windows, &stage.aggregates}) {
            for (WindowCall call : *calls) {
                for (auto* order : {&call.window.order, &call.second_order}) {
                    std::erase_if(*order, [&](const SortKey& key) -> bool { return numbers[key.key]; });
                }
                for (const NodeId id : inputs_of(call)) values.push_back(id);
            }
        }
        const Pick& pick = stage.pick;
        if (pick.kind == Pick::Kind::filter && pick.condition) {
            values.push_back(*pick.condition);
        } else if (pick.kind == Pick::Kind::firsts) {
            require_keys(pick.keys.partition, pick.span, pick.clause, "columns");
            values.insert(values.end(), pick.keys.partition.begin(), pick.keys.partition.end());
        } else if (pick.kind != Pick::Kind::all) {
            refuse(pick.span, pick.clause, "leave it to whatever reads the stream");
        }
    }
    Walker(graph).walk(values, [&](NodeId id) {
        if (numbers[id]) refuse(graph[id].span, "input_order", "use it only as a key of a window's ORDER BY");
        return true;
    });
}

}  // namespace mullion::detail::sql
