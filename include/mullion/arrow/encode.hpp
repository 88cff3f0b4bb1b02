// Lays out a column of cells as an Arrow array, sharing its memory where the two agree.
#pragma once

#include <mullion/arrow/cells.hpp>
#include <mullion/arrow/runs.hpp>
#include <mullion/table/any_column.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

namespace mullion::detail {

class ArrowEncoder {
public:
    /// The result needs nothing that `column` borrows.
    static ArrowColumn of(const AnyColumn& column) {
        ArrowEncoder encoder(column);
        if (column.size() == 0) return {std::move(encoder.field_), {}};
        if (column.type().kind != TypeKind::null) {
            visit_cell(column.type(), [&]<class Cell>(Cell) { encoder.encode(column.source<Cell>()); });
        }
        encoder.out_.array.count_nulls(encoder.field_.format);
        if (encoder.must_cut_) return {ArrowField("u"), cut_text(encoder.field_.format, encoder.out_.array)};
        return {std::move(encoder.field_), {std::move(encoder.out_.array)}};
    }

private:
    explicit ArrowEncoder(const AnyColumn& column)
        : type_(column.type()),
          owned_(column.store().owned_validity()),
          field_(format_of(type_)),
          out_(column.size()) {}

    template <class Cell>
    void encode(const SharedSource<Cell>& source) {
        if (owned_ || !source->nullable()) {
            out_.share(owned_ ? owned_->bits : nullptr, owned_ ? source : nullptr);
        } else {
            const auto bits = std::make_shared<Buffer<std::uint8_t>>(
                validity_of(*source, Rows::run(0, source->size()), arrow_memory()));
            out_.share(bits->data(), bits);
        }
        const bool same_bytes = field_.format.shape == ArrowShape::fixed && field_.format.width == sizeof(Cell) &&
                                type_.kind != TypeKind::date;
        if (!same_bytes) return values(*source);
        if (owned_ && source->data() != nullptr) return out_.share(source->data(), source);
        source->read(Rows::run(0, source->size()), out_.add<Cell>(source->size()));
    }

    template <class Cell, class Convert>
    void convert(const Source<Cell>& source, Convert to_stored) {
        using Stored = decltype(to_stored(Cell{}));
        Stored* to = out_.add<Stored>(source.size());
        for_each_cell(source, [=](std::size_t i, Cell cell, bool valid) { to[i] = to_stored(valid ? cell : Cell{}); });
    }

    template <class Stored, class Cell>
    void narrow(const Source<Cell>& source) {
        convert(source, [](Cell cell) { return static_cast<Stored>(cell); });
    }

    void values(const Source<bool>& source) {
        std::uint8_t* bits = out_.add_bits(false);
        for_each_cell(source, [bits](std::size_t i, const bool& cell, bool valid) { set_bit(bits, i, valid && cell); });
    }

    void values(const Source<double>& source) { narrow<float>(source); }
    void values(const Source<std::uint64_t>& source) { narrow<std::uint64_t>(source); }

    void values(const Source<std::int64_t>& source) {
        if (type_.bits == 8) return narrow<std::uint8_t>(source);
        if (type_.bits == 16) return narrow<std::uint16_t>(source);
        if (type_.bits == 32) return narrow<std::uint32_t>(source);
        if (type_.kind == TypeKind::date) {
            return convert(source,
                           [](std::int64_t days) { return static_cast<std::uint64_t>(days) * milliseconds_in_day; });
        }
        convert(source, [](std::int64_t length) {
            constexpr std::int64_t day = nanoseconds_in(TimeUnit::day);
            return ArrowInterval{0, static_cast<std::int32_t>(length / day), length % day};
        });
    }

    void values(const Source<Int128>& source) {
        if (type_.bits == 32) return convert(source, [](Int128 x) { return static_cast<std::uint32_t>(x.low); });
        if (type_.bits == 64) return convert(source, [](Int128 x) { return x.low; });
        convert(source, [](Int128 x) { return ArrowDecimal256{x, Int128::of(x.signed_high() >> 63)}; });
    }

