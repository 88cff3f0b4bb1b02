// Copies runs of rows from Arrow arrays of any type into one array: how batches are joined, and how rows are taken.
#pragma once

#include <mullion/arrow/dictionary.hpp>
#include <mullion/arrow/splice_flat.hpp>
#include <mullion/core/function_ref.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <ranges>
#include <set>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace mullion::detail {

inline ArrayData splice(ArrowField& field, const ArrowRuns& runs, std::string_view column);

inline void splice_child(Splice& s, const ArrowRuns& parts) {
    std::vector<ArrayData>& children = s.out.array.children;
    children.push_back(splice(s.field.children[children.size()], parts, s.column));
}

/// Whether a field of integers can number `count` things from 0.
inline bool can_number(const ArrowField& integers, std::size_t count) {
    const LogicalType& type = integers.format.type;
    return type.bits >= 32 || count <= std::size_t{1} << (type.bits - (type.kind == TypeKind::signed_integer ? 1 : 0));
}

inline void splice_list_views(Splice& s) {
    ArrowRuns parts;
    s.for_each_row([&](const ArrayData* array, std::size_t row, std::size_t) {
        if (array == nullptr) return parts.push_back({nullptr, 0, 0});
        parts.push_back({array->children.data(), array->integer(s.format, row), array->integer(s.format, row, 2)});
    });
    s.reach(rows_in(parts));
    char* offsets = s.out.add<char>(parts.size() * s.format.width);
    char* sizes = s.out.add<char>(parts.size() * s.format.width);
    for (std::size_t i = 0, end = 0; i < parts.size(); end += parts[i++].count) {
        store_integer(offsets, s.format.width, i, end);
        store_integer(sizes, s.format.width, i, parts[i].count);
    }
    splice_child(s, parts);
}

/// Children that have `each` rows for every row of their parent.
inline void splice_aligned_children(Splice& s, std::size_t each) {
    for (std::size_t child = 0; child < s.field.children.size(); ++child) {
        ArrowRuns parts;
        s.for_each_run([&](const ArrowRun& run, std::size_t) {
            if (run.array == nullptr) return parts.push_back({nullptr, 0, run.count * each});
            parts.push_back({&run.array->children[child], (run.array->offset + run.first) * each, run.count * each});
        });
        splice_child(s, parts);
    }
}

inline void splice_dense_union(Splice& s) {
    const std::vector<int> ids = format_numbers(s.field.text);
    splice_fixed(s, 0, ids[0]);
    auto* offsets = s.out.add<std::int32_t>(s.out.array.length);
    std::vector<ArrowRuns> parts(ids.size());
    s.for_each_row([&](const ArrayData* array, std::size_t row, std::size_t at) {
        const int id = s.out.array.buffer<std::uint8_t>(0)[at];
        const auto child = static_cast<std::size_t>(std::ranges::find(ids, id) - ids.begin());
        if (child == ids.size()) fail(ErrorCode::arrow, "column ", s.column, " has no union member ", id);
        offsets[at] = static_cast<std::int32_t>(parts[child].size());
        if (array == nullptr) return parts[child].push_back({nullptr, 0, 1});
        const auto first = load_unaligned<std::uint32_t>(array->buffers[1], array->offset + row);
        parts[child].push_back({&array->children[child], first, 1});
    });
    for (const ArrowRuns& part : parts) splice_child(s, part);
}

inline void splice_run_ends(Splice& s) {
    ArrowField& ends_field = s.field.children[0];
    ArrowRuns values;
    std::vector<std::size_t> ends;
    s.for_each_row([&](const ArrayData* array, std::size_t row, std::size_t at) {
        ArrowRun value{nullptr, 0, 1};
        if (array != nullptr) {
            const ArrayData& from = array->children[0];
            const auto is_over = [&](std::size_t i) {
                return from.integer(ends_field.format, i) <= array->offset + row;
            };
            const auto numbers = std::views::iota(std::uint32_t{0}, static_cast<std::uint32_t>(from.length));
            const auto found = std::ranges::partition_point(numbers, is_over) - numbers.begin();
            value = {&array->children[1], static_cast<std::size_t>(found), 1};
        }
        if (values.empty() || values.back().array != value.array || values.back().first != value.first) {
            values.push_back(value);
            ends.emplace_back();
        }
        ends.back() = at + 1;
    });
    if (!can_number(ends_field, s.out.array.length + 1)) ends_field.set_format("i");
    ArrayBuilder child(ends.size());
    child.share(nullptr, nullptr);
    char* to = child.add<char>(ends.size() * ends_field.format.width);
    for (std::size_t i = 0; i < ends.size(); ++i) store_integer(to, ends_field.format.width, i, ends[i]);
    s.out.array.children.push_back(std::move(child.array));
    splice_child(s, values);
}

/// The dictionaries of a splice's arrays, even of those that give no row. Those that lie in one place count as one, the
/// longest.
struct DistinctDictionaries {
    std::vector<const ArrayData*> all;
    std::unordered_map<const ArrayData*, std::size_t> number_of;  ///< By the array of indices.

