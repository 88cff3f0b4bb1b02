// A run-time column held as Arrow arrays.
#pragma once

#include <mullion/arrow/cells.hpp>
#include <mullion/arrow/encode.hpp>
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
        if (size > 0 && !column_.field.dictionary.empty()) return take_indices(picks, memory);
        const ArrayData* from = size == 0 ? nullptr : joined().chunks.data();
        ArrowRuns runs;
        for (std::size_t i = 0; i < picks.size(); ++i) {
            append_run(runs, {picks.validity()[i] ? from : nullptr, picks.rows()[i], 1});
        }
        ArrowColumn taken{joined().field, {}};
        if (!runs.empty()) taken.chunks.push_back(splice(taken.field, runs, name(), memory));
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
            indices(), ordered ? numbered(values) : text_ranks(*values.source<std::string_view>(), memory));
        return std::make_shared<OwnedStore>(LogicalType::integer(), std::move(ranks), std::nullopt);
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
    [[nodiscard]] Shared take_indices(const TakenRows& picks, Memory* memory) const {
        const AnyColumn numbers = column_of(integer_cells(index_type(), joined().chunks[0]), index_type());
        ArrowColumn taken{joined().field, ArrowEncoder::of(numbers.take(picks, memory)).chunks};
        for (ArrayData& chunk : taken.chunks) {
            chunk.dictionary = joined().chunks[0].dictionary;
            if (chunk.null_count != 0) taken.field.flags |= ARROW_FLAG_NULLABLE;
        }
        return std::make_shared<ArrowStore>(std::move(taken), picks.size());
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

    /// `numbers`, null where `entries` is.
    static SharedSource<std::int64_t> with_nulls(Buffer<std::int64_t> numbers, const Presence& entries) {
        if (!entries.nullable())
            return column_of(make_column(std::move(numbers)), LogicalType::integer()).source<std::int64_t>();
        auto validity = validity_of(entries, Rows::run(0, numbers.size()), numbers.memory());
        auto column = make_nullable<std::int64_t>(std::move(numbers), std::move(validity));
        return column_of(std::move(column), LogicalType::integer()).source<std::int64_t>();
    }

    /// Each entry's own position.
    static SharedSource<std::int64_t> numbered(const AnyColumn& entries) {
        Buffer<std::int64_t> numbers(entries.size(), std::pmr::get_default_resource());
        for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = static_cast<std::int64_t>(i);
        return with_nulls(std::move(numbers), *entries.presence());
    }

    /// For each entry, how many sort before it.
    static SharedSource<std::int64_t> text_ranks(const Source<std::string_view>& entries, Memory* memory) {
        Buffer<std::string_view> sorted(entries.size(), memory);
        entries.read(Rows::run(0, entries.size()), sorted.data());
        std::sort(sorted.begin(), sorted.end());
        Buffer<std::int64_t> ranks(entries.size(), memory);
        for_each_cell(entries, [&](std::size_t i, std::string_view text, bool) {
            ranks[i] = std::lower_bound(sorted.begin(), sorted.end(), text) - sorted.begin();
        });
        return with_nulls(std::move(ranks), entries);
    }

    ArrowColumn column_;
    mutable std::mutex lock_;
    mutable std::optional<ArrowColumn> joined_;
};

}  // namespace mullion::detail
