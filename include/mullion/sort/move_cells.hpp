// Moves cells from array to array knowing only their size, so that each loop is compiled once for all types.
#pragma once

#include <mullion/column/source.hpp>
#include <mullion/core/platform.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace mullion::detail {

/// Calls `loop(size)`, with a constant for the usual sizes, so that its `memcpy` is one instruction.
template <class Loop>
MULLION_INLINE void with_cell_size(std::size_t size, Loop loop) {
    if (size == 8) return loop(std::integral_constant<std::size_t, 8>());
    if (size == 4) return loop(std::integral_constant<std::size_t, 4>());
    if (size == 1) return loop(std::integral_constant<std::size_t, 1>());
    loop(size);
}

/// Calls `move(i)` for each `i` below `count`, and `ahead(i)` before each eight of them.
template <class Ahead, class Move>
MULLION_INLINE void in_eights(std::size_t count, Ahead ahead, Move move) {
    std::size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        ahead(i);
        MULLION_UNROLL
        for (std::size_t j = 0; j < 8; ++j) move(i + j);
    }
    for (; i < count; ++i) move(i);
}

/// Sets `to[i]` to `from[indices[i]]`, within what the cache holds. Meanwhile it loads as many cells from `next`.
template <class Index>
MULLION_NOINLINE void gather_cells(std::size_t cell_size, const std::byte* from, const Index* indices,
                                   std::size_t count, std::byte* to, const std::byte* next) {
    with_cell_size(cell_size, [=](auto size) {
        in_eights(
            count, [=](std::size_t i) { prefetch_far(next, i * size); },
            [=](std::size_t i) { std::memcpy(to + i * size, from + indices[i] * size, size); });
    });
}

/// Sets `to[indices[i]]` to `from[i]`, with `next` as in `gather_cells`.
MULLION_NOINLINE inline void scatter_cells(std::size_t cell_size, const std::byte* from, const std::uint16_t* indices,
                                           std::size_t count, std::byte* to, const std::byte* next) {
    with_cell_size(cell_size, [=](auto size) {
        in_eights(
            count, [=](std::size_t i) { prefetch_far(next, i * size); },
            [=](std::size_t i) { std::memcpy(to + indices[i] * size, from + i * size, size); });
    });
}

/// `gather_cells` from places that the cache may not hold.
MULLION_NOINLINE inline void fetch_cells(std::size_t cell_size, const std::byte* from, const Row* places,
                                         std::size_t count, std::byte* to) {
    with_cell_size(cell_size, [=](auto size) {
        visit_prefetched(
            Rows::listed(places, count), [=](Row place) { return from + place * size; },
            [=](std::size_t i, Row place) { std::memcpy(to + i * size, from + place * size, size); });
    });
}

/// `scatter_cells` to places that the cache may not hold.
MULLION_NOINLINE inline void store_cells(std::size_t cell_size, const std::byte* from, const Row* places,
                                         std::size_t count, std::byte* to) {
    with_cell_size(cell_size, [=](auto size) {
        visit_prefetched(
            Rows::listed(places, count), [=](Row place) { return to + place * size; },
            [=](std::size_t i, Row place) { std::memcpy(to + place * size, from + i * size, size); });
    });
}

/// Copies the first `count` cells whose flag is odd.
MULLION_NOINLINE inline void copy_flagged_cells(std::size_t cell_size, const std::byte* from, const std::uint8_t* flags,
                                                std::size_t count, std::byte* to) {
    with_cell_size(cell_size, [=](auto size) {
        for (std::size_t i = 0, done = 0; done < count; done += flags[i++] & 1U)
            std::memcpy(to + done * size, from + i * size, size);
    });
}

}  // namespace mullion::detail
