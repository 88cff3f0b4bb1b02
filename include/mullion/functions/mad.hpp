// The median absolute deviation.
#pragma once

#include <mullion/algorithms/order_statistic.hpp>
#include <mullion/functions/aggregate.hpp>
#include <mullion/functions/distinct.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace mullion {

namespace detail {

/// The median distance from their median of `size` values, where `nth(k)` is number `k` in order.
///
/// The nearer half of the values lie side by side: in 1 4 5 7 20, they are 4 5 7. So it is enough to find where that
/// run starts, which is the first value that is no farther out than the one just past the run. `hint` is 1 past
/// where it did in the last frame, or 0. The search gallops out from there, in O(log size) calls and usually a few.
template <class Nth>
double median_deviation(std::size_t size, Nth nth, std::size_t& hint) {
    constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
    const std::size_t run = (size + 1) / 2;
    const auto low = nth(run - 1);
    const auto high = size % 2 == 1 ? low : nth(run);
    if (!std::isfinite(static_cast<double>(low)) || !std::isfinite(static_cast<double>(high))) return not_a_number;

    // How far a value lies beyond the middle one on its side.
    const auto beyond = [&](std::size_t k) { return k < run ? difference(low, nth(k)) : difference(nth(k), high); };

    // The two ends of the last trial that was too early, and of the last that was not. A run at either limit starts or
    // ends in the middle, with nothing past it; NaN is farther than any number.
    struct Trial {
        double first, past;
    };
    Trial early{not_a_number, 0};
    Trial late{0, not_a_number};
    Interval unknown{0, size - run};
    for (std::size_t at = hint > 0 ? hint - 1 : size / 4, step = 1; unknown.size() > 0;
         step = std::min(2 * step, size)) {
        at = std::clamp(at, unknown.first, unknown.last - 1);
        const Trial trial{beyond(at), beyond(at + run)};
        const bool too_early = trial.first > trial.past;
        (too_early ? early : late) = trial;
        unknown = too_early ? Interval{at + 1, unknown.last} : Interval{unknown.first, at};
        const std::size_t stride = std::min(step, divide_up(unknown.size(), 2));
        at = too_early ? at + stride : at - stride;
    }
    hint = unknown.first + 1;

    double found = std::max(late.first, early.past);
    if (size % 2 == 1) return found;
    const double next = std::min(early.first, late.past, comes_before);
    const double gap = difference(high, low);
    found = found / 2 + next / 2;
    return found + (std::isfinite(gap) ? gap / 2 : static_cast<double>(high) / 2 - static_cast<double>(low) / 2);
}

/// The method of `mad`, for `TallyFunction`.
template <class C>
struct Mad : OrderStatistic<Mad<C>, C, double> {
    static double among(std::size_t size, auto nth, std::size_t& hint) {
        return detail::median_deviation(size, nth, hint);
    }
};

}  // namespace detail

/// The median distance of the frame's values from their median, as a `double`. Skips nulls, and is null for an empty
/// frame. O(log w) a row on most data, and O(log² w) at worst.
template <class C>
[[nodiscard]] auto mad(C&& column) {
    if constexpr (std::is_arithmetic_v<detail::ValueOf<C>>) {
        using Made = detail::TallyKind<detail::Mad<detail::ExactCellOf<C>>, double>;
        return detail::make_call(Made{{}, "mad", {}}, std::forward<C>(column));
    } else {
        static_assert(detail::never<C>, "mad() needs a numeric column");
        return detail::refused_call();
    }
}

}  // namespace mullion
