// Builds a bound statement a stage at a time, and knows what each node of its graph reads.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/sql/binding/bound_statement.hpp>
#include <mullion/sql/binding/call_binder.hpp>
#include <mullion/sql/binding/walker.hpp>
#include <mullion/sql/expression/scalars.hpp>
#include <mullion/table/table.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

/// How many columns of subqueries and keys of calls a statement may have in all. Text can ask for many more than it
/// spells out, through `*` and named windows.
inline constexpr std::size_t max_expansion = 1'000'000;

class Binding {
public:
    /// What lies under a node, down to its leaves.
    struct Reach {
        std::size_t window = 0;     ///< The last select, from 1, with a window call among them.
        std::size_t aggregate = 0;  ///< The same for an aggregate.
        std::size_t steps = 0;      ///< What it takes to compute again, up to `costly_steps`.
    };

    Binding(const TableData& data, QueryText text, const Dialect& dialect, std::size_t expressions)
        : table(data), bound{Graph{text}}, scalars(bound.graph, dialect), uses(expressions) {
        bound.columns.resize(data.columns.size());
    }

    const TableData& table;
    BoundStatement bound;
    Scalars scalars;
    Walker walker{bound.graph};
    std::vector<std::optional<Use>> uses;  ///< By `ExpressionId`, once it is bound.

    NodeId column(std::size_t index, Span span) {
        const TableColumn& column = table.columns[index];
        const Node node{.type = column.values.type(),
                        .span = span,
                        .name = column.name,
                        .origin = Origin::of_column(column.values.type())};
        return bound.columns[index].emplace(bound.graph.intern("column " + std::to_string(index), node));
    }

    /// The number of each row of a stage.
    NodeId numbers(std::size_t stage, Span span) {
        const Node node{.type = LogicalType::integer(), .span = span, .name = "input_order"};
        return bound.stages[stage].numbers.emplace(bound.graph.intern("numbers " + std::to_string(stage), node));
    }

    /// The result of a window call or an aggregate of `select`. The call joins `calls` unless it was there.
    MULLION_COLD NodeId result_of(WindowCall call, Span span, Reach select, std::vector<WindowCall>& calls) {
        std::vector<WindowCall>& alike = calls_[{select.window, select.aggregate, hash_of(call)}];
        for (const WindowCall& known : alike) {
            call.result = known.result;
            if (call == known) return call.result;
        }
        Node node{.type = result_type(bound.graph, call), .span = span};
        if (!call.function->has(Trait::never_null))
            node.origin = bound.graph.origin_of(node.type, values_in_result(call));
        const NodeId result = call.result =
            bound.graph.intern("call " + std::to_string(bound.graph.size()), std::move(node));
        alike.push_back(call);
        reach(result) = {select.window, select.aggregate, costly_steps / 4};  // It holds a whole column meanwhile.
        calls.push_back(std::move(call));
        return result;
    }

    /// Ends the open stage.
    void pick(Pick rows) {
        bound.stages.back().pick = std::move(rows);
        bound.stages.emplace_back();
    }

    /// Notes that a node has a name, by which any number of later calls and selects may read it.
    void named(NodeId id) {
        if (reach(id).steps < costly_steps) return;
        reach(id).steps = 0;
        bound.costly.push_back(id);
    }

    void expand(std::size_t count, Span span) {
        expansion_ += count;
        if (expansion_ <= max_expansion) return;
        bound.graph.query().fail(ErrorCode::limit_exceeded, span, "the keys of all calls and the columns of all ",
                                 "subqueries pass the limit of ", std::to_string(max_expansion));
    }

    MULLION_COLD Reach& reach(NodeId wanted) {
        for (NodeId id = reaches_.size(); id <= wanted; ++id) {
            Reach all{.steps = bound.graph[id].step ? 1U : 0U};
            for (const NodeId operand : bound.graph.operands(id)) {
                const Reach& below = reaches_[operand];
                all = {std::max(all.window, below.window), std::max(all.aggregate, below.aggregate),
                       std::min(all.steps + below.steps, costly_steps)};
            }
            reaches_.push_back(all);
        }
        return reaches_[wanted];
    }

private:
    /// Below this, computing a named step again for each reader is cheaper than a whole column, and no chain of names
    /// can cost more than so many times its length.
    static constexpr std::size_t costly_steps = 32;

    /// It only narrows the search for an equal call, so it need not take in every field.
    static std::size_t hash_of(const WindowCall& call) {
        const FrameRule& frame = call.frame.rule;
        auto hash = static_cast<std::uint64_t>(call.n) + std::bit_cast<std::uint64_t>(call.parameter + 1);
        for (const std::uint64_t offset : {frame.start.offset.whole, frame.end.offset.whole})
            hash = hash * 8191 + offset;
        for (const NodeId id : inputs_of(call)) hash = hash * 8191 + id;
        return static_cast<std::size_t>(hash ^ hash >> 32);
    }

    std::map<std::array<std::size_t, 3>, std::vector<WindowCall>> calls_;  // By select and hash.
    std::vector<Reach> reaches_;
    std::size_t expansion_ = 0;
};

}  // namespace mullion::detail::sql
