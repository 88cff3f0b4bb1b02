// Checks one window call against its function's entry in the catalog, and finds the type of its result.
#pragma once

#include <mullion/sql/expression/scalars.hpp>
#include <mullion/sql/plan/catalog.hpp>
#include <mullion/sql/plan/frame_binder.hpp>
#include <mullion/sql/plan/plan.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

/// The expressions of a call, apart from those of its window.
inline std::vector<ExpressionId> expressions_in(const Call& call) {
    std::vector<ExpressionId> all = call.arguments;
    for (const SortKey& key : call.order_by) all.push_back(key.key);
    if (call.filter) all.push_back(*call.filter);
    return all;
}

MULLION_COLD inline LogicalType result_type(const Graph& graph, const WindowCall& call) {
    std::vector<LogicalType> columns;
    columns.reserve(call.columns.size());
    for (const NodeId id : call.columns) columns.push_back(graph[id].type);
    return call.function->result(columns);
}

class CallBinder {
public:
    /// `uses` holds, by `ExpressionId`, every expression of the call and of its resolved window.
    MULLION_COLD CallBinder(Graph& graph, Scalars& scalars, const std::vector<std::optional<Use>>& uses,
                            const Call& written, Span span)
        : graph_(graph),
          scalars_(scalars),
          uses_(uses),
          written_(written),
          span_(span),
          name_(lower(written.function.text)),
          function_(find_function(graph.query(), written.function)),
          frames_(graph, scalars, call_, span) {}

    MULLION_COLD WindowCall bind(const WindowClause& window) {
        call_.function = &function_;
        bind_keys(window);
        bind_modifiers();
        bind_arguments();
        const bool framed = function_.family == Family::value || function_.family == Family::aggregate;
        if (function_.family == Family::series && window.order_by.empty()) {
            refuse(name_ +
                   " needs an ORDER BY in its window: name a column, or input_order for the rows as they stand");
        }
        if (framed && window.frame) bind_frame(*window.frame);
        if (function_.has(Trait::measures_key)) frames_.measured_key(name_);
        return std::move(call_);
    }

private:
    [[nodiscard]] Use use(ExpressionId id) const { return uses_[id].value_or(Use{}); }
    [[nodiscard]] LogicalType type(Use given) const { return graph_[given.node].type; }

    [[noreturn]] void refuse(const std::string& message) const {
        graph_.query().fail(ErrorCode::invalid_argument, span_, message);
    }

    void require(bool holds, Use given, std::string_view what) const {
        if (!holds) graph_.fail_type(given.span, (name_ + " expects ").append(what), given.node);
    }

    MULLION_COLD void bind_keys(const WindowClause& window) {
        const auto key = [&](ExpressionId id) {
            const Use given = use(id);
            require(type(given).kind != TypeKind::opaque, given, "keys that can be compared");
            return given.node;
        };
        for (const ExpressionId id : window.partition_by) call_.window.partition.push_back(key(id));
        for (const SortKey& written : window.order_by) {
            call_.window.order.push_back({key(written.key), written.descending, written.nulls_first});
        }
    }

    MULLION_COLD void bind_modifiers() {
        const auto allow = [&](bool given, bool allowed, std::string_view modifier) {
            if (given && !allowed) refuse((name_ + " does not take ").append(modifier));
        };
        const bool picks = function_.family == Family::offset || function_.family == Family::value;
        const bool framed = function_.family == Family::aggregate || function_.family == Family::value;
        allow(written_.star, function_.has(Trait::star), "*");
        allow(written_.distinct, function_.has(Trait::distinct) && !written_.arguments.empty(),
              "DISTINCT with these arguments");
        allow(written_.filter.has_value(), framed, "FILTER");
        allow(written_.within_group, function_.has(Trait::within_group), "WITHIN GROUP");
        allow(written_.ignore_nulls == true, picks || function_.has(Trait::skips_nulls), "IGNORE NULLS");
        allow(written_.ignore_nulls == false, picks, "RESPECT NULLS");
        call_.distinct = written_.distinct;
        call_.ignore_nulls = written_.ignore_nulls.value_or(function_.has(Trait::skips_nulls));
        if (!written_.filter) return;
        const Use filter = use(*written_.filter);
        if (!is_truth(type(filter))) graph_.fail_type(filter.span, "FILTER expects a condition", filter.node);
        call_.filter = filter.node;
    }

