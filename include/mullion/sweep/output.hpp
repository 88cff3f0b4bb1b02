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

/// The cell through which other functions read a result: the address of a value that its own cell owns.
template <class Cell>
using ReadCell = std::conditional_t<Optional<Cell>, Ref<ValueIn<Cell>>, Cell>;

template <class T>
Ref<T> read_cell(const std::optional<T>& cell) {
    return {cell ? std::addressof(*cell) : nullptr};
}

/// The value for which a cell of a result stands, to be moved from if the cell owns it.
template <class Cell>
decltype(auto) release(Cell& cell) {
    if constexpr (Optional<Cell>) {
        return std::move(*cell);  // NOLINT(bugprone-unchecked-optional-access): the row is not null.
    } else {
        return from_cell(cell);
    }
}

/// `Cell` is moved as bytes, unless it is an `optional` that owns its value.
template <class Cell>
class Output final : public AnyOutput {
    static constexpr bool owning = Optional<Cell>;

public:
    /// Writes a cell for each row of a block, `Cell()` for a null, and clears the flag of each null.
    using Compute = FunctionRef<void(Cell* cells, std::uint8_t* valid)>;

    Output() : AnyOutput(owning ? 0 : sizeof(Cell)) {}

    /// Sends the result to `sink`, which must outlive the call, and allocates no column for it.
    void into(const Sink<Cell>& sink) { sink_ = &sink; }

    /// Whether the cells go to a sink or to later functions, and not into a column of their own.
    [[nodiscard]] bool is_passed_on() const { return sink_ != nullptr || as_input_.column != nullptr; }

    /// Says that the result will be taken once more. All but the last taker get a copy.
    void add_taker() { ++takers_; }

    /// Once closed, by row.
    [[nodiscard]] const Cell* cells() const { return cells_.data(); }

    void write(Context& worker, const Slab::Writing& writing, Interval block, Compute compute) {
        if constexpr (owning) {
            write_owning(worker, writing, block, compute);
        } else {
            write_plain(worker, writing, block,
                        [compute](void* cells, std::uint8_t* valid) { compute(static_cast<Cell*>(cells), valid); });
        }
    }

    /// Writes the slab's output by `compute(worker, block, cells, valid)`.
    MULLION_NOINLINE void fill(Slab& slab, FunctionRef<void(Context&, Interval, Cell*, std::uint8_t*)> compute) {
        const Slab::Writing writing = slab.begin_writing();
        slab.for_each_block([&](Context& worker, Interval block) {
            write(worker, writing, block,
                  [&](Cell* cells, std::uint8_t* valid) { compute(worker, block, cells, valid); });
        });
    }

    void leave([[maybe_unused]] const Slab& slab) override {
        if constexpr (owning) {
            if (!held_ || held_->outlives_slab) return;
            const std::lock_guard guard(kept_.lock);
            for (std::size_t i = kept_.blocks.size(); i-- > 0;) {
                if (kept_.blocks[i].slab != &slab) continue;
                std::swap(kept_.blocks[i], kept_.blocks.end()[-1]);
                kept_.blocks.truncate(kept_.blocks.size() - 1);
            }
        }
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
    [[nodiscard]] Column<Cell> take_column() { return detail::make_column(take(cells_, is_last_taker())); }

    /// The result as values of `T`, for which the cells stand.
    template <class T = Cell>
    [[nodiscard]] NullableColumn<T> take_nullable() {
        const bool last = is_last_taker();
        Buffer<Cell> cells = take(cells_, last);
        if constexpr (owning) {
            return detail::build_nullable<T>(cells.size(), cells.memory(),
                                             [&](std::size_t i) { return std::move(cells[i]); });
        } else {
            return detail::make_nullable<T>(std::move(cells), take(validity_, last));
        }
    }

private:
    /// The values of a held result that are not in its column. Other results may point into them.
    struct Blocks {
        struct Block {
            Buffer<Cell> cells;
            const Slab* slab;
        };

        std::mutex lock;
        Buffer<Block> blocks;
    };
    struct NoBlocks {};

    /// Values that others have read stay where they are, since those results may be taken later.
    bool is_last_taker() {
        if (takers_ > 0) --takers_;
        return takers_ == 0 && !(owning && as_input_.column != nullptr);
    }

    template <class T>
    static Buffer<T> take(Buffer<T>& buffer, [[maybe_unused]] bool last) {
        if constexpr (std::copy_constructible<T>) {
            if (!last) return buffer.clone(buffer.memory());
        }
        return std::move(buffer);
    }

    Target make_target(Context& context) override {
        if constexpr (owning) kept_.blocks = Buffer<typename Blocks::Block>(context.shared_scratch());
        if (sink_ != nullptr) return {sink_->array(), true};
        cells_ = Buffer<Cell>(held_ && !held_->stored ? 0 : size_, context.results());
        return {cells_.data(), false};
    }

    void deliver(Rows rows, void* cells, const std::uint8_t* valid) const override {
        if (cells == nullptr) return sink_->write_nulls(rows);
        sink_->write(rows, static_cast<Cell*>(cells), valid);
    }

    /// Cells that cannot be moved as bytes go straight to their rows.
    void write_owning(Context& worker, const Slab::Writing& writing, Interval block, Compute compute) {
        Buffer<Cell> cells(block.size(), held_ ? kept_.blocks.memory() : worker.scratch());
        Buffer<std::uint8_t> valid(block.size(), 1, worker.scratch());
        compute(cells.data(), valid.data());
        const Interval part = stored_part(writing.slab, block);
        Buffer<Row> room(part.size(), worker.scratch());
        const Rows rows = writing.slab.rows_at(part, room.data());
        if (sink_ != nullptr) return sink_->write(rows, cells.data(), valid.data());
        for (std::size_t position = block.first; position < block.last; ++position) {
            Cell* cell = &cells[position - block.first];
            if (position >= part.first && position < part.last) {
                const std::size_t row = rows[position - part.first];
                cell = &(cells_[row] = std::move(*cell));
                if (!*cell) mark_null(row);
            }
            if (!held_) continue;
            reinterpret_cast<ReadCell<Cell>*>(writing.held->cells)[position] = detail::read_cell(*cell);
            writing.held->valid[position] = *cell ? 1 : 0;
        }
        if (part.size() == block.size()) return;
        const std::lock_guard guard(kept_.lock);
        kept_.blocks.push_back(typename Blocks::Block{std::move(cells), &writing.slab});
    }

    Buffer<Cell> cells_;
    const Sink<Cell>* sink_ = nullptr;
    std::size_t takers_ = 0;
    std::conditional_t<owning, Blocks, NoBlocks> kept_;
};

}  // namespace mullion::detail
