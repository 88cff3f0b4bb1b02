// Reads an Arrow stream into a table.
#pragma once

#include <mullion/arrow/api.hpp>
#include <mullion/arrow/batch_reader.hpp>
#include <mullion/arrow/batches.hpp>
#include <mullion/arrow/store.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace mullion {

namespace detail {

inline void check_row_count(std::size_t rows) {
    if (rows > max_rows) fail(ErrorCode::too_many_rows, "the Arrow stream has more rows than the limit of ", max_rows);
}

MULLION_ENTRY Table to_table(const ArrowColumn& batches) {
    TableData table{0, {}, batches.field.metadata, true};
    for (const ArrayData& batch : batches.chunks) check_row_count(table.rows += batch.length);
    for (const ArrowField& field : batches.field.children) {
        ArrowColumn column{field, {}};
        for (const ArrayData& batch : batches.chunks) {
            column.chunks.push_back(
                batch.children[table.columns.size()].slice(field.format, batch.offset, batch.length));
        }
        table.columns.push_back({field.name, AnyColumn(std::make_shared<ArrowStore>(std::move(column), table.rows),
                                                       std::make_shared<ArrowField>(field))});
    }
    return Access::make<Table>(std::move(table));
}

}  // namespace detail

MULLION_ENTRY Table import_arrow(ArrowArrayStream* stream) {
    detail::BatchReader reader(stream);
    detail::ArrowColumn batches{reader.record(), {}};
    std::size_t rows = 0;
    while (std::optional<detail::ArrayData> batch = reader.next()) {
        detail::check_row_count(rows += batch->length);
        batches.chunks.push_back(std::move(*batch));
    }
    return detail::to_table(batches);
}

}  // namespace mullion
