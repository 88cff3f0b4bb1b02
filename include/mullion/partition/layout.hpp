// Where each row stands in window order, kept for more than one sweep.
#pragma once

#include <mullion/keys/key.hpp>
#include <mullion/sort/sorted.hpp>

#include <cstddef>
#include <memory>

namespace mullion::detail {

/// What the sort did not have to find is not stored, so rows already in order cost no memory. A `WindowRows` finds it
/// from the keys when asked.
struct Layout {
    std::size_t size = 0;
    Sorted sorted = {};           ///< No places if the rows stand in order, and no marks if they always did.
    std::size_t marked_keys = 0;  ///< By how many order keys its marks tell peers, or 0 if they do not.
    Buffer<Row> edges = {};       ///< Only for a `Partitioner`: where each partition begins, then the size.

    [[nodiscard]] std::size_t row_at(std::size_t position) const {
        return sorted.places.empty() ? position : sorted.tiles.row_at(sorted.places[position]);
    }
};

/// Puts `size` rows in window order, sorting as little as it can. The result lives in `memory`.
Layout arrange(Context& context, WindowKeys keys, std::size_t size, bool needs_peers, Memory* memory);

/// The same with its `edges`, for a `Partitioner` to share with its copies and views.
std::shared_ptr<Layout> arrange_to_share(Context& context, WindowKeys keys, std::size_t size);

}  // namespace mullion::detail
