// Replaces a slab's values by small integers in the same order, for the functions that count them.
#pragma once

#include <mullion/keys/source_key.hpp>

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
    RankedValues(Context& context, const Key& key, bool merge_ties);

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
