// Copies runs of rows from Arrow arrays of any type into one array: how batches are joined, and how rows are taken.
#pragma once

#include <mullion/arrow/dictionary.hpp>
#include <mullion/arrow/splice_flat.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace mullion::detail {

inline ArrayData splice(ArrowField& field, const ArrowRuns& runs, std::string_view column, Memory* memory);

inline void splice_child(Splice& s, const ArrowRuns& parts) {
    std::vector<ArrayData>& children = s.out.array.children;
    children.push_back(splice(s.field.children[children.size()], parts, s.column, s.memory));
}

/// Widens a field of integers to 32 bits if it cannot hold `largest`.
inline void make_room(ArrowField& integers, std::size_t largest) {
    const LogicalType& type = integers.format.type;
    const int bits = type.bits - (type.kind == TypeKind::signed_integer ? 1 : 0);
    if (type.bits < 32 && largest >> bits != 0) integers.set_format("i");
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
    make_room(ends_field, s.out.array.length);
    ArrayBuilder child(ends.size(), s.memory);
    child.share(nullptr, nullptr);
    char* to = child.add<char>(ends.size() * ends_field.format.width);
    for (std::size_t i = 0; i < ends.size(); ++i) store_integer(to, ends_field.format.width, i, ends[i]);
    s.out.array.children.push_back(std::move(child.array));
    splice_child(s, values);
}

inline void splice_dictionary(Splice& s) {
    std::vector<const ArrayData*> distinct;
    std::unordered_map<const ArrayData*, std::size_t> number_of;
    s.for_each_run([&](const ArrowRun& run, std::size_t) {
        if (run.array == nullptr || number_of.contains(run.array)) return;
        const ArrayData& entries = run.array->dictionary[0];
        if (distinct.empty() || !same_rows(*distinct.back(), entries)) distinct.push_back(&entries);
        number_of[run.array] = distinct.size() - 1;
    });
    if (distinct.size() == 1) {
        s.out.array.dictionary.push_back(*distinct[0]);
        return splice_fixed(s, 1, 0);
    }
    MergedDictionary merged;
    for (const ArrayData* entries : distinct) merged.add(s.field.dictionary[0], *entries);
    if (s.field.is_ordered() && !merged.keep_orders()) s.field.flags &= ~ARROW_FLAG_DICTIONARY_ORDERED;
    s.out.array.dictionary.push_back(splice(s.field.dictionary[0], merged.entries, s.column, s.memory));

    const ArrowFormat from = s.format;
    if (!merged.entries.empty()) make_room(s.field, merged.entries.size() - 1);
    char* to = s.out.add<char>(s.out.array.length * s.format.width);
    s.for_each_run([&](const ArrowRun& run, std::size_t at) {
        const std::vector<std::size_t>* places = run.array ? &merged.positions[number_of[run.array]] : nullptr;
        for (std::size_t i = 0; i < run.count; ++i) {
            std::size_t place = MergedDictionary::null_entry;
            if (test_bit(s.valid, at + i)) {
                const std::size_t index = run.array->integer(from, run.first + i);
                if (index >= places->size()) fail_index(s.column, places->size());
                place = (*places)[index];
            }
            if (place == MergedDictionary::null_entry) set_bit(s.valid, at + i, false);
            store_integer(to, s.format.width, at + i, place == MergedDictionary::null_entry ? 0 : place);
        }
    });
}

/// `field` is changed where the result needs it: wider offsets or indices, nulls, or an order that was lost. `column`
/// is for messages.
inline ArrayData splice(ArrowField& field, const ArrowRuns& runs, std::string_view column, Memory* memory) {
    Splice s{field, runs, column, memory};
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
    if (s.out.array.null_count != 0) field.flags |= ARROW_FLAG_NULLABLE;
    return std::move(s.out.array);
}

}  // namespace mullion::detail
