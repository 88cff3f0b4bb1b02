// A window call with its names resolved and its types checked.
#pragma once

#include <mullion/sql/expression/graph.hpp>
#include <mullion/sql/parse/syntax.hpp>
#include <mullion/sql/plan/catalog.hpp>
#include <mullion/sweep/frame_rule.hpp>

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace mullion::detail::sql {

/// Here a `SortKey` names a node, not an expression.
struct WindowKeyNodes {
    std::vector<NodeId> partition;
    std::vector<SortKey> order;
};

/// A frame offset that differs from row to row. `numerator / denominator` turns it into ticks of the key.
struct OffsetColumn {
    NodeId node = 0;
    std::uint64_t numerator = 1;
    std::uint64_t denominator = 1;
};

/// A RANGE offset, constant or not, whose digits become ticks of the key when multiplied by ten to the power of
/// `places`.
struct DigitsOffset {
    NodeId node = 0;
    int places = 0;
};

struct FramePlan {
    FrameRule rule;  // Without the `offsets` that the columns below will give.
    std::optional<OffsetColumn> start = {};
    std::optional<OffsetColumn> end = {};
    /// Of the start and the end, where the offset or the key is a decimal. `rule` has a constant one too, in 64 bits.
    std::array<std::optional<DigitsOffset>, 2> in_digits = {};
};

struct WindowCall {
    const FunctionInfo* function = nullptr;
    NodeId result = 0;
    WindowKeyNodes window;
    FramePlan frame;              // For `session_number`, its start is the gap.
    std::vector<NodeId> columns;  // The arguments that are not constants by rule.
    std::vector<SortKey> second_order;
    std::optional<NodeId> filter;
    std::int64_t n = 1;
    std::optional<NodeId> counts;  // Takes the place of `n`.
    std::optional<std::string> separator;
    double parameter = 0.5;     // A quantile, an alpha or a half-life in ticks.
    bool measures_key = false;  // Whether it does arithmetic on the one order key.
    bool distinct = false;
    bool ignore_nulls = false;
    bool descending = false;  // Of WITHIN GROUP.
    bool recursive = false;
    bool grouped = false;  // Whether only the result of each partition's first row is read.

    [[nodiscard]] bool never_null() const {
        return function->has(Trait::never_null) && (!ignore_nulls || function->has(Trait::skips_nulls));
    }
};

/// Text that is the same for two calls only if their results are.
MULLION_COLD inline std::string signature(const WindowCall& call) {
    std::string text = "call";
    const auto add = [&](auto... numbers) {
        ((text += ' ', text += std::to_string(static_cast<std::uint64_t>(numbers))), ...);
    };
    add(call.function - catalog().data(), call.n, std::bit_cast<std::uint64_t>(call.parameter), call.measures_key,
        call.distinct, call.ignore_nulls, call.descending, call.filter.has_value(), call.filter.value_or(0),
        call.frame.rule.unit, call.frame.rule.exclude, call.columns.size(), call.window.partition.size());
    for (const BoundRule& bound : {call.frame.rule.start, call.frame.rule.end}) {
        const auto& [whole, fraction, real] = bound.offset;
        add(bound.kind, whole, fraction, std::bit_cast<std::uint64_t>(real), bound.ticks_per_day, bound.in_days,
            bound.rest.whole, bound.rest.fraction);
    }
    for (const auto& offset : {call.frame.start, call.frame.end}) {
        const auto [node, numerator, denominator] = offset.value_or(OffsetColumn{0, 0, 0});
        add(node, numerator, denominator);
    }
    add(call.counts.has_value(), call.counts.value_or(0), call.recursive, call.grouped, call.second_order.size());
    for (const SortKey& key : call.second_order) add(key.key, key.descending, key.nulls_first);
    for (const auto& offset : call.frame.in_digits) add(offset.has_value(), offset.value_or(DigitsOffset{}).node);
    for (const NodeId id : call.columns) add(id);
    for (const NodeId id : call.window.partition) add(id);
    for (const SortKey& key : call.window.order) add(key.key, key.descending, key.nulls_first);
    return call.separator ? text + " joined by " + *call.separator : text;
}

}  // namespace mullion::detail::sql
