// A run-time column held as Arrow arrays.
#pragma once

#include <mullion/arrow/cells.hpp>
#include <mullion/arrow/encode.hpp>
#include <mullion/arrow/entry_numbers.hpp>
#include <mullion/arrow/metadata.hpp>
#include <mullion/arrow/splice.hpp>
#include <mullion/table/any_column.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace mullion::detail {

inline LogicalType logical_type_of(const ArrowField& field) {
    const ArrowMetadata metadata(field.metadata.empty() ? nullptr : field.metadata.data());
    if (metadata.extension) return LogicalType::opaque(std::string("extension ").append(*metadata.extension));
    if (field.dictionary.empty()) return field.format.type;
    LogicalType type = logical_type_of(field.dictionary[0]);
    if (type.dictionary != DictionaryKind::none) type = LogicalType::opaque(type.name());
    type.dictionary = field.is_ordered() ? DictionaryKind::ordered : DictionaryKind::unordered;
    return type;
}

/// Several batches are joined when the column is first computed on, and not before.
class ArrowStore final : public ColumnStore {
public:
    ArrowStore(ArrowColumn column, std::size_t rows)
        : ColumnStore(logical_type_of(column.field), rows), column_(std::move(column)) {}

    [[nodiscard]] const ArrowColumn* arrow() const override { return &column_; }

    [[nodiscard]] std::shared_ptr<const Presence> open(Memory* /*memory*/) const override {
        if (size == 0 || column_.field.format.shape == ArrowShape::null) return all_null();
        if (!column_.field.format.has_validity()) {
            fail(ErrorCode::unsupported, "column ", name(), " is ", type.name(), ", which cannot be computed on");
        }
        if (column_.field.dictionary.empty()) return open_cells(logical_type(), joined().chunks[0], name());
        const AnyColumn values = entries();
        const SharedSource<std::int64_t> positions = indices();
        if (values.size() == 0) return all_null();
        if (type.kind == TypeKind::opaque)
            return std::make_shared<DictionarySource<std::int64_t>>(positions, numbered(values));
        return visit_cell(type, [&]<class Cell>(Cell) -> std::shared_ptr<const Presence> {
            return std::make_shared<DictionarySource<Cell>>(positions, values.source<Cell>());
        });
    }

    [[nodiscard]] Shared take(const TakenRows& picks, Memory* memory) const override {
        if (type.is_plain()) return nullptr;
        ArrowColumn taken{column_.field, {}};
        if (picks.may_take_nulls()) taken.field.allow_nulls();
        const bool same_type = ArrowField::same_type(joined().field, column_.field);
        if (same_type && size > 0 && !column_.field.dictionary.empty()) {
            taken.chunks = take_indices(picks, memory);
        } else {
            splice_into(taken, runs_of(picks, same_type ? joined().chunks : column_.chunks), memory);
        }
        return std::make_shared<ArrowStore>(std::move(taken), picks.size());
    }

    [[nodiscard]] Shared ranks(Memory* memory) const override {
        if (size == 0 || type.dictionary == DictionaryKind::none || type.kind == TypeKind::opaque) return nullptr;
        const bool ordered = type.dictionary == DictionaryKind::ordered;
        if (ordered && !joined().field.is_ordered()) {
            fail(ErrorCode::unsupported, "column ", name(),
                 " is an ordered dictionary whose batches disagree on the order");
        }
        // Sorting the entries of text pays only where they repeat.
        constexpr std::size_t least_repeats = 16;
        const AnyColumn values = entries();
        if (values.size() == 0) return nullptr;
        if (!ordered && (type.kind != TypeKind::text || values.size() * least_repeats > size)) return nullptr;
        auto ranks = std::make_shared<DictionarySource<std::int64_t>>(
            indices(), ordered ? first_positions(values) : text_ranks(*values.source<std::string_view>(), memory));
        return std::make_shared<OwnedStore>(LogicalType::integer(), std::move(ranks), std::nullopt);
    }

