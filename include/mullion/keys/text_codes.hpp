// Turns a text key into small integers: any distinct numbers for a partition key, ranks by bytes for an order key.
#pragma once

#include <mullion/keys/dictionary.hpp>
#include <mullion/keys/source_key.hpp>
#include <mullion/sort/sort.hpp>

#include <algorithm>
#include <mutex>
#include <string_view>

namespace mullion::detail {

/// Distinct strings as words for the sort: seven bytes each, then a byte that tells a short string from padding.
class TextWords final : public SortWords {
public:
    /// Reads the text of `rows`, of which there is at least one.
    TextWords(Context& context, const Source<std::string_view>& source, Rows rows)
        : texts_(rows.count, context.scratch()) {
        std::string_view first;
        source.read(rows.part(0, 1), &first);
        shared_ = first.size();
        std::mutex lock;
        std::size_t longest = 0;
        context.for_each_part({0, rows.count}, context.tuning.piece_rows, [&](Context&, Interval part) {
            source.read(rows.part(part.first, part.size()), &texts_[part.first]);
            std::string_view prefix = first;
            std::size_t length = 0;
            for (std::size_t i = part.first; i < part.last; ++i) {
                prefix = common_prefix(prefix, texts_[i]);
                length = std::max(length, texts_[i].size());
            }
            const std::lock_guard guard(lock);
            shared_ = std::min(shared_, prefix.size());
            longest = std::max(longest, length);
        });
        word_count = (longest - shared_) / 7 + 1;
    }

    void encode(std::size_t word, Rows rows, Word* out) const override {
        const std::size_t from = shared_ + 7 * word;
        for (std::size_t i = 0; i < rows.count; ++i) {
            const std::string_view text = texts_[rows[i]];
            const std::size_t length = std::min<std::size_t>(7, text.size() - std::min(from, text.size()));
            out[i] = length;
            for (std::size_t at = 0; at < length; ++at)
                out[i] |= Word{static_cast<unsigned char>(text[from + at])} << (56 - 8 * at);
        }
    }

private:
    static std::string_view common_prefix(std::string_view prefix, std::string_view text) {
        if (text.starts_with(prefix)) return prefix;
        return {prefix.begin(), std::mismatch(prefix.begin(), prefix.end(), text.begin(), text.end()).first};
    }

    Buffer<std::string_view> texts_;
    std::size_t shared_ = 0;  ///< The length of the prefix that all have in common.
};

MULLION_ENTRY Codes text_codes(Context& context, const Source<std::string_view>& source, std::size_t size,
                               bool ordered) {
    Codes codes = number_tokens(context, size, size, [&](Rows rows, Token* tokens) {
        Uninitialised<std::string_view, batch_rows> room;
        const std::string_view* texts = source.view(rows, room.data());
        for (std::size_t i = 0; i < rows.count; ++i) tokens[i] = Token::of(texts[i]);
    });
    if (!ordered) return codes;

    Buffer<Row> numbers = first_rows(codes, context.scratch());
    const TextWords words(context, source, Rows::listed(numbers.data(), codes.count));
    const Sorted sorted = sort_rows(context, words, codes.count);
    context.for_each_part({0, codes.count}, context.tuning.piece_rows, [&](Context&, Interval ranks) {
        for (std::size_t rank = ranks.first; rank < ranks.last; ++rank)
            numbers[sorted.places[rank]] = static_cast<Row>(rank);
    });
    translate(context, codes, {0, size}, numbers);
    return codes;
}

}  // namespace mullion::detail
