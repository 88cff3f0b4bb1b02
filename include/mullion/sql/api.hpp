// What a program calls with SQL text.
#pragma once

#include <mullion/core/options.hpp>
#include <mullion/sql/dialect.hpp>
#include <mullion/sql/parse/text.hpp>
#include <mullion/table/table.hpp>

#include <string>
#include <string_view>

namespace mullion {

/// Runs one SQL statement on `table`, which every FROM that names no WITH statement means. SELECT and FROM may be left
/// out. Rows keep their input order until an ORDER BY. The result borrows nothing of the caller's, and shares
/// the columns that the table owns. Calls with the same keys share a sort. A bad statement raises an `Error` that gives
/// its line and column.
///
///     ml::select(sales, "select store, sum(amount) / sum(sum(amount)) over () as share from sales group by store");
[[nodiscard]] Table select(const Table& table, std::string_view text, const Options& options = {},
                           const Dialect& dialect = {});

/// How `select` would run `text`, for people: each sort, the functions on it with the algorithm of each, and each step
/// that picks rows. It computes no row, and refuses a bad statement as `select` does.
[[nodiscard]] std::string explain(const Table& table, std::string_view text, const Options& options = {},
                                  const Dialect& dialect = {});

}  // namespace mullion
