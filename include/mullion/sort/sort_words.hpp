// What the sort sees of its rows: each one a string of 64-bit words.
#pragma once

#include <mullion/column/source.hpp>
#include <mullion/core/platform.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

namespace mullion::detail {

using Word = std::uint64_t;

/// Rows order as their words do, first word first.
class SortWords {
public:
    std::size_t word_count = 1;

    /// Whether the rows of each partition already stand in order.
    bool presorted = false;

    /// Writes word number `word` of each of at most `batch_rows` rows.
    virtual void encode(std::size_t word, Rows rows, Word* out) const = 0;

    /// The bits of a word in which a difference means another partition. They are its leading ones.
    [[nodiscard]] virtual Word partition_bits(std::size_t /*word*/) const { return 0; }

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

MULLION_NOINLINE inline Extent extent_of(const Word* words, std::size_t count) {
    return with_wide_vectors([=] {
        // Signed, since that is the comparison vectors have.
        constexpr Word sign = Word{1} << 63;
        std::int64_t low = std::numeric_limits<std::int64_t>::max();
        std::int64_t high = std::numeric_limits<std::int64_t>::min();
        Word any = 0;
        Word all = ~Word{0};
        const auto add = [&](std::size_t i) {
            const auto value = static_cast<std::int64_t>(words[i] ^ sign);
            low = value < low ? value : low;
            high = value > high ? value : high;
            any |= words[i];
            all &= words[i];
        };
        in_whole_lanes<128>(count, add);
        for (std::size_t i = count / 128 * 128; i < count; ++i) add(i);
        return Extent{static_cast<Word>(low) ^ sign, static_cast<Word>(high) ^ sign, any, all};
    });
}

}  // namespace mullion::detail
