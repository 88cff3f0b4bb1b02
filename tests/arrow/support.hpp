// What the Arrow tests share: small arrays, and ways to look at a table and its export.
#pragma once

#include <mullion/arrow.hpp>

#include "arrow/producer.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace arrow_test {

namespace ml = mullion;
using ml::detail::AnyColumn, ml::detail::Owned;
using std::int32_t, std::int64_t, std::nullopt;

template <class T>
using Values = std::vector<std::optional<T>>;

template <class T>
bool holds(const ml::Table& table, const Values<T>& expected, std::size_t index = 0) {
    return std::ranges::equal(table.column<T>(index), expected);
}

inline const AnyColumn& column(const ml::Table& table, std::size_t index = 0) {
    return ml::detail::Access::inside(table).columns[index].values;
}

inline ml::Table table_of(const AnyColumn& values) {
    return ml::detail::Access::make<ml::Table>(ml::detail::TableData{values.size(), {{"a", values}}});
}

/// The first column at `rows`, where -1 takes a null.
inline ml::Table take(const ml::Table& table, const std::vector<int64_t>& rows) {
    const auto numbers =
        ml::Table().add("row", ml::field(rows, [](int64_t row) { return row < 0 ? nullopt : std::optional(row); }));
    auto* memory = std::pmr::get_default_resource();
    return table_of(column(table).take({*column(numbers).source<int64_t>(), memory}, memory));
}

inline ml::Table keys(const ml::Table& table) {
    return table_of(column(table).sort_keys(std::pmr::get_default_resource()).at(0));
}

inline ml::Table round_trip(const ml::Table& table) {
    ArrowArrayStream stream;
    ml::export_arrow(table, &stream);
    return ml::import_arrow(&stream);
}

/// The schema and first batch of an export.
struct Export {
    explicit Export(const ml::Table& table) {
        Owned<ArrowArrayStream> stream;
        ml::export_arrow(table, &stream);
        REQUIRE(stream.get_schema(&stream, &schema) == 0);
        REQUIRE(stream.get_next(&stream, &rows) == 0);
    }

    Owned<ArrowSchema> schema;
    Owned<ArrowArray> rows;
};

template <class T>
std::vector<T> buffer(const ArrowArray& array, int index, std::size_t count) {
    const T* first = static_cast<const T*>(array.buffers[index]) + array.offset;
    return {first, first + count};
}

inline Bytes view(std::string_view text, int32_t data_buffer = 0, int32_t offset = 0) {
    Bytes row = bytes<int32_t>({static_cast<int32_t>(text.size()), 0, data_buffer, offset});
    text.copy(row.data() + 4, text.size() <= 12 ? 12 : 4);
    return row;
}

inline Bytes join(std::initializer_list<Bytes> parts) {
    Bytes all;
    for (const Bytes& part : parts) all.insert(all.end(), part.begin(), part.end());
    return all;
}

inline Array coded(std::initializer_list<std::int8_t> indices, const Values<std::string>& entries, int64_t flags = 0) {
    return {"c", std::ssize(indices), {{}, bytes(indices)}, 0, {}, {texts(entries)}, flags};
}

inline const Array numbers{"l", 3, {bits("101"), bytes<int64_t>({1, 99, 3})}};
inline const Array lists{"+l", 3, {bits("101"), bytes<int32_t>({0, 2, 2, 3})}, 0, {numbers}};

}  // namespace arrow_test
