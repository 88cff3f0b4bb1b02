// A window call with its names resolved and its types checked.
#pragma once

#include <mullion/sql/binding/catalog.hpp>
#include <mullion/sql/expression/graph.hpp>
#include <mullion/sql/parse/syntax.hpp>
#include <mullion/sweep/frame_rule.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace mullion::detail::sql {

/// Here a `SortKey` names a node, not an expression.
struct WindowKeyNodes {
    std::vector<NodeId> partition;
    std::vector<SortKey> order;

    bool operator==(const WindowKeyNodes&) const = default;
};

/// A frame offset that differs from row to row. `numerator / denominator` turns it into ticks of the key.
struct OffsetColumn {
    NodeId node = 0;
    std::uint64_t numerator = 1;
    std::uint64_t denominator = 1;

    bool operator==(const OffsetColumn&) const = default;
};

/// A RANGE offset, constant or not, whose digits become ticks of the key when multiplied by ten to the power of
/// `places`.
struct DigitsOffset {
    NodeId node = 0;
    int places = 0;

    bool operator==(const DigitsOffset&) const = default;
};

struct CallFrame {
    FrameRule rule;  // Without the `offsets` that the columns below will give.
    std::optional<OffsetColumn> start = {};
    std::optional<OffsetColumn> end = {};
    /// Of the start and the end, where the offset or the key is a decimal. `rule` has a constant one too, in 64 bits.
    std::array<std::optional<DigitsOffset>, 2> in_digits = {};

    bool operator==(const CallFrame&) const = default;
};

struct WindowCall {
    const FunctionInfo* function = nullptr;
    NodeId result = 0;
    WindowKeyNodes window;
    CallFrame frame;              // For `session_number`, its start is the gap.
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

    bool operator==(const WindowCall&) const = default;

    [[nodiscard]] bool never_null() const {
        return function->has(Trait::never_null) && (!ignore_nulls || function->has(Trait::skips_nulls));
    }
};

}  // namespace mullion::detail::sql
