// The state of one `splice`, and its steps for values that have no children.
#pragma once

#include <mullion/arrow/runs.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace mullion::detail {

struct Splice {
    ArrowField& field;
    const ArrowRuns& runs;
    std::string_view column;
    const ArrowFormat& format = field.format;
    ArrayBuilder out{rows_in(runs)};
    std::uint8_t* valid = nullptr;  ///< The result's validity bitmap, if its shape has one.

    /// Calls `visit(run, at)` for each run that has rows, where `at` is its first row in the result.
    void for_each_run(auto visit) const {
        std::size_t at = 0;
        for (const ArrowRun& run : runs) {
            if (run.count > 0) visit(run, at);
            at += run.count;
        }
    }

    /// Calls `visit(array, row, at)` for each row. The array is null for a null row.
    void for_each_row(auto visit) const {
        for_each_run([&](const ArrowRun& run, std::size_t at) {
            for (std::size_t i = 0; i < run.count; ++i) {
                visit(valid == nullptr || test_bit(valid, at + i) ? run.array : nullptr, run.first + i, at + i);
            }
        });
    }

    /// Makes the offsets 64 bits wide if they must reach `end`.
    void reach(std::size_t end) {
        if (format.width == 8 || end <= narrow_offset_limit) return;
        if (field.text == "+m") fail(ErrorCode::limit_exceeded, "column ", column, " has too many map entries");
        std::string twin = field.text;
        twin.back() = static_cast<char>(twin.back() - 'a' + 'A');
        field.set_format(twin);
    }
};

/// Where a field may not be null, as under a null struct, a missing row is filled with a zero or an empty value.
inline void splice_validity(Splice& s) {
    s.valid = s.out.add_bits(true);
    s.for_each_run([&](const ArrowRun& run, std::size_t at) {
        if (run.array == nullptr) {
            for (std::size_t i = 0; i < run.count; ++i) set_bit(s.valid, at + i, !s.field.is_nullable());
        } else if (const Validity from = run.array->validity(); from.bits != nullptr) {
            copy_bits(from.bits, from.offset + run.first, run.count, s.valid, at);
        }
    });
}

inline void splice_bits(Splice& s) {
    std::uint8_t* to = s.out.add_bits(false);
    s.for_each_run([&](const ArrowRun& run, std::size_t at) {
        if (run.array == nullptr) return;
        copy_bits(run.array->buffer<std::uint8_t>(1), run.array->offset + run.first, run.count, to, at);
    });
}

inline void splice_fixed(Splice& s, std::size_t buffer, int byte_under_null) {
    const std::size_t width = s.format.width;
    char* to = s.out.add<char>(s.out.array.length * width);
    s.for_each_run([&](const ArrowRun& run, std::size_t at) {
        if (run.array == nullptr) {
            std::memset(to + at * width, byte_under_null, run.count * width);
        } else {
            const char* from = run.array->buffer<char>(buffer) + (run.array->offset + run.first) * width;
            std::copy_n(from, run.count * width, to + at * width);
        }
    });
}

/// The offsets of text, binary or lists. Returns the ranges of bytes, or of the child's rows, that they span.
inline ArrowRuns splice_offsets(Splice& s) {
    const ArrowFormat from = s.format;
    ArrowRuns parts;
    s.for_each_run([&](const ArrowRun& run, std::size_t) {
        if (run.array == nullptr) return;
        const std::size_t first = run.array->integer(from, run.first);
        const ArrayData* inside = from.shape == ArrowShape::bytes ? run.array : run.array->children.data();
        append_run(parts, {inside, first, run.array->integer(from, run.first + run.count) - first});
    });
    s.reach(rows_in(parts));
    char* offsets = s.out.add<char>((s.out.array.length + 1) * s.format.width);
    std::size_t end = 0;
    store_integer(offsets, s.format.width, 0, 0);
    s.for_each_run([&](const ArrowRun& run, std::size_t at) {
        const std::size_t shift = run.array == nullptr ? 0 : end - run.array->integer(from, run.first);
        for (std::size_t i = 1; i <= run.count; ++i) {
            if (run.array != nullptr) end = run.array->integer(from, run.first + i) + shift;
            store_integer(offsets, s.format.width, at + i, end);
        }
    });
    return parts;
}

inline void splice_bytes(Splice& s) {
    const ArrowRuns parts = splice_offsets(s);
    char* to = s.out.add<char>(rows_in(parts));
    for (const ArrowRun& part : parts) to = std::copy_n(part.array->buffer<char>(2) + part.first, part.count, to);
}

/// The views are copied, and the bytes behind them shared.
inline void splice_views(Splice& s) {
    auto* to = s.out.add<ArrowView>(s.out.array.length);
    std::unordered_map<const ArrayData*, std::int32_t> first_buffer;
    std::vector<std::int64_t> sizes;
    s.for_each_row([&](const ArrayData* array, std::size_t row, std::size_t at) {
        to[at] = array == nullptr ? ArrowView{} : load_unaligned<ArrowView>(array->buffers[1], array->offset + row);
        if (to[at].size <= ArrowView::longest_inline) return;
        const auto [first, is_new] = first_buffer.try_emplace(array, static_cast<std::int32_t>(sizes.size()));
        for (std::size_t i = 2; is_new && i + 1 < array->buffers.size(); ++i) {
            s.out.share(array->buffers[i], array->owner);
            sizes.push_back(load_unaligned<std::int64_t>(array->buffers.back(), i - 2));
        }
        to[at].buffer += first->second;
    });
    std::ranges::copy(sizes, s.out.add<std::int64_t>(sizes.size()));
}

}  // namespace mullion::detail
