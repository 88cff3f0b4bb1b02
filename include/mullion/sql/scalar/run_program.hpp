// Runs a program on all the rows, on the call's threads, and gathers its outputs into columns.
#pragma once

#include <mullion/core/context.hpp>
#include <mullion/sql/scalar/apply.hpp>
#include <mullion/sql/scalar/kept_text.hpp>
#include <mullion/sql/scalar/machine.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

/// Packs `count` bytes, by the lowest bit of each. No bytes stand for all ones.
inline void pack_bits(const std::uint8_t* bytes, std::size_t count, std::uint8_t* bits) {
    const std::size_t whole = count / 8;
    if (bytes == nullptr) std::memset(bits, 0xFF, whole);
    for (std::size_t i = 0; bytes != nullptr && i < whole; ++i) {
        std::uint64_t eight = 0;
        std::memcpy(&eight, bytes + 8 * i, 8);
        eight &= 0x0101'0101'0101'0101;
        constexpr bool little = std::endian::native == std::endian::little;
        bits[i] = static_cast<std::uint8_t>(eight * (little ? 0x0102'0408'1020'4080 : 0x8040'2010'0804'0201) >> 56);
    }
    unsigned last = 0;
    for (std::size_t i = 8 * whole; i < count; ++i) last |= (bytes != nullptr ? bytes[i] & 1U : 1U) << (i % 8);
    if (count % 8 != 0) bits[whole] = static_cast<std::uint8_t>(last);
}

class ProgramRun {
public:
    /// What is kept of each output: its column, or of a condition just the rows where it is true.
    enum class Keep : std::uint8_t { columns, true_rows };

    /// A condition that has been true in `enough` rows is run on at most half as many again as it took.
    MULLION_NOINLINE ProgramRun(Program& program, std::size_t rows, Keep keep, Context& context,
                                std::size_t enough = max_rows)
        : program_(program),
          rows_(rows),
          part_rows_(divide_up(context.tuning.thread_rows, 8) * 8),  // No two threads share a byte.
          keep_(keep),
          context_(context),
          parts_(context.scratch()) {
        program.finish();
        for (const LogicalType& type : program.outputs) outputs_.push_back(make_output(type.cell()));
        std::size_t done = 0;
        for (std::size_t found = 0; done < rows && found < enough;) {
            const std::size_t before = parts_.size();
            const std::size_t last = enough >= rows ? rows : std::min(rows, done + (before / 2 + 1) * part_rows_);
            for (std::size_t first = done; first < last; first += part_rows_)
                parts_.push_back(Part{Buffer<FailedRow>(context.shared_scratch())});
            context.for_each_part({done, last}, part_rows_,
                                  [&](Context& worker, Interval part) { run_part(worker, part); });
            for (std::size_t i = before; i < parts_.size(); ++i) found += parts_[i].true_count;
            done = last;
        }
        rows_ = done;
    }

    /// Once for each output.
    [[nodiscard]] MULLION_NOINLINE AnyColumn column(std::size_t index) const {
        const std::shared_ptr<Output>& output = outputs_[index];
        const bool has_nulls = count_bits(output->bits, {0, output->bits.size()}) < rows_;
        if (!has_nulls) output->bits = {};
        const Validity validity{output->bits.data(), 0};
        output->text.finish(output->views);
        const LogicalType& type = program_.outputs[index];
        return visit_cell(type, [&]<class Cell>(Cell) {
            const auto* cells = static_cast<const Cell*>(output->data());
            return column_of<Cell>(std::make_shared<ArraySource<Cell>>(cells, rows_, validity, output), type, validity);
        });
    }

    /// Calls `visit(output, row, node)` for each failure. Those of one output come in the order of their rows.
    template <class Visit>
    void for_each_failure(Visit visit) const {
        for (const Part& part : parts_) {
            for (const FailedRow& failed : part.failures) visit(failed.output, failed.row, failed.node);
        }
    }

    /// Where the one output is true, in ascending order.
    [[nodiscard]] MULLION_NOINLINE Buffer<Row> true_rows() const {
        const Buffer<std::uint8_t>& bits = outputs_.front()->bits;
        Buffer<std::size_t> starts(parts_.size() + 1, 0, context_.scratch());
        for (std::size_t i = 0; i < parts_.size(); ++i) starts[i + 1] = starts[i] + parts_[i].true_count;
        Buffer<Row> found(starts[parts_.size()], context_.scratch());
        context_.for_each_part({0, rows_}, part_rows_, [&](Context&, Interval part) {
            Row* next = found.data() + starts[part.first / part_rows_];
            for (std::size_t first = part.first; first < part.last; first += 64) {
                std::uint64_t word = 0;
                for (std::size_t byte = divide_up(std::min(first + 64, part.last), 8); byte-- > first / 8;) {
                    word = word << 8 | bits[byte];
                }
                for (; word != 0; word &= word - 1) *next++ = static_cast<Row>(first) + Row(std::countr_zero(word));
            }
        });
        return found;
    }

private:
    struct Output {
        CellKind cell = CellKind::none;
        Buffer<std::uint8_t> bits;
        Buffer<Int128> cells;  ///< Whatever is not text.
        Buffer<std::string_view> views;
        KeptText text;

