// Casts, each made of a few steps.
#pragma once

#include <mullion/sql/expression/literals.hpp>
#include <mullion/sql/expression/steps.hpp>
#include <mullion/sql/scalar/comparison.hpp>
#include <mullion/sql/scalar/text_cast.hpp>
#include <mullion/sql/scalar/time_arithmetic.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace mullion::detail::sql {

class Caster {
public:
    /// If `lenient`, a value that cannot be cast gives null, as in TRY_CAST.
    explicit Caster(const Steps& steps, bool lenient = false) : steps_(steps), lenient_(lenient) {}

    /// The node with the cells of `to`, and with that very type unless it is text or a truth value.
    MULLION_COLD NodeId operator()(NodeId id, const LogicalType& to) const {
        const LogicalType& from = steps_.type(id);
        if (from.kind == TypeKind::null) return steps_.null(to);
        if (from.decoded() == to || (from.kind == TypeKind::text && to.kind == TypeKind::text)) return id;
        std::optional<NodeId> result;
        if (from.kind == TypeKind::text) {
            result = from_text(id, to);
        } else if (from.is_temporal()) {
            result = from_time(id, to);
        } else if (from.kind != TypeKind::opaque) {
            result = from_number(id, to);
        }
        steps_.require(result.has_value(), "expected a value that can be cast to " + printable(to.name()), id);
        const bool assumes =
            to.zoned() && !from.zoned() && !from.is_number() && !steps_.dialect.time_zone && steps_.zones.empty();
        return assumes ? steps_.flagged(*result, &Origin::assumed_utc, "assumed UTC") : *result;
    }

    /// What the session's clocks read at a timestamp. Any other time is its own reading.
    [[nodiscard]] MULLION_COLD NodeId reading(NodeId id) const {
        if (!steps_.type(id).zoned() || !steps_.has_zone()) return id;
        return add(steps_.on_clocks("zone"), zone_change(LogicalType::timestamp(steps_.type(id).unit), steps_.zone()),
                   id);
    }

    /// A date or a timestamp with no zone as the instant when the session's clocks read so.
    [[nodiscard]] MULLION_COLD NodeId instant(NodeId id) const {
        if (steps_.type(id).zoned() || !steps_.has_zone()) return id;
        const TimeUnit unit = finer(steps_.type(id).unit, TimeUnit::second);
        const NodeId ticks = in_ticks_of(id, LogicalType::timestamp(unit));
        return add(steps_.on_clocks("zone"), zone_change(LogicalType::timestamp(unit, "UTC"), steps_.zone()), ticks);
    }

    /// A time whose ticks are to be counted from 1970.
    [[nodiscard]] NodeId since_1970(NodeId id) const { return steps_.origin(id).session_reading ? instant(id) : id; }

private:
    MULLION_COLD NodeId add(Label label, Kernel kernel, NodeId id) const {
        if (lenient_) kernel.fault = Fault::none;
        return steps_.add(label, std::move(kernel), {id});
    }

    [[nodiscard]] MULLION_COLD NodeId in_ticks_of(NodeId id, const LogicalType& to) const {
        const LogicalType& from = steps_.type(id);
        if (from == to) return id;
        return add("ticks", tick_change(from.is_temporal() ? from.unit : TimeUnit::day, to), id);
    }

    [[nodiscard]] MULLION_COLD std::optional<NodeId> from_text(NodeId id, const LogicalType& to) const {
        if (to.kind == TypeKind::time || to.kind == TypeKind::duration || to.kind == TypeKind::opaque)
            return std::nullopt;
        if (to.kind == TypeKind::timestamp) {
            const TimeZone zone = to.zoned() ? steps_.zone() : TimeZone{};
            return steps_.add(steps_.on_clocks("read"), timestamp_reading_kernel(to, zone, lenient_), {id});
        }
        const LogicalType read = to.is_integer()             ? LogicalType::integer()
                                 : to.kind == TypeKind::date ? LogicalType::date()
                                                             : to;
        return (*this)(add("read", reading_kernel(read), id), to);
    }

