// The way from SQL text to its answer: parse, bind, then run or describe.
#pragma once

#include <mullion/core/context.hpp>
#include <mullion/core/options.hpp>
#include <mullion/sql/api.hpp>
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

MULLION_ENTRY Table select(const Table& table, std::string_view text, const Options& options) {
    detail::Context context(options);
    const detail::sql::Plan plan = detail::sql::make_plan(table, text);
    detail::TableData result = detail::sql::execute(plan, table.row_count(), context);
    result.metadata = detail::Access::inside(table).metadata;
    return detail::Access::make<Table>(std::move(result));
}

MULLION_ENTRY std::string explain(const Table& table, std::string_view text) {
    const Options options;
    detail::Context context(options);
    return detail::sql::describe(detail::sql::make_plan(table, text), context);
}

}  // namespace mullion
