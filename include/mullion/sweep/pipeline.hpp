// The whole way of a row: into a tile, into a bucket that is sorted and swept while in cache, and back; or a shorter
// way, where the data allows. Each step takes the one before it as an argument.
#pragma once

#include <mullion/keys/partition_numbers.hpp>
#include <mullion/partition/arrange.hpp>
#include <mullion/sweep/bucket_sweep.hpp>
#include <mullion/sweep/lanes.hpp>
#include <mullion/sweep/one_pass.hpp>
#include <mullion/sweep/run.hpp>
#include <mullion/sweep/sweep.hpp>

#include <cstddef>
#include <optional>

namespace mullion::detail {

/// Sweeps rows whose order is known.
MULLION_NOINLINE inline void run_arranged(Context& context, WindowKeys keys, const Layout& layout,
                                          Functions functions) {
    const WindowRows rows = WindowRows::of(layout, keys);
    const OpenOutputs outputs(context, functions, rows.size, !rows.tiles.empty());
    // Without tiles it is as quick to compare the keys where they lie.
    LanePlan plan(context, keys, outputs, rows.peers_marked || rows.tiles.empty());
    const Lanes lanes(context, plan, rows.tiles);
    Sweep(context, rows, lanes).run();
    outputs.close(context, rows.tiles);
}

/// Sweeps the rows as they are sorted. It stops early if the words have `missed`.
MULLION_COLD inline void run_in_buckets(Context& context, WindowKeys keys, std::size_t size, WindowWords::ForSort words,
                                        const OpenOutputs& outputs) {
    const KeyEncoder& encoder = words.encoder;
    const bool decodes = words.has_order_keys && keys.order.size() == 1 && encoder.word_count == 1 &&
                         !Splitter::is_few(context, encoder.highest(), size);
    LanePlan plan(context, keys, outputs, words.has_order_keys,
                  decodes ? std::optional(encoder.decoder()) : std::nullopt);
    Buckets buckets(context, encoder, size, context.scratch(), plan.room_for_words());
    if (encoder.missed()) return;
    const Lanes lanes(context, plan, buckets.tiles, buckets.first_words());
    BucketSweep(keys, words.has_order_keys, buckets, lanes).run(context);
    outputs.close(context, buckets.tiles);
}

/// Runs functions of whole partitions, in a window with no order, unless there are too many partitions.
MULLION_COLD inline bool run_unsorted(Context& context, std::size_t size, WindowWords& words, Functions functions) {
    const PartitionNumbers partitions(context, words.of_partitions(), size, size / 4 + 16);
    if (partitions.count() == 0) return false;
    const OpenOutputs outputs(context, functions, size, false);
    for (Function* function : functions) function->evaluate_unsorted(context, partitions, size);
    outputs.close(context, Tiles());
    return true;
}

MULLION_COLD MULLION_ENTRY void run_window(Context& context, WindowKeys keys, std::size_t size, Functions functions,
                                           SharedSort shared) {
    if (shared.known != nullptr) return run_arranged(context, keys, *shared.known, functions);
    const bool borrows = shared.keep != nullptr && shared.keys.order.size() > keys.order.size();
    WindowWords words(context, keys, size);
    if (size > 0 && context.tuning.shortcuts && !borrows && needs_no_sort(keys, functions) &&
        run_unsorted(context, size, words, functions))
        return;
    if (!needs_sorting(context, keys, size)) return run_arranged(context, keys, {size}, functions);
    if (run_in_one_pass(context, keys, size, words, functions)) return;

    const bool peers = needs_peers(functions);
    if (shared.keep != nullptr) {
        Memory* memory = context.scratch();
        *shared.keep = borrows ? arrange(context, shared.keys, size, peers, memory) : words.sort(peers, memory);
        return run_arranged(context, keys, **shared.keep, functions);
    }
    if (fits_cache(context, size)) return run_arranged(context, keys, words.sort(peers, context.scratch()), functions);
    if (const auto layout = sort_in_partitions(context, keys, size, context.scratch()))
        return run_arranged(context, keys, *layout, functions);

    const WindowWords::ForSort for_sort = words.for_sort(peers, Ranges::guessed);
    const OpenOutputs outputs(context, functions, size, true);
    do {
        run_in_buckets(context, keys, size, for_sort, outputs);
    } while (for_sort.encoder.correct(context, size));
}

}  // namespace mullion::detail
