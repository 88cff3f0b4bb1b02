// A run-time column held as Arrow arrays.
#pragma once

#include <mullion/arrow/cells.hpp>
#include <mullion/arrow/chunks.hpp>
#include <mullion/arrow/encode.hpp>
#include <mullion/arrow/inner_nulls.hpp>
#include <mullion/arrow/metadata.hpp>
#include <mullion/arrow/splice.hpp>
#include <mullion/table/any_column.hpp>
#include <mullion/table/dictionary.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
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

/// Batches are read where they lie. Only a dictionary's indices are joined, when they are first computed on.
class ArrowStore final : public ColumnStore {
public:
    ArrowStore(ArrowColumn column, std::size_t rows)
        : ColumnStore(logical_type_of(column.field), rows), chunks_(std::make_shared<Chunks>(std::move(column))) {}

    [[nodiscard]] const ArrowColumn* arrow() const override { return &column_; }

    [[nodiscard]] std::shared_ptr<const Presence> open(Memory* /*memory*/) const override {
        if (size == 0 || column_.field.format.shape == ArrowShape::null) return all_null();
        if (column_.field.dictionary.empty()) {
            if (type.kind == TypeKind::opaque) return open_chunks<bool>(chunks_, &open_array);
            return visit_cell(type, [&]<class Cell>(Cell) { return open_chunks<Cell>(chunks_, &open_array); });
        }
        const AnyColumn values = entries();
        const SharedSource<std::int64_t> positions = indices();
        if (values.size() == 0) return all_null();
        if (type.kind == TypeKind::opaque)
            return std::make_shared<DictionarySource<std::int64_t>>(positions, numbered(values));
        return visit_cell(type, [&]<class Cell>(Cell) -> std::shared_ptr<const Presence> {
            return std::make_shared<DictionarySource<Cell>>(positions, values.source<Cell>());
        });
    }

    [[nodiscard]] Shared take(const TakenRows& picks, Memory* /*memory*/) const override {
        if (type.is_plain()) return nullptr;
        ArrowColumn taken{column_.field, {}};
        if (picks.may_take_nulls()) taken.field.allow_nulls();
        constexpr std::size_t few = 16;
        const bool joins = chunks_->whole() != nullptr || picks.size() >= size / few;
        const bool same_type = joins && ArrowField::same_type(joined().field, column_.field);
        if (same_type && size > 0 && !column_.field.dictionary.empty()) {
            const AnyColumn numbers = column_of(integer_cells(index_type(), joined().chunks[0]), index_type());
            taken.chunks = with_entries(numbers.take(picks, arrow_memory()));
        } else {
            splice_into(taken, runs_of(picks, same_type));
        }
        return std::make_shared<ArrowStore>(std::move(taken), picks.size());
    }

    [[nodiscard]] Shared ranks(Memory* memory) const override {
        if (size == 0 || type.dictionary == DictionaryKind::none || type.kind == TypeKind::opaque) return nullptr;
        const bool ordered = type.dictionary == DictionaryKind::ordered;
        // Sorting the entries of text pays only where they repeat.
        constexpr std::size_t least_repeats = 16;
        const AnyColumn values = ordered ? AnyColumn(ordered_entries()) : entries();
        if (values.size() == 0) return nullptr;
        if (!ordered && (type.kind != TypeKind::text || values.size() * least_repeats > size)) return nullptr;
        auto ranks = std::make_shared<DictionarySource<std::int64_t>>(
            indices(), ordered ? first_positions(values) : text_ranks(*values.source<std::string_view>(), memory));
        return std::make_shared<OwnedStore>(LogicalType::integer(), std::move(ranks), std::nullopt);
    }

    [[nodiscard]] Shared ordered_entries() const override {
        if (size == 0 || type.dictionary != DictionaryKind::ordered) return nullptr;
        if (!joined().field.is_ordered()) {
            fail(ErrorCode::unsupported, "column ", name(),
                 " is an ordered dictionary whose batches disagree on the order");
        }
        return entries_store();
    }

    [[nodiscard]] Shared entries_at(const AnyColumn& positions, Memory* memory) const override {
        ArrowColumn made{joined().field, {}};
        made.field.allow_nulls();
        if (size == 0) {
            splice_into(made, {{nullptr, 0, positions.size()}});
        } else {
            made.chunks = with_entries(column_of(positions.source<std::int64_t>(memory), index_type()));
        }
        return std::make_shared<ArrowStore>(std::move(made), positions.size());
    }