    void values(const Source<std::string_view>& source) {
        const bool as_views = type_.layout == TypeLayout::text_view;
        std::size_t total = 0;
        std::size_t longest = 0;
        for_each_cell(source, [&](std::size_t, std::string_view text, bool) {
            if (!as_views || text.size() > ArrowView::longest_inline) total += text.size();
            longest = std::max(longest, text.size());
        });
        if (as_views && longest <= narrow_offset_limit) return views(source, total);
        must_cut_ = field_.text == "u" && total > narrow_offset_limit && longest <= narrow_offset_limit;
        if (total > narrow_offset_limit) field_.set_format("U");

        const std::size_t width = field_.format.width;
        char* offsets = out_.add<char>((source.size() + 1) * width);
        char* const bytes = out_.add<char>(total);
        char* end = bytes;
        store_integer(offsets, width, 0, 0);
        for_each_cell(source, [&](std::size_t i, std::string_view text, bool) {
            end = std::copy(text.begin(), text.end(), end);
            store_integer(offsets, width, i + 1, static_cast<std::size_t>(end - bytes));
        });
    }

    /// Text with 64-bit offsets as chunks that 32-bit ones can reach, so that its type does not depend on its length.
    static std::vector<ArrayData> cut_text(const ArrowFormat& format, const ArrayData& wide) {
        std::vector<ArrayData> chunks;
        for (std::size_t first = 0, last = 0; first < wide.length; first = last) {
            const std::size_t start = wide.integer(format, first);
            while (last < wide.length && wide.integer(format, last + 1) - start <= narrow_offset_limit) ++last;
            ArrayBuilder chunk(last - first);
            std::uint8_t* valid = chunk.add_bits(true);
            if (wide.null_count != 0) copy_bits(wide.validity().bits, first, last - first, valid, 0);
            auto* offsets = chunk.add<std::int32_t>(last - first + 1);
            for (std::size_t row = first; row <= last; ++row) {
                offsets[row - first] = static_cast<std::int32_t>(wide.integer(format, row) - start);
            }
            chunk.share(wide.buffer<char>(2) + start, wide.owner);
            chunk.array.count_nulls(format);
            chunks.push_back(std::move(chunk.array));
        }
        return chunks;
    }

    /// The long values lie in one block of `total` bytes, presented as buffers that 32-bit offsets can reach.
    void views(const Source<std::string_view>& source, std::size_t total) {
        auto* to = out_.add<ArrowView>(source.size());
        char* end = out_.add<char>(total);
        std::vector<std::int64_t> sizes{0};
        for_each_cell(source, [&](std::size_t i, std::string_view text, bool) {
            to[i] = {static_cast<std::int32_t>(text.size()), 0, 0, 0};
            const bool is_short = text.size() <= ArrowView::longest_inline;
            std::copy_n(text.data(), is_short ? text.size() : sizeof(ArrowView::prefix),
                        reinterpret_cast<char*>(to + i) + offsetof(ArrowView, prefix));
            if (is_short) return;
            if (static_cast<std::size_t>(sizes.back()) + text.size() > narrow_offset_limit) {
                out_.share(end, nullptr);
                sizes.push_back(0);
            }
            to[i].buffer = static_cast<std::int32_t>(sizes.size() - 1);
            to[i].offset = static_cast<std::int32_t>(sizes.back());
            sizes.back() += to[i].size;
            end = std::copy(text.begin(), text.end(), end);
        });
        std::ranges::copy(sizes, out_.add<std::int64_t>(sizes.size()));
    }

    const LogicalType& type_;
    std::optional<Validity> owned_;
    ArrowField field_;
    ArrayBuilder out_;
    bool must_cut_ = false;
};

}  // namespace mullion::detail
