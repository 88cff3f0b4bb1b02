// What a program calls with SQL text.
#pragma once

#include <mullion/core/options.hpp>
#include <mullion/table/table.hpp>

#include <string>
#include <string_view>

namespace mullion {

/// Computes a select list, with optional WINDOW and QUALIFY clauses, on `table`. Rows keep their input order. Computed
/// columns own their values; one that is merely passed through may share the input's. Calls with the same keys share a
/// sort. A bad query raises an `Error` that gives its line and column.
///
///     ml::select(sales, "store, amount / sum(amount) over w as share window w as (partition by store)");
[[nodiscard]] Table select(const Table& table, std::string_view text, const Options& options = {});

/// How `select` would run `text`, for people: each sort, the functions on it, and the algorithm of each. It computes no
/// row, and refuses a bad query as `select` does.
[[nodiscard]] std::string explain(const Table& table, std::string_view text);

}  // namespace mullion
