// Whole partitions in window order: their rows, and where partitions and peer groups begin.
#pragma once

#include <mullion/keys/compare.hpp>
#include <mullion/partition/layout.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace mullion::detail {

/// Pairs of neighbours compared at once: whole lanes, and one more row than that fits a batch.
inline constexpr std::size_t compared_rows = batch_rows - 32;

/// A view of a few sorted buckets, or of a whole layout. Positions count from its first row. It answers from its
/// marks, or where it has none, by comparing keys.
struct WindowRows {
    WindowKeys keys;
    std::size_t size;
    const Tiles& tiles;
    const Row* places;          ///< Null if positions are rows.
    const std::uint8_t* marks;  ///< May be null if `places` is.
    bool peers_marked;

    static WindowRows of(const Layout& layout, WindowKeys keys) {
        const Sorted& sorted = layout.sorted;
        // Under fewer keys more rows are peers, which comparing those keys shows.
        const bool marked = layout.marked_keys > 0 && layout.marked_keys == keys.order.size();
        return {keys, layout.size, sorted.tiles, sorted.places.data(), sorted.marks.data(), marked};
    }

    [[nodiscard]] Rows places_at(Interval positions) const {
        if (places == nullptr) return Rows::run(positions.first, positions.size());
        return Rows::listed(places + positions.first, positions.size());
    }

    /// Writes the positions in `part` where a partition begins, and returns how many there are.
    MULLION_NOINLINE std::size_t find_partitions(Interval part, Row* out, Memory* memory) const {
        Buffer<std::uint8_t> found;
        if (marks == nullptr) {
            if (same_partition(part.first - (part.first > 0 ? 1 : 0), part.last - 1)) {
                out[0] = 0;
                return part.first == 0 ? 1 : 0;
            }
            found = Buffer<std::uint8_t>(part.size(), tied, memory);
            mark_changes(keys.partition, part, new_partition, found.data());
        }
        const std::uint8_t* own = marks != nullptr ? marks + part.first : found.data();
        std::size_t count = 0;
        for (std::size_t at = 0; at < part.size(); at += 64) {
            std::uint64_t starts = bytes_equal_to(new_partition, own + at, std::min<std::size_t>(64, part.size() - at));
            for (; starts != 0; starts &= starts - 1)
                out[count++] = static_cast<Row>(part.first + at) + static_cast<Row>(std::countr_zero(starts));
        }
        return count;
    }

    /// The end of the partition that holds `position`.
    [[nodiscard]] std::size_t partition_end(std::size_t position) const {
        if (marks != nullptr) {
            const void* next = std::memchr(marks + position + 1, new_partition, size - position - 1);
            return next != nullptr ? static_cast<std::size_t>(static_cast<const std::uint8_t*>(next) - marks) : size;
        }
        std::size_t outside = size;
        for (std::size_t step = 1; position + 1 < outside;) {
            const std::size_t probe = position + std::min(step, (outside - position) / 2);
            if (same_partition(position, probe)) {
                position = probe;
                step *= 2;
            } else {
                outside = probe;
            }
        }
        return outside;
    }

    /// Sets `out[i]` to 1 if the order keys change at `part.first + i`, and to 0 if not. Where a partition begins it
    /// may be either.
    void mark_peers(Interval part, std::uint8_t* out) const {
        if (peers_marked) {
            in_lanes(part.size(), [=, own = marks + part.first](std::size_t i) { out[i] = own[i] != tied ? 1 : 0; });
        } else {
            std::fill_n(out, part.size(), tied);
            mark_changes(keys.order, part, new_peers, out);
        }
    }

private:
    /// Only without marks, when positions are rows.
    [[nodiscard]] MULLION_NOINLINE bool same_partition(std::size_t a, std::size_t b) const {
        const std::array<Row, 2> rows{static_cast<Row>(a), static_cast<Row>(b)};
        std::int8_t step = 0;
        compare_neighbours(keys.partition, Rows::listed(rows.data(), 2), &step);
        return step == 0;
    }

    MULLION_NOINLINE void mark_changes(KeyList by, Interval part, Mark mark, std::uint8_t* out) const {
        if (part.first == 0) out[0] = mark;
        std::array<std::int8_t, batch_rows> steps;
        std::array<Row, batch_rows> room;
        for (std::size_t at = std::max<std::size_t>(part.first, 1); at < part.last; at += compared_rows) {
            const Rows batch = tiles.rows_at(places_at({at - 1, part.last}).part(0, compared_rows + 1), room.data());
            std::fill_n(steps.data(), batch.count, std::int8_t{0});
            compare_neighbours(by, batch, steps.data());
            in_lanes(batch.count - 1,
                     [&, to = out + (at - part.first)](std::size_t i) { to[i] = steps[i] != 0 ? mark : tied; });
        }
    }
};

}  // namespace mullion::detail
