// A sorted collection that finds its nth item, counts those before any other, and keeps a summary of them all.
#pragma once

#include <mullion/stream/ring.hpp>

#include <array>
#include <cstdint>
#include <utility>

namespace mullion::detail::online {

/// A treap in one array: a search tree in which no node has a higher priority than its parent. Priorities are hashes,
/// so every operation takes O(log n) whatever the order of the items. Of two that tie the earlier item's is the higher,
/// so the shape depends on the items and their priorities alone.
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

    /// Adds `item` after any that tie with it, or as more copies of the one that does.
    template <class Rules>
    Id insert(const Rules& rules, Item item, std::uint32_t priority, Memory* memory, std::uint64_t copies = 1) {
        Id parent = none;
        bool high = false;
        for (Id at = root_; at != none; at = nodes_[at].children[high]) {
            const int sign = rules.compare(item, nodes_[at].item);
            if (sign == 0 && rules.merges_ties()) {
                nodes_[at].copies += copies;
                refresh_upward(rules, at);
                return at;
            }
            parent = at;
            high = sign >= 0;
        }
        const Id id = add_node({std::move(item), {}, copies, {none, none}, parent, 1, priority}, memory);
        (parent == none ? root_ : nodes_[parent].children[high]) = id;
        while (outranks_parent(id)) refresh(rules, raise(id));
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

    /// How many items come before this one.
    [[nodiscard]] std::uint32_t rank_of(Id id) const {
        std::uint32_t rank = size_of(nodes_[id].children[0]);
        for (Id parent = nodes_[id].parent; parent != none; parent = nodes_[id = parent].parent)
            rank += nodes_[parent].children[1] == id ? size_of(nodes_[parent].children[0]) + 1 : 0;
        return rank;
    }

    /// Calls `visit(item)` for each in order.
    void for_each(const auto& visit) const {
        for_each_counted([&](const Item& item, std::uint64_t /*copies*/) { visit(item); });
    }

    void for_each_counted(const auto& visit) const {
        for (Id at = root_ != none ? first_under(root_) : none; at != none; at = next(at))
            visit(nodes_[at].item, nodes_[at].copies);
    }

    /// Whether its array is far larger than `count` items need.
    [[nodiscard]] bool is_mostly_free(std::uint32_t count) const { return nodes_.is_too_large_for(count); }

    /// Moves to an array with no free nodes, and returns the new id for each old one.
    MULLION_NOINLINE Buffer<Id> compact() {
        Buffer<Id> ids(nodes_.size(), nodes_.memory());
        Ring<Node> used;
        for (Id id = 0; id < nodes_.size(); ++id) {
            ids[id] = used.size();
            if (nodes_[id].copies > 0) used.push(std::move(nodes_[id]), ids.memory());
        }
        const auto renew = [&](Id& id) { id = id != none ? ids[id] : none; };
        for (Id id = 0; id < used.size(); ++id) {
            for (Id& child : used[id].children) renew(child);
            renew(used[id].parent);
        }
        renew(root_);
        free_ = none;
        nodes_ = std::move(used);
        return ids;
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

    [[nodiscard]] Id first_under(Id at) const {
        while (nodes_[at].children[0] != none) at = nodes_[at].children[0];
        return at;
    }

    [[nodiscard]] Id next(Id at) const {
        if (nodes_[at].children[1] != none) return first_under(nodes_[at].children[1]);
        while (nodes_[at].parent != none && nodes_[nodes_[at].parent].children[1] == at) at = nodes_[at].parent;
        return nodes_[at].parent;
    }

    [[nodiscard]] bool outranks_parent(Id id) const {
        const Node& node = nodes_[id];
        if (node.parent == none) return false;
        const Node& parent = nodes_[node.parent];
        return parent.priority < node.priority || (parent.priority == node.priority && parent.children[0] == id);
    }

    Id add_node(Node node, Memory* memory) {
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
