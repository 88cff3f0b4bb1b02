// The whole way of a row: into a tile, into a bucket that is sorted and swept while in cache, and back.
#pragma once

#include <mullion/keys/partition_numbers.hpp>
#include <mullion/partition/arrange.hpp>
#include <mullion/sort/sort.hpp>
#include <mullion/sweep/lanes.hpp>
#include <mullion/sweep/one_pass.hpp>
#include <mullion/sweep/run.hpp>
#include <mullion/sweep/sweep.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>

namespace mullion::detail {

/// Sorts and sweeps a segment at a time: the fewest buckets that hold whole partitions, and usually one.
class SegmentRunner {
public:
    SegmentRunner(WindowKeys keys, bool peers_marked, Buckets& buckets, Lanes& lanes, Functions functions)
        : keys_(keys), peers_marked_(peers_marked), buckets_(buckets), lanes_(lanes), functions_(functions) {}

    MULLION_COLD void run(Context& context) {
        const std::size_t size = buckets_.tiles.origins.size();
        Buffer<Interval> lesser(context.scratch());
        Buffer<Interval> large(context.scratch());
        for (std::size_t first = 0, last = 1; first < buckets_.count(); ++last) {
            if (last < buckets_.count() && !buckets_.splitter.starts_partition(last)) continue;
            const std::size_t rows = buckets_.positions({first, last}).size();
            if (rows > 0) (rows > context.fair_share(size) ? large : lesser).push_back({first, last});
            first = last;
        }

        context.for_each_share(lesser.size(), size, [&](Context& worker, Interval share) {
            std::size_t most = 0;
            for (std::size_t i = share.first; i < share.last; ++i) most = std::max(most, rows_in(lesser[i]));
            Sorted sorted{{}, {most, worker.scratch()}, {most, worker.scratch()}};
            for (std::size_t i = share.first; i < share.last; ++i) {
                sort(worker, lesser[i], sorted);
                sweep(worker, lesser[i], sorted);
            }
        });

        // All threads share each large one. Its columns need room, which the words give up once all are sorted.
        Buffer<Sorted> sorted(large.size(), context.scratch());
        for (std::size_t i = 0; i < large.size(); ++i) {
            sorted[i] = {{}, {rows_in(large[i]), context.scratch()}, {rows_in(large[i]), context.scratch()}};
            sort(context, large[i], sorted[i]);
        }
        buckets_.drop_words(lanes_.reads_words() ? 1 : 0);
        for (std::size_t i = 0; i < large.size(); ++i) sweep(context, large[i], sorted[i]);
    }

private:
    [[nodiscard]] std::size_t rows_in(Interval segment) const { return buckets_.positions(segment).size(); }

    void sort(Context& context, Interval segment, Sorted& out) const {
        sort_buckets(context, buckets_, segment, out.places.data(), out.marks.data());
        out.marks[0] = new_partition;
    }

    MULLION_NOINLINE void sweep(Context& context, Interval segment, const Sorted& sorted) const {
        const Segment rows{keys_,        rows_in(segment), buckets_.tiles, sorted.places.data(), sorted.marks.data(),
                           peers_marked_};
        Sweep(context, rows, lanes_, functions_).run();
    }

    WindowKeys keys_;
    bool peers_marked_;
    Buckets& buckets_;
    Lanes& lanes_;
    Functions functions_;
};

MULLION_ENTRY Layout arrange_for(Context& context, WindowKeys keys, std::size_t size, Functions functions) {
    return arrange(context, keys, size, needs_peers(functions), context.scratch());
}

MULLION_NOINLINE MULLION_ENTRY void run_arranged(Context& context, WindowKeys keys, const Layout& layout,
                                                 Functions functions) {
    const Tiles& tiles = layout.sorted.tiles;
    open_outputs(context, functions, layout.size, !tiles.empty());
    Lanes lanes(context, keys, functions, !tiles.empty() && !layout.peers_marked);
    if (!tiles.empty()) {
        lanes.borrow_outputs();
        lanes.fill(context, tiles, nullptr);
    }
    Sweep(context, Segment::of(layout, keys), lanes, functions).run();
    close_outputs(context, functions, tiles);
}

/// Stops early if the words have `missed`.
MULLION_COLD inline void run_in_buckets(Context& context, WindowKeys keys, std::size_t size, WindowWords::ForSort words,
                                        Functions functions) {
    const bool decodes = words.has_order_keys && keys.order.size() == 1 && words.encoder.word_count == 1 &&
                         !Splitter::is_few(context, words.encoder.highest(), size);
    Lanes lanes(context, keys, functions, !words.has_order_keys);
    lanes.borrow_outputs();
    std::byte* room = lanes.room_for_words(decodes ? std::optional(words.encoder.decoder()) : std::nullopt);
    Buckets buckets(context, words.encoder, size, context.scratch(), room);
    if (words.encoder.missed()) return;
    lanes.fill(context, buckets.tiles, buckets.first_words());
    lanes.announce(buckets.upcoming);
    SegmentRunner(keys, words.has_order_keys, buckets, lanes, functions).run(context);
    close_outputs(context, functions, buckets.tiles);
}

MULLION_COLD MULLION_ENTRY void run_sorting(Context& context, WindowKeys keys, std::size_t size, Functions functions) {
    if (!needs_sorting(context, keys, size)) return run_arranged(context, keys, {size, {}, false}, functions);
    WindowWords words(context, keys, size);
    if (run_in_one_pass(context, keys, size, words, functions)) return;
    if (fits_cache(context, size))
        return run_arranged(context, keys, words.sort(needs_peers(functions), context.scratch()), functions);

    const WindowWords::ForSort for_sort = words.for_sort(needs_peers(functions), Ranges::guessed);
    open_outputs(context, functions, size, true);
    do {
        run_in_buckets(context, keys, size, for_sort, functions);
    } while (for_sort.encoder.correct(context, size));
}

MULLION_ENTRY void run_window(Context& context, WindowKeys keys, std::size_t size, Functions functions,
                              const Layout* layout) {
    if (layout != nullptr) return run_arranged(context, keys, *layout, functions);
    if (size > 0 && context.tuning.shortcuts && needs_no_sort(keys, functions)) {
        const PartitionNumbers partitions(context, keys.partition, size, size / 4 + 16);
        if (partitions.count() > 0) {
            open_outputs(context, functions, size, false);
            for (Function* function : functions) function->evaluate_unsorted(context, partitions, size);
            return close_outputs(context, functions, Tiles());
        }
    }
    run_sorting(context, keys, size, functions);
}

}  // namespace mullion::detail
