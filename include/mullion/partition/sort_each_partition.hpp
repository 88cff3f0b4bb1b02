// Rows whose partitions already lie one after another, as the days of a panel do: each is sorted where it lies.
#pragma once

#include <mullion/keys/key_encoder.hpp>
#include <mullion/partition/window_rows.hpp>
#include <mullion/sort/sort.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>

namespace mullion::detail {

/// For rows in the order of their partition keys, all of whose keys have ordinals. No row leaves its partition, so
/// there are no tiles to fill or undo, and the words need no bits for more than the few partitions sorted at once.
/// Nothing if a partition is too large for the cache. The result lives in `memory`.
MULLION_COLD inline std::optional<Layout> sort_each_partition(Context& context, WindowKeys keys, std::size_t size,
                                                              Memory* memory) {
    const Layout unsorted{size};
    const WindowRows table = WindowRows::of(unsorted, keys);
    const std::size_t fewest = divide_up(context.tuning.bucket_rows, 8);
    Buffer<Interval> parts(context.scratch());
    for (std::size_t first = 0, last = 0; first < size; first = last) {
        last = table.partition_end(std::min(first + fewest, size) - 1);
        if (!fits_cache(context, last - first)) return std::nullopt;
        parts.push_back({first, last});
    }

    Layout layout{size, {{}, {size, memory}, {size, memory}}, keys.order.size()};
    context.for_each_share(parts.size(), size, [&](Context& worker, Interval share) {
        for (std::size_t index = share.first; index < share.last; ++index) {
            const Rows rows = Rows::run(parts[index].first, parts[index].size());
            Row* places = &layout.sorted.places[rows.first];
            std::uint8_t* marks = &layout.sorted.marks[rows.first];
            in_lanes(rows.count, [=](std::size_t i) { places[i] = static_cast<Row>(rows.first + i); });
            const bool several = table.partition_end(rows.first) < parts[index].last;
            const KeyEncoder words(worker, {several ? keys.partition : KeyList(), keys.order}, size, rows);
            ListSort(worker, words, places, marks).sort(rows);
            marks[0] = new_partition;
        }
    });
    return layout;
}

}  // namespace mullion::detail
