// Tables as record batches, and record batches as a stream.
#pragma once

#include <mullion/arrow/abi.hpp>
#include <mullion/arrow/array.hpp>
#include <mullion/table/table.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace mullion::detail {

/// The batches' columns, where they lie.
Table to_table(const ArrowColumn& batches);

/// The batches end wherever a column's own chunks do, so that none is copied.
ArrowColumn to_batches(const Table& table);

/// Record batches that are made as a consumer asks for them.
class BatchSource {
public:
    virtual ~BatchSource() = default;

    /// None at the end.
    virtual std::optional<ArrayData> next() = 0;
};

/// Batches that are already made. Each is let go as it is read.
class ReadyBatches final : public BatchSource {
public:
    explicit ReadyBatches(std::vector<ArrayData> batches = {}) : batches_(std::move(batches)) {}

    std::optional<ArrayData> next() override {
        if (sent_ == batches_.size()) return std::nullopt;
        return std::move(batches_[sent_++]);
    }

private:
    std::vector<ArrayData> batches_;
    std::size_t sent_ = 0;
};

/// Fills `out` with a stream of `source`, which is destroyed as soon as it ends or fails.
void hand_over(ArrowField record, std::unique_ptr<BatchSource> source, ArrowArrayStream& out);

}  // namespace mullion::detail
