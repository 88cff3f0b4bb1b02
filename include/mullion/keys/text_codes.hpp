// Turns a text key into small integers: any distinct numbers for a partition key, ranks by bytes for an order key.
#pragma once

#include <mullion/keys/codes.hpp>
#include <mullion/sort/sort.hpp>

#include <algorithm>
#include <mutex>
#include <span>
#include <string_view>

namespace mullion::detail {

/// Strings as words for the sort: seven bytes each, then a byte that tells a short string from padding.
class TextWords final : public SortWords {
public:
    /// For `rows` alone, of which there is at least one. It reads them to find what all have in common.
    MULLION_COLD TextWords(Context& context, const Source<std::string_view>& source, Rows rows) : source_(source) {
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
                    prefix = common_prefix(prefix, text);
                    length = std::max(length, text.size());
                }
            }
            const std::lock_guard guard(lock);
            shared_ = std::min(shared_, prefix.size());
            longest = std::max(longest, length);
        });
        word_count = (longest - shared_) / 7 + 1;
    }

    void encode(std::size_t word, Rows rows, Word* out) const override {
        const std::size_t from = shared_ + 7 * word;
        Uninitialised<std::string_view, batch_rows> room;
        const std::string_view* texts = source_.view(rows, room.data());
        for (std::size_t i = 0; i < rows.count; ++i) prefetch_far(texts[i].data(), from);
        for (std::size_t i = 0; i < rows.count; ++i) {
            const std::string_view text = texts[i];
            const std::size_t length = std::min<std::size_t>(7, text.size() - std::min(from, text.size()));
            out[i] = length;
            if (length > 0 && from + length >= 8) {
                out[i] |= big_endian_word(text.data() + from + length - 8) << (64 - 8 * length);
                continue;
            }
            for (std::size_t at = 0; at < length; ++at)
                out[i] |= Word{static_cast<unsigned char>(text[from + at])} << (56 - 8 * at);
        }
    }

private:
    /// Compilers make this one load.
    static Word big_endian_word(const char* at) {
        const auto byte = [at](int i) { return Word{static_cast<unsigned char>(at[i])} << (56 - 8 * i); };
        return byte(0) | byte(1) | byte(2) | byte(3) | byte(4) | byte(5) | byte(6) | byte(7);
    }

    static std::string_view common_prefix(std::string_view prefix, std::string_view text) {
        if (text.starts_with(prefix)) return prefix;
        return {prefix.begin(), std::mismatch(prefix.begin(), prefix.end(), text.begin(), text.end()).first};
    }

    const Source<std::string_view>& source_;
    std::size_t shared_ = 0;  ///< The length of the prefix that all have in common.
};

/// For each of `count` rows, how many distinct ones sort before it.
MULLION_COLD inline Codes rank_rows(Context& context, const SortWords& words, std::size_t count) {
    const Sorted sorted = sort_places(context, words, count, context.scratch());
    const std::size_t shares = context.threads_for(count);
    Buffer<std::size_t> starts(shares, context.scratch());
    context.for_each_task(shares, count, [&](Context&, std::size_t i) {
        const Interval share = share_of(count, shares, i);
        const std::uint8_t* marks = &sorted.marks[share.first];
        starts[i] = share.size() - static_cast<std::size_t>(std::count(marks, marks + share.size(), tied));
    });
    Codes ranks{Buffer<Row>(count, context.scratch())};
    for (std::size_t& start : starts) ranks.count += std::exchange(start, ranks.count);
    context.for_each_task(shares, count, [&](Context&, std::size_t i) {
        const Interval share = share_of(count, shares, i);
        for (std::size_t at = share.first, seen = starts[i]; at < share.last; ++at) {
            seen += sorted.marks[at] != tied ? 1U : 0U;
            ranks.of_row[sorted.places[at]] = static_cast<Row>(seen - 1);
        }
    });
    undo_tiles(context, sorted.tiles, reinterpret_cast<std::byte*>(ranks.of_row.data()), sizeof(Row));
    return ranks;
}

MULLION_ENTRY Codes text_codes(Context& context, const Source<std::string_view>& source, std::size_t size,
                               bool ordered) {
    // Where few rows repeat a value, finding the repeats costs more than sorting them too.
    Codes codes = number_values(context, size, ordered ? size / 2 : size,
                                [&](Rows rows, BytesRoom& room) { return source.view(rows, room.views.data()); });
    if (!ordered) return codes;
    if (codes.count == 0) return rank_rows(context, TextWords(context, source, Rows::run(0, size)), size);

    const Buffer<Row> rows = first_rows(codes, context.scratch());
    const TextWords words(context, source, Rows::listed(rows.data(), rows.size()));
    translate(context, codes, {0, size}, rank_rows(context, SomeWords(words, rows.data()), rows.size()).of_row);
    return codes;
}

}  // namespace mullion::detail
