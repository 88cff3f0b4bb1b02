// The members of `Scalars`: from each form of expression to the function that adds its steps.
#pragma once

#include <mullion/sql/expression/registry.hpp>
#include <mullion/sql/expression/scalars.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace mullion::detail::sql {

MULLION_COLD inline NodeId bind_operation(ScalarCall& call, const Operation& operation) {
    using enum Operator;
    const Operator op = operation.op;
    if (op == negate) return sql::negate(call, call[0]);
    if (op < equal) return calculate(call, op, call[0], call[1]);
    if (op <= not_distinct) return compare(call, op, call[0], call[1]);
    if (op <= logical_not) {
        for (const NodeId id : call.arguments)
            call.require(is_truth(call.type(id)), "AND, OR and NOT expect a condition", id);
        return op == logical_not ? call.negated(call[0]) : call.connect(op, call[0], call[1]);
    }
    if (op == is_null) return call.is_null(call[0]);
    if (op == in_list) return sql::in_list(call, call[0], std::span{call.arguments}.subspan(1));
    if (op == cast || op == try_cast) return written_cast(call, call[0], operation.type, op == try_cast);
    call.name = op == case_when ? "CASE" : op == concat ? "||" : op <= ilike ? "LIKE" : "trim";
    if (op == case_when) return sql::case_when(call);
    if (op == concat) return sql::concat(call);
    return op <= ilike ? sql::like(call, op == ilike) : trim_ends(call, op == trim_leading, op == trim_trailing);
}

MULLION_COLD inline NodeId bind_call(ScalarCall& call, const Call& written, const ScalarFunction& function) {
    const QueryText query = call.graph.query();
    call.name = printable(lower(written.function.text));
    call.definition = function.definition;
    call.has_keyword = written.has_keyword;
    if (!written.is_plain()) {
        query.fail(ErrorCode::invalid_argument, call.span, call.name,
                   " is a scalar function: it takes only plain arguments, and no OVER");
    }
    if (call.size() >= function.fewest && call.size() <= function.most) return function.bind(call);
    std::string range = std::to_string(function.fewest);
    if (function.most > function.fewest)
        range += function.most == ScalarFunction::any_number ? " or more" : " to " + std::to_string(function.most);
    const bool has_format =
        call.size() == 2 && function.definition == nullptr && is_among(call.name, "to_date unix_timestamp");
    query.fail(
        has_format ? ErrorCode::unsupported : ErrorCode::invalid_argument, call.span, call.name, " expects ", range,
        function.most == 1 ? " argument" : " arguments", ", but found ", std::to_string(call.size()),
        has_format ? ": a format is not supported, but Dialect::define can add a function that reads yours" : "");
}

/// For an expression at `span` on these operands.
MULLION_COLD inline Steps steps_on(Graph& graph, const Dialect& dialect, Span span, std::span<const NodeId> operands) {
    return {graph, dialect, span, graph.origin_of(LogicalType::instant(TimeUnit::second), operands).zones};
}

inline Steps steps_on(Graph& graph, const Dialect& dialect, NodeId operand) {
    return steps_on(graph, dialect, graph[operand].span, {&operand, 1});
}

MULLION_COLD MULLION_ENTRY NodeId Scalars::bind(const Expression& expression, std::span<const Use> operands) {
    std::vector<NodeId> nodes(operands.size());
    std::ranges::transform(operands, nodes.begin(), &Use::node);
    ScalarCall call{steps_on(graph_, dialect_, expression.span, nodes), {}, nodes};
    for (NodeId& id : call.arguments) id = on_common_clocks(call, id);
    if (const auto* literal = std::get_if<Literal>(&expression.form)) return literal_node(call, *literal);
    const auto* written = std::get_if<Call>(&expression.form);
    const NodeId result = written != nullptr ? bind_call(call, *written, *find_scalar(dialect_, written->function.text))
                                             : bind_operation(call, std::get<Operation>(expression.form));
    // A decimal counts even where it was folded away, as in `if(true, 1.5, price)`.
    const bool declared = graph_.origin_of(call.type(result), nodes).declared_decimal;
    return declared ? call.flagged(result, &Origin::declared_decimal, "declared") : call.in_own_zones(result);
}

MULLION_COLD MULLION_ENTRY TimeZone Scalars::clocks_of(NodeId instant, Span span) {
    return steps_on(graph_, dialect_, span, {&instant, 1}).zone();
}

