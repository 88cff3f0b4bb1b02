// Sorts texts by their bytes, reading each little further than it takes to tell it from the others.
#pragma once

#include <mullion/sort/sort.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>
#include <span>
#include <string_view>

namespace mullion::detail {

/// A word holds seven bytes of a text, and then their count, which tells a short text from padding.
inline constexpr std::size_t bytes_per_word = 7;

/// One sort goes no further than this into the texts. Those that still tie are sorted again, from there.
inline constexpr std::size_t most_text_words = 8;
inline constexpr std::size_t most_sorted_bytes = most_text_words * bytes_per_word;

MULLION_NOINLINE inline std::size_t common_length(std::string_view a, std::string_view b) {
    constexpr std::size_t step = 32;
    const std::size_t shorter = std::min(a.size(), b.size());
    std::size_t length = 0;
    while (length + step <= shorter && std::memcmp(&a[length], &b[length], step) == 0) length += step;
    while (length < shorter && a[length] == b[length]) ++length;
    return length;
}

/// Writes the word that begins at byte `from` of each text.
MULLION_NOINLINE inline void text_words(const std::string_view* texts, std::size_t count, std::size_t from, Word* out) {
    // Compilers make this one load.
    const auto big_endian_word = [](const char* at) {
        const auto byte = [at](int i) { return Word{static_cast<unsigned char>(at[i])} << (56 - 8 * i); };
        return byte(0) | byte(1) | byte(2) | byte(3) | byte(4) | byte(5) | byte(6) | byte(7);
    };
    for (std::size_t i = 0; i < count; ++i) prefetch_far(texts[i].data(), from);
    for (std::size_t i = 0; i < count; ++i) {
        const std::string_view text = texts[i];
        const std::size_t length = std::min(bytes_per_word, text.size() - std::min(from, text.size()));
        out[i] = length;
        if (length > 0 && from + length >= 8) {
            out[i] |= big_endian_word(text.data() + from + length - 8) << (64 - 8 * length);
            continue;
        }
        for (std::size_t at = 0; at < length; ++at)
            out[i] |= Word{static_cast<unsigned char>(text[from + at])} << (56 - 8 * at);
    }
}

/// Some rows' texts, numbered from 0, as words that begin after what all of them have in common.
class TextWords final : public SortWords {
public:
    /// There is at least one row.
    MULLION_COLD TextWords(Context& context, const Source<std::string_view>& source, Rows rows)
        : source_(source), rows_(rows) {
        std::string_view first;
        source.read(rows.part(0, 1), &first);
        shared_ = first.size();
        std::mutex lock;
        std::size_t longest = 0;
        context.for_each_share(rows.count, rows.count, [&](Context&, Interval part) {
            std::string_view prefix = first;
            std::size_t length = 0;
            Uninitialised<std::string_view, batch_rows> room;
            for (std::size_t at = part.first; at < part.last; at += batch_rows) {
                const Rows batch = rows.part(at, std::min(batch_rows, part.last - at));
                for (const std::string_view text : std::span(source.view(batch, room.data()), batch.count)) {
                    if (!text.starts_with(prefix)) prefix.remove_suffix(prefix.size() - common_length(prefix, text));
                    length = std::max(length, text.size());
                }
            }
            const std::lock_guard guard(lock);
            shared_ = std::min(shared_, prefix.size());
            longest = std::max(longest, length);
        });
        word_count = std::min((longest - shared_) / bytes_per_word + 1, most_text_words);
        cuts_texts_ = longest - shared_ >= most_sorted_bytes;
    }

    /// Whether some text fills all its words, and so may differ from one that it ties with.
    [[nodiscard]] bool cuts_texts() const { return cuts_texts_; }

    /// One text, from where its words begin.
    [[nodiscard]] std::string_view text(std::size_t number) const {
        std::string_view whole;
        source_.read(rows_.part(number, 1), &whole);
        whole.remove_prefix(shared_);
        return whole;
    }

