// What the caller may ask of `show`.
#pragma once

#include <mullion/column/element.hpp>
#include <mullion/core/error.hpp>

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

namespace mullion {

namespace detail {

/// All rows, or a copy of some row numbers.
struct ShownRows {
    std::optional<std::vector<std::size_t>> numbers;

    ShownRows(std::nullopt_t /*all*/) {}
    ShownRows(std::initializer_list<std::size_t> rows) : numbers(rows) {}

    template <std::ranges::input_range Range>
        requires Integer<std::ranges::range_value_t<Range>>
    ShownRows(Range&& rows) : numbers(std::in_place) {
        for (const std::ranges::range_value_t<Range> row : rows) {
            const std::optional<std::size_t> number = narrow_exactly<std::size_t>(row);
            if (!number) fail(ErrorCode::out_of_range, "show is asked for row ", row, ", which is no row's number");
            numbers->push_back(*number);
        }
    }
};

}  // namespace detail

/// An optional first argument of `show`.
struct ShowOptions {
    std::size_t max_rows = 20;   ///< Further rows are counted, not shown.
    std::size_t max_width = 40;  ///< Wider text is cut to end in "...". Numbers, times and names never are.
    /// Digits after the point of a floating-point value. By default, as many as tell it from any other.
    std::optional<int> decimals = std::nullopt;
    /// The rows to show, in order: any range of row numbers, such as `top_n` gives, which is copied. By default, all.
    detail::ShownRows rows = std::nullopt;
};

}  // namespace mullion
