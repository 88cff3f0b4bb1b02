// Puts rows in window order, sorting as little as it can.
#pragma once

#include <mullion/keys/key_encoder.hpp>
#include <mullion/partition/layout.hpp>
#include <mullion/sort/radix_sort.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <memory>

namespace mullion::detail {

/// Whether the first `size` rows stand in the order of `keys`. Shuffled rows are found out within a few.
inline bool in_order(Context& context, WindowKeys keys, std::size_t size) {
    const auto batch_in_order = [&](Rows batch) {
        std::array<std::int8_t, batch_rows> steps;
        std::fill_n(steps.data(), batch.count, std::int8_t{0});
        compare_neighbours(keys.partition, batch, steps.data());
        compare_neighbours(keys.order, batch, steps.data());
        return std::memchr(steps.data(), -1, batch.count) == nullptr;
    };
    if (size < 2 || keys.partition.size() + keys.order.size() == 0) return true;
    if (!batch_in_order(Rows::run(0, size).part(0, 8))) return false;
    std::atomic<bool> ordered{true};
    context.for_each_part({0, size - 1}, context.tuning.piece_rows, [&](Context&, Interval part) {
        for (std::size_t row = part.first; row < part.last && ordered; row += compared_rows) {
            if (!batch_in_order(Rows::run(0, part.last + 1).part(row, compared_rows + 1))) ordered = false;
        }
    });
    return ordered;
}

MULLION_ENTRY Layout arrange(Context& context, WindowKeys keys, std::size_t size, Payload payload, Memory* memory) {
    const bool shortcuts = context.tuning.shortcuts;
    if (size == 0 || (shortcuts && in_order(context, keys, size))) return {size, {}, false};
    if (size < context.tuning.carried_rows) payload = {.peers = payload.peers};
    // Rows that arrive in time order only need to be told apart by partition.
    const bool presorted =
        shortcuts && !keys.partition.empty() && !keys.order.empty() && in_order(context, {{}, keys.order}, size);
    const bool one_ordinal = keys.order.size() == 1 && keys.order[0]->has_ordinals;
    const bool peers_marked = !presorted || (payload.peers && one_ordinal);
    KeyEncoder encoder(context, {keys.partition, peers_marked ? keys.order : KeyList()}, size);
    encoder.presorted = presorted;

    Sorted sorted = radix_sort(context, encoder, Rows::run(0, size), memory, payload.cells);
    if (!payload.order_values || !peers_marked || !one_ordinal || encoder.word_count > 1) sorted.words = {};
    return {size, std::move(sorted), peers_marked, payload.cells, encoder.decoder()};
}

MULLION_ENTRY std::shared_ptr<Arrangement> make_arrangement(Context& context, WindowKeys keys, std::size_t size) {
    auto made = std::allocate_shared<Arrangement>(std::pmr::polymorphic_allocator<>(context.results()));
    made->layout = arrange(context, keys, size, Payload(), context.results());
    made->edges = Buffer<Row>(context.results());
    const Boundaries boundaries(made->layout, keys);
    const std::size_t step = std::min(size, context.tuning.slab_rows);
    Buffer<Row> found(step + 1, context.scratch());
    for (std::size_t at = 0; at < size; at += step) {
        const std::size_t count =
            boundaries.find_partitions({at, std::min(size, at + step)}, 0, found.data(), context.scratch());
        for (std::size_t i = 0; i < count; ++i) made->edges.push_back(found[i]);
    }
    made->edges.push_back(static_cast<Row>(size));
    return made;
}

}  // namespace mullion::detail
