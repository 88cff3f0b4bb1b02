// SQL's windows, calls and expressions as the parts of a plan. Their values are the columns of a `Relation`.
#pragma once

#include <mullion/plan/graph.hpp>
#include <mullion/sql/binding/call_traits.hpp>
#include <mullion/sql/run/keys.hpp>
#include <mullion/sql/run/open_call.hpp>
#include <mullion/sql/run/relation.hpp>
#include <mullion/sweep/result_source.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

class SqlWindow final : public plan::Window {
public:
    SqlWindow(const WindowKeyNodes& written, Relation& relation) : nodes(written), relation_(relation) {}

    const WindowKeyNodes& nodes;
    bool measured = false;  ///< Whether a call does arithmetic on its order key.

    [[nodiscard]] MULLION_COLD WindowKeys open() override {
        relation_.hold(nodes_in(nodes));
        return open_.emplace(nodes, relation_, measured).all();
    }

    /// Lets go of the keys' columns.
    void close() { open_.reset(); }

private:
    Relation& relation_;
    std::optional<OpenKeys> open_;
};

/// The function's result as the calls after it in its pass read it: from their slab.
MULLION_COLD inline AnyColumn held_column(Function& function, const LogicalType& type) {
    return visit_slab_cell(type, [&]<class Cell>(Cell) {
        Output<Cell>& output = static_cast<FunctionOf<Cell>&>(function).output;
        return column_of<Cell>(std::make_shared<ResultSource<Cell>>(output), type);
    });
}

/// A node of the statement's graph: a window call, an expression, or a column from before its stage.
class SqlNode final : public plan::Node {
public:
    SqlNode(NodeId node, Relation& relation) : id(node), relation_(relation) {}

    const NodeId id;
    const WindowCall* call = nullptr;
    std::vector<NodeId> reads;  ///< Of an expression: its operands.

    [[nodiscard]] MULLION_COLD Function& open() override {
        if (call != nullptr) {
            relation_.hold(inputs_of(*call));
            open_call_ = std::make_unique<OpenCall>(*call, relation_);
        } else {
            step_ = relation_.step_function(id, reads);
        }
        Function& function = call != nullptr ? open_call_->function() : *step_;
        if (slabs != plan::Slabs::none) relation_.set(id, {held_column(function, type())});
        return function;
    }

    MULLION_COLD void close() override {
        if (call != nullptr) {
            check_inputs(*call, relation_);  // Those of its own pass may have failed since.
            if (is_stored()) relation_.set(id, {open_call_->take_result()});
        } else if (is_stored()) {
            relation_.set_values(id, visit_slab_cell(type(), [&]<class Cell>(Cell) {
                                     return take_column(static_cast<FunctionOf<Cell>&>(*step_).output, type());
                                 }));
        }
        open_call_.reset();
        step_.reset();
        if (window == nullptr) return;
        static_cast<SqlWindow*>(window)->close();
        static_cast<SqlWindow&>(window->sort()).close();
    }

    void release() override { relation_.release({&id, 1}); }

private:
    [[nodiscard]] const LogicalType& type() const { return relation_.graph[id].type; }

    Relation& relation_;
    std::unique_ptr<OpenCall> open_call_;
    std::shared_ptr<Function> step_;
};

}  // namespace mullion::detail::sql
