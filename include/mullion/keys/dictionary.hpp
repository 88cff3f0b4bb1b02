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

/// Text in two words. Up to 15 bytes are all there, with their count in the top byte. So are 16, as in a UUID, unless
/// the top byte would pass for a count. Other text is *long*: it has its hash there, and a count of 16.
struct Token {
    static constexpr std::uint64_t odd = 0x9e37'79b9'7f4a'7c15;

    std::uint64_t head;
    std::uint64_t tail;

    /// Writes the token of each text. A column's texts are mostly of one kind, so each kind has a tight loop.
    static MULLION_NOINLINE void of(const std::string_view* texts, std::size_t count, Token* out) {
        std::size_t i = 0;
        const auto take = [&](std::size_t shortest, std::size_t longest, auto token) {
            for (; i < count && texts[i].size() - shortest <= longest - shortest; ++i)
                out[i] = token(texts[i].data(), texts[i].size());
        };
        // Overlapping loads cover the text without reading past it.
        const auto ends = []<class Half>(Half) {
            return [](const char* at, std::uint64_t size) {
                return Token{load<Half>(at), load<Half>(at + size - sizeof(Half)) | size << 56};
            };
        };
        while (i < count) {
            take(8, 15, [](const char* at, std::uint64_t size) {
                return Token{load<std::uint64_t>(at), last_seven(at + size) | size << 56};
            });
            take(4, 7, ends(std::uint32_t{}));
            take(2, 3, ends(std::uint16_t{}));
            take(0, 1, [](const char* at, std::uint64_t size) {
                return Token{size == 1 ? load<std::uint8_t>(at) : 0, size << 56};
            });
            take(16, 16, [](const char* at, std::size_t size) {
                // Flipped, so that ASCII and small integers of either sign are whole.
                const Token whole{load<std::uint64_t>(at), load<std::uint64_t>(at + 8) ^ std::uint64_t{0xa0} << 56};
                return whole.tail >> 56 > 16 ? whole : of_long(at, size);
            });
            take(17, std::string_view::npos, of_long);
        }
    }

    /// A different word for each text, for one that is at least as long as `Half` and less than twice.
    template <class Half>
    static MULLION_INLINE std::uint64_t in_one_word(const char* at, std::size_t size) {
        const std::uint64_t last = load<Half>(at + size - sizeof(Half));
        // The halves share a byte, whose second copy makes way for the size.
        const std::uint64_t shared =
            std::endian::native == std::endian::little ? 0xff : 0xffU << (8 * sizeof(Half) - 8);
        return load<Half>(at) << 32 | (last & ~shared) | (0x0101'0101 * size & shared);
    }

    [[nodiscard]] bool is_long() const { return tail >> 56 == 16; }

    [[nodiscard]] MULLION_INLINE std::uint64_t hash() const {
        const std::uint64_t folded = folded_product(head ^ odd, tail ^ other_odd);
        return folded ^ folded >> 32;
    }

    [[nodiscard]] MULLION_INLINE bool operator==(const Token& other) const {
        return ((head ^ other.head) | (tail ^ other.tail)) == 0;
    }

private:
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

    static MULLION_NOINLINE Token of_long(const char* text, std::size_t size) {
        const auto step = [](std::uint64_t hash, const char* at) {
            return folded_product(load<std::uint64_t>(at) ^ odd, load<std::uint64_t>(at + 8) ^ hash);
        };
        std::uint64_t hash = other_odd;
        for (std::size_t next = 0; next + 16 < size; next += 16) hash = step(hash, text + next);
        return {step(hash, text + size - 16), size | std::uint64_t{16} << 56};
    }
};

/// Open addressing. Long text must outlive the dictionary.
class Dictionary {
public:
    explicit Dictionary(Memory* memory) : slots_(memory), tokens_(memory), long_texts_(memory), recent_(memory) {}

    [[nodiscard]] std::size_t size() const { return tokens_.size(); }

    /// Writes the numbers of at most `batch_rows` texts, giving each new one the next number.
    MULLION_NOINLINE void number(const std::string_view* texts, std::size_t count, Row* out) {
        make_room(size() + count);
        const std::size_t done = size() <= recent_size / 4 && count == batch_rows ? number_short(texts, count, out) : 0;
        texts += done;
        count -= done;
        out += done;

        const std::size_t mask = slots_.size() - 1;
        const Row* table = slots_.data();
        const Token* known = tokens_.data();
        // In steps, so that no row's loads wait for another's.
        std::array<Token, batch_rows> tokens;
        Token::of(texts, count, tokens.data());
        MULLION_UNROLL
        for (std::size_t i = 0; i < count; ++i) out[i] = table[tokens[i].hash() & mask];
        for (std::size_t i = 0; slots_.size() > cached_slots && i < count; ++i)
            prefetch_far(known, out[i] * sizeof(Token));
        if (slots_.size() > cached_slots && !long_texts_.empty()) prefetch_long_texts(tokens.data(), count, out);
        for (std::size_t i = 0; i < count; ++i) {
            if (out[i] == vacant || !(known[out[i]] == tokens[i]) || tokens[i].is_long()) [[unlikely]]
                out[i] = probe(tokens[i], texts[i]);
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

    static constexpr int recent_bits = 12;
    static constexpr std::size_t recent_size = std::size_t{1} << recent_bits;

    /// A text of up to seven bytes and its length are one word, which is never 0.
    struct Recent {
        std::uint64_t word;
        Row number;
    };

    /// Numbers texts for as long as they have the first one's length, up to seven bytes, and returns how many. Codes
    /// and symbols are few and short, so one look in a small table of those met before usually settles it.
    MULLION_NOINLINE std::size_t number_short(const std::string_view* texts, std::size_t count, Row* out) {
        const std::size_t length = texts[0].size();
        if (length < 2 || length > 7) return 0;
        if (recent_.empty()) recent_ = Buffer<Recent>(recent_size, Recent{0, 0}, recent_.memory());
        const auto number = [&, table = recent_.data()]<class Half>(Half) {
            std::size_t i = 0;
            for (; i < count && texts[i].size() == length; ++i) {
                const char* bytes = texts[i].data();
                const std::uint64_t word = Token::in_one_word<Half>(bytes, length);
                Recent& recent = table[word * Token::odd >> (64 - recent_bits)];
                if (recent.word != word) [[unlikely]]
                    recent = {word, probe(texts[i])};
                out[i] = recent.number;
            }
            return i;
        };
        return length < 4 ? number(std::uint16_t{}) : number(std::uint32_t{});
    }

    /// A long text is compared with its first appearance, which may lie anywhere in the column. `numbers` come from
    /// each token's first slot, and are moved on to the first entry with that token.
    MULLION_NOINLINE void prefetch_long_texts(const Token* tokens, std::size_t count, Row* numbers) const {
        const std::size_t mask = slots_.size() - 1;
        for (std::size_t i = 0; i < count; ++i) {
            for (std::uint64_t at = tokens[i].hash(); numbers[i] != vacant && !(tokens_[numbers[i]] == tokens[i]);)
                numbers[i] = slots_[++at & mask];
            prefetch_far(long_texts_.data(), numbers[i] * sizeof(std::string_view));
        }
        for (std::size_t i = 0; i < count; ++i) {
            if (numbers[i] < long_texts_.size()) prefetch_far(long_texts_[numbers[i]].data());
        }
    }

    MULLION_NOINLINE Row probe(std::string_view text) {
        Token token{};
        Token::of(&text, 1, &token);
        return probe(token, text);
    }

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
    Buffer<Recent> recent_;
};

}  // namespace mullion::detail
