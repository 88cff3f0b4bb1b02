// Order statistics over any ranges of a sequence of integers, in one step for each of their bits.
#pragma once

#include <mullion/column/source.hpp>
#include <mullion/core/context.hpp>

#include <algorithm>
#include <bit>
#include <span>

namespace mullion::detail {

/// Level by level from the top bit, the values are stably split into those with a 0 and those with a 1, and a range is
/// followed down by counting the ones before its edges.
class WaveletMatrix {
public:
    /// No value is above `highest`.
    WaveletMatrix(Buffer<Row> values, std::size_t highest, Memory* memory)
        : levels_(static_cast<std::size_t>(std::bit_width(highest))),
          stride_(values.size() / 32 + 1),
          words_(levels_ * stride_, Bits(), memory),
          zeros_(levels_, memory) {
        Buffer<Row> ones(values.size(), memory);
        for (std::size_t level = 0; level < levels_; ++level) {
            Bits* words = &words_[level * stride_];
            std::size_t zero_count = 0;
            for (std::size_t i = 0; i < values.size(); ++i) {
                const Row value = values[i];
                const Row bit = value >> level_shift(level) & 1;
                words[i / 32].bits |= bit << i % 32;
                values[zero_count] = ones[i - zero_count] = value;
                zero_count += 1 - bit;
            }
            std::copy_n(ones.data(), values.size() - zero_count, values.data() + zero_count);
            zeros_[level] = static_cast<Row>(zero_count);
            for (std::size_t i = 1; i < stride_; ++i)
                words[i].before = words[i - 1].before + static_cast<Row>(std::popcount(words[i - 1].bits));
        }
    }

    /// The value that is number `k`, from 0, in order among those in `ranges`, which it overwrites.
    [[nodiscard]] Row nth(std::span<Interval> ranges, std::size_t k) const {
        Row value = 0;
        for (std::size_t level = 0; level < levels_; ++level) {
            std::size_t zeros = 0;
            for (const Interval range : ranges) zeros += follow(level, range, false).size();
            const bool bit = k >= zeros;
            k -= bit ? zeros : 0;
            value = 2 * value + (bit ? 1 : 0);
            for (Interval& range : ranges) range = follow(level, range, bit);
        }
        return value;
    }

    /// How many values in `range` are below `limit`, which is at most the highest.
    [[nodiscard]] std::size_t count_below(Interval range, std::size_t limit) const {
        std::size_t count = 0;
        for (std::size_t level = 0; level < levels_; ++level) {
            const bool bit = (limit >> level_shift(level) & 1) != 0;
            count += bit ? follow(level, range, false).size() : 0;
            range = follow(level, range, bit);
        }
        return count;
    }

private:
    struct Bits {
        Row bits;
        Row before;
    };

    [[nodiscard]] std::size_t level_shift(std::size_t level) const { return levels_ - 1 - level; }

    /// Where the values of `range` that have this bit lie on the next level.
    [[nodiscard]] Interval follow(std::size_t level, Interval range, bool bit) const {
        const auto next = [&](std::size_t at) {
            const Bits word = words_[level * stride_ + at / 32];
            const std::size_t ones =
                word.before + static_cast<Row>(std::popcount(word.bits & ((Row{1} << at % 32) - 1)));
            return bit ? zeros_[level] + ones : at - ones;
        };
        return {next(range.first), next(range.last)};
    }

    std::size_t levels_;
    std::size_t stride_;
    Buffer<Bits> words_;
    Buffer<Row> zeros_;
};

}  // namespace mullion::detail
