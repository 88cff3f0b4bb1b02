// The contents of a frame in the order of its values, at O(log w) for a row that joins or leaves.
#pragma once

#include <mullion/stream/contents.hpp>
#include <mullion/stream/ranked_tree.hpp>

#include <algorithm>
#include <cstdint>

namespace mullion::detail::online {

struct NoSummary {};

/// The part of a tree's rules for one that needs only its items' order.
struct Unsummarised {
    using Summary = NoSummary;
    static NoSummary summary(const auto&... /*node*/) { return {}; }
};

/// A `Method` has the rules of a `RankedTree`, its `Summary`, and:
///
///     Entry, counts(elements...), entry(memory, elements...)   what the tree holds of a row
///     finish(tree, inside, elements...)                        where `inside` is whether the frame holds that row
///     transfer(archive, entry)                                 saves or loads one
///
/// If the tree's `shape_shows` in its results, each entry has its own `priority`, which is drawn here if it is 0. If it
/// reads only entry number `pick`, from 1, or for 0 the last, a frame that no row leaves drops the rest.
template <class Method, class Mark>
class SortedFrame {
    using Tree = RankedTree<typename Method::Entry, typename Method::Summary>;
    using Id = typename Tree::Id;

public:
    using Item = typename Method::Entry;

    struct State {
        Tree tree;
        std::conditional_t<Leaves<Mark>, MarkedRing<Id, Mark>, std::uint64_t> rows{};
        std::uint64_t draws = 0;  ///< How many priorities have been drawn.

        [[nodiscard]] std::uint64_t size() const {
            if constexpr (Leaves<Mark>) {
                return rows.size();
            } else {
                return rows;
            }
        }

        [[nodiscard]] Mark oldest() const { return rows.oldest(); }
    };

    SortedFrame(const auto& kind, const Settings& modifiers) : method_(kind, modifiers) {}

    [[nodiscard]] bool counts(const auto&... elements) const { return method_.counts(elements...); }

    [[nodiscard]] Item item(const Arrival& row, const auto&... elements) const {
        Item made = method_.entry(row.memory, elements...);
        if constexpr (has_priority) {
            if (made.priority == 0) made.priority = static_cast<std::uint32_t>(mixed(row.position));
        }
        return made;
    }

    void add(State& state, Item item, [[maybe_unused]] Mark mark, Memory* memory) const {
        [[maybe_unused]] const Id id = insert(state, std::move(item), memory);
        if constexpr (Leaves<Mark>) {
            state.rows.push({id, mark}, memory);
        } else {
            ++state.rows;
            if constexpr (requires { method_.pick; }) {
                if (state.tree.size() > std::max<std::size_t>(method_.pick, 1))
                    state.tree.erase(method_, state.tree.id_of_nth(method_.pick));
            }
        }
    }

    void drop(State& state) const {
        state.tree.erase(method_, state.rows[0].item);
        state.rows.pop();
        // Renaming takes a step for each row, and many rows may share few nodes.
        if (state.tree.is_mostly_free(state.rows.size())) [[unlikely]] {
            const Buffer<Id> ids = state.tree.compact();
            for (std::uint32_t i = 0; i < state.rows.size(); ++i) state.rows[i].item = ids[state.rows[i].item];
        }
    }

    [[nodiscard]] auto finish(State& state, Own<Item> own, const Arrival& row, const auto&... elements) const {
        const Id visitor = own.apart != nullptr ? insert(state, *own.apart, row.memory) : 0;
        auto result = method_.finish(state.tree, own.inside, elements...);
        if (own.apart != nullptr) state.tree.erase(method_, visitor);
        return result;
    }

    void transfer_item(auto& archive, Item& item) const { method_.transfer(archive, item); }

    /// The entries in order, each with its copies, and then the rows, each as the number of its entry.
    template <class A>
    void transfer(A& archive, State& state, [[maybe_unused]] const auto& ruler) const {
        const std::uint64_t entries = archive.size(state.tree.size());
        if constexpr (A::loads) {
            Buffer<std::uint64_t> unclaimed(archive.memory());
            while (unclaimed.size() < entries) {
                Item item{};
                std::uint64_t copies = 0;
                method_.transfer(archive, item);
                archive.counts(copies);
                archive.require(copies > 0 &&
                                insert(state, std::move(item), archive.memory(), copies) == unclaimed.size());
                unclaimed.push_back(copies);
            }
            if constexpr (Leaves<Mark>) {
                state.rows.transfer(archive, ruler, [&](Id& id) {
                    archive(id);
                    archive.require(id < entries && unclaimed[id]-- > 0);
                });
                archive.require(std::ranges::all_of(unclaimed, [](std::uint64_t left) { return left == 0; }));
            }
        } else {
            state.tree.for_each_counted([&](const Item& item, std::uint64_t copies) {
                method_.transfer(archive, const_cast<Item&>(item));
                archive(copies);
            });
            if constexpr (Leaves<Mark>)
                state.rows.transfer(archive, ruler, [&](Id id) { archive(state.tree.rank_of(id)); });
        }
        if constexpr (!Leaves<Mark>) archive.counts(state.rows);
    }

private:
    static constexpr bool has_priority = requires { requires Method::shape_shows; };

    Id insert(State& state, Item item, Memory* memory, std::uint64_t copies = 1) const {
        std::uint32_t priority = 0;
        if constexpr (has_priority) {
            priority = item.priority;
        } else {
            priority = static_cast<std::uint32_t>(mixed(state.draws++));
        }
        return state.tree.insert(method_, std::move(item), priority, memory, copies);
    }

    Method method_;
};

}  // namespace mullion::detail::online
