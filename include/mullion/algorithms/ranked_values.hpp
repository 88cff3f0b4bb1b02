// Replaces a slab's values by small integers in the same order, for the functions that count them.
#pragma once

#include <mullion/keys/key_encoder.hpp>
#include <mullion/keys/source_key.hpp>
#include <mullion/sort/radix_sort.hpp>

namespace mullion::detail {

/// Cells that already lie in an array, none of them null.
template <class Cell>
class LoadedSource final : public Source<Cell> {
public:
    LoadedSource(const Cell* cells, std::size_t size) : cells_(cells), size_(size) {}

    [[nodiscard]] std::size_t size() const override { return size_; }
    [[nodiscard]] bool nullable() const override { return false; }
    void clear_nulls(Rows /*rows*/, std::uint8_t* /*mask*/) const override {}
    [[nodiscard]] const Cell* data() const override { return cells_; }

    void read(Rows rows, Cell* out) const override {
        for (std::size_t i = 0; i < rows.count; ++i) out[i] = cells_[rows[i]];
    }

private:
    const Cell* cells_;
    std::size_t size_;
};

/// The value of each item.
template <class Cell>
struct ItemValues {
    const Cell* cells;
    const Row* row_of_item;
    std::size_t count;

    const Cell& operator[](std::size_t item) const { return cells[row_of_item[item]]; }
};

/// An item is a value's place in sorted order.
struct RankedValues {
    Buffer<Row> item_of_row;
    Buffer<Row> row_of_item;  ///< The first row with each item.

    /// Equal values are one item if `merge_ties`, and otherwise an item each.
    MULLION_NOINLINE RankedValues(Context& context, const Key& key, bool merge_ties)
        : item_of_row(key.presence.size(), context.scratch()) {
        const std::size_t size = item_of_row.size();
        if (size == 0) return;
        const Key* const only = &key;
        Sorted sorted =
            radix_sort(context, KeyEncoder(context, {{}, {&only, 1}}, size), Rows::run(0, size), context.scratch());
        Row items = 0;
        for (std::size_t i = 0; i < size; ++i) {
            const Row row = sorted.order[i];
            sorted.order[items] = row;
            items += !merge_ties || sorted.marks[i] != tied ? 1U : 0U;
            item_of_row[row] = items - 1;
        }
        sorted.order.truncate(items);
        row_of_item = std::move(sorted.order);
    }

    template <class Cell>
    RankedValues(Context& context, const Cell* cells, std::size_t size, bool merge_ties)
        : RankedValues(context, SourceKey<Cell>(LoadedSource<Cell>(cells, size), {}), merge_ties) {}

    /// `cells` are those that were ranked.
    template <class Cell>
    [[nodiscard]] ItemValues<Cell> values(const Cell* cells) const {
        return {cells, row_of_item.data(), row_of_item.size()};
    }
};

}  // namespace mullion::detail
