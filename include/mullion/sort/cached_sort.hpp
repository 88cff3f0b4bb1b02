// The stable sort of one bucket, small enough to stay in cache.
#pragma once

#include <mullion/core/buffer.hpp>
#include <mullion/sort/sort_words.hpp>
#include <mullion/sort/sorted.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

namespace mullion::detail {

/// Arrays that are sorted together.
struct Items {
    Word* words;
    Row* rows;
    Parcel* parcels;  ///< May be null.

    [[nodiscard]] Items from(std::size_t first) const {
        return {words + first, rows + first, parcels != nullptr ? parcels + first : nullptr};
    }
};

/// A digit and a position in the bucket share 32 bits, which sets this limit.
inline constexpr int position_bits = 20;
inline constexpr int widest_digit = 32 - position_bits;
inline constexpr std::size_t most_cached_rows = std::size_t{1} << position_bits;

inline void insertion_sort(Items items, std::size_t count) {
    for (std::size_t i = 1; i < count; ++i) {
        for (std::size_t at = i; at > 0 && items.words[at - 1] > items.words[at]; --at) {
            std::swap(items.words[at - 1], items.words[at]);
            std::swap(items.rows[at - 1], items.rows[at]);
            if (items.parcels != nullptr) std::swap(items.parcels[at - 1], items.parcels[at]);
        }
    }
}

/// Turns the size of each digit's group into its start.
inline void sizes_to_starts(Row* sizes, std::size_t count) {
    Row total = 0;
    for (std::size_t digit = 0; digit < count; ++digit) total += std::exchange(sizes[digit], total);
}

/// Writes the positions of `keys`, which have `bits` bits, in sorted order: one counting pass, or two.
inline void order_keys(const Row* keys, std::size_t count, int bits, Row* positions, Memory* memory) {
    const int low_bits = bits < std::min(widest_digit + 1, static_cast<int>(std::bit_width(count))) ? 0 : bits / 2;
    const std::size_t digits = std::size_t{1} << (bits - low_bits);
    Buffer<Row> room(2 * digits + count, memory);
    Row* next_high = room.data();
    Row* next_low = next_high + digits;
    Row* halfway = next_low + digits;
    std::fill_n(next_high, 2 * digits, Row{0});
    if (low_bits == 0) {
        for (std::size_t i = 0; i < count; ++i) ++next_high[keys[i]];
        sizes_to_starts(next_high, digits);
        for (Row i = 0; i < count; ++i) positions[next_high[keys[i]]++] = i;
        return;
    }
    const Row low_mask = (Row{1} << low_bits) - 1;
    for (std::size_t i = 0; i < count; ++i) {
        const Row key = keys[i];
        ++next_low[key & low_mask];
        ++next_high[key >> low_bits];
    }
    sizes_to_starts(next_low, low_mask + 1);
    sizes_to_starts(next_high, digits);
    for (Row i = 0; i < count; ++i) {
        const Row key = keys[i];
        halfway[next_low[key & low_mask]++] = key >> low_bits << position_bits | i;
    }
    for (std::size_t i = 0; i < count; ++i) {
        const Row item = halfway[i];
        positions[next_high[item >> position_bits]++] = item & (most_cached_rows - 1);
    }
}

template <class T>
void permute(T* items, const Row* positions, std::size_t count, void* room) {
    const T* old = static_cast<const T*>(std::memcpy(room, items, count * sizeof(T)));
    for (std::size_t i = 0; i < count; ++i) items[i] = old[positions[i]];
}

/// Sorts by the `bits` bits of `(word - low) >> drop`.
inline void sort_by_bits(Items items, std::size_t count, Word low, int drop, int bits, Memory* memory) {
    Buffer<Row> positions(count, memory);
    Buffer<Word> room(count, memory);
    Row* keys = ::new (static_cast<void*>(room.data())) Row[count];
    vectorised(count,
               [=, words = items.words](std::size_t i) { keys[i] = static_cast<Row>((words[i] - low) >> drop); });
    order_keys(keys, count, bits, positions.data(), memory);
    permute(items.words, positions.data(), count, room.data());
    permute(items.rows, positions.data(), count, room.data());
    if (items.parcels != nullptr) permute(items.parcels, positions.data(), count, room.data());
}

/// Sorts by enough leading bits that few words tie on them, then mends the rest. Only the `unsorted` bits need work:
/// words that are equal in those already stand in order.
inline void sort_cached(Items items, std::size_t count, Word unsorted, Memory* memory) {
    if (count <= 16) return insertion_sort(items, count);
    const Word* words = items.words;
    const Extent extent = extent_of(words, count).within(unsorted);
    if (extent.varying() == 0) return;
    const int top = static_cast<int>(std::bit_width(extent.high - extent.low));
    const int bottom = std::countr_zero(extent.varying());
    const int bits = std::min({top - bottom, static_cast<int>(std::bit_width(count)) + 6, 2 * widest_digit});
    const int drop = top - bits;
    sort_by_bits(items, count, extent.low, drop, bits, memory);
    if (drop == bottom) return;

    Buffer<std::uint8_t> descents(count - 1, memory);
    std::uint8_t* falls = descents.data();
    vectorised(count - 1, [=](std::size_t i) { falls[i] = words[i] > words[i + 1] ? 1 : 0; });
    const auto leading = [&](std::size_t i) { return (words[i] - extent.low) >> drop; };
    for (std::size_t last = 0; last + 1 < count;) {
        const void* fall = std::memchr(falls + last, 1, count - 1 - last);
        if (fall == nullptr) return;
        auto first = static_cast<std::size_t>(static_cast<const std::uint8_t*>(fall) - falls);
        last = first + 2;
        while (first > 0 && leading(first - 1) == leading(first)) --first;
        while (last < count && leading(last) == leading(first)) ++last;
        sort_cached(items.from(first), last - first, unsorted, memory);
    }
}

}  // namespace mullion::detail