    /// As a number, a timestamp is its seconds since 1970, and a duration its days if it has nothing less, or else its
    /// seconds.
    [[nodiscard]] MULLION_COLD std::optional<NodeId> from_time(NodeId id, const LogicalType& to) const {
        const LogicalType& from = steps_.type(id);
        if (to.kind == TypeKind::text) return add("write", writing_kernel(from), reading(id));
        if (same_time_scale(from, to)) return in_ticks_of(to.zoned() ? instant(id) : reading(id), to);
        if (!to.is_number() || from.kind == TypeKind::date) return std::nullopt;
        const int places = 3 * std::max(static_cast<int>(from.unit) - static_cast<int>(TimeUnit::second), 0);
        if (to.kind == TypeKind::floating) {
            const auto per_second = static_cast<std::int64_t>(powers_of_ten[static_cast<std::size_t>(places)].low);
            return (*this)(add("seconds", ticks_to_double(1, per_second), id), to);
        }
        if (to.is_integer() && from.kind == TypeKind::timestamp) {
            return (*this)(
                steps_.retyped(in_ticks_of(id, LogicalType::timestamp(TimeUnit::second)), LogicalType::integer()), to);
        }
        const NodeId digits = steps_.as_cell(steps_.retyped(id, LogicalType::integer()), CellKind::decimal);
        return (*this)(steps_.retyped(digits, LogicalType::decimal(20, places)), to);
    }

    /// From a number or a truth value.
    [[nodiscard]] MULLION_COLD std::optional<NodeId> from_number(NodeId id, const LogicalType& to) const {
        const LogicalType& from = steps_.type(id);
        const bool is_float = from.kind == TypeKind::floating;
        if (to.kind == TypeKind::text) return add("write", writing_kernel(from), id);
        if (to.kind == TypeKind::boolean) {
            return steps_.add("is not 0", comparison(Operator::not_equal, CellKind::float64), {id, steps_.integer(0)});
        }
        if (to.kind == TypeKind::floating) {
            const NodeId real = from.kind == TypeKind::decimal ? add("nearest", decimal_to_double(from.scale), id)
                                                               : steps_.as_cell(id, CellKind::float64);
            return to.bits < 64 ? add("float", double_to_float(), real) : steps_.retyped(real, to);
        }
        if (to.kind == TypeKind::decimal) {
            return is_float ? add("decimal", double_to_decimal(to), id) : rescaled(id, to, Rounding::half_up);
        }
        if (to.is_integer()) return to_integer(id, to);
        if (from.kind == TypeKind::boolean) return std::nullopt;
        if (to.kind == TypeKind::duration && is_count(from)) return in_ticks_of(id, to);
        if (to.kind != TypeKind::timestamp) return std::nullopt;
        if (is_float) return add("microseconds", double_to_integer(to, Rounding::toward_zero, 1e6), id);
        const NodeId digits = rescaled(id, LogicalType::decimal(max_decimal_digits, 6), Rounding::toward_zero);
        return steps_.retyped(add("digits", digits_to_integer(LogicalType::integer()), digits), to);
    }

    [[nodiscard]] MULLION_COLD NodeId rescaled(NodeId id, const LogicalType& to, Rounding mode) const {
        const int gain = to.scale - steps_.type(id).scale;
        return add({"rescale", static_cast<int>(mode)}, rescale_kernel(to, std::max(-gain, 0), std::max(gain, 0), mode),
                   id);
    }

    [[nodiscard]] MULLION_COLD NodeId to_integer(NodeId id, const LogicalType& to) const {
        const LogicalType wide = is_count(to) ? LogicalType::integer() : to;
        if (steps_.kind(id) == TypeKind::floating) {
            id = add("whole", double_to_integer(LogicalType::integer(), Rounding::toward_zero), id);
        } else if (steps_.type(id).scale != 0) {
            id = rescaled(id, LogicalType::decimal(max_decimal_digits, 0), Rounding::toward_zero);
        }
        if (steps_.kind(id) == TypeKind::boolean) id = steps_.as_cell(id, CellKind::int64);
        if (steps_.type(id).cell() != wide.cell()) id = add("digits", digits_to_integer(wide), id);
        if (steps_.type(id) == to) return id;
        return to.bits < 64 ? add("narrow", integer_narrowing(to), id) : steps_.retyped(id, to);
    }

    const Steps& steps_;
    bool lenient_;
};

inline NodeId cast_to(const Steps& steps, NodeId id, const LogicalType& to) { return Caster(steps)(id, to); }

