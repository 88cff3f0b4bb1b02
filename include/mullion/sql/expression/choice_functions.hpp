// CASE and the functions that choose among their arguments, all made of one step: if, then, else.
#pragma once

#include <mullion/sql/expression/comparisons.hpp>
#include <mullion/sql/expression/scalar_call.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace mullion::detail::sql {

/// `common_type`, but with Spark's size for a decimal, and an instant if either is one.
MULLION_COLD inline std::optional<LogicalType> choice_type(const LogicalType& a, const LogicalType& b) {
    const bool second_leads = (b.zoned() && (!a.zoned() || a.zone.empty())) ||
                              (b.kind == TypeKind::duration && a.is_integer()) ||
                              (b.cell() == CellKind::uint64 && a.kind == TypeKind::unsigned_integer);
    std::optional<LogicalType> both = second_leads ? common_type(b, a) : common_type(a, b);
    if (both && both->kind == TypeKind::text) return LogicalType::text();
    if (both && both->kind == TypeKind::duration) return length_type(*both);
    if (!both || !is_exact(a) || !is_exact(b) || (a.is_integer() && b.is_integer())) return both;
    const DecimalShape x = DecimalShape::of(a);
    const DecimalShape y = DecimalShape::of(b);
    const int scale = std::max(x.scale, y.scale);
    return DecimalShape{std::max(x.whole(), y.whole()) + scale, scale}.bounded(0);
}

/// Brings the values to one type, which it gives.
MULLION_COLD inline LogicalType unify(const ScalarCall& call, std::vector<NodeId>& values) {
    const auto ordered = std::ranges::find_if(values, [&](NodeId id) { return is_ordered(call.type(id)); });
    if (ordered != values.end()) {
        const NodeId dictionary = *ordered;
        for (NodeId& id : values) id = id == dictionary ? id : as_entry(call, id, dictionary);
        return call.type(dictionary);
    }
    if (std::ranges::any_of(values, [&](NodeId id) { return in_days(call, id); })) {
        for (NodeId& id : values) id = call.type(id).is_number() ? as_days(call, id) : id;
    }

    // A literal takes its type from the others: from a float, or else from a decimal or a uint64, if there is one.
    const auto weight = [&](NodeId id) {
        const CellKind cell = call.type(id).cell();
        if (cell == CellKind::text || call.kind(id) == TypeKind::null) return 0;
        return cell == CellKind::float64 ? 4 : cell == CellKind::decimal ? 3 : cell == CellKind::uint64 ? 2 : 1;
    };
    NodeId anchor = values.front();
    for (const NodeId id : values) anchor = weight(id) > weight(anchor) ? id : anchor;

    LogicalType type;
    NodeId typed = anchor;
    for (NodeId& id : values) {
        id = beside(call, id, call.type(anchor));
        if (call.type(anchor).cell() == CellKind::uint64 && is_count(call.type(id)) &&
            call.value<std::int64_t>(id) >= 0) {
            id = cast_to(call, id, call.type(anchor).decoded());
        }
        const std::optional<LogicalType> both = choice_type(type, call.type(id));
        if (!both) call.fail_operands(call.name + " expects values of one kind", typed, id);
        if (call.kind(id) != TypeKind::null) typed = id;
        type = *both;
    }
    for (NodeId& id : values) id = cast_to(call, id, type);
    return type;
}

/// The arguments are each condition and its result, and then perhaps the result where none holds. `if` is one such.
MULLION_COLD inline NodeId case_when(const ScalarCall& call) {
    std::vector<NodeId> results;
    for (std::size_t i = 1; i < call.size(); i += 2) results.push_back(call[i]);
    results.push_back(call.size() % 2 == 1 ? call.arguments.back() : call.null({}));
    const LogicalType type = unify(call, results);
    NodeId result = results.back();
    for (std::size_t i = call.size() / 2; i-- > 0;)
        result = call.choose(type, call.condition(2 * i), results[i], result);
    return result;
}

MULLION_COLD inline NodeId coalesce(const ScalarCall& call) {
    std::vector<NodeId> values = call.arguments;
    const LogicalType type = unify(call, values);
    NodeId result = values.back();
    for (std::size_t i = values.size() - 1; i-- > 0;)
        result = call.choose(type, call.is_null(values[i]), result, values[i]);
    return result;
}

MULLION_COLD inline NodeId nullif(const ScalarCall& call) {
    const NodeId same = compare(call, Operator::equal, call[0], call[1]);
    const LogicalType type = is_ordered(call.type(call[0])) ? call.type(call[0]) : *choice_type({}, call.type(call[0]));
    return call.choose(type, same, call.null(type), call[0]);
}

/// `greatest` or `least`, which skip nulls. A later value wins if it stands so to the best before it.
MULLION_COLD inline NodeId extreme(const ScalarCall& call, Operator wins) {
    std::vector<NodeId> values = call.arguments;
    const LogicalType type = unify(call, values);
    NodeId best = values.front();
    for (std::size_t i = 1; i < values.size(); ++i) {
        const NodeId better =
            call.connect(Operator::logical_or, compare(call, wins, values[i], best), call.is_null(best));
        best = call.choose(type, better, values[i], best);
    }
    return best;
}

/// False for a null.
MULLION_COLD inline NodeId is_nan(const ScalarCall& call) {
    const NodeId nan = call.fixed("NaN", constant(std::numeric_limits<double>::quiet_NaN(), LogicalType::floating()));
    return compare(call, Operator::not_distinct, call.retyped(call.number(0), call.type(call.number(0)).decoded()),
                   nan);
}

MULLION_COLD inline NodeId nanvl(const ScalarCall& call) {
    const NodeId first = call.number(0);
    const NodeId second = call.number(1);
    const LogicalType single = LogicalType::floating(32);
    const bool both_single = call.type(first).decoded() == single && call.type(second).decoded() == single;
    return call.choose(LogicalType::floating(both_single ? 32 : 64), is_nan(call), second, first);
}

}  // namespace mullion::detail::sql
