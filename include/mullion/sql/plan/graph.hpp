// The typed expressions of a query, each stored once however often it is written.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/sql/parse/syntax.hpp>
#include <mullion/sql/parse/text.hpp>
#include <mullion/sql/scalar/kernel.hpp>
#include <mullion/table/any_column.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

/// A place in the `Graph`. Every node stands after those it reads.
using NodeId = std::size_t;

struct Step {
    Kernel kernel;
    std::optional<Operator> op;  // None for a conversion or a move by months.
    NodeId left = 0;
    NodeId right = 0;
};

/// A column of the table, a constant, a scalar step, or the result of a window call.
struct Node {
    LogicalType type;
    Span span;                             // Where it was first written.
    std::string_view name = {};            // Of a column of the table.
    std::optional<AnyColumn> values = {};  // A column of the table, or the one row of a constant.
    std::optional<Literal> literal = {};   // How a constant was written, since its use may decide its type.
    std::optional<Step> step = {};
    bool constant = false;
    bool windowed = false;  // Whether it is or reads a window call.
};

class Graph {
public:
    explicit Graph(QueryText query) : query_(query) {}

    [[nodiscard]] QueryText query() const { return query_; }
    [[nodiscard]] std::size_t size() const { return nodes_.size(); }
    const Node& operator[](NodeId id) const { return nodes_[id]; }

    /// The node with this signature, which is `node` if there was none.
    NodeId intern(std::string signature, Node node) {
        const auto [entry, added] = ids_.try_emplace(std::move(signature), nodes_.size());
        if (added) nodes_.push_back(std::move(node));
        return entry->second;
    }

    /// For messages: the text of a node, and its type.
    [[nodiscard]] std::string text(NodeId id) const {
        return printable(nodes_[id].name.empty() ? query_[nodes_[id].span] : nodes_[id].name);
    }
    [[nodiscard]] std::string describe(NodeId id) const {
        return text(id) + " (" + printable(nodes_[id].type.name()) + ")";
    }

    /// Refuses the node, used at `where`, for not being what `expectation` says.
    [[noreturn]] void fail_type(Span where, std::string_view expectation, NodeId id) const {
        const bool opaque = nodes_[id].type.kind == TypeKind::opaque;
        query_.fail(opaque ? ErrorCode::unsupported : ErrorCode::type_mismatch, where, expectation, ", but found ",
                    describe(id));
    }

private:
    QueryText query_;
    std::vector<Node> nodes_;
    std::unordered_map<std::string, NodeId> ids_;
};

/// Raises the error of a step written at `span`. `place` says in which row it failed.
[[noreturn]] MULLION_COLD inline void fail_step(QueryText query, Span span, const Step& step, std::string_view place) {
    const std::string text = printable(query[span]);
    const LogicalType& type = step.kernel.type;
    const bool divides = step.op == Operator::divide || step.op == Operator::remainder;
    if (!divides) query.fail(ErrorCode::overflow, span, text, " overflows ", printable(type.name()), place);
    query.fail(ErrorCode::invalid_argument, span, "division by zero", type.is_temporal() ? ", or overflow," : "",
               " in ", text, place);
}

}  // namespace mullion::detail::sql