/// The type that a cast of a value of type `from` asks for. A time keeps its unit, and an instant its zone.
MULLION_COLD inline LogicalType named_type(const Steps& steps, TypeName name, const LogicalType& from) {
    using enum TypeName::Kind;
    const bool has_clock =
        from.kind == TypeKind::timestamp || from.kind == TypeKind::time || from.kind == TypeKind::duration;
    const TimeUnit unit = has_clock ? from.unit : TimeUnit::microsecond;
    // clang-format off
    switch (name.kind) {
        case boolean: return LogicalType::boolean();
        case integer: return LogicalType::integer(name.size);
        case floating: return LogicalType::floating(name.size);
        case decimal: return LogicalType::decimal(name.size, name.scale);
        case text: return LogicalType::text();
        case date: return LogicalType::date();
        case time: return LogicalType::time(unit);
        case interval: return LogicalType::duration(unit);
        default: break;
    }
    // clang-format on
    if (name.kind != timestamp_ntz && !from.zone.empty()) return from.decoded();
    // Text may hold an offset, and a number counts from a fixed instant.
    const bool is_instant = from.zoned() || from.kind == TypeKind::text || from.is_number();
    return name.kind == timestamp && is_instant ? instant_type(steps, unit) : timestamp_type(steps, name.kind, unit);
}

/// A decimal with no places as an integer, so that `floor(n * 0.5)` can count. Else the node itself.
MULLION_COLD inline NodeId as_whole(const Steps& steps, NodeId id) {
    const bool is_whole = steps.kind(id) == TypeKind::decimal && steps.type(id).scale == 0;
    return is_whole ? cast_to(steps, id, LogicalType::integer()) : id;
}

/// Whether the node is a duration that is also a number of days, as the difference of two dates is.
inline bool in_days(const Steps& steps, NodeId id) { return steps.origin(id).counted_in == seconds_per_day; }

/// A duration as a number of the units that it counts.
MULLION_COLD inline NodeId counted(const Steps& steps, NodeId id) {
    const TimeUnit unit = steps.type(id).unit;
    if (unit == TimeUnit::day && in_days(steps, id)) return steps.retyped(id, LogicalType::integer());
    const TimeUnit fine = finer(unit, TimeUnit::second);
    return steps.add(
        "counted",
        ticks_to_double(ticks_in(unit, fine), steps.origin(id).counted_in * ticks_in(TimeUnit::second, fine)), {id});
}

/// A number as a duration of so many days.
MULLION_COLD inline NodeId as_days(const Steps& steps, NodeId number) {
    const LogicalType day = LogicalType::duration(TimeUnit::day);
    if (is_count(steps.type(number))) return cast_to(steps, number, day);
    return steps.add({"scale", Operator::multiply}, scaled_duration(Operator::multiply, day, steps.type(number)),
                     {cast_to(steps, steps.integer(1), day), number});
}

/// Whether the time lies within the 292 years around 1970 that nanoseconds reach, so that it can stand as a literal.
inline bool fits_any_unit(const Period& time) { return std::abs(time.seconds) < 9'000'000'000; }

/// CAST or TRY_CAST, as it is written. A narrow integer is checked for its range, and then has 64 bits again.
MULLION_COLD inline NodeId written_cast(const Steps& steps, NodeId id, TypeName name, bool lenient) {
    const LogicalType to = named_type(steps, name, steps.type(id));
    const auto* text = written_as<std::string>(steps.graph[id]);
    if (text != nullptr && to.is_temporal()) {
        std::optional<TimeLiteral> time = time_in(*text, name.kind);
        if (time && name.in_microseconds && is_time_point(to))
            time->value.nanoseconds -= time->value.nanoseconds % 1000;
        if (time && (!is_time_point(to) || fits_any_unit(time->value))) return literal_node(steps, *time);
        const bool needs_today = is_time_point(to) && is_among(trimmed(*text), "now today tomorrow yesterday");
        if (needs_today || (!is_time_point(to) && !lenient))
            read_time(steps.graph.query(), steps.graph[id].span, *text, name.kind);
        if (!is_time_point(to)) return steps.null(to);
    }
    steps.require(to.kind != TypeKind::duration || !steps.type(id).is_number(),
                  "expected an interval: write n * INTERVAL 1 DAY for n days", id);
    if (to.is_number()) id = steps.origin(id).counted_in > 1 ? counted(steps, id) : Caster(steps).since_1970(id);
    const NodeId result = Caster(steps, lenient)(id, to);
    if (to.is_integer() && to.bits < 64) return steps.retyped(result, small_integer(DecimalShape::of(to).precision));
    const NodeId typed = steps.retyped(result, to);
    return to.kind == TypeKind::decimal ? steps.flagged(typed, &Origin::declared_decimal, "declared") : typed;
}

}  // namespace mullion::detail::sql
