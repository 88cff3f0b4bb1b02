// Decides in which pass each call runs, and which results stay in their slab and never become columns.
//
// A call can run in the same pass as an operand on its own window. An operand on another window, or one that is a key,
// must first become a column, which puts the call a level higher. So with s by symbol and d by day,
//
//     corr(rank().over(d.order_by(close / lag(close).over(s))), volume).over(s)
//
// takes three passes: `lag` and `/` on s, `rank` on d, and `corr` on s again, with the sort that the first has kept.
#pragma once

#include <mullion/plan/graph.hpp>
#include <mullion/plan/shared_sorts.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace mullion::detail::plan {

/// The window in whose slabs a call runs, if there are any.
inline Window* slabs_of(const Node& node) {
    return node.window != nullptr && node.window->sorts ? node.window : nullptr;
}

/// The same, if its result can stay there.
inline Window* kept_in(const Node& node) { return node.slabs != Slabs::none ? slabs_of(node) : nullptr; }

/// A result is a column from `ready.level` on. It is there a level earlier for a reader in the slabs of `ready.window`.
inline std::uint32_t level_for(Turn ready, const Window* reader) {
    return ready.level - (reader != nullptr && ready.window == reader ? 1 : 0);
}

MULLION_NOINLINE inline void drop_unread(Buffer<Node*>& nodes) {
    for (std::size_t i = nodes.size(); i-- > 0;) {
        if (nodes[i]->draft.is_read || nodes[i]->results > 0)
            for_each_input(*nodes[i], [](Node& input, bool) { input.draft.is_read = true; });
    }
    std::size_t kept = 0;
    for (Node* node : nodes) {
        if (node->draft.is_read || node->results > 0) nodes[kept++] = node;
    }
    nodes.truncate(kept);
}

/// Gives each call on a window the lowest level that it can have, though none lower than it has.
MULLION_NOINLINE inline void find_levels(Buffer<Node*>& nodes) {
    for (Node* node : nodes) {
        Turn& ready = node->draft.ready;
        if (node->window == nullptr) {
            ready = {};
            for_each_input(*node, [&](Node& input, bool) {
                const Turn other = input.draft.ready;
                if (other.level > ready.level) ready = other;
                if (other.level == ready.level && other.window != ready.window) ready.window = nullptr;
            });
            if (node->slabs == Slabs::none) ready.window = nullptr;
            continue;
        }
        std::uint32_t& level = node->turn.level;
        for_each_input(*node, [&](Node& input, bool by_row) {
            level = std::max(level, level_for(input.draft.ready, by_row ? nullptr : slabs_of(*node)));
        });
        ready = {level + (node->draft.rides ? 0 : 1), kept_in(*node)};
        if (node->draft.rides) continue;
        Window::Draft& window = node->window->draft;
        window.first_level = std::min(window.first_level, level);
        window.last_level = std::max(window.last_level, level);
    }
}

/// Moves each call that can wait to the last pass of its window, which may leave an earlier pass with nothing to do.
/// `due` is the converse of `ready`: the result must be a column by that level, or a level later if it is in those
/// slabs.
MULLION_COLD inline void put_off(Buffer<Node*>& nodes) {
    constexpr std::uint32_t whenever = ~std::uint32_t{0} - 1;
    for (Node* node : nodes) node->draft.due = {whenever, nullptr};
    for (std::size_t i = nodes.size(); i-- > 0;) {
        Node& node = *nodes[i];
        Turn need = node.draft.due;
        if (node.slabs == Slabs::none || node.draft.rides) need.window = nullptr;
        if (node.window != nullptr && !node.draft.rides) {
            const std::uint32_t last = node.window->draft.last_level;
            if (level_for({last + 1, slabs_of(node)}, need.window) <= need.level) node.turn.level = last;
            need = {node.turn.level, slabs_of(node)};
        }
        for_each_input(node, [&](Node& input, bool by_row) {
            Turn& due = input.draft.due;
            const Turn own{need.level, by_row ? nullptr : need.window};
            if (own.level < due.level) due = own;
            if (own.level == due.level && own.window != due.window) due.window = nullptr;
        });
    }
    find_levels(nodes);
}

/// A scalar call runs beside its latest operands if they share slabs. Failing that it runs beside its readers if they
/// do, and otherwise in row order, just before the first of them.
MULLION_NOINLINE inline void place_scalars(Buffer<Node*>& nodes) {
    for (std::size_t i = nodes.size(); i-- > 0;) {
        Node& node = *nodes[i];
        const Turn ready = node.draft.ready;
        if (node.window != nullptr) {
            node.turn.window = node.window;
        } else if (ready.window != nullptr) {
            node.turn = {ready.level - 1, ready.window};
        } else if (node.results > 0) {
            node.turn = {ready.level, nullptr};
        }
        for_each_input(node, [&](Node& input, bool by_row) {
            if (input.window != nullptr) return;
            Turn wish = node.turn;
            if (by_row || input.slabs != Slabs::any || (wish.window != nullptr && !wish.window->sorts))
                wish.window = nullptr;
            if (std::exchange(input.draft.has_turn, true) && input.turn != wish)
                wish = {std::min(wish.level, input.turn.level), nullptr};
            input.turn = wish;
        });
    }
}

