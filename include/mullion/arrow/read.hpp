// Reads Arrow's C structs into C++ values, checking their structure.
#pragma once

#include <mullion/arrow/abi.hpp>
#include <mullion/arrow/array.hpp>
#include <mullion/arrow/metadata.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

namespace mullion::detail {

inline constexpr int deepest_arrow_type = 64;

/// Whether a field of this format can have `count` children.
inline bool allows_children(const ArrowField& field, std::size_t count) {
    switch (field.format.shape) {
        case ArrowShape::unknown:
        case ArrowShape::record:
            return true;
        case ArrowShape::list:
        case ArrowShape::list_view:
        case ArrowShape::fixed_list:
            return count == 1;
        case ArrowShape::sparse_union:
        case ArrowShape::dense_union:
            return count == format_numbers(field.text).size();
        case ArrowShape::run_ends:
            return count == 2 && field.children[0].format.type.is_integer();
        default:
            return count == 0;
    }
}

inline ArrowField read_field(const ArrowSchema* schema, int depth) {
    if (schema == nullptr || schema->format == nullptr || (schema->n_children > 0 && schema->children == nullptr)) {
        fail(ErrorCode::arrow, "the Arrow schema lacks a format or a child");
    }
    if (depth > deepest_arrow_type) {
        fail(ErrorCode::limit_exceeded, "an Arrow type is nested more than ", deepest_arrow_type, " deep");
    }
    ArrowField field(schema->format);
    if (schema->name != nullptr) field.name = schema->name;
    if (schema->metadata != nullptr) field.metadata.assign(schema->metadata, ArrowMetadata(schema->metadata).size);
    field.flags = schema->flags;
    for (std::int64_t i = 0; i < schema->n_children; ++i) {
        field.children.push_back(read_field(schema->children[i], depth + 1));
    }
    if (schema->dictionary != nullptr) field.dictionary.push_back(read_field(schema->dictionary, depth + 1));
    if (!allows_children(field, field.children.size()) ||
        (!field.dictionary.empty() && !field.format.type.is_integer())) {
        fail(ErrorCode::arrow, "Arrow field ", field.name, " has children or a dictionary that its format, ",
             field.text, ", does not allow");
    }
    return field;
}

/// Whether `array` has the buffers that its format asks for. Any but those of bytes may be missing only if it is empty.
inline bool has_buffers(const ArrowFormat& format, const ArrayData& array) {
    using enum ArrowShape;
    const std::size_t count = array.buffers.size();
    const auto filled = [&](std::size_t i) { return array.length == 0 || array.buffers[i] != nullptr; };
    switch (format.shape) {
        case unknown:
        case null:
        case run_ends:
            return true;
        case record:
        case fixed_list:
            return count == 1;
        case bits:
        case list:
            return count == 2 && filled(1);
        case fixed:
            return count == 2 && (format.width == 0 || filled(1));
        case bytes:
            return count == 3 && filled(1) &&
                   (filled(2) || array.integer(format, 0) == array.integer(format, array.length));
        case views:
            return count >= 3 && filled(1) && (count == 3 || filled(count - 1));
        case list_view:
            return count == 3 && filled(1) && filled(2);
        case sparse_union:
            return count == 1 && filled(0);
        case dense_union:
            return count == 2 && filled(0) && filled(1);
    }
    return false;
}

/// Checks the structure of an array, though not its offsets, which would mean reading them all.
inline ArrayData read_array(const ArrowField& field, const ArrowArray* from, const std::shared_ptr<const void>& owner) {
    const auto require = [&](bool condition, std::string_view fault) {
        if (condition) return;
        fail(ErrorCode::arrow, field.name.empty() ? "an Arrow batch" : "Arrow array ", field.name, " of format ",
             field.text, " has ", fault);
    };
    require(from != nullptr, "no data");
    require(from->length >= 0 && from->offset >= 0, "a negative length or offset");
    require(from->n_children == std::ssize(field.children) && (from->n_children == 0 || from->children != nullptr),
            "other children than its schema");
    ArrayData array{static_cast<std::size_t>(from->length),
                    static_cast<std::size_t>(from->offset),
                    from->null_count,
                    {},
                    {},
                    {},
                    owner};
    // Polars gives a buffer to an array of the null type, which should have none.
    if (field.format.shape != ArrowShape::null && from->buffers != nullptr && from->n_buffers > 0) {
        array.buffers.assign(from->buffers, from->buffers + from->n_buffers);
    }
    require(has_buffers(field.format, array), "the wrong buffers");
    const bool counted =
        field.format.has_validity() ? array.buffers[0] != nullptr : field.format.shape == ArrowShape::unknown;
    if (array.null_count < 0 || !counted) array.count_nulls(field.format);

    const bool is_list = field.format.shape == ArrowShape::fixed_list;
    const bool row_for_row = field.format.shape == ArrowShape::record || field.format.shape == ArrowShape::sparse_union;
    const std::size_t needed = (array.offset + array.length) * (is_list ? field.format.width : row_for_row ? 1 : 0);
    for (std::size_t i = 0; i < field.children.size(); ++i) {
        array.children.push_back(read_array(field.children[i], from->children[i], owner));
        require(array.children.back().length >= needed, "a child with too few rows");
    }
    for (const ArrowField& values : field.dictionary) {
        require(from->dictionary != nullptr, "no dictionary");
        array.dictionary.push_back(read_array(values, from->dictionary, owner));
    }
    return array;
}

}  // namespace mullion::detail
