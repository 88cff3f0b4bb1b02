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
    std::size_t place = 0;                  ///< Its register.
    std::size_t foreign = none;             ///< Its number among the foreign kernels.
    bool certain = false;                   ///< Whether every row needs it, whichever branches the row takes.
    std::size_t mask = none;                ///< Of a costly kernel: that of the rows to run it on, if not all.
    std::vector<std::size_t> decides = {};  ///< The masks that follow from it, each after those that it lies within.
};

/// The rows of a batch that take a branch, such as the right side of an AND.
struct BranchMask {
    Need need = Need::always;
    std::size_t within = Instruction::none;  ///< The mask of a branch around this one.
};

class Program {
public:
    std::vector<Instruction> instructions;
    std::vector<LogicalType> outputs;
    std::vector<BranchMask> masks;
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
                instructions[reader.operands[k]].certain |= reader.certain && reader.kernel->need_of(k) == Need::always;
            }
        }
        if (std::ranges::any_of(instructions, is_costly)) assign_masks();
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
    /// An operand that only some rows need. Branches nest, and the first stands for all rows.
    struct Branch {
        std::size_t condition = 0;  // An instruction.
        Need need = Need::always;
        std::size_t outer = 0;  // It comes earlier.
        bool masked = false;
        std::size_t mask = Instruction::none;
    };

    static bool is_costly(const Instruction& next) { return next.kernel != nullptr && next.kernel->costly; }

    /// For each instruction, the innermost branch that holds all its readers. It adds the branches as it meets them.
    MULLION_COLD std::vector<std::size_t> find_branches(std::vector<Branch>& branches) const {
        std::vector<std::size_t> branch_of(instructions.size(), Instruction::none);
        for (std::size_t i = instructions.size(); i-- > 0;) {
            const Instruction& reader = instructions[i];
            if (reader.output != Instruction::none || branch_of[i] == Instruction::none) branch_of[i] = 0;
            for (std::size_t k = 0; k < reader.operands.size(); ++k) {
                std::size_t here = branch_of[i];
                if (const Need need = reader.kernel->need_of(k); need != Need::always && need != Need::never) {
                    branches.push_back({reader.operands[0], need, std::exchange(here, branches.size())});
                }
                std::size_t& common = branch_of[reader.operands[k]];
                if (common == Instruction::none) common = here;
                while (common != here) {
                    std::size_t& later = common > here ? common : here;
                    later = branches[later].outer;
                }
            }
        }
        return branch_of;
    }

    /// Gives each costly kernel the mask of the innermost branch around it whose condition runs before it.
    MULLION_COLD void assign_masks() {
        std::vector<Branch> branches(1);
        std::vector<std::size_t> branch_of = find_branches(branches);
        for (std::size_t i = 0; i < instructions.size(); ++i) {
            std::size_t& own = branch_of[i];
            if (!is_costly(instructions[i])) own = 0;
            while (own != 0 && branches[own].condition >= i) own = branches[own].outer;
            for (std::size_t b = own; b != 0 && !std::exchange(branches[b].masked, true);) b = branches[b].outer;
        }
        for (Branch& branch : branches) {
            if (!branch.masked) continue;
            const Branch& outer = branches[branch.outer];
            branch.mask = masks.size();
            masks.push_back({branch.need, outer.condition <= branch.condition ? outer.mask : Instruction::none});
            instructions[branch.condition].decides.push_back(branch.mask);
        }
        for (std::size_t i = 0; i < instructions.size(); ++i) instructions[i].mask = branches[branch_of[i]].mask;
    }

    template <class Cell>
    static const void* view_of(const Presence& source, Rows rows, void* room) {
        return static_cast<const Source<Cell>&>(source).view(rows, static_cast<Cell*>(room));
    }
};

}  // namespace mullion::detail::sql
