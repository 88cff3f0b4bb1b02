// A function's result while it is computed: a column of its own, the caller's memory, or another function's argument.
#pragma once

#include <mullion/column/bitmap.hpp>
#include <mullion/column/build.hpp>
#include <mullion/keys/partition_numbers.hpp>
#include <mullion/sweep/any_output.hpp>

#include <cstring>
#include <mutex>
#include <type_traits>
#include <utility>

namespace mullion::detail {

/// The caller's own memory, as the place for a result. Threads may write different rows at once.
template <class Cell>
class Sink {
public:
    /// Takes a cell and a flag for each row, and may move from the cells.
    virtual void write(Rows rows, Cell* cells, const std::uint8_t* valid) const = 0;

    /// A plain array of cells, if that is what the memory is. It is then written directly, and `write_nulls` follows.
    [[nodiscard]] virtual Cell* array() const { return nullptr; }
    virtual void write_nulls(Rows /*rows*/) const {}

protected:
    ~Sink() = default;
};

/// A nested function's result. It is never anywhere but in a slab, so only `Slab::select` and `Slab::load` can read it.
template <class Cell>
class NestedSource final : public Source<Cell> {
public:
    [[nodiscard]] std::size_t size() const override { return any_size; }
    [[nodiscard]] bool nullable() const override { return true; }
    void clear_nulls(Rows /*rows*/, std::uint8_t* /*mask*/) const override { refuse(); }
    void read(Rows /*rows*/, Cell* /*out*/) const override { refuse(); }

private:
    [[noreturn]] static void refuse() { fail(ErrorCode::unsupported, "this argument cannot be a nested call"); }
};

template <class Cell>
class Output final : public AnyOutput {
    /// Whether the engine may move the cells as bytes.
    static constexpr bool plain = std::is_trivially_copyable_v<Cell> && alignof(Cell) <= alignof(std::max_align_t);
    /// A cell that owns its value is read by an outer function through a view or an address.
    using NestedCell = std::conditional_t<Optional<Cell>, CellOf<ValueIn<Cell>>, Cell>;

public:
    /// Writes a cell for each row of a block, `Cell()` for a null, and clears the flag of each null.
    using Compute = FunctionRef<void(Cell* cells, std::uint8_t* valid)>;

    Output() : AnyOutput(plain ? sizeof(Cell) : 0) {}

    /// Sends the result to `sink`, which must outlive the call, and allocates no column for it.
    void into(const Sink<Cell>& sink) { sink_ = &sink; }

    /// Whether the cells go to a sink or to later functions, and not into a column of their own.
    [[nodiscard]] bool is_passed_on() const { return sink_ != nullptr || is_nested(); }

    /// Makes the result an argument of later functions. The output must not move afterwards.
    const Source<NestedCell>& nest() {
        nested_ = {&source_, {&source_}, sizeof(NestedCell), nullptr, nullptr};
        return source_;
    }

    void write(Context& worker, const Slab& slab, Interval block, Compute compute) {
        if constexpr (Optional<Cell> || !plain) {
            if (!plain || is_nested()) return write_owning(worker, slab, block, compute);
        }
        write_plain(worker, slab, block,
                    [compute](void* cells, std::uint8_t* valid) { compute(static_cast<Cell*>(cells), valid); });
    }

    /// Writes the slab's output by `compute(worker, block, cells, valid)`.
    MULLION_NOINLINE void fill(const Slab& slab, FunctionRef<void(Context&, Interval, Cell*, std::uint8_t*)> compute) {
        slab.for_each_block([&](Context& worker, Interval block) {
            write(worker, slab, block, [&](Cell* cells, std::uint8_t* valid) { compute(worker, block, cells, valid); });
        });
    }

