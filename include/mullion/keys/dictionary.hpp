// Numbers distinct values, text or integers, in the order they first appear.
#pragma once

#include <mullion/core/int128.hpp>
#include <mullion/keys/key.hpp>

#include <array>
#include <bit>
#include <cstring>
#include <string_view>

namespace mullion::detail {

/// A value in two words. An integer or short text is all there; longer text is its hash and its address.
struct Token {
    static constexpr std::size_t longest_inline = 16;

    std::uint64_t head;
    std::uint64_t tail;
    std::size_t length;

    static Token of(std::uint64_t word) { return {word, 0, 0}; }

    /// Overlapping loads cover the text without reading past it.
    static MULLION_INLINE Token of(std::string_view text) {
        const char* at = text.data();
        const std::size_t size = text.size();
        if (size > longest_inline) return {hash_long(text), reinterpret_cast<std::uintptr_t>(at), size};
        if (size >= 8) return {load<std::uint64_t>(at), load<std::uint64_t>(at + size - 8), size};
        if (size >= 4) return {load<std::uint32_t>(at), load<std::uint32_t>(at + size - 4), size};
        if (size >= 2) return {load<std::uint16_t>(at), load<std::uint16_t>(at + size - 2), size};
        return {size == 1 ? load<std::uint8_t>(at) : 0, 0, size};
    }

    [[nodiscard]] MULLION_INLINE std::uint32_t hash() const {
        const std::uint64_t folded =
            folded_product(head ^ odd, (length <= longest_inline ? tail : 0) ^ (other_odd + length));
        return static_cast<std::uint32_t>(folded * odd >> 32);
    }

    /// Equal without a look at long text.
    [[nodiscard]] MULLION_INLINE bool identical(const Token& other) const {
        return ((head ^ other.head) | (tail ^ other.tail) | (length ^ other.length)) == 0;
    }

    MULLION_INLINE bool operator==(const Token& other) const {
        if (((head ^ other.head) | (length ^ other.length)) != 0) return false;
        return tail == other.tail || (length > longest_inline && std::memcmp(address(), other.address(), length) == 0);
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

    static std::uint64_t mix(std::uint64_t word) {
        word *= odd;
        return word ^ word >> 32;
    }

    static MULLION_NOINLINE std::uint64_t hash_long(std::string_view text) {
        std::uint64_t even_words = 0;
        std::uint64_t odd_words = 1;
        for (std::size_t next = 0; next < text.size(); next += 16) {
            const char* at = text.data() + std::min(next, text.size() - 16);
            even_words = mix(even_words ^ load<std::uint64_t>(at));
            odd_words = mix(odd_words ^ load<std::uint64_t>(at + 8));
        }
        return mix(even_words) + odd_words;
    }

    [[nodiscard]] const void* address() const {
        return reinterpret_cast<const void*>(static_cast<std::uintptr_t>(tail));  // NOLINT(performance-no-int-to-ptr)
    }
};

/// An open-addressing hash table from tokens to their numbers.
class Dictionary {
public:
    explicit Dictionary(Memory* memory) : slots_(memory), tokens_(memory) {}

    [[nodiscard]] const Buffer<Token>& tokens() const { return tokens_; }

    /// Writes the numbers of at most `batch_rows` tokens, giving each new one the next number.
    MULLION_NOINLINE void number(const Token* tokens, std::size_t count, Row* out) {
        make_room(tokens_.size() + count);
        const auto mask = static_cast<Slot>(slots_.size() - 1);
        const Slot* slots = slots_.data();
        const Token* known = tokens_.data();
        if (slots_.size() > cached_slots) {
            for (std::size_t i = 0; i < count; ++i) prefetch_far(slots + (tokens[i].hash() & mask));
        }
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint32_t hash = tokens[i].hash();
            const Slot first = slots[hash & mask] ^ (hash & ~mask);
            out[i] = first < mask && known[first].identical(tokens[i]) ? first : probe(tokens[i], hash);
        }
    }

    /// Calls `visit(i, number)` for each of at most `batch_rows` tokens that has a number. The table is not empty.
    template <class Visit>
    void find(const Token* tokens, std::size_t count, Visit visit) const {
        const auto mask = static_cast<Slot>(slots_.size() - 1);
        for (std::size_t i = 0; i < count; ++i) prefetch_far(&slots_[tokens[i].hash() & mask]);
        for (std::size_t i = 0; i < count; ++i) {
            const Slot slot = slots_[place_of(tokens[i], tokens[i].hash())];
            if (slot != vacant) visit(i, slot & mask);
        }
    }

private:
    /// A token's number in as many bits as pick a slot, and the rest of its hash above them.
    using Slot = std::uint32_t;
    static constexpr Slot vacant = ~Slot{0};
    static constexpr std::size_t cached_slots = 65536;

    /// The slot that holds `token`, or the vacant one where it belongs.
    [[nodiscard]] MULLION_INLINE Slot place_of(const Token& token, std::uint32_t hash) const {
        const auto mask = static_cast<Slot>(slots_.size() - 1);
        const Slot tag = hash & ~mask;
        Slot at = hash & mask;
        while (slots_[at] != vacant && ((slots_[at] ^ tag) > mask || tokens_[slots_[at] & mask] != token))
            at = (at + 1) & mask;
        return at;
    }

