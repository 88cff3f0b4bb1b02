// Any aggregate in the one pass, on a frame that ends at its own row.
#pragma once

#include <mullion/algorithms/aggregate_concept.hpp>
#include <mullion/sweep/steps.hpp>

#include <cstddef>
#include <cstdint>

namespace mullion::detail {

/// A running frame keeps one total for each partition. A frame of a fixed width keeps two stacks in a ring: a slot
/// holds its own row until the turn ends, and from then on the total from there to that end. The first slot is never
/// needed for that, so it holds the total of the turn so far. With a width of 3:
///
///     row       a    b     c         d       e       f
///     ring      a    ab b  abc bc c  d bc c  de e c  def ef f
///     frame     a    ab    abc       bc+d    c+de    def
template <class A>
class SteppedAggregate {
    using State = typename A::State;

public:
    /// See `Function::state_bytes`.
    static std::size_t state_bytes(const FrameRule& frame) {
        const Trail trail(frame);
        return Steppable<State> ? sizeof(Slot) * (trail.is_running ? 1 : slides ? trail.width : 0) : 0;
    }

    template <class... Cells>
    static void step(const Steps& steps, const A& aggregate, const FrameRule& frame, std::size_t min_periods,
                     Selected counts, ResultCell<A>* out, std::uint8_t* valid, const Cells*... cells) {
        const auto finish = [=, &aggregate](std::size_t i, const Slot& total) {
            if (enough_rows<Counts<A>>(total.rows, min_periods, out[i], valid[i]) &&
                !finish_into(aggregate, total.state, total.rows, out[i]))
                valid[i] = 0;
        };
        const Trail trail(frame);
        if (trail.is_running) {
            const auto add = [=, &aggregate](std::size_t i, Slot& total) {
                if (counts(i)) append(aggregate, total, aggregate.lift(cells[i]...), 1);
            };
            return steps.add_and_finish<Slot>(trail.with_peers, add, finish);
        }
        if constexpr (slides) {
            const StatesByRow<Slot> rings = steps.states<Slot>(trail.width);
            for (std::size_t i = 0, count = steps.slab.size(); i < count; ++i) {
                detail::prefetch(rings.of(i + Steps::ahead));
                detail::prefetch(rings.of(i + Steps::ahead / 2) + rings.of(i + Steps::ahead / 2)->next + 1);
                Slot* ring = rings.of(i);
                const Row at = ring->next++;
                ring[at].rows = 0;
                if (counts(i)) {
                    const State own = aggregate.lift(cells[i]...);
                    append(aggregate, ring[0], own, 1);
                    if (at > 0) append(aggregate, ring[at], own, 1);
                }
                Slot total = at + 1 < rings.each ? ring[at + 1] : end_turn(aggregate, ring, rings.each);
                if (ring->rows > 0) append(aggregate, total, ring->state, ring->rows);
                finish(i, total);
            }
        }
    }

private:
    struct Slot {
        State state;  ///< Unset if there are no rows.
        Row rows;
        Row next;  ///< In a ring's first slot, where the next row goes.
    };

    /// Larger states combine so slowly that the sort costs less than the vector code after it saves.
    static constexpr bool slides = sizeof(State) <= 24;

    static MULLION_INLINE void append(const A& aggregate, Slot& total, const State& later, Row rows) {
        total.state = total.rows == 0 ? later : aggregate.combine(total.state, later);
        total.rows += rows;
    }

    /// Returns the total of no rows.
    static MULLION_NOINLINE Slot end_turn(const A& aggregate, Slot* ring, std::size_t width) {
        Slot later{};
        for (std::size_t at = width; at-- > 1; later = ring[at]) {
            if (later.rows > 0) append(aggregate, ring[at], later.state, later.rows);
        }
        ring->next = 0;
        return {};
    }
};

}  // namespace mullion::detail
