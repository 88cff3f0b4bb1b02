// What differs between the engines that a query may have been written for, and the caller's own functions.
#pragma once

#include <mullion/core/time_zone.hpp>
#include <mullion/sql/scalar/definition.hpp>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mullion {

/// Where a sort key without NULLS FIRST or NULLS LAST puts its nulls.
enum class NullOrder {
    lowest,   ///< First when ascending and last when descending, as in Spark and SQLite.
    highest,  ///< Last when ascending and first when descending, as in PostgreSQL.
    last,     ///< Last either way, as in DuckDB.
};

/// How `select` and `explain` read a query. A const one may be used from several threads at once.
///
///     ml::Dialect dialect{.nulls = ml::NullOrder::highest, .time_zone = ml::TimeZone{zone}};
///     dialect.define("twice", [](double x) { return 2 * x; });
struct Dialect {
    NullOrder nulls = NullOrder::lowest;
    /// Spark's session time zone. It governs timestamps that have a zone, and `sys_time` columns. Without it, a column
    /// in UTC or at a fixed offset is read on its own clocks, and any other zone needs `find_zone`.
    std::optional<TimeZone> time_zone = std::nullopt;
    /// What `define` has added. No part of the API.
    std::vector<detail::sql::Definition> definitions = {};

    /// Without a `time_zone`, gives the rules of a column's zone from its name, or nothing. So each column is read on
    /// its own clocks. It is called only while the statement is read.
    std::function<std::optional<TimeZone>(std::string_view name)> find_zone = {};

    /// Adds a scalar function, or replaces any of this name, in any letter case. Its parameters are bool, numbers, text
    /// or `chrono` values, and so is its result, which may be `optional`. Where an argument is null the result is, and
    /// `callable` is not called; nor is it in a branch that the row does not take. Threads may call it at once.
    template <class F>
    Dialect& define(std::string name, F callable) {
        definitions.push_back(detail::sql::make_definition(std::move(name), std::move(callable)));
        return *this;
    }
};

}  // namespace mullion
