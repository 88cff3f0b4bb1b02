// The type and value of a literal, alone and beside a value of another type.
#pragma once

#include <mullion/sql/expression/steps.hpp>
#include <mullion/sql/parse/literal_parser.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

namespace mullion::detail::sql {

/// `number` as a decimal of this scale, if it then has at most 38 digits.
MULLION_COLD inline std::optional<AnyColumn> decimal_constant(const Numeral& number, int scale) {
    const CheckedDigits digits = scale <= max_decimal_digits ? digits_of(number, scale) : std::nullopt;
    if (!digits) return std::nullopt;
    int precision = std::max(scale, 1);
    while (!fits_precision(*digits, precision)) ++precision;
    return constant(*digits, LogicalType::decimal(precision, scale));
}

/// `number` as a decimal of just the places that it needs.
inline std::optional<AnyColumn> shortest_decimal(const Numeral& number) {
    return decimal_constant(number, number.digits.empty() ? 0 : std::max(-number.exponent, 0));
}

/// An integer is int64, or else uint64 or decimal if it needs to be. A number with a point is a decimal. One with an
/// exponent, or with more than 38 digits, is a double.
MULLION_COLD inline AnyColumn number_constant(const Numeral& number) {
    if (number.integer) {
        if (const Checked value = number.scaled())
            return constant(*value, small_integer(within_bits(value, 32) ? 10 : 0));
        const auto size = number.whole_part();
        if (size && !number.negative) return constant(*size, LogicalType::unsigned_integer());
    }
    if (number.form == Numeral::Form::plain || number.form == Numeral::Form::decimal) {
        if (auto exact = decimal_constant(number, number.written_places)) return *std::move(exact);
        if (auto exact = shortest_decimal(number)) return *std::move(exact);
    }
    const bool single = number.form == Numeral::Form::single;
    return constant(single ? number.to_float() : number.to_double(), LogicalType::floating(single ? 32 : 64));
}

/// The type of an instant that is read on the session's clocks. In UTC it reads as a clock does, and names no zone.
inline LogicalType instant_type(const Steps& steps, TimeUnit unit = TimeUnit::microsecond) {
    return steps.has_session_zone() ? LogicalType::timestamp(unit, "UTC") : LogicalType::instant(unit);
}

/// The type of a timestamp of one of the three kinds. With no session zone a plain one stays a reading, to be read on
/// the clocks of the column that it meets.
MULLION_COLD inline LogicalType timestamp_type(const Steps& steps, TypeName::Kind kind,
                                               TimeUnit unit = TimeUnit::microsecond) {
    if (kind == TypeName::Kind::timestamp_ltz) return LogicalType::timestamp(unit, "UTC");
    return kind == TypeName::Kind::timestamp && steps.dialect.time_zone ? instant_type(steps, unit)
                                                                        : LogicalType::timestamp(unit);
}

/// The coarsest unit, no coarser than `unit`, that holds `period` exactly.
inline TimeUnit unit_for(const Period& period, TimeUnit unit) {
    if (period.seconds % seconds_per_day != 0 || period.nanoseconds != 0) unit = finer(unit, TimeUnit::second);
    while (period.nanoseconds % nanoseconds_in(unit) != 0) unit = static_cast<TimeUnit>(static_cast<int>(unit) + 1);
    return unit;
}

/// A time literal, its months left out.
MULLION_COLD inline AnyColumn time_constant(const Steps& steps, const TimeLiteral& literal) {
    using enum TypeName::Kind;
    auto [kind, period, offset] = literal;
    const TimeUnit unit = unit_for(period, kind == date || kind == interval ? TimeUnit::day : TimeUnit::microsecond);
    LogicalType type = kind == date   ? LogicalType::date()
                       : kind == time ? LogicalType::time(unit)
                                      : LogicalType::duration(unit);
    if (kind >= timestamp) type = timestamp_type(steps, offset ? timestamp_ltz : kind, unit);
    if (type.zoned())
        period.seconds -=
            offset ? *offset : ZoneOffsets(steps.dialect.time_zone.value_or(TimeZone{})).at_reading(period.seconds);
    if (kind == interval && unit == TimeUnit::day) type.absolute = period.days != period.seconds / seconds_per_day;
    const Checked ticks = unit == TimeUnit::day ? period.seconds / seconds_per_day
                                                : plus(times(period.seconds, ticks_in(TimeUnit::second, unit)),
                                                       period.nanoseconds / nanoseconds_in(unit));
    if (const Checked held = within_bits(ticks, type.bits)) return constant(*held, type);
    const QueryText query = steps.graph.query();
    query.fail(ErrorCode::overflow, steps.span, printable(query[steps.span]), " overflows ", type.name());
}

/// Two literals are one node if they have one type, one value and the same text, in any letter case but within quotes.
/// The text alone is not enough: `-x` and `x::date` are literals too, where `x` names one.
MULLION_COLD inline NodeId literal_node(const Steps& steps, const Literal& value) {
    AnyColumn row = null_column(1);
    if (const auto* truth = std::get_if<bool>(&value)) row = constant(*truth, LogicalType::boolean());
    if (const auto* number = std::get_if<Numeral>(&value)) row = number_constant(*number);
    if (const auto* time = std::get_if<TimeLiteral>(&value)) row = time_constant(steps, *time);
    const auto* text = std::get_if<std::string>(&value);
    if (text != nullptr) row = constant(std::string_view{*text}, LogicalType::text());
    Node node{.type = row.type(), .span = steps.span, .values = row, .literal = value, .constant = true};
    if (months_of(node) != 0) node.type = LogicalType::opaque("interval of months");
    std::string key = Steps::signature("literal", node.type, {});
    const auto add = [&](auto... numbers) { (key.append(std::to_string(numbers)).append(" "), ...); };
    if (const auto* number = std::get_if<Numeral>(&value)) {
        key += number->scientific() + " ";
        add(static_cast<int>(number->form), number->written_places);
        node.origin.declared_decimal = number->form == Numeral::Form::decimal;
    } else if (const auto* time = std::get_if<TimeLiteral>(&value)) {
        const auto& [months, seconds, nanoseconds, days, last_unit] = time->value;
        add(months, seconds, nanoseconds, days, last_unit, time->offset.value_or(seconds_per_day));
        node.origin.counted_in = node.type.kind == TypeKind::duration ? last_unit : 0;
        node.origin.assumed_utc = node.type.zoned() && !time->offset && !steps.dialect.time_zone;
    }
    return steps.graph.intern(key.append(text != nullptr ? *text : lower(steps.graph.query()[steps.span])),
                              std::move(node));
}

/// A literal such as `1e-2` as a decimal. Else the node itself.
MULLION_COLD inline NodeId exact_literal(const Steps& steps, NodeId id) {
    const auto* number = written_as<Numeral>(steps.graph[id]);
    const auto exact =
        number != nullptr && steps.kind(id) == TypeKind::floating ? shortest_decimal(*number) : std::nullopt;
    return exact ? steps.at(id).fixed({"exact", static_cast<std::int64_t>(id)}, *exact) : id;
}

/// An operand that was taken as UTC for want of a zone may not meet a column on other clocks. A literal is read anew.
MULLION_COLD inline NodeId on_common_clocks(const Steps& steps, NodeId id) {
    if (!steps.origin(id).assumed_utc || steps.zones.offset() == 0) return id;
    const auto* time = written_as<TimeLiteral>(steps.graph[id]);
    if (time != nullptr) return literal_node(steps.at(id), TimeLiteral{TypeName::Kind::timestamp_ntz, time->value});
    steps.refuse_without_zone("has a time in no zone beside a column in " + printable(steps.zones.names[0]));
}

/// A string literal as a time of the kind that `other` is. Else the node itself.
MULLION_COLD inline NodeId time_literal(const Steps& steps, NodeId id, const LogicalType& other) {
    using enum TypeName::Kind;
    const auto* content = written_as<std::string>(steps.graph[id]);
    if (content == nullptr || !other.is_temporal()) return id;
    TypeName::Kind kind = other.kind == TypeKind::time ? time : interval;
    if (is_time_point(other)) kind = other.kind == TypeKind::date ? date : other.zoned() ? timestamp : timestamp_ntz;
    const Steps here = steps.at(id);
    return literal_node(here, read_time(steps.graph.query(), here.span, *content, kind));
}

}  // namespace mullion::detail::sql
