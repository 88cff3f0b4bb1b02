// pandas and Spark describe a table in its schema's metadata, and believe their notes over the data. This drops the
// notes that may no longer be true.
#pragma once

#include <mullion/arrow/metadata.hpp>
#include <mullion/table/table.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace mullion::detail {

/// pandas' JSON is only searched, so a doubt counts against it. It keeps the labels of rows there as a "range", the
/// type of each column under its name, and one type for all the names.
inline bool pandas_notes_hold(std::string_view notes, const TableData& table) {
    constexpr std::size_t absent = std::string_view::npos;
    if (table.rows_picked && notes.find("\"range\"") != absent) return false;
    std::string_view levels = notes.substr(std::min(notes.find("\"column_indexes\""), notes.size()));
    levels = levels.substr(0, levels.find(']'));
    const std::size_t level = levels.find("pandas_type");
    const bool names_are_text =
        level == absent || (level == levels.rfind("pandas_type") && levels.find("\"unicode\"") != absent);
    return std::ranges::all_of(table.columns, [&](const TableColumn& column) {
        if (const ArrowField* imported = column.values.field(); imported && imported->name == column.name) return true;
        const bool escaped =
            std::ranges::any_of(column.name, [](char c) { return c < ' ' || c > '~' || c == '"' || c == '\\'; });
        return names_are_text && notes.find(escaped ? "\\" : '"' + column.name + '"') == absent;
    });
}

inline std::string true_metadata(const TableData& table) {
    if (table.as_imported || table.metadata.empty()) return table.metadata;
    std::int32_t count = 0;
    std::string kept(sizeof(count), '\0');
    const ArrowMetadata all(table.metadata.data());
    for (const auto& [key, encoded] : all.entries) {
        if (key == "org.apache.spark.sql.parquet.row.metadata") continue;
        if (key == "pandas" && !pandas_notes_hold(encoded, table)) continue;
        kept += encoded;
        ++count;
    }
    std::memcpy(kept.data(), &count, sizeof(count));
    return count > 0 ? kept : std::string();
}

}  // namespace mullion::detail
