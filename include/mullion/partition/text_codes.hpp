// Turns a text key into small integers: any distinct numbers for a partition key, ranks by bytes for an order key.
#pragma once

#include <mullion/partition/dictionary.hpp>
#include <mullion/partition/radix_sort.hpp>

#include <algorithm>
#include <string_view>

namespace mullion::detail {

/// Distinct strings as words for the sort: seven bytes each, then a byte that tells a short string from padding.
class TextWords final : public SortWords {
public:
    explicit TextWords(const Buffer<std::string_view>& texts) : texts_(texts), shared_(texts[0].size()) {
        std::size_t longest = 0;
        for (const std::string_view text : texts) {
            longest = std::max(longest, text.size());
            shared_ = std::min(shared_, text.size());
            while (text.substr(0, shared_) != texts[0].substr(0, shared_)) {
                shared_ = static_cast<std::size_t>(std::mismatch(text.begin(), text.end(), texts[0].begin()).first -
                                                   text.begin());
            }
        }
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
    const Buffer<std::string_view>& texts_;
    std::size_t shared_;  ///< The length of the prefix that all have in common.
};

inline Codes text_codes(Context& context, const Source<std::string_view>& source, std::size_t size, bool ordered) {
    Codes codes = number_tokens(context, size, size, [&](Rows rows, Token* tokens) {
        Uninitialised<std::string_view, batch_rows> room;
        const std::string_view* texts = source.view(rows, room.data());
        for (std::size_t i = 0; i < rows.count; ++i) tokens[i] = Token::of(texts[i]);
    });
    if (!ordered) return codes;

    Buffer<std::string_view> texts(codes.count, context.scratch());
    Buffer<Row> numbers = first_rows(codes, context.scratch());
    source.read(Rows::listed(numbers.data(), codes.count), texts.data());
    const Sorted sorted = radix_sort(context, TextWords(texts), Rows::run(0, codes.count), context.scratch());
    for (Row rank = 0; rank < codes.count; ++rank) numbers[sorted.order[rank]] = rank;
    translate(context, codes, {0, size}, numbers);
    return codes;
}

}  // namespace mullion::detail
