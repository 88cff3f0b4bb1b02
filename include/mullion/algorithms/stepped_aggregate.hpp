// Any aggregate in the one pass, on a frame that ends at its own row.
#pragma once

#include <mullion/algorithms/aggregate_concept.hpp>
#include <mullion/sweep/steps.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace mullion::detail {

/// A running frame keeps one total for each partition. A trailing frame keeps two stacks in one ring, which has a slot
/// for each row before the current one. A slot holds its own row until the turn ends, and then the total from there to
/// that end. A frame is what its row replaces in the ring, and then the turn so far. With a width of 4:
///
///     row      a   b    c     | d       e       f
///     slots    a   a b  a b c | d bc c  d e c   d e f
///     frame    a   ab   abc   | abc+d   bc+de   c+def
template <class A>
class SteppedAggregate {
    using State = typename A::State;

public:
    /// See `Function::state_bytes`.
    static std::size_t state_bytes(const FrameRule& frame) {
        const Trail trail(frame);
        if (!Steppable<State>) return 0;
        return trail.is_running ? sizeof(Total) : slides && trail.before > 0 ? ring_bytes(trail.before) : 0;
    }

    template <class... Cells>
    static void step(const Steps& steps, const A& aggregate, const FrameRule& frame, std::size_t min_periods,
                     Selected counts, ResultCell<A>* out, std::uint8_t* valid, const Cells*... cells) {
        const auto finish = [=, &aggregate](std::size_t i, const Total& total) {
            detail::read_ahead(cells + i..., out + i);
            if (enough_rows<Counts<A>>(total.rows, min_periods, out[i], valid[i]) &&
                !finish_into(aggregate, total.state, total.rows, out[i]))
                valid[i] = 0;
        };
        const Trail trail(frame);
        if (trail.is_running) {
            const auto add = [=, &aggregate](std::size_t i, Total& total) {
                if (counts(i)) append(aggregate, total, aggregate.lift(cells[i]...), 1);
            };
            return steps.add_and_finish<Total>(trail.with_peers, add, finish);
        }
        if constexpr (slides) {
            const std::size_t length = trail.before;
            const StatesByRow<std::byte> rings = steps.states<std::byte>(ring_bytes(length));
            for (std::size_t i = 0, count = steps.slab.size(); i < count; ++i) {
                detail::prefetch(rings.of(i + Steps::ahead));
                Ring& soon = *reinterpret_cast<Ring*>(rings.of(i + Steps::ahead / 2));
                detail::prefetch(soon.states(length) + soon.next);

                Ring& ring = *reinterpret_cast<Ring*>(rings.of(i));
                const Row at = ring.next;
                if (at == 0) start_turn(aggregate, ring, length);
                ring.next = at + 1 < length ? at + 1 : 0;
                State& slot = ring.states(length)[at];
                Total total{slot, ring.earlier_rows};
                if (counts(i)) append(aggregate, ring.turn, slot = aggregate.lift(cells[i]...), 1);
                if (ring.turn.rows > 0) append(aggregate, total, ring.turn.state, ring.turn.rows);
                ring.earlier_rows -= std::exchange(ring.counted()[at], std::uint8_t{counts(i)});
                finish(i, total);
            }
        }
    }

private:
    struct Total {
        State state;  ///< Unset if there are no rows.
        Row rows;
    };

    /// After it lie a byte for each slot, which is 1 if its row counts, and then the slots' states.
    struct Ring {
        Total turn;
        Row next;
        Row earlier_rows;  ///< Those of the last turn that count, and are still in the ring.

        std::uint8_t* counted() { return reinterpret_cast<std::uint8_t*>(this + 1); }
        State* states(std::size_t length) { return reinterpret_cast<State*>(counted() + aligned(length)); }
    };

    /// Larger states combine so slowly that the sort costs less than the vector code after it saves.
    static constexpr bool slides = sizeof(State) <= 24;

    static std::size_t aligned(std::size_t bytes) { return divide_up(bytes, alignof(Ring)) * alignof(Ring); }
    static std::size_t ring_bytes(std::size_t length) {
        return sizeof(Ring) + aligned(length) + aligned(length * sizeof(State));
    }

    static MULLION_INLINE void append(const A& aggregate, Total& total, const State& later, Row rows) {
        total.state = total.rows == 0 ? later : aggregate.combine(total.state, later);
        total.rows += rows;
    }

    static MULLION_NOINLINE void start_turn(const A& aggregate, Ring& ring, std::size_t length) {
        ring.earlier_rows = std::exchange(ring.turn.rows, 0);
        if (ring.earlier_rows == 0) return;
        const std::uint8_t* counted = ring.counted();
        State* states = ring.states(length);
        std::size_t at = length - 1;
        while (counted[at] == 0) --at;
        for (State later = states[at]; at-- > 0; states[at] = later) {
            if (counted[at] != 0) later = aggregate.combine(states[at], later);
        }
    }
};

}  // namespace mullion::detail
