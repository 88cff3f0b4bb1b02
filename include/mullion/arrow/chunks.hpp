// Reads a column of several batches as one, where they lie.
#pragma once

#include <mullion/arrow/splice.hpp>
#include <mullion/core/function_ref.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

namespace mullion::detail {

/// A column's batches, and their copy in one array once something has needed that.
class Chunks {
public:
    explicit Chunks(ArrowColumn batches) : column(std::move(batches)) {
        for (const ArrayData& chunk : column.chunks) starts.push_back(starts.back() + chunk.length);
    }

    const ArrowColumn column;
    std::vector<std::size_t> starts{0};  ///< The first row of each chunk, and then the number of rows.

    [[nodiscard]] std::size_t chunk_of(std::size_t row) const {
        return static_cast<std::size_t>(std::upper_bound(starts.begin(), starts.end(), row) - starts.begin()) - 1;
    }

    /// The column in one chunk at most, if that takes no work; or else null.
    [[nodiscard]] const ArrowColumn* whole() const {
        if (column.chunks.size() <= 1) return &column;
        const std::lock_guard guard(lock_);
        return joined_ ? &*joined_ : nullptr;
    }

    /// The same at any price. Its offsets may have grown.
    [[nodiscard]] const ArrowColumn& joined() const {
        if (column.chunks.size() <= 1) return column;
        const std::lock_guard guard(lock_);
        if (!joined_) {
            ArrowRuns runs;
            for (const ArrayData& chunk : column.chunks) runs.push_back({&chunk, 0, chunk.length});
            ArrowColumn all{column.field, {}};
            all.chunks.push_back(splice(all.field, runs, column.field.name));
            joined_ = std::move(all);
        }
        return *joined_;
    }

private:
    mutable std::mutex lock_;
    mutable std::optional<ArrowColumn> joined_;
};

using OpenArray = std::shared_ptr<const Presence> (*)(const ArrowField&, const ArrayData&);

/// A source for each chunk. Rows that are read in order seldom hop from one to another. Once the hops have cost about
/// as much as joining the chunks would, they are joined.
class OpenChunks {
public:
    /// Receives a source, some of its rows, and the place of the first of them among those that were asked for.
    using Visit = FunctionRef<void(const Presence&, Rows, std::size_t)>;

    OpenChunks(std::shared_ptr<const Chunks> chunks, OpenArray open) : chunks_(std::move(chunks)), open_(open) {
        for (const ArrayData& chunk : chunks_->column.chunks)
            nullable |= sources_.emplace_back(open(chunks_->column.field, chunk))->nullable();
    }

    bool nullable = false;

    [[nodiscard]] std::size_t size() const { return chunks_->starts.back(); }

    MULLION_NOINLINE void for_each_source(Rows rows, Visit visit) const {
        if (const Presence* whole = whole_.load(std::memory_order_acquire)) return visit(*whole, rows, 0);
        std::array<Row, batch_rows> list;
        std::size_t hops = 0;
        for (std::size_t at = 0; at < rows.count;) {
            const std::size_t chunk = chunks_->chunk_of(rows[at]);
            const std::size_t first = chunks_->starts[chunk];
            const std::size_t length = chunks_->starts[chunk + 1] - first;
            Rows part = Rows::run(0, length).part(rows[at] - first, rows.count - at);
            if (rows.list != nullptr) {
                const Rows ahead = rows.part(at, batch_rows);
                part = Rows::listed(list.data(), 0);
                for (; part.count < ahead.count && ahead[part.count] - first < length; ++part.count)
                    list[part.count] = static_cast<Row>(ahead[part.count] - first);
            }
            visit(*sources_[chunk], part, at);
            hops += at > 0 ? 1 : 0;
            at += part.count;
        }
        if (hops > 0 && hops_.fetch_add(hops) + hops > size() / rows_joined_in_a_hop + batch_rows) join();
    }

private:
    static constexpr std::size_t rows_joined_in_a_hop = 32;

    void join() const {
        const ArrowColumn& all = chunks_->joined();
        const std::lock_guard guard(lock_);
        if (joined_ == nullptr) joined_ = open_(all.field, all.chunks[0]);
        whole_.store(joined_.get(), std::memory_order_release);
    }

    std::shared_ptr<const Chunks> chunks_;
    OpenArray open_;
    std::vector<std::shared_ptr<const Presence>> sources_;
    mutable std::atomic<std::size_t> hops_{0};
    mutable std::mutex lock_;
    mutable std::shared_ptr<const Presence> joined_;
    mutable std::atomic<const Presence*> whole_{nullptr};
};

template <class Cell>
class ChunkedSource final : public Source<Cell> {
public:
    ChunkedSource(std::shared_ptr<const Chunks> chunks, OpenArray open) : chunks_(std::move(chunks), open) {}

    [[nodiscard]] std::size_t size() const override { return chunks_.size(); }
    [[nodiscard]] bool nullable() const override { return chunks_.nullable; }

    void clear_nulls(Rows rows, std::uint8_t* mask) const override {
        if (!chunks_.nullable) return;
        chunks_.for_each_source(
            rows, [mask](const Presence& source, Rows part, std::size_t at) { source.clear_nulls(part, mask + at); });
    }

    void read(Rows rows, Cell* out) const override {
        chunks_.for_each_source(rows, [out](const Presence& source, Rows part, std::size_t at) {
            static_cast<const Source<Cell>&>(source).read(part, out + at);
        });
    }

private:
    OpenChunks chunks_;
};

/// A column that has rows, as one source. `open` gives a `Source<Cell>` for an array.
template <class Cell>
std::shared_ptr<const Presence> open_chunks(const std::shared_ptr<const Chunks>& chunks, OpenArray open) {
    if (const ArrowColumn* whole = chunks->whole()) return open(whole->field, whole->chunks[0]);
    return std::make_shared<ChunkedSource<Cell>>(chunks, open);
}

}  // namespace mullion::detail
