// The part of a function's output that does not depend on its type.
#pragma once

#include <mullion/sort/sorted.hpp>
#include <mullion/sweep/slab.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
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
    /// Says that later functions of its own sweep read the result, which each slab then holds for them.
    struct Hold {
        std::size_t last_reader;  ///< The number of the last such function.
        bool stored;              ///< Whether the result goes to its rows as well.
        bool outlives_slab;       ///< Whether the values that its cells own must.
    };

    /// It lasts until the output is closed.
    void hold(Hold how) { held_ = how; }
    [[nodiscard]] const std::optional<Hold>& held() const { return held_; }

    /// Names what stands for the result among the inputs of other functions, which read cells of `cell_size` bytes.
    void read_through(const Presence& source, std::size_t cell_size) {
        as_input_ = {&source, {&source}, cell_size, nullptr, nullptr};
    }
    [[nodiscard]] const Input& as_input() const { return as_input_; }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] const std::uint8_t* validity() const { return validity_.data(); }
    /// True until a result that others read is closed.
    [[nodiscard]] bool may_have_nulls() const { return may_have_nulls_; }

    /// Whether its cells own values that `leave` lets go of.
    [[nodiscard]] bool dies_with_slab() const { return cell_size_ == 0 && held_ && !held_->outlives_slab; }

    /// Lets go of what it kept for this slab alone.
    virtual void leave(const Slab& slab) = 0;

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
    MULLION_NOINLINE explicit AnyOutput(std::size_t cell_size) : cell_size_(cell_size) {}
    AnyOutput(AnyOutput&&) = default;
    ~AnyOutput() = default;

    virtual Target make_target(Context& context) = 0;
    /// Hands results to the caller's sink. With no `cells`, these rows of its array are null.
    virtual void deliver(Rows rows, void* cells, const std::uint8_t* valid) const = 0;

    void write_plain(Context& worker, const Slab::Writing& writing, Interval block,
                     FunctionRef<void(void*, std::uint8_t*)> compute);

    /// The part of a block whose results go to their rows.
    [[nodiscard]] Interval stored_part(const Slab& slab, Interval block) const {
        if (held_ && !held_->stored) return {block.first, block.first};
        const std::size_t first = std::clamp(slab.own().first, block.first, block.last);
        return {first, std::clamp(slab.own().last, first, block.last)};
    }

    void mark_null(std::size_t row) {
        const auto kept = static_cast<std::uint8_t>(~(1U << row % 8));
        if (shared_) return clear_bits_atomically(validity_[row / 8], kept);
        validity_[row / 8] &= kept;
    }

    std::size_t size_ = 0;
    Buffer<std::uint8_t> validity_;  ///< By row.
    Input as_input_ = {};
    std::optional<Hold> held_;

private:
    void store(const Slab& slab, Interval block, std::byte* cells, const std::uint8_t* valid);
    void deliver_nulls() const;

    std::size_t cell_size_;
    Target target_;
    std::byte* lane_ = nullptr;
    CellRoom staging_;  ///< The lane, where the target has no array.
    bool shared_ = false;
    bool may_have_nulls_ = true;
};

}  // namespace mullion::detail
