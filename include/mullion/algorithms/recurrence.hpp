// Runs a function whose result in each row rests on the row before.
#pragma once

#include <mullion/sweep/function.hpp>

#include <algorithm>
#include <cstdint>

namespace mullion::detail {

/// Writes a slab of whole partitions by `compute(starts_partition, part, cells, valid)`, on one thread and in window
/// order. A part lies within one partition.
template <class Cell>
void fill_in_order(Output<Cell>& output, Slab& slab, FunctionRef<void(bool, Interval, Cell*, std::uint8_t*)> compute) {
    const Slab::Writing writing = slab.begin_writing();
    for (std::size_t first = slab.output.first; first < slab.output.last; first += slab.block_rows) {
        const Interval block{first, std::min(first + slab.block_rows, slab.output.last)};
        output.write(slab.context, writing, block, [&](Cell* out, std::uint8_t* valid) {
            slab.for_each_partition(block, [&](Interval partition, Interval part) {
                compute(part.first == partition.first, part, out + (part.first - first), valid + (part.first - first));
            });
        });
    }
}

}  // namespace mullion::detail
