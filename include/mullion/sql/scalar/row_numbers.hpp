// A column of each row's own number, through which values of any type are picked.
#pragma once

#include <mullion/table/any_column.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace mullion::detail::sql {

class RowNumbers final : public Source<std::int64_t> {
public:
    /// Null where `presence`, if there is one, is.
    explicit RowNumbers(std::size_t size, std::shared_ptr<const Presence> presence = nullptr)
        : size_(size), presence_(std::move(presence)) {}

    [[nodiscard]] std::size_t size() const override { return size_; }
    [[nodiscard]] bool nullable() const override { return presence_ != nullptr && presence_->nullable(); }
    [[nodiscard]] bool numbers_rows() const override { return !nullable(); }

    void clear_nulls(Rows rows, std::uint8_t* mask) const override {
        if (presence_ != nullptr) presence_->clear_nulls(rows, mask);
    }

    void read(Rows rows, std::int64_t* out) const override {
        for (std::size_t i = 0; i < rows.count; ++i) out[i] = static_cast<std::int64_t>(rows[i]);
    }

private:
    std::size_t size_;
    std::shared_ptr<const Presence> presence_;
};

}  // namespace mullion::detail::sql
