// Window functions chosen at run time: SQL text on a `Table`. It needs only the standard library.
#pragma once

#include <mullion/core/context.hpp>
#include <mullion/core/options.hpp>
#include <mullion/sql/parse/parser.hpp>
#include <mullion/sql/plan/binder.hpp>
#include <mullion/sql/run/execute.hpp>
#include <mullion/sql/run/explain.hpp>
#include <mullion/table/table.hpp>

#include <string>
#include <string_view>

namespace mullion {

namespace detail::sql {

/// The plan borrows `text` and the table's names.
inline Plan make_plan(const Table& table, std::string_view text) {
    const QueryText query{text};
    return Binder(Access::inside(table), query, parse(query)).bind();
}

}  // namespace detail::sql

/// Computes a select list, with optional WINDOW and QUALIFY clauses, on `table`. Rows keep their input order. Computed
/// columns own their values; one that is merely passed through may share the input's. Calls with the same keys share a
/// sort. A bad query raises an `Error` that gives its line and column.
///
///     ml::select(sales, "store, amount / sum(amount) over w as share window w as (partition by store)");
[[nodiscard]] inline Table select(const Table& table, std::string_view text, const Options& options = {}) {
    detail::Context context(options);
    const detail::sql::Plan plan = detail::sql::make_plan(table, text);
    return detail::Access::make<Table>(detail::sql::execute(plan, table.row_count(), context));
}

/// How `select` would run `text`, for people: each sort, the functions on it, and the algorithm of each. It computes no
/// row, and refuses a bad query as `select` does.
[[nodiscard]] inline std::string explain(const Table& table, std::string_view text) {
    const Options options;
    detail::Context context(options);
    return detail::sql::describe(detail::sql::make_plan(table, text), context);
}

}  // namespace mullion