    MULLION_NOINLINE Row probe(const Token& token, std::uint32_t hash) {
        const auto mask = static_cast<Slot>(slots_.size() - 1);
        const Slot at = place_of(token, hash);
        if (slots_[at] == vacant) {
            slots_[at] = (hash & ~mask) | static_cast<Slot>(tokens_.size());
            tokens_.push_back(token);
        }
        return slots_[at] & mask;
    }

    /// A table that fits the cache is kept sparse, since each second probe is a mispredicted branch.
    void make_room(std::size_t count) {
        const std::size_t wanted = std::max(2 * count, std::min(16 * tokens_.size(), cached_slots));
        if (wanted <= slots_.size()) return;
        slots_ = Buffer<Slot>(std::bit_ceil(wanted), vacant, slots_.memory());
        tokens_.reserve(slots_.size() / 2);  // So that they stay put while a batch is numbered.
        const auto mask = static_cast<Slot>(slots_.size() - 1);
        for (std::size_t number = 0; number < tokens_.size(); ++number) {
            prefetch_far(&slots_[tokens_[std::min(number + 32, tokens_.size() - 1)].hash() & mask]);
            const std::uint32_t hash = tokens_[number].hash();
            Slot at = hash & mask;
            while (slots_[at] != vacant) at = (at + 1) & mask;
            slots_[at] = (hash & ~mask) | static_cast<Slot>(number);
        }
    }

    Buffer<Slot> slots_;
    Buffer<Token> tokens_;
};

/// Replaces the code of each of `rows` by its entry in `table`.
inline void translate(Context& context, Codes& codes, Interval rows, const Buffer<Row>& table) {
    context.for_each_part(rows, context.tuning.piece_rows, [&](Context&, Interval part) {
        for (std::size_t row = part.first; row < part.last; ++row) codes.of_row[row] = table[codes.of_row[row]];
    });
}

/// The first row with each code, where they are numbered by first appearance.
inline Buffer<Row> first_rows(const Codes& codes, Memory* memory) {
    Buffer<Row> rows(codes.count, memory);
    for (Row row = 0, seen = 0; seen < codes.count; ++row) {
        if (codes.of_row[row] == seen) rows[seen++] = row;
    }
    return rows;
}

/// Continues the first share's numbering through the later ones, each of which was numbered by its own dictionary.
/// Those are only read, so that all threads can search them at once.
inline void unite_shares(Context& context, const Buffer<Dictionary>& found, Codes& codes) {
    constexpr Row unseen = ~Row{0};
    Buffer<Buffer<Row>> united(found.size(), context.scratch());
    for (std::size_t share = 1; share < found.size(); ++share) {
        const Buffer<Token>& tokens = found[share].tokens();
        Buffer<Row>& numbers = united[share] = Buffer<Row>(tokens.size(), unseen, context.scratch());
        context.for_each_part({0, tokens.size()}, batch_rows, [&](Context&, Interval part) {
            for (std::size_t earlier = 0; earlier < share; ++earlier) {
                found[earlier].find(&tokens[part.first], part.size(), [&](std::size_t i, Row number) {
                    numbers[part.first + i] = earlier == 0 ? number : united[earlier][number];
                });
            }
        });
        for (Row& number : numbers) {
            if (number == unseen) number = static_cast<Row>(codes.count++);
        }
        translate(context, codes, share_of(codes.of_row.size(), found.size(), share), numbers);
    }
}

/// Numbers the tokens of `size` rows by first appearance, whatever the thread count. Gives up, with a count of 0, on
/// finding more than `limit` distinct tokens.
inline Codes number_tokens(Context& context, std::size_t size, std::size_t limit,
                           FunctionRef<void(Rows, Token*)> read) {
    const std::size_t shares = context.threads_for(size);
    Codes codes{Buffer<Row>(size, context.scratch())};
    Buffer<Dictionary> found(context.scratch());
    found.reserve(shares);
    for (std::size_t i = 0; i < shares; ++i)
        found.push_back(Dictionary(shares > 1 ? context.shared_scratch() : context.scratch()));

    context.for_each_task(shares, size, [&](Context&, std::size_t i) {
        const Interval share = share_of(size, shares, i);
        std::array<Token, batch_rows> tokens;
        for (std::size_t row = share.first; row < share.last && found[i].tokens().size() <= limit; row += batch_rows) {
            const Rows batch = Rows::run(0, share.last).part(row, batch_rows);
            read(batch, tokens.data());
            found[i].number(tokens.data(), batch.count, &codes.of_row[row]);
        }
    });
    for (const Dictionary& share : found) {
        if (share.tokens().size() > limit) return {};
    }
    codes.count = found[0].tokens().size();
    if (shares > 1) unite_shares(context, found, codes);
    return codes.count <= limit ? std::move(codes) : Codes();
}

}  // namespace mullion::detail