    MULLION_COLD void bind_arguments() {
        std::vector<ExpressionId> arguments = written_.arguments;
        if (written_.within_group) {
            arguments.insert(arguments.begin(), written_.order_by.front().key);
            call_.descending = written_.order_by.front().descending;
        }
        const std::size_t most = function_.parameters.most();
        const std::size_t fewest = most - function_.parameters.optional;
        if (arguments.size() < fewest || arguments.size() > most) {
            const std::string range = fewest < most ? std::to_string(fewest) + " to " : "";
            refuse(name_ + " expects " + range + (most == 0 ? "no" : std::to_string(most)) +
                   (most == 1 ? " argument" : " arguments") + ", but found " + std::to_string(arguments.size()) +
                   (written_.within_group ? ", counting the key of WITHIN GROUP" : ""));
        }
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            const Parameter parameter = function_.parameters.kinds[i];
            if (parameter <= Parameter::truth) {
                call_.columns.push_back(column(parameter, use(arguments[i])));
            } else {
                bind_setting(parameter, use(arguments[i]));
            }
        }
    }

    MULLION_COLD NodeId column(Parameter parameter, Use given) {
        const LogicalType found = type(given);
        if (parameter == Parameter::any && !call_.distinct) {
            require(months_of(graph_[given.node]) == 0, given, "a value that a column can hold");
        } else if (parameter == Parameter::any || parameter == Parameter::ordered) {
            require(found.kind != TypeKind::opaque, given, "values that can be compared");
        } else if (parameter == Parameter::truth) {
            require(is_truth(found), given, "a condition");
            return scalars_.converted(given.node, LogicalType::boolean());
        } else if (found.kind == TypeKind::boolean) {
            return scalars_.zero_or_one(given.node);
        } else if (parameter == Parameter::number || found.kind != TypeKind::duration) {
            require(found.is_number() || found.kind == TypeKind::null, given,
                    parameter == Parameter::number ? "numbers" : "numbers or durations");
        }
        return given.node;
    }

    template <class Cell>
    Cell constant_value(Use given, bool right_type, std::string_view what) const {
        const Node& node = graph_[given.node];
        const auto value = node.constant && node.values && right_type ? value_of<Cell>(*node.values) : std::nullopt;
        require(value.has_value(), given, what);
        return value.value_or(Cell{});
    }

    void require_range(bool holds, Use given, std::string_view what) const {
        if (holds) return;
        graph_.query().fail(ErrorCode::invalid_argument, given.span, name_, " expects ", what, ", but found ",
                            printable(graph_.query()[given.span]));
    }

    MULLION_COLD void bind_setting(Parameter parameter, Use given) {
        const LogicalType found = type(given);
        if (parameter == Parameter::integer || parameter == Parameter::positive) {
            const bool is_int64 = found.is_integer() && found.cell() == CellKind::int64;
            call_.n = constant_value<std::int64_t>(given, is_int64, "a constant integer");
            require_range(parameter == Parameter::integer || call_.n > 0, given, "an n of 1 or more");
        } else if (parameter == Parameter::fraction) {
            call_.parameter = constant_value<double>(given, found.is_number(), "a constant number");
            require_range(call_.parameter >= 0 && call_.parameter <= 1, given, "a q from 0 to 1");
        } else if (parameter == Parameter::flag) {
            const bool ignores =
                constant_value<bool>(given, is_truth(found), "TRUE or FALSE, for whether to ignore nulls");
            call_.ignore_nulls = ignores || written_.ignore_nulls == true;
        } else if (parameter == Parameter::fallback) {
            bind_fallback(given);
        } else if (parameter == Parameter::rate) {
            bind_rate(given);
        } else {
            call_.frame.rule.start.kind = BoundKind::preceding;
            frames_.bind(call_.frame.rule.start, call_.frame.start, given, "the gap of session_number");
            require(!call_.frame.start, given, "a constant gap");
        }
    }

    /// The result keeps the column's type if that holds the default. Otherwise both widen.
    MULLION_COLD void bind_fallback(Use given) {
        if (type(given).kind == TypeKind::null) return;
        const LogicalType own = graph_[call_.columns.front()].type.decoded();
        const NodeId fallback = scalars_.adapted(given.node, own);
        const bool fits = scalars_.fits(fallback, own);
        const LogicalType other = own.is_integer() ? type(given) : graph_[fallback].type;
        const std::optional<LogicalType> both = fits ? own : common_type(own, other);
        if (!both)
            graph_.fail_type(given.span, name_ + " expects a default like its " + printable(own.name()) + " values",
                             given.node);
        call_.columns = {scalars_.converted(call_.columns.front(), *both), scalars_.converted(fallback, *both)};
    }

    MULLION_COLD void bind_rate(Use given) {
        if (type(given).is_number()) {
            call_.parameter = constant_value<double>(given, true, "a constant alpha");
            return require_range(call_.parameter > 0 && call_.parameter <= 1, given, "an alpha above 0 and at most 1");
        }
        given.node = scalars_.adapted(given.node, LogicalType::duration(TimeUnit::second));
        const LogicalType half_life = type(given);
        const auto ticks = constant_value<std::int64_t>(given, half_life.kind == TypeKind::duration,
                                                        "a constant alpha, or a half-life in days or less");
        require_range(ticks > 0, given, "a half-life above 0");
        const LogicalType key = frames_.measured_key("ewma by a half-life");
        require(key.is_temporal(), {call_.window.order.front().key, span_}, "an ORDER BY key that is a time");
        call_.parameter = static_cast<double>(ticks) * static_cast<double>(nanoseconds_in(half_life.unit)) /
                          static_cast<double>(nanoseconds_in(key.unit));
    }

    MULLION_COLD void bind_frame(const FrameClause& written) {
        if (written.unit == Unit::groups && call_.window.order.empty()) refuse("a GROUPS frame needs an ORDER BY");
        FramePlan& frame = call_.frame;
        frame.rule = {written.unit, {written.start.kind}, {written.end.kind}, written.exclusion};
        const std::string_view role = written.unit == Unit::range ? "a RANGE offset" : "a ROWS or GROUPS offset";
        if (written.start.offset) frames_.bind(frame.rule.start, frame.start, use(*written.start.offset), role);
        if (written.end.offset) frames_.bind(frame.rule.end, frame.end, use(*written.end.offset), role);
    }

    Graph& graph_;
    Scalars& scalars_;
    const std::vector<std::optional<Use>>& uses_;
    const Call& written_;
    Span span_;
    std::string name_;
    const FunctionInfo& function_;
    WindowCall call_;
    FrameBinder frames_;
};

}  // namespace mullion::detail::sql
