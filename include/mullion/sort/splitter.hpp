// Cuts the range of words into buckets of about equal size, however unevenly the words are spread.
#pragma once

#include <mullion/core/context.hpp>
#include <mullion/sort/sort_words.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace mullion::detail {

using BucketId = std::uint16_t;

/// The leading bits of a word pick a cell. By a sample, thin cells share a bucket and a crowded cell is split on its
/// next bits. Words outside the range fall in the first and last cells.
class Splitter {
public:
    /// `known` is the exact extent of the words, or empty to go by the sample's. With an exact one that holds two
    /// values, at least two buckets are used.
    Splitter(Context& context, const SortWords& keys, std::size_t word, Rows rows, Extent known)
        : cells_(cell_count, Cell{0, 0}, context.scratch()) {
        const std::size_t wanted = std::clamp<std::size_t>(rows.count / context.tuning.bucket_rows, 4, most_buckets);
        Buffer<Row> sampled(wanted * samples_per_bucket, context.scratch());
        for (std::size_t i = 0; i < sampled.size(); ++i) {
            // Multiples of the golden ratio spread evenly, and fall in step with no period in the data.
            sampled[i] = static_cast<Row>(
                rows[static_cast<std::size_t>((i * Word{0x9e37'79b9} & 0xffff'ffff) * rows.count >> 32)]);
        }
        Buffer<Word> sample(sampled.size(), context.scratch());
        keys.encode_all(word, Rows::listed(sampled.data(), sampled.size()), sample.data());
        known.add(extent_of(sample.data(), sample.size()));
        low_ = known.low;
        high_ = known.high;
        const auto bits = static_cast<int>(std::bit_width(high_ - low_));
        drop_ = std::max(0, bits - lead_bits);
        shift_ = std::max(0, bits - drop_ - cell_bits);

        Buffer<Row> counts(cell_count, 0, context.scratch());
        for (const Word value : sample) ++counts[static_cast<std::size_t>((value - low_) >> drop_ >> shift_)];
        assign_buckets(counts);
    }

    [[nodiscard]] std::size_t buckets() const { return buckets_; }

    /// Writes the bucket of each of at most `batch_rows` words and counts it in `sizes`.
    void classify(const Word* words, std::size_t count, BucketId* out, Row* sizes) const {
        std::array<Row, batch_rows> leads;
        vectorised(count, [=, low = low_, high = high_, drop = drop_, lead = leads.data()](std::size_t i) {
            const Word word = words[i] < low ? low : words[i];
            lead[i] = static_cast<Row>(((word > high ? high : word) - low) >> drop);
        });
        const Cell* cells = cells_.data();
        const int shift = shift_;
        for (std::size_t i = 0; i < count; ++i) {
            const Cell cell = cells[leads[i] >> shift];
            const Row bucket = (leads[i] + cell.bias) >> cell.shift;
            out[i] = static_cast<BucketId>(bucket);
            ++sizes[bucket];
        }
    }

private:
    static constexpr int lead_bits = 24;
    static constexpr int cell_bits = 12;
    static constexpr std::size_t cell_count = std::size_t{1} << cell_bits;
    static constexpr std::size_t most_buckets = 2048;  // More write streams than this fall out of cache.
    static constexpr std::size_t samples_per_bucket = 16;

    /// A word whose leading bits are `lead` goes to bucket `(lead + bias) >> shift`.
    struct Cell {
        Row bias;
        Row shift;
    };

    void assign_buckets(const Buffer<Row>& counts) {
        std::size_t room = 0;  // For samples in the latest bucket.
        for (std::size_t cell = 0; cell < cell_count; ++cell) {
            const std::size_t parts = std::bit_floor(std::max<std::size_t>(1, counts[cell] / samples_per_bucket));
            const int split = std::min(shift_, std::countr_zero(parts));
            if (room == 0 || parts > 1) {
                buckets_ += std::size_t{1} << split;
                room = samples_per_bucket;
            }
            room -= std::min<std::size_t>(room, counts[cell]);
            const std::size_t first = buckets_ - (std::size_t{1} << split);
            cells_[cell] = {static_cast<Row>((first << (shift_ - split)) - (cell << shift_)),
                            static_cast<Row>(shift_ - split)};
        }
    }

    Buffer<Cell> cells_;
    Word low_ = 0;
    Word high_ = 0;
    int drop_ = 0;   ///< From a word to its leading bits.
    int shift_ = 0;  ///< From those to its cell.
    std::size_t buckets_ = 0;
};

}  // namespace mullion::detail
