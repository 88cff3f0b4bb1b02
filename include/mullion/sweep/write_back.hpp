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
    if (is_nested()) return;
    validity_ = all_valid(size, target_.is_callers ? context.scratch() : context.results());
    shared_ = context.threads_for(size) > 1;
    if (target_.array == nullptr && tiled) staging_ = CellRoom(size * cell_size_, context.scratch());
    if (cell_size_ > 0) lane_ = target_.array != nullptr ? static_cast<std::byte*>(target_.array) : staging_.data();
}

MULLION_NOINLINE MULLION_ENTRY void AnyOutput::write_plain(Context& worker, const Slab& slab, Interval block,
                                                           FunctionRef<void(void*, std::uint8_t*)> compute) {
    if (is_nested()) {
        const Slab::Held& result = slab.nested_result();
        std::memset(result.valid + block.first, 1, block.size());
        return compute(result.cells + block.first * cell_size_, result.valid + block.first);
    }
    const Rows places = slab.places_at(block);
    const bool direct = lane_ != nullptr && places.list == nullptr;
    CellRoom room(places.count * (direct ? 1 : 1 + cell_size_), worker.scratch());
    std::byte* cells = direct ? lane_ + places.first * cell_size_ : room.data();
    auto* valid = reinterpret_cast<std::uint8_t*>(room.data() + (direct ? 0 : places.count * cell_size_));
    std::memset(valid, 1, places.count);
    compute(cells, valid);
    if (lane_ == nullptr) return deliver(places, cells, valid);
    if (!direct) store_cells(cell_size_, cells, places.list, places.count, lane_);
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
