// The scalar functions of dates and times. They read a timestamp that has a zone on the session's clocks.
#pragma once

#include <mullion/sql/expression/calculation.hpp>
#include <mullion/sql/expression/scalar_call.hpp>
#include <mullion/sql/scalar/date_format.hpp>
#include <mullion/sql/scalar/time_fields.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

namespace mullion::detail::sql {

inline Label label_of(const char* name, Field field) { return {name, static_cast<std::int64_t>(field)}; }

/// The field up to `last` that argument `i` names, or nothing for NULL.
MULLION_COLD inline std::optional<Field> field_of(const ScalarCall& call, std::size_t i, Field last) {
    if (call.is_null_constant(call[i])) return std::nullopt;
    call.expect(call.graph[call[i]].constant && call.kind(call[i]) == TypeKind::text, i,
                "a constant unit, such as 'day'");
    const std::string_view name = *call.value<std::string_view>(call[i]);
    const std::optional<Field> field = find_field(name);
    if (field && *field <= last) return field;
    const std::string_view known = last == Field::week ? " or week"
                                   : last == Field::microsecond
                                       ? ", week, day, hour, minute, second, millisecond or microsecond"
                                       : ", week, day, hour, minute, second, dow, dow_iso, doy, yearofweek or epoch";
    call.graph.query().fail(ErrorCode::invalid_argument, call.span, call.name, " does not take the unit ",
                            in_quotes(name), ": expected year, quarter, month", known);
}

/// Argument `i` as a timestamp. A date is its midnight, in no zone.
MULLION_COLD inline NodeId timestamp_of(const ScalarCall& call, std::size_t i) {
    const NodeId time = call.time(i);
    if (call.kind(time) != TypeKind::date) return time;
    return as_session_reading(call, cast_to(call, time, LogicalType::timestamp(TimeUnit::microsecond)));
}

MULLION_COLD inline NodeId date_part_of(const ScalarCall& call, Field field, std::size_t i = 0) {
    return call.add(label_of("date field", field), date_field_kernel(field), {call.date(i)});
}

/// The hour, minute or second of a time, or with the day also of a duration. A second is whole unless `exact`.
MULLION_COLD inline NodeId clock_part_of(const ScalarCall& call, Field field, std::size_t i = 0, bool exact = false) {
    const bool of_duration = call.kind(call[i]) == TypeKind::duration;
    NodeId time = of_duration || call.kind(call[i]) == TypeKind::time ? call[i] : timestamp_of(call, i);
    time = Caster(call).reading(time);
    if (call.type(time).unit == TimeUnit::day) time = cast_to(call, time, LogicalType::duration(TimeUnit::second));
    const TimeUnit unit = call.type(time).unit;
    if (!exact) {
        const std::int64_t count = field == Field::day ? 0 : field == Field::hour ? 24 : 60;
        return call.add(label_of("clock field", field),
                        clock_field(small_integer(), length_of(field, unit), count, of_duration), {time});
    }
    const Kernel within_minute =
        clock_field(LogicalType::duration(unit), 1, length_of(Field::minute, unit), of_duration);
    const NodeId microseconds =
        cast_to(call, call.add("within minute", within_minute, {time}), LogicalType::duration(TimeUnit::microsecond));
    return cast_to(call, microseconds, LogicalType::decimal(8, 6));
}

/// `extract` and `date_part`.
MULLION_COLD inline NodeId extract(const ScalarCall& call) {
    const std::optional<Field> field = field_of(call, 0, Field::epoch);
    if (!field) return call.null(LogicalType::floating());
    if (field == Field::millisecond || field == Field::microsecond) field_of(call, 0, Field::second);
    if (const std::int64_t months = months_of(call.graph[call[1]]);
        months != 0 && (field == Field::year || field == Field::month)) {
        return call.integer(field == Field::year ? months / 12 : months % 12);
    }
    const TypeKind kind = call.kind(call[1]);
    if (field == Field::epoch) {
        const NodeId time =
            kind == TypeKind::duration || kind == TypeKind::time ? call[1] : Caster(call).since_1970(call.time(1));
        const TimeUnit unit = finer(call.type(time).unit, TimeUnit::second);
        return call.add(
            "epoch", ticks_to_double(ticks_in(call.type(time).unit, unit), ticks_in(TimeUnit::second, unit)), {time});
    }
    const bool on_clock = *field >= (kind == TypeKind::duration ? Field::day : Field::hour) && *field <= Field::second;
    return on_clock ? clock_part_of(call, *field, 1, field == Field::second) : date_part_of(call, *field, 1);
}

/// `start(unit)` for the unit up to `last` that argument `i` names. If that is a column, each row picks its own.
template <class Start>
NodeId by_unit(const ScalarCall& call, std::size_t i, Field last, Start start) {
    const auto nothing = [&] { return call.null(call.type(start(Field::year))); };
    if (call.graph[call[i]].constant) {
        const std::optional<Field> unit = field_of(call, i, last);
        return unit ? start(*unit) : nothing();
    }
    const auto number_of = [last](std::string_view name) {
        const std::optional<Field> unit = find_field(name);
        return unit && *unit <= last ? Checked{static_cast<std::int64_t>(*unit)} : std::nullopt;
    };
    const NodeId number = call.add(
        label_of("unit", last),
        kernel<std::int64_t, std::string_view>(LogicalType::integer(), number_of, Fault::bad_unit), {call.string(i)});
    NodeId result = nothing();
    for (int unit = 0; unit <= static_cast<int>(last); ++unit) {
        const NodeId named = compare(call, Operator::equal, number, call.integer(unit));
        result = call.choose(call.type(result), named, start(static_cast<Field>(unit)), result);
    }
    return result;
}

MULLION_COLD inline NodeId first_day(const ScalarCall& call, Field unit, NodeId date) {
    return call.add(label_of("first day", unit), first_day_kernel(unit), {date});
}

MULLION_COLD inline NodeId trunc(const ScalarCall& call) {
    return by_unit(call, 1, Field::week, [&](Field unit) { return first_day(call, unit, call.date(0)); });
}

MULLION_COLD inline NodeId start_of(const ScalarCall& call, Field unit, NodeId time) {
    const bool of_date = call.kind(time) == TypeKind::date;
    const LogicalType type = of_date ? LogicalType::timestamp(TimeUnit::microsecond) : call.type(time).decoded();
    if (unit <= Field::week)
        return cast_to(call, first_day(call, unit, cast_to(call, time, LogicalType::date())), type);
    const std::int64_t length = length_of(unit, type.unit);
    if (of_date || length <= 1) return cast_to(call, time, type);
    const TimeZone zone =
        type.zoned() && unit < Field::second ? call.zone() : TimeZone{};  // Offsets are whole seconds.
    return call.add(call.on_clocks(label_of("start", unit)), clock_start_kernel(type, length, zone), {time});
}

MULLION_COLD inline NodeId date_trunc(const ScalarCall& call) {
    return as_session_reading(
        call, by_unit(call, 0, Field::microsecond, [&](Field unit) { return start_of(call, unit, call.time(1)); }));
}

/// As in Spark, it rounds toward 1970, and takes a timestamp with no zone as UTC.
MULLION_COLD inline NodeId unix_timestamp(const ScalarCall& call) {
    NodeId time = Caster(call).since_1970(call.time(0));
    if (call.kind(time) == TypeKind::date)
        time = cast_to(call, time, timestamp_type(call, TypeName::Kind::timestamp, TimeUnit::second));
    return call.add("seconds",
                    clock_field(LogicalType::integer(), length_of(Field::second, call.type(time).unit), 0, true),
                    {time});
}

/// The whole units from one reading of the clocks to another.
MULLION_COLD inline NodeId timestampdiff(const ScalarCall& call) {
    const std::optional<Field> unit = field_of(call, 0, Field::microsecond);
    if (!unit) return call.null(LogicalType::integer());
    TimeUnit tick = *unit > Field::second ? TimeUnit::microsecond : TimeUnit::second;
    tick = finer(tick, finer(call.type(call.time(1)).unit, call.type(call.time(2)).unit));
    const auto reading = [&](std::size_t i) {
        const bool zoned = call.type(call.time(1)).zoned() || call.type(call.time(2)).zoned();
        const NodeId time = zoned ? Caster(call).reading(Caster(call).instant(call.time(i))) : call.time(i);
        return call.type(time).unit == tick ? time : cast_to(call, time, LogicalType::timestamp(tick));
    };
    if (*unit <= Field::month) {
        return call.add(label_of("between", *unit), months_between_kernel(months_in(*unit), tick),
                        {reading(1), reading(2)});
    }
    const NodeId ticks =
        call.add("difference", integer_sum(Operator::subtract, LogicalType::duration(tick)), {reading(2), reading(1)});
    return call.add(label_of("whole", *unit), clock_field(LogicalType::integer(), length_of(*unit, tick), 0, true),
                    {ticks});
}

/// DuckDB's `datediff('unit', start, end)`: how many starts of the unit lie after one time and up to the other. As
/// there, weeks are just whole multiples of seven days.
MULLION_COLD inline NodeId boundaries_between(const ScalarCall& call) {
    const std::optional<Field> unit = field_of(call, 0, Field::microsecond);
    if (!unit) return call.null(LogicalType::integer());
    const auto start = [&](std::size_t i) {
        if (*unit <= Field::day) return *unit <= Field::month ? first_day(call, *unit, call.date(i)) : call.date(i);
        const bool zoned = call.type(call.time(1)).zoned() || call.type(call.time(2)).zoned();
        return start_of(call, *unit, zoned ? Caster(call).instant(call.time(i)) : call.time(i));
    };
    if (*unit <= Field::month) {
        return call.add(label_of("between", *unit), months_between_kernel(months_in(*unit), TimeUnit::day),
                        {start(1), start(2)});
    }
    NodeId length = calculate(call, Operator::subtract, start(2), start(1));
    if (length_of(*unit, call.type(length).unit) == 0)
        length = cast_to(call, length, LogicalType::duration(TimeUnit::microsecond));
    return call.add(label_of("whole", *unit),
                    clock_field(LogicalType::integer(), length_of(*unit, call.type(length).unit), 0, true), {length});
}

/// `datediff(end, start)` in days, or with a unit as in Spark or as in DuckDB.
MULLION_COLD inline NodeId datediff(const ScalarCall& call) {
    if (call.size() == 3) return call.has_keyword ? timestampdiff(call) : boundaries_between(call);
    return call.add("difference", integer_sum(Operator::subtract, small_integer()), {call.date(0), call.date(1)});
}

/// `date_add` or `date_sub` of a date and a number of days, or of any time and an interval.
MULLION_COLD inline NodeId moved_date(const ScalarCall& call, Operator op) {
    if (call.kind(call[1]) == TypeKind::duration || months_of(call.graph[call[1]]) != 0)
        return calculate(call, op, call.time(0), call[1]);
    return calculate(call, op, call.date(0), call.count(1));
}

/// That, or `date_add(unit, count, timestamp)`.
MULLION_COLD inline NodeId date_add(const ScalarCall& call) {
    if (call.size() == 2) return moved_date(call, Operator::add);
    const NodeId time = timestamp_of(call, 2);
    const std::optional<Field> unit = field_of(call, 0, Field::microsecond);
    if (!unit) return call.null(call.type(time));
    const TimeUnit tick = *unit <= Field::day      ? TimeUnit::day
                          : *unit <= Field::second ? TimeUnit::second
                                                   : TimeUnit::microsecond;
    const std::int64_t length = *unit <= Field::month ? months_in(*unit) : length_of(*unit, tick);
    const NodeId count = calculate(call, Operator::multiply, call.count(1), call.integer(length));
    if (*unit <= Field::month) return calendar_move(call, Operator::add, time, count, true);
    return move(call, Operator::add, time, call.retyped(count, LogicalType::duration(tick)));
}

MULLION_COLD inline NodeId date_format(const ScalarCall& call) {
    const NodeId reading = Caster(call).reading(call.time(0));
    if (call.is_null_constant(call[1])) return call.null(LogicalType::text());
    call.expect(call.graph[call[1]].constant && call.kind(call[1]) == TypeKind::text, 1,
                "a constant pattern, such as 'yyyy-MM'");
    DatePattern pattern(*call.value<std::string_view>(call[1]), call.type(reading).unit);
    if (!pattern.refused.empty()) {
        call.graph.query().fail(
            ErrorCode::unsupported, call.span, "date_format does not take ", in_quotes(pattern.refused),
            ": expected numbers such as yyyy, Q, MM, dd, DDD, HH, hh, mm, ss or SSS, and other letters in quotes");
    }
    return call.add({"format", static_cast<std::int64_t>(call[1])}, date_format_kernel(std::move(pattern)), {reading});
}

}  // namespace mullion::detail::sql
