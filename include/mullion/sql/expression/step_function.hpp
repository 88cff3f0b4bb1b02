// Runs an expression inside a slab, on columns and on the results of the calls before it.
#pragma once

#include <mullion/sql/expression/compute.hpp>
#include <mullion/sweep/function.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

namespace mullion::detail::sql {

/// A failure goes to its row of `SlabStep::blame`, where later steps of the same slab look it up. Neighbouring pieces
/// may both compute a row, so that is only touched under the lock.
class SlabProgram {
public:
    MULLION_COLD SlabProgram(const Graph& graph, const SlabStep& step, Known known, Context& context, Payload& payload)
        : step_(step), blame_memory_(context.shared_scratch()) {
        Compiler compiler(graph, step.rows, known, context.results());
        // The program opens with two loads of each operand: of its cells, and of its nulls alone.
        for (const NodeId id : step.operands) {
            const Evaluated& column = *known(id);
            const std::size_t first = compiler.compile(id, graph[id].type.cell());
            compiler.compile(id, CellKind::none);
            const Presence& source = *compiler.program.instructions[first].source;
            visit_slab_cell(graph[id].type, [&]<class Cell>(Cell) {
                inputs_.push_back({Input::cells_of(static_cast<const Source<Cell>&>(source)), &column.blame,
                                   [](Slab& slab, const Presence& own, CellRoom& room) -> const void* {
                                       Loaded<Cell> loaded = slab.load(static_cast<const Source<Cell>&>(own));
                                       room = std::move(loaded.room);
                                       return loaded.cells;
                                   }});
            });
            payload.add_column(inputs_.back().cells);
        }
        compiler.keep(step.root);
        program_ = std::move(compiler.program);
        program_.finish();
    }

    struct Column {
        CellRoom room;
        const std::byte* cells = nullptr;
        Flags flags;
        Buffer<std::uint32_t> blame;  ///< By position, if any row has failed.
    };

    [[nodiscard]] MULLION_NOINLINE Buffer<Column> load(Slab& slab) const {
        Buffer<Column> columns(inputs_.size(), slab.context.scratch());
        for (std::size_t k = 0; k < inputs_.size(); ++k) {
            const auto& [input, blame, load_cells] = inputs_[k];
            columns[k].cells = static_cast<const std::byte*>(load_cells(slab, *input.column, columns[k].room));
            columns[k].flags = slab.flags(*input.column);
            const std::lock_guard guard(step_.lock);
            columns[k].blame = {blame->empty() ? 0 : slab.size(), slab.context.scratch()};
            for (std::size_t at = 0; at < columns[k].blame.size(); ++at) columns[k].blame[at] = (*blame)[slab.row(at)];
        }
        return columns;
    }

    /// Writes a cell of `bytes` bytes and a flag for each row of the block.
    MULLION_NOINLINE void run(const Slab& slab, const Buffer<Column>& columns, Context& worker, Interval block,
                              std::size_t bytes, void* out, std::uint8_t* valid) const {
        const std::size_t capacity = Machine::capacity_for(program_, block.size());
        Buffer<Operand> given(2 * columns.size(), worker.scratch());
        Machine machine(program_, capacity, worker.scratch(), {given.data(), given.size()});
        for (std::size_t first = block.first; first < block.last; first += capacity) {
            const std::size_t count = std::min(capacity, block.last - first);
            for (std::size_t k = 0; k < columns.size(); ++k) {
                const std::uint8_t* flags = columns[k].flags.bytes;
                const bool has_nulls = flags != nullptr && std::memchr(flags + first, 0, count) != nullptr;
                given[2 * k] = given[2 * k + 1] = {columns[k].cells + first * inputs_[k].cells.cell_size,
                                                   has_nulls ? flags + first : nullptr,
                                                   columns[k].blame.empty() ? nullptr : &columns[k].blame[first]};
            }
            machine.run(Rows::run(first, count), [&](std::size_t, const Operand& values) {
                std::byte* cells = static_cast<std::byte*>(out) + (first - block.first) * bytes;
                std::memcpy(cells, values.cells, count * bytes);
                if (values.blame != nullptr) note_failures(slab, {first, first + count}, values.blame);
                if (values.valid == nullptr) return;
                std::memcpy(valid + (first - block.first), values.valid, count);
                for_each_null(values.valid, count, [=](std::size_t i) { std::memset(cells + i * bytes, 0, bytes); });
            });
        }
    }

private:
    struct Read {
        Input cells;
        const Buffer<std::uint32_t>* blame;
        const void* (*load)(Slab&, const Presence&, CellRoom&);
    };

    void note_failures(const Slab& slab, Interval positions, const std::uint32_t* blame) const {
        const std::lock_guard guard(step_.lock);
        for (std::size_t i = 0; i < positions.size(); ++i) {
            if (blame[i] == 0) continue;
            if (step_.blame.empty()) step_.blame = {step_.rows, 0, blame_memory_};
            step_.blame[slab.row(positions.first + i)] = blame[i];
        }
    }

    SlabStep step_;
    Memory* blame_memory_;
    std::vector<Read> inputs_;
    Program program_;
};

template <class Cell>
class StepFunction final : public FunctionOf<Cell> {
public:
    StepFunction(const Graph& graph, const SlabStep& step, Known known, Context& context)
        : FunctionOf<Cell>(FrameRule::rows({BoundKind::current_row}, {BoundKind::current_row})),
          program_(graph, step, known, context, this->payload) {}

    void evaluate(Slab& slab) override {
        const Buffer<SlabProgram::Column> columns = program_.load(slab);
        this->output.fill(slab, [&](Context& worker, Interval block, Cell* out, std::uint8_t* valid) {
            program_.run(slab, columns, worker, block, sizeof(Cell), out, valid);
        });
    }

    [[nodiscard]] std::string_view algorithm() const override { return "each row alone"; }

private:
    SlabProgram program_;
};

MULLION_COLD MULLION_ENTRY std::shared_ptr<Function> step_function(const Graph& graph, const SlabStep& step,
                                                                   Known known, Context& context) {
    return visit_slab_cell(graph[step.root].type, [&]<class Cell>(Cell) -> std::shared_ptr<Function> {
        return std::make_shared<StepFunction<Cell>>(graph, step, known, context);
    });
}

}  // namespace mullion::detail::sql
