// Integers that stand for a dictionary's entries.
#pragma once

#include <mullion/column/ordinal.hpp>
#include <mullion/table/any_column.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <utility>

namespace mullion::detail {

/// `numbers`, null where `entries` is.
inline SharedSource<std::int64_t> with_nulls(Buffer<std::int64_t> numbers, const Presence& entries) {
    if (!entries.nullable())
        return column_of(make_column(std::move(numbers)), LogicalType::integer()).source<std::int64_t>();
    auto validity = validity_of(entries, Rows::run(0, numbers.size()), numbers.memory());
    auto column = make_nullable<std::int64_t>(std::move(numbers), std::move(validity));
    return column_of(std::move(column), LogicalType::integer()).source<std::int64_t>();
}

/// Each entry's own position.
inline SharedSource<std::int64_t> numbered(const AnyColumn& entries) {
    Buffer<std::int64_t> numbers(entries.size(), std::pmr::get_default_resource());
    for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = static_cast<std::int64_t>(i);
    return with_nulls(std::move(numbers), *entries.presence());
}

/// For each entry, the position of the first that equals it.
inline SharedSource<std::int64_t> first_positions(const AnyColumn& entries) {
    Buffer<std::int64_t> numbers(entries.size(), std::pmr::get_default_resource());
    visit_cell(entries.type(), [&]<class Cell>(Cell) {
        const auto identity = [](const Cell& cell) {
            if constexpr (HasOrdinal<Cell>) {
                return to_ordinal(cell);
            } else {
                return cell;
            }
        };
        const SharedSource<Cell> cells = entries.source<Cell>();
        std::map<decltype(identity(Cell{})), std::int64_t> first;
        for_each_cell(*cells, [&](std::size_t i, const Cell& cell, bool valid) {
            numbers[i] = valid ? first.try_emplace(identity(cell), static_cast<std::int64_t>(i)).first->second : 0;
        });
    });
    return with_nulls(std::move(numbers), *entries.presence());
}

/// For each entry, how many sort before it.
inline SharedSource<std::int64_t> text_ranks(const Source<std::string_view>& entries, Memory* memory) {
    Buffer<std::string_view> sorted(entries.size(), memory);
    entries.read(Rows::run(0, entries.size()), sorted.data());
    std::sort(sorted.begin(), sorted.end());
    Buffer<std::int64_t> ranks(entries.size(), memory);
    for_each_cell(entries, [&](std::size_t i, std::string_view text, bool) {
        ranks[i] = std::lower_bound(sorted.begin(), sorted.end(), text) - sorted.begin();
    });
    return with_nulls(std::move(ranks), entries);
}

}  // namespace mullion::detail
