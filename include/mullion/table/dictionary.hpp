// A column as indices into its entries, and integers that stand for those.
#pragma once

#include <mullion/column/ordinal.hpp>
#include <mullion/keys/codes.hpp>
#include <mullion/table/any_column.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <utility>

namespace mullion::detail {

/// The `entries` that `indices` name. Every valid index must be within them, and there must be one at least.
template <class Cell>
class DictionarySource final : public Source<Cell> {
public:
    DictionarySource(SharedSource<std::int64_t> indices, SharedSource<Cell> entries)
        : indices_(std::move(indices)), entries_(std::move(entries)) {}

    [[nodiscard]] std::size_t size() const override { return indices_->size(); }
    [[nodiscard]] bool nullable() const override { return indices_->nullable() || entries_->nullable(); }

    void clear_nulls(Rows rows, std::uint8_t* mask) const override {
        indices_->clear_nulls(rows, mask);
        if (!entries_->nullable()) return;
        for_each_batch(rows, [&](Rows entries, std::size_t done) { entries_->clear_nulls(entries, mask + done); });
    }

    void read(Rows rows, Cell* out) const override {
        for_each_batch(rows, [&](Rows entries, std::size_t done) { entries_->read(entries, out + done); });
        if (!Text<Cell> || !indices_->nullable()) return;
        for_each_cell(*indices_, rows, [out](std::size_t i, std::int64_t, bool valid) {
            if (!valid) out[i] = Cell{};
        });
    }

private:
    void for_each_batch(Rows rows, auto visit) const {
        std::array<std::int64_t, batch_rows> room;
        std::array<Row, batch_rows> entries;
        const std::size_t last = entries_->size() - 1;  // An index under a null may be anything.
        for (std::size_t done = 0; done < rows.count; done += batch_rows) {
            const Rows part = rows.part(done, batch_rows);
            const std::int64_t* indices = indices_->view(part, room.data());
            for (std::size_t i = 0; i < part.count; ++i) {
                entries[i] = static_cast<Row>(std::min(static_cast<std::size_t>(indices[i]), last));
            }
            visit(Rows::listed(entries.data(), part.count), done);
        }
    }

    SharedSource<std::int64_t> indices_;
    SharedSource<Cell> entries_;
};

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

/// For each entry, of which there is one at least, how many distinct ones sort before it.
inline SharedSource<std::int64_t> text_ranks(const Source<std::string_view>& entries, Memory* memory) {
    const Options options{.memory = memory};
    Context context(options);
    const Codes codes = rank_texts(context, entries, entries.size());
    Buffer<std::int64_t> ranks(entries.size(), memory);
    std::copy(codes.of_row.begin(), codes.of_row.end(), ranks.begin());
    return with_nulls(std::move(ranks), entries);
}

}  // namespace mullion::detail
