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
#include <utility>

namespace mullion::detail::plan {

class Node;

/// The keys by which calls partition and order their rows.
class Window {
public:
    /// All that its keys read: those that partition, and then those that order.
    std::span<Node* const> keys;
    /// One for each order key.
    std::span<const Direction> directions;
    /// The order of a `Partitioner`, which then need not be found.
    const Layout* given = nullptr;

    /// Called for each pass, once its `keys` are columns. They are not used after the pass.
    [[nodiscard]] virtual WindowKeys open() = 0;

    [[nodiscard]] std::span<Node* const> partition() const { return keys.first(keys.size() - directions.size()); }
    [[nodiscard]] std::span<Node* const> order() const { return keys.last(directions.size()); }
    [[nodiscard]] Window& sort() { return borrows_from != nullptr ? *borrows_from : *this; }

    // What `schedule` finds.

    Window* borrows_from = nullptr;  ///< A window with further order keys, whose sort serves this one too.
    std::uint32_t number = 0;        ///< From 1, by its place in `Graph::windows`.
    std::uint32_t passes = 0;        ///< That have yet to run on its sort.
    bool sorts = false;              ///< If not, its calls need only a number for each partition.
    std::optional<Layout> kept;      ///< Its sort, from one pass to the next.

    /// For `schedule` alone.
    struct Draft {
        std::uint32_t first_level = ~std::uint32_t{0}, last_level = 0;
        bool may_borrow = true;
    } draft;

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

/// In which slabs a result may lie, and so be spared a column.
enum class Slabs : std::uint8_t {
    none,         ///< A scalar call then runs in row order.
    of_operands,  ///< Those of its window, or for a scalar call those of its latest operands.
    any,          ///< Those of its readers too.
};

/// A column of the caller's, a scalar call, or a call on a window.
class Node {
public:
    /// For people. It is empty for a step that only changes the form of its first operand.
    std::string_view name;
    std::span<Operand> operands;
    Window* window = nullptr;
    bool is_column = false;
    Slabs slabs = Slabs::any;
    /// For a call on a window with no order: whether it needs its rows side by side all the same.
    bool needs_sort = true;
    /// Whether it gives the same bits however tied rows stand.
    bool ignores_ties = false;
    /// See `Function::counts_rows`.
    bool counts_rows = false;
    /// Whether a reader's cells may point into its result, and whether its own may point into those of its operands.
    bool lends = true, borrows = true;
    /// How many of the query's results it is.
    std::size_t results = 0;

    /// Called when its pass begins. Each operand is then a column, or has been opened for the same pass.
    [[nodiscard]] virtual Function& open() = 0;
    /// Called when that pass has run.
    virtual void close() {}
    /// Called once nothing more will read it.
    virtual void release() = 0;

    // What `schedule` finds. A place is an index in `Graph::nodes`.

    Turn turn;
    std::size_t place = 0;
    std::size_t held_until = 0;  ///< The place of its last reader in its own pass, or else 0.
    std::size_t lives_until = 0;
    bool read_later = false;  ///< By a later pass, so that it must become a column.
    bool outlives_slab = false;
    /// For people, once the pass that it begins has run: see `steps_by_input_order`.
    bool steps = false;
    /// For people, once it has run: how. Empty if its pass needed no sort.
    std::string_view algorithm;

    [[nodiscard]] bool is_stored() const { return read_later || results > 0; }

    /// For `schedule` alone.
    struct Draft {
        bool is_read = false;
        bool has_turn = false;
        bool rides = false;
        Turn ready, due;
        std::pair<std::uint64_t, std::uint32_t> rank;
        Node* rider = nullptr;
    } draft;
    Node* next_spent = nullptr;
    Node* first_spent = nullptr;  ///< Of the nodes that it is the last to need.

protected:
    ~Node() = default;
};

/// The calls that one sweep computes.
using Pass = std::span<Node* const>;

struct Graph {
    Graph(Arena& owner, Memory* memory) : arena(owner), nodes(memory), windows(memory) {}

    /// For the nodes that `schedule` adds.
    Arena& arena;
    /// Its calls, each after its operands. Columns need not be listed.
    Buffer<Node*> nodes;
    /// In the order in which they take turns at each level. Any that are left out follow, in the order of first use.
    Buffer<Window*> windows;
    /// If set, it makes the columns of each pass in row order, whose nodes are then neither opened nor closed.
    std::optional<FunctionRef<void(Pass)>> compute;
};

/// Drops the calls that no result needs, and puts the rest in the order in which they run.
void schedule(Graph& graph);

/// Runs a scheduled graph on `size` rows. The results are then in their functions' outputs.
void run(Context& context, const Graph& graph, std::size_t size);

/// Calls `visit(operand, by_row)` for each call that `node` reads, the keys of its window included.
inline void for_each_input(const Node& node, FunctionRef<void(Node&, bool)> visit) {
    for (const auto [operand, by_row] : node.operands) {
        if (!operand->is_column) visit(*operand, by_row);
    }
    if (node.window == nullptr) return;
    for (Node* key : node.window->sort().keys) {
        if (!key->is_column) visit(*key, true);
    }
}

/// Calls `visit(pass)` for each pass of a scheduled graph.
template <class Visit>
void for_each_pass(const Graph& graph, Visit visit) {
    for (std::size_t first = 0, last = 1; first < graph.nodes.size(); ++last) {
        if (last < graph.nodes.size() && graph.nodes[last]->turn == graph.nodes[first]->turn) continue;
        visit(Pass(&graph.nodes[first], last - first));
        first = last;
    }
}

/// The functions of a pass, each of which knows whether its result is held.
inline Buffer<Function*> open_calls(Pass pass, Memory* memory) {
    Buffer<Function*> opened(pass.size(), memory);
    for (std::size_t step = 0; step < pass.size(); ++step) {
        const Node& node = *pass[step];
        opened[step] = &pass[step]->open();
        if (node.held_until == 0) continue;
        opened[step]->any_output().hold({node.held_until - pass.front()->place, node.is_stored(), node.outlives_slab});
    }
    return opened;
}

}  // namespace mullion::detail::plan
