// Adds the constants and steps of one expression to the graph.
#pragma once

#include <mullion/core/time_zone.hpp>
#include <mullion/sql/dialect.hpp>
#include <mullion/sql/expression/graph.hpp>
#include <mullion/sql/scalar/apply.hpp>
#include <mullion/sql/scalar/constant.hpp>
#include <mullion/sql/scalar/logic.hpp>
#include <mullion/sql/scalar/number_cast.hpp>
#include <mullion/sql/scalar/program.hpp>

#include <algorithm>
#include <chrono>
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
    std::string_view zone = {};  ///< The name of the zone whose clocks the kernel reads, unless that is the session's.
};

class Steps {
public:
    Graph& graph;
    const Dialect& dialect;
    Span span;               ///< Where the expression was written.
    ColumnZones zones = {};  ///< Those of its operands.

    /// The same, for an operand that was written elsewhere.
    [[nodiscard]] Steps at(NodeId id) const { return {graph, dialect, graph[id].span, zones}; }

    [[nodiscard]] const LogicalType& type(NodeId id) const { return graph[id].type; }
    [[nodiscard]] TypeKind kind(NodeId id) const { return graph[id].type.kind; }
    [[nodiscard]] const Origin& origin(NodeId id) const { return graph[id].origin; }

    /// Whose clocks the expression's instants are read on. Ask only if they are needed: it is an error if none are
    /// known.
    [[nodiscard]] MULLION_COLD TimeZone zone() const {
        if (dialect.time_zone) return *dialect.time_zone;
        if (const std::optional<std::int64_t> offset = zones.offset()) return TimeZone{std::chrono::seconds{*offset}};
        const auto [first, second] = zones.names;
        if (const auto found = second.empty() && dialect.find_zone ? dialect.find_zone(first) : std::nullopt)
            return *found;
        refuse_without_zone(second.empty() ? "needs the clocks of " + printable(first)
                                           : "needs one zone's clocks, but has times in " + printable(first) +
                                                 " and in " + printable(second));
    }

    [[nodiscard]] bool has_zone() const { return !ZoneOffsets(zone()).is_utc(); }
    [[nodiscard]] bool has_session_zone() const { return dialect.time_zone && has_zone(); }

    /// For a kernel that reads the clocks of `zone()`.
    [[nodiscard]] Label on_clocks(Label label) const {
        if (!dialect.time_zone) label.zone = zones.names[0];
        return label;
    }

    [[noreturn]] MULLION_COLD void refuse_without_zone(const std::string& cause) const {
        graph.query().fail(ErrorCode::invalid_argument, span, printable(graph.query()[span]), " ", cause,
                           ", so the statement needs a time zone: set Dialect::time_zone");
    }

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
                                std::optional<Operator> op = {}, std::optional<Origin> given_origin = {}) const {
        Step step{std::move(kernel), op, {given.begin(), given.end()}};
        step.calls_foreign = step.kernel.foreign;
        step.costly = step.kernel.costly;
        std::vector<AnyColumn> constants;
        for (std::size_t i = 0; i < given.size(); ++i) {
            const NodeId id = step.operands[i] = as_cell(given[i], step.kernel.cell_of(i));
            step.height = std::max(step.height, graph.height(id) + 1);
            step.calls_foreign |= graph[id].step && graph[id].step->calls_foreign;
            step.costly |= graph[id].step && graph[id].step->costly;
            if (graph[id].constant) constants.push_back(*graph[id].values);
        }
        std::string key = signature(label, step.kernel.type, step.operands);
        key += static_cast<char>(step.kernel.fault);
        if (const std::optional<NodeId> known = graph.find(key)) return *known;
        Origin inherited = given_origin ? *given_origin : graph.origin_of(step.kernel.type, step.operands);
        if (step.kernel.foreign && inherited.counted_in != 0) inherited.counted_in = 1;
        if (constants.size() == given.size() && !step.kernel.foreign) {
            if (const auto folded = fold(step.kernel, constants))
                return intern_constant(std::move(key), *folded, inherited);
        }
        Node node{.type = step.kernel.type, .span = span, .origin = inherited};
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
        if (own.kind == TypeKind::decimal && graph[id].constant)
            return add("nearest", decimal_to_double(own.scale), {id});
        return add("widen", widening(own, cell), {id});
    }

    /// The same cells as another type.
    MULLION_COLD NodeId retyped(NodeId id, const LogicalType& to) const {
        return type(id) == to && type(id).digits == to.digits ? id : add("copy", copy_kernel(to), {id});
    }

    /// The same values, with one flag of their origin set. `name` is the flag's.
    MULLION_COLD NodeId flagged(NodeId id, bool Origin::* flag, const char* name) const {
        Origin own = origin(id);
        return std::exchange(own.*flag, true) ? id : add_all(name, copy_kernel(type(id)), {&id, 1}, {}, own);
    }

    /// An instant that was made anew, as from a date, keeps the zones of the expression's operands.
    MULLION_COLD NodeId in_own_zones(NodeId id) const {
        if (!type(id).zoned() || !origin(id).zones.empty() || zones.empty() || dialect.time_zone) return id;
        return add_all(on_clocks("in zone"), copy_kernel(type(id)), {&id, 1}, {}, Origin{.zones = zones});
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
        Kernel step = choice(to);
        if (is_ordered(to)) step.type = to, step.fault = Fault::bad_entry;
        return add("if", std::move(step), {condition, then, otherwise});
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
        text.append(label.zone).append(1, '\0');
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
        const Options options{.memory = statement_memory()};
        Context context(options);
        std::optional<AnyColumn> row = apply(kernel, constants, context);
        const bool is_text = row && kernel.type.kind == TypeKind::text;
        return is_text && value_of<std::string_view>(*row).value_or("").size() > max_sql_length ? std::nullopt : row;
    }

    MULLION_COLD NodeId intern_constant(std::string key, const AnyColumn& row, const Origin& from = {}) const {
        return graph.intern(std::move(key),
                            {.type = row.type(), .span = span, .values = row, .constant = true, .origin = from});
    }
};

}  // namespace mullion::detail::sql
