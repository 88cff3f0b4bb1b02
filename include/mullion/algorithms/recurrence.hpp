// Runs a function whose result in each row rests on the row before.
#pragma once

#include <mullion/sweep/function.hpp>

#include <algorithm>
#include <cstdint>
#include <utility>

namespace mullion::detail {

/// Writes a slab of whole partitions by `compute(starts_partition, part, cells, valid)`, on one thread and in window
/// order. A part lies within one partition.
template <class Cell>
void fill_in_order(Output<Cell>& output, Slab& slab, FunctionRef<void(bool, Interval, Cell*, std::uint8_t*)> compute) {
    const auto compute_block = [&](Context&, Interval block, Cell* out, std::uint8_t* valid) {
        slab.for_each_partition(block, [&](Interval partition, Interval part) {
            const std::size_t at = part.first - block.first;
            compute(part.first == partition.first, part, out + at, valid + at);
        });
    };
    if (slab.context.threads_for(slab.size()) == 1) return output.fill(slab, compute_block);

    // Threads would take the blocks in any order, so they only deliver them.
    Buffer<Cell> cells(slab.output.size(), slab.context.scratch());
    Buffer<std::uint8_t> flags(slab.output.size(), 1, slab.context.scratch());
    compute_block(slab.context, slab.output, cells.data(), flags.data());
    output.fill(slab, [&](Context&, Interval block, Cell* out, std::uint8_t* valid) {
        for (std::size_t i = 0, from = block.first - slab.output.first; i < block.size(); ++i, ++from) {
            out[i] = std::move(cells[from]);
            valid[i] = flags[from];
        }
    });
}

}  // namespace mullion::detail
