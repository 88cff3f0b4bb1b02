// The contents of a frame that is kept in window order, at O(1) for a row that joins or leaves.
#pragma once

#include <mullion/stream/contents.hpp>

#include <cstdint>
#include <utility>

namespace mullion::detail::online {

/// A `Method` is as for `SortedFrame`, but needs no rules. In place of a tree its `finish` gets something with the same
/// `size`, `nth` and `for_each`.
template <class Method, class Mark>
class QueuedFrame {
public:
    using Item = typename Method::Entry;
    using State = MarkedRing<Item, Mark>;

    QueuedFrame(const auto& kind, const Settings& modifiers) : method_(kind, modifiers) {}

    [[nodiscard]] bool counts(const auto& element) const { return method_.counts(element); }
    [[nodiscard]] Item item(const Arrival& row, const auto& element) const {
        return method_.entry(row.memory, element);
    }
    static void drop(State& state) { state.pop(); }

    void add(State& state, Item item, Mark mark, Memory* memory) const {
        if constexpr (!Leaves<Mark> && requires { method_.pick; }) {
            if (method_.pick == 0 && !state.empty()) state.pop();
            if (method_.pick > 0 && state.size() == method_.pick) return;
        }
        state.push({std::move(item), mark}, memory);
    }

    [[nodiscard]] auto finish(const State& state, Own<Item> own, const auto&... /*row*/) const {
        return method_.finish(Listed{state, own.apart});
    }

    void transfer_item(auto& archive, Item& item) const { method_.transfer(archive, item); }
    void transfer(auto& archive, State& state, const auto& ruler) const {
        state.transfer(archive, ruler, [&](Item& item) { method_.transfer(archive, item); });
    }

private:
    struct Listed {
        const State& queue;
        const Item* last;

        [[nodiscard]] std::uint32_t size() const { return queue.size() + (last != nullptr ? 1 : 0); }
        [[nodiscard]] const Item& nth(std::uint32_t k) const { return k < queue.size() ? queue[k].item : *last; }

        void for_each(const auto& visit) const {
            for (std::uint32_t k = 0; k < size(); ++k) visit(nth(k));
        }
    };

    Method method_;
};

}  // namespace mullion::detail::online