/// Nodes of equal rank stay in their order.
MULLION_NOINLINE inline void order_by_rank(Buffer<Node*>& nodes) {
    for (std::size_t i = 0; i < nodes.size(); ++i) nodes[i]->place = i;
    // Shell's sort, which is a tenth of the standard one to compile.
    for (std::size_t gap = nodes.size(); gap > 1;) {
        gap = std::max<std::size_t>(gap * 5 / 11, 1);
        for (std::size_t i = gap; i < nodes.size(); ++i) {
            for (std::size_t at = i; at >= gap; at -= gap) {
                Node *&a = nodes[at - gap], *&b = nodes[at];
                if (a->draft.rank != b->draft.rank ? a->draft.rank < b->draft.rank : a->place < b->place) break;
                std::swap(a, b);
            }
        }
    }
    for (std::size_t i = 0; i < nodes.size(); ++i) nodes[i]->place = i;
}

/// Windows that share a sort run one after another.
MULLION_NOINLINE inline void order_by_turn(Buffer<Node*>& nodes) {
    for (Node* node : nodes) {
        const auto [level, window] = node->turn;
        const std::uint64_t first = std::uint64_t{level} << 32;
        node->draft.rank = {first, 0};
        if (window != nullptr) node->draft.rank = {first | window->sort().number, window->number};
    }
    order_by_rank(nodes);
}

/// A result lives until its last reader has run, and as long as any result that may point into it.
MULLION_NOINLINE inline void find_lifetimes(Buffer<Node*>& nodes) {
    for (std::size_t i = nodes.size(); i-- > 0;) {
        Node& node = *nodes[i];
        if (node.results > 0) node.lives_until = nodes.size();
        node.outlives_slab = node.outlives_slab || node.is_stored();
        if (node.lives_until < nodes.size())
            node.next_spent = std::exchange(nodes[node.lives_until]->first_spent, &node);
        for_each_input(node, [&](Node& input, bool) {
            if (input.turn == node.turn) input.held_until = std::max(input.held_until, i);
            input.read_later = input.read_later || input.turn != node.turn;
            const bool lent = input.lends && node.borrows;
            input.lives_until = std::max(input.lives_until, lent ? node.lives_until : i);
            input.outlives_slab = input.outlives_slab || (lent && node.outlives_slab);
        });
    }
}

MULLION_NOINLINE inline void list_windows(Graph& graph) {
    std::uint32_t count = 0;
    for (Window* window : graph.windows) window->number = ++count;
    for (const Node* node : graph.nodes) {
        Window* window = node->window;
        if (window == nullptr) continue;
        if (window->number == 0) {
            window->number = ++count;
            graph.windows.push_back(window);
        }
        window->sorts = window->sorts || !window->order().empty() || window->given != nullptr || node->needs_sort;
        window->draft.may_borrow = window->draft.may_borrow && node->ignores_ties;
    }
}

MULLION_ENTRY void schedule(Graph& graph) {
    Buffer<Node*>& nodes = graph.nodes;
    drop_unread(nodes);
    list_windows(graph);
    const bool several = graph.windows.size() > 1;
    const bool has_riders = several && find_riders(graph);
    find_levels(nodes);
    if (several && borrow_sorts(graph)) {
        // A call now reads the keys of the window that it borrows from, so it must come after them.
        for (Node* node : nodes) node->draft.rank = {node->draft.ready.level, 0};
        order_by_rank(nodes);
    }
    if (several) put_off(nodes);
    place_scalars(nodes);
    for (bool again = false; has_riders && !check_riders(graph); again = true) {
        // The turns must be found anew. A second time, no count rides, or a chain of them could take as many rounds.
        for (Node* node : nodes) {
            node->turn = {};
            node->draft.has_turn = false;
            node->draft.rides = node->draft.rides && !again;
        }
        find_levels(nodes);
        put_off(nodes);
        place_scalars(nodes);
    }
    order_by_turn(nodes);
    if (has_riders) seat_riders(graph);
    find_lifetimes(nodes);
    for_each_pass(graph, [](Pass pass) {
        if (Window* window = pass.front()->turn.window) ++window->sort().passes;
    });
}

}  // namespace mullion::detail::plan