        void* data() { return cell == CellKind::text ? static_cast<void*>(views.data()) : cells.data(); }
    };

    struct FailedRow {
        std::uint32_t output, row, node;
    };

    struct Part {
        Buffer<FailedRow> failures;
        std::size_t true_count = 0;
    };

    static std::size_t count_bits(const Buffer<std::uint8_t>& bits, Interval bytes) {
        std::size_t count = 0;
        for (std::size_t at = bytes.first; at < bytes.last; at += 8) {
            std::uint64_t word = 0;
            if (at + 8 <= bytes.last) {
                std::memcpy(&word, &bits[at], 8);
            } else {
                std::memcpy(&word, &bits[at], bytes.last - at);
            }
            count += static_cast<std::size_t>(std::popcount(word));
        }
        return count;
    }

    [[nodiscard]] std::shared_ptr<Output> make_output(CellKind cell) const {
        auto output = std::make_shared<Output>();
        output->cell = cell;
        output->bits = {divide_up(rows_, 8), context_.results()};
        if (cell == CellKind::text) {
            output->views = {rows_, context_.results()};
        } else if (keep_ == Keep::columns) {
            output->cells = {divide_up(rows_ * size_of(cell), sizeof(Int128)), context_.results()};
        }
        return output;
    }

    void run_part(Context& worker, Interval rows) {
        const std::size_t capacity = Machine::capacity_for(program_, rows.size());
        Part& part = parts_[rows.first / part_rows_];
        Machine machine(program_, capacity, worker.scratch());
        for (std::size_t first = rows.first; first < rows.last; first += capacity) {
            const Rows batch = Rows::run(first, std::min(capacity, rows.last - first));
            machine.run(batch, [&](std::size_t index, const Operand& values) {
                store(worker, *outputs_[index], values, batch, machine.made_text());
                for (std::size_t i = 0; values.blame != nullptr && i < batch.count; ++i) {
                    if (values.blame[i] == 0) continue;
                    part.failures.push_back({static_cast<Row>(index), static_cast<Row>(first + i), values.blame[i]});
                }
            });
        }
        if (keep_ == Keep::true_rows) {
            part.true_count = count_bits(outputs_.front()->bits, {rows.first / 8, divide_up(rows.last, 8)});
        }
    }

    void store(Context& worker, Output& output, const Operand& values, Rows rows, bool made_text) const {
        std::uint8_t* bits = &output.bits[rows.first / 8];
        pack_bits(values.valid, rows.count, bits);
        if (keep_ == Keep::true_rows) {
            std::array<std::uint8_t, batch_rows / 8> truths;
            pack_bits(values.as<std::uint8_t>(), rows.count, truths.data());
            for (std::size_t i = 0; i < divide_up(rows.count, 8); ++i) bits[i] &= truths[i];
        } else if (output.cell == CellKind::text) {
            output.text.add(worker, {values.as<std::string_view>(), rows.count}, made_text, &output.views[rows.first]);
        } else {
            const std::size_t size = size_of(output.cell);
            std::memcpy(static_cast<char*>(output.data()) + rows.first * size, values.cells, rows.count * size);
        }
    }

    const Program& program_;
    std::size_t rows_;
    std::size_t part_rows_;
    Keep keep_;
    Context& context_;
    std::vector<std::shared_ptr<Output>> outputs_;
    Buffer<Part> parts_;
};

MULLION_COLD MULLION_ENTRY std::optional<AnyColumn> apply(const Kernel& kernel, const std::vector<AnyColumn>& columns,
                                                          Context& context) {
    Program program;
    std::vector<std::size_t> operands(columns.size());
    for (std::size_t i = 0; i < columns.size(); ++i) {
        operands[i] = program.load(columns[i], kernel.cell_of(i), nullptr, context.results());
    }
    program.keep(program.call(kernel, std::move(operands), 1), kernel.type);
    const ProgramRun run(program, columns.front().size(), ProgramRun::Keep::columns, context);
    bool failed = false;
    run.for_each_failure([&](auto...) { failed = true; });
    return failed ? std::nullopt : std::optional{run.column(0)};
}

}  // namespace mullion::detail::sql
