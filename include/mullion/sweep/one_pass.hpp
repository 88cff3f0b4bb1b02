// Rows that arrive in order, with their partitions interleaved, as in a log: no sort, and a state for each partition.
#pragma once

#include <mullion/keys/partition_numbers.hpp>
#include <mullion/partition/arrange.hpp>
#include <mullion/sweep/lanes.hpp>
#include <mullion/sweep/run.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstring>

namespace mullion::detail {

/// How the one order key goes from each row to the next of the same partition.
struct Progress {
    bool falls = false;
    bool ties = false;
    std::size_t pairs = 0;

    /// Of the first `size` rows, or as far as it first falls.
    MULLION_COLD Progress(Context& context, const PartitionNumbers& partitions, KeyList order, std::size_t size) {
        Buffer<Ordinal> room(partitions.count(), 0, context.scratch());  // One more than the last ordinal of each.
        for (std::size_t row = 0; row < size && !falls; row += batch_rows) {
            partitions.for_each_batch({row, std::min(size, row + batch_rows)}, [&](Rows batch, const Word* numbers) {
                std::array<Ordinal, batch_rows> ordinals;
                RisingOrdinals(order).read(batch, ordinals.data());
                Progress found = *this;
                for (std::size_t i = 0; i < batch.count; ++i) {
                    const Ordinal last = std::exchange(room[static_cast<std::size_t>(numbers[i])], ordinals[i] + 1);
                    found.falls |= ordinals[i] + 1 < std::max<Ordinal>(last, 1);
                    found.ties |= ordinals[i] + 1 == last;
                    found.pairs += last != 0 ? 1 : 0;
                }
                *this = found;
            });
        }
    }

