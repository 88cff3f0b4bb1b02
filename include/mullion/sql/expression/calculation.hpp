// Picks the arithmetic for a pair of operands: of numbers, or of times.
#pragma once

#include <mullion/sql/expression/comparisons.hpp>
#include <mullion/sql/scalar/decimal_arithmetic.hpp>
#include <mullion/sql/scalar/decimal_division.hpp>
#include <mullion/sql/scalar/time_arithmetic.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace mullion::detail::sql {

/// In arithmetic, an integer literal has just its own digits.
MULLION_COLD inline DecimalShape operand_shape(const Steps& steps, NodeId id, const LogicalType& type) {
    const auto* number = written_as<Numeral>(steps.graph[id]);
    if (number == nullptr || !number->integer) return DecimalShape::of(type);
    return {static_cast<int>(number->whole_digits().size()), 0};
}

MULLION_COLD inline std::optional<Kernel> number_arithmetic(const Steps& steps, Operator op, NodeId left,
                                                            NodeId right) {
    const LogicalType a = type_beside(steps, left, right);
    const LogicalType b = type_beside(steps, right, left);
    if (!is_exact(a) || !is_exact(b) || (op == Operator::divide && a.is_integer() && b.is_integer())) {
        return op == Operator::integer_divide ? std::nullopt : std::optional{double_arithmetic(op)};
    }
    if (op == Operator::divide) {
        if (!steps.origin(left).declared_decimal && !steps.origin(right).declared_decimal)
            return nearest_division(a.scale, b.scale);
        return decimal_division(operand_shape(steps, left, a), operand_shape(steps, right, b));
    }
    if (is_count(a) && is_count(b)) return integer_arithmetic(op, LogicalType::integer());
    if (!a.is_integer() || !b.is_integer())
        return decimal_arithmetic(op, operand_shape(steps, left, a), operand_shape(steps, right, b));
    // Taking a uint64 away is signed, so that `x - lag(x)` may fall; so is dividing a signed number.
    const bool divides = op == Operator::remainder || op == Operator::integer_divide;
    const bool is_signed = (op == Operator::subtract && !is_count(b)) || (divides && is_count(a));
    return narrowed_step({op}, is_signed ? LogicalType::integer() : LogicalType::unsigned_integer());
}

/// As in Spark, floats stay floats but for `/`. Rounding the double gives just what arithmetic on floats would.
MULLION_COLD inline NodeId float_if_both_are(const Steps& steps, NodeId result, NodeId left, NodeId right) {
    const LogicalType single = LogicalType::floating(32);
    const bool both = steps.type(left).decoded() == single && steps.type(right).decoded() == single;
    return both ? cast_to(steps, result, single) : result;
}

MULLION_COLD inline NodeId negate(const Steps& steps, NodeId id) {
    constexpr Operator op = Operator::negate;
    const LogicalType& type = steps.type(id);
    if (const auto* number = written_as<Numeral>(steps.graph[id]); number != nullptr && !number->integer) {
        Numeral negated = *number;  // It stays a literal, to be compared exactly.
        negated.negative = !negated.negative;
        return literal_node(steps, negated);
    }
    if (type.kind == TypeKind::duration) return steps.add("negate", integer_arithmetic(op, length_type(type)), {id});
    if (type.kind == TypeKind::null || is_count(type))
        return steps.add("negate", integer_arithmetic(op, LogicalType::integer()), {id});
    steps.require(type.is_number(), "expected a number or a duration", id);
    if (type.is_integer())
        return steps.add("negate", narrowed_step({Operator::subtract}, LogicalType::integer()), {steps.integer(0), id});
    if (!is_exact(type)) return float_if_both_are(steps, steps.add("negate", double_arithmetic(op), {id}), id, id);
    LogicalType same =
        LogicalType::decimal(std::min(std::max(type.precision, type.scale), max_decimal_digits), type.scale);
    same.digits = type.digits;
    return steps.add("negate", kernel<Int128, Int128>(same, [](Int128 x) { return -x; }), {id});
}

