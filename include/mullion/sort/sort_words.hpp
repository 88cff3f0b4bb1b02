// What the sort sees of its rows: each one a string of 64-bit words.
#pragma once

#include <mullion/column/source.hpp>
#include <mullion/core/platform.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace mullion::detail {

using Word = std::uint64_t;

/// Words that may lie in a caller's array of any 64-bit type, each to be exclusive-ored with `flip`.
struct WordsView {
    const void* words;
    Word flip = 0;

    MULLION_INLINE Word operator[](std::size_t i) const {
        Word word = 0;
        std::memcpy(&word, static_cast<const std::byte*>(words) + i * sizeof word, sizeof word);
        return word ^ flip;
    }
};

/// Arrays of words, or nulls, that will soon be read at the rows being sorted. The counting passes load them meanwhile.
using Upcoming = std::array<const std::byte*, 3>;

/// Rows order as their words do, first word first.
class SortWords {
public:
    std::size_t word_count = 1;

    /// Whether the rows of each partition already stand in order.
    bool presorted = false;
    Upcoming upcoming = {};

    /// Writes word number `word` of each of at most `batch_rows` rows.
    virtual void encode(std::size_t word, Rows rows, Word* out) const = 0;

    /// The bits of a word in which a difference means another partition. They are its leading ones.
    [[nodiscard]] virtual Word partition_bits(std::size_t /*word*/) const { return 0; }

    /// No first word is above this.
    [[nodiscard]] virtual Word highest() const { return ~Word{0}; }

    /// Whether the words rest on a guess that a row has proved wrong. Those given so far are then of no use.
    [[nodiscard]] virtual bool missed() const { return false; }

    /// `encode`, for any number of rows.
    void encode_all(std::size_t word, Rows rows, Word* out) const {
        for (std::size_t i = 0; i < rows.count; i += batch_rows) encode(word, rows.part(i, batch_rows), out + i);
    }

protected:
    ~SortWords() = default;
};

/// Some of another's rows, numbered from 0, without the words before `first_word`.
class SomeWords final : public SortWords {
public:
    SomeWords(const SortWords& all, const Row* rows, std::size_t first_word = 0)
        : all_(all), rows_(rows), first_word_(first_word) {
        word_count = all.word_count - first_word;
        presorted = all.presorted;
    }

    void encode(std::size_t word, Rows rows, Word* out) const override {
        std::array<Row, batch_rows> room;
        for (std::size_t i = 0; i < rows.count; ++i) room[i] = rows_[rows[i]];
        all_.encode(first_word_ + word, Rows::listed(room.data(), rows.count), out);
    }

    [[nodiscard]] Word partition_bits(std::size_t word) const override {
        return all_.partition_bits(first_word_ + word);
    }

private:
    const SortWords& all_;
    const Row* rows_;
    std::size_t first_word_;
};

/// Writes `count` of `size` rows. Multiples of the golden ratio spread evenly, and fall in step with no period in the
/// data.
MULLION_COLD inline Rows sample_rows(std::size_t size, std::size_t count, Row* out) {
    for (std::size_t i = 0; i < count; ++i)
        out[i] = static_cast<Row>((i * Word{0x9e37'79b9} & 0xffff'ffff) * size >> 32);
    return Rows::listed(out, count);
}

/// The range of some words, and the bits in which they are not all alike.
struct Extent {
    Word low = ~Word{0};
    Word high = 0;
    Word any = 0;
    Word all = ~Word{0};

    void add(const Extent& other) {
        *this = {std::min(low, other.low), std::max(high, other.high), any | other.any, all & other.all};
    }

    /// The extent of the words' leading `bits`, with the rest cleared.
    [[nodiscard]] Extent within(Word bits) const { return {low & bits, high & bits, any & bits, all & bits}; }

    [[nodiscard]] Word varying() const { return low < high ? any ^ all : 0; }
};

MULLION_NOINLINE inline Extent extent_of(WordsView words, std::size_t count) {
    // Signed, since that is the comparison vectors have; and in two sets of lanes, so that neither waits for the other.
    constexpr Word sign = Word{1} << 63;
    using Lanes = std::array<std::int64_t, 4>;
    Extent extent;
    const std::size_t whole = count < 32 ? 0 : count / 8 * 8;
    if (whole > 0) {
        extent = with_wide_vectors([whole, view = WordsView{words.words, words.flip ^ sign}] {
            const auto first = static_cast<std::int64_t>(view[0]);
            const Lanes start{first, first, first, first};
            Lanes low = start, other_low = start, high = start, other_high = start, varying{};
            for (std::size_t at = 0; at < whole; at += 8) {
                in_whole_lanes<4>(4, [&](std::size_t i) {
                    const auto a = static_cast<std::int64_t>(view[at + i]);
                    const auto b = static_cast<std::int64_t>(view[at + 4 + i]);
                    low[i] = a < low[i] ? a : low[i];
                    high[i] = a > high[i] ? a : high[i];
                    other_low[i] = b < other_low[i] ? b : other_low[i];
                    other_high[i] = b > other_high[i] ? b : other_high[i];
                    varying[i] |= (a ^ first) | (b ^ first);
                });
            }
            Extent found;
            for (std::size_t i = 0; i < 4; ++i) {
                const auto bits = static_cast<Word>(varying[i]);
                found.add({static_cast<Word>(std::min(low[i], other_low[i])) ^ sign,
                           static_cast<Word>(std::max(high[i], other_high[i])) ^ sign, (view[0] ^ sign) | bits,
                           (view[0] ^ sign) & ~bits});
            }
            return found;
        });
    }
    for (std::size_t i = whole; i < count; ++i) extent.add({words[i], words[i], words[i], words[i]});
    return extent;
}

}  // namespace mullion::detail
