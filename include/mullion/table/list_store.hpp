// A run-time column of lists, each the numbers of some rows of another column.
#pragma once

#include <mullion/algorithms/ranked_values.hpp>
#include <mullion/column/list_column.hpp>
#include <mullion/table/any_column.hpp>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

namespace mullion::detail {

/// Rows share their lists, so a column that gives every row its partition's is no larger than the table.
class ListStore final : public ColumnStore {
public:
    using List = ListView<std::int64_t>;

    /// `owner` keeps what `rows` point to. `validity` is empty if no row is null, and a null is an empty list.
    ListStore(LogicalType list_type, AnyColumn elements, Buffer<List> rows, Buffer<std::uint8_t> validity,
              std::shared_ptr<const void> owner)
        : ColumnStore(std::move(list_type), rows.size()),
          values(std::move(elements)),
          lists(std::move(rows)),
          validity_(std::make_shared<const Buffer<std::uint8_t>>(std::move(validity))),
          owner_(std::move(owner)) {}

    const AnyColumn values;
    const Buffer<List> lists;

    [[nodiscard]] const ListStore* computed_lists() const override { return this; }

    [[nodiscard]] std::shared_ptr<const Presence> open(Memory* /*memory*/) const override {
        return std::make_shared<ArraySource<std::int64_t>>(nullptr, size, validity(), validity_);
    }

    [[nodiscard]] Shared take(const TakenRows& picks, Memory* memory) const override {
        Buffer<List> rows(picks.size(), memory);
        Buffer<std::uint8_t> valid(memory);
        if (picks.validity().bits != nullptr || !validity_->empty()) valid = all_valid(picks.size(), memory);
        for (std::size_t i = 0; i < picks.size(); ++i) {
            const bool present = picks.validity()[i] && validity()[picks.rows()[i]];
            rows[i] = present ? lists[picks.rows()[i]] : List();
            if (!present) set_bit(valid.data(), i, false);
        }
        return std::make_shared<ListStore>(type, values, std::move(rows), std::move(valid), owner_);
    }

    [[nodiscard]] Shared list_sizes(Memory* memory) const override {
        Buffer<std::int64_t> sizes(size, memory);
        for (std::size_t row = 0; row < size; ++row) sizes[row] = static_cast<std::int64_t>(lists[row].size());
        return integers(std::move(sizes));
    }

    /// Lists sort by their first values that differ. Lists of values that have no order have none.
    [[nodiscard]] MULLION_COLD Shared ranks(Memory* memory) const override {
        const Buffer<Row> items = ranks_of_values(memory);
        const auto item_before = [&](std::int64_t a, std::int64_t b) {
            return items[static_cast<std::size_t>(a)] < items[static_cast<std::size_t>(b)];
        };
        // A list that rows share is compared once, by the first of them.
        const auto place = [&](Row row) { return std::pair(Access::inside(lists[row]).start(), lists[row].size()); };
        Buffer<Row> rows(size, memory);
        for (Row row = 0; row < size; ++row) rows[row] = row;
        sort_rows(rows, [&](Row a, Row b) { return std::pair(place(a), a) < std::pair(place(b), b); });
        Buffer<Row> firsts(memory);
        for (std::size_t i = 0; i < size; ++i) {
            if (i == 0 || place(rows[i - 1]) != place(rows[i])) firsts.push_back(rows[i]);
        }
        const auto before = [&](Row a, Row b) {
            return a != b && std::lexicographical_compare(lists[a].begin(), lists[a].end(), lists[b].begin(),
                                                          lists[b].end(), item_before);
        };
        sort_rows(firsts, before);

        Buffer<std::int64_t> found(size, 0, memory);
        for (std::size_t i = 1; i < firsts.size(); ++i)
            found[firsts[i]] = found[firsts[i - 1]] + (before(firsts[i - 1], firsts[i]) ? 1 : 0);
        for (std::size_t i = 1; i < size; ++i) {
            if (place(rows[i - 1]) == place(rows[i])) found[rows[i]] = found[rows[i - 1]];
        }
        return integers(std::move(found));
    }

    [[nodiscard]] Validity validity() const { return {validity_->data(), 0}; }

private:
    static void sort_rows(Buffer<Row>& rows, FunctionRef<bool(Row, Row)> before) {
        std::sort(rows.begin(), rows.end(), before);
    }

    [[nodiscard]] Buffer<Row> ranks_of_values(Memory* memory) const {
        const std::vector<AnyColumn> keys = values.sort_keys(memory);
        const AnyColumn& key = keys.size() == 1 ? keys.front() : values;
        Context context;
        return visit_cell(key.type(), [&]<class Cell>(Cell) {
            const SharedSource<Cell> source = key.source<Cell>(memory);
            return RankedValues(context, SourceKey<Cell>(*source, {}), true).item_of_row.clone();
        });
    }

    /// One for each row, null where the list is.
    [[nodiscard]] Shared integers(Buffer<std::int64_t> numbers) const {
        struct Kept {
            Buffer<std::int64_t> numbers;
            std::shared_ptr<const void> validity;
        };
        const auto kept = std::make_shared<const Kept>(Kept{std::move(numbers), validity_});
        auto source = std::make_shared<ArraySource<std::int64_t>>(kept->numbers.data(), size, validity(), kept);
        return std::make_shared<OwnedStore>(LogicalType::integer(), std::move(source), validity());
    }

    std::shared_ptr<const Buffer<std::uint8_t>> validity_;
    std::shared_ptr<const void> owner_;
};

/// Stands for lists of which nothing is read but their sizes.
class SizesOnly final : public ColumnStore {
public:
    SizesOnly(LogicalType list_type, const AnyColumn& sizes)
        : ColumnStore(std::move(list_type), sizes.size()), sizes_(sizes) {}

    [[nodiscard]] std::shared_ptr<const Presence> open(Memory* memory) const override {
        return sizes_.presence(memory);
    }

    [[nodiscard]] Shared take(const TakenRows& picks, Memory* memory) const override {
        return std::make_shared<SizesOnly>(type, sizes_.take(picks, memory));
    }

    [[nodiscard]] Shared list_sizes(Memory* memory) const override {
        return std::make_shared<OwnedStore>(sizes_.type(), open(memory), std::nullopt);
    }

private:
    AnyColumn sizes_;
};

}  // namespace mullion::detail
