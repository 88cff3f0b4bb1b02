// Lays out the lists of a window function as an Arrow list array, in which no two rows can share their values.
#pragma once

#include <mullion/algorithms/list_limits.hpp>
#include <mullion/arrow/encode.hpp>
#include <mullion/table/list_store.hpp>

#include <cstdint>
#include <string_view>
#include <utility>

namespace mullion::detail {

/// The values of all the lists, end to end. If there are none it is one null, so that an array of them can be made.
inline AnyColumn flattened(const ListStore& store, std::string_view name) {
    Memory* memory = arrow_memory();
    std::uint64_t count = 0;
    for (const ListStore::List& list : store.lists) count += list.size();
    check_list_size(name, count, 0);
    if (count == 0) return store.values.take(TakenRows(NullSource<std::int64_t>(1), memory), memory);

    Buffer<Row> rows(memory);
    rows.reserve(static_cast<std::size_t>(count));
    for (const ListStore::List& list : store.lists) {
        for (const std::int64_t row : list) rows.push_back(static_cast<Row>(row));
    }
    if (store.values.type().kind == TypeKind::text && store.values.type().dictionary == DictionaryKind::none) {
        std::uint64_t bytes = 0;
        for_each_cell(
            *store.values.source<std::string_view>(), Rows::listed(rows.data(), rows.size()),
            [&](std::size_t, std::string_view text, bool) { check_list_size(name, 0, bytes += text.size()); });
    }
    return store.values.take(TakenRows(rows, memory), memory);
}

/// `values` is what `flattened` gave, as one chunk of Arrow.
inline ArrowColumn encode_lists(const ListStore& store, ArrowColumn values) {
    ArrowColumn column{ArrowField("+l"), {}};
    values.field.name = "item";
    column.field.children.push_back(std::move(values.field));
    column.field.children.back().allow_nulls();
    if (store.size == 0) return column;

    ArrayBuilder out(store.size);
    std::uint8_t* valid = out.add_bits(true);
    auto* offsets = out.add<std::int32_t>(store.size + 1);
    offsets[0] = 0;
    for (std::size_t row = 0; row < store.size; ++row) {
        set_bit(valid, row, store.validity()[row]);
        offsets[row + 1] = offsets[row] + static_cast<std::int32_t>(store.lists[row].size());
    }
    ArrayData& items = out.array.children.emplace_back(std::move(values.chunks.front()));
    if (offsets[store.size] == 0) {
        items.length = 0;
        items.null_count = 0;
    }
    out.array.count_nulls(column.field.format);
    column.chunks.push_back(std::move(out.array));
    return column;
}

}  // namespace mullion::detail
