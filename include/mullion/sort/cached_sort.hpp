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

/// A row's index among those being sorted. Its width sets the limit on their number.
using CachedIndex = std::uint16_t;
inline constexpr int index_bits = 16;
inline constexpr std::size_t most_cached_rows = std::size_t{1} << index_bits;
inline constexpr int widest_digit = 12;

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

/// The `bits` bits of a word that one or two counting passes sort by.
struct Leading {
    Word low;
    int drop;
    int bits;

    MULLION_INLINE Row operator()(Word word) const { return static_cast<Row>((word - low) >> drop); }
};

/// Writes the indices of `words` in the order of their leading bits. `room` has two entries for each.
inline void order_by_leading(const Word* words, std::size_t count, Leading leading, CachedIndex* order, Row* room,
                             const Row* rows, const Upcoming& upcoming, Memory* memory) {
    const int bits = leading.bits;
    const int low_bits = bits < std::min(widest_digit + 1, static_cast<int>(std::bit_width(count))) ? 0 : bits / 2;
    const Row low_mask = (Row{1} << low_bits) - 1;
    // The low digit lies where the order will be, and an item is the high digit and the index.
    Row* items = room;
    vectorised(count, [=](std::size_t i) {
        const Row key = leading(words[i]);
        order[i] = static_cast<CachedIndex>(key & low_mask);
        items[i] = key >> low_bits << index_bits | static_cast<Row>(i);
    });

    const std::size_t digits = std::size_t{1} << (bits - low_bits);
    Buffer<Row> counts(digits + low_mask + 1, memory);
    Row* next_high = counts.data();
    Row* next_low = next_high + digits;
    std::memset(next_high, 0, counts.size() * sizeof(Row));
    const auto load = [rows](const std::byte* array) {
        return [=](std::size_t i) {
            if (array != nullptr) prefetch_far(array, (rows[i] + 4) * sizeof(Word));
        };
    };
    if (low_bits == 0) {
        for (std::size_t i = 0; i < count; ++i) ++next_high[items[i] >> index_bits];
    } else {
        in_eights(count, load(upcoming[2]), [=](std::size_t i) {
            ++next_low[order[i]];
            ++next_high[items[i] >> index_bits];
        });
        sizes_to_starts(next_low, low_mask + 1);
        in_eights(count, load(upcoming[1]),
                  [=, moved = room + count](std::size_t i) { moved[next_low[order[i]]++] = items[i]; });
        items = room + count;
    }
    sizes_to_starts(next_high, digits);
    in_eights(count, load(upcoming[0]), [=](std::size_t i) {
        const Row item = items[i];
        order[next_high[item >> index_bits]++] = static_cast<CachedIndex>(item);
    });
}

/// How many more leading bits it takes to tell words apart that crowd into a few 64ths of their range, as doubles of
/// both signs do. It goes by a sample.
inline int bits_for_gaps(const Word* words, std::size_t count, const Extent& extent) {
    if (count < 512) return 0;
    const Leading part{extent.low, static_cast<int>(std::bit_width(extent.high - extent.low)) - 6, 6};
    std::uint64_t met = 0;
    for (std::size_t i = 0; i < count; i += count / 32) met |= std::uint64_t{1} << part(words[i]);
    return std::popcount(met) <= 4 ? 5 : 0;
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
    const int wanted = needed <= enough + 3 ? needed : enough + bits_for_gaps(words, count, extent);
    const int bits = std::min({wanted, needed, 2 * widest_digit});
    const Leading leading{extent.low, static_cast<int>(std::bit_width(extent.high - extent.low)) - bits, bits};

    Buffer<CachedIndex> indices(count, memory);
    Buffer<Row> room(2 * count, memory);
    CachedIndex* order = indices.data();
    Row* other = room.data();
    order_by_leading(words, count, leading, order, other, rows, upcoming, memory);

    std::memcpy(other, rows, count * sizeof(Row));
    Word* sorted = spare;
    Row* falls = other + count;  // The indices at which the words step down.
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