    void encode(std::size_t word, Rows numbers, Word* out) const override {
        std::array<Row, batch_rows> rows;
        for (std::size_t i = 0; rows_.list != nullptr && i < numbers.count; ++i) rows[i] = rows_.list[numbers[i]];
        Uninitialised<std::string_view, batch_rows> room;
        text_words(
            source_.view(rows_.list != nullptr ? Rows::listed(rows.data(), numbers.count) : numbers, room.data()),
            numbers.count, shared_ + bytes_per_word * word, out);
    }

private:
    const Source<std::string_view>& source_;
    Rows rows_;  ///< A list, or a run from row 0.
    std::size_t shared_ = 0;
    bool cuts_texts_ = false;
};

/// The long texts that a sort has left in runs of ties. Each is compared with one text of its run, the *pivot*, which
/// skips any length of common bytes in one step. They then sort by where they leave the pivot, and by what follows:
///
///     text         aa  abca  abcd (the pivot)  abcx  abz  ax
///     leaves at    1   3     4                 3     2    1
///     rest         a   a                       x     z    x
class LongTies final : public SortWords {
public:
    MULLION_COLD LongTies(Context& context, const TextWords& words, Sorted& sorted)
        : sorted_(sorted), ties_(context.scratch()) {
        word_count = 1 + most_text_words;
        bool is_long = false;  // Texts that tie are all long, or none is.
        for (Row position = 0; position < sorted.places.size(); ++position) {
            if (!is_tied(position) || (sorted.marks[position] == tied && !is_long)) continue;
            is_long = add(words.text(sorted.tiles.row_at(sorted.places[position])), position);
        }
    }

    /// Puts them in order, and marks where they differ.
    MULLION_COLD void settle(Context& context) {
        while (!ties_.empty()) {
            for (std::size_t first = 0, last = 1; first < ties_.size(); ++last) {
                if (last == ties_.size() || sorted_.marks[ties_[last].position] != tied)
                    compare_with_pivot({std::exchange(first, last), last});
            }
            const Sorted order = sort_rows(context, *this, ties_.size());
            const Buffer<Tie> ties = std::exchange(ties_, Buffer<Tie>(context.scratch()));
            for (std::size_t i = 0; i < ties.size(); ++i) {
                sorted_.places[ties[i].position] = ties[order.places[i]].place;
                sorted_.marks[ties[i].position] = order.marks[i];
            }
            for (std::size_t i = 0; i < ties.size(); ++i) {
                if (is_tied(ties[i].position)) add(ties[order.places[i]].rest, ties[i].position);
            }
        }
    }

    void encode(std::size_t word, Rows rows, Word* out) const override {
        Uninitialised<std::string_view, batch_rows> texts;
        for (std::size_t i = 0; i < rows.count; ++i) {
            out[i] = ties_[rows[i]].first_word;
            texts.data()[i] = ties_[rows[i]].rest;
        }
        if (word > 0) text_words(texts.data(), rows.count, bytes_per_word * (word - 1), out);
    }

private:
    struct Tie {
        std::string_view rest;
        Row position;
        Row place;
        Word first_word = 0;  ///< Its run, and then where it leaves the pivot.
    };

    [[nodiscard]] bool is_tied(std::size_t position) const {
        const Buffer<std::uint8_t>& marks = sorted_.marks;
        return marks[position] == tied || (position + 1 < marks.size() && marks[position + 1] == tied);
    }

    /// Takes what the last sort did not see of `text`, if that filled its words.
    bool add(std::string_view text, Row position) {
        if (text.size() < most_sorted_bytes) return false;
        text.remove_prefix(most_sorted_bytes);
        ties_.push_back(Tie{text, position, sorted_.places[position]});
        return true;
    }

    void compare_with_pivot(Interval run) {
        constexpr std::uint32_t longest = 0x7fff'ffff;  // Any text would do as a pivot, so a part of one does.
        std::string_view pivot = ties_[run.first + run.size() / 2].rest;
        if (pivot.size() > longest) pivot.remove_suffix(pivot.size() - longest);
        for (Tie& tie : std::span(&ties_[run.first], run.size())) {
            const std::size_t length = common_length(tie.rest, pivot);
            tie.rest.remove_prefix(length);
            const bool after = tie.rest > std::string_view(pivot.data() + length, pivot.size() - length);
            tie.first_word = Word{run.first} << 32 | static_cast<std::uint32_t>(after ? ~length : length);
        }
    }

    Sorted& sorted_;
    Buffer<Tie> ties_;  ///< By position.
};

/// Sorts the texts of `rows`, which are a list or a run from row 0, and at least one. Its places count among them.
inline Sorted sort_texts(Context& context, const Source<std::string_view>& source, Rows rows) {
    const TextWords words(context, source, rows);
    Sorted sorted = sort_places(context, words, rows.count, context.scratch());
    if (words.cuts_texts()) LongTies(context, words, sorted).settle(context);
    return sorted;
}

}  // namespace mullion::detail
