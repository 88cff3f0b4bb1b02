// The stable sort of one bucket, small enough to stay in cache.
#pragma once

#include <mullion/core/buffer.hpp>
#include <mullion/partition/sort_words.hpp>

#include <algorithm>
#include <bit>
#include <utility>

namespace mullion::detail {

/// A digit and a position in the bucket share 32 bits, which sets this limit.
inline constexpr int position_bits = 20;
inline constexpr std::size_t most_cached_rows = std::size_t{1} << position_bits;

inline void insertion_sort(Word* words, Row* rows, std::size_t count) {
    for (std::size_t i = 1; i < count; ++i) {
        const Word word = words[i];
        const Row row = rows[i];
        std::size_t at = i;
        for (; at > 0 && words[at - 1] > word; --at) {
            words[at] = words[at - 1];
            rows[at] = rows[at - 1];
        }
        words[at] = word;
        rows[at] = row;
    }
}

/// Sorts by the `bits` bits of `(word - low) >> drop`, in two counting passes that move only 32-bit positions.
inline void sort_by_digits(Word* words, Row* rows, std::size_t count, Word low, int drop, int bits, Memory* memory) {
    const int low_bits = bits / 2;
    const Row low_mask = (Row{1} << low_bits) - 1;
    const std::size_t high_digits = std::size_t{1} << (bits - low_bits);
    Buffer<Word> word_room(count, memory);
    Buffer<Row> room(3 * count + 2 * high_digits, memory);
    Word* old_words = word_room.data();
    Row* old_rows = room.data();
    Row* digits = old_rows + count;
    Row* halfway = digits + count;
    Row* next_low = halfway + count;
    Row* next_high = next_low + high_digits;

    std::copy_n(words, count, old_words);
    std::copy_n(rows, count, old_rows);
    std::fill_n(next_low, 2 * high_digits, Row{0});
    vectorised(count, [=](std::size_t i) { digits[i] = static_cast<Row>((words[i] - low) >> drop); });
    for (std::size_t i = 0; i < count; ++i) {
        const Row digit = digits[i];
        ++next_low[digit & low_mask];
        ++next_high[digit >> low_bits];
    }
    Row low_total = 0;
    Row high_total = 0;
    for (std::size_t digit = 0; digit < high_digits; ++digit) {
        low_total += std::exchange(next_low[digit], low_total);
        high_total += std::exchange(next_high[digit], high_total);
    }
    for (Row i = 0; i < count; ++i) {
        const Row digit = digits[i];
        halfway[next_low[digit & low_mask]++] = digit >> low_bits << position_bits | i;
    }
    Row* positions = digits;
    for (std::size_t i = 0; i < count; ++i) {
        const Row item = halfway[i];
        positions[next_high[item >> position_bits]++] = item & (most_cached_rows - 1);
    }
    for (std::size_t i = 0; i < count; ++i) {
        const Row from = positions[i];
        words[i] = old_words[from];
        rows[i] = old_rows[from];
    }
}

/// Sorts `words` and `rows` together. It sorts by enough leading bits that few words tie on them, then mends the rest.
inline void sort_cached(Word* words, Row* rows, std::size_t count, Memory* memory) {
    if (count <= 16) return insertion_sort(words, rows, count);
    const Extent extent = extent_of(words, count);
    if (extent.varying() == 0) return;
    const int top = static_cast<int>(std::bit_width(extent.high - extent.low));
    const int bottom = std::countr_zero(extent.varying());
    const int bits = std::min({top - bottom, static_cast<int>(std::bit_width(count)) + 6, 2 * (32 - position_bits)});
    const int drop = top - bits;
    sort_by_digits(words, rows, count, extent.low, drop, bits, memory);
    if (drop == bottom) return;

    const auto digits = [&](std::size_t i) { return (words[i] - extent.low) >> drop; };
    for (std::size_t i = 1; i < count; ++i) {
        if (words[i - 1] <= words[i]) continue;
        std::size_t first = i - 1;
        while (first > 0 && digits(first - 1) == digits(i)) --first;
        while (i + 1 < count && digits(i + 1) == digits(first)) ++i;
        sort_cached(words + first, rows + first, i + 1 - first, memory);
    }
}

}  // namespace mullion::detail