    [[nodiscard]] Shared list_sizes(Memory* memory) const override {
        SharedSource<std::int64_t> sizes = std::make_shared<NullSource<std::int64_t>>(size);
        if (size > 0 && column_.field.dictionary.empty()) {
            sizes =
                std::static_pointer_cast<const Source<std::int64_t>>(open_chunks<std::int64_t>(chunks_, &open_sizes));
        } else if (size > 0 && entries().size() > 0) {
            const AnyColumn of_entries(entries().store().list_sizes(memory));
            sizes = std::make_shared<DictionarySource<std::int64_t>>(indices(), of_entries.source<std::int64_t>());
        }
        return std::make_shared<OwnedStore>(LogicalType::integer(), std::move(sizes), std::nullopt);
    }

private:
    [[nodiscard]] const std::string& name() const { return column_.field.name; }

    static std::shared_ptr<const Presence> open_array(const ArrowField& field, const ArrayData& array) {
        if (!field.format.has_validity()) return open_inner_nulls(field, array);
        return open_cells(logical_type_of(field), array, field.name);
    }

    static std::shared_ptr<const Presence> open_sizes(const ArrowField& field, const ArrayData& array) {
        return list_size_cells(field.format, array);
    }

    [[nodiscard]] std::shared_ptr<const Presence> all_null() const {
        return null_column(size, type.kind == TypeKind::opaque ? LogicalType::null() : type).presence();
    }

    [[nodiscard]] const ArrowColumn& joined() const { return chunks_->joined(); }

    /// Indices are numbers like any other, and the dictionary is shared.
    [[nodiscard]] std::vector<ArrayData> with_entries(const AnyColumn& numbers) const {
        std::vector<ArrayData> chunks = ArrowEncoder::of(numbers).chunks;
        for (ArrayData& chunk : chunks) chunk.dictionary = joined().chunks[0].dictionary;
        return chunks;
    }

    [[nodiscard]] ArrowRuns runs_of(const TakenRows& picks, bool from_joined) const {
        ArrowRuns runs;
        if (!from_joined && column_.field.is_ordered()) {  // Any batch may be the one that puts two entries in order.
            for (const ArrayData& chunk : column_.chunks) runs.push_back({&chunk, 0, 0});
        }
        const ArrayData* arrays = (from_joined ? joined() : column_).chunks.data();
        for (std::size_t i = 0; i < picks.size(); ++i) {
            const std::size_t row = picks.rows()[i];
            const std::size_t chunk = from_joined ? 0 : chunks_->chunk_of(row);
            append_run(runs, {picks.validity()[i] ? &arrays[chunk] : nullptr, row - chunks_->starts[chunk], 1});
        }
        return runs;
    }

    /// A 64-bit index is read as signed: no valid one is large enough for that to matter.
    [[nodiscard]] LogicalType index_type() const {
        const LogicalType& stored = joined().field.format.type;
        return stored.bits == 64 ? LogicalType::integer() : stored;
    }

    [[nodiscard]] AnyColumn entries() const { return AnyColumn(entries_store()); }

    [[nodiscard]] Shared entries_store() const {
        const ArrayData& array = joined().chunks[0].dictionary[0];
        ArrowColumn values{joined().field.dictionary[0], {array}};
        values.field.name = name();
        return std::make_shared<ArrowStore>(std::move(values), array.length);
    }

    [[nodiscard]] SharedSource<std::int64_t> indices() const {
        const ArrayData& array = joined().chunks[0];
        SharedSource<std::int64_t> source = integer_cells(index_type(), array);
        if (indices_checked_) return source;
        const std::size_t count = array.dictionary[0].length;
        bool outside = false;
        for_each_cell(*source, [&](std::size_t, std::int64_t index, bool valid) {
            outside |= valid && static_cast<std::uint64_t>(index) >= count;
        });
        if (outside) fail_index(name(), count);
        indices_checked_ = true;
        return source;
    }

    std::shared_ptr<const Chunks> chunks_;
    const ArrowColumn& column_ = chunks_->column;
    mutable std::atomic<bool> indices_checked_{false};
};

}  // namespace mullion::detail
