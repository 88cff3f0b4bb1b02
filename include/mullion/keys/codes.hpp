// Small integers that stand for a key's distinct values, and the ways into the code that finds them.
#pragma once

#include <mullion/column/source.hpp>
#include <mullion/core/context.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace mullion::detail {

/// A key's distinct values numbered from 0. A null row has any of the numbers.
struct Codes {
    Buffer<Row> of_row;
    std::size_t count = 0;
};

/// Where one batch of values may be put, for as long as it is looked at.
struct BytesRoom {
    Uninitialised<std::string_view, batch_rows> views;
    std::array<std::uint64_t, batch_rows> words;
};

/// Gives the bytes of at most `batch_rows` values. Only those of up to eight bytes may lie in the room itself.
using ReadBytes = FunctionRef<const std::string_view*(Rows, BytesRoom&)>;

/// Numbers the values of `size` rows by first appearance. Gives up, with a count of 0, if there are or seem to be more
/// than `limit` distinct ones. Neither depends on the thread count.
Codes number_values(Context& context, std::size_t size, std::size_t limit, ReadBytes read);

/// The same for text.
inline Codes number_texts(Context& context, const Source<std::string_view>& source, std::size_t size,
                          std::size_t limit) {
    return number_values(context, size, limit,
                         [&](Rows rows, BytesRoom& room) { return source.view(rows, room.views.data()); });
}

/// Numbers text in the order of its bytes.
Codes rank_texts(Context& context, const Source<std::string_view>& source, std::size_t size);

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

}  // namespace mullion::detail