/// A date or a timestamp moved by a number of months or days, on the session's clocks.
MULLION_COLD inline NodeId calendar_move(const Steps& steps, Operator op, NodeId time, NodeId count, bool in_months) {
    if (op == Operator::subtract) count = negate(steps, count);
    const TimeZone zone = steps.type(time).zoned() ? steps.zone() : TimeZone{};
    return steps.add(steps.on_clocks(in_months ? "add months" : "add days"),
                     calendar_sum(steps.type(time), in_months, zone), {time, count});
}

/// Notes that a timestamp with no zone would be an instant in Spark.
inline NodeId as_session_reading(const Steps& steps, NodeId id) {
    const bool matters = steps.kind(id) == TypeKind::timestamp && !steps.type(id).zoned() && steps.has_session_zone();
    return matters ? steps.flagged(id, &Origin::session_reading, "session reading") : id;
}

/// A time plus or minus a duration.
MULLION_COLD inline NodeId move(const Steps& steps, Operator op, NodeId time, NodeId length) {
    const LogicalType& from = steps.type(time);
    const LogicalType& step = steps.type(length);
    if (from.zoned() && step.unit == TimeUnit::day && !step.absolute && steps.has_zone()) {
        return calendar_move(steps, op, time, length, false);
    }
    const NodeId moved =
        steps.add({"move", op}, tick_sum(op, from.unit, step.unit, moved_type(from, step)), {time, length});
    return from.kind == TypeKind::date ? as_session_reading(steps, moved) : moved;
}

/// A date or a timestamp plus or minus an interval literal: its months first, then its days, then the rest.
MULLION_COLD inline NodeId move_by_literal(const Steps& steps, Operator op, NodeId time, NodeId interval) {
    Period rest = written_as<TimeLiteral>(steps.graph[interval])->value;
    if (rest.months != 0) time = calendar_move(steps, op, time, steps.integer(rest.months), true);
    const Checked seconds = minus(rest.seconds, times(rest.days, seconds_per_day));
    if (steps.type(time).zoned() && rest.days != 0 && seconds && steps.has_zone()) {
        time = calendar_move(steps, op, time, steps.integer(rest.days), false);
        rest = {0, *seconds, rest.nanoseconds};
    }
    if (rest.seconds == 0 && rest.nanoseconds == 0) return time;
    const AnyColumn length = time_constant(steps, {TypeName::Kind::interval, rest});
    return move(steps, op, time, steps.fixed({"length", *value_of<std::int64_t>(length)}, length));
}

/// A time plus or minus something.
MULLION_COLD inline std::optional<NodeId> time_sum(const Steps& steps, Operator op, NodeId left, NodeId right) {
    const LogicalType& a = steps.type(left);
    // Text is an interval if it reads as one, and else a time of the same type.
    const auto* text = written_as<std::string>(steps.graph[right]);
    const bool is_interval = text != nullptr && IntervalReader{*text}.interval();
    right = is_interval ? time_literal(steps, right, LogicalType::duration(a.unit)) : beside(steps, right, a);
    if (steps.kind(right) == TypeKind::null)
        right = steps.null(op == Operator::add ? LogicalType::duration(a.unit) : a);

    if (a.kind == TypeKind::date) right = as_whole(steps, right);
    const LogicalType& b = steps.type(right);
    const auto* literal = written_as<TimeLiteral>(steps.graph[right]);
    if (is_time_point(a) && literal != nullptr && literal->kind == TypeName::Kind::interval)
        return move_by_literal(steps, op, left, right);
    if (b.kind == TypeKind::duration) return move(steps, op, left, right);
    if (counts_days(a) && is_count(b))
        return steps.add({"move", op}, tick_sum(op, a.unit, TimeUnit::day, a), {left, right});
    if (op == Operator::add || !same_time_scale(a, b)) return std::nullopt;
    const bool dates = a.kind == TypeKind::date && b.kind == TypeKind::date;
    const LogicalType difference = LogicalType::duration(dates ? TimeUnit::day : finer(a.unit, b.unit));
    if (a.zoned() != b.zoned()) {
        left = Caster(steps).reading(left);
        right = Caster(steps).reading(right);
    }
    return steps.add("difference", tick_sum(op, a.unit, b.unit, difference), {left, right});
}

