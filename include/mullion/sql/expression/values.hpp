// The values of a graph's nodes on the rows of a relation.
#pragma once

#include <mullion/core/context.hpp>
#include <mullion/core/function_ref.hpp>
#include <mullion/sql/expression/graph.hpp>
#include <mullion/table/any_column.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

namespace mullion::detail {
class Function;
}  // namespace mullion::detail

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

/// Whether a column of this type can lie in a slab, as the result of one function and an input of the next.
inline bool fits_slab(const LogicalType& type) {
    const CellKind cell = type.is_plain() && type.kind != TypeKind::null ? type.cell() : CellKind::none;
    return cell == CellKind::boolean || cell == CellKind::int64 || cell == CellKind::float64;
}

/// `visit_cell` for such a type.
template <class Visit>
auto visit_slab_cell(const LogicalType& type, Visit visit) {
    if (type.cell() == CellKind::boolean) return visit(bool{});
    return type.cell() == CellKind::int64 ? visit(std::int64_t{}) : visit(double{});
}

/// An expression that is to run in the slabs of a window. It and its operands fit a slab, and it calls nothing foreign.
struct SlabStep {
    NodeId root;
    std::span<const NodeId> operands;  ///< All that it reads of what is known, but for constants.
    std::size_t rows;
    Buffer<std::uint32_t>& blame;  ///< Where its failures go.
    std::mutex& lock;              ///< Guards that, and the `blame` of its operands.
};

/// A `FunctionOf` the root's cell.
std::shared_ptr<Function> step_function(const Graph& graph, const SlabStep& step, Known known, Context& context);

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
