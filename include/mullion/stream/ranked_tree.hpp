// A sorted collection that finds its nth item, counts those before any other, and keeps a summary of them all.
#pragma once

#include <mullion/stream/ring.hpp>

#include <array>
#include <cstdint>
#include <utility>

namespace mullion::detail::online {

/// A treap in one array: a search tree in which no node has a higher priority than its parent. Priorities are hashes,
/// so every operation takes O(log n) whatever the order of the items, and the shape depends on them alone.
///
/// A `Rules` has `compare(a, b)`, `merges_ties()`, and `summary(item, copies, low, high)`, where the last two point to
/// the summaries of the items before and after, or are null.
template <class Item, class Summary>
class RankedTree {
public:
    using Id = std::uint32_t;

    /// Merged ties count once.
    [[nodiscard]] std::uint32_t size() const { return size_of(root_); }

    /// Of a tree that is not empty.
    [[nodiscard]] const Summary& summary() const { return nodes_[root_].summary; }

    /// Adds `item` after any that tie with it, or as one more copy of the one that does.
    template <class Rules>
    Id insert(const Rules& rules, Item item, std::uint32_t priority, Memory* memory) {
        Id parent = none;
        bool high = false;
        for (Id at = root_; at != none; at = nodes_[at].children[high]) {
            const int sign = rules.compare(item, nodes_[at].item);
            if (sign == 0 && rules.merges_ties()) {
                ++nodes_[at].copies;
                refresh_upward(rules, at);
                return at;
            }
            parent = at;
            high = sign >= 0;
        }
        const Id id = place({std::move(item), {}, 1, {none, none}, parent, 1, priority}, memory);
        (parent == none ? root_ : nodes_[parent].children[high]) = id;
        while (nodes_[id].parent != none && nodes_[nodes_[id].parent].priority < priority) refresh(rules, raise(id));
        refresh_upward(rules, id);
        return id;
    }

    /// Removes one copy of what `insert` gave this `id`.
    template <class Rules>
    void erase(const Rules& rules, Id id) {
        Node& node = nodes_[id];
        if (--node.copies > 0) return refresh_upward(rules, id);
        while (node.children[0] != none && node.children[1] != none)
            raise(node.children[nodes_[node.children[0]].priority < nodes_[node.children[1]].priority]);
        const Id parent = node.parent;
        hang(node.children[node.children[0] == none], parent, link_to(id));
        node.item = Item();
        node.parent = std::exchange(free_, id);
        refresh_upward(rules, parent);
    }

    /// Item number `k`, from 0.
    [[nodiscard]] const Item& nth(std::size_t k) const { return nodes_[id_of_nth(k)].item; }

    [[nodiscard]] Id id_of_nth(std::size_t k) const {
        for (Id at = root_;;) {
            const Node& node = nodes_[at];
            const std::uint32_t before = size_of(node.children[0]);
            if (k == before) return at;
            at = node.children[k > before];
            k -= k > before ? before + 1 : 0;
        }
    }

    /// How many items pass `is_early`, which holds for some first items and for no others.
    template <class Test>
    [[nodiscard]] std::uint32_t count_while(Test is_early) const {
        std::uint32_t count = 0;
        for (Id at = root_; at != none;) {
            const Node& node = nodes_[at];
            const bool early = is_early(node.item);
            count += early ? size_of(node.children[0]) + 1 : 0;
            at = node.children[early];
        }
        return count;
    }

    /// Calls `visit(item)` for each in order.
    template <class Visit>
    void for_each(const Visit& visit) const {
        walk(root_, visit);
    }

private:
    static constexpr Id none = ~Id{0};

    struct Node {
        Item item;
        [[no_unique_address]] Summary summary;
        std::uint64_t copies;
        std::array<Id, 2> children;
        Id parent;  ///< Of a free node, the next free one.
        std::uint32_t size;
        std::uint32_t priority;
    };

    [[nodiscard]] std::uint32_t size_of(Id id) const { return id != none ? nodes_[id].size : 0; }

    template <class Visit>
    void walk(Id at, const Visit& visit) const {
        for (; at != none; at = nodes_[at].children[1]) {
            walk(nodes_[at].children[0], visit);
            visit(nodes_[at].item);
        }
    }

    Id place(Node node, Memory* memory) {
        if (free_ == none) {
            nodes_.push(std::move(node), memory);
            return nodes_.size() - 1;
        }
        const Id id = std::exchange(free_, nodes_[free_].parent);
        nodes_[id] = std::move(node);
        return id;
    }

    Id& link_to(Id id) {
        const Id parent = nodes_[id].parent;
        return parent == none ? root_ : nodes_[parent].children[nodes_[parent].children[1] == id];
    }

    void hang(Id child, Id parent, Id& link) {
        link = child;
        if (child != none) nodes_[child].parent = parent;
    }

    /// Rotates a node above its parent, which it returns.
    Id raise(Id id) {
        const Id parent = nodes_[id].parent;
        const bool high = nodes_[parent].children[1] == id;
        hang(id, nodes_[parent].parent, link_to(parent));
        hang(nodes_[id].children[!high], parent, nodes_[parent].children[high]);
        hang(parent, id, nodes_[id].children[!high]);
        return parent;
    }

    template <class Rules>
    void refresh(const Rules& rules, Id id) {
        Node& node = nodes_[id];
        const auto summary_of = [&](Id child) { return child != none ? &nodes_[child].summary : nullptr; };
        node.size = size_of(node.children[0]) + 1 + size_of(node.children[1]);
        node.summary =
            rules.summary(node.item, node.copies, summary_of(node.children[0]), summary_of(node.children[1]));
    }

    template <class Rules>
    void refresh_upward(const Rules& rules, Id id) {
        for (; id != none; id = nodes_[id].parent) refresh(rules, id);
    }

    Ring<Node> nodes_;
    Id root_ = none;
    Id free_ = none;
};

}  // namespace mullion::detail::online
