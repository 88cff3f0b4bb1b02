// Runs a program on one batch of rows after another, on one thread.
#pragma once

#include <mullion/core/function_ref.hpp>
#include <mullion/sql/scalar/logic.hpp>
#include <mullion/sql/scalar/program.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace mullion::detail::sql {

/// A cheap kernel runs on every row, even in a branch that the row does not take: that needs no jumps, and a failure
/// there is simply dropped. A costly one finds such rows marked as null, where the program has a mask for them.
///
/// A foreign kernel must never see such a row, however many branches share it. So in a branch it first fails every row
/// as "waiting". The rows whose failure reaches an output are those that need it, and the batch runs again with just
/// these.
class Machine {
public:
    /// Receives an output's number and its values.
    using Store = FunctionRef<void(std::size_t, const Operand&)>;

    /// The most rows in a batch, out of `rows`. A program of very many registers takes smaller batches.
    static std::size_t capacity_for(const Program& program, std::size_t rows) {
        constexpr std::size_t most_cells = 131'072;
        return (std::min({batch_rows, rows, 1 + most_cells / (program.registers + 1)}) + 7) / 8 * 8;
    }

    /// `given` stands for the program's first loads. The caller fills it before each batch.
    Machine(const Program& program, std::size_t capacity, Memory* memory, std::span<const Operand> given = {})
        : program_(program),
          given_(given),
          capacity_(capacity),
          cells_(program.registers * capacity, memory),
          valid_(program.registers * capacity, memory),
          blame_(program.registers * capacity, memory),
          progress_(program.foreign_count * capacity, memory),
          masks_(program.masks.size() * capacity, memory),
          results_(program.instructions.size() + program.most_operands, memory),
          text_(memory) {}

    /// Whether the values of this batch may point to text that the next will overwrite.
    [[nodiscard]] bool made_text() const { return !text_.empty(); }

    /// Gives each output to `store`, once.
    void run(Rows rows, Store store) {
        text_.clear();
        if (program_.foreign_count > 0) settle_foreign(rows);
        for (std::size_t i = 0; i < program_.instructions.size(); ++i) {
            const Instruction& next = program_.instructions[i];
            results_[i] = execute(next, rows);
            if (next.output != Instruction::none) store(next.output, results_[i]);
        }
    }

private:
    enum Progress : std::uint8_t { waiting, wanted, gave_value, gave_null };

    /// In place of a node, with the number of a foreign kernel.
    static constexpr std::uint32_t waiting_bit = std::uint32_t{1} << 31;

    /// Finds the rows that each foreign kernel in a branch is wanted for.
    MULLION_NOINLINE void settle_foreign(Rows rows) {
        std::memset(cells_.data(), 0, program_.foreign_count * capacity_ * sizeof(Int128));
        bool unsettled = false;
        for (const Instruction& next : program_.instructions) {
            if (next.foreign == Instruction::none) continue;
            std::memset(&progress_[next.foreign * capacity_], next.certain ? wanted : waiting, capacity_);
            unsettled |= !next.certain;
        }
        while (std::exchange(unsettled, false)) {
            for (std::size_t i = 0; i < program_.instructions.size(); ++i) {
                const Instruction& next = program_.instructions[i];
                const std::uint32_t* blame = (results_[i] = execute(next, rows)).blame;
                if (next.output == Instruction::none || blame == nullptr) continue;
                for (std::size_t row = 0; row < rows.count; ++row) {
                    if (blame[row] < waiting_bit) continue;
                    progress_[(blame[row] - waiting_bit) * capacity_ + row] = wanted;
                    unsettled = true;
                }
            }
        }
    }

    MULLION_NOINLINE Operand execute(const Instruction& next, Rows rows) {
        const Operand result = result_of(next, rows);
        for (const std::size_t mask : next.decides) fill_mask(mask, result, rows.count);
        return result;
    }

    void fill_mask(std::size_t number, const Operand& condition, std::size_t count) {
        const auto [need, within] = program_.masks[number];
        const std::uint8_t* outer = within != Instruction::none ? &masks_[within * capacity_] : valid_bytes({});
        const std::uint8_t *truth = condition.as<std::uint8_t>(), *valid = valid_bytes(condition);
        const int of_false = need == Need::unless_false ? 1 : 0;
        const int unless = need == Need::if_true ? 0 : 1;
        in_lanes(count, [=, mask = &masks_[number * capacity_]](std::size_t i) {
            mask[i] = static_cast<std::uint8_t>(outer[i] & ((valid[i] & (truth[i] ^ of_false)) ^ unless));
        });
    }

