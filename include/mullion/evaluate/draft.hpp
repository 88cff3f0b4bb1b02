// The plan of typed calls while it is built and run, and all that it points to.
#pragma once

#include <mullion/call/walk.hpp>
#include <mullion/column/placement.hpp>
#include <mullion/plan/graph.hpp>

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string_view>

namespace mullion::detail {

/// Its function is made with it, so that every mistake is found before any call runs.
class TypedNode final : public plan::Node {
public:
    Function* function = nullptr;
    Arena::Ticket* ticket = nullptr;

    [[nodiscard]] Function& open() override { return *function; }
    void release() override { ticket->end(); }
};

class TypedWindow final : public plan::Window {
public:
    TypedWindow(std::span<plan::Node*> nodes, std::span<const Key*> erased, std::span<Direction> order)
        : nodes_(nodes), erased_(erased), directions_(order), partition_keys_(nodes.size() - order.size()) {
        directions = order;
    }

    void add(plan::Node& node, const Key& key) {
        nodes_[keys.size()] = &node;
        erased_[keys.size()] = &key;
        if (keys.size() >= partition_keys_) directions_[keys.size() - partition_keys_] = key.direction;
        keys = nodes_.first(keys.size() + 1);
    }

    [[nodiscard]] WindowKeys open() override {
        return {erased_.first(partition_keys_), erased_.subspan(partition_keys_)};
    }

private:
    std::span<plan::Node*> nodes_;
    std::span<const Key*> erased_;
    std::span<Direction> directions_;
    std::size_t partition_keys_;
};

class Draft {
public:
    /// `size` is `any_size` unless the number of rows is known before a column is seen.
    MULLION_NOINLINE Draft(Context& running, std::size_t size)
        : context(running),
          arena(running.scratch()),
          graph(arena, running.scratch()),
          inputs(running.scratch()),
          targets(running.scratch()) {
        if (size != any_size) rows.add(size, "the range of rows");
    }

    Context& context;
    Arena arena;
    Terms terms{arena};
    plan::Graph graph;
    RowCount rows;

    /// Only for a query with `.into()`.
    struct Placed {
        Placement placement;
        Role role;
    };
    Buffer<Placed> inputs, targets;
    ReadScope scope = ReadScope::own_elements;  ///< The furthest of any input.

    /// What `make()` gave when a `Made` was first asked for on this node.
    template <class Made, class Make>
    Made once(const TypedNode* node, Make make) {
        return terms.once(SameAddress<Made>{node}, node, make).handle;
    }

    MULLION_NOINLINE TypedNode& add_column(std::string_view name, std::size_t size, Role role) {
        rows.add(size, role.what, role.name);
        TypedNode& node = arena.make<TypedNode>();
        node.name = name;
        node.is_column = true;
        return node;
    }

    void add_input(const Placement& placement, ReadScope its_scope, Role role) {
        inputs.push_back(Placed{placement, role});
        scope = std::max(scope, its_scope);
    }

    MULLION_NOINLINE TypedWindow& add_window(std::size_t partition_keys, std::size_t order_keys) {
        const std::span nodes = arena.array<plan::Node*>(partition_keys + order_keys);
        const std::span erased = arena.array<const Key*>(nodes.size());
        return arena.make<TypedWindow>(nodes, erased, arena.array<Direction>(order_keys));
    }

    /// `function` is the last thing that the arena has made. An operand with no node is left out.
    MULLION_NOINLINE TypedNode& add_call(std::string_view name, Function& function, TypedWindow* window,
                                         std::initializer_list<plan::Operand> operands) {
        TypedNode& node = arena.make<TypedNode>();
        const std::span kept = arena.array<plan::Operand>(operands.size());
        std::size_t count = 0;
        for (const plan::Operand& operand : operands) {
            if (operand.node != nullptr) kept[count++] = operand;
        }
        node.name = name;
        node.operands = kept.first(count);
        node.window = window;
        node.needs_sort = !function.needs_no_sort();
        node.counts_rows = function.counts_rows();
        node.function = &function;
        node.ticket = &arena.last_ticket();
        graph.nodes.push_back(&node);
        return node;
    }
};

}  // namespace mullion::detail
