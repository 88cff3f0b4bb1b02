// What the sort gives back.
#pragma once

#include <mullion/column/source.hpp>
#include <mullion/core/buffer.hpp>
#include <mullion/core/context.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace mullion::detail {

/// A table cut into tiles, each with its rows in order of their buckets. A row's *place* is where it then stands.
struct Tiles {
    std::size_t rows_each = 0;
    Buffer<std::uint16_t> origins;  ///< Which of its tile's rows is at each place. Empty if places are rows.

    [[nodiscard]] bool empty() const { return origins.empty(); }
    [[nodiscard]] std::size_t count() const { return divide_up(origins.size(), rows_each); }

    [[nodiscard]] Interval tile(std::size_t index) const {
        return {index * rows_each, std::min(origins.size(), (index + 1) * rows_each)};
    }

    [[nodiscard]] Row row_at(std::size_t place) const {
        const auto at = static_cast<Row>(place);
        return empty() ? at : at - at % static_cast<Row>(rows_each) + origins[at];
    }

    /// The rows at `places`, written in `room` unless they are the same.
    [[nodiscard]] MULLION_NOINLINE Rows rows_at(Rows places, Row* room) const {
        if (empty()) return places;
        for (std::size_t i = 0; i < places.count; ++i) room[i] = row_at(places[i]);
        return Rows::listed(room, places.count);
    }
};

/// How a row differs from the one before it in window order.
enum Mark : std::uint8_t { tied = 0, new_peers = 1, new_partition = 2 };

struct Sorted {
    Tiles tiles;
    Buffer<Row> places;          ///< The place at each position.
    Buffer<std::uint8_t> marks;  ///< The `Mark` at each position.

    /// Makes the places row numbers.
    void forget_tiles(Context& context) {
        if (tiles.empty()) return;
        context.for_each_part({0, places.size()}, context.tuning.piece_rows, [&](Context&, Interval part) {
            Row* own = &places[part.first];
            static_cast<void>(tiles.rows_at(Rows::listed(own, part.size()), own));
        });
        tiles = {};
    }
};

}  // namespace mullion::detail
