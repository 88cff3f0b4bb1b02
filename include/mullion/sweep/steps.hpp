// What a function is given in the one pass: rows in the order of the input, and a state for each partition.
#pragma once

#include <mullion/sweep/frame_rule.hpp>
#include <mullion/sweep/slab.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace mullion::detail {

/// States start as zero bytes, and are never destroyed.
template <class State>
concept Steppable = std::is_trivially_copy_constructible_v<State> && std::is_trivially_destructible_v<State> &&
                    alignof(State) <= alignof(std::max_align_t);

/// What the one pass makes of a frame. It can follow one that ends at its own row, or at that row's last peer.
struct Trail {
    /// No wider frame has states that fit, and the size of these cannot overflow.
    static constexpr std::size_t widest = std::size_t{1} << 16;

    bool is_running = false;  ///< It starts where the partition does.
    bool with_peers = false;
    std::size_t before = 0;  ///< Otherwise, how many rows back it starts. It is 0 if it cannot be followed.

    MULLION_NOINLINE explicit Trail(const FrameRule& frame) {
        const BoundRule &start = frame.start, &end = frame.end;
        if (end.kind != BoundKind::current_row || end.exclusive || frame.exclude != Exclude::no_others) return;
        is_running = start.kind == BoundKind::unbounded_preceding;
        with_peers = frame.unit_of(end) != Unit::rows;
        if (frame.unit == Unit::rows && start.kind == BoundKind::preceding && !start.exclusive && !frame.arbitrary() &&
            start.offset.whole < widest)
            before = static_cast<std::size_t>(start.offset.whole);
    }
};

/// The states of each row's partition, in a form that stays in registers.
template <class State>
struct StatesByRow {
    State* all;
    const Word* numbers;
    std::size_t each;

    [[nodiscard]] MULLION_INLINE State* of(std::size_t i) const { return all + numbers[i] * each; }
};

/// One slab of the one pass. It is a single block, and its rows belong to any partitions.
struct Steps {
    /// A state is asked for this many rows before it is needed.
    static constexpr std::size_t ahead = 24;

    Slab& slab;
    const Word* numbers;  ///< Of each row's partition, and `ahead` more of any.
    /// 1 where the order keys change, and after the last row. Null if no rows tie, or no function asks.
    const std::uint8_t* changes;
    std::byte* room;

    /// For partitions that have `each` states.
    template <class State>
    [[nodiscard]] StatesByRow<State> states(std::size_t each = 1) const {
        return {reinterpret_cast<State*>(room), numbers, each};
    }

    /// Calls `step(i, states)` for each row in turn, with the `each` states of its partition.
    template <class State, class Step>
    MULLION_INLINE void for_each_row(std::size_t each, Step step) const {
        const StatesByRow<State> own = states<State>(each);
        for (std::size_t i = 0, count = slab.size(); i < count; ++i) {
            detail::prefetch(own.of(i + ahead));
            step(i, own.of(i));
        }
    }

    /// Calls `add(i, state)` and later `finish(i, state)` for each row in turn. `with_peers`, a row is finished only
    /// once all that tie with it have been added.
    template <class State, class Add, class Finish>
    MULLION_INLINE void add_and_finish(bool with_peers, Add add, Finish finish) const {
        if (!with_peers || changes == nullptr) {
            return for_each_row<State>(1, [=](std::size_t i, State* kept) {
                State state = *kept;  // No store of a result can seem to change a copy.
                add(i, state);
                finish(i, state);
                *kept = state;
            });
        }
        std::size_t done = 0;
        for_each_row<State>(1, [&, own = states<State>(), ends = changes + 1](std::size_t i, State* state) {
            add(i, *state);
            for (; ends[i] != 0 && done <= i; ++done) finish(done, *own.of(done));
        });
    }
};

/// Loads what comes a little after each of these cells. Among the states' misses the processor is late to do so itself.
MULLION_INLINE void read_ahead(const auto*... cells) { (detail::prefetch(cells, 1024), ...); }

/// A `Selection` as a test that stays in a register.
class Selected {
public:
    explicit Selected(const Selection& selection) : flags_(selection.all() ? nullptr : selection.flags()) {}

    MULLION_INLINE bool operator()(std::size_t position) const {
        return flags_ == nullptr || (flags_[position] & 1) != 0;
    }

private:
    const std::uint8_t* flags_;
};

}  // namespace mullion::detail
