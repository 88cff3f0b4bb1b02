// The stable sort: scatter into cache-sized buckets, again where one stays large, then finish each in cache.
#pragma once

#include <mullion/core/context.hpp>
#include <mullion/sort/cached_sort.hpp>
#include <mullion/sort/sort_words.hpp>
#include <mullion/sort/splitter.hpp>

#include <algorithm>
#include <array>
#include <cstring>

namespace mullion::detail {

/// Each step sorts a stretch of positions whose rows tie on all words before `word`, and marks all but its first.
class RadixSort {
public:
    RadixSort(const SortWords& keys, const void* cells, Sorted& out)
        : keys_(keys),
          cells_(static_cast<const std::byte*>(cells)),
          items_{out.words.data(), out.order.data(), out.parcels.data()},
          marks_(out.marks.data()) {}

    void sort(Context& context, Rows rows) const {
        marks_[0] = new_partition;
        if (cells_ != nullptr || !fits_cache(context, rows.count)) return scatter(context, rows, 0, 0, {});
        for (std::size_t i = 0; i < rows.count; ++i) items_.rows[i] = static_cast<Row>(rows[i]);
        keys_.encode_all(0, rows, items_.words);
        finish(context, {0, rows.count}, 0);
    }

private:
    static bool fits_cache(const Context& context, std::size_t count) {
        return count <= std::min(context.tuning.cached_rows, most_cached_rows);
    }

    static std::uint8_t mark_for(Word difference, Word partition_bits) {
        return static_cast<std::uint8_t>(int{difference != 0} + int{(difference & partition_bits) != 0});
    }

    /// Sorts `rows` into the positions from `first`.
    MULLION_NOINLINE void scatter(Context& context, Rows rows, std::size_t first, std::size_t word,
                                  Extent known) const {
        const Buffer<Row> edges = fill_buckets(context, rows, first, word, known);
        const std::size_t buckets = edges.size() - 1;
        const auto bucket = [&](std::size_t i) { return Interval{edges[i], edges[i + 1]}; };

        // A bucket that would keep the other threads waiting is left for all of them to share.
        const std::size_t fair = rows.count / (4 * context.threads_for(rows.count));
        Buffer<Extent> extents(buckets, context.scratch());
        context.for_each_task(buckets, rows.count, [&](Context& worker, std::size_t i) {
            if (bucket(i).size() > 0 && bucket(i).size() <= fair) extents[i] = finish(worker, bucket(i), word);
        });
        const Word partition_bits = keys_.partition_bits(word);
        Word previous = 0;
        for (std::size_t i = 0; i < buckets; ++i) {
            if (bucket(i).size() == 0) continue;
            if (bucket(i).size() > fair) extents[i] = finish(context, bucket(i), word);
            if (edges[i] > first) marks_[edges[i]] = mark_for(previous ^ extents[i].low, partition_bits);
            previous = extents[i].high;
        }
    }

    /// Moves each row and its word into its bucket, and returns the buckets' edges.
    Buffer<Row> fill_buckets(Context& context, Rows rows, std::size_t first, std::size_t word, Extent known) const {
        const Splitter splitter(context, keys_, word, rows, known);
        const std::size_t buckets = splitter.buckets();
        const std::size_t shares = context.threads_for(rows.count);
        Buffer<BucketId> ids(rows.count, context.scratch());
        Buffer<Row> next(shares * buckets, 0, context.scratch());
        const auto for_each_batch = [&](FunctionRef<void(std::size_t, Rows, const Word*, Row*)> visit) {
            context.for_each_task(shares, rows.count, [&](Context&, std::size_t i) {
                const Interval share = share_of(rows.count, shares, i);
                std::array<Word, batch_rows> words;
                for (std::size_t at = share.first; at < share.last; at += batch_rows) {
                    const Rows batch = rows.part(at, std::min(batch_rows, share.last - at));
                    keys_.encode(word, batch, words.data());
                    visit(at, batch, words.data(), &next[i * buckets]);
                }
            });
        };

        for_each_batch([&](std::size_t at, Rows batch, const Word* words, Row* sizes) {
            splitter.classify(words, batch.count, &ids[at], sizes);
        });
        Buffer<Row> edges(buckets + 1, context.scratch());
        edges[0] = static_cast<Row>(first);
        for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
            Row edge = edges[bucket];
            for (std::size_t i = 0; i < shares; ++i) edge += std::exchange(next[i * buckets + bucket], edge);
            edges[bucket + 1] = edge;
        }
        for_each_batch([&](std::size_t at, Rows batch, const Word* words, Row* places) {
            if (cells_ != nullptr) return move_rows<true>(batch, words, &ids[at], places);
            move_rows<false>(batch, words, &ids[at], places);
        });
        return edges;
    }

