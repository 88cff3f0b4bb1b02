// Answers for one frame, however it lies, what a `RankSet` of its items would.
#pragma once

#include <mullion/algorithms/ranked_values.hpp>
#include <mullion/algorithms/wavelet_matrix.hpp>
#include <mullion/sweep/frame_finder.hpp>

#include <algorithm>
#include <array>

namespace mullion::detail {

struct IndexedFrame {
    const WaveletMatrix& items;
    const Frames& frames;
    std::size_t row;

    static WaveletMatrix make_index(const RankedValues& ranked, Memory* memory) {
        Buffer<Row> items(ranked.item_of_row.size(), memory);
        std::copy_n(ranked.item_of_row.data(), items.size(), items.data());
        return {std::move(items), ranked.row_of_item.size(), memory};
    }

    [[nodiscard]] Row nth(std::size_t k) const {
        std::array<Interval, 3> ranges;
        for (std::size_t range = 0; range < frames.ranges(); ++range) ranges[range] = frames.range(range, row);
        return items.nth({ranges.data(), frames.ranges()}, k);
    }

    [[nodiscard]] Row count_below(Row limit) const {
        std::size_t count = 0;
        for (std::size_t range = 0; range < frames.ranges(); ++range)
            count += items.count_below(frames.range(range, row), limit);
        return static_cast<Row>(count);
    }
};

}  // namespace mullion::detail
