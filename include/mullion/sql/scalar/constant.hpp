// Constants: a value as a column of one row, and that row repeated for a whole table.
#pragma once

#include <mullion/table/any_column.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <optional>
#include <utility>

namespace mullion::detail::sql {

/// A bound statement lives on the heap, whatever resource the rows and results use.
inline Memory* statement_memory() { return std::pmr::new_delete_resource(); }

template <class Cell>
MULLION_COLD AnyColumn constant(Cell value, const LogicalType& type) {
    return column_of(make_column(Buffer<Cell>(1, value, statement_memory())), type);
}

/// The value of a constant, valid as long as the constant is.
template <class Cell>
MULLION_COLD std::optional<Cell> value_of(const AnyColumn& one_row) {
    const SharedSource<Cell> source = one_row.source<Cell>();
    Cell value{};
    std::uint8_t valid = 0;
    source->read(Rows::run(0, 1), &value);
    source->mark_values(Rows::run(0, 1), &valid);
    return valid != 0 ? std::optional{value} : std::nullopt;
}

template <class Cell>
class RepeatedSource final : public Source<Cell> {
public:
    RepeatedSource(AnyColumn owner, Cell value, std::size_t size)
        : owner_(std::move(owner)), value_(value), size_(size) {}

    [[nodiscard]] std::size_t size() const override { return size_; }
    [[nodiscard]] bool nullable() const override { return false; }
    void clear_nulls(Rows /*rows*/, std::uint8_t* /*mask*/) const override {}
    void read(Rows rows, Cell* out) const override {
        in_lanes(rows.count, [out, value = value_](std::size_t i) { out[i] = value; });
    }

private:
    AnyColumn owner_;
    Cell value_;
    std::size_t size_;
};

/// A constant in each of `size` rows. It takes no memory for them.
MULLION_COLD inline AnyColumn repeated(const AnyColumn& one_row, std::size_t size) {
    return visit_cell(one_row.type(), [&]<class Cell>(Cell) {
        const std::optional<Cell> value = value_of<Cell>(one_row);
        if (!value) return null_column(size, one_row.type());
        return column_of<Cell>(std::make_shared<RepeatedSource<Cell>>(one_row, *value, size), one_row.type());
    });
}

}  // namespace mullion::detail::sql
