// Runs the stored cases, whose answers come from other engines, through select.
#pragma once

#include "sql/support.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

namespace sql_test {

using Json = nlohmann::json;

inline double double_of(const Json& value) {
    return value.is_string() ? std::stod(value.get<std::string>()) : value.get<double>();
}

template <class T>
T value_from(const Json& value) {
    if constexpr (std::same_as<T, std::chrono::sys_days>) {
        return day_of(value.get<std::string>());
    } else if constexpr (std::same_as<T, Microseconds>) {
        return time_of(value.get<std::string>());
    } else if constexpr (std::same_as<T, double>) {
        return double_of(value);
    } else {
        return value.get<T>();
    }
}

/// Calls `visit` with a value of the C++ type for a type's name, in a case or in a result.
void visit_type(std::string_view name, auto visit) {
    if (name == "int8") return visit(std::int8_t{});
    if (name == "int32") return visit(std::int32_t{});
    if (name == "int64") return visit(std::int64_t{});
    if (name == "float64") return visit(double{});
    if (name == "bool") return visit(bool{});
    if (name == "string" || name == "text") return visit(std::string{});
    if (name == "date") return visit(std::chrono::sys_days{});
    if (name == "timestamp" || name == "timestamp[us]") return visit(Microseconds{});
    FAIL("unexpected type " << name);
}

struct StoredCase {
    Json json;
    ml::Table table;
};

inline const std::vector<StoredCase>& stored_cases() {
    static const std::vector<StoredCase> all = [] {
        std::vector<StoredCase> cases;
        for (const auto& file : std::filesystem::directory_iterator{MULLION_TESTS_DIR "/sql/cases"}) {
            if (file.path().extension() != ".jsonl") continue;
            std::ifstream lines{file.path()};
            for (std::string line; std::getline(lines, line);) {
                StoredCase next{Json::parse(line), {}};
                for (const auto& entry : next.json.at("columns").items()) {
                    visit_type(entry.value().at("type").get<std::string>(), [&]<class T>(const T&) {
                        std::vector<std::optional<T>> values;
                        for (const Json& value : entry.value().at("values")) {
                            values.push_back(value.is_null() ? std::nullopt : std::optional{value_from<T>(value)});
                        }
                        next.table.add(entry.key(), column(values));
                    });
                }
                cases.push_back(std::move(next));
            }
        }
        return cases;
    }();
    return all;
}

template <class T>
bool agrees(const std::optional<T>& found, const Json& expected) {
    if (!found || expected.is_null()) return !found && expected.is_null();
    if constexpr (std::same_as<T, double>) {
        const double wanted = double_of(expected);
        if (!std::isfinite(wanted)) return std::isnan(wanted) ? std::isnan(*found) : *found == wanted;
        return std::abs(*found - wanted) <= 1e-9 * std::max(1.0, std::abs(wanted));
    } else if constexpr (std::integral<T> && !std::same_as<T, bool>) {
        return expected == *found;
    } else {
        return *found == value_from<T>(expected);
    }
}

inline void check_stored_cases(const ml::Options& options = {}) {
    REQUIRE(stored_cases().size() >= 1521);
    for (const StoredCase& stored : stored_cases()) {
        const auto query = stored.json.at("select").get<std::string>();
        INFO(stored.json.at("name").get<std::string>() << ": " << query);
        if (stored.json.contains("error")) {
            CHECK_THROWS_WITH(ml::select(stored.table, query, options),
                              ContainsSubstring(stored.json.at("error").get<std::string>()));
            continue;
        }
        const ml::Table result = ml::select(stored.table, query, options);
        const Json& expected = stored.json.at("expect");
        bool same = false;
        visit_type(result.type_name(0),
                   [&]<class T>(const T&) { same = std::ranges::equal(result.column<T>(0), expected, agrees<T>); });
        INFO((same ? "" : "found " + column_text(result, 0) + "\nexpected " + expected.dump()));
        CHECK(same);
    }
}

TEST_CASE("the stored cases pass") { check_stored_cases(); }

TEST_CASE("the stored cases pass with each algorithm forced") {
    ml::detail::Tuning forced = GENERATE(ml::detail::Tuning{}, tiny_blocks);
    SECTION("without shortcuts") { forced.shortcuts = false; }
    SECTION("as arbitrary frames") { forced.arbitrary_frames = true; }
    SECTION("a row at a time") { forced.block_rows = 1; }
    const ForcedTuning scope{forced};
    check_stored_cases();
}

TEST_CASE("the stored cases pass on several threads", "[threads]") {
    const ForcedTuning scope{tiny_blocks};
    check_stored_cases({.threads = 2});
}

}  // namespace sql_test
