// Partitions, peers and frames by brute force: each row asks of every other whether it belongs.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "oracle/value.hpp"

namespace oracle {

using Rows = std::vector<std::size_t>;

struct Key {
    Values values;
    bool descending = false;
    bool nulls_first = !descending;

    int compare_rows(std::size_t i, std::size_t j) const {
        const Value &a = values[i], &b = values[j];
        if (a.null() && b.null()) return 0;
        if (a.null() || b.null()) return a.null() == nulls_first ? -1 : 1;
        return descending ? compare(b, a) : compare(a, b);
    }
};

inline Key input_order(std::size_t rows, bool descending = false) {
    Key key{{}, descending};
    for (std::size_t row = 0; row < rows; ++row) key.values.emplace_back(static_cast<std::int64_t>(row));
    return key;
}

inline int compare_rows(const std::vector<Key>& keys, std::size_t i, std::size_t j) {
    for (const Key& key : keys) {
        if (const int sign = key.compare_rows(i, j); sign != 0) return sign;
    }
    return 0;
}

struct Window {
    std::size_t size;
    std::vector<Key> order;
    std::vector<Rows> partitions;          ///< Each one's rows in window order.
    std::vector<std::size_t> partition;    ///< For each row, which of `partitions` holds it.
    std::vector<std::int64_t> position;    ///< For each row, its place in its partition.
    std::vector<std::int64_t> peer_group;  ///< For each row, how many different keys precede it in its partition.

    Window(std::size_t rows, const std::vector<Key>& partition_keys, std::vector<Key> order_keys)
        : size(rows), order(std::move(order_keys)), partition(rows), position(rows), peer_group(rows) {
        Rows sorted(rows);
        std::iota(sorted.begin(), sorted.end(), std::size_t{0});
        std::sort(sorted.begin(), sorted.end(), [&](std::size_t i, std::size_t j) {
            int sign = compare_rows(partition_keys, i, j);
            if (sign == 0) sign = compare_rows(order, i, j);
            return sign == 0 ? i < j : sign < 0;
        });
        for (std::size_t k = 0; k < rows; ++k) {
            const std::size_t row = sorted[k];
            if (k == 0 || compare_rows(partition_keys, sorted[k - 1], row) != 0) {
                partitions.emplace_back();
            } else {
                position[row] = position[sorted[k - 1]] + 1;
                peer_group[row] = peer_group[sorted[k - 1]] + (compare_rows(order, sorted[k - 1], row) != 0);
            }
            partition[row] = partitions.size() - 1;
            partitions.back().push_back(row);
        }
    }

    const Rows& partition_of(std::size_t row) const { return partitions[partition[row]]; }
};

struct Bound {
    enum class Kind { unbounded_preceding, preceding, current_row, following, unbounded_following };

    Kind kind = Kind::current_row;
    Values offsets = {};  ///< One for all rows, or one for each; in the key's ticks, or in months.
    bool exclusive = false;
    std::int64_t ticks_per_day = 0;  ///< Set for an offset in months.
    bool this_row = false;           ///< Set for a `current_row` that leaves out its peers.

