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

    void add(Row item) {
        below_ += item < cursor_ ? 1 : 0;
        for (std::size_t level = 0; level < depth_; ++level, item /= 64) levels_[level][item / 64] |= bit(item);
    }

    void remove(Row item) {
        below_ -= item < cursor_ ? 1 : 0;
        std::uint64_t emptied = 1;
        for (std::size_t level = 0; level < depth_; ++level, item /= 64) {
            emptied = (levels_[level][item / 64] &= ~(emptied << item % 64)) == 0 ? 1 : 0;
        }
    }

    /// Member number `k`, from 0.
    Row nth(std::size_t k) {
        for (; below_ > k; --below_) cursor_ = before(cursor_);
        for (cursor_ = from(cursor_); below_ < k; ++below_) cursor_ = from(cursor_ + 1);
        return cursor_;
    }

private:
    static constexpr std::size_t most_levels = 6;

    static std::uint64_t bit(Row item) { return std::uint64_t{1} << item % 64; }

    /// The first member that is at least `item`. There must be one.
    [[nodiscard]] Row from(Row item) const {
        std::size_t level = 0;
        std::uint64_t word = levels_[0][item / 64] & (0 - bit(item));
        while (word == 0) {
            item /= 64;
            word = levels_[++level][item / 64] & (0 - 2 * bit(item));
        }
        item = item / 64 * 64 + static_cast<Row>(std::countr_zero(word));
        while (level > 0) item = item * 64 + static_cast<Row>(std::countr_zero(levels_[--level][item]));
        return item;
    }

    /// The last member below `item`. There must be one.
    [[nodiscard]] Row before(Row item) const {
        std::size_t level = 0;
        std::uint64_t word = levels_[0][item / 64] & (bit(item) - 1);
        while (word == 0) {
            item /= 64;
            word = levels_[++level][item / 64] & (bit(item) - 1);
        }
        item = item / 64 * 64 + 63 - static_cast<Row>(std::countl_zero(word));
        while (level > 0) item = item * 64 + 63 - static_cast<Row>(std::countl_zero(levels_[--level][item]));
        return item;
    }

    Buffer<std::uint64_t> words_;
    std::array<std::uint64_t*, most_levels> levels_{};
    std::size_t depth_ = 0;
    Row cursor_ = 0;
    std::size_t below_ = 0;  ///< How many members are below the cursor.
};

}  // namespace mullion::detail