    /// Gives every row the result of its partition.
    MULLION_NOINLINE void broadcast(Context& context, const PartitionNumbers& partitions, const Cell* results,
                                    const std::uint8_t* present) {
        const bool all_present = std::memchr(present, 0, partitions.count()) == nullptr;
        Cell* array = sink_ != nullptr ? sink_->array() : cells_.data();
        context.for_each_share(size_, size_, [&](Context& worker, Interval share) {
            Buffer<Cell> room(array == nullptr ? batch_rows : 0, worker.scratch());
            partitions.for_each_output(share, [&](Rows batch, const Word* numbers) {
                Cell* out = array != nullptr ? array + batch.first : room.data();
                for (std::size_t i = 0; i < batch.count; ++i) out[i] = results[numbers[i]];
                if (all_present && array != nullptr) return;
                std::array<std::uint8_t, batch_rows> valid;
                for (std::size_t i = 0; i < batch.count; ++i) valid[i] = present[numbers[i]];
                if (array == nullptr) return sink_->write(batch, out, valid.data());
                for_each_null(valid.data(), batch.count, [&](std::size_t i) { mark_null(batch.first + i); });
            });
        });
    }

    /// The result of a function that is never null.
    [[nodiscard]] Column<Cell> take_column() { return detail::make_column(std::move(cells_)); }

    /// The result as values of `T`, for which the cells stand.
    template <class T = Cell>
    [[nodiscard]] NullableColumn<T> take_nullable() {
        if constexpr (Optional<Cell>) {
            return detail::build_nullable<T>(cells_.size(), cells_.memory(),
                                             [&](std::size_t i) { return std::move(cells_[i]); });
        } else {
            return detail::make_nullable<T>(std::move(cells_), std::move(validity_));
        }
    }

private:
    /// The values of a nested result, which the outer functions' own results may point into until the call ends.
    struct Kept {
        std::mutex lock;
        Buffer<Buffer<Cell>> blocks;
    };

    Target make_target(Context& context) override {
        if (is_nested()) {
            if constexpr (Optional<Cell>) {
                kept_ = Buffer<Kept>(1, context.scratch());
                kept_[0].blocks = Buffer<Buffer<Cell>>(context.shared_scratch());
            }
            return {};
        }
        if (sink_ != nullptr) return {sink_->array(), true};
        cells_ = Buffer<Cell>(size_, context.results());
        return {cells_.data(), false};
    }

    void deliver(Rows rows, void* cells, const std::uint8_t* valid) const override {
        if (cells == nullptr) return sink_->write_nulls(rows);
        sink_->write(rows, static_cast<Cell*>(cells), valid);
    }

    /// Cells that cannot be moved as bytes go straight to their rows.
    void write_owning(Context& worker, const Slab& slab, Interval block, Compute compute) {
        Buffer<Cell> cells(block.size(), is_nested() ? kept_[0].blocks.memory() : worker.scratch());
        Buffer<std::uint8_t> valid(block.size(), 1, worker.scratch());
        compute(cells.data(), valid.data());
        if constexpr (Optional<Cell>) {
            if (is_nested()) return keep(slab.nested_result(), block, std::move(cells));
        }
        Buffer<Row> room(block.size(), worker.scratch());
        const Rows rows = slab.rows_at(block, room.data());
        if (sink_ != nullptr) return sink_->write(rows, cells.data(), valid.data());
        for (std::size_t i = 0; i < rows.count; ++i) cells_[rows[i]] = std::move(cells[i]);
        for_each_null(valid.data(), rows.count, [&](std::size_t i) { mark_null(rows[i]); });
    }

    void keep(const Slab::Held& result, Interval block, Buffer<Cell> cells) {
        auto* out = reinterpret_cast<NestedCell*>(result.cells) + block.first;
        for (std::size_t i = 0; i < block.size(); ++i) {
            out[i] = cells[i] ? to_cell<NestedCell>(*cells[i]) : NestedCell();
            result.valid[block.first + i] = cells[i] ? 1 : 0;
        }
        const std::lock_guard guard(kept_[0].lock);
        kept_[0].blocks.push_back(std::move(cells));
    }

    Buffer<Cell> cells_;
    const Sink<Cell>* sink_ = nullptr;
    NestedSource<NestedCell> source_;
    Buffer<std::conditional_t<Optional<Cell> || !plain, Kept, char>> kept_;
};

}  // namespace mullion::detail
