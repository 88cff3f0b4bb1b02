// The first rows of each partition: prune the rows that cannot be among them, and sort only the rest.
#pragma once

#include <mullion/keys/partition_numbers.hpp>
#include <mullion/partition/ties.hpp>
#include <mullion/sort/sort.hpp>

#include <algorithm>
#include <array>

namespace mullion::detail {

/// For each partition, a word that none of its top rows is above. It tightens each time `2 * n` words have been
/// offered.
class Cutoffs {
public:
    Cutoffs(std::size_t partitions, std::size_t n, bool distinct, Memory* memory)
        : n_(n),
          distinct_(distinct),
          cutoffs_(partitions, ~Word{0}, memory),
          counts_(partitions, 0, memory),
          best_(partitions * 2 * n, memory) {}

    [[nodiscard]] Word of(std::size_t partition) const { return cutoffs_[partition]; }

    void offer(std::size_t partition, Word word) {
        Word* best = &best_[partition * 2 * n_];
        best[counts_[partition]++] = word;
        if (counts_[partition] < 2 * n_) return;
        std::sort(best, best + 2 * n_);
        const std::size_t count = distinct_ ? static_cast<std::size_t>(std::unique(best, best + 2 * n_) - best) : n_;
        if (count >= n_) cutoffs_[partition] = best[n_ - 1];
        counts_[partition] = static_cast<Row>(std::min(count, n_));
    }

private:
    std::size_t n_;
    bool distinct_;
    Buffer<Word> cutoffs_;
    Buffer<Row> counts_;
    Buffer<Word> best_;
};

/// The rows, ascending, that the first order key does not rule out; or none if pruning would not pay.
inline Buffer<Row> top_candidates(Context& context, WindowKeys keys, std::size_t size, std::size_t n, Ties ties) {
    const std::size_t shares = context.threads_for(size);
    if (!context.tuning.shortcuts || n > size / (4 * shares)) return {};
    const PartitionNumbers partitions(context, keys.partition, size, size / (4 * shares * n));
    if (partitions.count() == 0) return {};
    const KeyEncoder order(context, {{}, keys.order}, size);

    Buffer<Buffer<Row>> found(shares, context.scratch());
    context.for_each_task(shares, size, [&](Context& worker, std::size_t share) {
        Cutoffs cutoffs(partitions.count(), n, ties == Ties::dense, worker.scratch());
        Buffer<Row> rows(context.shared_scratch());
        partitions.for_each_batch(share_of(size, shares, share), [&](Rows batch, const Word* numbers) {
            std::array<Word, batch_rows> words;
            order.encode(0, batch, words.data());
            for (std::size_t i = 0; i < batch.count; ++i) {
                const auto partition = static_cast<std::size_t>(numbers[i]);
                if (words[i] > cutoffs.of(partition)) continue;
                rows.push_back(static_cast<Row>(batch.first + i));
                cutoffs.offer(partition, words[i]);
            }
        });
        found[share] = std::move(rows);
    });
    for (std::size_t share = 1; share < shares; ++share) {
        for (const Row row : found[share]) found[0].push_back(row);
    }
    return std::move(found[0]);
}

MULLION_ENTRY Buffer<std::size_t> top_rows(Context& context, WindowKeys keys, std::size_t size, std::int64_t n,
                                           Ties ties) {
    if (n < 0) fail(ErrorCode::invalid_argument, "n of top_n is ", n, ", but must be 0 or more");
    Buffer<std::size_t> top(context.results());
    if (n == 0 || size == 0) return top;
    const auto limit = static_cast<std::size_t>(std::min(n, std::int64_t{max_rows}));
    const Buffer<Row> candidates = top_candidates(context, keys, size, limit, ties);
    const Rows rows = candidates.empty() ? Rows::run(0, size) : Rows::listed(candidates.data(), candidates.size());
    const KeyEncoder all(context, keys, size, rows);
    const SomeWords some(all, candidates.data());
    const Sorted sorted =
        sort_rows(context, candidates.empty() ? static_cast<const SortWords&>(all) : some, rows.count);

    for (std::size_t i = 0, start = 0, rank = 0; i < rows.count; ++i) {
        if (sorted.marks[i] == new_partition) {
            start = i;
            rank = 0;
        }
        if (ties == Ties::cut || sorted.marks[i] != tied) rank = ties == Ties::dense ? rank + 1 : i - start + 1;
        if (rank <= limit) top.push_back(rows[sorted.places[i]]);
    }
    return top;
}

}  // namespace mullion::detail