    [[nodiscard]] Shared list_sizes(Memory* memory) const override {
        SharedSource<std::int64_t> sizes = std::make_shared<NullSource<std::int64_t>>(size);
        if (size > 0 && column_.field.dictionary.empty()) {
            sizes = list_size_cells(joined().field.format, joined().chunks[0]);
        } else if (size > 0 && entries().size() > 0) {
            const AnyColumn of_entries(entries().store().list_sizes(memory));
            sizes = std::make_shared<DictionarySource<std::int64_t>>(indices(), of_entries.source<std::int64_t>());
        }
        return std::make_shared<OwnedStore>(LogicalType::integer(), std::move(sizes), std::nullopt);
    }

private:
    [[nodiscard]] const std::string& name() const { return column_.field.name; }

    /// That of the joined array, whose offsets may have grown.
    [[nodiscard]] LogicalType logical_type() const { return logical_type_of(joined().field); }

    [[nodiscard]] std::shared_ptr<const Presence> all_null() const {
        return null_column(size, type.kind == TypeKind::opaque ? LogicalType::null() : type).presence();
    }

    /// The column in one chunk at most.
    [[nodiscard]] const ArrowColumn& joined() const {
        if (column_.chunks.size() <= 1) return column_;
        const std::lock_guard guard(lock_);
        if (!joined_) {
            ArrowRuns runs;
            for (const ArrayData& chunk : column_.chunks) runs.push_back({&chunk, 0, chunk.length});
            ArrowColumn whole{column_.field, {}};
            whole.chunks.push_back(splice(whole.field, runs, name(), std::pmr::get_default_resource()));
            joined_ = std::move(whole);
        }
        return *joined_;
    }

    /// Indices are numbers like any other, and the dictionary is shared.
    [[nodiscard]] std::vector<ArrayData> take_indices(const TakenRows& picks, Memory* memory) const {
        const AnyColumn numbers = column_of(integer_cells(index_type(), joined().chunks[0]), index_type());
        std::vector<ArrayData> chunks = ArrowEncoder::of(numbers.take(picks, memory)).chunks;
        for (ArrayData& chunk : chunks) chunk.dictionary = joined().chunks[0].dictionary;
        return chunks;
    }

    static ArrowRuns runs_of(const TakenRows& picks, const std::vector<ArrayData>& chunks) {
        std::vector<std::size_t> starts{0};
        for (const ArrayData& chunk : chunks) starts.push_back(starts.back() + chunk.length);
        ArrowRuns runs;
        for (std::size_t i = 0; i < picks.size(); ++i) {
            const std::size_t row = picks.rows()[i];
            const auto chunk = static_cast<std::size_t>(std::ranges::upper_bound(starts, row) - starts.begin()) - 1;
            append_run(runs, {picks.validity()[i] ? &chunks[chunk] : nullptr, row - starts[chunk], 1});
        }
        return runs;
    }

    /// A 64-bit index is read as signed: no valid one is large enough for that to matter.
    [[nodiscard]] LogicalType index_type() const {
        const LogicalType& stored = joined().field.format.type;
        return stored.bits == 64 ? LogicalType::integer() : stored;
    }

    [[nodiscard]] AnyColumn entries() const {
        const ArrayData& array = joined().chunks[0].dictionary[0];
        ArrowColumn values{joined().field.dictionary[0], {array}};
        values.field.name = name();
        return AnyColumn(std::make_shared<ArrowStore>(std::move(values), array.length));
    }

    [[nodiscard]] SharedSource<std::int64_t> indices() const {
        const ArrayData& array = joined().chunks[0];
        SharedSource<std::int64_t> source = integer_cells(index_type(), array);
        const std::size_t count = array.dictionary[0].length;
        bool outside = false;
        for_each_cell(*source, [&](std::size_t, std::int64_t index, bool valid) {
            outside |= valid && static_cast<std::uint64_t>(index) >= count;
        });
        if (outside) fail_index(name(), count);
        return source;
    }

    ArrowColumn column_;
    mutable std::mutex lock_;
    mutable std::optional<ArrowColumn> joined_;
};

}  // namespace mullion::detail
