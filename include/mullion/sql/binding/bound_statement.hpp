// A statement with its names resolved and its types checked. Making one reads no row of the table.
#pragma once

#include <mullion/core/options.hpp>
#include <mullion/partition/ties.hpp>
#include <mullion/sql/binding/call_traits.hpp>
#include <mullion/sql/binding/window_call.hpp>
#include <mullion/sql/expression/graph.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mullion::detail::sql {

/// Which rows of one stage make the next.
struct Pick {
    enum class Kind : std::uint8_t {
        all,
        filter,    ///< Those where `condition` is true.
        firsts,    ///< The first of each partition by `keys`, which gets the results of the stage's aggregates.
        top_n,     ///< The first `count` of each partition, left in the order they had.
        ordered,   ///< `count` rows from `offset` in the order of `keys`, which may be none.
        some_row,  ///< All. If there are none, the next aggregates get a row of nulls, and `condition` as FILTER.
    };

    Kind kind = Kind::all;
    std::string_view clause = {};  ///< Its name in SQL.
    Span span = {};
    std::optional<NodeId> condition = {};
    WindowKeyNodes keys = {};
    std::size_t offset = 0;
    std::size_t count = max_rows;
    Ties ties = Ties::cut;
};

/// The calls that see the same rows, whichever selects they were written in.
struct Stage {
    std::optional<NodeId> numbers = {};  ///< The leaf that numbers these rows from 0.
    std::vector<WindowCall> windows = {};
    std::vector<WindowCall> aggregates = {};  ///< Calls on the partitions of `pick`. Only later stages read them.
    Pick pick = {};
};

struct NamedNode {
    std::string name;
    NodeId node = 0;
};

/// All selects share one graph: a column of a subquery is just the node that defines it. A step means the same on any
/// rows, so it is computed as late as it can be, and only calls belong to a stage.
struct BoundStatement {
    Graph graph;
    std::vector<std::optional<NodeId>> columns = {};  ///< The leaf of each of the table's columns that is named.
    std::vector<Stage> stages{1};                     ///< The last one picks all its rows.
    std::vector<NamedNode> outputs = {};
    std::vector<NodeId> costly = {};  ///< Named steps that are better kept than computed again by each reader.
    bool has_from = false;
};

/// All that a call reads.
inline std::vector<NodeId> inputs_of(const WindowCall& call) {
    std::vector<NodeId> nodes = nodes_in(call.window);
    for (const NodeId id : settings_of(call)) nodes.push_back(id);
    for (const NodeId id : values_of(call)) nodes.push_back(id);
    return nodes;
}

}  // namespace mullion::detail::sql
