// The SQL at the head of each recipe gives the answer that the recipe prints.
#include "sql/stored_cases.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace sql_test {

namespace {

using Cells = std::vector<std::string>;

/// The cells between the bars of a line, trimmed.
Cells cells_of(const std::string& line) {
    Cells cells;
    for (std::size_t at = 1, bar = 0; (bar = line.find('|', at)) != std::string::npos; at = bar + 1) {
        const std::size_t first = line.find_first_not_of(' ', at);
        cells.push_back(line.substr(first, line.find_last_not_of(' ', bar - 1) + 1 - first));
    }
    return cells;
}

/// A table as `ml::show` prints it.
struct Printed {
    Cells names;
    std::vector<Cells> rows = {};
    bool cut = false;
};

std::vector<Printed> tables_in(const std::string& path) {
    std::vector<Printed> tables;
    std::ifstream lines{path};
    std::size_t rules = 0;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("+-")) ++rules;
        if (line.starts_with("only showing")) tables.back().cut = true;
        if (!line.starts_with('|')) continue;
        if (rules % 3 == 1) {
            tables.push_back({cells_of(line)});
        } else {
            tables.back().rows.push_back(cells_of(line));
        }
    }
    return tables;
}

struct Shown {
    ml::detail::LogicalType type;
    Json value;  // As `values_of` gives it.
};

/// Reads a printed cell by its form.
Shown read_shown(const std::string& cell) {
    using Type = ml::detail::LogicalType;
    using ml::detail::TimeUnit;
    const auto has = [&](std::size_t at, char c) { return cell.size() > at && cell[at] == c; };
    if (cell == "NULL") return {Type::null(), nullptr};
    if (cell == "true" || cell == "false") return {Type::boolean(), cell == "true"};
    if (cell.empty() || cell.find_first_not_of("-0123456789") == 0) return {Type::text(), cell};
    if (has(4, '-')) return {has(13, ':') ? Type::instant(TimeUnit::microsecond) : Type::date(), ticks_of(cell)};
    if (has(2, ':')) return {Type::duration(TimeUnit::second), ticks_of("1970-01-01T" + cell) / 1'000'000};
    if (cell.find(" day") != std::string::npos) return {Type::duration(TimeUnit::second), std::stoll(cell) * 86'400};
    if (cell.find('.') != std::string::npos) return {Type::floating(), std::stod(cell)};
    return {Type::integer(), std::stoll(cell)};
}

ml::Table table_from(const Printed& printed) {
    using ml::detail::CellKind;
    ml::Table table;
    for (std::size_t i = 0; i < printed.names.size(); ++i) {
        ml::detail::LogicalType type;
        Json values = Json::array();
        for (const Cells& row : printed.rows) {
            const Shown shown = read_shown(row[i]);
            if (!shown.value.is_null()) type = shown.type;
            values.push_back(shown.value);
        }
        add_column(table, printed.names[i],
                   type.cell() == CellKind::int64     ? column_from(values, type, plain_value<std::int64_t>)
                   : type.cell() == CellKind::float64 ? column_from(values, type, plain_value<double>)
                   : type.cell() == CellKind::text    ? column_from(values, type, plain_value<std::string>)
                                                      : column_from(values, type, plain_value<bool>));
    }
    return table;
}

/// A number agrees to the digits that are printed.
bool is_shown_as(const Found& found, const std::string& cell) {
    const Json value = read_shown(cell).value;
    if (!value.is_number_float() || !found.value.is_number()) return found.value == value;
    const auto places = static_cast<double>(cell.size() - cell.find('.') - 1);
    return std::abs(found.value.get<double>() - value.get<double>()) <= 0.500001 * std::pow(10, -places);
}

/// Each column of the result must be the one of its name in the recipe's answer. Of a table that was printed only in
/// part, the first two rows count.
void check_recipe(const std::string& sql, const std::vector<Printed>& tables) {
    REQUIRE(tables.size() >= 2);
    const ml::Table result = ml::select(table_from(tables.front()), sql, {}, {});
    const FoundRows rows = rows_of(result);
    INFO(rows_text(rows));
    for (std::size_t i = 0; i < result.column_count(); ++i) {
        INFO("column " << result.name(i));
        const auto place_in = [&](const Printed& table) {
            return static_cast<std::size_t>(std::ranges::find(table.names, result.name(i)) - table.names.begin());
        };
        const auto answer = std::find_if(tables.begin() + 1, tables.end(),
                                         [&](const Printed& table) { return place_in(table) < table.names.size(); });
        REQUIRE(answer != tables.end());
        if (!tables.front().cut) REQUIRE(rows.size() == answer->rows.size());
        for (std::size_t row = 0; row < (tables.front().cut ? 2 : rows.size()); ++row) {
            INFO("row " << row);
            CHECK(is_shown_as(rows.at(row)[i], answer->rows[row][place_in(*answer)]));
        }
    }
}

}  // namespace

/// The indented lines that follow "In SQL:".
std::string sql_in(const std::filesystem::path& recipe) {
    std::ifstream lines{recipe};
    std::string sql, line;
    while (std::getline(lines, line) && line != "// In SQL:") continue;
    while (std::getline(lines, line) && (line.starts_with("//     ") || line == "//")) sql += line.substr(2);
    return sql;
}

TEST_CASE("the SQL at the head of each recipe gives that recipe's answer") {
    std::size_t checked = 0;
    for (std::filesystem::path path : std::filesystem::directory_iterator(MULLION_TESTS_DIR "/../examples/recipes")) {
        const std::string sql = path.extension() == ".cpp" ? sql_in(path) : "";
        if (sql.empty()) continue;
        INFO(path);
        check_recipe(sql, tables_in(path.replace_extension(".txt").string()));
        ++checked;
    }
    CHECK(checked >= 37);
}

}  // namespace sql_test
