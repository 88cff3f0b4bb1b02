// A statement that is bound once, and run on each part of a table that is sorted by some keys.
#pragma once

#include <mullion/core/options.hpp>
#include <mullion/sql/dialect.hpp>
#include <mullion/table/table.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

namespace mullion::detail::sql {

/// A bound statement, with its own copy of the text and of the table that it was made for.
class Prepared;

/// Binds `text` for tables with the names and types of `schema`. It is refused unless its answer is that of each
/// partition by the columns at `keys`, one after another.
std::shared_ptr<const Prepared> prepare_for_partitions(const Table& schema, std::span<const std::size_t> keys,
                                                       std::string_view text, const Dialect& dialect);

/// Runs it on whole partitions. Errors count their rows from `first_row`.
Table run_prepared(const Prepared& prepared, const Table& part, std::size_t first_row, const Options& options);

}  // namespace mullion::detail::sql
