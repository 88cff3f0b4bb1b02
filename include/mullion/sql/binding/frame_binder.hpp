// Checks a frame's offsets against the order key, and measures them in its ticks.
#pragma once

#include <mullion/sql/binding/decimal_offset.hpp>
#include <mullion/sql/binding/window_call.hpp>
#include <mullion/sql/expression/scalars.hpp>
#include <mullion/sweep/frame_rule.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace mullion::detail::sql {

/// Calls `visit` with an offset's column as a source of plain numbers.
template <class Visit>
auto visit_offsets(const AnyColumn& column, Memory* memory, Visit visit) {
    const CellKind cell = column.type().cell();
    if (cell == CellKind::float64) return visit(column.source<double>(memory));
    if (cell == CellKind::uint64) return visit(column.source<std::uint64_t>(memory));
    return visit(column.source<std::int64_t>(memory));
}

class FrameBinder {
public:
    /// For the call at `span`, whose window is already bound.
    FrameBinder(Graph& graph, Scalars& scalars, WindowCall& call, Span span)
        : graph_(graph), scalars_(scalars), call_(call), span_(span) {}

    /// Sets the start or the end of the call's frame, whose unit is set. `role` names the offset in messages.
    MULLION_COLD void bind(bool is_end, Use offset, std::string_view role) {
        CallFrame& frame = call_.frame;
        BoundRule& bound = is_end ? frame.rule.end : frame.rule.start;
        const bool by_key = frame.rule.unit == Unit::range;
        if (by_key) frame.rule.search = &search_range;
        const LogicalType key = by_key ? measured_key(role) : LogicalType::integer();
        if (!by_key || key.is_temporal()) offset.node = scalars_.whole(offset.node);
        if (by_key && key.kind != TypeKind::floating)
            offset.node = scalars_.adapted(offset.node, key.is_temporal() ? LogicalType::duration(key.unit) : key);
        const LogicalType type = graph_[offset.node].type;
        const bool is_exact = type.is_integer() || type.kind == TypeKind::decimal || type.kind == TypeKind::null;
        if (by_key && is_exact &&
            (key.kind == TypeKind::decimal || (key.is_integer() && type.kind == TypeKind::decimal))) {
            const int places = key.scale - type.scale;
            frame.in_digits[is_end ? 1 : 0] = {offset.node, places};
            if (const Node& node = graph_[offset.node]; node.constant && node.values) {
                const std::optional<Int128> digits = value_of<Int128>(*node.values);
                if (!digits || digits->is_negative()) refuse_offset(offset.span, role);
                bound.offset = DecimalOffset::of(*digits, places).narrowed();
            }
            return;
        }
        const std::optional<NodeId> steps = is_time_point(key) ? by_calendar(bound, offset, key, role) : std::nullopt;
        const OffsetColumn scaled = steps ? OffsetColumn{*steps} : scale(offset, key, role);
        const Node& node = graph_[scaled.node];
        if (node.constant && node.values) {
            bound.offset = distance(*node.values, scaled, offset.span, role);
        } else {
            (is_end ? frame.end : frame.start) = scaled;
        }
    }

