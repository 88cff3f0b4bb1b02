// The part of a function's output that does not depend on its type.
#pragma once

#include <mullion/sort/sorted.hpp>
#include <mullion/sweep/slab.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace mullion::detail {

/// Calls `visit(i)` wherever `valid[i]` is 0.
MULLION_NOINLINE inline void for_each_null(const std::uint8_t* valid, std::size_t count,
                                           FunctionRef<void(std::size_t)> visit) {
    for (std::size_t at = 0; at < count; at += 64) {
        std::uint64_t nulls = bytes_equal_to(0, valid + at, std::min<std::size_t>(64, count - at));
        for (; nulls != 0; nulls &= nulls - 1) visit(at + static_cast<std::size_t>(std::countr_zero(nulls)));
    }
}

/// Blocks in window order are written at their places, and `close` then undoes each tile's order.
class AnyOutput {
public:
    [[nodiscard]] bool is_nested() const { return nested_.column != nullptr; }
    /// What stands for the result among the inputs of later functions, if it is nested.
    [[nodiscard]] const Input* nested() const { return is_nested() ? &nested_ : nullptr; }

    /// Makes room for `size` results. `tiled` is whether places will differ from rows.
    void open(Context& context, std::size_t size, bool tiled);

    /// The memory that results will be written to by their places, if each has `cell_size` bytes; or else null.
    [[nodiscard]] std::byte* lane(std::size_t cell_size) const { return cell_size == cell_size_ ? lane_ : nullptr; }

    /// Brings every result to its row.
    void close(Context& context, const Tiles& tiles);

    /// Once closed, cuts a column of its own, whose cells can be moved as bytes, down to the results of `rows`.
    void keep_rows(Context& context, std::span<const Row> rows);

protected:
    /// Where results end up: in an array by row, which may be the caller's; or if there is none, in `deliver`.
    struct Target {
        void* array = nullptr;
        bool is_callers = false;
    };

    /// `cell_size` is 0 for cells that cannot be moved as bytes.
    explicit AnyOutput(std::size_t cell_size) : cell_size_(cell_size) {}
    AnyOutput(AnyOutput&&) = default;
    ~AnyOutput() = default;

    virtual Target make_target(Context& context) = 0;
    /// Hands results to the caller's sink. With no `cells`, these rows of its array are null.
    virtual void deliver(Rows rows, void* cells, const std::uint8_t* valid) const = 0;

    void write_plain(Context& worker, const Slab& slab, Interval block,
                     FunctionRef<void(void*, std::uint8_t*)> compute);

    void mark_null(std::size_t row) {
        const auto kept = static_cast<std::uint8_t>(~(1U << row % 8));
        if (shared_) return clear_bits_atomically(validity_[row / 8], kept);
        validity_[row / 8] &= kept;
    }

    std::size_t size_ = 0;
    Buffer<std::uint8_t> validity_;  ///< By row.
    Input nested_ = {};

private:
    void deliver_nulls() const;

    std::size_t cell_size_;
    Target target_;
    std::byte* lane_ = nullptr;
    CellRoom staging_;  ///< The lane, where the target has no array.
    bool shared_ = false;
};

}  // namespace mullion::detail
