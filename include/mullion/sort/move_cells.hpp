// Moves cells from array to array knowing only their size, so that each loop is compiled once for all types.
#pragma once

#include <mullion/column/source.hpp>
#include <mullion/core/platform.hpp>
#include <mullion/sort/sorted.hpp>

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

/// Sets `to[i]` to `from[indices[i]]`, within what the cache holds. Meanwhile it loads as many cells from `next`.
MULLION_NOINLINE inline void gather_cells(std::size_t cell_size, const std::byte* from, const std::uint16_t* indices,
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

/// Calls `move(i)` for each of `count` places, having asked for the cell at each well ahead so that misses overlap.
template <class Size, class Move>
MULLION_INLINE void at_places(const std::byte* lane, Size size, const Row* places, std::size_t count, Move move) {
    constexpr std::size_t ahead = 64;
    std::size_t i = 0;
    for (; i + ahead + 4 <= count; i += 4) {
        MULLION_UNROLL
        for (std::size_t j = 0; j < 4; ++j) {
            prefetch_far(lane + places[i + j + ahead] * size);
            move(i + j);
        }
    }
    for (; i < count; ++i) move(i);
}

/// `gather_cells` from places that the cache may not hold.
MULLION_NOINLINE inline void fetch_cells(std::size_t cell_size, const std::byte* from, const Row* places,
                                         std::size_t count, std::byte* to) {
    with_cell_size(cell_size, [=](auto size) {
        at_places(from, size, places, count,
                  [=](std::size_t i) { std::memcpy(to + i * size, from + places[i] * size, size); });
    });
}

/// `scatter_cells` to places that the cache may not hold.
MULLION_NOINLINE inline void store_cells(std::size_t cell_size, const std::byte* from, const Row* places,
                                         std::size_t count, std::byte* to) {
    with_cell_size(cell_size, [=](auto size) {
        at_places(to, size, places, count,
                  [=](std::size_t i) { std::memcpy(to + places[i] * size, from + i * size, size); });
    });
}

/// Undoes the order of each tile of a lane, and calls `deliver(rows, cells)` with its cells in the order of their rows.
MULLION_NOINLINE inline void undo_tiles(Context& context, const Tiles& tiles, const std::byte* lane,
                                        std::size_t cell_size,
                                        FunctionRef<void(Context&, Interval, std::byte*)> deliver) {
    if (tiles.empty()) return;
    context.for_each_share(tiles.count(), tiles.origins.size(), [&](Context& worker, Interval share) {
        CellRoom room(tiles.rows_each * cell_size, worker.scratch());
        for (std::size_t index = share.first; index < share.last; ++index) {
            const Interval tile = tiles.tile(index);
            const std::byte* cells = lane + tile.first * cell_size;
            scatter_cells(cell_size, cells, &tiles.origins[tile.first], tile.size(), room.data(), cells + 2048);
            deliver(worker, tile, room.data());
        }
    });
}

/// The same in place.
inline void undo_tiles(Context& context, const Tiles& tiles, std::byte* lane, std::size_t cell_size) {
    undo_tiles(context, tiles, lane, cell_size, [=](Context&, Interval rows, const std::byte* cells) {
        std::memcpy(lane + rows.first * cell_size, cells, rows.size() * cell_size);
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
