// What a call holds of its frame. Each kind of call has its own contents, and `Framed` moves them all alike.
#pragma once

#include <mullion/stream/arrival.hpp>
#include <mullion/stream/retained.hpp>
#include <mullion/stream/ring.hpp>

namespace mullion::detail::online {

/// A row in a frame carries a mark that shows when it leaves: its `Point`, just the `Ordinal` of that, or one of these.
struct Forever {};      ///< No row ever leaves.
struct Consecutive {};  ///< The frame starts some rows back and skips none, so counting tells.

template <class Mark>
concept Leaves = !std::same_as<Mark, Forever>;

/// A queue of items. The members get one row's `elements`, one for each of `Arguments`. A specialisation has:
///
///     Contents(kind, modifiers)
///     Item                              what it holds of a row
///     State                             and of a frame; it has `size()` and the `oldest()` mark
///     counts(elements...)               whether a row takes part
///     item(arrival, elements...)        for one that does
///     add(state, item, mark, memory)
///     drop(state)
///     finish(state, own, arrival, elements...)
///     transfer_item(archive, item)      saves or loads one
///     transfer(archive, state, ruler)   and a frame, whose marks go through the ruler
///
/// `finish` gives an `optional` result, also for an empty frame. `own` is an `Own`.
template <class K, class Mark, class... Arguments>
class Contents;

/// A kind may have quicker `Contents<Mark>` that discard rows early. They serve a sliding frame whose rows need not be
/// counted.
template <class K>
struct Pruned : std::false_type {
    template <class Mark>
    using Contents = void;
};

/// The arriving row's part in its own frame.
template <class Item>
struct Own {
    bool inside;
    const Item* apart;  ///< Under `Exclude::ties` it is not in the queue, but counts as if it were the newest there.
};

template <class T, class Mark>
struct Marked {
    [[no_unique_address]] T item;
    [[no_unique_address]] Mark mark;
};

template <class T, class Mark>
struct MarkedRing : Ring<Marked<T, Mark>> {
    [[nodiscard]] Mark oldest() const { return (*this)[0].mark; }

    void transfer(auto& archive, const auto& ruler, const auto& transfer_item) {
        MarkedRing::Ring::transfer(archive, [&](Marked<T, Mark>& row) {
            transfer_item(row.item);
            ruler.transfer(archive, row.mark);
        });
    }
};

/// For the contents of an aggregate, which skips each row that has a null argument.
struct SkipsNulls {
    static bool counts(const auto&... elements) { return (has_value(elements) && ...); }
};

}  // namespace mullion::detail::online
