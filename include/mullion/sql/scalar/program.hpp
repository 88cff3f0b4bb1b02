// Kernels in the order they run, with the few batch-sized registers that hold what passes between them.
#pragma once

#include <mullion/sql/scalar/kernel.hpp>
#include <mullion/sql/scalar/type_rules.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

/// Loads a batch of a column, or runs a kernel on earlier instructions.
struct Instruction {
    static constexpr std::size_t none = ~std::size_t{0};

    std::shared_ptr<const Presence> source = {};
    const void* (*view)(const Presence&, Rows, void* room) = nullptr;  ///< Null if only the nulls are wanted.
    const std::uint32_t* blame = nullptr;                              ///< Of the whole column.

    const Kernel* kernel = nullptr;
    std::vector<std::size_t> operands = {};
    std::uint32_t node = 0;

    std::size_t output = none;
    std::size_t place = 0;       ///< Its register.
    std::size_t foreign = none;  ///< Its number among the foreign kernels.
    bool certain = false;        ///< Whether every row needs it, whichever branches the row takes.
};

class Program {
public:
    std::vector<Instruction> instructions;
    std::vector<LogicalType> outputs;
    std::size_t registers = 0;
    std::size_t foreign_count = 0;
    std::size_t most_operands = 0;

    /// Reads a column as `cell`: for `none` only its nulls, and for a list its sizes.
    MULLION_COLD std::size_t load(const AnyColumn& column, CellKind cell, const std::uint32_t* blame, Memory* memory) {
        if (cell != CellKind::none && column.type().layout == TypeLayout::list) {
            return load(AnyColumn(column.store().list_sizes(memory)), cell, blame, memory);
        }
        Instruction& added = instructions.emplace_back();
        added.blame = blame;
        if (cell == CellKind::none) {
            added.source = column.presence(memory);
        } else {
            visit_cell(type_of_cell(cell), [&]<class Cell>(Cell) {
                added.source = column.source<Cell>(memory);
                added.view = &view_of<Cell>;
            });
        }
        return instructions.size() - 1;
    }

    /// The kernel is borrowed. `node`, which is not 0, takes the blame for its failures.
    std::size_t call(const Kernel& kernel, std::vector<std::size_t> operands, std::size_t node) {
        Instruction& added = instructions.emplace_back();
        added.kernel = &kernel;
        added.operands = std::move(operands);
        added.node = static_cast<std::uint32_t>(node);
        most_operands = std::max(most_operands, added.operands.size());
        if (kernel.foreign) added.foreign = foreign_count++;
        return instructions.size() - 1;
    }

    /// Makes the instruction an output, if it is none yet, and gives its number as such.
    std::size_t keep(std::size_t index, const LogicalType& type) {
        Instruction& kept = instructions[index];
        if (kept.output == Instruction::none) {
            kept.output = outputs.size();
            kept.certain = true;
            outputs.push_back(type);
        }
        return kept.output;
    }

    /// Assigns the registers. One is free again after the last instruction that reads it, unless a foreign kernel has
    /// it.
    MULLION_COLD void finish() {
        std::vector<std::size_t> readers(instructions.size());
        for (std::size_t i = instructions.size(); i-- > 0;) {
            const Instruction& reader = instructions[i];
            for (std::size_t k = 0; k < reader.operands.size(); ++k) {
                ++readers[reader.operands[k]];
                instructions[reader.operands[k]].certain |= reader.certain && (k == 0 || !reader.kernel->skips);
            }
        }
        registers = foreign_count;
        std::vector<std::size_t> spare;
        const auto release = [&](std::size_t i) {
            if (readers[i] == 0 && instructions[i].place >= foreign_count) spare.push_back(instructions[i].place);
        };
        for (std::size_t i = 0; i < instructions.size(); ++i) {
            Instruction& next = instructions[i];
            next.place = next.foreign;
            if (next.foreign == Instruction::none) {
                if (spare.empty()) spare.push_back(registers++);
                next.place = spare.back();
                spare.pop_back();
            }
            for (const std::size_t operand : next.operands) {
                --readers[operand];
                release(operand);
            }
            release(i);
        }
    }

private:
    template <class Cell>
    static const void* view_of(const Presence& source, Rows rows, void* room) {
        return static_cast<const Source<Cell>&>(source).view(rows, static_cast<Cell*>(room));
    }
};

}  // namespace mullion::detail::sql
