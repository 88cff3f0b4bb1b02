// Merges the dictionaries of several batches into one.
#pragma once

#include <mullion/arrow/runs.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <queue>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace mullion::detail {

/// The bytes that identify a valid row, for the shapes that have such.
inline std::optional<std::string_view> identity_of(const ArrowFormat& format, const ArrayData& array, std::size_t row) {
    switch (format.shape) {
        case ArrowShape::bits:
            return test_bit(array.buffer<std::uint8_t>(1), array.offset + row) ? "1" : "0";
        case ArrowShape::fixed:
            return std::string_view(array.buffer<char>(1) + (array.offset + row) * format.width, format.width);
        case ArrowShape::bytes: {
            const std::size_t start = array.integer(format, row);
            return std::string_view(array.buffer<char>(2) + start, array.integer(format, row + 1) - start);
        }
        case ArrowShape::views:
            return array.viewed(row);
        default:
            return std::nullopt;
    }
}

/// Whether two arrays are the same rows of the same buffers, as the dictionaries of a table's slices are.
inline bool same_rows(const ArrayData& a, const ArrayData& b) {
    return a.length == b.length && a.offset == b.offset && a.buffers == b.buffers &&
           std::ranges::equal(a.children, b.children, same_rows) &&
           std::ranges::equal(a.dictionary, b.dictionary, same_rows);
}

class MergedDictionary {
public:
    static constexpr std::size_t null_entry = ~std::size_t{0};

    /// Each distinct value once, in the order of first appearance.
    ArrowRuns entries;

    /// For each dictionary added, where each of its entries is in `entries`.
    std::vector<std::vector<std::size_t>> positions;

    void add(const ArrowField& values, const ArrayData& dictionary) {
        std::vector<std::size_t>& places = positions.emplace_back(dictionary.length, null_entry);
        for (std::size_t i = 0; i < dictionary.length; ++i) {
            if (values.format.has_validity() && !dictionary.validity()[i]) continue;
            const auto identity = values.dictionary.empty() ? identity_of(values.format, dictionary, i) : std::nullopt;
            places[i] = identity ? seen_.try_emplace(*identity, entries.size()).first->second : entries.size();
            if (places[i] == entries.size()) entries.push_back({&dictionary, i, 1});
        }
    }

    /// Sorts the entries so that every dictionary's order holds. Returns false, with nothing changed, if they disagree.
    bool keep_orders() {
        std::vector<std::vector<std::size_t>> followers(entries.size());
        std::vector<std::size_t> waiting(entries.size());
        for (std::vector<std::size_t> places : positions) {
            std::erase(places, null_entry);
            for (std::size_t i = 1; i < places.size(); ++i) {
                followers[places[i - 1]].push_back(places[i]);
                ++waiting[places[i]];
            }
        }
        std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
        for (std::size_t entry = 0; entry < entries.size(); ++entry) {
            if (waiting[entry] == 0) ready.push(entry);
        }
        ArrowRuns sorted;
        std::vector<std::size_t> moved_to(entries.size());
        while (!ready.empty()) {
            const std::size_t entry = ready.top();
            ready.pop();
            moved_to[entry] = sorted.size();
            sorted.push_back(entries[entry]);
            for (const std::size_t follower : followers[entry]) {
                if (--waiting[follower] == 0) ready.push(follower);
            }
        }
        if (sorted.size() < entries.size()) return false;
        entries = std::move(sorted);
        for (std::vector<std::size_t>& places : positions) {
            for (std::size_t& place : places) place = place == null_entry ? place : moved_to[place];
        }
        return true;
    }

private:
    std::unordered_map<std::string_view, std::size_t> seen_;
};

[[noreturn]] inline void fail_index(std::string_view column, std::size_t entries) {
    fail(ErrorCode::arrow, "column ", column, " has an index outside its dictionary of ", entries);
}

}  // namespace mullion::detail
