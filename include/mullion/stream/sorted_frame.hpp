// The contents of a frame that is kept in the order of its values, at O(log w) for a row that joins or leaves.
#pragma once

#include <mullion/stream/folds.hpp>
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
///
/// If ties merge it may have `hash(entry)`. The tree's shape, and so its rounding, then depends on its values alone.
/// If it reads only entry number `pick`, from 1, or for 0 the last, a frame that no row leaves drops the rest.
template <class Method, class Mark>
class SortedFrame {
    using Tree = RankedTree<typename Method::Entry, typename Method::Summary>;

public:
    struct Item {
        typename Method::Entry entry;
        std::uint32_t priority;
    };

    struct State {
        Tree tree;
        std::conditional_t<Leaves<Mark>, Ring<Marked<typename Tree::Id, Mark>>, std::uint64_t> rows{};

        [[nodiscard]] std::uint64_t size() const {
            if constexpr (Leaves<Mark>) {
                return rows.size();
            } else {
                return rows;
            }
        }

        [[nodiscard]] Mark oldest() const { return rows[0].mark; }
    };

    SortedFrame(const auto& kind, const auto& modifiers) : method_(kind, modifiers) {}

    [[nodiscard]] bool counts(const auto&... elements) const { return method_.counts(elements...); }

    [[nodiscard]] Item item(const Arrival& row, const auto&... elements) const {
        Item made{method_.entry(row.memory, elements...), static_cast<std::uint32_t>(mixed(row.position))};
        if constexpr (requires { method_.hash(made.entry); })
            made.priority = static_cast<std::uint32_t>(method_.hash(made.entry));
        return made;
    }

    void add(State& state, Item item, [[maybe_unused]] Mark mark, Memory* memory) const {
        [[maybe_unused]] const auto id = state.tree.insert(method_, std::move(item.entry), item.priority, memory);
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
        state.tree.erase(method_, state.rows[0].kept);
        state.rows.pop();
    }

    [[nodiscard]] auto finish(State& state, Own<Item> own, const Arrival& row, const auto&... elements) const {
        const auto visitor =
            own.apart != nullptr ? state.tree.insert(method_, own.apart->entry, own.apart->priority, row.memory) : 0;
        auto result = method_.finish(state.tree, own.inside, elements...);
        if (own.apart != nullptr) state.tree.erase(method_, visitor);
        return result;
    }

private:
    Method method_;
};

}  // namespace mullion::detail::online
