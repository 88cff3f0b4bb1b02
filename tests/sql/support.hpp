// What the SQL tests share: small tables, results as text, and refusals.
#pragma once

#include "support/catch.hpp"

#include <fmt/format.h>
#include <mullion/core/tuning.hpp>
#include <mullion/sql.hpp>

#include <chrono>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ml = mullion;

namespace sql_test {

using Microseconds = std::chrono::sys_time<std::chrono::microseconds>;
using Code = ml::ErrorCode;
inline constexpr std::nullopt_t null = std::nullopt;

/// A column that a table can own.
template <class T>
ml::NullableColumn<T> column(const std::vector<std::optional<T>>& values) {
    return ml::detail::build_nullable<T>(values.size(), std::pmr::get_default_resource(),
                                         [&](std::size_t row) { return values[row]; });
}

inline auto ints(const std::vector<std::optional<std::int64_t>>& values) { return column(values); }
inline auto doubles(const std::vector<std::optional<double>>& values) { return column(values); }
inline auto texts(const std::vector<std::optional<std::string>>& values) { return column(values); }

inline std::chrono::sys_days day_of(const std::string& iso) {
    return std::chrono::year{std::stoi(iso.substr(0, 4))} / std::stoi(iso.substr(5, 2)) / std::stoi(iso.substr(8, 2));
}

/// From `2024-03-01T12:30:00.000000`, whose seconds and fraction may be left out.
inline Microseconds time_of(const std::string& iso) {
    using namespace std::chrono;
    const auto field = [&](std::size_t at, std::size_t size) {
        return at < iso.size() ? std::stoi(iso.substr(at, size)) : 0;
    };
    return day_of(iso) + hours{field(11, 2)} + minutes{field(14, 2)} + seconds{field(17, 2)} +
           microseconds{field(20, 6)};
}

/// Adds a column of a type that only Arrow brings.
inline void add_column(ml::Table& table, std::string name, ml::detail::AnyColumn values) {
    auto& inside = ml::detail::Access::inside(table);
    inside.rows = values.size();
    inside.columns.push_back({std::move(name), std::move(values)});
}

/// Instants, written in UTC, in a column that names its zone.
inline ml::detail::AnyColumn instants(const std::string& zone, std::initializer_list<const char*> all) {
    std::vector<std::optional<std::int64_t>> ticks;
    for (const char* iso : all) ticks.emplace_back(time_of(iso).time_since_epoch().count());
    return column_of(column(ticks), ml::detail::LogicalType::timestamp(ml::detail::TimeUnit::microsecond, zone));
}

/// Decimals given by their digits without a point.
inline ml::detail::AnyColumn decimals(int precision, int scale, const std::vector<const char*>& all_digits) {
    using ml::detail::Int128;
    std::vector<std::optional<Int128>> values;
    for (const char* digits : all_digits) {
        values.emplace_back();
        if (digits == nullptr) continue;
        const bool negative = *digits == '-';
        Int128 value{};
        for (const char digit : std::string_view{digits}.substr(negative ? 1 : 0)) {
            value = try_add(try_scale_up(value, 1).value(), Int128::of(std::int64_t{digit - '0'})).value();
        }
        values.back() = negative ? -value : value;
    }
    return column_of(column(values), ml::detail::LogicalType::decimal(precision, scale));
}

inline std::string day_text(std::chrono::sys_days day) {
    const std::chrono::year_month_day date{day};
    return fmt::format("{}-{:02}-{:02}", int{date.year()}, unsigned{date.month()}, unsigned{date.day()});
}

/// A column's values with spaces between. Timestamps show minutes, and durations and times are in seconds.
inline std::string column_text(const ml::Table& table, std::size_t index) {
    using namespace std::chrono;
    const auto joined = [&]<class T>(const T&, auto text) {
        std::string all;
        for (const auto& value : table.column<T>(index)) all += (value ? text(*value) : "null") + " ";
        return all.substr(0, all.size() - 1);
    };
    const auto plain = [](const auto& value) { return fmt::format("{}", value); };
    const std::string type = table.type_name(index);
    if (type == "bool") return joined(bool{}, plain);
    if (type == "uint64") return joined(std::uint64_t{}, plain);
    if (type == "date") return joined(sys_days{}, day_text);
    if (type.starts_with("int") || type.starts_with("uint")) return joined(std::int64_t{}, plain);
    if (type.starts_with("float")) return joined(double{}, [](double x) { return fmt::format("{:.9g}", x); });
    if (type.starts_with("timestamp")) {
        return joined(sys_time<duration<double>>{}, [](auto time) {
            const hh_mm_ss clock{round<minutes>(time - floor<days>(time))};
            return fmt::format("{}T{:02}:{:02}", day_text(floor<days>(time)), clock.hours().count(),
                               clock.minutes().count());
        });
    }
    if (type.starts_with("duration") || type.starts_with("time")) {
        return joined(duration<double>{}, [](auto length) { return fmt::format("{:.12g}s", length.count()); });
    }
    return joined(std::string{}, plain);
}

/// The result of a query: its columns with ` | ` between.
inline std::string answer(const ml::Table& table, std::string_view query, const ml::Options& options = {},
                          const ml::Dialect& dialect = {}) {
    const ml::Table result = ml::select(table, query, options, dialect);
    std::string all;
    for (std::size_t i = 0; i < result.column_count(); ++i) all += (i > 0 ? " | " : "") + column_text(result, i);
    return all;
}

inline std::string answer_in(const ml::Dialect& dialect, const ml::Table& table, std::string_view query) {
    return answer(table, query, {}, dialect);
}

inline std::string types(const ml::Table& table, std::string_view query) {
    const ml::Table result = ml::select(table, query);
    std::string all;
    for (std::size_t i = 0; i < result.column_count(); ++i) all += (i > 0 ? " | " : "") + result.type_name(i);
    return all;
}

inline std::string names(const ml::Table& table) {
    std::string all;
    for (std::size_t i = 0; i < table.column_count(); ++i) all += (i > 0 ? "|" : "") + table.name(i);
    return all;
}

inline std::string repeat(std::string_view text, std::size_t times) {
    std::string all;
    for (std::size_t i = 0; i < times; ++i) all += text;
    return all;
}

struct Example {
    std::string_view query;
    std::string_view expected;
};

inline void check_answers(const ml::Table& table, std::initializer_list<Example> examples) {
    for (const auto& [query, expected] : examples) {
        INFO(query);
        CHECK(answer(table, query) == expected);
    }
}

/// Each query must raise `code`, with a message that holds the expected text.
inline void check_refusals(const ml::Table& table, Code code, std::initializer_list<Example> examples) {
    for (const auto& [query, expected] : examples) {
        INFO(query.substr(0, 200));
        try {
            const std::string result = answer(table, query);
            FAIL_CHECK("gave " << result);
        } catch (const ml::Error& error) {
            INFO(error.what());
            CHECK(error.code() == code);
            CHECK_THAT(error.what(), ContainsSubstring(std::string{expected}));
        }
    }
}

/// Six sales in two stores, in no order.
inline ml::Table sales() {
    const auto days = [](std::initializer_list<const char*> all) {
        std::vector<std::optional<std::chrono::sys_days>> values;
        for (const char* iso : all) values.emplace_back(day_of(iso));
        return column(values);
    };
    return ml::Table{}
        .add("id", ints({1, 2, 3, 4, 5, 6}))
        .add("store", texts({"a", "b", "a", "b", "a", "a"}))
        .add("day", days({"2024-01-31", "2024-01-01", "2024-01-01", "2024-01-09", "2024-01-08", "2024-02-29"}))
        .add("amount", ints({30, 5, 10, 15, null, 10}));
}

/// For expressions on constants.
inline ml::Table one_row() { return ml::Table{}.add("one", ints({1})); }

/// Sets the engine's thresholds until it goes out of scope.
class ForcedTuning {
public:
    explicit ForcedTuning(ml::detail::Tuning forced) : before_(std::exchange(ml::detail::tuning, forced)) {}
    ForcedTuning(const ForcedTuning&) = delete;
    ForcedTuning& operator=(const ForcedTuning&) = delete;
    ~ForcedTuning() { ml::detail::tuning = before_; }

private:
    ml::detail::Tuning before_;
};

inline constexpr ml::detail::Tuning tiny_blocks{.block_rows = 3,
                                                .slab_rows = 4,
                                                .piece_rows = 5,
                                                .bucket_rows = 2,
                                                .cached_rows = 4,
                                                .tile_rows = 5,
                                                .thread_rows = 1};

}  // namespace sql_test
