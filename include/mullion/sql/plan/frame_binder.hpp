// Checks a frame's offsets against the order key, and measures them in its ticks.
#pragma once

#include <mullion/sql/expression/scalars.hpp>
#include <mullion/sql/plan/plan.hpp>
#include <mullion/sweep/frame_rule.hpp>

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace mullion::detail::sql {

/// Calls `visit` with an offset's column as a source of plain numbers: for a decimal, its digits.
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

    /// Sets one bound of the call's frame, whose unit is set. `role` names the offset in messages.
    MULLION_COLD void bind(BoundRule& bound, std::optional<OffsetColumn>& column, Use offset, std::string_view role) {
        const bool by_key = call_.frame.rule.unit == Unit::range;
        const LogicalType key = by_key ? measured_key(role) : LogicalType::integer();
        if (key.is_temporal() || key.kind == TypeKind::decimal)
            offset.node = scalars_.adapted(offset.node, key.is_temporal() ? LogicalType::duration(key.unit) : key);
        if (const std::int64_t months = months_of(graph_[offset.node]); months != 0 && is_instant(key)) {
            const std::optional<AnyColumn> rest = graph_[offset.node].values;
            if (rest && value_of<std::int64_t>(*rest) != 0) {
                graph_.query().fail(ErrorCode::unsupported, offset.span, role,
                                    " is expected in months and years, or in days and less, but not in both");
            }
            bound.ticks_per_day = static_cast<std::uint64_t>(ticks_in(TimeUnit::day, key.unit));
            offset.node = scalars_.integer(months, offset.span);
        }
        const OffsetColumn scaled = bound.ticks_per_day != 0 ? OffsetColumn{offset.node} : scale(offset, key, role);
        const Node& node = graph_[scaled.node];
        if (node.constant && node.values) {
            bound.offset = distance(*node.values, scaled, offset.span, role);
        } else {
            column = scaled;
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
        if (key.kind == TypeKind::decimal) {
            require(type.is_integer() || type.kind == TypeKind::decimal, "an integer or a decimal");
            return {scalars_.digits(offset.node), power_of_ten(key.scale - type.scale, offset.span),
                    power_of_ten(type.scale - key.scale, offset.span)};
        }
        if (!key.is_temporal()) {
            require(type.is_integer(), "an integer");
            return {offset.node};
        }
        require(type.kind == TypeKind::duration || (type.is_integer() && counts_days(key)),
                counts_days(key) ? "an interval or a number of days" : "an interval, such as INTERVAL 7 DAYS");
        const TimeUnit unit = type.kind == TypeKind::duration ? type.unit : TimeUnit::day;
        const TimeUnit fine = finer(unit, key.unit);
        return {offset.node, static_cast<std::uint64_t>(ticks_in(unit, fine)),
                static_cast<std::uint64_t>(ticks_in(key.unit, fine))};
    }

    /// 1 for an `exponent` below 0.
    [[nodiscard]] MULLION_COLD std::uint64_t power_of_ten(int exponent, Span span) const {
        if (exponent > std::numeric_limits<std::int64_t>::digits10) {
            graph_.query().fail(ErrorCode::unsupported, span,
                                "expected an offset whose decimal places are within 18 of the key's");
        }
        std::uint64_t power = 1;
        for (; exponent > 0; --exponent) power *= 10;
        return power;
    }

    [[nodiscard]] MULLION_COLD Distance distance(const AnyColumn& one_row, OffsetColumn scaled, Span span,
                                                 std::string_view role) const {
        const auto found = visit_offsets(one_row, plan_memory(), [&]<class Cell>(const SharedSource<Cell>&) {
            const std::optional<Cell> count = value_of<Cell>(one_row);
            return count ? Distance::of(*count, scaled.numerator, scaled.denominator) : std::nullopt;
        });
        if (found) return *found;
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
