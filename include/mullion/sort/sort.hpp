// The stable sort: a list of rows that fits the cache is sorted there, and a longer one is first cut into buckets.
#pragma once

#include <mullion/core/context.hpp>
#include <mullion/sort/buckets.hpp>
#include <mullion/sort/cached_sort.hpp>
#include <mullion/sort/sort_words.hpp>
#include <mullion/sort/sorted.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

namespace mullion::detail {

inline bool fits_cache(const Context& context, std::size_t count) {
    return count <= std::min(context.tuning.cached_rows, most_cached_rows);
}

/// Marks all but the first of `count` sorted words.
MULLION_NOINLINE inline void mark_steps(const Word* words, std::size_t count, Word partition_bits,
                                        std::uint8_t* marks) {
    vectorised(count - 1, [=](std::size_t i) {
        const Word difference = words[i] ^ words[i + 1];
        marks[i + 1] = static_cast<std::uint8_t>(int{difference != 0} + int{(difference & partition_bits) != 0});
    });
}

/// Sorts a list of rows in place, and marks all but the first.
class ListSort {
public:
    ListSort(Context& context, const SortWords& keys, Row* rows, std::uint8_t* marks)
        : context_(context), keys_(keys), rows_(rows), marks_(marks) {}

    /// `listed` are the rows as they stand, which may be quicker to read as a run.
    void sort(Rows listed) const {
        const std::size_t count = listed.count;
        if (count < 2) return;
        if (!fits_cache(context_, count)) return sort_long(count);
        Buffer<Word> words(2 * count, context_.scratch());
        keys_.encode_all(0, listed, words.data());
        sort_run({0, count}, 0, words.data(), &words[count]);
        Interval ties{0, count};
        for (std::size_t word = 1; word < keys_.word_count && ties.size() > 0; ++word)
            ties = break_ties(ties, word, words.data(), &words[count]);
    }

private:
    MULLION_NOINLINE void sort_run(Interval run, std::size_t word, Word* words, Word* spare) const {
        const Word bits = keys_.partition_bits(word);
        const Word* sorted = sort_cached(words, spare, rows_ + run.first, run.size(), keys_.presorted ? bits : ~Word{0},
                                         context_.scratch(), keys_.upcoming);
        mark_steps(sorted, run.size(), bits, marks_ + run.first);
    }

    /// Sorts each run of tied rows in `part` by `word`, read for all the runs at once. Returns the part they span.
    MULLION_NOINLINE Interval break_ties(Interval part, std::size_t word, Word* words, Word* spare) const {
        Buffer<Interval> runs(context_.scratch());
        Buffer<Row> rows(part.size(), context_.scratch());
        std::size_t count = 0;
        for (std::size_t i = part.first + 1; i < part.last; ++i) {
            if (marks_[i] != tied) continue;
            const std::size_t first = i - 1;
            for (rows[count++] = rows_[first]; i < part.last && marks_[i] == tied; ++i) rows[count++] = rows_[i];
            runs.push_back({first, i});
        }
        keys_.encode_all(word, Rows::listed(rows.data(), count), words);
        for (const Interval run : runs) sort_run(run, word, std::exchange(words, words + run.size()), spare);
        return runs.empty() ? Interval() : Interval{runs[0].first, runs[runs.size() - 1].last};
    }

    /// The extent of one word, having marked the rows by it; and whether they stand in its order.
    [[nodiscard]] MULLION_NOINLINE std::pair<Extent, bool> survey(std::size_t count, std::size_t word) const {
        std::array<Word, batch_rows> words;
        Extent extent;
        bool in_order = true;
        for (std::size_t at = 0; at + 1 < count; at += batch_rows - 1) {
            const Rows batch = Rows::listed(rows_, count).part(at, batch_rows);
            keys_.encode(word, batch, words.data());
            extent.add(extent_of({words.data()}, batch.count));
            in_order = in_order && std::is_sorted(words.data(), words.data() + batch.count);
            if (in_order) mark_steps(words.data(), batch.count, keys_.partition_bits(word), marks_ + at);
        }
        return {extent, in_order};
    }

    /// For a bucket that came out too large: one key that many rows share, or a cluster that the sample missed.
    void sort_long(std::size_t count) const;

