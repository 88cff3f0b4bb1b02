// The first step of a large sort: each tile is put in order of its rows' buckets, in cache, and written in sequence.
#pragma once

#include <mullion/core/context.hpp>
#include <mullion/sort/move_cells.hpp>
#include <mullion/sort/sorted.hpp>
#include <mullion/sort/splitter.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace mullion::detail {

/// A bucket is one short *run* of places in every tile. As `SortWords`, this takes places where its keys take rows.
class Buckets final : public SortWords {
public:
    /// The tiles live in `memory`. `lane` has room for a word at each place, or is null to take that from scratch.
    /// It stops early, and is of no use, if the keys have `missed`.
    MULLION_COLD Buckets(Context& context, const SortWords& keys, std::size_t size, Memory* memory,
                         std::byte* lane = nullptr, Extent known = {})
        : splitter(context, keys, size, known),
          tiles{tile_size(context, splitter.buckets()), {size, memory}},
          keys_(keys),
          stride_(splitter.buckets() + 1),
          runs_(tiles.count() * stride_, context.scratch()),
          starts_(stride_, 0, context.scratch()) {
        word_count = keys.word_count;
        presorted = keys.presorted;
        for (std::size_t word = 0; word < kept_words(); ++word) {
            if (word > 0 || lane == nullptr) rooms_[word] = CellRoom(size * sizeof(Word), context.scratch());
            lanes_[word] = word > 0 || lane == nullptr ? rooms_[word].data() : lane;
        }
        context.for_each_share(tiles.count(), size, [&](Context& worker, Interval share) { fill(worker, share); });
        if (keys.missed()) return;
        add_up_runs();
        if (kept_words() > 0)
            upcoming[0] =
                lanes_[0] + tiles.rows_each / count() * sizeof(Word);  // About where the next bucket's runs are.
    }

    const Splitter splitter;
    Tiles tiles;

    [[nodiscard]] std::size_t count() const { return splitter.buckets(); }

    /// Where the rows of `buckets` stand in sorted order.
    [[nodiscard]] Interval positions(Interval buckets) const { return {starts_[buckets.first], starts_[buckets.last]}; }

    /// The first word at each place.
    [[nodiscard]] std::byte* first_words() const { return lanes_[0]; }

    /// Gives back the memory of the words from `first` on, once every bucket is sorted.
    void drop_words(std::size_t first) {
        for (; first < rooms_.size(); ++first) rooms_[first] = {};
    }

    /// Writes the places of a bucket, ascending, and starts to load their words.
    MULLION_NOINLINE void list_places(std::size_t bucket, Row* out) const {
        with_wide_vectors([=, run = &runs_[bucket], stride = stride_, words = lanes_[0], count = tiles.count(),
                           step = tiles.rows_each, end = out + positions({bucket, bucket + 1}).size()]() mutable {
            for (std::size_t tile = 0; tile < count; ++tile, run += stride) {
                const auto first = static_cast<Row>(tile * step + run[0]);
                const std::size_t length = run[1] - run[0];
                if (out + length + 8 <= end) {
                    // Whole cache lines, whose excess the next run overwrites.
                    for (std::size_t i = 0; i < length; i += 8) {
                        if (words != nullptr) prefetch_far(words, (first + i) * sizeof(Word));
                        in_whole_lanes<8>(8, [=](std::size_t j) { out[i + j] = first + static_cast<Row>(i + j); });
                    }
                    if (words != nullptr) prefetch_far(words, (first + length) * sizeof(Word));
                } else {
                    for (Row i = 0; i < length; ++i) out[i] = first + i;
                }
                out += length;
            }
        });
    }

    /// `places` are listed.
    void encode(std::size_t word, Rows places, Word* out) const override {
        if (word < kept_words()) {
            const WordsView lane{lanes_[word]};
            MULLION_UNROLL
            for (std::size_t i = 0; i < places.count; ++i) out[i] = lane[places.list[i]];
            return;
        }
        std::array<Row, batch_rows> room;
        keys_.encode(word, tiles.rows_at(places, room.data()), out);
    }

    [[nodiscard]] Word partition_bits(std::size_t word) const override { return keys_.partition_bits(word); }

private:
    /// Many buckets take larger tiles, which keeps their runs long.
    static std::size_t tile_size(const Context& context, std::size_t buckets) {
        const std::size_t rows = context.tuning.tile_rows;
        return std::min<std::size_t>(buckets > 2048 ? 2 * rows + 64 : rows, 0xffff);
    }

    /// Later words only break ties, and are rarely asked for.
    [[nodiscard]] std::size_t kept_words() const {
        return splitter.by_whole_words() ? 0 : std::min(word_count, lanes_.size());
    }

    MULLION_NOINLINE void fill(Context& worker, Interval share) {
        Buffer<Word> words(tiles.rows_each, worker.scratch());
        Buffer<BucketId> ids(tiles.rows_each, worker.scratch());
        Buffer<Row> room(stride_, worker.scratch());
        Row* next = room.data();
        for (std::size_t index = share.first; index < share.last; ++index) {
            const Interval tile = tiles.tile(index);
            const Rows rows = Rows::run(tile.first, tile.size());
            std::fill_n(next, stride_, Row{0});
            for (std::size_t at = 0; at < rows.count; at += batch_rows) {
                const Rows batch = rows.part(at, batch_rows);
                keys_.encode(0, batch, &words[at]);
                if (keys_.missed()) return;
                splitter.classify(&words[at], batch.count, &ids[at], next);
                for (std::size_t i = 0; i < batch.count; i += 32) prefetch_far(&tiles.origins[batch.first + i]);
            }
            sizes_to_starts(next, stride_);
            std::copy_n(next, stride_, &runs_[index * stride_]);

            std::uint16_t* origins = &tiles.origins[tile.first];
            const BucketId* id = ids.data();
            in_eights(
                rows.count,
                [lane = lanes_[0], tile](std::size_t i) {
                    if (lane != nullptr) prefetch_far(lane, (tile.first + i) * sizeof(Word));
                },
                [=](std::size_t i) { origins[next[id[i]]++] = static_cast<std::uint16_t>(i); });
            for (std::size_t word = 0; word < kept_words(); ++word) {
                if (word > 0) keys_.encode_all(word, rows, words.data());
                const auto* bytes = reinterpret_cast<const std::byte*>(words.data());
                std::byte* lane = lanes_[word] + tile.first * sizeof(Word);
                gather_cells(sizeof(Word), bytes, origins, rows.count, lane, lane);
            }
        }
    }

    MULLION_NOINLINE void add_up_runs() {
        for (std::size_t tile = 0; tile < tiles.count(); ++tile) {
            in_lanes(stride_, [starts = starts_.data(), runs = &runs_[tile * stride_]](std::size_t bucket) {
                starts[bucket] += runs[bucket];
            });
        }
    }

    const SortWords& keys_;
    std::size_t stride_;
    Buffer<std::uint16_t> runs_;  ///< For each tile, where each bucket's run begins in it, and then its size.
    Buffer<Row> starts_;          ///< The position at which each bucket begins, and then the row count.
    std::array<CellRoom, 2> rooms_;
    std::array<std::byte*, 2> lanes_{};
};

}  // namespace mullion::detail
