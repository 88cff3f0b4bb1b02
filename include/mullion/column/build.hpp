// Makes result columns, from finished buffers or row by row.
#pragma once

#include <mullion/column/column.hpp>

namespace mullion::detail {

template <class T>
Column<T> make_column(Buffer<T> values) {
    return Access::make<Column<T>>(std::move(values));
}

/// The column whose row `i` is `element(i)`, an `optional` of something that converts to `T`.
template <class T, class Element>
NullableColumn<T> build_nullable(std::size_t size, Memory* memory, Element element) {
    // What a view is made from must last until the column has copied its bytes.
    using Kept = std::conditional_t<std::same_as<T, std::string_view>, ValueIn<decltype(element(size))>, T>;
    Buffer<std::uint8_t> validity = all_valid(size, memory);
    Buffer<Kept> values(memory);
    values.reserve(size);
    for (std::size_t i = 0; i < size; ++i) {
        auto value = element(i);
        if (value) {
            // Without a default constructor, the nulls so far have waited for a value to stand under them.
            while (values.size() < i) values.push_back(*value);
            values.push_back(std::move(*value));
            continue;
        }
        set_bit(validity.data(), i, false);
        if constexpr (std::default_initializable<Kept>) {
            values.push_back(Kept());
        } else if (!values.empty()) {
            values.push_back(values[0]);
        }
    }
    if constexpr (Text<T>) {
        Buffer<std::string_view> views(size, memory);
        std::copy(values.begin(), values.end(), views.begin());
        return Access::make<NullableColumn<T>>(size, std::move(views), std::move(validity));
    } else {
        return Access::make<NullableColumn<T>>(size, std::move(values), std::move(validity));
    }
}

/// The column of the values that `cells` stand for. Text under a null must be empty.
template <class T, class Cell>
NullableColumn<T> make_nullable(Buffer<Cell> cells, Buffer<std::uint8_t> validity) {
    const std::size_t size = cells.size();
    if constexpr (is_instance<Cell, Ref>) {
        return build_nullable<T>(size, cells.memory(), [&](std::size_t i) {
            return test_bit(validity.data(), i) ? std::optional<T>(from_cell(cells[i])) : std::nullopt;
        });
    } else {
        return Access::make<NullableColumn<T>>(size, std::move(cells), std::move(validity));
    }
}

}  // namespace mullion::detail
