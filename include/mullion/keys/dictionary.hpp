// A hash table that numbers distinct strings of bytes in the order they first appear.
#pragma once

#include <mullion/column/source.hpp>
#include <mullion/core/buffer.hpp>
#include <mullion/core/int128.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace mullion::detail {

/// Text in two words. Up to 15 bytes are all there, with their count in the top byte; longer text is its hash.
struct Token {
    static constexpr std::size_t longest_whole = 15;

    std::uint64_t head;
    std::uint64_t tail;

    /// Overlapping loads cover the text without reading past it.
    static MULLION_INLINE Token of(std::string_view text) {
        const char* at = text.data();
        const std::size_t size = text.size();
        const std::uint64_t count = std::uint64_t{size} << 56;
        if (size > longest_whole) return {hash_long(text), size | std::uint64_t{1} << 63};
        if (size >= 8) return {load<std::uint64_t>(at), last_seven(at + size) | count};
        if (size >= 4) return {load<std::uint32_t>(at), load<std::uint32_t>(at + size - 4) | count};
        if (size >= 2) return {load<std::uint16_t>(at), load<std::uint16_t>(at + size - 2) | count};
        return {size == 1 ? load<std::uint8_t>(at) : 0, count};
    }

    [[nodiscard]] bool is_long() const { return tail >> 63 != 0; }

    [[nodiscard]] MULLION_INLINE std::uint64_t hash() const {
        const std::uint64_t folded = folded_product(head ^ odd, tail ^ other_odd);
        return folded ^ folded >> 32;
    }

    [[nodiscard]] MULLION_INLINE bool operator==(const Token& other) const {
        return ((head ^ other.head) | (tail ^ other.tail)) == 0;
    }

private:
    static constexpr std::uint64_t odd = 0x9e37'79b9'7f4a'7c15;
    static constexpr std::uint64_t other_odd = 0xbf58'476d'1ce4'e5b9;

    template <class Word>
    static std::uint64_t load(const char* at) {
        Word word;
        std::memcpy(&word, at, sizeof word);
        return word;
    }

    static std::uint64_t last_seven(const char* end) {
        const std::uint64_t eight = load<std::uint64_t>(end - 8);
        return std::endian::native == std::endian::little ? eight >> 8 : eight << 8 >> 8;
    }

    static MULLION_NOINLINE std::uint64_t hash_long(std::string_view text) {
        const auto step = [](std::uint64_t hash, const char* at) {
            return folded_product(load<std::uint64_t>(at) ^ odd, load<std::uint64_t>(at + 8) ^ hash);
        };
        std::uint64_t hash = other_odd;
        for (std::size_t next = 0; next + 16 < text.size(); next += 16) hash = step(hash, text.data() + next);
        return step(hash, text.data() + text.size() - 16);
    }
};

/// Open addressing. Long text must outlive the dictionary.
class Dictionary {
public:
    explicit Dictionary(Memory* memory) : slots_(memory), tokens_(memory), long_texts_(memory) {}

    [[nodiscard]] std::size_t size() const { return tokens_.size(); }

    /// Writes the numbers of at most `batch_rows` texts, giving each new one the next number.
    MULLION_NOINLINE void number(const std::string_view* texts, std::size_t count, Row* out) {
        make_room(size() + count);
        const std::size_t mask = slots_.size() - 1;
        const Row* slots = slots_.data();
        const Token* known = tokens_.data();
        if (slots_.size() > cached_slots) {
            // Each step starts all its loads before the next one needs them.
            std::array<Token, batch_rows> tokens;
            for (std::size_t i = 0; i < count; ++i)
                prefetch_far(slots + ((tokens[i] = Token::of(texts[i])).hash() & mask));
            for (std::size_t i = 0; i < count; ++i) prefetch_far(known, slots[tokens[i].hash() & mask] * sizeof(Token));
            for (std::size_t i = 0; i < count; ++i) out[i] = probe(tokens[i], texts[i]);
            return;
        }
        for (std::size_t i = 0; i < count; ++i) {
            const Token token = Token::of(texts[i]);
            const Row first = slots[token.hash() & mask];
            const bool found = first != vacant && known[first] == token && !token.is_long();
            out[i] = found ? first : probe(token, texts[i]);
        }
    }

    /// Numbers all that `other` holds, in its order, and returns those numbers.
    [[nodiscard]] Buffer<Row> take_in(const Dictionary& other) {
        Buffer<Row> numbers(other.size(), slots_.memory());
        for (std::size_t i = 0; i < other.size(); ++i) {
            make_room(size() + 1);
            numbers[i] = probe(other.tokens_[i], i < other.long_texts_.size() ? other.long_texts_[i] : "");
        }
        return numbers;
    }

private:
    static constexpr Row vacant = ~Row{0};
    static constexpr std::size_t cached_slots = 65536;

    /// `text` is read only if it is long.
    MULLION_NOINLINE Row probe(Token token, std::string_view text) {
        const bool is_long = token.is_long();
        const std::size_t mask = slots_.size() - 1;
        std::size_t at = token.hash() & mask;
        for (; slots_[at] != vacant; at = (at + 1) & mask) {
            if (tokens_[slots_[at]] == token && (!is_long || long_texts_[slots_[at]] == text)) return slots_[at];
        }
        tokens_.push_back(token);
        while (is_long && long_texts_.size() < size()) long_texts_.push_back(text);
        return slots_[at] = static_cast<Row>(size() - 1);
    }

    /// A table that fits the cache is kept sparse, since each second probe is a mispredicted branch.
    MULLION_NOINLINE void make_room(std::size_t count) {
        const std::size_t wanted = std::max(2 * count, std::min(16 * size(), cached_slots));
        if (wanted <= slots_.size()) return;
        slots_ = Buffer<Row>(std::bit_ceil(wanted), vacant, slots_.memory());
        tokens_.reserve(slots_.size() / 2);  // So that they stay put while a batch is numbered.
        const std::size_t mask = slots_.size() - 1;
        for (std::size_t number = 0; number < size(); ++number) {
            std::size_t at = tokens_[number].hash() & mask;
            while (slots_[at] != vacant) at = (at + 1) & mask;
            slots_[at] = static_cast<Row>(number);
        }
    }

    Buffer<Row> slots_;
    Buffer<Token> tokens_;
    Buffer<std::string_view> long_texts_;  ///< By number, up to the last long one.
};

}  // namespace mullion::detail