    explicit DistinctDictionaries(const Splice& s) {
        std::map<ArrayPlace, std::size_t> by_place;
        for (const ArrowRun& run : s.runs) {
            if (run.array == nullptr || number_of.contains(run.array)) continue;
            const ArrayData& entries = run.array->dictionary[0];
            const std::size_t number =
                by_place.try_emplace(place_of(s.field.dictionary[0], entries), all.size()).first->second;
            if (number == all.size()) all.push_back(&entries);
            if (entries.length > all[number]->length) all[number] = &entries;
            number_of[run.array] = number;
        }
    }
};

inline void splice_dictionary(Splice& s) {
    const DistinctDictionaries distinct(s);
    if (distinct.all.size() == 1 && distinct.all[0]->length > 0) {
        s.out.array.dictionary.push_back(*distinct.all[0]);
        return splice_fixed(s, 1, 0);
    }
    MergedDictionary merged;
    for (const ArrayData* entries : distinct.all) merged.add(s.field.dictionary[0], *entries);
    if (s.field.is_ordered() && !merged.keep_orders()) s.field.flags &= ~ARROW_FLAG_DICTIONARY_ORDERED;

    const ArrowFormat from = s.format;
    const auto for_each_entry = [&](FunctionRef<void(std::size_t, std::size_t)> visit) {
        s.for_each_run([&](const ArrowRun& run, std::size_t at) {
            if (run.array == nullptr) return;
            const std::vector<std::size_t>& places = merged.positions[distinct.number_of.at(run.array)];
            const std::size_t count = run.array->dictionary[0].length;
            for (std::size_t i = 0; i < run.count; ++i) {
                if (!test_bit(s.valid, at + i)) continue;
                const std::size_t index = run.array->integer(from, run.first + i);
                if (index >= count) fail_index(s.column, count);
                visit(at + i, places[index]);
            }
        });
    };
    if (!can_number(s.field, merged.entries.size())) {
        std::set<std::size_t> used;
        for_each_entry([&](std::size_t, std::size_t entry) { used.insert(entry); });
        merged.keep({used.begin(), used.end()});
        if (!can_number(s.field, used.size())) s.field.set_format("i");
    }
    s.out.array.dictionary.push_back(splice(s.field.dictionary[0], merged.entries, s.column));

    const std::size_t bytes = s.out.array.length * s.format.width;
    void* to = std::memset(s.out.add<char>(bytes), 0, bytes);
    for_each_entry([&](std::size_t row, std::size_t entry) { store_integer(to, s.format.width, row, entry); });
    if (merged.entries.empty())
        std::memset(s.valid, 0, (s.out.array.length + 7) / 8);  // No filler has an entry to name.
}

/// `field` is changed where the result needs it: wider offsets or indices, or an order that was lost. `column` is for
/// messages.
inline ArrayData splice(ArrowField& field, const ArrowRuns& runs, std::string_view column) {
    Splice s{field, runs, column};
    if (s.format.has_validity()) splice_validity(s);
    switch (s.format.shape) {
        case ArrowShape::unknown:
            fail(ErrorCode::unsupported, "rows cannot be picked from column ", column, ": ", s.format.type.name(),
                 " is unknown");
        case ArrowShape::null:
            break;
        case ArrowShape::bits:
            splice_bits(s);
            break;
        case ArrowShape::fixed:
            field.dictionary.empty() ? splice_fixed(s, 1, 0) : splice_dictionary(s);
            break;
        case ArrowShape::bytes:
            splice_bytes(s);
            break;
        case ArrowShape::list:
            splice_child(s, splice_offsets(s));
            break;
        case ArrowShape::views:
            splice_views(s);
            break;
        case ArrowShape::list_view:
            splice_list_views(s);
            break;
        case ArrowShape::sparse_union:
            splice_fixed(s, 0, format_numbers(field.text)[0]);
            [[fallthrough]];
        case ArrowShape::record:
        case ArrowShape::fixed_list:
            splice_aligned_children(s, s.format.shape == ArrowShape::fixed_list ? s.format.width : 1);
            break;
        case ArrowShape::dense_union:
            splice_dense_union(s);
            break;
        case ArrowShape::run_ends:
            splice_run_ends(s);
            break;
    }
    s.out.array.count_nulls(s.format);
    return std::move(s.out.array);
}

/// Appends `runs` to `to` in its own type, halving them until each chunk fits that. A single row always does.
inline void splice_into(ArrowColumn& to, const ArrowRuns& runs) {
    const std::size_t rows = rows_in(runs);
    if (rows == 0) return;
    {
        ArrowField needed = to.field;
        ArrayData whole = splice(needed, runs, to.field.name);
        if (ArrowField::same_type(needed, to.field)) return to.chunks.push_back(std::move(whole));
    }
    // Halving also sheds the runs of no rows, whose dictionaries may be what does not fit.
    if (rows == 1 && runs.size() == 1)
        fail(ErrorCode::arrow, "column ", to.field.name, " has a row that its own type cannot hold");
    ArrowRuns front;
    ArrowRuns back;
    std::size_t wanted = rows / 2;
    for (const ArrowRun& run : runs) {
        const std::size_t count = std::min(run.count, wanted);
        if (count > 0) front.push_back({run.array, run.first, count});
        if (count < run.count) back.push_back({run.array, run.first + count, run.count - count});
        wanted -= count;
    }
    splice_into(to, front);
    splice_into(to, back);
}

}  // namespace mullion::detail
