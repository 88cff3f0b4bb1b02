// The way from SQL text to its answer: parse, bind, schedule, then run or describe.
#pragma once

#include <mullion/core/context.hpp>
#include <mullion/core/options.hpp>
#include <mullion/sql/api.hpp>
#include <mullion/sql/binding/binder.hpp>
#include <mullion/sql/binding/confinement.hpp>
#include <mullion/sql/parse/parser.hpp>
#include <mullion/sql/prepared.hpp>
#include <mullion/sql/run/execute.hpp>
#include <mullion/sql/run/explain.hpp>
#include <mullion/table/table.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace mullion {

namespace detail::sql {

/// The result borrows `text` and the table's names.
inline BoundStatement parse_and_bind(const Table& table, std::string_view text, const Dialect& dialect) {
    const QueryText query{text};
    return bind_statement(Access::inside(table), query, parse(query, dialect.nulls), dialect);
}

class Prepared {
    const Table schema_;
    const std::string text_;

public:
    Prepared(Table schema, std::string_view text, const Dialect& dialect)
        : schema_(std::move(schema)), text_(text), bound(parse_and_bind(schema_, text_, dialect)), schedule(bound) {}

    const BoundStatement bound;
    const Schedule schedule;
};

MULLION_ENTRY std::shared_ptr<const Prepared> prepare_for_partitions(const Table& schema,
                                                                     std::span<const std::size_t> keys,
                                                                     std::string_view text, const Dialect& dialect) {
    auto prepared = std::make_shared<const Prepared>(schema, text, dialect);
    require_confined(prepared->bound, Access::inside(schema), keys);
    return prepared;
}

MULLION_ENTRY Table run_prepared(const Prepared& prepared, const Table& part, std::size_t first_row,
                                 const Options& options) {
    Context context(options);
    return Access::make<Table>(execute(prepared.bound, prepared.schedule, Access::inside(part), first_row, context));
}

}  // namespace detail::sql

MULLION_ENTRY Table select(const Table& table, std::string_view text, const Options& options, const Dialect& dialect) {
    return detail::sql::run_prepared(detail::sql::Prepared(table, text, dialect), table, 0, options);
}

MULLION_ENTRY std::string explain(const Table& table, std::string_view text, const Options& options,
                                  const Dialect& dialect) {
    detail::Context context(options);
    const detail::sql::Prepared prepared(table, text, dialect);
    return detail::sql::Explanation(prepared.bound, detail::Access::inside(table), context).text(prepared.schedule);
}

}  // namespace mullion