    Operand result_of(const Instruction& next, Rows rows) {
        const std::size_t at = next.place * capacity_;
        const auto index = static_cast<std::size_t>(&next - program_.instructions.data());
        if (index < given_.size()) return given_[index];
        if (next.kernel == nullptr) return load(next, rows, &cells_[at], &valid_[at]);

        Operand* operands = results_.data() + program_.instructions.size();
        const std::size_t arity = next.operands.size();
        for (std::size_t k = 0; k < arity; ++k) operands[k] = results_[next.operands[k]];
        Batch batch{*next.kernel, next.node,   {operands, arity}, rows.count,
                    text_,        &cells_[at], &valid_[at],       &blame_[at]};
        for (std::size_t k = 0; k < arity; ++k) {
            if (operands[k].blame != nullptr) inherit_blame(batch, k);
            if (operands[k].valid != nullptr && !batch.kernel.takes_nulls) inherit_nulls(batch, operands[k].valid);
        }
        if (next.mask != Instruction::none) inherit_nulls(batch, &masks_[next.mask * capacity_]);
        if (next.foreign == Instruction::none) {
            batch.kernel.run(batch);
        } else {
            run_foreign(batch, next.foreign);
        }
        return {batch.cells, batch.valid, batch.blame};
    }

    static Operand load(const Instruction& next, Rows rows, void* cells, std::uint8_t* valid) {
        Operand loaded{.blame = next.blame != nullptr ? next.blame + rows.first : nullptr};
        if (next.view != nullptr) loaded.cells = next.view(*next.source, rows, cells);
        if (next.source->nullable()) {
            next.source->mark_values(rows, valid);
            if (std::memchr(valid, 0, rows.count) != nullptr) loaded.valid = valid;
        }
        return loaded;
    }

    static void inherit_nulls(Batch& batch, const std::uint8_t* valid) {
        std::uint8_t* mask = batch.mask();
        in_lanes(batch.count, [=](std::size_t i) { mask[i] &= valid[i]; });
    }

    static void inherit_blame(Batch& batch, std::size_t operand) {
        const std::uint32_t* blame = batch.operands[operand].blame;
        const Need need = batch.kernel.need_of(operand);
        for (std::size_t row = 0; row < batch.count; ++row) {
            if (blame[row] == 0 || !batch.operands[0].calls_for(need, row)) continue;
            if (batch.culprits()[row] == 0) batch.blame[row] = blame[row];
        }
    }

    /// Its register keeps the values of the earlier passes, so it sees no row twice.
    MULLION_NOINLINE void run_foreign(Batch& batch, std::size_t number) {
        std::uint8_t* progress = &progress_[number * capacity_];
        std::uint8_t* mask = batch.mask();
        std::array<bool, batch_rows> due;
        for (std::size_t row = 0; row < batch.count; ++row) {
            const bool ready = mask[row] != 0 && (batch.blame == nullptr || batch.blame[row] == 0);
            if (ready && progress[row] == waiting)
                batch.culprits()[row] = waiting_bit + static_cast<std::uint32_t>(number);
            due[row] = ready && progress[row] == wanted;
            mask[row] = due[row] ? 1 : 0;
        }
        batch.kernel.run(batch);
        for (std::size_t row = 0; row < batch.count; ++row) {
            const bool failed = batch.blame != nullptr && batch.blame[row] != 0;
            if (due[row] && !failed) progress[row] = mask[row] != 0 ? gave_value : gave_null;
            mask[row] = progress[row] == gave_value ? 1 : 0;
        }
    }

    const Program& program_;
    std::span<const Operand> given_;
    std::size_t capacity_;
    Buffer<Int128> cells_;  ///< No cell is larger.
    Buffer<std::uint8_t> valid_;
    Buffer<std::uint32_t> blame_;
    Buffer<std::uint8_t> progress_;
    Buffer<std::uint8_t> masks_;
    Buffer<Operand> results_;  ///< Of each instruction, and then the operands of the one that runs.
    TextArena text_;
};

}  // namespace mullion::detail::sql
