// The calls of one query as a graph with no types in it. Typed calls and SQL both build one, and it runs them.
#pragma once

#include <mullion/core/arena.hpp>
#include <mullion/partition/layout.hpp>
#include <mullion/sweep/function.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace mullion::detail::plan {

class Node;

/// The keys by which calls partition and order their rows.
class Window {
public:
    /// All that its keys read: those that partition, and then those that order.
    std::span<Node* const> keys;
    bool ordered = false;
    /// The order of a `Partitioner`, which then need not be found.
    const Layout* given = nullptr;
    /// A window with further order keys, whose sort serves this one too.
    Window* borrows_from = nullptr;

    /// Called for each pass, once its `keys` are columns.
    [[nodiscard]] virtual WindowKeys open() = 0;

    [[nodiscard]] Window& sort() { return borrows_from != nullptr ? *borrows_from : *this; }

    // What `schedule` finds.

    std::uint32_t number = 0;      ///< From 1, in the order of first use.
    std::uint32_t last_level = 0;  ///< Of any call on it.
    std::uint32_t passes = 0;      ///< That have yet to run on its sort.
    bool sorts = false;            ///< If not, its calls need only a number for each partition.
    std::optional<Layout> kept;    ///< Its sort, from one pass to the next.

protected:
    ~Window() = default;
};

struct Operand {
    Node* node;
    /// Whether it is read by row numbers, as a key is, and so must be a column.
    bool by_row = false;
};

/// A moment in the order of passes. Each level has a pass for scalars in row order, and then one for each window.
struct Turn {
    std::uint32_t level = 0;
    Window* window = nullptr;

    bool operator==(const Turn&) const = default;
};

/// A column of the caller's, a scalar call, or a call on a window.
class Node {
public:
    /// For people. It is empty for a step that only changes the form of its first operand.
    std::string_view name;
    std::span<const Operand> operands;
    Window* window = nullptr;
    bool is_column = false;
    /// For a call on a window with no order: whether it needs its rows side by side all the same.
    bool needs_sort = true;
    /// Whether a reader's cells may point into its result, and whether its own may point into those of its operands.
    bool lends = true, borrows = true;
    /// How many of the query's results it is.
    std::size_t results = 0;

    /// Called when its pass begins. Each operand is then a column, or has been opened for the same pass.
    [[nodiscard]] virtual Function& open() = 0;
    /// Called once nothing more will read it.
    virtual void release() = 0;

    // What `schedule` finds. A place is an index in `Graph::nodes`.

    Turn turn;
    std::size_t place = 0;
    std::size_t held_until = 0;  ///< The place of its last reader in its own pass, or else 0.
    std::size_t lives_until = 0;
    bool read_later = false;  ///< By a later pass, so that it must become a column.
    bool outlives_slab = false;

    [[nodiscard]] bool is_stored() const { return read_later || results > 0; }

    /// For `schedule` alone.
    struct Draft {
        bool is_read = false;
        bool has_turn = false;
        Turn ready, due;
    } draft;
    Node* next_spent = nullptr;
    Node* first_spent = nullptr;  ///< Of the nodes that it is the last to need.

protected:
    ~Node() = default;
};

struct Graph {
    /// Its calls, each after its operands. Columns need not be listed.
    Buffer<Node*> nodes;
};

/// Drops the calls that no result needs, and puts the rest in the order in which they run.
void schedule(Graph& graph);

/// Runs a scheduled graph on `size` rows. The results are then in their functions' outputs.
void run(Context& context, const Graph& graph, std::size_t size);

/// Calls `visit(nodes)` for each pass of a scheduled graph: the calls that one sweep computes.
template <class Visit>
void for_each_pass(const Graph& graph, Visit visit) {
    for (std::size_t first = 0, last = 1; first < graph.nodes.size(); ++last) {
        if (last < graph.nodes.size() && graph.nodes[last]->turn == graph.nodes[first]->turn) continue;
        visit(std::span<Node* const>(&graph.nodes[first], last - first));
        first = last;
    }
}

}  // namespace mullion::detail::plan