MULLION_COLD MULLION_ENTRY NodeId Scalars::default_of(NodeId id, NodeId other) {
    const Steps steps = steps_on(graph_, dialect_, graph_[id].span, std::array{id, other});
    if (in_days(steps, other) && steps.type(id).is_number()) return as_days(steps, id);
    id = adapted(on_common_clocks(steps, id), steps.type(other));
    return steps.type(other).zoned() && is_time_point(steps.type(id)) ? Caster(steps).instant(id) : id;
}

MULLION_COLD MULLION_ENTRY NodeId Scalars::whole(NodeId id) { return as_whole(steps_on(graph_, dialect_, id), id); }

MULLION_COLD MULLION_ENTRY NodeId Scalars::number(NodeId id) {
    const Steps steps = steps_on(graph_, dialect_, id);
    return in_days(steps, id) ? counted(steps, id) : id;
}

MULLION_COLD MULLION_ENTRY NodeId Scalars::entry(NodeId id, NodeId dictionary) {
    return as_entry(steps_on(graph_, dialect_, id), id, dictionary);
}

MULLION_COLD MULLION_ENTRY bool Scalars::is_scalar(const Call& call) const {
    return find_scalar(dialect_, call.function.text).has_value();
}

MULLION_COLD MULLION_ENTRY std::vector<std::string_view> Scalars::names() const {
    std::vector<std::string_view> all;
    all.reserve(dialect_.definitions.size());
    for (const Definition& own : dialect_.definitions) all.emplace_back(own.name);
    for (const ScalarFunction& function : built_in_scalars()) {
        for (std::size_t at = 0; at < function.names.size(); at += all.back().size() + 1) {
            all.push_back(function.names.substr(at, function.names.find(' ', at) - at));
        }
    }
    return all;
}

MULLION_COLD MULLION_ENTRY NodeId Scalars::storable(NodeId id, Span span) {
    if (months_of(graph_[id]) != 0) graph_.fail_type(span, "expected a value that a column can hold", id);
    const LogicalType& type = graph_[id].type;
    const bool is_days = type.kind == TypeKind::duration && type.unit == TimeUnit::day;  // Arrow has no such unit.
    return is_days ? converted(id, LogicalType::duration(TimeUnit::second)) : id;
}

MULLION_COLD MULLION_ENTRY NodeId Scalars::adapted(NodeId id, const LogicalType& other) {
    const Steps steps = steps_on(graph_, dialect_, id);
    return other.kind == TypeKind::decimal || other.is_integer() ? exact_literal(steps, id)
                                                                 : time_literal(steps, id, other);
}

MULLION_COLD MULLION_ENTRY NodeId Scalars::converted(NodeId id, const LogicalType& to) {
    return cast_to(steps_on(graph_, dialect_, id), id, to);
}

MULLION_COLD MULLION_ENTRY bool Scalars::fits(NodeId id, const LogicalType& to) {
    const Steps steps = steps_on(graph_, dialect_, id);
    const LogicalType& from = steps.type(id);
    const bool rounds = to.kind == TypeKind::floating;
    if (!graph_[id].constant || !common_type(to, from) || (from.kind == TypeKind::floating && !rounds)) return false;
    if (to.kind == TypeKind::null) return from.kind == TypeKind::null;
    const NodeId held = cast_to(steps, id, to);
    if (!graph_[held].constant || steps.is_null_constant(id)) return graph_[held].constant;
    if (rounds) return std::isinf(*steps.value<double>(held)) == std::isinf(*steps.value<double>(id));
    return steps.value<bool>(compare(steps, Operator::equal, held, id)) == true;
}

MULLION_COLD MULLION_ENTRY NodeId Scalars::guarded(NodeId id, NodeId condition) {
    if (!graph_[id].step || !graph_[id].step->calls_foreign) return id;
    const Steps steps = steps_on(graph_, dialect_, id);
    return steps.choose(steps.type(id), condition, id, steps.null({}));
}

MULLION_COLD MULLION_ENTRY NodeId Scalars::integer(std::int64_t value, Span span) {
    return steps_on(graph_, dialect_, span, {}).integer(value);
}

MULLION_COLD MULLION_ENTRY NodeId Scalars::digits(NodeId id) {
    if (graph_[id].type.kind != TypeKind::decimal) return id;
    return steps_on(graph_, dialect_, id).add("digits", digits_to_integer(LogicalType::integer()), {id});
}

}  // namespace mullion::detail::sql
