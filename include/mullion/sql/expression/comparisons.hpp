// Brings two values to one scale and compares them, and IN.
#pragma once

#include <mullion/sql/expression/casts.hpp>
#include <mullion/sql/scalar/comparison.hpp>
#include <mullion/sql/scalar/value_list.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

/// A value as it reads beside one of type `other`. A string literal takes the other's type if it can, any text beside a
/// date or a timestamp is cast to that. A decimal of negative scale is spelled out, so that arithmetic on it is exact.
MULLION_COLD inline NodeId beside(const Steps& steps, NodeId id, const LogicalType& other) {
    if (const LogicalType& own = steps.type(id); own.scale < 0 && own.precision - own.scale <= max_decimal_digits) {
        return cast_to(steps, id, LogicalType::decimal(own.precision - own.scale, 0));
    }
    if (steps.kind(id) != TypeKind::text) return id;
    if (written_as<std::string>(steps.graph[id]) == nullptr)
        return is_time_point(other) ? cast_to(steps, id, other.decoded()) : id;
    if (!other.is_number() && other.kind != TypeKind::boolean) return time_literal(steps, id, other);
    const LogicalType to = other.is_integer()  ? LogicalType::integer()
                           : other.is_number() ? LogicalType::floating()
                                               : LogicalType::boolean();
    const NodeId read = cast_to(steps, id, to);
    return steps.graph[read].constant ? read : id;
}

/// The type that an operand counts as: a bare NULL takes that of the other.
MULLION_COLD inline LogicalType type_beside(const Steps& steps, NodeId id, NodeId other) {
    if (steps.kind(id) != TypeKind::null) return steps.type(id);
    return steps.kind(other) != TypeKind::null ? steps.type(other) : LogicalType::integer();
}

/// A value as one of the ordered dictionary that `dictionary` has. It is looked up when the rows are at hand.
MULLION_COLD inline NodeId as_entry(const Steps& steps, NodeId id, NodeId dictionary) {
    const LogicalType& type = steps.type(dictionary);
    const NodeId value = beside(steps, id, type);
    const LogicalType& own = steps.type(value);
    const NodeId held = common_type(type, own) ? cast_to(steps, value, type.decoded()) : value;
    bool is_same =
        own.kind == TypeKind::null || (own.kind == type.kind && own.unit == type.unit && own.scale == type.scale);
    if (!is_same && own.is_number() && type.is_number() && steps.graph[held].constant) {
        is_same = steps.value<double>(held) == steps.value<double>(value);
    }
    is_same = is_same || (steps.graph[held].constant && type.kind == TypeKind::timestamp && own.kind == type.kind);
    if (!is_same)
        steps.fail_operands("expected values of one ordered dictionary; cast it to use others", dictionary, id);
    return steps.add("entry", entry_kernel(type), {held, dictionary});
}

/// Where the values of an ordered dictionary stand in it.
MULLION_COLD inline NodeId positions_of(const Steps& steps, NodeId id) {
    return steps.add("positions",
                     make_kernel(LogicalType::integer(), {steps.type(id).cell()}, nullptr, Fault::bad_entry), {id});
}

/// Two nodes that compare as their cells do, when both are read as `cell`.
struct Comparable {
    NodeId left;
    NodeId right;
    CellKind cell;
};

/// Any number literal but a float is compared exactly with an integer or a decimal.
MULLION_COLD inline NodeId comparable_operand(const Steps& steps, NodeId id, const LogicalType& other) {
    const auto* number = written_as<Numeral>(steps.graph[id]);
    if (in_days(steps, id) && other.is_number()) return counted(steps, id);
    if (number == nullptr || number->form == Numeral::Form::single) return beside(steps, id, other);
    // With up to 15 digits, a literal and its double lie on the same side of every integer, and doubles are quicker.
    const bool is_long = static_cast<int>(number->digits.size()) + std::max(number->exponent, 0) > 15;
    if (other.is_integer() && !is_long && !number->integer) return steps.as_cell(id, CellKind::float64);
    return other.kind == TypeKind::decimal || other.is_integer() ? exact_literal(steps, id) : id;
}

MULLION_COLD inline Comparable comparable_times(const Steps& steps, NodeId left, NodeId right) {
    if (steps.type(left).zoned() && is_time_point(steps.type(right))) right = Caster(steps).instant(right);
    if (steps.type(right).zoned() && is_time_point(steps.type(left))) left = Caster(steps).instant(left);
    const TimeUnit unit = finer(steps.type(left).unit, steps.type(right).unit);
    for (NodeId* id : {&left, &right}) {
        const std::int64_t factor = ticks_in(steps.type(*id).unit, unit);
        if (factor != 1) *id = steps.add({"comparable", factor}, comparable_ticks(factor), {*id});
    }
    return {left, right, CellKind::int64};
}

