// Adds the constants and steps of one expression to the graph.
#pragma once

#include <mullion/core/time_zone.hpp>
#include <mullion/sql/expression/graph.hpp>
#include <mullion/sql/scalar/apply.hpp>
#include <mullion/sql/scalar/constant.hpp>
#include <mullion/sql/scalar/logic.hpp>
#include <mullion/sql/scalar/number_cast.hpp>
#include <mullion/sql/scalar/program.hpp>

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

/// What tells one kernel from the others on the same operands that give the same type: `abs` from `sqrt`, and `round`
/// to two places from `round` to three.
struct Label {
    Label(const char* text, std::int64_t number = 0) : name(text), variant(number) {}
    Label(const char* text, Operator op) : name(text), variant(static_cast<std::int64_t>(op)) {}

    const char* name;
    std::int64_t variant;
};

class Steps {
public:
    Graph& graph;
    TimeZone zone;
    Span span;  ///< Where the expression was written.

    [[nodiscard]] const LogicalType& type(NodeId id) const { return graph[id].type; }
    [[nodiscard]] TypeKind kind(NodeId id) const { return graph[id].type.kind; }
    [[nodiscard]] bool has_zone() const { return !ZoneOffsets(zone).is_utc(); }

    /// The value of a constant that is not null.
    template <class Cell>
    [[nodiscard]] std::optional<Cell> value(NodeId id) const {
        return graph[id].constant ? value_of<Cell>(*graph[id].values) : std::nullopt;
    }

    [[nodiscard]] MULLION_COLD bool is_null_constant(NodeId id) const {
        if (!graph[id].constant) return false;
        std::uint8_t valid = 0;
        graph[id].values->presence()->mark_values(Rows::run(0, 1), &valid);
        return valid == 0;
    }

    MULLION_COLD NodeId fixed(Label label, const AnyColumn& row) const {
        return intern_constant(signature(label, row.type(), {}), row);
    }
    MULLION_COLD NodeId integer(std::int64_t value) const {
        return fixed({"integer", value}, constant(value, LogicalType::integer()));
    }
    MULLION_COLD NodeId null(const LogicalType& of) const { return fixed("null", null_column(1, of)); }

    /// For the few texts that functions need of their own.
    MULLION_COLD NodeId text(const char* value) const {
        return fixed(value, constant(std::string_view{value}, LogicalType::text()));
    }

    /// The kernel on the operands, each widened to the cell that it reads.
    MULLION_COLD NodeId add(Label label, Kernel kernel, std::initializer_list<NodeId> operands,
                            std::optional<Operator> op = {}) const {
        return add_all(label, std::move(kernel), {operands.begin(), operands.size()}, op);
    }

    /// Constants are folded. If that fails the step stays, to fail in the rows that use it.
    MULLION_COLD NodeId add_all(Label label, Kernel kernel, std::span<const NodeId> given,
                                std::optional<Operator> op = {}) const {
        Step step{std::move(kernel), op, {given.begin(), given.end()}};
        step.calls_foreign = step.kernel.foreign;
        std::vector<AnyColumn> constants;
        for (std::size_t i = 0; i < given.size(); ++i) {
            const NodeId id = step.operands[i] = as_cell(given[i], step.kernel.cell_of(i));
            step.height = std::max(step.height, graph.height(id) + 1);
            step.calls_foreign |= graph[id].step && graph[id].step->calls_foreign;
            if (graph[id].constant) constants.push_back(*graph[id].values);
        }
        std::string key = signature(label, step.kernel.type, step.operands);
        key += static_cast<char>(step.kernel.fault);
        if (const std::optional<NodeId> known = graph.find(key)) return *known;
        if (constants.size() == given.size() && !step.kernel.foreign) {
            if (const auto folded = fold(step.kernel, constants)) return intern_constant(std::move(key), *folded);
        }
        Node node{.type = step.kernel.type, .span = span};
        node.step = std::move(step);
        return graph.intern(std::move(key), std::move(node));
    }

    /// A number as a wider cell, a truth value as 0 or 1, and NULL as any cell.
    MULLION_COLD NodeId as_cell(NodeId id, CellKind cell) const {
        const LogicalType& own = type(id);
        if (cell == CellKind::none || own.kind == TypeKind::opaque) return id;
        if (own.kind == TypeKind::null) return null(type_of_cell(cell));
        if (own.cell() == cell) return id;
        if (own.kind == TypeKind::boolean) return as_cell(add("0 or 1", truth_to_integer(), {id}), cell);
        return add("widen", widening(own, cell), {id});
    }

    /// The same cells as another type.
    MULLION_COLD NodeId retyped(NodeId id, const LogicalType& to) const {
        return type(id) == to && type(id).digits == to.digits ? id : add("copy", copy_kernel(to), {id});
    }

    MULLION_COLD NodeId is_null(NodeId id) const { return add("is null", null_test(), {id}); }
    MULLION_COLD NodeId negated(NodeId id) const { return add("not", not_kernel(), {id}); }

    /// AND or OR.
    MULLION_COLD NodeId connect(Operator op, NodeId left, NodeId right) const {
        return add({"connect", op}, connective(op), {left, right}, op);
    }

    /// `then` where the condition is true. Both values have the cell of `to`, or are NULL.
    MULLION_COLD NodeId choose(const LogicalType& to, NodeId condition, NodeId then, NodeId otherwise) const {
        if (graph[condition].constant) return retyped(value<bool>(condition) == true ? then : otherwise, to);
        return add("if", choice(to), {condition, then, otherwise});
    }

    MULLION_COLD void require(bool holds, std::string_view expectation, NodeId id) const {
        if (!holds) graph.fail_type(span, expectation, id);
    }

    [[noreturn]] MULLION_COLD void fail_operands(std::string_view expectation, NodeId left, NodeId right) const {
        require(left != right, expectation, left);
        const bool opaque = kind(left) == TypeKind::opaque || kind(right) == TypeKind::opaque;
        graph.query().fail(opaque ? ErrorCode::unsupported : ErrorCode::type_mismatch, span, expectation,
                           ", but found ", graph.describe(left), " and ", graph.describe(right));
    }

    MULLION_COLD static std::string signature(Label label, const LogicalType& type, std::span<const NodeId> operands) {
        std::string text = "scalar ";
        const auto append = [&](auto number) { text.append(reinterpret_cast<const char*>(&number), sizeof(number)); };
        text.append(label.name).append(1, '\0').append(type.name()).append(1, '\0');
        append(label.variant);
        append(type.bits);
        append(type.unit);
        append(type.layout);
        append(type.absolute);
        append(type.digits);
        for (const NodeId id : operands) append(id);
        return text;
    }

private:
    /// Nothing on a failure, or for text longer than any query, which a few doublings would make of any size.
    MULLION_COLD static std::optional<AnyColumn> fold(const Kernel& kernel, const std::vector<AnyColumn>& constants) {
        const Options options{.memory = plan_memory()};
        Context context(options);
        std::optional<AnyColumn> row = apply(kernel, constants, context);
        const bool is_text = row && kernel.type.kind == TypeKind::text;
        return is_text && value_of<std::string_view>(*row).value_or("").size() > max_sql_length ? std::nullopt : row;
    }

    MULLION_COLD NodeId intern_constant(std::string key, const AnyColumn& row) const {
        return graph.intern(std::move(key), {.type = row.type(), .span = span, .values = row, .constant = true});
    }
};

}  // namespace mullion::detail::sql
