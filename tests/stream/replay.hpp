// Feeds rows to a stream in every way there is, and turns its answers into the oracle's values.
#pragma once

#include <algorithm>
#include <cstdint>
#include <mullion/stream.hpp>
#include <numeric>
#include <optional>
#include <span>
#include <sstream>
#include <string>
#include <tuple>
#include <vector>

#include "oracle/harness.hpp"

namespace replay {

using namespace harness;

using Table = std::vector<Values>;

struct Event {
    std::int64_t id = 0;
    std::int64_t group = 0;
    std::optional<std::int64_t> key;
    std::optional<double> x;
    double y = 0;
    std::optional<std::int64_t> n;
    std::optional<std::string> word;
    bool keep = true;
};

/// The rows of a shape as they would arrive: in the order of their keys, with the partitions mixed.
inline std::vector<Event> feed_of(const Shape& shape) {
    Rows order(shape.rows);
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::sort(order, [&](std::size_t i, std::size_t j) {
        const int sign = shape.window.order.front().compare_rows(i, j);
        return sign != 0 ? sign < 0 : i < j;
    });
    Random random{shape.rows};
    const auto x = random.with_nulls(random.quarters(shape.rows, 12), shape.null_percent);
    const auto y = random.quarters(shape.rows);
    const auto n = random.with_nulls(random.integers(shape.rows, 9), shape.null_percent);
    const std::vector<std::string> pool{"", "b", "ab", std::string(17, 'c'), std::string(40, 'a')};
    const auto word = random.with_nulls(random.draw(shape.rows, pool), shape.null_percent);
    std::vector<Event> feed;
    for (const std::size_t i : order) {
        feed.push_back({static_cast<std::int64_t>(feed.size()), shape.group[i], shape.key[i], x[i], y[i], n[i], word[i],
                        random.chance(70)});
    }
    return feed;
}

inline auto window_of(const Shape& shape) {
    const auto key = &Event::key;
    return ml::partition_by(&Event::group).order_by(directed(key, shape.descending, shape.nulls_first));
}

template <class Row, class Field>
Values field_of(const std::vector<Row>& rows, Field field) {
    Values values;
    for (const Row& row : rows) values.emplace_back(std::invoke(field, row));
    return values;
}

/// A list becomes text.
template <class T>
Value value_of(const T& result) {
    if constexpr (ml::detail::Optional<T>) {
        return result ? value_of(*result) : Value();
    } else if constexpr (std::ranges::range<T> && !ml::detail::Text<T>) {
        std::string text;
        for (const auto& each : result) text += describe(Value(each)) + ' ';
        return text;
    } else {
        return result;
    }
}

/// Calls `visit(column, part)` for each part of what a query of one call or of several gives.
template <class Results, class Visit>
void for_each_part(Table& table, const Results& results, Visit visit) {
    if constexpr (ml::detail::is_instance<Results, std::tuple>) {
        table.resize(std::tuple_size_v<Results>);
        std::size_t next = 0;
        std::apply([&](const auto&... part) { (visit(table[next++], part), ...); }, results);
    } else {
        table.resize(1);
        visit(table[0], results);
    }
}

inline constexpr auto add_value = [](Values& column, const auto& result) { column.push_back(value_of(result)); };

inline constexpr auto add_column = [](Values& column, const auto& results) {
    for (const auto& result : results) column.push_back(value_of(result));
};

inline std::string table_difference(const Table& got, const Table& want, double tolerance) {
    for (std::size_t call = 0; call < want.size(); ++call) {
        const std::string complaint = difference(call < got.size() ? got[call] : Values(), want[call], tolerance);
        if (!complaint.empty()) return "call " + std::to_string(call) + ": " + complaint;
    }
    return "";
}

inline std::string saved(const auto& stream) {
    std::ostringstream out;
    stream.save(out, "test");
    return out.str();
}

inline void restore(auto& stream, const std::string& bytes) {
    std::istringstream in{bytes};
    stream.load(in, "test");
}

/// The answers to `rows`, each pushed from a copy that dies at once. It checks that a stream which is saved and loaded
/// at random rows, and which peeks at this row and at a later one, gives the same bits and ends in the same checkpoint.
template <class Query, class Row>
Table pushed(const Query& query, const std::vector<Row>& rows) {
    Table table, restarted, peeked;
    ml::Stream live{query};
    ml::Stream restless{query};
    Random random{rows.size()};
    for (const Row& row : rows) {
        for_each_part(table, live.push(Row(row)), add_value);
        if (random.below(static_cast<std::int64_t>(rows.size())) < 4) restore(restless, saved(restless));
        if (random.chance(10)) static_cast<void>(restless.peek(rows.back()));
        for_each_part(peeked, restless.peek(row), add_value);
        for_each_part(restarted, restless.push(row), add_value);
    }
    CHECK_SILENT(table_difference(peeked, table, 0));
    CHECK_SILENT(table_difference(restarted, table, 0));
    CHECK_SILENT(std::string(saved(restless) == saved(live) ? "" : "the checkpoints differ"));
    return table;
}

/// The same, checking that a stream which takes them in ranges, and goes on as its own copy, gives the same bits.
template <class Query, class Row>
Table answers(const Query& query, const std::vector<Row>& rows) {
    const Table singly = pushed(query, rows);
    Table ranged;
    ml::Stream live{query};
    ml::Stream warmed{query};
    for (std::size_t first = 0, size = 0; first < rows.size(); first += size++) {
        const auto from = rows.begin() + static_cast<std::ptrdiff_t>(first);
        const auto columns =
            warmed.push_all(std::vector(from, from + static_cast<std::ptrdiff_t>(std::min(size, rows.size() - first))));
        for_each_part(ranged, columns, add_column);
        live = warmed;
        warmed.clear();
        warmed = std::move(live);
    }
    CHECK_SILENT(table_difference(ranged, singly, 0));
    return singly;
}

/// How a stream's answers differ from those of `evaluate`, or nothing.
template <class Query, class Row>
std::string departure(const Query& query, const std::vector<Row>& rows) {
    Table want;
    const auto columns = ml::evaluate(query, rows);
    static_assert(std::is_same_v<decltype(columns), const decltype(ml::Stream{query}.push_all(rows))>);
    for_each_part(want, columns, add_column);
    return table_difference(answers(query, rows), want, 1e-9);
}

}  // namespace replay
