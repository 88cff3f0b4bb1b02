// A set of small integers that finds its nth member by stepping from the last one found.
#pragma once

#include <mullion/column/source.hpp>
#include <mullion/core/context.hpp>

#include <array>
#include <bit>
#include <cstdint>

namespace mullion::detail {

/// A bit for each item, under levels that each have a bit for 64 below. A step costs O(log n) to the base 64.
class ItemSet {
public:
    ItemSet(std::size_t items, Memory* memory) : words_(items / 63 + 2 * most_levels, 0, memory) {
        std::uint64_t* level = words_.data();
        for (std::size_t count = items; depth_ < 2 || count > 1; level += count) {
            count = count / 64 + 1;
            levels_[depth_++] = level;
        }
    }

    MULLION_INLINE void add(Row item) {
        below_ += item < cursor_ ? 1U : 0U;
        for_each_level(item, [](std::uint64_t& word, Row at) { word |= bit(at); });
    }

    MULLION_INLINE void remove(Row item) {
        below_ -= item < cursor_ ? 1U : 0U;
        std::uint64_t emptied = 1;
        for_each_level(item,
                       [&](std::uint64_t& word, Row at) { emptied = (word &= ~(emptied << at % 64)) == 0 ? 1 : 0; });
    }

    /// Member number `k`, from 0.
    MULLION_INLINE Row nth(std::size_t k) {
        for (; below_ > k; --below_) cursor_ = nearest<false>(cursor_);
        if ((levels_[0][cursor_ / 64] & bit(cursor_)) == 0) cursor_ = nearest<true>(cursor_);
        for (; below_ < k; ++below_) cursor_ = nearest<true>(cursor_ + 1);
        return cursor_;
    }

private:
    static constexpr std::size_t most_levels = 6;

    static std::uint64_t bit(Row item) { return std::uint64_t{1} << item % 64; }

    /// Calls `visit(word, at)` with the bit above `item` in each level. There are always two, and seldom more.
    template <class Visit>
    MULLION_INLINE void for_each_level(Row item, Visit visit) {
        visit(levels_[0][item / 64], item);
        item /= 64;
        visit(levels_[1][item / 64], item);
        for (Row level = 2; level < depth_; ++level) {
            item /= 64;
            visit(levels_[level][item / 64], item);
        }
    }

    /// The nearest member from `item` on if `upward`, and otherwise below it. There must be one. Whether it is in the
    /// same word cannot be predicted, so the two lowest levels are searched without a branch.
    template <bool upward>
    [[nodiscard]] MULLION_INLINE Row nearest(Row item) const {
        const auto beyond = [](Row at) { return upward ? 0 - 2 * bit(at) : bit(at) - 1; };
        const auto first = [](Row word, std::uint64_t bits) {
            return word * 64 + static_cast<Row>(upward ? std::countr_zero(bits) : 63 - std::countl_zero(bits));
        };
        const std::uint64_t ahead = upward ? 0 - bit(item) : bit(item) - 1;
        const Row home = item / 64;
        const std::uint64_t found_here = (levels_[0][home] & ahead) != 0 ? 1 : 0;
        std::uint64_t words = levels_[1][home / 64] & (beyond(home) | found_here << home % 64);
        std::size_t level = 1;
        Row at = home / 64;
        for (; words == 0; at /= 64) words = levels_[++level][at / 64] & beyond(at);
        for (at = first(at, words); level > 1;) at = first(at, levels_[--level][at]);
        return first(at, levels_[0][at] & (ahead | (found_here - 1)));
    }

    Buffer<std::uint64_t> words_;
    std::array<std::uint64_t*, most_levels> levels_{};
    Row depth_ = 0;
    Row cursor_ = 0;
    Row below_ = 0;  ///< How many members are below the cursor.
};

}  // namespace mullion::detail
