// Checks one window call against its function's entry in the catalog, and finds the type of its result.
#pragma once

#include <mullion/sql/binding/argument_binder.hpp>

#include <span>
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
    const bool stays_exact = !call.function->has(Trait::divides) || graph[call.columns.front()].origin.declared_decimal;
    const LogicalType type = call.function->result(columns);
    return type.kind == TypeKind::decimal && !stays_exact ? LogicalType::floating() : type;
}

/// The columns whose values go into the result, which the key of `max_by` does not.
inline std::span<const NodeId> values_in_result(const WindowCall& call) {
    const bool has_key = call.function->parameters.kinds[1] == Parameter::ordered;
    return std::span{call.columns}.first(has_key ? 1 : call.columns.size());
}

class CallBinder : ArgumentBinder {
public:
    using ArgumentBinder::ArgumentBinder;

    MULLION_COLD WindowCall bind(const WindowClause& window) {
        call_.function = &function_;
        bind_keys(window);
        bind_modifiers();
        bind_arguments();
        if (function_.has(Trait::second_order)) bind_second_order();
        if (call_.filter) {
            for (NodeId& id : call_.columns) id = scalars_.guarded(id, *call_.filter);
            for (SortKey& second : call_.second_order) second.key = scalars_.guarded(second.key, *call_.filter);
        }
        const bool framed =
            function_.family == Family::value || function_.family == Family::aggregate || !call_.second_order.empty();
        if (function_.family == Family::series && window.order_by.empty()) {
            refuse(name_ +
                   " needs an ORDER BY in its window: name a column, or input_order for the rows as they stand");
        }
        if (framed && window.frame) bind_frame(*window.frame);
        if (function_.has(Trait::measures_key)) frames_.measured_key(name_);
        return std::move(call_);
    }

private:
    [[nodiscard]] NodeId key(ExpressionId id) const {
        const Use given = use(id);
        require(type(given).kind != TypeKind::opaque, given, "keys that can be compared");
        return given.node;
    }

    MULLION_COLD void bind_keys(const WindowClause& window) {
        for (const ExpressionId id : window.partition_by) call_.window.partition.push_back(key(id));
        for (const SortKey& written : window.order_by) {
            call_.window.order.push_back({key(written.key), written.descending, written.nulls_first});
        }
    }

    MULLION_COLD void bind_second_order() {
        for (const SortKey& written : written_.order_by) {
            call_.second_order.push_back({key(written.key), written.descending, written.nulls_first});
            if (call_.distinct && call_.second_order.back().key != use(written_.arguments.front()).node)
                refuse("with DISTINCT, the ORDER BY of " + name_ + " may name only its argument");
        }
    }

    MULLION_COLD void bind_modifiers() {
        const auto allow = [&](bool given, bool allowed, std::string_view modifier) {
            if (given && !allowed) refuse((name_ + " does not take ").append(modifier));
        };
        const bool treats_nulls = (function_.family != Family::aggregate && function_.family != Family::series) ||
                                  function_.parameters.kinds[1] == Parameter::rate;
        const bool framed = function_.family == Family::aggregate || function_.family == Family::value;
        allow(written_.star, function_.has(Trait::star), "*");
        allow(written_.distinct, function_.has(Trait::distinct) && !written_.arguments.empty(),
              "DISTINCT with these arguments");
        allow(written_.filter.has_value(), framed, "FILTER");
        allow(written_.within_group, function_.has(Trait::within_group | Trait::lists), "WITHIN GROUP");
        allow(!written_.order_by.empty(),
              function_.has(Trait::second_order) || (written_.within_group && function_.has(Trait::within_group)),
              "an ORDER BY of its own: a window's order goes inside OVER (...)");
        allow(written_.ignore_nulls == true, treats_nulls || function_.has(Trait::skips_nulls), "IGNORE NULLS");
        allow(written_.ignore_nulls == false, treats_nulls, "RESPECT NULLS");
        call_.distinct = written_.distinct;
        call_.ignore_nulls = written_.ignore_nulls.value_or(function_.has(Trait::skips_nulls));
        if (!written_.filter) return;
        const Use filter = use(*written_.filter);
        if (!is_truth(type(filter))) graph_.fail_type(filter.span, "FILTER expects a condition", filter.node);
        call_.filter = filter.node;
    }

    MULLION_COLD void bind_frame(const FrameClause& written) {
        if (written.unit == Unit::groups && call_.window.order.empty()) refuse("a GROUPS frame needs an ORDER BY");
        call_.frame.rule = {written.unit, {written.start.kind}, {written.end.kind}, written.exclusion};
        const std::string_view role = written.unit == Unit::range ? "a RANGE offset" : "a ROWS or GROUPS offset";
        if (written.start.offset) frames_.bind(false, use(*written.start.offset), role);
        if (written.end.offset) frames_.bind(true, use(*written.end.offset), role);
    }
};

}  // namespace mullion::detail::sql
