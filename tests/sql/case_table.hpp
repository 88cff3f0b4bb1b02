// A stored case's table, from its JSON.
#pragma once

#include "arrow/producer.hpp"
#include "sql/support.hpp"

#include <mullion/arrow.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <deque>
#include <string>
#include <vector>

namespace sql_test {

using Json = nlohmann::ordered_json;  // `*` shows the order of a table's columns.

inline double double_of(const Json& value) {
    return value.is_string() ? std::stod(value.get<std::string>()) : value.get<double>();
}

/// The days of an ISO date, or the microseconds of an ISO timestamp.
inline std::int64_t ticks_of(const Json& value) {
    const auto iso = value.get<std::string>();
    return iso.find(':') == std::string::npos ? day_of(iso).time_since_epoch().count()
                                              : time_of(iso).time_since_epoch().count();
}

template <class T>
ml::detail::AnyColumn column_from(const Json& values, const ml::detail::LogicalType& type, T (*read)(const Json&)) {
    std::vector<std::optional<T>> all;
    for (const Json& value : values) all.push_back(value.is_null() ? std::nullopt : std::optional{read(value)});
    return column_of(column(all), type);
}

template <class T>
T plain_value(const Json& value) {
    return value.get<T>();
}

inline ml::detail::AnyColumn decimals_from(const Json& values, int precision, int scale) {
    std::vector<std::string> digits(values.size());
    std::vector<const char*> rows(values.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (values[row].is_null()) continue;
        const auto text = values[row].get<std::string>();
        const std::size_t point = std::min(text.find('.'), text.size());
        std::string fraction = text.substr(std::min(point + 1, text.size()));
        fraction.resize(static_cast<std::size_t>(scale), '0');
        digits[row] = text.substr(0, point) + fraction;
        rows[row] = digits[row].c_str();
    }
    return decimals(precision, scale, rows);
}

inline ml::detail::AnyColumn column_from(const Json& values, const std::string& type) {
    using Type = ml::detail::LogicalType;
    constexpr auto micros = ml::detail::TimeUnit::microsecond;
    const auto number_after = [&](char mark) { return std::stoi(type.substr(type.find(mark) + 1)); };
    const auto single = [](const Json& value) { return double{static_cast<float>(double_of(value))}; };
    if (type == "bool") return column_from(values, Type::boolean(), plain_value<bool>);
    if (type == "uint64") return column_from(values, Type::unsigned_integer(), plain_value<std::uint64_t>);
    if (type == "float32") return column_from<double>(values, Type::floating(32), single);
    if (type == "float64") return column_from(values, Type::floating(), double_of);
    if (type == "string") return column_from(values, Type::text(), plain_value<std::string>);
    if (type == "date") return column_from(values, Type::date(), ticks_of);
    if (type == "timestamp") return column_from(values, Type::timestamp(micros), ticks_of);
    if (type.starts_with("timestamp[")) {
        const std::size_t zone = type.find('[') + 1;
        return column_from(values, Type::timestamp(micros, type.substr(zone, type.size() - zone - 1)), ticks_of);
    }
    if (type.starts_with("decimal")) return decimals_from(values, number_after('('), number_after(','));
    REQUIRE(type.starts_with("int"));
    return column_from(values, Type::integer(number_after('t')), plain_value<std::int64_t>);
}

/// Texts as an ordered dictionary of these entries, which only Arrow brings.
inline ml::detail::AnyColumn ordered_from(const Json& values, const Json& entries) {
    arrow_test::Array array{"c", std::ssize(values), {{}, {}}};
    std::string valid;
    for (const Json& value : values) {
        valid += value.is_null() ? '0' : '1';
        array.buffers[1].push_back(static_cast<char>(
            value.is_null() ? 0 : std::find(entries.begin(), entries.end(), value) - entries.begin()));
    }
    array.buffers[0] = arrow_test::bits(valid);
    const auto words = entries.get<std::vector<std::string>>();
    array.dictionary = {arrow_test::texts({words.begin(), words.end()})};
    array.flags |= ARROW_FLAG_DICTIONARY_ORDERED;
    static std::deque<arrow_test::Producer> producers;  // Each must outlive its column.
    arrow_test::Producer& producer = producers.emplace_back(std::vector{arrow_test::batch(array.length, {array})});
    const ml::Table table = ml::import_arrow(producer.stream());
    return ml::detail::Access::inside(table).columns[0].values;
}

inline ml::Table table_from(const Json& columns) {
    ml::Table table;
    for (const auto& entry : columns.items()) {
        const Json& described = entry.value();
        const Json& values = described.at("values");
        add_column(table, entry.key(),
                   described.contains("ordered_dictionary")
                       ? ordered_from(values, described.at("ordered_dictionary"))
                       : column_from(values, described.at("type").get<std::string>()));
    }
    return table;
}

}  // namespace sql_test
