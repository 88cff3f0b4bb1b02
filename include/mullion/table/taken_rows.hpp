// Row numbers to take from run-time columns, prepared once for any number of columns.
#pragma once

#include <mullion/table/sources.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>

namespace mullion::detail {

class TakenRows {
public:
    /// From a range of row numbers, such as those of `top_n`.
    template <std::ranges::sized_range Numbers>
    TakenRows(const Numbers& numbers, Memory* memory) : rows_(std::ranges::size(numbers), memory) {
        std::size_t i = 0;
        for (const auto number : numbers) set(i++, static_cast<std::uint64_t>(number));
    }

    /// From row numbers that may be null, such as the `lag` of each row's own number. A null takes a null.
    TakenRows(const Source<std::int64_t>& numbers, Memory* memory)
        : rows_(numbers.size(), memory), may_take_nulls_(true) {
        if (numbers.nullable()) validity_ = validity_of(numbers, Rows::run(0, size()), memory);
        for_each_cell(numbers, [this](std::size_t i, std::int64_t number, bool valid) {
            rows_[i] = 0;
            if (valid) set(i, static_cast<std::uint64_t>(number));
        });
    }

    [[nodiscard]] std::size_t size() const { return rows_.size(); }

    /// The rows, with 0 for a null.
    [[nodiscard]] Rows rows() const { return Rows::listed(rows_.data(), size()); }
    [[nodiscard]] Validity validity() const { return {validity_.data(), 0}; }

    /// Whether the numbers were of a kind that can be null. A schema may depend on this, but not on whether any is.
    [[nodiscard]] bool may_take_nulls() const { return may_take_nulls_; }

    void check_within(std::size_t column_size) const {
        if (highest_ && *highest_ >= column_size) {
            fail(ErrorCode::out_of_range, "take asks for row ", *highest_, ", but the column has ", column_size);
        }
    }

private:
    void set(std::size_t i, std::uint64_t number) {
        highest_ = std::max(highest_.value_or(0), number);
        rows_[i] = static_cast<Row>(number);
    }

    Buffer<Row> rows_;
    Buffer<std::uint8_t> validity_;
    std::optional<std::uint64_t> highest_;
    bool may_take_nulls_ = false;
};

}  // namespace mullion::detail
