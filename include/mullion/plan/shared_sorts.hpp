// Lets the sort of one window serve the calls of another that has the same partitions.
#pragma once

#include <mullion/plan/graph.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

namespace mullion::detail::plan {

inline bool all_among(std::span<Node* const> some, std::span<Node* const> all) {
    for (const Node* node : some) {
        bool found = false;
        for (const Node* other : all) found = found || other == node;
        if (!found) return false;
    }
    return true;
}

/// Whether rows in the order of `longer` are also in the order of `window`.
MULLION_NOINLINE inline bool is_prefix(const Window& window, const Window& longer) {
    bool same = window.order().size() <= longer.order().size();
    for (std::size_t i = 0; same && i < window.order().size(); ++i)
        same = window.order()[i] == longer.order()[i] && window.directions[i] == longer.directions[i];
    return same && all_among(window.partition(), longer.partition()) &&
           all_among(longer.partition(), window.partition());
}

/// A window borrows the sort of one with further order keys, if its calls ignore how ties stand and need not wait for
/// those keys. One that needs no sort is better off alone. Returns whether any has borrowed.
MULLION_COLD inline bool borrow_sorts(Graph& graph) {
    bool any = false;
    for (Window* window : graph.windows) {
        if (!window->draft.may_borrow || !window->sorts || window->given != nullptr) continue;
        for (Window* longer : graph.windows) {
            if (longer->order().size() <= window->order().size() || longer->borrows_from != nullptr) continue;
            if (longer->given != nullptr || !is_prefix(*window, *longer)) continue;
            bool in_time = true;
            for (const Node* key : longer->keys)
                in_time = in_time && key->draft.ready.level <= window->draft.first_level;
            if (!in_time) continue;
            window->borrows_from = longer;
            longer->draft.may_borrow = false;
            any = true;
            break;
        }
    }
    return any;
}

/// A count over a whole partition costs next to nothing in a slab of whole partitions. So in
///
///     rank() over (partition by day order by x) / count(x) over (partition by day)
///
/// the count *rides* on the ranking's sort, and is made again in every other pass that reads it. This node stands in
/// for it in one such pass, and fills the output through which its readers know it.
class Rider final : public Node {
public:
    Rider(Node& count, Turn pass) : count_(count) {
        name = count.name;
        operands = count.operands;
        turn = pass;
        lends = borrows = false;
    }

    [[nodiscard]] Function& open() override {
        Function& count = count_.open();
        sizes_.output = static_cast<Output<std::int64_t>*>(&count.any_output());
        sizes_.payload = count.payload;
        sizes_.payload.peers = false;
        return sizes_;
    }
    void close() override { count_.close(); }
    void release() override {}

private:
    /// It counts the rows in which none of its payload is null.
    struct Sizes final : Function {
        Sizes() : Function(FrameRule::whole_partition()) {}

        [[nodiscard]] AnyOutput& any_output() override { return *output; }
        [[nodiscard]] std::string_view algorithm() const override { return "partition sizes"; }

        void evaluate(Slab& slab) override {
            Buffer<const Presence*> columns(slab.context.scratch());
            for (const Input& input : payload.inputs()) columns.push_back(input.column);
            const Selection counted = slab.select(std::span(columns.data(), columns.size()));
            output->fill(slab, [&](Context&, Interval block, std::int64_t* out, std::uint8_t*) {
                slab.for_each_partition(block, [&](Interval partition, Interval part) {
                    const std::int64_t size = counted.rank(partition.last) - counted.rank(partition.first);
                    in_lanes(part.size(),
                             [=, own = out + (part.first - block.first)](std::size_t i) { own[i] = size; });
                });
            });
        }

        Output<std::int64_t>* output = nullptr;
    };

    Node& count_;
    Sizes sizes_;
};

/// Marks the counts that may ride, each of which is then scheduled as though it took no pass. One over the whole table
/// may not, since it would keep the sweep from cutting that into pieces. Returns whether there are any.
MULLION_COLD inline bool find_riders(Graph& graph) {
    bool any = false;
    for (Node* node : graph.nodes) {
        const Window* window = node->window;
        if (!node->counts_rows || node->results > 0 || window->sorts || window->keys.empty()) continue;
        for (const Window* other : graph.windows)
            node->draft.rides = node->draft.rides || (other->sorts && is_prefix(*window, *other));
        any = any || node->draft.rides;
    }
    return any;
}

/// A count can ride only if all its readers run in slabs of its own partitions. Returns whether each one can.
MULLION_COLD inline bool check_riders(Graph& graph) {
    bool all = true;
    for (const Node* node : graph.nodes) {
        const Window* seat = node->turn.window;
        for_each_input(*node, [&](Node& input, bool by_row) {
            if (input.draft.rides && (by_row || seat == nullptr || !seat->sorts || !is_prefix(*input.window, *seat)))
                input.draft.rides = all = false;
        });
    }
    return all;
}

/// Replaces each count that rides by its `Rider`s. The nodes are in the order in which they run.
MULLION_COLD inline void seat_riders(Graph& graph) {
    Buffer<Node*> nodes(graph.nodes.memory());
    const auto add = [&](Node* node) {
        node->place = nodes.size();
        nodes.push_back(node);
    };
    for (Node* node : graph.nodes) {
        for (Operand& operand : node->operands) {
            if (!operand.node->draft.rides) continue;
            Node*& rider = operand.node->draft.rider;
            if (rider == nullptr || rider->turn != node->turn)
                add(rider = &graph.arena.make<Rider>(*operand.node, node->turn));
            operand.node = rider;
        }
        if (!node->draft.rides) add(node);
    }
    graph.nodes = std::move(nodes);
}

}  // namespace mullion::detail::plan
