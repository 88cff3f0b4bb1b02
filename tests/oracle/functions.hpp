// Every window function, computed row by row from its definition.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <vector>

#include "oracle/value.hpp"
#include "oracle/window.hpp"

namespace oracle {

template <class Rule>
Values for_each_row(std::size_t rows, Rule rule) {
    Values values;
    values.reserve(rows);
    for (std::size_t row = 0; row < rows; ++row) values.emplace_back(rule(row));
    return values;
}

template <class Rule>
Values for_each_frame(const Frames& frames, Rule rule) {
    Values values;
    for (const Rows& members : frames) values.emplace_back(rule(members));
    return values;
}

// Ranking

/// How many rows of the partition belong to the first `groups` peer groups.
inline std::int64_t rows_in_groups(const Window& w, std::size_t row, std::int64_t groups) {
    const Rows& rows = w.partition_of(row);
    return std::partition_point(rows.begin(), rows.end(), [&](std::size_t r) { return w.peer_group[r] < groups; }) -
           rows.begin();
}

inline Values row_number(const Window& w) {
    return for_each_row(w.size, [&](std::size_t row) { return w.position[row] + 1; });
}

inline Values rank(const Window& w) {
    return for_each_row(w.size, [&](std::size_t row) { return rows_in_groups(w, row, w.peer_group[row]) + 1; });
}

inline Values average_rank(const Window& w) {
    return for_each_row(w.size, [&](std::size_t row) {
        const std::int64_t first = rows_in_groups(w, row, w.peer_group[row]) + 1;
        return static_cast<double>(first + rows_in_groups(w, row, w.peer_group[row] + 1)) / 2;
    });
}

inline Values dense_rank(const Window& w) {
    return for_each_row(w.size, [&](std::size_t row) { return w.peer_group[row] + 1; });
}

inline Values percent_rank(const Window& w) {
    return for_each_row(w.size, [&](std::size_t row) {
        const auto others = static_cast<double>(w.partition_of(row).size() - 1);
        return others == 0 ? 0.0 : static_cast<double>(rows_in_groups(w, row, w.peer_group[row])) / others;
    });
}

inline Values cume_dist(const Window& w) {
    return for_each_row(w.size, [&](std::size_t row) {
        return static_cast<double>(rows_in_groups(w, row, w.peer_group[row] + 1)) /
               static_cast<double>(w.partition_of(row).size());
    });
}

/// Deals the rows round the buckets like cards, which gives the buckets' sizes once sorted.
inline Values ntile(const Window& w, std::int64_t buckets) {
    Values values(w.size);
    for (const Rows& rows : w.partitions) {
        std::vector<std::int64_t> dealt;
        for (const std::size_t row : rows) dealt.push_back(w.position[row] % buckets + 1);
        std::sort(dealt.begin(), dealt.end());
        for (std::size_t k = 0; k < rows.size(); ++k) values[rows[k]] = dealt[k];
    }
    return values;
}

// Offsets and values

/// Walks `n` rows back, or forward for `lead`. `fallback` has a cell for each row, or none.
inline Values shift(const Window& w, const Values& x, bool lead, std::int64_t n, bool ignore_nulls,
                    const Values& fallback = {}) {
    return for_each_row(w.size, [&](std::size_t row) {
        const Rows& rows = w.partition_of(row);
        auto at = static_cast<std::size_t>(w.position[row]);
        for (std::int64_t left = n; left != 0;) {
            at = lead == (n > 0) ? at + 1 : at - 1;
            if (at >= rows.size()) return fallback.empty() ? Value{} : fallback[row];
            if (!ignore_nulls || !x[rows[at]].null()) left += n > 0 ? -1 : 1;
        }
        return x[rows[at]];
    });
}

inline Values nth_value(const Frames& frames, const Values& x, std::size_t n) {
    return for_each_frame(frames, [&](const Rows& rows) { return n <= rows.size() ? x[rows[n - 1]] : Value{}; });
}

inline Values last_value(const Frames& frames, const Values& x) {
    return for_each_frame(frames, [&](const Rows& rows) { return rows.empty() ? Value{} : x[rows.back()]; });
}

// Modifiers, each of which narrows the frames

inline Frames present(Frames frames, const Values& x) {
    for (Rows& rows : frames) std::erase_if(rows, [&](std::size_t row) { return x[row].null(); });
    return frames;
}

inline Frames filter(Frames frames, const Values& keep) {
    for (Rows& rows : frames) std::erase_if(rows, [&](std::size_t row) { return keep[row].integer == 0; });
    return frames;
}

inline Frames by_value(const Frames& frames, const Values& x) {
    Frames sorted = present(frames, x);
    for (Rows& rows : sorted) {
        std::sort(rows.begin(), rows.end(), [&](std::size_t i, std::size_t j) { return compare(x[i], x[j]) < 0; });
    }
    return sorted;
}

inline Frames distinct(const Frames& frames, const Values& x) {
    Frames unique = by_value(frames, x);
    const auto same = [&](std::size_t i, std::size_t j) { return compare(x[i], x[j]) == 0; };
    for (Rows& rows : unique) rows.erase(std::unique(rows.begin(), rows.end(), same), rows.end());
    return unique;
}

inline Values min_periods(Values result, const Frames& counted, std::size_t least) {
    for (std::size_t row = 0; row < result.size(); ++row) {
        if (counted[row].size() < least) result[row] = Value{};
    }
    return result;
}

// Aggregates

/// Applies `rule` to each frame's rows where `x` is not null; a frame with none gives null.
template <class Rule>
Values fold(const Frames& frames, const Values& x, Rule rule) {
    return for_each_frame(present(frames, x),
                          [&](const Rows& rows) { return rows.empty() ? Value{} : Value(rule(rows)); });
}

inline double total(const Rows& rows, const Values& x) {
    double result = 0;
    for (const std::size_t row : rows) result += x[row].number();
    return result;
}

inline double mean(const Rows& rows, const Values& x) { return total(rows, x) / static_cast<double>(rows.size()); }

inline Values count(const Frames& frames) {
    return for_each_frame(frames, [](const Rows& rows) { return static_cast<std::int64_t>(rows.size()); });
}

/// Integers wrap on the way, which is exact whenever the true sum fits.
inline Values sum(const Frames& frames, const Values& x) {
    return fold(frames, x, [&](const Rows& rows) {
        if (x[rows[0]].floating()) return Value(total(rows, x));
        std::uint64_t result = 0;
        for (const std::size_t row : rows) result += static_cast<std::uint64_t>(x[row].integer);
        return Value(static_cast<std::int64_t>(result));
    });
}

inline Values avg(const Frames& frames, const Values& x) {
    return fold(frames, x, [&](const Rows& rows) { return mean(rows, x); });
}

inline Values product(const Frames& frames, const Values& x) {
    return fold(frames, x, [&](const Rows& rows) {
        double result = 1;
        int exponent = 0;
        for (const std::size_t row : rows) {
            int more = 0;
            result = std::frexp(result * x[row].number(), &more);
            exponent += more;
        }
        return std::ldexp(result, exponent);
    });
}

/// The cell of `x` at the last row whose key is the highest (`sign` 1) or the lowest (`sign` -1).
inline Values extreme_by(const Frames& frames, const Values& x, const Values& key, int sign) {
    return fold(frames, key, [&](const Rows& rows) {
        std::size_t best = rows[0];
        for (const std::size_t row : rows) {
            if (sign * compare(key[row], key[best]) >= 0) best = row;
        }
        return x[best];
    });
}

inline Values min(const Frames& frames, const Values& x) { return extreme_by(frames, x, x, -1); }
inline Values max(const Frames& frames, const Values& x) { return extreme_by(frames, x, x, 1); }

/// The place, from 1, of the first value that is the highest (`sign` 1) or the lowest (`sign` -1).
inline Values extreme_position(const Frames& frames, const Values& x, int sign) {
    return fold(frames, x, [&](const Rows& rows) {
        std::size_t best = 0;
        for (std::size_t k = 0; k < rows.size(); ++k) {
            if (sign * compare(x[rows[k]], x[rows[best]]) > 0) best = k;
        }
        return static_cast<std::int64_t>(best + 1);
    });
}

inline Values wma(const Frames& frames, const Values& x) {
    return fold(frames, x, [&](const Rows& rows) {
        double weight = 0, weights = 0, weighted = 0;
        for (const std::size_t row : rows) {
            weights += ++weight;
            weighted += weight * x[row].number();
        }
        return weighted / weights;
    });
}

inline Values weighted_avg(const Frames& frames, const Values& x, const Values& weight) {
    return fold(present(frames, weight), x, [&](const Rows& rows) {
        double weighted = 0;
        for (const std::size_t row : rows) weighted += x[row].number() * weight[row].number();
        return total(rows, weight) == 0 ? Value{} : Value(weighted / total(rows, weight));
    });
}

/// The sum of (x - mean x)^power * (y - mean y). Measuring from the first row makes it exactly 0 for a constant.
inline double moment(const Rows& rows, const Values& x, int power, const Values& y) {
    const auto gap = [&](const Values& column, std::size_t row) {
        const Value &to = column[row], &from = column[rows[0]];
        if (to.floating() || (to.integer < 0) != (from.integer < 0)) return to.number() - from.number();
        return static_cast<double>(to.integer - from.integer);
    };
    const auto n = static_cast<double>(rows.size());
    double x_sum = 0, y_sum = 0, result = 0;
    for (const std::size_t row : rows) {
        x_sum += gap(x, row);
        y_sum += gap(y, row);
    }
    for (const std::size_t row : rows) result += std::pow(gap(x, row) - x_sum / n, power) * (gap(y, row) - y_sum / n);
    return result;
}

/// `lost` is 1 for a sample and 0 for a population.
inline Values covariance(const Frames& frames, const Values& x, const Values& y, std::size_t lost) {
    return fold(present(frames, y), x, [&](const Rows& rows) {
        return rows.size() == lost ? Value{} : Value(moment(rows, x, 1, y) / static_cast<double>(rows.size() - lost));
    });
}

inline Values variance(const Frames& frames, const Values& x, std::size_t lost) {
    return covariance(frames, x, x, lost);
}

inline Values stddev(const Frames& frames, const Values& x, std::size_t lost) {
    Values values = variance(frames, x, lost);
    for (Value& value : values) value.real = std::sqrt(value.real);
    return values;
}

inline Values skewness(const Frames& frames, const Values& x) {
    return fold(frames, x, [&](const Rows& rows) {
        const double m2 = moment(rows, x, 1, x), n = static_cast<double>(rows.size());
        return m2 == 0 ? Value{} : Value(std::sqrt(n) * moment(rows, x, 2, x) / std::pow(m2, 1.5));
    });
}

inline Values kurtosis(const Frames& frames, const Values& x) {
    return fold(frames, x, [&](const Rows& rows) {
        const double m2 = moment(rows, x, 1, x), n = static_cast<double>(rows.size());
        return m2 == 0 ? Value{} : Value(n * moment(rows, x, 3, x) / (m2 * m2) - 3);
    });
}

inline Values corr(const Frames& frames, const Values& x, const Values& y) {
    return fold(present(frames, y), x, [&](const Rows& rows) {
        const double spread = moment(rows, x, 1, x) * moment(rows, y, 1, y);
        return spread == 0 ? Value{} : Value(moment(rows, x, 1, y) / std::sqrt(spread));
    });
}

inline Values regression(const Frames& frames, const Values& y, const Values& x, bool intercept) {
    return fold(present(frames, y), x, [&](const Rows& rows) {
        const double spread = moment(rows, x, 1, x);
        if (spread == 0) return Value{};
        const double slope = moment(rows, x, 1, y) / spread;
        return Value(intercept ? mean(rows, y) - slope * mean(rows, x) : slope);
    });
}

inline Values regr_r2(const Frames& pairs, const Values& y, const Values& x) {
    return fold(pairs, x, [&](const Rows& rows) {
        const double xx = moment(rows, x, 1, x), yy = moment(rows, y, 1, y), xy = moment(rows, x, 1, y);
        return xx == 0 ? Value{} : Value(yy == 0 ? 1.0 : xy * xy / (xx * yy));
    });
}

template <class Operation>
Values bitwise(const Frames& frames, const Values& x, Operation operation) {
    return fold(frames, x, [&](const Rows& rows) {
        std::int64_t bits = x[rows[0]].integer;
        for (std::size_t k = 1; k < rows.size(); ++k) bits = operation(bits, x[rows[k]].integer);
        return bits;
    });
}

// Order statistics, on frames that `by_value` has sorted

inline Values quantile_cont(const Frames& sorted, const Values& x, double q) {
    return fold(sorted, x, [&](const Rows& rows) {
        const double place = q * static_cast<double>(rows.size() - 1), part = place - std::floor(place);
        const double low = x[rows[static_cast<std::size_t>(place)]].number();
        return part == 0 ? low : low * (1 - part) + x[rows[static_cast<std::size_t>(place) + 1]].number() * part;
    });
}

inline Values quantile_disc(const Frames& sorted, const Values& x, double q) {
    return fold(sorted, x, [&](const Rows& rows) {
        std::size_t seen = 1;
        while (static_cast<double>(seen) / static_cast<double>(rows.size()) < q) ++seen;
        return x[rows[seen - 1]];
    });
}

inline Values mode(const Frames& sorted, const Values& x) {
    return fold(sorted, x, [&](const Rows& rows) {
        std::size_t best = 0, longest = 0, run = 0;
        for (std::size_t k = 0; k < rows.size(); ++k) {
            run = k > 0 && compare(x[rows[k - 1]], x[rows[k]]) == 0 ? run + 1 : 1;
            if (run <= longest) continue;
            longest = run;
            best = rows[k];
        }
        return x[best];
    });
}

// Series

/// The mean so far, each finite value weighted by `decay` to the power of its age on `clock`.
inline Values ewma(const Window& w, const Values& x, const Values& clock, double decay) {
    return for_each_row(w.size, [&](std::size_t row) {
        const Value* newest = nullptr;
        double weighted = 0, weights = 0;
        for (auto at = w.position[row]; at >= 0 && !clock[row].null(); --at) {
            const std::size_t other = w.partition_of(row)[static_cast<std::size_t>(at)];
            if (x[other].null() || clock[other].null() || !std::isfinite(x[other].number())) continue;
            if (newest == nullptr) newest = &clock[other];
            const double weight =
                std::pow(decay, static_cast<double>(std::abs(newest->integer - clock[other].integer)));
            weighted += weight * x[other].number();
            weights += weight;
        }
        return newest == nullptr ? Value{} : Value(weighted / weights);
    });
}

/// A weight is multiplied by `decay` for each tick of `clock`.
struct Weighting {
    Values clock;
    double decay;
    bool by_half_life;
    bool recursive = false;
    bool ignore_nulls = false;
};

struct Weighted {
    Values mean, variance, stddev;
    Frames counted;
};

/// Keeps the weight of every finite value so far, and takes the weighted mean and unbiased variance of them all.
inline Weighted ewm(const Window& w, const Values& x, const Weighting& how) {
    Weighted all{Values(w.size), Values(w.size), Values(w.size), Frames(w.size)};
    for (const Rows& rows : w.partitions) {
        Rows seen;
        std::vector<double> weights;
        for (const std::size_t row : rows) {
            if (how.clock[row].null()) continue;
            if (!x[row].null() && std::isfinite(x[row].number())) {
                auto age = seen.empty() ? 0 : std::abs(how.clock[row].integer - how.clock[seen.back()].integer);
                if (how.ignore_nulls && !how.by_half_life) age = 1;
                const double left = std::pow(how.decay, static_cast<double>(age));
                const double before = how.recursive ? std::accumulate(weights.begin(), weights.end(), 0.0) : 1;
                for (double& weight : weights) weight *= left / before;
                weights.push_back(!how.recursive || seen.empty() ? 1 : 1 - (how.by_half_life ? left : how.decay));
                seen.push_back(row);
            }
            double whole = 0, mean = 0, squares = 0, cross = 0;
            for (std::size_t k = 0; k < seen.size(); ++k) {
                cross += 2 * whole * weights[k];
                whole += weights[k];
                mean += weights[k] * x[seen[k]].number();
            }
            for (std::size_t k = 0; k < seen.size(); ++k)
                squares += weights[k] * std::pow(x[seen[k]].number() - mean / whole, 2);
            all.counted[row] = seen;
            if (!seen.empty()) all.mean[row] = mean / whole;
            if (cross == 0) continue;
            all.variance[row] = squares * whole / cross;
            all.stddev[row] = std::sqrt(squares * whole / cross);
        }
    }
    return all;
}

inline Values interpolate(const Window& w, const Values& x, const Values& key) {
    Values usable = x, place = key;
    for (std::size_t row = 0; row < w.size; ++row) {
        if (x[row].null() || key[row].null()) usable[row] = place[row] = Value{};
    }
    const Values x0 = shift(w, usable, false, 1, true), x1 = shift(w, usable, true, 1, true);
    const Values k0 = shift(w, place, false, 1, true), k1 = shift(w, place, true, 1, true);
    return for_each_row(w.size, [&](std::size_t row) {
        if (!x[row].null()) return Value(x[row].number());
        if (key[row].null() || x0[row].null() || x1[row].null()) return Value{};
        const double width = k1[row].number() - k0[row].number();
        const double part = width == 0 ? 0 : (key[row].number() - k0[row].number()) / width;
        return Value(x0[row].number() * (1 - part) + x1[row].number() * part);
    });
}

inline Values session_number(const Window& w, const Value& gap) {
    const Key& key = w.order.front();
    Values values(w.size);
    for (const Rows& rows : w.partitions) {
        std::int64_t session = 1;
        for (std::size_t k = 0; k < rows.size(); ++k) {
            const Value &before = key.values[rows[k == 0 ? 0 : k - 1]], &now = key.values[rows[k]];
            if (before.null() || now.null()) {
                session += before.null() != now.null();
            } else if (now.floating()) {
                session += std::abs(now.real - before.real) > gap.number();
            } else {
                const auto [low, high] = std::minmax(before.integer, now.integer);
                session += compare_shifted(high, low, gap.integer, true) > 0;
            }
            values[rows[k]] = session;
        }
    }
    return values;
}

/// Each partition's rows whose `numbers` are at most `n`.
inline std::vector<Rows> top_n(const Window& w, const Values& numbers, std::int64_t n) {
    std::vector<Rows> picked = w.partitions;
    for (Rows& rows : picked) std::erase_if(rows, [&](std::size_t row) { return numbers[row].integer > n; });
    std::erase_if(picked, [](const Rows& rows) { return rows.empty(); });
    return picked;
}

}  // namespace oracle
