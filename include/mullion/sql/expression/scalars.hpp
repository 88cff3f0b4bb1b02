// Adds literals, operators and scalar functions to the graph: checks their types, picks their kernels, folds constants.
#pragma once

#include <mullion/sql/dialect.hpp>
#include <mullion/sql/expression/graph.hpp>
#include <mullion/sql/scalar/constant.hpp>
#include <mullion/sql/scalar/type_rules.hpp>

#include <cstdint>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

namespace mullion::detail::sql {

/// What must be bound before a literal, an operation or a scalar call is.
inline std::vector<ExpressionId> operands_in(const Expression& expression) {
    if (const auto* operation = std::get_if<Operation>(&expression.form)) return operation->operands;
    if (const auto* call = std::get_if<Call>(&expression.form)) return call->arguments;
    return {};
}

class Scalars {
public:
    /// Both are borrowed. The graph keeps what it needs of the dialect, but for the rules of its zone.
    Scalars(Graph& graph, const Dialect& dialect) : graph_(graph), dialect_(dialect) {}

    /// A literal, an operation or a scalar call, given its `operands_in`.
    NodeId bind(const Expression& expression, std::span<const Use> operands);

    /// Whether a built-in or defined scalar function has the call's name.
    [[nodiscard]] bool is_scalar(const Call& call) const;
    [[nodiscard]] std::vector<std::string_view> names() const;

    /// Whose clocks an instant is read on by the expression at `span`. It is an error if none are known.
    TimeZone clocks_of(NodeId instant, Span span);

    /// The node, used at `span`, in a type that a column of the result can have.
    NodeId storable(NodeId id, Span span);

    /// A literal as it reads beside a value of type `other`: text as a time, and a number exactly beside a decimal.
    NodeId adapted(NodeId id, const LogicalType& other);

    /// The same for a default of the column `other`, which also lends its clocks, and its days to a number.
    NodeId default_of(NodeId id, NodeId other);

    /// A decimal with no places as an integer. Else the node itself.
    NodeId whole(NodeId id);

    /// A duration that counts days as their number. Else the node itself.
    NodeId number(NodeId id);

    /// The node as values of the ordered dictionary that `dictionary` has.
    NodeId entry(NodeId id, NodeId dictionary);

    /// The node as `to`, by the rules of CAST.
    NodeId converted(NodeId id, const LogicalType& to);

    /// Whether the node is a constant that `to` holds as it is.
    bool fits(NodeId id, const LogicalType& to);

    /// The node for use only where `condition` is true. No function of the caller's is called for the other rows.
    NodeId guarded(NodeId id, NodeId condition);

    NodeId integer(std::int64_t value, Span span);
    NodeId zero_or_one(NodeId truth) { return converted(truth, LogicalType::integer()); }

    /// The digits of a decimal, as an integer.
    NodeId digits(NodeId id);

private:
    Graph& graph_;
    const Dialect& dialect_;
};

}  // namespace mullion::detail::sql