/// An ordered dictionary compares by position. Only for `equality` may it meet a column that has other values too.
MULLION_COLD inline Comparable comparable(const Steps& steps, NodeId first, NodeId second, bool equality) {
    if (const bool leads = is_ordered(steps.type(first)); leads || is_ordered(steps.type(second))) {
        NodeId& other = leads ? second : first;
        if (!equality || steps.graph[other].constant) {
            other = as_entry(steps, other, leads ? first : second);
            return {positions_of(steps, first), positions_of(steps, second), CellKind::int64};
        }
    }
    NodeId left = comparable_operand(steps, first, steps.type(second));
    NodeId right = comparable_operand(steps, second, steps.type(first));
    const LogicalType a = type_beside(steps, left, right);
    const LogicalType b = type_beside(steps, right, left);
    const auto is_days = [](const LogicalType& type) {
        return is_count(type) || (type.kind == TypeKind::duration && counts_days(type));
    };
    if (same_time_scale(a, b)) return comparable_times(steps, left, right);
    if (is_days(a) && is_days(b)) return {left, right, CellKind::int64};
    if (a.is_number() && b.is_number()) {
        if (a.kind == TypeKind::floating || b.kind == TypeKind::floating) return {left, right, CellKind::float64};
        const int gain = std::abs(a.scale - b.scale);
        NodeId& coarser = a.scale < b.scale ? left : right;
        if (gain != 0) coarser = steps.add({"comparable", gain}, comparable_digits(gain), {coarser});
        return {left, right, CellKind::decimal};
    }
    if (a.kind == TypeKind::text && b.kind == a.kind) return {left, right, CellKind::text};
    if (a.kind == TypeKind::boolean && b.kind == a.kind) return {left, right, CellKind::int64};
    steps.fail_operands("expected values that can be compared", first, second);
}

MULLION_COLD inline NodeId compare_cells(const Steps& steps, Operator op, Comparable pair) {
    return steps.add({"compare", op}, comparison(op, pair.cell), {pair.left, pair.right}, op);
}

MULLION_COLD inline NodeId compare(const Steps& steps, Operator op, NodeId left, NodeId right) {
    const bool equality = op == Operator::equal || op == Operator::not_equal;
    if (op != Operator::not_distinct) return compare_cells(steps, op, comparable(steps, left, right, equality));
    const NodeId equal = compare(steps, Operator::equal, left, right);
    const NodeId both_null = steps.connect(Operator::logical_and, steps.is_null(left), steps.is_null(right));
    return steps.choose(LogicalType::boolean(), steps.is_null(equal), both_null, equal);
}

/// The constants that are compared with the value in the same form make one set. Any other item is an `=` of its own.
MULLION_COLD inline NodeId in_list(const Steps& steps, NodeId value, std::span<const NodeId> items) {
    constexpr std::size_t most_without_a_set = 8;
    struct Set {
        NodeId value;
        CellKind cell;
        std::vector<NodeId> operands;
    };
    std::vector<Set> sets;
    std::vector<NodeId> tests;
    for (const NodeId item : items) {
        const Comparable pair = comparable(steps, value, item, true);
        const NodeId other = steps.as_cell(pair.right, pair.cell);
        if (items.size() <= most_without_a_set || !steps.graph[other].constant || steps.is_null_constant(other)) {
            tests.push_back(compare_cells(steps, Operator::equal, pair));
            continue;
        }
        const NodeId own = steps.as_cell(pair.left, pair.cell);
        std::size_t at = 0;
        while (at < sets.size() && sets[at].value != own) ++at;
        if (at == sets.size()) sets.push_back({own, pair.cell, {}});
        sets[at].operands.push_back(other);
    }
    for (const Set& set : sets) {
        std::vector<AnyColumn> constants;
        constants.reserve(set.operands.size());
        for (const NodeId id : set.operands) constants.push_back(*steps.graph[id].values);
        // A node that nothing reads stands for the list, so that equal lists make equal steps.
        const NodeId list =
            steps.graph.intern(Steps::signature("list", {}, set.operands),
                               {.type = {}, .span = steps.span, .values = null_column(1), .constant = true});
        tests.insert(tests.begin(),
                     steps.add({"in", static_cast<std::int64_t>(list)}, membership(set.cell, constants), {set.value}));
    }
    NodeId result = tests.front();
    for (std::size_t i = 1; i < tests.size(); ++i) result = steps.connect(Operator::logical_or, result, tests[i]);
    return result;
}

}  // namespace mullion::detail::sql
