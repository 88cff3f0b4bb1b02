// Turns nodes of a graph into a program, and runs it.
#pragma once

#include <mullion/sql/expression/entry_orders.hpp>
#include <mullion/sql/expression/values.hpp>
#include <mullion/sql/scalar/constant.hpp>
#include <mullion/sql/scalar/run_program.hpp>

#include <cstddef>
#include <cstdint>
#include <list>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

/// Its cost is that of the nodes it visits, however large the graph is.
class Compiler {
public:
    Compiler(const Graph& graph, std::size_t rows, Known known, Memory* memory)
        : graph_(graph), rows_(rows), known_(known), memory_(memory), orders_(graph, known) {}

    Program program;

    /// Whether the node has to be computed from others.
    [[nodiscard]] bool is_step(NodeId id) const { return graph_[id].step && known_(id) == nullptr; }

    /// The instruction that gives the node as `cell`. It walks with a stack of its own, since `a + b + ...` is as deep
    /// as it is long, and takes the highest operand first, so that few results wait in registers. But a
    /// condition comes before a costly branch, which can then be spared the rows that do not take it.
    MULLION_COLD std::size_t compile(NodeId root, CellKind cell) {
        std::vector<NodeId> pending{root};
        while (!pending.empty()) {
            const NodeId id = pending.back();
            if (!is_due(id)) {
                pending.pop_back();
                continue;
            }
            const std::size_t waiting = pending.size();
            const Step& step = *graph_[id].step;
            const bool condition_first =
                step.costly && step.kernel.need_of(1) != Need::always && is_due(step.operands[0]);
            for (const NodeId operand : std::span{step.operands}.first(condition_first ? 1 : step.operands.size())) {
                if (!is_due(operand)) continue;
                pending.push_back(operand);
                const std::size_t last = pending.size() - 1;
                if (last > waiting && graph_.height(pending[last - 1]) >= graph_.height(operand)) {
                    std::swap(pending[last - 1], pending[last]);
                }
            }
            if (pending.size() > waiting) continue;
            made_[key(id)] = step.finds_positions() ? positions(step.operands[0], id) : call(id);
        }
        return instruction(root, cell);
    }

    /// The instruction for an output. That of an ordered dictionary gives positions, which `finished` makes its values.
    MULLION_COLD std::size_t keep(NodeId root) {
        const LogicalType& type = graph_[root].type;
        const std::size_t values = compile(root, type.cell());
        return is_ordered(type) ? program.keep(positions(root, root), LogicalType::integer())
                                : program.keep(values, type);
    }

    MULLION_COLD AnyColumn finished(NodeId root, AnyColumn output) {
        if (!is_ordered(graph_[root].type)) return output;
        return AnyColumn(orders_.of(root).column.store().entries_at(output, memory_));
    }

private:
    MULLION_COLD std::size_t call(NodeId id) {
        const Step& step = *graph_[id].step;
        if (is_ordered(step.kernel.type)) orders_.add(id);
        std::vector<std::size_t> operands(step.operands.size());
        for (std::size_t i = 0; i < operands.size(); ++i)
            operands[i] = instruction(step.operands[i], step.kernel.cell_of(i));
        return program.call(step.kernel, std::move(operands), id);
    }

    /// Where the values of a node stand in its ordered dictionary. `reader` fails for one that is no entry, unless it
    /// compares with a dictionary that has none, and so only nulls.
    MULLION_COLD std::size_t positions(NodeId id, NodeId reader) {
        if (!is_step(id)) {
            const Evaluated& column = *known_(id);
            if (ColumnStore::Shared ranks = column.values.store().ranks(memory_)) {
                return program.load(AnyColumn(std::move(ranks)), CellKind::int64, column.blame.data(), memory_);
            }
        }
        const CellKind cell = graph_[id].type.cell();
        const auto& entries = orders_.of(id).entries;
        kernels_.push_back(
            place_kernel(cell, entries, entries->size() == 0 && reader != id ? Fault::none : Fault::bad_entry));
        return program.call(kernels_.back(), {instruction(id, cell)}, reader);
    }

    static std::size_t key(NodeId id, CellKind cell = CellKind::none) {
        return 8 * id + static_cast<std::size_t>(cell);
    }

    [[nodiscard]] bool is_due(NodeId id) const { return is_step(id) && !made_.contains(key(id)); }

    /// A constant is filled in again for each reader, which costs less than a register kept for each.
    MULLION_COLD std::size_t instruction(NodeId id, CellKind cell) {
        if (is_step(id)) return made_[key(id)];
        if (graph_[id].constant) return program.load(repeated(*graph_[id].values, rows_), cell, nullptr, memory_);
        if (made_.contains(key(id, cell))) return made_[key(id, cell)];
        const Evaluated& column = *known_(id);
        return made_[key(id, cell)] = program.load(column.values, cell, column.blame.data(), memory_);
    }

