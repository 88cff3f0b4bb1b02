// The functions that sort or list a frame, computed row by row from their definitions.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "oracle/functions.hpp"

namespace oracle {

/// Each frame's rows in a second order. Ties keep window order.
inline Frames in_order(const Window& w, Frames frames, const std::vector<Key>& keys) {
    for (Rows& rows : frames) {
        std::sort(rows.begin(), rows.end(), [&](std::size_t i, std::size_t j) {
            const int sign = compare_rows(keys, i, j);
            return sign != 0 ? sign < 0 : w.position[i] < w.position[j];
        });
    }
    return frames;
}

struct Rankings {
    Values row_number, rank, average_rank, percent_rank, cume_dist;
};

/// Each row's place among the rows of its frame, which need not hold it.
inline Rankings rankings(const Window& w, const Frames& frames, const std::vector<Key>& keys) {
    const auto share = [](std::int64_t part, std::int64_t whole) {
        return whole == 0 ? 0.0 : static_cast<double>(part) / static_cast<double>(whole);
    };
    Rankings all;
    for (std::size_t row = 0; row < w.size; ++row) {
        std::int64_t before = 0, tied = 0, tied_earlier = 0, tied_others = 0, others = 0;
        for (const std::size_t other : frames[row]) {
            const int sign = compare_rows(keys, other, row);
            before += sign < 0;
            tied += sign == 0;
            tied_earlier += sign == 0 && w.position[other] < w.position[row];
            tied_others += sign == 0 && other != row;
            others += other != row;
        }
        all.row_number.emplace_back(before + tied_earlier + 1);
        all.rank.emplace_back(before + 1);
        all.average_rank.emplace_back(static_cast<double>(before + 1) + static_cast<double>(tied_others) / 2);
        all.percent_rank.emplace_back(share(before, others));
        all.cume_dist.emplace_back(share(before + tied, std::ssize(frames[row])));
    }
    return all;
}

inline Values null_where_null(Values result, const Values& x) {
    for (std::size_t row = 0; row < result.size(); ++row) {
        if (x[row].null()) result[row] = Value{};
    }
    return result;
}

/// Row `row` of `by_constant(n[row])`, for each row's own `n`.
template <class ByConstant>
Values by_each_n(const Values& n, ByConstant by_constant) {
    Values values(n.size());
    std::vector<bool> done(n.size());
    for (std::size_t row = 0; row < n.size(); ++row) {
        if (n[row].null() || done[row]) continue;
        const Values all = by_constant(n[row].integer);
        for (std::size_t other = row; other < n.size(); ++other) {
            if (n[other].null() || n[other].integer != n[row].integer) continue;
            values[other] = all[other];
            done[other] = true;
        }
    }
    return values;
}

/// A list as one cell of text.
template <class List>
Value listed(const List& list) {
    std::string text;
    for (const auto& value : list) text += describe(Value(value)) + ' ';
    return text;
}

inline Values collect_list(const Frames& frames, const Values& x) {
    return for_each_frame(present(frames, x), [&](const Rows& rows) {
        Values list;
        for (const std::size_t row : rows) list.push_back(x[row]);
        return listed(list);
    });
}

inline Values string_agg(const Frames& frames, const Values& x, const std::string& separator) {
    return fold(frames, x, [&](const Rows& rows) {
        std::string text = x[rows[0]].text;
        for (std::size_t k = 1; k < rows.size(); ++k) text += separator + x[rows[k]].text;
        return text;
    });
}

inline Values mad(const Frames& frames, const Values& x) {
    const auto median = [](Values all) {
        std::sort(all.begin(), all.end(), [](const Value& a, const Value& b) { return compare(a, b) < 0; });
        return all[(all.size() - 1) / 2].number() / 2 + all[all.size() / 2].number() / 2;
    };
    return fold(frames, x, [&](const Rows& rows) {
        Values all;
        for (const std::size_t row : rows) all.push_back(x[row]);
        const double middle = median(all);
        for (Value& value : all) value = std::abs(value.number() - middle);
        return median(all);
    });
}

}  // namespace oracle
