// The stable sort of one bucket, small enough to stay in cache.
#pragma once

#include <mullion/core/buffer.hpp>
#include <mullion/sort/sort_words.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

namespace mullion::detail {

/// A digit and an index share 32 bits, which sets this limit.
inline constexpr int index_bits = 20;
inline constexpr int widest_digit = 32 - index_bits;
inline constexpr std::size_t most_cached_rows = std::size_t{1} << index_bits;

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

/// Turns the size of each digit's group into its start.
MULLION_NOINLINE inline void sizes_to_starts(Row* sizes, std::size_t count) {
    Row total = 0;
    for (std::size_t digit = 0; digit < count; ++digit) total += std::exchange(sizes[digit], total);
}

/// Replaces `keys`, which have `bits` bits, by their indices in sorted order: one counting pass, or two.
inline void order_keys(Row* keys, std::size_t count, int bits, Row* spare, const Row* rows, const Upcoming& upcoming,
                       Memory* memory) {
    const int low_bits = bits < std::min(widest_digit + 1, static_cast<int>(std::bit_width(count))) ? 0 : bits / 2;
    const std::size_t digits = std::size_t{1} << (bits - low_bits);
    Buffer<Row> room(2 * digits, memory);
    Row* next_high = room.data();
    Row* next_low = next_high + digits;
    std::memset(next_high, 0, (low_bits == 0 ? 1 : 2) * digits * sizeof(Row));
    const auto load = [rows](const std::byte* array) {
        return [=](std::size_t i) {
            if (array != nullptr) prefetch_far(array, (rows[i] + 4) * sizeof(Word));
        };
    };
    with_wide_vectors([=] {  // For its shifts, which take one step where the older ones take three.
        const Row low_mask = (Row{1} << low_bits) - 1;
        if (low_bits == 0) {
            for (std::size_t i = 0; i < count; ++i) {
                ++next_high[keys[i]];
                spare[i] = keys[i] << index_bits | static_cast<Row>(i);
            }
        } else {
            in_eights(count, load(upcoming[2]), [=](std::size_t i) {
                const Row key = keys[i];
                ++next_low[key & low_mask];
                ++next_high[key >> low_bits];
            });
            sizes_to_starts(next_low, low_mask + 1);
            in_eights(count, load(upcoming[1]), [=](std::size_t i) {
                const Row key = keys[i];
                spare[next_low[key & low_mask]++] = key >> low_bits << index_bits | static_cast<Row>(i);
            });
        }
        sizes_to_starts(next_high, digits);
        in_eights(count, load(upcoming[0]), [=](std::size_t i) {
            const Row item = spare[i];
            keys[next_high[item >> index_bits]++] = item & (most_cached_rows - 1);
        });
    });
}

/// Sorts `rows` by `words`, and returns the sorted words: in `words` or in `spare`, which is as long. Only the
/// `unsorted` bits need work, since words that are equal in those already stand in order.
///
/// It sorts by enough leading bits that few words tie on them, and then sorts each tie that is out of order.
MULLION_NOINLINE inline Word* sort_cached(Word* words, Word* spare, Row* rows, std::size_t count, Word unsorted,
                                          Memory* memory, const Upcoming& upcoming = {}) {
    if (count <= 16) {
        insertion_sort(words, rows, count);
        return words;
    }
    const Extent extent = extent_of({words}, count).within(unsorted);
    if (extent.varying() == 0) return words;

    const int needed = static_cast<int>(std::bit_width(extent.high - extent.low)) - std::countr_zero(extent.varying());
    // A little more work on the counts is worth it where it leaves no ties at all.
    const int enough = static_cast<int>(std::bit_width(count)) + 6;
    const int bits = std::min(needed <= enough + 3 ? needed : enough, 2 * widest_digit);
    const int drop = static_cast<int>(std::bit_width(extent.high - extent.low)) - bits;
    const auto leading = [low = extent.low, drop](Word word) { return static_cast<Row>((word - low) >> drop); };

    Buffer<Row> room(2 * count, memory);
    Row* order = room.data();
    Row* other = order + count;
    vectorised(count, [=](std::size_t i) { order[i] = leading(words[i]); });
    order_keys(order, count, bits, other, rows, upcoming, memory);

    std::memcpy(other, rows, count * sizeof(Row));
    Word* sorted = spare;
    Row* falls = order;  // The indices at which the words step down take the place of those that have been read.
    std::size_t fall_count = 0;
    Word previous = 0;
    MULLION_UNROLL
    for (std::size_t i = 0; i < count; ++i) {
        const Row from = order[i];
        const Word word = words[from];
        sorted[i] = word;
        rows[i] = other[from];
        if (word < previous) [[unlikely]]
            falls[fall_count++] = static_cast<Row>(i);
        previous = word;
    }

    for (std::size_t fall = 0, last = 0; fall < fall_count; ++fall) {
        if (falls[fall] < last) continue;
        std::size_t first = falls[fall] - 1;
        const Row tie = leading(sorted[first]);
        while (first > 0 && leading(sorted[first - 1]) == tie) --first;
        for (last = falls[fall] + 1; last < count && leading(sorted[last]) == tie;) ++last;
        const Word* mended = sort_cached(sorted + first, words + first, rows + first, last - first, unsorted, memory);
        if (mended != sorted + first) std::copy_n(mended, last - first, sorted + first);
    }
    return sorted;
}

}  // namespace mullion::detail
