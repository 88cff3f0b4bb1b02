// Merges the dictionaries of several batches into one.
#pragma once

#include <mullion/arrow/runs.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <queue>
#include <string_view>
#include <unordered_map>
#include <utility>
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

/// Numbers that two arrays share when they begin at the same row of the same buffers, so that the shorter is the start
/// of the longer. The dictionaries of a table's slices do, and those that grow in place.
using ArrayPlace = std::vector<std::uintptr_t>;

inline ArrayPlace place_of(const ArrowField& field, const ArrayData& array) {
    ArrayPlace place{array.offset, array.buffers.size()};
    for (const void* buffer : array.buffers) place.push_back(reinterpret_cast<std::uintptr_t>(buffer));
    if (field.format.shape == ArrowShape::views) place.pop_back();  // Each export lists the buffers' sizes anew.
    const auto add = [&](const std::vector<ArrowField>& fields, const std::vector<ArrayData>& arrays) {
        for (std::size_t i = 0; i < fields.size(); ++i) {
            for (const std::uintptr_t number : place_of(fields[i], arrays[i])) place.push_back(number);
        }
    };
    add(field.children, array.children);
    add(field.dictionary, array.dictionary);
    return place;
}

class MergedDictionary {
public:
    /// Each distinct value once, in the order of first appearance. Null is one of them.
    ArrowRuns entries;

    /// For each dictionary added, where each of its entries is in `entries`.
    std::vector<std::vector<std::size_t>> positions;

    void add(const ArrowField& values, const ArrayData& dictionary) {
        std::vector<std::size_t>& places = positions.emplace_back(dictionary.length);
        for (std::size_t i = 0; i < dictionary.length; ++i) {
            places[i] = entries.size();
            if (values.format.has_validity() && !dictionary.validity()[i]) {
                places[i] = *(null_ = null_.value_or(entries.size()));
            } else if (const auto identity = identity_of(values.format, dictionary, i);
                       identity && values.dictionary.empty()) {
                places[i] = seen_.try_emplace(*identity, entries.size()).first->second;
            }
            if (places[i] == entries.size()) entries.push_back({&dictionary, i, 1});
        }
    }

    /// Sorts the entries so that every dictionary's order holds, where a value stands as it first appears, and null
    /// last. Returns false, with nothing changed, if the dictionaries disagree.
    bool keep_orders() {
        std::vector<std::vector<std::size_t>> followers(entries.size());
        std::vector<std::size_t> waiting(entries.size());
        std::vector<const void*> last_seen_in(entries.size());
        for (const std::vector<std::size_t>& places : positions) {
            std::optional<std::size_t> previous;
            for (const std::size_t place : places) {
                if (place == null_ || std::exchange(last_seen_in[place], &places) == &places) continue;
                if (previous) {
                    followers[*previous].push_back(place);
                    ++waiting[place];
                }
                previous = place;
            }
        }
        std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
        for (std::size_t entry = 0; entry < entries.size(); ++entry) {
            if (waiting[entry] == 0 && entry != null_) ready.push(entry);
        }
        std::vector<std::size_t> sorted;
        while (!ready.empty()) {
            sorted.push_back(ready.top());
            ready.pop();
            for (const std::size_t follower : followers[sorted.back()]) {
                if (--waiting[follower] == 0) ready.push(follower);
            }
        }
        if (null_) sorted.push_back(*null_);
        if (sorted.size() < entries.size()) return false;
        keep(sorted);
        return true;
    }

    /// Leaves only the entries `kept`, in that order. The position of any other becomes 0, and no more may be added.
    void keep(const std::vector<std::size_t>& kept) {
        const ArrowRuns all = std::exchange(entries, {});
        std::vector<std::size_t> moved_to(all.size());
        for (const std::size_t entry : kept) {
            moved_to[entry] = entries.size();
            entries.push_back(all[entry]);
        }
        for (std::vector<std::size_t>& places : positions) {
            for (std::size_t& place : places) place = moved_to[place];
        }
    }

private:
    std::unordered_map<std::string_view, std::size_t> seen_;
    std::optional<std::size_t> null_;
};

[[noreturn]] inline void fail_index(std::string_view column, std::size_t entries) {
    fail(ErrorCode::arrow, "column ", column, " has an index outside its dictionary of ", entries);
}

}  // namespace mullion::detail
