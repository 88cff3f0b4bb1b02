// Combines an aggregate's states over ranges of rows, without ever subtracting one.
#pragma once

#include <mullion/algorithms/fixed_frames.hpp>
#include <mullion/column/source.hpp>
#include <mullion/core/context.hpp>
#include <mullion/sweep/frame_finder.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <tuple>
#include <utility>

namespace mullion::detail {

/// How many of `count` ranges follow the first without an edge stepping back.
inline std::size_t advancing_run(const Row* begins, const Row* ends, std::size_t count) {
    std::size_t i = 1;
    while (i < count && begins[i] >= begins[i - 1] && ends[i] >= ends[i - 1]) ++i;
    return i;
}

/// How many of `count` advancing ranges begin before the first one ends, with edges at most `reach` from its own.
inline std::size_t overlapping_run(const Row* begins, const Row* ends, std::size_t count, Row reach) {
    const Row last_begin = std::min(ends[0] - 1, begins[0] + reach);
    const Row last_end = ends[0] + reach;
    const auto fits = [&](std::size_t i) { return i < count && begins[i] <= last_begin && ends[i] <= last_end; };
    std::size_t i = 1;
    while (fits(i + 15)) i += 16;
    for (std::size_t step = 8; step > 0; step /= 2) i += fits(i + step - 1) ? step : 0;
    return i;
}

/// Whether the ranges are so short on average that it is quickest to fold each from scratch.
MULLION_NOINLINE inline bool mostly_short(const Row* begins, const Row* ends, std::size_t count) {
    constexpr std::size_t most_rows = 5;
    std::size_t total = 0;
    in_lanes(count, [&](std::size_t i) { total += ends[i] - begins[i]; });
    return total <= most_rows * count;
}

template <class A, class... Cells>
class RangeFold {
public:
    using State = typename A::State;

    /// Over `size` rows, each with a cell in every array of `columns`.
    RangeFold(Context& context, const A& aggregate, Motion motion, std::size_t size, const Cells*... columns)
        : context_(context),
          aggregate_(aggregate),
          columns_(columns...),
          size_(size),
          motion_(motion),
          longest_direct_(std::max(2 * leaf_rows, motion == Motion::arbitrary ? 0 : context.tuning.block_rows / 2)) {
        // One thread plants the tree when it first needs it; several must find it standing.
        if (context.threads_for(max_rows) > 1) plant_tree();
    }

    /// Sets `out[i]` to the state of rows `[begins[i], ends[i])`, wherever that is not empty.
    MULLION_NOINLINE void fold_each(const Row* begins, const Row* ends, std::size_t count, State* out, Memory* memory) {
        if (motion_ == Motion::arbitrary || mostly_short(begins, ends, count)) {
            for (std::size_t i = 0; i < count; ++i) {
                if (begins[i] < ends[i]) out[i] = fold_uneven(begins[i], ends[i]);
            }
            return;
        }
        Buffer<State> scan(2 * count + 2, memory);
        for (std::size_t i = 0, run_end = 0; i < count;) {
            if (i == run_end)
                run_end = motion_ == Motion::wavering ? i + advancing_run(begins + i, ends + i, count - i) : count;
            std::size_t rows = 1;
            if (begins[i] < ends[i]) {
                rows = overlapping_run(begins + i, ends + i, run_end - i, static_cast<Row>(count));
                slide(begins + i, ends + i, rows, scan.data(), out + i);
            }
            i += rows;
        }
    }

    /// Calls `deliver(i, state)` for the `count` ranges from `first` that end at `end + i`.
    template <class Deliver>
    MULLION_INLINE void fold_growing(std::size_t first, std::size_t end, std::size_t count, Deliver deliver) {
        const auto lifted = lifter(end);
        State state = end - first == 1 ? lift(first) : fold(first, end);
        for (std::size_t i = 0;; state = aggregate_.combine(state, lifted(i++))) {
            deliver(i, state);
            if (i + 1 == count) return;
        }
    }

    /// Gives the state of row `first + i`. The arrays' addresses are its own, where no store can seem to change them.
    [[nodiscard]] MULLION_INLINE auto lifter(std::size_t first = 0) const {
        return std::apply(
            [&](const auto*... columns) {
                return [&aggregate = aggregate_, ... cells = columns + first](std::size_t i) -> State {
                    return aggregate.lift(cells[i]...);
                };
            },
            columns_);
    }

private:
    static constexpr std::size_t leaf_rows = 16;

    [[nodiscard]] MULLION_INLINE State lift(std::size_t row) const { return lifter()(row); }

