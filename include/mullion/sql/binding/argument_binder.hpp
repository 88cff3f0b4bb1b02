// Checks the arguments of one window call against the parameters in its function's row of the catalog.
#pragma once

#include <mullion/sql/binding/catalog.hpp>
#include <mullion/sql/binding/frame_binder.hpp>
#include <mullion/sql/binding/window_call.hpp>
#include <mullion/sql/expression/scalars.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

class ArgumentBinder {
public:
    /// `uses` holds, by `ExpressionId`, every expression of the call and of its resolved window.
    MULLION_COLD ArgumentBinder(Graph& graph, Scalars& scalars, const std::vector<std::optional<Use>>& uses,
                                const Call& written, Span span)
        : graph_(graph),
          scalars_(scalars),
          uses_(uses),
          written_(written),
          span_(span),
          name_(lower(written.function.text)),
          function_(find_function(graph.query(), written.function)),
          frames_(graph, scalars, call_, span) {}

protected:
    [[nodiscard]] Use use(ExpressionId id) const { return uses_[id].value_or(Use{}); }
    [[nodiscard]] LogicalType type(Use given) const { return graph_[given.node].type; }

    [[noreturn]] void refuse(const std::string& message) const {
        graph_.query().fail(ErrorCode::invalid_argument, span_, message);
    }

    void require(bool holds, Use given, std::string_view what) const {
        if (!holds) graph_.fail_type(given.span, (name_ + " expects ").append(what), given.node);
    }

    MULLION_COLD void bind_arguments() {
        std::vector<ExpressionId> arguments = written_.arguments;
        const bool key_is_argument = written_.within_group && function_.has(Trait::within_group);
        if (key_is_argument) {
            if (written_.order_by.size() > 1) refuse(name_ + " expects one key in WITHIN GROUP");
            arguments.insert(arguments.begin(), written_.order_by.front().key);
            call_.descending = written_.order_by.front().descending;
        }
        const std::size_t most = function_.parameters.most();
        const std::size_t fewest = most - function_.parameters.optional;
        if (arguments.size() < fewest || arguments.size() > most) {
            const std::string range = fewest < most ? std::to_string(fewest) + " to " : "";
            refuse(name_ + " expects " + range + (most == 0 ? "no" : std::to_string(most)) +
                   (fewest == 1 && most == 1 ? " argument" : " arguments") + ", but found " +
                   std::to_string(arguments.size()) + (key_is_argument ? ", counting the key of WITHIN GROUP" : ""));
        }
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            const Parameter parameter = function_.parameters.kinds[i];
            if (parameter <= Parameter::truth) {
                const NodeId values = column(parameter, use(arguments[i]));
                const bool as_text = parameter == Parameter::shown;
                if (as_text) call_.columns.push_back(scalars_.converted(values, LogicalType::text()));
                call_.columns.push_back(function_.has(Trait::lists) && !as_text ? listed(values) : values);
            } else {
                bind_setting(parameter, use(arguments[i]));
            }
        }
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

private:
    MULLION_COLD NodeId column(Parameter parameter, Use given) {
        if (parameter == Parameter::number) given.node = scalars_.number(given.node);
        const LogicalType found = type(given);
        if (parameter == Parameter::any && !call_.distinct) {
            require(months_of(graph_[given.node]) == 0, given, "a value that a column can hold");
        } else if (parameter == Parameter::any || parameter == Parameter::ordered) {
            require(found.kind != TypeKind::opaque, given, "values that can be compared");
        } else if (parameter == Parameter::shown) {
            require(found.kind != TypeKind::opaque, given, "values that can be cast to text");
        } else if (parameter == Parameter::whole) {
            require(found.is_integer() || found.kind == TypeKind::null, given, "integers");
        } else if (parameter == Parameter::measure && found.kind != TypeKind::boolean) {
            require(found.is_number() || found.is_temporal() || found.kind == TypeKind::null, given,
                    "numbers or times");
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

    /// The values of a list go into the result, so they need a type that a column can have.
    MULLION_COLD NodeId listed(NodeId values) {
        if (std::cmp_less(graph_[values].type.list_depth, max_sql_depth)) return scalars_.storable(values, span_);
        graph_.query().fail(ErrorCode::limit_exceeded, span_, "lists nest deeper than the limit of ",
                            std::to_string(max_sql_depth));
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
        if (parameter <= Parameter::positive) given.node = scalars_.whole(given.node);
        if ((parameter == Parameter::fraction || parameter == Parameter::rate) &&
            type(given).kind == TypeKind::decimal) {
            given.node = scalars_.converted(given.node, LogicalType::floating());
        }
        const LogicalType found = type(given);
        if (parameter <= Parameter::positive) {
            bind_n(parameter, given);
        } else if (parameter == Parameter::fraction) {
            call_.parameter = constant_value<double>(given, found.is_number(), "a constant number");
            require_range(call_.parameter >= 0 && call_.parameter <= 1, given, "a q from 0 to 1");
        } else if (parameter == Parameter::flag) {
            const bool ignores =
                constant_value<bool>(given, is_truth(found), "TRUE or FALSE, for whether to ignore nulls");
            call_.ignore_nulls = ignores || written_.ignore_nulls == true;
        } else if (parameter == Parameter::adjust) {
            call_.recursive = !constant_value<bool>(given, is_truth(found), "TRUE or FALSE, for pandas' adjust");
        } else if (parameter == Parameter::separator) {
            call_.separator = found.kind == TypeKind::null
                                  ? ""
                                  : constant_value<std::string_view>(given, found.kind == TypeKind::text,
                                                                     "a constant text as its separator");
        } else if (parameter == Parameter::fallback) {
            bind_fallback(given);
        } else if (parameter == Parameter::rate) {
            bind_rate(given);
        } else {
            call_.frame.rule.start.kind = BoundKind::preceding;
            frames_.bind(false, given, "the gap of session_number");
            require(graph_[given.node].constant, given, "a constant gap");
        }
    }

    MULLION_COLD void bind_n(Parameter parameter, Use given) {
        const Node& node = graph_[given.node];
        const bool is_int64 = node.type.is_integer() && node.type.cell() == CellKind::int64;
        const bool is_plain = is_int64 && node.constant && node.values && value_of<std::int64_t>(*node.values);
        if (!is_plain && parameter != Parameter::positive) {
            require(node.type.is_integer() || node.type.kind == TypeKind::null, given, "an integer");
            call_.counts = given.node;
            return;
        }
        call_.n = constant_value<std::int64_t>(given, is_int64, "a constant integer");
        require_range(parameter == Parameter::step || call_.n > 0, given, "an n of 1 or more");
    }

    /// The result keeps the column's type if that holds the default. Otherwise both widen.
    MULLION_COLD void bind_fallback(Use given) {
        if (type(given).kind == TypeKind::null) return;
        const LogicalType own = graph_[call_.columns.front()].type.decoded();
        const NodeId fallback = scalars_.default_of(given.node, call_.columns.front());
        if (is_ordered(graph_[call_.columns.front()].type)) {
            call_.columns.push_back(scalars_.entry(fallback, call_.columns.front()));
            return;
        }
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
        const LogicalType key = frames_.measured_key(name_ + " by a half-life");
        require(key.is_temporal(), {call_.window.order.front().key, span_}, "an ORDER BY key that is a time");
        call_.parameter = static_cast<double>(ticks) * static_cast<double>(nanoseconds_in(half_life.unit)) /
                          static_cast<double>(nanoseconds_in(key.unit));
    }
};

}  // namespace mullion::detail::sql
