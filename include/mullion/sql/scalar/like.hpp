// LIKE, with no backtracking.
#pragma once

#include <mullion/sql/scalar/text.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace mullion::detail::sql {

/// A pattern is pieces with `%` between them. The first must start the text and the last end it. Each other is taken
/// where it first occurs, which leaves the most room for the rest, so the text is read once.
class LikePattern {
public:
    /// False if the escape character stands before anything but `%`, `_` or itself.
    MULLION_NOINLINE bool read(std::string_view pattern, std::string_view escape) {
        bytes_.clear();
        wild_.clear();
        ends_.clear();
        while (!pattern.empty()) {
            const bool escaped = pattern.starts_with(escape);
            if (escaped) pattern.remove_prefix(escape.size());
            const std::string_view next = pattern.substr(0, skip_characters(pattern, 0, 1));
            pattern.remove_prefix(next.size());
            if (escaped && next != "%" && next != "_" && next != escape) return false;
            if (!escaped && next == "%") {
                if (ends_.empty() || ends_.back() != bytes_.size()) ends_.push_back(bytes_.size());
            } else {
                bytes_ += next;
                wild_.append(next.size(), !escaped && next == "_" ? '\1' : '\0');
            }
        }
        ends_.push_back(bytes_.size());
        return true;
    }

    [[nodiscard]] bool matches(std::string_view text) const {
        std::size_t at = match_at(piece(0), text, 0);
        if (at == none || ends_.size() == 1) return at == text.size();
        for (std::size_t i = 1; i + 1 < ends_.size() && at != none; ++i) at = find(piece(i), text, at);
        return at != none && ends_with(piece(ends_.size() - 1), text.substr(at));
    }

private:
    static constexpr std::size_t none = std::string_view::npos;

    struct Piece {
        std::string_view bytes;
        std::string_view wild;  ///< 1 for a `_`, and 0 for a byte that stands for itself.
    };

    [[nodiscard]] Piece piece(std::size_t index) const {
        const std::size_t begin = index == 0 ? 0 : ends_[index - 1];
        return {{bytes_.data() + begin, ends_[index] - begin}, {wild_.data() + begin, ends_[index] - begin}};
    }

    /// Where the piece ends if it starts at `at`.
    static std::size_t match_at(Piece piece, std::string_view text, std::size_t at) {
        for (std::size_t i = 0; i < piece.bytes.size(); ++i) {
            if (at == text.size() || (piece.wild[i] == 0 && text[at] != piece.bytes[i])) return none;
            at = piece.wild[i] != 0 ? skip_characters(text, at, 1) : at + 1;
        }
        return at;
    }

    static bool ends_with(Piece piece, std::string_view text) {
        std::size_t at = text.size();
        for (std::size_t i = piece.bytes.size(); i-- > 0;) {
            if (at == 0 || (piece.wild[i] == 0 && text[at - 1] != piece.bytes[i])) return false;
            at = piece.wild[i] != 0 ? previous_character(text, at) : at - 1;
        }
        return true;
    }

    /// Where the piece's first occurrence from `at` ends.
    static std::size_t find(Piece piece, std::string_view text, std::size_t at) {
        constexpr std::size_t longest_tried_everywhere = 32;
        if (text.size() - at < piece.bytes.size()) return none;
        if (piece.bytes.size() > longest_tried_everywhere) {
            return piece.wild.find('\1') == none ? find_plain(piece.bytes, text, at) : find_wild(piece, text, at);
        }
        for (; at < text.size(); at = skip_characters(text, at, 1)) {
            if (piece.wild[0] == 0) at = text.find(piece.bytes[0], at);
            if (at == none) break;
            if (const std::size_t end = match_at(piece, text, at); end != none) return end;
        }
        return none;
    }

    /// Knuth, Morris and Pratt's search.
    MULLION_NOINLINE static std::size_t find_plain(std::string_view word, std::string_view text, std::size_t at) {
        std::vector<std::size_t> border(word.size());  // The longest start of `word` that also ends at each byte.
        const auto advance = [&](std::size_t matched, char next) {
            while (matched > 0 && word[matched] != next) matched = border[matched - 1];
            return matched + (word[matched] == next ? 1 : 0);
        };
        for (std::size_t i = 1; i < word.size(); ++i) border[i] = advance(border[i - 1], word[i]);
        for (std::size_t matched = 0; at < text.size();) {
            matched = advance(matched, text[at++]);
            if (matched == word.size()) return at;
        }
        return none;
    }

    /// Shift-and: bit `i` of `live` says that the piece's first `i + 1` bytes end here. A `_` takes the first byte of a
    /// character, and stays live through the others. Each byte of text costs a 64th of the piece's length.
    MULLION_NOINLINE static std::size_t find_wild(Piece piece, std::string_view text, std::size_t at) {
        const std::size_t last = piece.bytes.size() - 1;
        const std::size_t words = last / 64 + 1;
        std::vector<std::uint64_t> room(258 * words);  // For each byte the places that are it, then `wild` and `live`.
        std::uint64_t* wild = &room[256 * words];
        std::uint64_t* live = wild + words;
        for (std::size_t i = 0; i <= last; ++i) {
            const std::size_t row = piece.wild[i] != 0 ? 256 : static_cast<unsigned char>(piece.bytes[i]);
            room[row * words + i / 64] |= std::uint64_t{1} << (i % 64);
        }
        for (std::size_t start = at; at < text.size(); ++at) {
            const std::uint64_t* same = &room[static_cast<unsigned char>(text[at]) * words];
            const std::uint64_t inside = continues_character(text[at]) ? ~std::uint64_t{0} : 0;
            std::uint64_t carry = 1;
            for (std::size_t w = 0, reach = std::min(words, (at - start) / 64 + 1); w < reach; ++w) {
                const std::uint64_t moved = live[w] << 1 | std::exchange(carry, live[w] >> 63);
                live[w] = (moved & (same[w] | (wild[w] & ~inside))) | (live[w] & wild[w] & inside);
            }
            if ((live[words - 1] >> (last % 64) & 1) != 0) return skip_characters(text, at, 1);
        }
        return none;
    }

    std::string bytes_;  ///< The pattern without its `%` and its escapes.
    std::string wild_;
    std::vector<std::size_t> ends_;  ///< Of each piece.
};

/// The operands are the text, the pattern and a constant escape character. A constant pattern is read once a batch.
inline void match_patterns(Batch& batch) {
    const auto* texts = batch.operands[0].as<std::string_view>();
    const auto* patterns = batch.operands[1].as<std::string_view>();
    LikePattern pattern;
    const std::string_view* known = nullptr;
    bool well_formed = false;
    for (std::size_t i = 0; i < batch.count; ++i) {
        batch.out<bool>()[i] = false;
        if (batch.valid != nullptr && batch.valid[i] == 0) continue;
        if (known == nullptr || known->data() != patterns[i].data() || known->size() != patterns[i].size()) {
            known = &patterns[i];
            well_formed = pattern.read(patterns[i], batch.operands[2].as<std::string_view>()[i]);
        }
        if (!well_formed) batch.reject(i);
        batch.out<bool>()[i] = well_formed && pattern.matches(texts[i]);
    }
}

inline Kernel like_kernel() {
    return as_costly(make_kernel(LogicalType::boolean(), {CellKind::text, CellKind::text, CellKind::text},
                                 match_patterns, Fault::bad_escape));
}

}  // namespace mullion::detail::sql
