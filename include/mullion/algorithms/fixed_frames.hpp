// Aggregates over frames of one width, each a row on from the last, which need no arrays of edges.
#pragma once

#include <mullion/core/platform.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>

namespace mullion::detail {

/// An aggregate that is cheaper with the larger state first says that the order does not matter.
template <class A>
concept Commutes = A::commutes;

/// The state of `row` and then `later`.
template <class A, class State>
MULLION_INLINE State prepended(const A& aggregate, const State& row, const State& later) {
    return Commutes<A> ? aggregate.combine(later, row) : aggregate.combine(row, later);
}

/// Calls `deliver(i, state)` for the `count` frames of `width` rows from row `i`, where `lift(row)` is a row's state.
/// `room` has `2 * min(width, count)` states. It costs three combinations a row, and `width` more to start.
///
/// The frames are taken `width` at a time, as a suffix of one run of rows and a prefix of the next:
///
///     rows       a b c | d e f | g h i
///     frames     abc  bc+d  c+de  |  def  ef+g  f+gh
///
/// The run that gives one turn its prefixes gives the next its suffixes, so one loop scans it both ways, and neither
/// scan waits for the other.
template <class A, class Lift, class Deliver>
MULLION_INLINE void slide_fixed_frames(const A& aggregate, Lift lift, std::size_t width, std::size_t count,
                                       typename A::State* room, Deliver deliver) {
    using State = typename A::State;
    State* suffixes = room;
    State* next = room + std::min(width, count);
    for (std::size_t first = 0, scanned = 0; first < count; first += width, std::swap(suffixes, next)) {
        const std::size_t frames = std::min(width, count - first);
        const std::size_t pivot = first + width;
        State suffix = lift(pivot - 1);
        for (std::size_t i = width - 1; scanned <= first;
             suffix = detail::prepended(aggregate, lift(first + --i), suffix)) {
            if (i < frames) suffixes[i] = suffix;
            if (i == 0) break;
        }
        deliver(first, suffixes[0]);
        if (frames == 1) continue;

        State prefix = lift(pivot);
        if (count - first < 2 * width) {
            for (std::size_t i = 1;; prefix = aggregate.combine(prefix, lift(pivot + i++))) {
                deliver(first + i, aggregate.combine(suffixes[i], prefix));
                if (i + 1 == frames) break;
            }
            continue;
        }
        next[width - 1] = suffix = lift(pivot + width - 1);
        for (std::size_t i = 1, back = width - 2; i < width; ++i, --back) {
            deliver(first + i, aggregate.combine(suffixes[i], prefix));
            prefix = aggregate.combine(prefix, lift(pivot + i));
            next[back] = suffix = detail::prepended(aggregate, lift(pivot + back), suffix);
        }
        scanned = pivot + 1;
    }
}

}  // namespace mullion::detail
