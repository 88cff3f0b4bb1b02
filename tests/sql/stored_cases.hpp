// Reads the stored cases, whose answers come from other engines, and compares a result with one.
#pragma once

#include "sql/case_table.hpp"

#ifndef MULLION_TESTS_LACK_ZONES
#include <date/tz.h>
#endif
#include <mullion/table/list_store.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace sql_test {

/// One value of a result. Dates are in days and timestamps in microseconds.
struct Found {
    Json value;
    ml::detail::TypeKind kind;
};

inline std::vector<Found> values_of(const ml::detail::AnyColumn& values) {
    using namespace ml::detail;
    const LogicalType& type = values.type();
    std::vector<Found> all(values.size(), Found{nullptr, type.kind});
    if (const ListStore* store = values.store().computed_lists()) {
        const std::vector<Found> items = values_of(store->values);
        for (std::size_t row = 0; row < all.size(); ++row) {
            if (store->validity()[row]) all[row] = {Json::array(), store->values.type().kind};
            for (const std::int64_t item : store->lists[row])
                all[row].value.push_back(items[static_cast<std::size_t>(item)].value);
        }
        return all;
    }
    visit_cell(type, [&]<class Cell>(Cell) {
        for_each_cell(*values.source<Cell>(), [&](std::size_t row, Cell cell, bool valid) {
            if (!valid) return;
            if constexpr (cell_kind<Cell> == CellKind::decimal) {
                all[row].value = decimal_text(cell, type.scale);
            } else if constexpr (cell_kind<Cell> == CellKind::int64) {
                const bool timed = type.kind == TypeKind::timestamp;
                all[row].value = timed ? convert_ticks(cell, nanoseconds_in(type.unit), 1000).value() : cell;
            } else {
                all[row].value = cell;
            }
        });
    });
    return all;
}

inline bool agrees(const Found& found, const Json& expected) {
    using Kind = ml::detail::TypeKind;
    if (found.value.is_null() || expected.is_null()) return found.value == expected;
    if (found.value.is_array()) {
        return std::equal(found.value.begin(), found.value.end(), expected.begin(), expected.end(),
                          [&](const Json& item, const Json& wanted) { return agrees({item, found.kind}, wanted); });
    }
    if (found.kind == Kind::date || found.kind == Kind::timestamp)
        return expected.is_string() && found.value == ticks_of(expected);
    if (found.kind != Kind::floating && (found.kind != Kind::decimal || expected.is_string()))
        return found.value == expected;
    const double real = double_of(found.value);
    const double wanted = double_of(expected);
    if (!std::isfinite(wanted)) return std::isnan(wanted) ? std::isnan(real) : real == wanted;
    return std::abs(real - wanted) <= 1e-9 * std::max(1.0, std::abs(wanted));
}

using FoundRows = std::vector<std::vector<Found>>;

inline FoundRows rows_of(const ml::Table& table) {
    FoundRows rows(table.row_count());
    for (const auto& column : ml::detail::Access::inside(table).columns) {
        const std::vector<Found> values = values_of(column.values);
        for (std::size_t row = 0; row < rows.size(); ++row) rows[row].push_back(values[row]);
    }
    return rows;
}

inline bool same_rows(FoundRows found, const Json& expected, bool ordered) {
    for (const Json& row : expected) {
        const auto match = std::find_if(found.begin(), found.end(), [&](const std::vector<Found>& candidate) {
            return std::equal(candidate.begin(), candidate.end(), row.begin(), row.end(), agrees);
        });
        if (match == found.end() || (ordered && match != found.begin())) return false;
        found.erase(match);
    }
    return found.empty();
}

inline std::string rows_text(const FoundRows& rows) {
    Json all = Json::array();
    for (const std::vector<Found>& row : rows) {
        all.push_back(Json::array());
        for (const Found& found : row) all.back().push_back(found.value);
    }
    return all.dump(-1, ' ', false, Json::error_handler_t::replace);
}

struct StoredCase {
    Json json;
    ml::Table table;
};

/// The cases in this folder, or those of the file that MULLION_CASES names.
inline const std::vector<StoredCase>& stored_cases() {
    static const std::vector<StoredCase> all = [] {
        std::vector<StoredCase> cases;
        std::size_t lines_read = 0;
        const auto read = [&](const std::filesystem::path& path) {
            std::ifstream lines{path};
            for (std::string line; std::getline(lines, line); ++lines_read) {
                const Json json = Json::parse(line);
#ifdef MULLION_TESTS_LACK_ZONES
                if (json.contains("time_zone")) continue;
#endif
                cases.push_back({json, table_from(json.at("columns"))});
            }
        };
        if (const char* other = std::getenv("MULLION_CASES")) {  // NOLINT(concurrency-mt-unsafe): no thread runs yet.
            read(other);
            REQUIRE_FALSE(cases.empty());
            return cases;
        }
        for (const auto& file : std::filesystem::directory_iterator{MULLION_TESTS_DIR "/sql/cases"}) {
            if (file.path().extension() == ".jsonl") read(file.path());
        }
        REQUIRE(lines_read >= 3062);
        return cases;
    }();
    return all;
}

inline ml::Table select_case(const StoredCase& stored, const ml::Options& options) {
    const std::string nulls = stored.json.value("nulls", "lowest");
    ml::Dialect dialect;
    if (nulls != "lowest") dialect.nulls = nulls == "highest" ? ml::NullOrder::highest : ml::NullOrder::last;
#ifndef MULLION_TESTS_LACK_ZONES
    if (stored.json.contains("time_zone")) {
        dialect.time_zone = date::locate_zone(stored.json.at("time_zone").get<std::string>());
    }
#endif
    return ml::select(stored.table, stored.json.at("select").get<std::string>(), options, dialect);
}

/// What is wrong with the case's result, or nothing.
inline std::string fault_in(const StoredCase& stored, const ml::Options& options) {
    const Json& json = stored.json;
    FoundRows found;
    try {
        found = rows_of(select_case(stored, options));
    } catch (const ml::Error& error) {
        const std::string message = error.what();
        return json.contains("error") && message.find(json.value("message", "")) != std::string::npos ? "" : message;
    }
    if (json.contains("error")) return "found " + rows_text(found) + "\nexpected an error";
    Json expected = json.value("rows", Json::array());
    for (const Json& value : json.value("expect", Json::array())) expected.push_back(Json::array({value}));
    if (same_rows(found, expected, json.value("ordered", true))) return "";
    return "found    " + rows_text(found) + "\nexpected " + expected.dump();
}

}  // namespace sql_test
