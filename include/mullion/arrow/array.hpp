// Arrow's schemas and arrays as C++ values that share their buffers.
#pragma once

#include <mullion/arrow/abi.hpp>
#include <mullion/arrow/format.hpp>
#include <mullion/table/any_column.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mullion::detail {

/// Element `i` of an array that need not be aligned.
template <class T>
T load_unaligned(const void* array, std::size_t i) {
    T value;
    std::memcpy(&value, static_cast<const char*>(array) + i * sizeof(T), sizeof(T));
    return value;
}

/// What 32-bit offsets can reach.
inline constexpr std::size_t narrow_offset_limit = std::numeric_limits<std::int32_t>::max();

struct ArrowField {
    std::string text;  ///< The format string; for a dictionary, that of its indices.
    ArrowFormat format;
    std::string name;
    std::string metadata;  ///< In Arrow's own encoding; empty if there is none.
    std::int64_t flags = ARROW_FLAG_NULLABLE;
    std::vector<ArrowField> children;
    std::vector<ArrowField> dictionary;  ///< None or one.

    explicit ArrowField(std::string_view format_text) { set_format(format_text); }

    void set_format(std::string_view format_text) {
        text = format_text;
        format = parse_format(text);
    }

    [[nodiscard]] bool is_ordered() const { return (flags & ARROW_FLAG_DICTIONARY_ORDERED) != 0; }
    [[nodiscard]] bool is_nullable() const { return (flags & ARROW_FLAG_NULLABLE) != 0; }

    /// Lets a row be null. A union or a run has no nulls of its own, so a child must hold them.
    void allow_nulls() {
        flags |= ARROW_FLAG_NULLABLE;
        if (!format.has_validity() && !children.empty())
            children[format.shape == ArrowShape::run_ends ? 1 : 0].allow_nulls();
    }

    /// Whether the formats are the same throughout, and the same dictionaries are ordered.
    static bool same_type(const ArrowField& a, const ArrowField& b) {
        return a.text == b.text && a.is_ordered() == b.is_ordered() &&
               std::ranges::equal(a.children, b.children, same_type) &&
               std::ranges::equal(a.dictionary, b.dictionary, same_type);
    }
};

/// One row of a `vu` or `vz` array. A short value lies in the view itself, from `prefix` on.
struct ArrowView {
    static constexpr std::int32_t longest_inline = 12;

    std::int32_t size, prefix, buffer, offset;
};

struct ArrayData {
    std::size_t length = 0;
    std::size_t offset = 0;
    std::int64_t null_count = 0;  ///< Exact wherever there is a validity bitmap.
    std::vector<const void*> buffers;
    std::vector<ArrayData> children;
    std::vector<ArrayData> dictionary;  ///< None or one.
    std::shared_ptr<const void> owner;  ///< Keeps `buffers` alive.

    template <class T>
    [[nodiscard]] const T* buffer(std::size_t index) const {
        return static_cast<const T*>(buffers[index]);
    }

    /// For a shape that has a bitmap.
    [[nodiscard]] Validity validity() const { return {null_count == 0 ? nullptr : buffer<std::uint8_t>(0), offset}; }

    /// Row `row` of a buffer of integers: offsets, sizes, indices or run ends. One that is negative, or past what an
    /// address can reach, comes out huge.
    [[nodiscard]] std::size_t integer(const ArrowFormat& format, std::size_t row, std::size_t index = 1) const {
        const bool is_signed = format.type.kind != TypeKind::unsigned_integer;
        const auto load = [&]<class T>(T) {
            const T value = load_unaligned<T>(buffers[index], offset + row);
            constexpr std::size_t huge = ~std::size_t{0};
            const auto bits = static_cast<std::make_unsigned_t<T>>(value);
            return is_signed && value < 0 ? huge : static_cast<std::size_t>(std::min<std::uint64_t>(bits, huge));
        };
        if (format.width == 1) return load(std::int8_t{});
        if (format.width == 2) return load(std::int16_t{});
        return format.width == 4 ? load(std::int32_t{}) : load(std::int64_t{});
    }

