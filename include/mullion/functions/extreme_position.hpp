// Where in a frame its least and greatest values stand. Each is null for an empty frame and costs O(1) a row.
#pragma once

#include <mullion/column/ordinal.hpp>
#include <mullion/functions/aggregate.hpp>

#include <cstdint>

namespace mullion {

namespace detail {

template <class Cell, bool Greatest>
struct ExtremePosition {
    struct State {
        Cell extreme;
        std::int64_t position, count;
    };

    static State lift(Cell x) { return {std::move(x), 1, 1}; }

    static State combine(const State& a, const State& b) {
        const bool later = Greatest ? comes_before(a.extreme, b.extreme) : comes_before(b.extreme, a.extreme);
        return {later ? b.extreme : a.extreme, later ? a.count + b.position : a.position, a.count + b.count};
    }

    static std::int64_t finish(const State& s) { return s.position; }
};

template <bool Greatest, class C>
auto position_call(C&& column) {
    if constexpr (Ordered<ValueOf<C>>) {
        return detail::aggregate_call<CellOf>(Greatest ? "max_position" : "min_position",
                                              ExtremePosition<CellOf<ValueOf<C>>, Greatest>(), std::forward<C>(column));
    } else {
        static_assert(never<C>, "min_position() and max_position() need an ordered type: give it an operator<=>");
        return detail::refused_call();
    }
}

}  // namespace detail

/// The place, from 1, of the first least value among the frame's values. A null takes no place.
template <class C>
[[nodiscard]] auto min_position(C&& column) {
    return detail::position_call<false>(std::forward<C>(column));
}

/// The same of the first greatest value. NaN is above every number.
template <class C>
[[nodiscard]] auto max_position(C&& column) {
    return detail::position_call<true>(std::forward<C>(column));
}

}  // namespace mullion
