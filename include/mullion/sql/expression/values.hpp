// The values of a graph's nodes on the rows of a relation.
#pragma once

#include <mullion/core/context.hpp>
#include <mullion/core/function_ref.hpp>
#include <mullion/sql/expression/graph.hpp>
#include <mullion/table/any_column.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace mullion::detail::sql {

/// A row that overflows, divides by zero or cannot be cast has failed. That is an error only if its value is used, so
/// `y <> 0 AND x / y > 1`, a CASE, a FILTER and a WHERE all guard a division.
struct Evaluated {
    AnyColumn values{nullptr};
    Buffer<std::uint32_t> blame = {};  ///< For each row the step that failed, or 0. Empty if none did.
};

/// The column of a node that is at hand, or null. That of every leaf must be.
using Known = FunctionRef<const Evaluated*(NodeId)>;

/// Computes the roots together, a batch of rows at a time: nothing between them and what is known takes a whole column.
std::vector<Evaluated> compute(const Graph& graph, std::span<const NodeId> roots, std::size_t rows, Known known,
                               Context& context);

struct Failure {
    NodeId node = 0;
    std::size_t row = 0;
};

struct Kept {
    Buffer<Row> rows;                ///< Ascending, in the context's scratch.
    std::optional<Failure> failure;  ///< The first row in which the condition itself failed.
};

/// The rows where a condition is true, and so not null. It stops soon after it has found `enough`.
Kept rows_where(const Graph& graph, NodeId condition, std::size_t rows, Known known, Context& context,
                std::size_t enough);
Buffer<Row> rows_where(const AnyColumn& condition, Context& context);

/// Raises the error of a step that failed in this row of the table.
[[noreturn]] void fail_row(const Graph& graph, NodeId culprit, std::size_t table_row);

}  // namespace mullion::detail::sql
