// Follows a frame from row to row, telling a tally which values enter and leave.
#pragma once

#include <mullion/algorithms/ranked_values.hpp>
#include <mullion/sweep/frame_finder.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace mullion::detail {

/// The order in which to visit frames that jump about so that the edges travel least: Mo's algorithm. The edges
/// move O(n^1.5) rows in all, or O(n^1.67) when whole peer groups are excluded.
MULLION_NOINLINE inline Buffer<Row> tour_of(const Frames& frames, bool wide_holes, Memory* memory) {
    const auto rows = static_cast<double>(frames.rows());
    const auto band = static_cast<Row>(wide_holes ? std::cbrt(rows * rows) : std::sqrt(rows)) + 1;
    const std::size_t last = frames.ranges() - 1;
    const auto bands = [&](Row i) {
        const Row hole_begin = wide_holes ? frames.ends(0)[i] / band : 0;
        const Row hole_end = wide_holes ? frames.begins(last)[i] / band : 0;
        return std::array{hole_begin, hole_end, frames.begins(0)[i] / band, frames.ends(last)[i]};
    };
    Buffer<Row> stops(frames.rows(), memory);
    for (Row i = 0; i < stops.size(); ++i) stops[i] = i;
    std::sort(stops.begin(), stops.end(), [&](Row a, Row b) { return bands(a) < bands(b); });
    return stops;
}

/// Keeps a tally equal to a frame by adding and removing the rows in which one frame differs from the last.
template <class Tally>
class MovingFrame {
public:
    Tally tally;

    /// `ranked` covers the rows from `first`. If `distinct`, the tally gets an item once however many rows have it.
    MovingFrame(Tally empty, const RankedValues& ranked, std::size_t first, bool distinct, Memory* memory)
        : tally(std::move(empty)),
          items_(ranked.item_of_row.data()),
          first_(first),
          repeats_(distinct ? ranked.row_of_item.size() : 0, 0, memory) {}

    /// How many items the tally holds.
    [[nodiscard]] std::size_t size() const { return size_; }

    MULLION_INLINE void move_to(const Frames& frames, std::size_t i) {
        if (frames.ranges() > 1) return move_with_hole(frames, i);
        const Interval outer = frames.range(0, i);
        // The usual step of a ROWS frame.
        if (outer.first == outer_.first + 1 && outer.last == outer_.last + 1 && outer.size() > 0) {
            change<true>(outer.last - 1);
            change<false>(outer.first - 1);
            outer_ = outer;
        } else {
            move_outer(outer);
        }
    }

private:
    template <bool adding>
    MULLION_INLINE void change(std::size_t row) {
        const Row item = items_[row - first_];
        if constexpr (adding) {
            if (!repeats_.empty() && repeats_[item]++ > 0) return;
            tally.add(item);
            ++size_;
        } else {
            if (!repeats_.empty() && --repeats_[item] > 0) return;
            tally.remove(item);
            --size_;
        }
    }

    template <bool adding>
    MULLION_INLINE void change(std::size_t first, std::size_t last) {
        for (; first < last; ++first) change<adding>(first);
    }

    /// Adds or removes the rows of `rows` that are not in `except`.
    template <bool adding>
    MULLION_INLINE void change(Interval rows, Interval except) {
        change<adding>(rows.first, std::min(rows.last, except.first));
        change<adding>(std::max(rows.first, except.last), rows.last);
    }

    MULLION_NOINLINE void move_outer(Interval outer) {
        change<true>(outer, outer_);
        change<false>(outer_, outer);
        outer_ = outer;
    }

    /// In this sequence no row is ever added twice, or removed while absent.
    MULLION_NOINLINE void move_with_hole(const Frames& frames, std::size_t i) {
        const Interval hole{frames.ends(0)[i], frames.begins(2)[i]};
        change<false>(own_.first, own_.last);
        change<true>(hole_, hole);
        move_outer({frames.begins(0)[i], frames.ends(2)[i]});
        change<false>(hole, hole_);
        hole_ = hole;
        own_ = frames.range(1, i);
        change<true>(own_.first, own_.last);
    }

    const Row* items_;
    std::size_t first_;
    Buffer<Row> repeats_;
    std::size_t size_ = 0;
    Interval outer_;
    Interval hole_;
    Interval own_;
};

}  // namespace mullion::detail