    /// Writes each row of a batch at the next of its bucket's `places`.
    template <bool carrying>
    void move_rows(Rows batch, const Word* words, const BucketId* buckets, Row* places) const {
        const Items to = items_;
        const std::byte* cells = cells_;
        for (std::size_t i = 0; i < batch.count; ++i) {
            const Row place = places[buckets[i]]++;
            const std::size_t row = batch[i];
            to.words[place] = words[i];
            to.rows[place] = static_cast<Row>(row);
            prefetch(to.words + place, 64);
            prefetch(to.rows + place, 64);
            if constexpr (carrying) {
                std::memcpy(to.parcels + place, cells + row * sizeof(Parcel), sizeof(Parcel));
                prefetch(to.parcels + place, 64);
            }
        }
    }

    /// Sorts a stretch whose rows and words are in place, and returns its lowest and highest word.
    MULLION_NOINLINE Extent finish(Context& context, Interval stretch, std::size_t word) const {
        if (fits_cache(context, stretch.size())) {
            sort_and_mark(context, stretch, word);
            const Extent extent{items_.words[stretch.first], items_.words[stretch.last - 1]};
            while (++word < keys_.word_count && stretch.size() > 0) stretch = break_ties(context, stretch, word);
            return extent;
        }
        const Extent extent = extent_of(items_.words + stretch.first, stretch.size());
        const Rows rows = Rows::listed(items_.rows + stretch.first, stretch.size());
        Extent telling = extent;
        while (telling.varying() == 0 && ++word < keys_.word_count) {
            keys_.encode_all(word, rows, items_.words + stretch.first);
            telling = extent_of(items_.words + stretch.first, stretch.size());
        }
        if (telling.varying() == 0) {
            std::fill(marks_ + stretch.first + 1, marks_ + stretch.last, tied);
        } else {
            scatter_again(context, stretch, word, telling);
        }
        return extent;
    }

    /// The scatter reads a copy of the rows. To spare memory it takes the place of any parcels, which are fetched anew.
    void scatter_again(Context& context, Interval stretch, std::size_t word, Extent known) const {
        const Items items = items_.from(stretch.first);
        const std::size_t count = stretch.size();
        Buffer<Row> room(cells_ != nullptr ? 0 : count, context.scratch());
        Row* copy = cells_ != nullptr ? ::new (static_cast<void*>(items.parcels)) Row[count] : room.data();
        std::copy_n(items.rows, count, copy);
        RadixSort unladen = *this;
        unladen.cells_ = nullptr;
        unladen.items_.parcels = nullptr;
        unladen.scatter(context, Rows::listed(copy, count), stretch.first, word, known);
        if (cells_ == nullptr) return;
        context.for_each_part({0, count}, context.tuning.piece_rows, [&](Context&, Interval part) {
            for (std::size_t i = part.first; i < part.last; ++i)
                std::memcpy(items.parcels + i, cells_ + items.rows[i] * sizeof(Parcel), sizeof(Parcel));
        });
    }

    MULLION_NOINLINE void sort_and_mark(Context& context, Interval stretch, std::size_t word) const {
        Word* words = items_.words + stretch.first;
        const Word bits = keys_.partition_bits(word);
        sort_cached(items_.from(stretch.first), stretch.size(), keys_.presorted ? bits : ~Word{0}, context.scratch());
        vectorised(stretch.size() - 1, [=, marks = marks_ + stretch.first + 1](std::size_t i) {
            marks[i] = mark_for(words[i] ^ words[i + 1], bits);
        });
    }

    /// Sorts each run of tied rows by `word`, read for all the runs at once. Returns the stretch they span.
    Interval break_ties(Context& context, Interval stretch, std::size_t word) const {
        Buffer<Interval> runs(context.scratch());
        Buffer<Row> rows(stretch.size(), context.scratch());
        Row* end = rows.data();
        for (std::size_t i = stretch.first + 1; i < stretch.last; ++i) {
            if (marks_[i] != tied) continue;
            const std::size_t first = i - 1;
            while (i < stretch.last && marks_[i] == tied) ++i;
            runs.push_back({first, i});
            end = std::copy(items_.rows + first, items_.rows + i, end);
        }
        Buffer<Word> words(static_cast<std::size_t>(end - rows.data()), context.scratch());
        keys_.encode_all(word, Rows::listed(rows.data(), words.size()), words.data());
        const Word* next = words.data();
        for (const Interval run : runs) {
            std::copy_n(std::exchange(next, next + run.size()), run.size(), items_.words + run.first);
            sort_and_mark(context, run, word);
        }
        return runs.empty() ? Interval() : Interval{runs[0].first, runs[runs.size() - 1].last};
    }

    const SortWords& keys_;
    const std::byte* cells_;
    Items items_;
    std::uint8_t* marks_;
};

/// Sorts `rows`, of which there is at least one. Tied rows keep their order. If there are `cells`, each row carries its
/// own along. The order and the marks live in `memory`, and the rest in scratch.
inline Sorted radix_sort(Context& context, const SortWords& keys, Rows rows, Memory* memory,
                         const void* cells = nullptr) {
    Sorted sorted{{rows.count, memory},
                  {rows.count, memory},
                  {rows.count, context.scratch()},
                  {cells != nullptr ? rows.count : 0, context.scratch()}};
    RadixSort(keys, cells, sorted).sort(context, rows);
    return sorted;
}

}  // namespace mullion::detail
