// The aggregate of a queue, in a constant number of combinations for each state that joins or leaves it.
#pragma once

#include <mullion/stream/contents.hpp>

#include <algorithm>
#include <cstdint>
#include <utility>

namespace mullion::detail::online {

/// DABA Lite, by Tangwongsan, Hirzel and Schneider. As with two stacks, each entry of the front holds the combination
/// from itself to the front's end, and the back holds single states and their total. But where two stacks wait for the
/// front to empty and then redo it all, the back here joins the front as soon as it is as long, and the entries are
/// redone a pair at a time, from the outside in:
///
///     abc bc c | d e f      the back joins, and `def` is set aside
///     abcdef bc c d e f     the oldest entry is right at once, and it is the only one that is ever read
///     abcdef bcdef c d ef f
///
/// That is finished before the next to be redone can be the oldest. `Pairs` are redone in each step: more than one
/// trades the longest step for branches that are easier to predict.
template <class State, class Mark, std::uint32_t Pairs>
class SlidingFold {
public:
    [[nodiscard]] std::uint32_t size() const { return entries_.size(); }
    [[nodiscard]] Mark oldest() const { return entries_[0].mark; }

    template <class A>
    MULLION_INLINE void push(const A& aggregate, State state, Mark mark, Memory* memory) {
        if (!entries_.empty()) back_total_ = back_++ == 0 ? state : State(aggregate.combine(back_total_, state));
        entries_.push({std::move(state), mark}, memory);
        step(aggregate);
    }

    template <class A>
    MULLION_INLINE void pop(const A& aggregate) {
        entries_.pop();
        step(aggregate);
    }

    /// Of a queue that is not empty.
    template <class A>
    [[nodiscard]] MULLION_INLINE State total(const A& aggregate) const {
        return back_ == 0 ? entries_[0].item : State(aggregate.combine(entries_[0].item, back_total_));
    }

    /// A checkpoint holds plain two stacks, as they will be once all entries are redone: the front from its newest
    /// entry to its oldest, then the back, then the back's total.
    template <class Archive>
    void transfer(Archive& archive, [[maybe_unused]] const auto& aggregate, const auto& ruler,
                  const auto& transfer_state) {
        const auto transfer_entry = [&](Entry& entry) {
            transfer_state(entry.item);
            ruler.transfer(archive, entry.mark);
        };
        std::uint32_t front = size() - back_;
        archive.counts(front, back_);
        archive.require(back_ < front || back_ == 0);
        [[maybe_unused]] const std::uint32_t seam = front - joined_;
        Entry entry{};
        for (std::uint32_t at = front; at-- > 0;) {
            if constexpr (!Archive::loads) {
                const Entry& held = entries_[at];
                const bool lacks_later = at >= seam && at < seam + pending_ && at + 1 < front;
                const bool lacks_joined = at < seam && at + pending_ >= seam;
                entry.mark = held.mark;
                entry.item = lacks_later    ? State(aggregate.combine(held.item, entry.item))
                             : lacks_joined ? State(aggregate.combine(held.item, joined_total_))
                                            : held.item;
            }
            transfer_entry(entry);
            if constexpr (Archive::loads) entries_.push_oldest(std::exchange(entry, {}), archive.memory());
        }
        for (std::uint32_t i = 0; i < back_; ++i) {
            if constexpr (Archive::loads) entries_.push({}, archive.memory());
            transfer_entry(entries_[front + i]);
        }
        if (back_ > 0) transfer_state(back_total_);
    }

private:
    using Entry = Marked<State, Mark>;

    template <class A>
    MULLION_INLINE void step(const A& aggregate) {
        if (pending_ > 0 || 2 * back_ == entries_.size()) redo(aggregate);
    }

    template <class A>
    MULLION_NOINLINE void redo(const A& aggregate) {
        if (entries_.empty()) return;
        if (pending_ == 0) {
            pending_ = joined_ = std::exchange(back_, 0);
            joined_total_ = back_total_;
        }
        const std::uint32_t seam = entries_.size() - back_ - joined_;
        const std::uint32_t stop = pending_ - std::min(pending_, Pairs);
        // Locals, which stay in registers though the entries are written.
        const State joined_total = joined_total_;
        std::uint32_t redone = seam + std::min(pending_, joined_ - 1);  // The newest entry is right as it stands.
        State suffix = entries_[redone].item;
        for (std::uint32_t at = seam - pending_; at != seam - stop; ++at)
            entries_[at].item = aggregate.combine(entries_[at].item, joined_total);
        while (redone-- != seam + stop)
            entries_[redone].item = suffix = aggregate.combine(entries_[redone].item, suffix);
        pending_ = stop;
    }

    [[no_unique_address]] Ring<Entry> entries_;  // So that the next member may lie in its padding.
    std::uint32_t back_ = 0;
    std::uint32_t joined_ = 0;   ///< How many entries last joined the front.
    std::uint32_t pending_ = 0;  ///< How many on each side of the seam are still to be redone.
    State back_total_{};
    State joined_total_{};
};

}  // namespace mullion::detail::online