    const Graph& graph_;
    std::size_t rows_;
    Known known_;
    Memory* memory_;
    std::unordered_map<std::size_t, std::size_t> made_;
    EntryOrders orders_;
    std::list<Kernel> kernels_;  // Those that the graph does not hold.
};

inline Evaluated copy_of(const Evaluated& from, Memory* memory) {
    Evaluated copy{from.values, {from.blame.size(), memory}};
    std::copy(from.blame.begin(), from.blame.end(), copy.blame.begin());
    return copy;
}

MULLION_COLD MULLION_ENTRY std::vector<Evaluated> compute(const Graph& graph, std::span<const NodeId> roots,
                                                          std::size_t rows, Known known, Context& context) {
    Memory* memory = context.results();
    Compiler compiler(graph, rows, known, memory);
    std::vector<Evaluated> results(roots.size());
    std::vector<std::size_t> outputs(roots.size(), Instruction::none);
    std::vector<std::size_t> first_roots;  // Of each output.
    for (std::size_t i = 0; i < roots.size(); ++i) {
        const Node& node = graph[roots[i]];
        if (compiler.is_step(roots[i])) {
            outputs[i] = compiler.keep(roots[i]);
            if (outputs[i] == first_roots.size()) first_roots.push_back(i);
        } else {
            results[i] = node.constant ? Evaluated{repeated(*node.values, rows)} : copy_of(*known(roots[i]), memory);
        }
    }
    if (first_roots.empty()) return results;

    const ProgramRun run(compiler.program, rows, ProgramRun::Keep::columns, context);
    run.for_each_failure([&](std::size_t output, std::size_t row, std::uint32_t node) {
        Buffer<std::uint32_t>& blame = results[first_roots[output]].blame;
        if (blame.empty()) blame = {rows, 0, memory};
        blame[row] = node;
    });
    for (std::size_t i = 0; i < roots.size(); ++i) {
        if (outputs[i] == Instruction::none) continue;
        if (first_roots[outputs[i]] == i) {
            results[i].values = compiler.finished(roots[i], run.column(outputs[i]));
        } else {
            results[i] = copy_of(results[first_roots[outputs[i]]], memory);
        }
    }
    return results;
}

MULLION_COLD MULLION_ENTRY Kept rows_where(const Graph& graph, NodeId condition, std::size_t rows, Known known,
                                           Context& context, std::size_t enough) {
    Compiler compiler(graph, rows, known, context.results());
    compiler.program.keep(compiler.compile(condition, CellKind::boolean), LogicalType::boolean());
    const ProgramRun run(compiler.program, rows, ProgramRun::Keep::true_rows, context, enough);
    Kept kept{run.true_rows(), std::nullopt};
    run.for_each_failure([&](std::size_t, std::size_t row, NodeId node) {
        if (!kept.failure) kept.failure = Failure{node, row};
    });
    return kept;
}

MULLION_COLD MULLION_ENTRY Buffer<Row> rows_where(const AnyColumn& condition, Context& context) {
    Program program;
    program.keep(program.load(condition, CellKind::boolean, nullptr, context.results()), LogicalType::boolean());
    return ProgramRun(program, condition.size(), ProgramRun::Keep::true_rows, context).true_rows();
}

MULLION_COLD MULLION_ENTRY void fail_row(const Graph& graph, NodeId culprit, std::size_t table_row) {
    const Node& node = graph[culprit];
    const Fault fault = node.step->kernel.fault;
    const std::string text = printable(graph.query()[node.span]);
    const std::string type = printable(node.type.name());
    const std::string place = " at row " + std::to_string(table_row);
    const auto refuse = [&](const auto&... cause) {
        graph.query().fail(ErrorCode::invalid_argument, node.span, cause..., " in ", text, place);
    };
    if (fault == Fault::division) refuse("division by zero");
    if (fault == Fault::division_or_overflow) refuse("division by zero, or overflow,");
    if (fault == Fault::unread_time) refuse("a time with no date, or with a zone's name in place of an offset,");
    if (fault == Fault::bad_text && node.type.kind == TypeKind::timestamp) {
        refuse("text that is no ", type, " (TRY_CAST would give null, unless it names a zone)");
    }
    if (fault == Fault::bad_entry)
        refuse("a value that is no entry of the ordered dictionary (cast that to use others)");
    if (fault == Fault::bad_text) refuse("text that is no ", type, " (TRY_CAST would give null)");
    if (fault == Fault::bad_escape) refuse("an escape character before neither %, _ nor itself");
    if (fault == Fault::bad_unit) refuse("an unknown unit");
    graph.query().fail(ErrorCode::overflow, node.span, text, " overflows ", type, place);
}

}  // namespace mullion::detail::sql