    /// The bytes of a valid row of views.
    [[nodiscard]] std::string_view viewed(std::size_t row) const {
        const auto view = load_unaligned<ArrowView>(buffers[1], offset + row);
        const char* bytes = view.size <= ArrowView::longest_inline
                                ? buffer<char>(1) + (offset + row) * sizeof(view) + offsetof(ArrowView, prefix)
                                : buffer<char>(2 + static_cast<std::size_t>(view.buffer)) + view.offset;
        return {bytes, static_cast<std::size_t>(view.size)};
    }

    /// Sets `null_count` from the rows as they stand. In an unknown format it is -1, for the consumer to find, unless
    /// there is plainly no bitmap.
    void count_nulls(const ArrowFormat& format) {
        if (!format.has_validity()) {
            const bool unknown = format.shape == ArrowShape::unknown && !buffers.empty() && buffers[0] != nullptr;
            null_count = format.shape == ArrowShape::null ? static_cast<std::int64_t>(length) : unknown ? -1 : 0;
            return;
        }
        const auto* bits = buffer<std::uint8_t>(0);
        null_count = 0;
        for (std::size_t i = offset, end = offset + length; bits != nullptr && i < end;) {
            const bool whole_word = i % 64 == 0 && end - i >= 64;
            null_count += whole_word ? std::popcount(~load_unaligned<std::uint64_t>(bits, i / 64)) : !test_bit(bits, i);
            i += whole_word ? 64 : 1;
        }
    }

    [[nodiscard]] ArrayData slice(const ArrowFormat& format, std::size_t first, std::size_t count) const {
        ArrayData part = *this;
        part.offset += first;
        part.length = count;
        if (count != length && null_count != 0) part.count_nulls(format);
        return part;
    }
};

/// A column as its batches hold it, none of them empty. Record batches are the chunks of a column of structs.
struct ArrowColumn {
    ArrowField field;
    std::vector<ArrayData> chunks;
};

/// Assembles an array from new buffers and shared ones.
class ArrayBuilder {
public:
    explicit ArrayBuilder(std::size_t length) : kept_(std::make_shared<Kept>()) {
        array.length = length;
        array.owner = kept_;
    }

    /// Appends a buffer of `count` elements, to be filled by the caller.
    template <class T>
    T* add(std::size_t count) {
        Line* start = kept_->buffers.emplace_back(count * sizeof(T) / sizeof(Line) + 1, arrow_memory()).data();
        array.buffers.push_back(start);
        return reinterpret_cast<T*>(start);
    }

    /// Appends a bitmap with a bit for each row, all of them `value`.
    std::uint8_t* add_bits(bool value) {
        const std::size_t bytes = (array.length + 7) / 8;
        return static_cast<std::uint8_t*>(std::memset(add<std::uint8_t>(bytes), value ? 0xff : 0, bytes));
    }

    /// Appends a buffer that `owner` keeps alive.
    void share(const void* buffer, std::shared_ptr<const void> owner) {
        array.buffers.push_back(buffer);
        kept_->owners.push_back(std::move(owner));
    }

    ArrayData array;

private:
    /// Arrow recommends that buffers be aligned and padded to this.
    struct alignas(64) Line {
        std::byte bytes[64];
    };
    struct Kept {
        std::vector<Buffer<Line>> buffers;
        std::vector<std::shared_ptr<const void>> owners;
    };

    std::shared_ptr<Kept> kept_;
};

/// Sets element `i` of a buffer of integers that are `width` bytes wide.
inline void store_integer(void* buffer, std::size_t width, std::size_t i, std::uint64_t value) {
    if (width == 1) static_cast<std::uint8_t*>(buffer)[i] = static_cast<std::uint8_t>(value);
    if (width == 2) static_cast<std::uint16_t*>(buffer)[i] = static_cast<std::uint16_t>(value);
    if (width == 4) static_cast<std::uint32_t*>(buffer)[i] = static_cast<std::uint32_t>(value);
    if (width == 8) static_cast<std::uint64_t*>(buffer)[i] = value;
}

}  // namespace mullion::detail
