// Where in a frame its least and greatest values stand. Each is null for an empty frame and costs O(1) a row.
#pragma once

#include <mullion/algorithms/doubles.hpp>
#include <mullion/column/ordinal.hpp>
#include <mullion/functions/extreme.hpp>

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

    /// Which of the two wins cannot be predicted, so the position is chosen by arithmetic.
    static MULLION_INLINE State combine(const State& a, const State& b) {
        const std::int64_t later =
            (Greatest ? is_below(a.extreme, b.extreme) : is_below(b.extreme, a.extreme)) ? -1 : 0;
        return {Extreme<Cell, Greatest>::combine(a.extreme, b.extreme),
                a.position + (later & (a.count + b.position - a.position)), a.count + b.count};
    }

    static std::int64_t finish(const State& s) { return s.position; }

    /// See `SlidesSteadily`. It reads each narrow frame afresh, neighbouring rows to a vector.
    static bool slide([[maybe_unused]] const Cell* cells, [[maybe_unused]] std::size_t width,
                      [[maybe_unused]] std::size_t count, [[maybe_unused]] std::int64_t* out, Memory* /*memory*/) {
        if constexpr (std::same_as<Cell, double> && can_test_nan<Cell>) {
            if (width > 16 || count < Doubles::lanes || has_nan(cells, count + width - 1)) return false;
            with_wide_vectors([=] {
                for (std::size_t at = 0; at < count; at += Doubles::lanes) {
                    const std::size_t first = std::min(at, count - Doubles::lanes);
                    Doubles extreme = Doubles::load(cells + first);
                    Doubles position = Doubles::all(1);
                    Doubles found = position;
                    for (std::size_t i = 1; i < width; ++i) {
                        const Doubles x = Doubles::load(cells + first + i);
                        position = position + Doubles::all(1);
                        found = Greatest ? extreme.if_below(x, position, found) : x.if_below(extreme, position, found);
                        extreme = Greatest ? extreme.if_below(x, x, extreme) : x.if_below(extreme, x, extreme);
                    }
                    found.store(out + first);
                }
            });
            return true;
        } else {
            return false;
        }
    }

private:
    static MULLION_INLINE bool is_below(const Cell& a, const Cell& b) {
        if constexpr (std::floating_point<Cell> && can_test_nan<Cell>) {
            if (!std::isunordered(a, b)) [[likely]]
                return a < b;
        }
        return comes_before(a, b);
    }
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