    /// The two-stacks algorithm, laid out as plain scans. Each of these ranges is a suffix of the rows before the first
    /// one's end and a prefix of those after it: three combinations a row, whatever the width.
    MULLION_INLINE void slide(const Row* begins, const Row* ends, std::size_t rows, State* scan, State* out) {
        const auto lifted = lifter();
        const std::size_t pivot = ends[0];
        const std::size_t first = begins[0];
        const std::size_t dropped = begins[rows - 1] - first;
        const std::size_t added = ends[rows - 1] - pivot;
        State* suffixes = scan;
        State* prefixes = scan + dropped;  // From index 1.

        State suffix = suffixes[dropped] = fold(first + dropped, pivot);
        State prefix = added > 0 ? lifted(pivot) : suffix;
        if (added > 0) prefixes[1] = prefix;
        const auto back = [&](std::size_t i) {
            suffixes[dropped - i] = suffix = detail::prepended(aggregate_, lifted(first + dropped - i), suffix);
        };
        const auto forth = [&](std::size_t i) {
            prefixes[i + 1] = prefix = aggregate_.combine(prefix, lifted(pivot + i));
        };
        // Side by side as far as both go, so that neither waits for the other.
        const std::size_t both = std::max<std::size_t>(std::min(dropped + 1, added), 1);
        for (std::size_t i = 1; i < both; ++i) back(i), forth(i);
        for (std::size_t i = both; i <= dropped; ++i) back(i);
        for (std::size_t i = both; i < added; ++i) forth(i);

        std::size_t i = 0;
        for (; i < rows && ends[i] == pivot; ++i) out[i] = suffixes[begins[i] - first];
        for (; i < rows; ++i) out[i] = aggregate_.combine(suffixes[begins[i] - first], prefixes[ends[i] - pivot]);
    }

    /// Any range that is not empty, in O(log n).
    MULLION_NOINLINE State fold(std::size_t first, std::size_t last) {
        return last - first <= longest_direct_ ? extended(lift(first), first + 1, last) : fold_by_tree(first, last);
    }

    /// `fold`, where lengths cannot be predicted. A small built-in state is cheaper to fold for every short length, and
    /// then pick, than to branch on.
    MULLION_INLINE State fold_uneven(std::size_t first, std::size_t last) {
        if constexpr (std::is_empty_v<A> && sizeof(State) <= 16 && (std::is_arithmetic_v<Cells> && ...)) {
            if (last - first <= 6 && first + 6 <= size_) {
                const auto then = [&](const State& state, std::size_t i) {
                    return aggregate_.combine(state, lift(first + i));
                };
                const State two = then(lift(first), 1);
                const State four = then(then(two, 2), 3);
                const std::array<State, 6> by_length{lift(first), two,           then(two, 2),
                                                     four,        then(four, 4), then(then(four, 4), 5)};
                return by_length[last - first - 1];
            }
        }
        return fold(first, last);
    }

    MULLION_NOINLINE State fold_by_tree(std::size_t first, std::size_t last) {
        if (tree_.empty()) plant_tree();
        std::size_t leaf = first / leaf_rows + 1;
        State state = extended(lift(first), first + 1, leaf * leaf_rows);
        while (leaf < last / leaf_rows) {
            const std::size_t width = std::min(leaf & (0 - leaf), std::bit_floor(last / leaf_rows - leaf));
            state = aggregate_.combine(state, tree_[node(leaf, width)]);
            leaf += width;
        }
        return extended(std::move(state), leaf * leaf_rows, last);
    }

    [[nodiscard]] State extended(State state, std::size_t first, std::size_t last) const {
        for (; first < last; ++first) state = aggregate_.combine(state, lift(first));
        return state;
    }

    /// Where the segment tree keeps the `width` leaves from `leaf`: a power of two, and a multiple of it.
    static std::size_t node(std::size_t leaf, std::size_t width) { return 2 * leaf + width - 1; }

    MULLION_NOINLINE void plant_tree() {
        const std::size_t leaves = size_ / leaf_rows;
        tree_ = Buffer<State>(2 * leaves, context_.scratch());
        context_.for_each_part({0, leaves * leaf_rows}, divide_up(context_.tuning.piece_rows, leaf_rows) * leaf_rows,
                               [&](Context&, Interval part) {
                                   for (std::size_t row = part.first; row < part.last; row += leaf_rows) {
                                       tree_[node(row / leaf_rows, 1)] = extended(lift(row), row + 1, row + leaf_rows);
                                   }
                               });
        for (std::size_t half = 1; 2 * half <= leaves; half *= 2) {
            for (std::size_t leaf = 0; leaf + 2 * half <= leaves; leaf += 2 * half) {
                tree_[node(leaf, 2 * half)] =
                    aggregate_.combine(tree_[node(leaf, half)], tree_[node(leaf + half, half)]);
            }
        }
    }

    Context& context_;
    const A& aggregate_;
    std::tuple<const Cells*...> columns_;
    std::size_t size_;
    Motion motion_;
    std::size_t longest_direct_;
    Buffer<State> tree_;
};

}  // namespace mullion::detail
