// A function's result while it is computed: blocks in window order go back to their rows.
#pragma once

#include <mullion/column/bitmap.hpp>
#include <mullion/column/build.hpp>
#include <mullion/keys/partition_numbers.hpp>
#include <mullion/sweep/slab.hpp>

#include <array>
#include <atomic>
#include <cstring>

namespace mullion::detail {

/// The validity bits of a result, which threads may clear at once.
class OutputValidity {
public:
    void open(Context& context, std::size_t size) {
        bits = all_valid(size, context.results());
        shared_ = context.threads_for(size) > 1;
    }

    /// Marks `rows[i]` null wherever `valid[i]` is 0.
    MULLION_NOINLINE void clear(Rows rows, const std::uint8_t* valid) {
        for (std::size_t i = 0; i < rows.count; ++i) {
            if (valid[i] != 0) {
                const void* next = std::memchr(valid + i, 0, rows.count - i);
                if (next == nullptr) return;
                i = static_cast<std::size_t>(static_cast<const std::uint8_t*>(next) - valid);
            }
            const auto keep = static_cast<std::uint8_t>(~(1U << rows[i] % 8));
            if (shared_) {
                std::atomic_ref(bits[rows[i] / 8]).fetch_and(keep, std::memory_order_relaxed);
            } else {
                bits[rows[i] / 8] &= keep;
            }
        }
    }

    Buffer<std::uint8_t> bits;

private:
    bool shared_ = false;
};

template <class Cell>
class Output {
public:
    /// Writes a cell for each row of a block, `Cell()` for a null, and clears the flag of each null.
    using Compute = FunctionRef<void(Cell* cells, std::uint8_t* valid)>;

    void open(Context& context, std::size_t size) {
        cells_ = Buffer<Cell>(size, context.results());
        validity_.open(context, size);
    }

    MULLION_NOINLINE void write(Context& worker, Rows rows, Compute compute) {
        Buffer<std::uint8_t> valid(rows.count, 1, worker.scratch());
        Cell* all = cells_.data();
        if (rows.list == nullptr) {
            compute(all + rows.first, valid.data());
        } else {
            Buffer<Cell> block(rows.count, worker.scratch());
            compute(block.data(), valid.data());
            visit_prefetched(
                rows, [=](Row row) { return all + row; },
                [=, cells = block.data()](std::size_t i, Row row) { all[row] = std::move(cells[i]); });
        }
        validity_.clear(rows, valid.data());
    }

    /// Writes the slab's output by `compute(worker, block, cells, valid)`.
    void fill(const Slab& slab, FunctionRef<void(Context&, Interval, Cell*, std::uint8_t*)> compute) {
        slab.for_each_block([&](Context& worker, Interval block) {
            write(worker, slab.rows.part(block.first, block.size()),
                  [&](Cell* cells, std::uint8_t* valid) { compute(worker, block, cells, valid); });
        });
    }

    /// Gives every row the result of its partition.
    MULLION_NOINLINE void broadcast(Context& context, const PartitionNumbers& partitions, const Cell* results,
                                    const std::uint8_t* present) {
        const bool all_present = std::memchr(present, 0, partitions.count()) == nullptr;
        context.for_each_part({0, cells_.size()}, context.tuning.piece_rows, [&](Context&, Interval part) {
            partitions.for_each_batch(part, [&](Rows batch, const Word* numbers) {
                Cell* out = cells_.data() + batch.first;
                for (std::size_t i = 0; i < batch.count; ++i) out[i] = results[numbers[i]];
                if (all_present) return;
                std::array<std::uint8_t, batch_rows> valid;
                for (std::size_t i = 0; i < batch.count; ++i) valid[i] = present[numbers[i]];
                validity_.clear(batch, valid.data());
            });
        });
    }

    /// The result of a function that is never null.
    [[nodiscard]] Column<Cell> take_column() { return make_column(std::move(cells_)); }

    /// The result as values of `T`, for which the cells stand.
    template <class T = Cell>
    [[nodiscard]] NullableColumn<T> take_nullable() {
        if constexpr (Optional<Cell>) {
            return build_nullable<T>(cells_.size(), cells_.memory(),
                                     [&](std::size_t i) { return std::move(cells_[i]); });
        } else {
            return make_nullable<T>(std::move(cells_), std::move(validity_.bits));
        }
    }

private:
    Buffer<Cell> cells_;
    OutputValidity validity_;
};

}  // namespace mullion::detail