    /// The type of the one order key, on which `role` does arithmetic.
    MULLION_COLD LogicalType measured_key(std::string_view role) {
        if (call_.window.order.size() != 1) {
            graph_.query().fail(ErrorCode::invalid_argument, span_, role, " needs exactly one ORDER BY key, but found ",
                                std::to_string(call_.window.order.size()));
        }
        const NodeId id = call_.window.order.front().key;
        LogicalType key = graph_[id].type;
        const bool measurable = key.is_number() || key.is_temporal() || key.kind == TypeKind::null;
        if (!measurable || key.dictionary == DictionaryKind::ordered) {
            graph_.fail_type(span_, std::string{role} + " expects an ORDER BY key that is a number or a time", id);
        }
        call_.measures_key = true;
        if (key.kind == TypeKind::floating) {
            call_.frame.rule.arithmetic = key.bits < 64 ? Arithmetic::single_precision : Arithmetic::double_precision;
        }
        return key;
    }

private:
    /// Makes the bound a calendar one if its offset is in months, or in days on the clocks of the dialect's zone, and
    /// then gives the node that counts them.
    MULLION_COLD std::optional<NodeId> by_calendar(BoundRule& bound, Use offset, const LogicalType& key,
                                                   std::string_view role) {
        const LogicalType type = graph_[offset.node].type;
        const auto* literal = written_as<TimeLiteral>(graph_[offset.node]);
        const bool is_interval = literal != nullptr && literal->kind == TypeName::Kind::interval;
        const Period period = is_interval ? literal->value : Period{};
        const bool all_days = type.kind == TypeKind::duration && type.unit == TimeUnit::day && !type.absolute;
        if (key.zoned() && (period.months != 0 || all_days || period.days > 0)) {
            bound.zone = scalars_.clocks_of(call_.window.order.front().key, offset.span);
        }
        bound.in_days = period.months == 0 && !ZoneOffsets(bound.zone).is_fixed();
        if (period.months == 0 && !bound.in_days) return std::nullopt;

        bound.ticks_per_day = static_cast<std::uint64_t>(ticks_in(TimeUnit::day, key.unit));

        if (bound.in_days && all_days) return offset.node;
        if (!bound.in_days && (period.seconds != 0 || period.nanoseconds != 0)) {
            graph_.query().fail(ErrorCode::unsupported, offset.span, role,
                                " is expected in months and years, or in days and less, but not in both");
        }
        if (bound.in_days) {
            const OffsetColumn scaled = scale(offset, key, role);
            const Checked ticks = minus(value_of<std::int64_t>(*graph_[offset.node].values),
                                        times(period.days, ticks_in(TimeUnit::day, type.unit)));
            const auto rest = ticks ? Distance::of(*ticks, scaled.numerator, scaled.denominator) : std::nullopt;
            if (!rest) refuse_offset(offset.span, role);
            bound.rest = *rest;
        }
        return scalars_.integer(bound.in_days ? period.days : period.months, offset.span);
    }

    MULLION_COLD OffsetColumn scale(Use offset, const LogicalType& key, std::string_view role) {
        const LogicalType type = graph_[offset.node].type;
        const auto require = [&](bool holds, std::string_view what) {
            if (holds || type.kind == TypeKind::null) return;
            graph_.fail_type(offset.span, std::string{role}.append(" expects ").append(what), offset.node);
        };
        if (key.kind == TypeKind::null) {  // No row has a key to measure from.
            require(type.is_number() || type.kind == TypeKind::duration || months_of(graph_[offset.node]) > 0,
                    "a number or an interval");
            return {scalars_.integer(0, offset.span)};
        }
        if (key.kind == TypeKind::floating) {
            require(type.is_number(), "a number");
            return {scalars_.converted(offset.node, LogicalType::floating())};
        }
        if (!key.is_temporal()) {
            const bool takes_fraction = key.is_integer() && call_.frame.rule.unit == Unit::range;
            require(type.is_integer() || (takes_fraction && type.is_number()), takes_fraction ? "a number"
                                                                               : key.is_integer()
                                                                                   ? "an integer"
                                                                                   : "an integer or a decimal");
            return {offset.node};
        }
        require(type.kind == TypeKind::duration || (type.is_integer() && counts_days(key)),
                counts_days(key) ? "an interval or a number of days" : "an interval, such as INTERVAL 7 DAYS");
        const TimeUnit unit = type.kind == TypeKind::duration ? type.unit : TimeUnit::day;
        const TimeUnit fine = finer(unit, key.unit);
        return {offset.node, static_cast<std::uint64_t>(ticks_in(unit, fine)),
                static_cast<std::uint64_t>(ticks_in(key.unit, fine))};
    }

    [[nodiscard]] MULLION_COLD Distance distance(const AnyColumn& one_row, OffsetColumn scaled, Span span,
                                                 std::string_view role) const {
        const auto found = visit_offsets(one_row, statement_memory(), [&]<class Cell>(const SharedSource<Cell>&) {
            const std::optional<Cell> count = value_of<Cell>(one_row);
            return count ? Distance::of(*count, scaled.numerator, scaled.denominator) : std::nullopt;
        });
        if (!found) refuse_offset(span, role);
        return *found;
    }

    [[noreturn]] void refuse_offset(Span span, std::string_view role) const {
        const bool is_gap = call_.function->parameters.kinds[0] == Parameter::gap;
        graph_.query().fail(is_gap ? ErrorCode::invalid_argument : ErrorCode::invalid_offset, span, role,
                            " cannot be negative, NaN or null, but found ", printable(graph_.query()[span]));
    }

    Graph& graph_;
    Scalars& scalars_;
    WindowCall& call_;
    Span span_;
};

}  // namespace mullion::detail::sql
