// The entries of the ordered dictionaries that expressions read. Only the rows bring them, so they are found as it
// runs.
#pragma once

#include <mullion/sql/expression/values.hpp>
#include <mullion/sql/scalar/value_list.hpp>

#include <memory>
#include <unordered_map>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

class EntryOrders {
public:
    struct Order {
        AnyColumn column{nullptr};  ///< One that has these entries.
        std::shared_ptr<const ValueList> entries = {};
    };

    EntryOrders(const Graph& graph, Known known) : graph_(graph), known_(known) {}

    /// That of a column at hand, or of a step that has been added.
    MULLION_COLD const Order& of(NodeId id) {
        Order& order = orders_[id];
        if (order.entries != nullptr) return order;
        order.column = known_(id)->values;
        std::vector<AnyColumn> entries;
        if (ColumnStore::Shared store = order.column.store().ordered_entries()) entries.emplace_back(std::move(store));
        order.entries = std::make_shared<const ValueList>(graph_[id].type.cell(), entries);
        return order;
    }

    /// Adds a step that gives an ordered dictionary, after its operands. One's entries may go on past another's.
    MULLION_COLD void add(NodeId id) {
        const Node& node = graph_[id];
        Order longest;
        for (const NodeId operand : graph_.operands(id)) {
            if (!is_ordered(graph_[operand].type)) continue;
            Order other = of(operand);
            if (longest.entries == nullptr || longest.entries->size() < other.entries->size())
                std::swap(longest, other);
            if (other.entries == nullptr || other.entries == longest.entries ||
                longest.entries->starts_with(*other.entries))
                continue;
            graph_.query().fail(ErrorCode::type_mismatch, node.span, graph_.text(id),
                                " has ordered dictionaries whose entries differ: cast them to go by their values");
        }
        const NodeId first = graph_.operands(id).front();
        if (graph_[first].constant && longest.entries->size() > 0 && !longest.entries->has_all(*graph_[first].values)) {
            graph_.query().fail(ErrorCode::invalid_argument, node.span, graph_.text(first),
                                " is no entry of the ordered dictionary in ", graph_.text(id),
                                ": cast that to use other values");
        }
        orders_[id] = std::move(longest);
    }

private:
    const Graph& graph_;
    Known known_;
    std::unordered_map<NodeId, Order> orders_;
};

}  // namespace mullion::detail::sql