    [[nodiscard]] bool allows(Functions functions) const { return !falls && !(ties && needs_peers(functions)); }
};

/// Whether a table that is not in order as a whole seems to be within each partition, going by its first rows. They are
/// just enough for some to share a partition, so shuffled rows pay next to nothing.
MULLION_COLD inline bool starts_in_order(Context& context, WindowKeys keys, std::size_t size, Functions functions) {
    const Key& key = *keys.order.front();
    if (fits_cache(context, size) || keys.order.size() > 1 || !key.has_ordinals || key.presence.nullable())
        return false;
    const std::size_t rows = std::min(size, 3 * static_cast<std::size_t>(std::sqrt(static_cast<double>(size))));
    const KeyEncoder encoder(context, {keys.partition, {}}, rows);
    const PartitionNumbers partitions(context, encoder, rows, 4 * rows);
    if (partitions.count() == 0) return false;
    const Progress progress(context, partitions, keys.order, rows);
    return progress.allows(functions) && progress.pairs >= 8;
}

/// Steps functions through all rows, a slab at a time. If `ties` count, each slab takes in its last row's peers.
/// It stops if the numbers have `missed`.
MULLION_COLD inline void step_through(Context& context, WindowKeys keys, std::size_t size,
                                      const PartitionNumbers& partitions, bool ties, const OpenOutputs& outputs) {
    const Functions functions = outputs.functions;
    Buffer<CellRoom> states(functions.size(), context.scratch());
    for (std::size_t step = 0; step < functions.size(); ++step) {
        const std::size_t bytes = partitions.count() * functions[step]->state_bytes;
        states[step] = CellRoom(bytes, context.scratch());
        if (bytes > 0) std::memset(states[step].data(), 0, bytes);
    }
    const Tiles none;
    const WindowRows table{keys, size, none, nullptr, nullptr, false};
    const WindowRows by_order{{keys.order, {}}, size, none, nullptr, nullptr, false};
    LanePlan plan(context, keys, outputs, false);
    const Lanes lanes(context, plan, none);
    for (std::size_t first = 0, last = 0; first < size; first = last) {
        last = std::min(size, first + context.tuning.block_rows);
        if (ties) last = by_order.partition_end(last - 1);
        const std::size_t rows = last - first;
        const std::array<Row, 2> edges{0, static_cast<Row>(rows)};
        Slab slab(context, table, lanes, first, {edges.data(), 2}, {0, rows});

        Buffer<Word> numbers(rows + Steps::ahead, context.scratch());
        partitions.read({first, last}, numbers.data());
        if (partitions.missed()) return;
        std::fill_n(&numbers[rows], Steps::ahead, Word{0});
        Buffer<std::uint8_t> changes(ties ? rows + 1 : 0, 1, context.scratch());
        if (ties) slab.mark_peers({0, rows}, changes.data());
        const bool tied = ties && std::memchr(changes.data(), 0, rows) != nullptr;

        for (std::size_t step = 0; step < functions.size(); ++step) {
            Function& function = *functions[step];
            slab.begin_step(step, {0, rows}, function.any_output());
            if (function.state_bytes == 0) {
                function.evaluate(slab);
            } else {
                slab.block_rows = rows;
                function.step({slab, numbers.data(), tied ? changes.data() : nullptr, states[step].data()});
            }
        }
    }
}

/// Returns false if a guess at the partitions' numbers has missed.
MULLION_COLD inline bool run_steps(Context& context, WindowKeys keys, std::size_t size,
                                   const PartitionNumbers& partitions, bool ties, Functions functions) {
    const OpenOutputs outputs(context, functions, size, false);
    // Each row waits for the last of its partition, so threads can only take a function each.
    context.for_each_share(holds_any(functions) ? 1 : functions.size(), size, [&](Context& worker, Interval share) {
        step_through(worker, keys, size, partitions, ties, holds_any(functions) ? outputs : outputs.only(share));
    });
    if (partitions.missed()) return false;
    outputs.close(context, Tiles());
    return true;
}

/// Runs `functions` in one pass if they, the order of the rows and the number of partitions all allow it.
MULLION_COLD inline bool run_in_one_pass(Context& context, WindowKeys keys, std::size_t size, WindowWords& words,
                                         Functions functions) {
    if (size < context.tuning.block_rows || !context.tuning.shortcuts || !can_step(keys, functions)) return false;
    if (!words.presorted() && !starts_in_order(context, keys, size, functions)) return false;

    std::size_t bytes = 0;
    bool has_rings = false;
    for (const Function* function : functions) {
        bytes += function->state_bytes;
        has_rings = has_rings || Trail(function->reach).before > 0;
    }
    // Rows of a few partitions keep waiting for each other's rings, whereas their sort is cheap and can be shared.
    const auto too_few = [&](Word highest) {
        return has_rings && highest < 256 && !fits_cache(context, size) && Splitter::is_few(context, highest, size);
    };
    const std::size_t room = std::min(context.tuning.state_bytes / 16, size) * 16;
    const std::size_t limit = std::min(size / 2, room / std::max<std::size_t>(bytes, 1));
    const bool ties = words.presorted() && needs_peers(functions) && !keys.order.back()->presence.numbers_rows();
    if (words.presorted() && !fits_cache(context, size) && have_ordinals(keys.partition)) {
        const KeyEncoder guess(context, {keys.partition, {}}, size, Ranges::guessed);
        if (too_few(guess.highest())) return false;
        if (guess.word_count == 1 && guess.highest() < limit &&
            run_steps(context, keys, size, PartitionNumbers(context, guess, size, limit), ties, functions))
            return true;
    }

    const Word highest = words.of_partitions().highest();
    // Keys that lie closer together than the rows are many are unlikely to be fewer for hashing.
    if (too_few(highest) || (highest >= limit && highest < size)) return false;
    const PartitionNumbers partitions(context, words.of_partitions(), size, limit);
    if (partitions.count() == 0) return false;
    if (!words.presorted() && !Progress(context, partitions, keys.order, size).allows(functions)) return false;
    return run_steps(context, keys, size, partitions, ties, functions);
}

}  // namespace mullion::detail
