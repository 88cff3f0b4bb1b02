// How results get from window order back to their rows.
#pragma once

#include <mullion/column/bitmap.hpp>
#include <mullion/sort/move_cells.hpp>
#include <mullion/sweep/any_output.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

namespace mullion::detail {

MULLION_NOINLINE MULLION_ENTRY void AnyOutput::open(Context& context, std::size_t size, bool tiled) {
    size_ = size;
    target_ = make_target(context);
    if (held_ && !held_->stored) return;
    validity_ = all_valid(size, target_.is_callers ? context.scratch() : context.results());
    shared_ = context.threads_for(size) > 1;
    if (target_.array == nullptr && tiled) staging_ = CellRoom(size * cell_size_, context.scratch());
    if (cell_size_ > 0) lane_ = target_.array != nullptr ? static_cast<std::byte*>(target_.array) : staging_.data();
}

MULLION_NOINLINE MULLION_ENTRY void AnyOutput::write_plain(Context& worker, const Slab::Writing& writing,
                                                           Interval block,
                                                           FunctionRef<void(void*, std::uint8_t*)> compute) {
    const Slab& slab = writing.slab;
    const bool direct = lane_ != nullptr && slab.places_at(block).list == nullptr;
    CellRoom room(held_ ? 0 : block.size() * (direct ? 1 : 1 + cell_size_), worker.scratch());
    std::byte* cells = held_    ? writing.held->cells + block.first * cell_size_
                       : direct ? lane_ + slab.places_at(block).first * cell_size_
                                : room.data();
    std::uint8_t* valid = held_
                              ? writing.held->valid + block.first
                              : reinterpret_cast<std::uint8_t*>(room.data() + (direct ? 0 : block.size() * cell_size_));
    std::memset(valid, 1, block.size());
    compute(cells, valid);
    const Interval part = stored_part(slab, block);
    if (part.size() > 0)
        store(slab, part, cells + (part.first - block.first) * cell_size_, valid + (part.first - block.first));
}

MULLION_ENTRY void AnyOutput::store(const Slab& slab, Interval block, std::byte* cells, const std::uint8_t* valid) {
    const Rows places = slab.places_at(block);
    if (lane_ == nullptr) return deliver(places, cells, valid);
    if (places.list != nullptr) {
        store_cells(cell_size_, cells, places.list, places.count, lane_);
    } else if (held_) {
        std::memcpy(lane_ + places.first * cell_size_, cells, places.count * cell_size_);
    }
    for_each_null(valid, places.count, [&](std::size_t i) { mark_null(slab.row(block.first + i)); });
}

MULLION_COLD MULLION_ENTRY void AnyOutput::deliver_nulls() const {
    std::array<Row, batch_rows> nulls;
    std::size_t count = 0;
    for (std::size_t row = 0; row < size_; row += row % 8 == 0 && validity_[row / 8] == 0xff ? 8U : 1U) {
        if (!test_bit(validity_.data(), row)) nulls[count++] = static_cast<Row>(row);
        if (count == nulls.size()) deliver(Rows::listed(nulls.data(), std::exchange(count, 0)), nullptr, nullptr);
    }
    if (count > 0) deliver(Rows::listed(nulls.data(), count), nullptr, nullptr);
}

MULLION_NOINLINE MULLION_ENTRY void AnyOutput::close(Context& context, const Tiles& tiles) {
    if (target_.array != nullptr) {
        if (lane_ != nullptr) undo_tiles(context, tiles, lane_, cell_size_);
        if (target_.is_callers) deliver_nulls();
    } else if (lane_ != nullptr) {
        undo_tiles(context, tiles, lane_, cell_size_, [&](Context& worker, Interval tile, std::byte* cells) {
            const Rows rows = Rows::run(tile.first, tile.size());
            Buffer<std::uint8_t> valid(rows.count, 1, worker.scratch());
            clear_by_bitmap(validity_.data(), 0, rows, valid.data());
            deliver(rows, cells, valid.data());
        });
    }
    staging_ = {};
    held_.reset();
    if (as_input_.column == nullptr) return;
    std::size_t values = 0;
    for (const std::uint8_t byte : validity_)
        values += byte == 0xff ? 8 : static_cast<std::size_t>(std::popcount(byte));
    may_have_nulls_ = values < size_;
}

MULLION_COLD MULLION_ENTRY void AnyOutput::keep_rows(Context& context, std::span<const Row> rows) {
    if (rows.size() == size_) return;
    CellRoom cells(rows.size() * cell_size_, context.scratch());
    fetch_cells(cell_size_, lane_, rows.data(), rows.size(), cells.data());
    const Buffer<std::uint8_t> validity = std::move(validity_);
    open(context, rows.size(), false);
    std::memcpy(lane_, cells.data(), rows.size() * cell_size_);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (!test_bit(validity.data(), rows[i])) mark_null(i);
    }
}

}  // namespace mullion::detail
