// Where a column's elements lie in memory, and whether two columns share any of it.
#pragma once

#include <mullion/column/reader.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <ranges>

namespace mullion::detail {

/// `rows` elements of `width` bytes. It has none for a column that is computed, as through a callable.
struct Placement {
    std::size_t rows = 0;
    std::size_t width = 0;
    std::size_t stride = 0;  ///< 0 unless the elements are evenly spaced, in ascending order.
    const void* range = nullptr;
    const void* reader = nullptr;
    const void* (*address)(const void* reader, std::size_t row) = nullptr;

    [[nodiscard]] std::uintptr_t at(std::size_t row) const {
        return reinterpret_cast<std::uintptr_t>(address(reader, row));
    }
};

inline Placement placement_of(const ReaderBase& /*reader*/) { return {}; }

template <class Holder, class Projection>
Placement placement_of([[maybe_unused]] const RangeReader<Holder, Projection>& reader) {
    using R = RangeReader<Holder, Projection>;
    using Range = std::remove_reference_t<decltype(reader.range())>;
    using Element = std::ranges::range_value_t<Range&>;
    constexpr bool whole = std::same_as<Projection, std::identity>;
    const void* range = std::addressof(reader.range());
    if constexpr (std::is_lvalue_reference_v<typename R::Slot> &&
                  (whole || std::is_member_object_pointer_v<Projection>)) {
        // A member pointer also reaches through an element that is a pointer.
        constexpr bool even = std::ranges::contiguous_range<Range&> &&
                              (whole || requires(Element& row, Projection member) { row.*member; });
        const auto address = [](const void* self, std::size_t row) -> const void* {
            return std::addressof(static_cast<const R*>(self)->slot(row));
        };
        // NOLINTNEXTLINE(bugprone-sizeof-expression): an element may be a pointer
        return {reader.size(), sizeof(typename R::Slot), even ? sizeof(Element) : 0, range, &reader, address};
    } else if constexpr (whole) {
        // The elements have no addresses, as in a `vector<bool>`, so the container's own stands for them.
        return {reader.size() > 0 ? 1U : 0U, 1, 1, range, range, [](const void* self, std::size_t) { return self; }};
    } else {
        return {};
    }
}

/// What memory a column may read.
enum class ReadScope {
    own_elements,     ///< Its `Placement`, or none of the caller's.
    bytes_elsewhere,  ///< Also what its elements view, or a bitmap.
    anywhere,         ///< It runs code of the caller's.
};

inline ReadScope scope_of(const ReaderBase& /*reader*/) { return ReadScope::own_elements; }

template <class R>
    requires requires(const R& reader) { reader.range(); }
ReadScope scope_of(const R& reader) {
    using Range = std::remove_cvref_t<decltype(reader.range())>;
    const bool computed = std::ranges::view<Range> && !std::ranges::contiguous_range<Range>;
    if (computed || (reader.size() > 0 && detail::placement_of(reader).rows == 0)) return ReadScope::anywhere;
    const bool closed = is_instance<R, RangeReader> && (SelfContained<typename R::Value> || Plain<typename R::Value>);
    return closed ? ReadScope::own_elements : ReadScope::bytes_elsewhere;
}

/// O(1) for columns in arrays or in the same container, and otherwise O(n), or O(n log n) if they lie intermixed.
template <std::same_as<Placement> F>
bool overlap(const F& a, const F& b, Memory* memory) {
    if (a.rows == 0 || b.rows == 0) return false;
    const auto extent = [](const F& of) {
        std::uintptr_t low = of.at(0);
        std::uintptr_t high = of.at(of.rows - 1);
        for (std::size_t row = 0; of.stride == 0 && row < of.rows; ++row) {
            low = std::min(low, of.at(row));
            high = std::max(high, of.at(row));
        }
        return std::pair(low, high + of.width);
    };
    if (a.range == b.range && a.stride == b.stride) return a.at(0) < b.at(0) + b.width && b.at(0) < a.at(0) + a.width;
    const auto [a_low, a_end] = extent(a);
    const auto [b_low, b_end] = extent(b);
    if (a_end <= b_low || b_end <= a_low) return false;
    if (a.stride != 0 && a.stride == b.stride) {
        // Members of the same structs, perhaps some rows apart: how far each of `b` lies after one of `a`.
        const std::size_t after = (b_low % a.stride + a.stride - a_low % a.stride) % a.stride;
        return after < a.width || a.stride - after < b.width;
    }
    Buffer<decltype(a.at(0))> starts(a.rows, memory);
    for (std::size_t row = 0; row < a.rows; ++row) starts[row] = a.at(row);
    std::sort(starts.begin(), starts.end());
    for (std::size_t row = 0; row < b.rows; ++row) {
        const std::uintptr_t start = b.at(row);
        const auto* next = std::lower_bound(starts.begin(), starts.end(), start + b.width);
        if (next != starts.begin() && next[-1] + a.width > start) return true;
    }
    return false;
}

}  // namespace mullion::detail