    const Value& offset(std::size_t row) const { return offsets[offsets.size() == 1 ? 0 : row]; }
};

enum class Unit { rows, range, groups };
enum class Exclude { nothing, current_row, group, ties };

struct Frame {
    Unit unit;
    Bound start, end;
    Exclude exclude = Exclude::nothing;
};

/// The sign of `x - (base + offset)`, or of `x - (base - offset)`, with no overflow.
inline int compare_shifted(std::int64_t x, std::int64_t base, std::int64_t offset, bool add) {
    if (!add) std::swap(x, base);
    const std::uint64_t distance = static_cast<std::uint64_t>(x) - static_cast<std::uint64_t>(base);
    const auto limit = static_cast<std::uint64_t>(offset);
    const int sign = x < base ? -1 : (distance > limit) - (distance < limit);
    return add ? sign : -sign;
}

inline std::int64_t add_months(std::int64_t ticks, std::int64_t count, std::int64_t ticks_per_day) {
    using namespace std::chrono;
    const std::int64_t time_of_day = (ticks % ticks_per_day + ticks_per_day) % ticks_per_day;
    year_month_day date = year_month_day{sys_days{days{(ticks - time_of_day) / ticks_per_day}}} + months{count};
    if (!date.ok()) date = date.year() / date.month() / last;
    return sys_days{date}.time_since_epoch().count() * ticks_per_day + time_of_day;
}

/// Whether `other` lies before (-1), on (0) or after (1) the bound of `row`.
inline int side_of(const Window& window, Unit unit, const Bound& bound, std::size_t row, std::size_t other) {
    if (bound.kind == Bound::Kind::unbounded_preceding) return 1;
    if (bound.kind == Bound::Kind::unbounded_following) return -1;
    const std::vector<std::int64_t>& place = unit == Unit::rows || bound.this_row ? window.position : window.peer_group;
    if (bound.kind == Bound::Kind::current_row) return compare_shifted(place[other], place[row], 0, true);

    const Value& offset = bound.offset(row);
    const bool forward = bound.kind == Bound::Kind::following;
    if (unit != Unit::range) return compare_shifted(place[other], place[row], offset.integer, forward);

    const Key& key = window.order.front();
    const Value &base = key.values[row], &x = key.values[other];
    if (base.null() || base.nan() || x.null() || x.nan()) return compare_shifted(place[other], place[row], 0, true);
    const bool add = forward != key.descending;
    int sign = 0;
    if (base.floating()) {
        const double step = add ? offset.number() : -offset.number();
        const double edge = base.kind == Value::Kind::single
                                ? static_cast<double>(static_cast<float>(base.real) + static_cast<float>(step))
                                : base.real + step;
        sign = (x.real > edge) - (x.real < edge);
    } else if (bound.ticks_per_day != 0) {
        const std::int64_t months = add ? offset.integer : -offset.integer;
        sign = compare_shifted(x.integer, add_months(base.integer, months, bound.ticks_per_day), 0, true);
    } else {
        sign = compare_shifted(x.integer, base.integer, offset.integer, add);
    }
    return key.descending ? -sign : sign;
}

inline bool is_excluded(const Window& window, Exclude exclude, std::size_t row, std::size_t other) {
    if (other == row) return exclude == Exclude::current_row || exclude == Exclude::group;
    return (exclude == Exclude::group || exclude == Exclude::ties) &&
           window.peer_group[other] == window.peer_group[row];
}

/// The rows of one row's frame, in window order.
inline Rows frame_of(const Window& window, const Frame& frame, std::size_t row) {
    const bool open = frame.start.exclusive || frame.end.exclusive;
    const bool by_value = open && !window.order[0].values[row].null() && !window.order[0].values[row].nan();
    const int least = by_value && frame.start.exclusive ? 1 : 0;
    const int most = by_value && frame.end.exclusive ? -1 : 0;
    Rows members;
    for (const std::size_t other : window.partition_of(row)) {
        if (side_of(window, frame.unit, frame.start, row, other) < least) continue;
        if (side_of(window, frame.unit, frame.end, row, other) > most) continue;
        if (!is_excluded(window, frame.exclude, row, other)) members.push_back(other);
    }
    return members;
}

/// For each row, the rows of its frame.
using Frames = std::vector<Rows>;

inline Frames frames_of(const Window& window, const Frame& frame) {
    Frames frames;
    for (std::size_t row = 0; row < window.size; ++row) frames.push_back(frame_of(window, frame, row));
    return frames;
}

inline std::string describe(const Bound& bound) {
    static constexpr const char* words[] = {"unbounded preceding", " preceding", "current row", " following",
                                            "unbounded following"};
    if (bound.this_row) return "this row";
    const std::string offset = bound.offsets.size() > 1 ? "a column"
                               : bound.offsets.empty()  ? ""
                                                        : describe(bound.offsets[0]);
    return offset + (bound.ticks_per_day != 0 ? " months" : "") + words[static_cast<int>(bound.kind)] +
           (bound.exclusive ? " exclusive" : "");
}

inline std::string describe(const Frame& frame) {
    static constexpr const char* units[] = {"rows", "range", "groups"};
    static constexpr const char* exclusions[] = {"", " exclude current row", " exclude group", " exclude ties"};
    return std::string{units[static_cast<int>(frame.unit)]} + " between " + describe(frame.start) + " and " +
           describe(frame.end) + exclusions[static_cast<int>(frame.exclude)];
}

}  // namespace oracle
