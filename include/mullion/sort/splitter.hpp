// Cuts the range of words into buckets of about equal size, however unevenly the words are spread.
#pragma once

#include <mullion/core/context.hpp>
#include <mullion/sort/cached_sort.hpp>
#include <mullion/sort/sort_words.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace mullion::detail {

using BucketId = std::uint16_t;

/// The leading bits of a word pick a *band*, and a sample says how full each band is. Thin bands share a bucket, and a
/// crowded one is sliced evenly between its lowest and highest sample. With 16 samples to a bucket:
///
///     samples in the band    5  9  4  0  12  64       7
///     bucket                 0  0  1  1  1   2 3 4 5  6
///
/// A bucket ends with a partition where it can, since whole partitions are swept at once. Where the words are spread
/// evenly, the bands are as wide as buckets, and no table is needed.
class Splitter {
public:
    /// `known` is the exact extent of the words, or empty to go by the sample's. With an exact one that holds two
    /// values, at least two buckets get rows.
    MULLION_COLD Splitter(Context& context, const SortWords& keys, std::size_t size, Extent known)
        : order_bits_(keys.partition_bits(0) == 0 ? ~Word{0} : (keys.partition_bits(0) - 1) & ~keys.partition_bits(0)),
          bands_(context.scratch()),
          slicings_(context.scratch()),
          starts_partition_(context.scratch()) {
        if (keys.word_count == 1 && is_few(context, keys.highest(), size)) {
            by_whole_words_ = true;
            open_even_buckets(keys.highest());
            return;
        }
        const std::size_t count =
            std::clamp<std::size_t>(size / context.tuning.bucket_rows, 4, most_buckets) * samples_per_bucket;
        Buffer<Row> rows(count, context.scratch());
        Buffer<Word> words(2 * count, context.scratch());
        keys.encode_all(0, sample_rows(size, count, rows.data()), words.data());
        const Word* sample = sort_cached(words.data(), &words[count], rows.data(), count, ~Word{0}, context.scratch());

        shift_ = static_cast<int>(std::bit_width(keys.highest() / (count / samples_per_bucket) * 3 / 4));
        if (is_even(sample, count)) {
            open_even_buckets(keys.highest());
            return;
        }

        low_ = std::min(known.low, sample[0]);
        high_ = std::max(known.high, sample[count - 1]);
        const int band_bits = std::min(most_band_bits, static_cast<int>(std::bit_width(count)));
        shift_ = std::max(0, static_cast<int>(std::bit_width(high_ - low_)) - band_bits);
        low_ = low_ >> shift_ << shift_;
        assign_buckets(sample, sample + count);
    }

    /// Whether the words up to `highest` are so few among `size` rows that each has a bucket to itself.
    static bool is_few(const Context& context, Word highest, std::size_t size) {
        return highest < std::min(most_buckets, 4 * size / context.tuning.bucket_rows);
    }

    /// Whether each bucket is one word, and so needs no sorting.
    [[nodiscard]] bool by_whole_words() const { return by_whole_words_; }

    [[nodiscard]] std::size_t buckets() const { return starts_partition_.size(); }

    /// Whether no partition has rows both in this bucket and in an earlier one.
    [[nodiscard]] bool starts_partition(std::size_t bucket) const { return starts_partition_[bucket]; }

    /// Writes the bucket of each word and counts it in `sizes`.
    void classify(const Word* words, std::size_t count, BucketId* out, Row* sizes) const {
        if (bands_.empty()) {
            vectorised(count,
                       [=, shift = shift_](std::size_t i) { out[i] = static_cast<BucketId>(words[i] >> shift); });
        } else {
            look_up(words, count, out);
        }
        // Apart, or each row's loads would wait to learn which count the row before it changes.
        MULLION_UNROLL
        for (std::size_t i = 0; i < count; ++i) ++sizes[out[i]];
    }

private:
    static constexpr int most_band_bits = 14;
    static constexpr std::size_t most_buckets = 4096;  // Beyond this the runs are too short to be worth a cache line.
    static constexpr std::size_t samples_per_bucket = 16;
    /// From here up, an entry of `bands_` numbers a slicing.
    static constexpr BucketId crowded = 0x8000;

    struct Slicing {
        Word low;
        BucketId first_bucket;
        BucketId last_slice;
        int shift;

        [[nodiscard]] std::size_t bucket_of(Word word) const {
            return static_cast<std::size_t>(first_bucket +
                                            std::min<Word>((std::max(word, low) - low) >> shift, last_slice));
        }
    };