    Context& context_;
    const SortWords& keys_;
    Row* rows_;
    std::uint8_t* marks_;
};

/// Writes the places of the buckets in `range` in sorted order, and marks all but the first.
MULLION_NOINLINE inline void sort_buckets(Context& context, const Buckets& buckets, Interval range, Row* places,
                                          std::uint8_t* marks) {
    const Interval all = buckets.positions(range);
    const auto own = [&](std::size_t bucket) {
        const Interval positions = buckets.positions({bucket, bucket + 1});
        return Interval{positions.first - all.first, positions.last - all.first};
    };
    const auto sort = [&](Context& worker, std::size_t bucket) {
        if (own(bucket).size() == 0) return;
        Row* list = places + own(bucket).first;
        buckets.list_places(bucket, list);
        if (buckets.splitter.by_whole_words())
            return void(std::memset(marks + own(bucket).first, tied, own(bucket).size()));
        ListSort(worker, buckets, list, marks + own(bucket).first).sort(Rows::listed(list, own(bucket).size()));
    };

    // A bucket that would keep the other threads waiting is left for all of them to share.
    const auto shared = [&](std::size_t bucket) {
        return own(bucket).size() > context.fair_share(all.size()) && !fits_cache(context, own(bucket).size());
    };
    context.for_each_share(range.size(), all.size(), [&](Context& worker, Interval share) {
        for (std::size_t bucket = range.first + share.first; bucket < range.first + share.last; ++bucket) {
            if (!shared(bucket)) sort(worker, bucket);
        }
    });
    for (std::size_t bucket = range.first; bucket < range.last; ++bucket) {
        if (shared(bucket)) sort(context, bucket);
        const Interval positions = own(bucket);
        if (positions.first == 0 || positions.size() == 0) continue;
        std::array<Word, 2> words;
        buckets.encode(0, Rows::listed(places + positions.first - 1, 2), words.data());
        mark_steps(words.data(), 2, buckets.partition_bits(0), marks + positions.first - 1);
    }
}

MULLION_COLD inline void ListSort::sort_long(std::size_t count) const {
    for (std::size_t word = 0; word < keys_.word_count; ++word) {
        const auto [extent, in_order] = survey(count, word);
        if (in_order && word + 1 == keys_.word_count) return;
        if (extent.varying() == 0) continue;

        Buffer<Row> unsorted(count, context_.scratch());
        std::copy_n(rows_, count, unsorted.data());
        const SomeWords words(keys_, unsorted.data(), word);
        const Buckets buckets(context_, words, count, context_.scratch(), nullptr, extent);
        sort_buckets(context_, buckets, {0, buckets.count()}, rows_, marks_);
        return context_.for_each_part({0, count}, context_.tuning.piece_rows, [&](Context&, Interval part) {
            for (std::size_t i = part.first; i < part.last; ++i) rows_[i] = unsorted[buckets.tiles.row_at(rows_[i])];
        });
    }
}

/// Sorts `size` rows, of which there is at least one. Tied rows keep their order. The result lives in `memory`.
MULLION_NOINLINE inline Sorted sort_places(Context& context, const SortWords& keys, std::size_t size, Memory* memory) {
    Sorted sorted{{}, {size, memory}, {size, memory}};
    if (fits_cache(context, size)) {
        in_lanes(size, [rows = sorted.places.data()](std::size_t i) { rows[i] = static_cast<Row>(i); });
        ListSort(context, keys, sorted.places.data(), sorted.marks.data()).sort(Rows::run(0, size));
    } else {
        Buckets buckets(context, keys, size, memory);
        sort_buckets(context, buckets, {0, buckets.count()}, sorted.places.data(), sorted.marks.data());
        sorted.tiles = std::move(buckets.tiles);
    }
    sorted.marks[0] = new_partition;
    return sorted;
}

/// `sort_places` into scratch, with places that are row numbers.
inline Sorted sort_rows(Context& context, const SortWords& keys, std::size_t size) {
    Sorted sorted = sort_places(context, keys, size, context.scratch());
    sorted.forget_tiles(context);
    return sorted;
}

}  // namespace mullion::detail
