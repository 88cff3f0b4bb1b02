// A query's rows with the type of their container erased, for calls that were compiled without it.
#pragma once

#include <mullion/column/index_iterator.hpp>
#include <mullion/evaluate/draft.hpp>

#include <cstddef>
#include <memory>
#include <ranges>
#include <type_traits>

namespace mullion::detail {

/// A random-access range of `const Row&`: evenly spaced in an array, or else found through a list of their addresses.
template <class Row>
class ErasedRows {
    struct Element {
        const std::byte* first = nullptr;
        std::size_t stride = 0;
        const Row* const* addresses = nullptr;

        const Row& operator()(std::size_t i) const {
            return addresses != nullptr ? *addresses[i] : *reinterpret_cast<const Row*>(first + i * stride);
        }
    };

public:
    /// `rows` has elements of this class or of one derived from it, which stay where they are.
    template <class Range>
    ErasedRows(Range& rows, Arena& arena) : size_(static_cast<std::size_t>(std::ranges::size(rows))) {
        const auto address = [&](std::size_t i) -> const Row* {
            return std::addressof(std::ranges::begin(rows)[static_cast<std::ranges::range_difference_t<Range&>>(i)]);
        };
        if constexpr (std::ranges::contiguous_range<Range&>) {
            if (size_ > 0) element_.first = reinterpret_cast<const std::byte*>(address(0));
            element_.stride = sizeof(std::ranges::range_value_t<Range&>);
        } else {
            const std::span addresses = arena.array<const Row*>(size_);
            for (std::size_t i = 0; i < size_; ++i) addresses[i] = address(i);
            element_.addresses = addresses.data();
        }
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] IndexIterator<Element> begin() const { return {element_, 0}; }
    [[nodiscard]] IndexIterator<Element> end() const { return {element_, size_}; }

private:
    Element element_;
    std::size_t size_;
};

/// Those of a draft, made once. Rows that a view makes on demand are made now, and kept.
template <class Row, class Range>
const ErasedRows<Row>& erased_rows(Draft& draft, Range& rows) {
    draft.scope = ReadScope::anywhere;  // Nothing is known of what such a call reads.
    return *draft.once<const ErasedRows<Row>*>(nullptr, [&]() -> const ErasedRows<Row>* {
        if constexpr (std::is_lvalue_reference_v<std::ranges::range_reference_t<Range&>>) {
            return &draft.arena.make<ErasedRows<Row>>(rows, draft.arena);
        } else {
            auto& kept = draft.arena.make<Buffer<std::ranges::range_value_t<Range&>>>(draft.context.scratch());
            kept.reserve(static_cast<std::size_t>(std::ranges::size(rows)));
            for (auto&& row : rows) kept.push_back(std::forward<decltype(row)>(row));
            return &draft.arena.make<ErasedRows<Row>>(kept, draft.arena);
        }
    });
}

}  // namespace mullion::detail
