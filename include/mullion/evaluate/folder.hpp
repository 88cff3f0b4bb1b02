// Combines an aggregate's states over ranges of rows, without ever subtracting one.
#pragma once

#include <mullion/column/source.hpp>
#include <mullion/core/context.hpp>

#include <algorithm>
#include <bit>
#include <tuple>

namespace mullion::detail {

/// Rows whose ranges all span one `pivot`, so that each is a suffix of the rows before it and a prefix of the rest.
struct Epoch {
    std::size_t rows;
    Row pivot;
};

/// The longest epoch from the first of `count` ranges, which is not empty, in which edges advance by at most `reach`.
inline Epoch next_epoch(const Row* begins, const Row* ends, std::size_t count, Row reach) {
    const Row pivot = ends[0];
    const Row last_begin = std::min(pivot - 1, begins[0] + reach);
    const Row last_end = pivot + reach;
    std::size_t i = 1;
    while (i < count && begins[i] <= last_begin && ends[i] <= last_end && begins[i] >= begins[i - 1] &&
           ends[i] >= ends[i - 1])
        ++i;
    return {i, pivot};
}

template <class A, class... Cells>
class Folder {
public:
    using State = typename A::State;

    /// Over `size` rows, each with a cell in every array of `columns`.
    Folder(Context& context, const A& aggregate, bool arbitrary, std::size_t size, const Cells*... columns)
        : context_(context),
          aggregate_(aggregate),
          columns_(columns...),
          leaves_(size / leaf_rows),
          arbitrary_(arbitrary),
          longest_direct_(std::max(2 * leaf_rows, arbitrary ? 0 : context.tuning.block_rows / 2)) {
        // One thread plants the tree when it first needs it; several must find it standing.
        if (context.threads_for(max_rows) > 1) plant_tree();
    }

    /// Sets `out[i]` to the state of rows `[begins[i], ends[i])`, wherever that is not empty.
    MULLION_NOINLINE void fold_each(const Row* begins, const Row* ends, std::size_t count, State* out, Memory* memory) {
        const auto reach = static_cast<Row>(count);
        Buffer<State> scan(count + 1, memory);
        for (std::size_t i = 0; i < count;) {
            if (begins[i] == ends[i]) {
                ++i;
            } else if (arbitrary_) {
                out[i] = fold(begins[i], ends[i]);
                ++i;
            } else {
                const Epoch epoch = next_epoch(begins + i, ends + i, count - i, reach);
                slide(begins + i, ends + i, epoch, scan.data(), out + i);
                i += epoch.rows;
            }
        }
    }

private:
    static constexpr std::size_t leaf_rows = 16;

    [[nodiscard]] MULLION_INLINE State lift(std::size_t row) const {
        return std::apply([&](const auto*... column) { return aggregate_.lift(column[row]...); }, columns_);
    }

    /// The two-stacks algorithm, laid out as plain scans: three combinations a row, whatever the width.
    MULLION_INLINE void slide(const Row* begins, const Row* ends, Epoch epoch, State* scan, State* out) {
        const std::size_t first = begins[0];
        const std::size_t last = begins[epoch.rows - 1];
        const std::size_t added = ends[epoch.rows - 1] - epoch.pivot;
        State state = last + 1 == epoch.pivot ? lift(last) : fold(last, epoch.pivot);
        if (first == last) {  // A running or whole-partition frame needs only the prefixes.
            scan[0] = state;
            for (std::size_t i = 0; i < added; ++i)
                scan[i + 1] = state = aggregate_.combine(state, lift(epoch.pivot + i));
            for (std::size_t i = 0; i < epoch.rows; ++i) out[i] = scan[ends[i] - epoch.pivot];
            return;
        }
        scan[last - first] = state;
        for (std::size_t row = last; row-- > first;) scan[row - first] = state = aggregate_.combine(lift(row), state);
        for (std::size_t i = 0; i < epoch.rows; ++i) out[i] = scan[begins[i] - first];
        if (added == 0) return;
        scan[1] = state = lift(epoch.pivot);
        for (std::size_t i = 1; i < added; ++i) scan[i + 1] = state = aggregate_.combine(state, lift(epoch.pivot + i));
        for (std::size_t i = epoch.rows - 1; ends[i] > epoch.pivot; --i)
            out[i] = aggregate_.combine(out[i], scan[ends[i] - epoch.pivot]);
    }

    /// Any range that is not empty, in O(log n).
    MULLION_NOINLINE State fold(std::size_t first, std::size_t last) {
        if (last - first <= longest_direct_) return extended(lift(first), first + 1, last);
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
        tree_ = Buffer<State>(2 * leaves_, context_.scratch());
        context_.for_each_part({0, leaves_ * leaf_rows}, divide_up(context_.tuning.piece_rows, leaf_rows) * leaf_rows,
                               [&](Context&, Interval part) {
                                   for (std::size_t row = part.first; row < part.last; row += leaf_rows) {
                                       tree_[node(row / leaf_rows, 1)] = extended(lift(row), row + 1, row + leaf_rows);
                                   }
                               });
        for (std::size_t half = 1; 2 * half <= leaves_; half *= 2) {
            for (std::size_t leaf = 0; leaf + 2 * half <= leaves_; leaf += 2 * half) {
                tree_[node(leaf, 2 * half)] =
                    aggregate_.combine(tree_[node(leaf, half)], tree_[node(leaf + half, half)]);
            }
        }
    }

    Context& context_;
    const A& aggregate_;
    std::tuple<const Cells*...> columns_;
    std::size_t leaves_;
    bool arbitrary_;
    std::size_t longest_direct_;
    Buffer<State> tree_;
};

}  // namespace mullion::detail
