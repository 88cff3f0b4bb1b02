// Four of the workloads as a careful programmer writes them with the standard library: a sort, then one loop.
//
// Sliding sums subtract the value that leaves. That is quicker than mullion's rule, and less accurate.
#pragma once

#include "support/data.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench::by_hand {

struct Keys {
    std::span<const std::int32_t> group;
    std::span<const Timestamp> time;
};

struct Record {
    std::int32_t group;
    std::uint32_t row;
    Timestamp time;
};

enum class Sort { stable, plain };

/// A plain sort needs the row number to keep tied rows in their input order.
template <Sort sort, class Earlier>
bool before(const Record& a, const Record& b) {
    if (a.group != b.group) return a.group < b.group;
    if (sort == Sort::plain && a.time == b.time) return a.row < b.row;
    return Earlier{}(a.time, b.time);
}

template <Sort sort>
void sort_all(auto& items, auto less) {
    if constexpr (sort == Sort::stable) {
        std::stable_sort(items.begin(), items.end(), less);
    } else {
        std::sort(items.begin(), items.end(), less);
    }
}

/// Sorts the row numbers, and looks the keys up for each comparison.
template <Sort sort>
class SortedRows {
public:
    template <class Earlier>
    SortedRows(Keys keys, Earlier /*order*/) : keys_(keys), rows_(keys.group.size()) {
        std::iota(rows_.begin(), rows_.end(), 0U);
        sort_all<sort>(rows_, [this](std::uint32_t a, std::uint32_t b) { return before<sort, Earlier>(at(a), at(b)); });
    }

    [[nodiscard]] std::size_t size() const { return rows_.size(); }
    Record operator[](std::size_t i) const { return at(rows_[i]); }

private:
    [[nodiscard]] Record at(std::uint32_t row) const { return {keys_.group[row], row, keys_.time[row]}; }

    Keys keys_;
    std::vector<std::uint32_t> rows_;
};

/// Copies the keys next to their row numbers and sorts those records, which takes more memory and misses the cache
/// less.
template <Sort sort>
class SortedRecords {
public:
    template <class Earlier>
    SortedRecords(Keys keys, Earlier /*order*/) {
        records_.reserve(keys.group.size());
        for (std::uint32_t row = 0; row < keys.group.size(); ++row) {
            records_.push_back({keys.group[row], row, keys.time[row]});
        }
        sort_all<sort>(records_, [](const Record& a, const Record& b) { return before<sort, Earlier>(a, b); });
    }

    [[nodiscard]] std::size_t size() const { return records_.size(); }
    const Record& operator[](std::size_t i) const { return records_[i]; }

private:
    std::vector<Record> records_;
};

bool starts_partition(const auto& sorted, std::size_t i) { return i == 0 || sorted[i].group != sorted[i - 1].group; }

/// `row_number`, newest first.
template <class Sorted>
std::vector<std::int64_t> latest(Keys keys) {
    const Sorted sorted(keys, std::greater{});
    std::vector<std::int64_t> result(sorted.size());
    std::int64_t number = 0;
    for (std::size_t i = 0; i < sorted.size(); ++i) {
        if (starts_partition(sorted, i)) number = 0;
        result[sorted[i].row] = ++number;
    }
    return result;
}

template <class Sorted>
std::vector<double> running(Keys keys, std::span<const double> values) {
    const Sorted sorted(keys, std::less{});
    std::vector<double> result(sorted.size());
    double sum = 0;
    for (std::size_t i = 0; i < sorted.size(); ++i) {
        if (starts_partition(sorted, i)) sum = 0;
        sum += values[sorted[i].row];
        result[sorted[i].row] = sum;
    }
    return result;
}

/// The mean of the valid values in the last `width` rows.
template <class Sorted>
std::vector<std::optional<double>> moving_avg(Keys keys, std::span<const double> values, const std::uint8_t* validity,
                                              std::size_t width) {
    const Sorted sorted(keys, std::less{});
    std::vector<std::optional<double>> result(sorted.size());
    std::size_t first = 0;
    double sum = 0;
    int count = 0;
    const auto add = [&](std::uint32_t row, int sign) {
        if (((validity[row / 8] >> (row % 8)) & 1) == 0) return;
        sum += sign * values[row];
        count += sign;
    };
    for (std::size_t i = 0; i < sorted.size(); ++i) {
        if (starts_partition(sorted, i)) {
            first = i;
            sum = 0;
            count = 0;
        }
        add(sorted[i].row, 1);
        if (i - first == width) add(sorted[first++].row, -1);
        if (count > 0) result[sorted[i].row] = sum / count;
    }
    return result;
}

/// The sum from a week before each row to its last peer.
template <class Sorted>
std::vector<double> week_sum(Keys keys, std::span<const double> values) {
    const Sorted sorted(keys, std::less{});
    std::vector<double> result(sorted.size());
    std::size_t first = 0;
    std::size_t last = 0;
    double sum = 0;
    for (std::size_t i = 0; i < sorted.size(); ++i) {
        const Record current = sorted[i];
        if (starts_partition(sorted, i)) {
            first = i;
            sum = 0;
        }
        while (last < sorted.size() && sorted[last].group == current.group && sorted[last].time == current.time) {
            sum += values[sorted[last++].row];
        }
        while (sorted[first].time < current.time - week) sum -= values[sorted[first++].row];
        result[current.row] = sum;
    }
    return result;
}

/// Throws unless the two results have the same nulls and, but for rounding, the same values.
void require_same(const auto& expected, const auto& actual) {
    if (expected.size() != actual.size()) throw std::runtime_error("the answers differ in length");
    for (std::size_t row = 0; row < expected.size(); ++row) {
        const std::optional<double> a = expected[row];
        const std::optional<double> b = actual[row];
        const bool same = a && b ? std::abs(*a - *b) <= 1e-9 * (1 + std::abs(*a)) : a == b;
        if (!same) throw std::runtime_error("the answers differ at row " + std::to_string(row));
    }
}

}  // namespace bench::by_hand
