// Turns a text key into ranks by its bytes.
#pragma once

#include <mullion/keys/codes.hpp>
#include <mullion/keys/text_sort.hpp>

#include <algorithm>
#include <string_view>

namespace mullion::detail {

/// For each of `rows`, how many distinct texts among them sort before its own.
MULLION_COLD inline Codes ranks_among(Context& context, const Source<std::string_view>& source, Rows rows) {
    const std::size_t count = rows.count;
    const Sorted sorted = sort_texts(context, source, rows);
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

MULLION_ENTRY Codes rank_texts(Context& context, const Source<std::string_view>& source, std::size_t size) {
    // Where few rows repeat a value, finding the repeats costs more than sorting them too.
    Codes codes = number_texts(context, source, size, size / 2);
    if (codes.count == 0) return ranks_among(context, source, Rows::run(0, size));

    const Buffer<Row> rows = first_rows(codes, context.scratch());
    translate(context, codes, {0, size}, ranks_among(context, source, Rows::listed(rows.data(), rows.size())).of_row);
    return codes;
}

}  // namespace mullion::detail
