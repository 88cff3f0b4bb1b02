// Order statistics of narrow frames: each vector lane keeps a sorted window for a run of frames of its own.
#pragma once

#include <mullion/column/source.hpp>
#include <mullion/core/buffer.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace mullion::detail {

/// A step costs the frame's width, but has no branch and serves 16 frames, which beats a tally up to `widest` rows.
class SortedWindows {
public:
    using Item = std::int16_t;
    static constexpr std::size_t lanes = 16;
    static constexpr std::size_t widest = 256;

    /// How many frames to take at once: enough to pay for filling the windows, and few enough for an `Item`.
    static std::size_t frames_at_once(std::size_t width) { return lanes * (192 + 4 * width); }

    /// Frame `i` of `count` holds the `width` distinct items from `items[i]`. Finds item number `k` of each, in order.
    MULLION_NOINLINE SortedWindows(const Row* items, std::size_t count, std::size_t width, std::size_t k,
                                   Memory* memory)
        : count_(count), steps_((count + lanes - 1) / lanes), found_(2 * steps_, memory) {
        const std::size_t length = steps_ + width - 1;
        Buffer<Lanes> room(length, memory);
        Lanes* entering = room.data();
        alignas(sizeof(Lanes)) std::array<Lanes, widest + 1> sorted;
        Lanes* window = sorted.data();
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            const Row* own = items + first_frame(lane);
            for (std::size_t step = 0; step < length; ++step) entering[step][lane] = static_cast<Item>(own[step]);
        }
        for (std::size_t i = 0; i <= width; ++i) window[i].fill(absent);
        with_wide_vectors([=, found = found_.data()] {
            for (std::size_t step = 0; step < length; ++step) {
                replace(window, std::min(step + 1, width), step < width ? window[width] : entering[step - width],
                        entering[step]);
                if (step + 1 < width) continue;
                found[2 * (step + 1 - width)] = window[k];
                found[2 * (step + 1 - width) + 1] = window[k + 1];
            }
        });
    }

    /// Calls `visit(i, item, next)` for each frame, perhaps twice. `next` is item `k + 1`, if the frame has one.
    template <class Visit>
    MULLION_INLINE void for_each_frame(Visit visit) const {
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            const std::size_t first = first_frame(lane);
            const Lanes* found = found_.data();
            for (std::size_t step = 0, steps = steps_; step < steps; ++step, found += 2)
                visit(first + step, static_cast<Row>(found[0][lane]), static_cast<Row>(found[1][lane]));
        }
    }

private:
    using Lanes = std::array<Item, lanes>;
    static constexpr Item absent = std::numeric_limits<Item>::max();

    /// The last lanes overlap, so that all are equally long.
    [[nodiscard]] std::size_t first_frame(std::size_t lane) const { return std::min(lane * steps_, count_ - steps_); }

    /// Takes `leaving` out of each sorted window and puts `entering` in. From 1 3 5 7, with 3 leaving and 6 entering:
    ///
    ///     kept                    1 5 7 -    each item, or from the leaving one on, the next
    ///     min(kept, entering)     1 5 6 6
    ///     max(that, kept before)  1 5 6 7
    static MULLION_INLINE void replace(Lanes* window, std::size_t size, const Lanes leaving, const Lanes entering) {
        Lanes before{};
        Lanes own = window[0];
        MULLION_UNROLL
        for (std::size_t i = 0; i < size; ++i) {
            in_whole_lanes<lanes>(lanes, [&](std::size_t lane) {
                const Item next = window[i + 1][lane];
                const Item kept = own[lane] < leaving[lane] ? own[lane] : next;
                const Item low = kept < entering[lane] ? kept : entering[lane];
                window[i][lane] = low > before[lane] ? low : before[lane];
                before[lane] = kept;
                own[lane] = next;
            });
        }
    }

    std::size_t count_;
    std::size_t steps_;    ///< The frames of one lane.
    Buffer<Lanes> found_;  ///< For each step, items `k` and `k + 1`.
};

}  // namespace mullion::detail