/// A duration times or over something.
MULLION_COLD inline std::optional<NodeId> duration_product(const Steps& steps, Operator op, NodeId left, NodeId right) {
    if (steps.kind(right) == TypeKind::null)
        right = steps.null(op == Operator::multiply ? LogicalType::integer() : steps.type(left));
    const LogicalType& a = steps.type(left);
    const LogicalType& b = steps.type(right);
    if (b.is_number() && (op == Operator::multiply || op == Operator::divide)) {
        return steps.add({"scale", op}, scaled_duration(op, a, b), {left, right});
    }
    if (b.kind != TypeKind::duration || op == Operator::multiply || op == Operator::remainder) return std::nullopt;
    const TimeUnit unit = finer(a.unit, b.unit);
    for (NodeId* id : {&left, &right}) {
        const std::int64_t factor = ticks_in(steps.type(*id).unit, unit);
        *id = op == Operator::divide ? steps.add({"ticks", factor}, ticks_to_double(factor, 1), {*id})
                                     : cast_to(steps, *id, LogicalType::duration(unit));
    }
    return steps.add({"calculate", op},
                     op == Operator::divide ? double_arithmetic(op) : integer_arithmetic(op, LogicalType::integer()),
                     {left, right});
}

/// Makes durations that count days into numbers, or a number beside one into days, as the operator needs. A multiple or
/// a part of one stays a duration.
MULLION_COLD inline void reconcile_days(const Steps& steps, Operator op, NodeId& left, NodeId& right) {
    const bool left_days = in_days(steps, left);
    const bool right_days = in_days(steps, right);
    if (left_days && right_days && op == Operator::multiply) left = counted(steps, left), right = counted(steps, right);
    NodeId& number = left_days ? right : left;
    NodeId& days = left_days ? left : right;
    if (left_days == right_days || !steps.type(number).is_number()) return;
    if (op == Operator::add || op == Operator::subtract) {
        number = as_days(steps, number);
    } else if (op != Operator::multiply && (op != Operator::divide || right_days)) {
        days = counted(steps, days);
    }
}

/// `+`, `-`, `*`, `/`, `%` or DIV. With `lenient`, a row that would fail is null.
MULLION_COLD inline NodeId calculate(const Steps& steps, Operator op, NodeId first, NodeId second,
                                     bool lenient = false) {
    NodeId left = first;
    NodeId right = second;
    reconcile_days(steps, op, left, right);
    const bool adds = op == Operator::add || op == Operator::subtract;
    const bool is_point = steps.type(right).is_temporal() && steps.kind(right) != TypeKind::duration;
    if ((op == Operator::add || op == Operator::multiply) &&
        (is_point || (steps.type(right).is_temporal() && steps.type(left).is_number()))) {
        std::swap(left, right);
    }
    if (steps.type(right).is_temporal() && steps.kind(left) == TypeKind::null) left = steps.null(steps.type(right));
    if (steps.type(right).is_temporal() && steps.kind(left) == TypeKind::text)
        left = beside(steps, left, steps.type(right));

    std::optional<NodeId> result;
    if (steps.type(left).is_temporal()) {
        if (adds) result = time_sum(steps, op, left, right);
        if (!adds && steps.kind(left) == TypeKind::duration) result = duration_product(steps, op, left, right);
    } else {
        const NodeId a = beside(steps, left, steps.type(right));
        const NodeId b = beside(steps, right, steps.type(left));
        const bool numbers = type_beside(steps, a, b).is_number() && type_beside(steps, b, a).is_number();
        if (auto found = numbers ? number_arithmetic(steps, op, a, b) : std::nullopt)
            result = steps.add({"calculate", op}, *std::move(found), {a, b});
        if (result && op != Operator::divide) result = float_if_both_are(steps, *result, a, b);
    }
    if (!result) {
        steps.fail_operands(op == Operator::integer_divide
                                ? "DIV expects integers, decimals or durations"
                                : "expected numbers, or times that this arithmetic applies to",
                            first, second);
    }
    if (!lenient || !steps.graph[*result].step) return *result;
    Step step = *steps.graph[*result].step;
    step.kernel.fault = Fault::none;
    return steps.add_all({"try", op}, std::move(step.kernel), step.operands);
}

}  // namespace mullion::detail::sql