    MULLION_NOINLINE void look_up(const Word* words, std::size_t count, BucketId* out) const {
        with_wide_vectors(
            [=, low = low_, shift = shift_, range = high_ - low_, bands = bands_.data(), slicings = slicings_.data()] {
                MULLION_UNROLL
                for (std::size_t i = 0; i < count; ++i) {
                    const Word word = words[i];
                    Word distance = word - low;
                    if (distance > range) [[unlikely]]
                        distance = nearest_end(word < low, range);
                    std::size_t bucket = bands[distance >> shift];
                    if (bucket >= crowded) bucket = slicings[bucket - crowded].bucket_of(word);
                    out[i] = static_cast<BucketId>(bucket);
                }
            });
    }

    /// For a word beyond the sample. As a call it stays a branch, which is cheaper for all other words than a choice.
    static MULLION_COLD Word nearest_end(bool below, Word range) { return below ? 0 : range; }

    MULLION_COLD void open_bucket(Word lowest) {
        starts_partition_.push_back(buckets() == 0 || (lowest & order_bits_) == 0);
    }

    /// Whether no band has more of a sorted sample than a few buckets should, nor most of it.
    [[nodiscard]] bool is_even(const Word* sample, std::size_t count) const {
        const std::size_t most = std::min(4 * samples_per_bucket, count / 2);
        for (std::size_t i = most; i < count; ++i) {
            if (sample[i - most] >> shift_ == sample[i] >> shift_) return false;
        }
        return true;
    }

    MULLION_COLD void open_even_buckets(Word highest) {
        for (Word band = 0; band <= highest >> shift_; ++band) open_bucket(band << shift_);
    }

    MULLION_COLD void assign_buckets(const Word* sample, const Word* end) {
        const auto last_band = static_cast<std::size_t>((high_ - low_) >> shift_);
        bands_.reserve(last_band + 1);
        std::size_t filled = 0;  // The samples in the latest bucket.
        for (std::size_t band = 0; band <= last_band; ++band) {
            const Word lowest = low_ + (Word{band} << shift_);
            const Word* first = sample;
            while (sample != end && (*sample - low_) >> shift_ == band) ++sample;
            const auto count = static_cast<std::size_t>(sample - first);
            const bool is_crowded = count >= 2 * samples_per_bucket;

            if (band == 0 || band == last_band || is_crowded || should_cut(lowest, filled, count)) {
                open_bucket(lowest);
                filled = 0;
            }
            filled += count;
            bands_.push_back(is_crowded ? slice(first, count) : static_cast<BucketId>(buckets() - 1));
        }
    }

    /// Whether the band from `lowest`, with `count` samples, opens a bucket when the latest one has `filled`.
    [[nodiscard]] bool should_cut(Word lowest, std::size_t filled, std::size_t count) const {
        const bool whole = starts_partition(buckets() - 1);
        if ((lowest & order_bits_) == 0) return !whole || (filled > 0 && filled + count / 2 >= samples_per_bucket);
        return count > 0 && filled >= (whole ? 3 * samples_per_bucket / 2 : samples_per_bucket);
    }

    /// Slices a band, whose first bucket is open, by its `count` samples. The few at each end may be outliers.
    MULLION_COLD BucketId slice(const Word* sample, std::size_t count) {
        const Word low = sample[samples_per_bucket / 4];
        const Word high = sample[count - 1 - samples_per_bucket / 4];
        int shift = 0;
        while ((high >> shift) - (low >> shift) >= 3 * count / (2 * samples_per_bucket)) ++shift;
        const Slicing slicing{low >> shift << shift, static_cast<BucketId>(buckets() - 1),
                              static_cast<BucketId>((high >> shift) - (low >> shift)), shift};
        if (slicing.last_slice == 0) return slicing.first_bucket;
        for (Word later = 1; later <= slicing.last_slice; ++later) open_bucket(slicing.low + (later << shift));
        slicings_.push_back(slicing);
        return static_cast<BucketId>(crowded + slicings_.size() - 1);
    }

    Word order_bits_;  ///< Those below the partition's.
    bool by_whole_words_ = false;
    Word low_ = 0;
    Word high_ = 0;
    int shift_ = 0;           ///< From a word to its band.
    Buffer<BucketId> bands_;  ///< Empty if each band is a bucket.
    Buffer<Slicing> slicings_;
    Buffer<bool> starts_partition_;
};

}  // namespace mullion::detail
