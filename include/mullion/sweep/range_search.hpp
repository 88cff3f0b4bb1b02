// Finds the edge of a RANGE frame with an offset: the first row whose key reaches a threshold.
#pragma once

#include <mullion/core/sixteen_counts.hpp>
#include <mullion/sweep/range_rule.hpp>
#include <mullion/sweep/slab.hpp>

#include <algorithm>
#include <array>

namespace mullion::detail {

class RangeSearch {
public:
    RangeSearch(const OrderValues& key, const BoundRule& bound, Arithmetic arithmetic, bool is_end)
        : key_(key), is_end_(is_end), rule_(bound, arithmetic, key.direction.descending, is_end) {}

    /// Writes the edge of each row of `part`. Row `part.first + i` has the offset `offsets[i * stride]`.
    void find(Interval partition, Interval part, const Distance* offsets, std::size_t stride, Row* out) {
        const Interval valued = key_.with_values(partition);
        const Ordinal* keys = key_.ordinals.data();
        const bool plain = rule_.is_plain();
        const bool all_valued = part.first >= valued.first && part.last <= valued.last;
        if (plain && stride == 0 && all_valued && part.size() >= group_rows) {
            const Threshold first = rule_.plain(keys[part.first], *offsets);
            const Threshold last = rule_.plain(keys[part.last - 1], *offsets);
            const Ordinal step = first.ordinal - keys[part.first];
            if (!last.past_all && last.ordinal - keys[part.last - 1] == step)
                return merge(keys, valued, part, step, out);
        }
        std::size_t edge = valued.first;
        for (std::size_t row = part.first; row < part.last; ++row, ++out, offsets += stride) {
            if (row < valued.first || row >= valued.last) {  // A null's bound is the edge of its peers.
                const Interval nulls = row < valued.first ? Interval{partition.first, valued.first}
                                                          : Interval{valued.last, partition.last};
                *out = static_cast<Row>(is_end_ ? nulls.last : nulls.first);
                continue;
            }
            const Threshold threshold = plain ? rule_.plain(keys[row], *offsets) : rule_.at(keys[row], *offsets);
            edge = threshold.past_all ? valued.last : seek(keys, valued, edge, threshold.ordinal);
            *out = static_cast<Row>(edge);
        }
    }

private:
    static constexpr std::size_t group_rows = SixteenCounts::size;

    /// Finds the edges of `part` where each threshold is `step` from its key. A group of rows counts at once the keys
    /// that its edges pass, so that no row waits for the one before.
    static MULLION_NOINLINE void merge(const Ordinal* keys, Interval valued, Interval part, Ordinal step, Row* out) {
        with_wide_vectors([=] {
            std::size_t edge = gallop(keys, valued, valued.first, keys[part.first] + step);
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

    /// The first of `rows` whose key is at least `threshold`. It is usually within a few rows after `hint`.
    static MULLION_INLINE std::size_t seek(const Ordinal* keys, Interval rows, std::size_t hint, Ordinal threshold) {
        if (hint + 4 <= rows.last && (hint == rows.first || keys[hint - 1] < threshold) &&
            keys[hint + 3] >= threshold) {
            return hint + std::size_t{keys[hint] < threshold} + std::size_t{keys[hint + 1] < threshold} +
                   std::size_t{keys[hint + 2] < threshold};
        }
        return gallop(keys, rows, hint, threshold);
    }

    static MULLION_NOINLINE std::size_t gallop(const Ordinal* keys, Interval rows, std::size_t hint,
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

    const OrderValues& key_;
    bool is_end_;
    RangeRule rule_;
};

}  // namespace mullion::detail
