// Finds the edge of a RANGE frame with an offset: the first row whose key reaches a threshold.
#pragma once

#include <mullion/core/sixteen_counts.hpp>
#include <mullion/sweep/range_rule.hpp>
#include <mullion/sweep/slab.hpp>

#include <algorithm>

namespace mullion::detail {

/// One bound's edges, for some rows of a partition.
struct RangeEdges {
    const OrderValues& key;
    const BoundRule& bound;
    Arithmetic arithmetic;
    bool is_end;
    Interval partition, part;
    const Distance* offsets;  ///< Row `part.first + i` has `offsets[i * stride]`.
    std::size_t stride;
    Row* out;
};

/// The first of `rows` whose key is at least `threshold`, by ever longer steps from `hint`.
MULLION_NOINLINE inline std::size_t gallop_to_key(const Ordinal* keys, Interval rows, std::size_t hint,
                                                  Ordinal threshold) {
    if (hint > rows.first && keys[hint - 1] >= threshold) {
        rows.last = hint;
    } else {
        std::size_t step = 8;
        for (rows.first = hint; rows.first + step < rows.last && keys[rows.first + step] < threshold; step *= 2)
            rows.first += step;
        rows.last = std::min(rows.last, rows.first + step);
    }
    for (std::size_t size = rows.size(); size > 0; size /= 2) {
        rows.first += keys[rows.first + size / 2] < threshold ? size - size / 2 : 0;
    }
    return rows.first;
}

/// The same, where it is usually within a few rows after `hint`.
MULLION_INLINE std::size_t seek_key(const Ordinal* keys, Interval rows, std::size_t hint, Ordinal threshold) {
    if (hint + 4 <= rows.last && (hint == rows.first || keys[hint - 1] < threshold) && keys[hint + 3] >= threshold) {
        return hint + std::size_t{keys[hint] < threshold} + std::size_t{keys[hint + 1] < threshold} +
               std::size_t{keys[hint + 2] < threshold};
    }
    return gallop_to_key(keys, rows, hint, threshold);
}

/// Finds the edges of `part` where each threshold is `step` from its key. A group of rows counts at once the keys
/// that its edges pass, so that no row waits for the one before.
MULLION_NOINLINE inline void merge_edges(const Ordinal* keys, Interval valued, Interval part, Ordinal step, Row* out) {
    constexpr std::size_t group_rows = SixteenCounts::size;
    with_wide_vectors([=] {
        std::size_t edge = gallop_to_key(keys, valued, valued.first, keys[part.first] + step);
        for (std::size_t next = 0; next < part.size(); next += group_rows) {
            const std::size_t first = std::min(next, part.size() - group_rows);  // The last group overlaps.
            if (first < next) edge = out[first];
            const Ordinal* own = keys + part.first + first;
            const auto start = static_cast<Row>(edge);
            SixteenCounts counts(own, step);
            for (const Ordinal last = own[group_rows - 1] + step; edge < valued.last && keys[edge] < last; ++edge)
                counts.count_if_above(keys[edge]);
            counts.write(start, out + first);
        }
    });
}

MULLION_ENTRY void search_range(const RangeEdges& wanted) {
    const auto [key, bound, arithmetic, is_end, partition, part, offsets, stride, out] = wanted;
    RangeRule rule(bound, arithmetic, key.direction.descending, is_end);
    const Interval valued = key.with_values(partition);
    const Ordinal* keys = key.ordinals.data();
    const bool plain = rule.is_plain();
    const bool all_valued = part.first >= valued.first && part.last <= valued.last;
    if (plain && stride == 0 && all_valued && part.size() >= SixteenCounts::size) {
        const Threshold first = rule.plain(keys[part.first], *offsets);
        const Threshold last = rule.plain(keys[part.last - 1], *offsets);
        const Ordinal step = first.ordinal - keys[part.first];
        if (!last.past_all && last.ordinal - keys[part.last - 1] == step)
            return merge_edges(keys, valued, part, step, out);
    }
    std::size_t edge = valued.first;
    for (std::size_t row = part.first; row < part.last; ++row) {
        Row& found = out[row - part.first];
        if (row < valued.first || row >= valued.last) {  // A null's bound is the edge of its peers.
            const Interval nulls =
                row < valued.first ? Interval{partition.first, valued.first} : Interval{valued.last, partition.last};
            found = static_cast<Row>(is_end ? nulls.last : nulls.first);
            continue;
        }
        const Distance& offset = offsets[(row - part.first) * stride];
        const Threshold threshold = plain ? rule.plain(keys[row], offset) : rule.at(keys[row], offset);
        edge = threshold.past_all ? valued.last : seek_key(keys, valued, edge, threshold.ordinal);
        found = static_cast<Row>(edge);
    }
}

}  // namespace mullion::detail
