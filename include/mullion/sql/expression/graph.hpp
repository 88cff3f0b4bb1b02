// The typed expressions of a query, each stored once however often it is written. They hold no row of any table.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/sql/expression/origin.hpp>
#include <mullion/sql/parse/syntax.hpp>
#include <mullion/sql/parse/text.hpp>
#include <mullion/sql/scalar/kernel.hpp>
#include <mullion/table/any_column.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

namespace mullion::detail::sql {

/// A place in the `Graph`. Every node stands after those it reads.
using NodeId = std::size_t;

/// An expression as it stands at one place in the query.
struct Use {
    NodeId node = 0;
    Span span;
};

struct Step {
    Kernel kernel;
    std::optional<Operator> op;  // Of AND, OR and a comparison.
    std::vector<NodeId> operands;
    std::size_t height = 0;      // The most steps on a way down from here.
    bool calls_foreign = false;  // Whether it, or a step below it, is a function of the caller's.
    bool costly = false;         // The same for a costly kernel.

    /// Whether it gives the positions of an ordered dictionary's values. Its kernel is made when the entries are known.
    [[nodiscard]] bool finds_positions() const { return kernel.run == nullptr; }
};

/// A constant, a scalar step, or else a leaf: a column of the table or the result of a call, given when the graph runs.
struct Node {
    LogicalType type;
    Span span;                             // Where it was first written.
    std::string_view name = {};            // Of a column of the table.
    std::optional<AnyColumn> values = {};  // The one row of a constant.
    std::optional<Literal> literal = {};   // How a constant was written, since its use may decide its type.
    std::optional<Step> step = {};
    bool constant = false;
    Origin origin = {};
};

/// The literal that a node was written as, if it is a `T`.
template <class T>
const T* written_as(const Node& node) {
    return node.literal ? std::get_if<T>(&*node.literal) : nullptr;
}

/// The months of an interval literal. They have no fixed length, so such a node is opaque and no column can hold it.
inline std::int64_t months_of(const Node& node) {
    const auto* time = written_as<TimeLiteral>(node);
    return time != nullptr ? time->value.months : 0;
}

class Graph {
public:
    explicit Graph(QueryText query) : query_(query) {}

    [[nodiscard]] QueryText query() const { return query_; }
    [[nodiscard]] std::size_t size() const { return nodes_.size(); }

    /// A node stays where it is as the graph grows.
    const Node& operator[](NodeId id) const { return *nodes_[id]; }

    [[nodiscard]] std::span<const NodeId> operands(NodeId id) const {
        const std::optional<Step>& step = nodes_[id]->step;
        return step ? std::span<const NodeId>{step->operands} : std::span<const NodeId>{};
    }

    [[nodiscard]] std::size_t height(NodeId id) const { return nodes_[id]->step ? nodes_[id]->step->height : 0; }

    [[nodiscard]] MULLION_COLD std::optional<NodeId> find(const std::string& signature) const {
        const auto entry = ids_.find(signature);
        return entry != ids_.end() ? std::optional{entry->second} : std::nullopt;
    }

    /// The node with this signature, which is `node` if there was none.
    MULLION_COLD NodeId intern(std::string signature, Node node) {
        const auto [entry, added] = ids_.try_emplace(std::move(signature), nodes_.size());
        if (added) nodes_.push_back(std::make_unique<Node>(std::move(node)));
        return entry->second;
    }

    /// That of a value of this type which is computed from the operands.
    [[nodiscard]] MULLION_COLD Origin origin_of(const LogicalType& type, std::span<const NodeId> operands) const {
        Origin all;
        bool scaled = false;
        for (const NodeId id : operands) {
            const Origin& own = nodes_[id]->origin;
            scaled = scaled || nodes_[id]->type.is_number();
            if (type.is_number()) {
                all.declared_decimal |= own.declared_decimal;
            } else if (type.zoned()) {
                all.zones.add(own.zones);
                all.assumed_utc |= own.assumed_utc;
            } else if (type.kind == TypeKind::timestamp) {
                all.session_reading |= own.session_reading;
            } else if (type.kind == TypeKind::duration && own.counted_in != 0) {
                all.counted_in = all.counted_in == 0 ? own.counted_in : std::min(all.counted_in, own.counted_in);
            }
        }
        if (type.kind != TypeKind::duration) return all;
        if (all.counted_in == 0) all.counted_in = type.unit == TimeUnit::day ? seconds_per_day : 1;
        if (scaled && all.counted_in < seconds_per_day) all.counted_in = 1;  // As in Spark, for a multiple of hours.
        return all;
    }

    /// For messages: the text of a node, and its type.
    [[nodiscard]] std::string text(NodeId id) const {
        return printable(nodes_[id]->name.empty() ? query_[nodes_[id]->span] : nodes_[id]->name);
    }
    [[nodiscard]] MULLION_COLD std::string describe(NodeId id) const {
        return text(id) + " (" + printable(nodes_[id]->type.name()) + ")";
    }

    /// Refuses the node, used at `where`, for not being what `expectation` says.
    [[noreturn]] MULLION_COLD void fail_type(Span where, std::string_view expectation, NodeId id) const {
        const bool opaque = nodes_[id]->type.kind == TypeKind::opaque;
        query_.fail(opaque ? ErrorCode::unsupported : ErrorCode::type_mismatch, where, expectation, ", but found ",
                    describe(id));
    }

private:
    QueryText query_;
    std::vector<std::unique_ptr<Node>> nodes_;
    std::unordered_map<std::string, NodeId> ids_;
};

}  // namespace mullion::detail::sql
