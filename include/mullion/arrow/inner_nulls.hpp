// Finds the nulls of unions and run-end encoded arrays, which have no bitmap: a row is null where its value is.
#pragma once

#include <mullion/arrow/array.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace mullion::detail {

/// Which rows of an array of any known format have a value. `column` is for messages.
inline std::vector<bool> rows_with_values(const ArrowField& field, const ArrayData& array, std::string_view column) {
    const ArrowFormat& format = field.format;
    if (format.shape == ArrowShape::unknown)
        fail(ErrorCode::unsupported, "column ", column, " holds ", format.type.name(), ", which cannot be computed on");
    const auto at = [&](const std::vector<bool>& values, std::size_t index) -> bool {
        if (index >= values.size()) fail(ErrorCode::arrow, "column ", column, " names a value that it does not have");
        return values[index];
    };
    std::vector<bool> valid(array.length);
    if (format.has_validity()) {
        for (std::size_t row = 0; row < array.length; ++row) valid[row] = array.validity()[row];
        if (field.dictionary.empty()) return valid;
        const std::vector<bool> entries = rows_with_values(field.dictionary[0], array.dictionary[0], column);
        for (std::size_t row = 0; row < array.length; ++row)
            valid[row] = valid[row] && at(entries, array.integer(format, row));
    } else if (format.shape == ArrowShape::run_ends) {
        const std::vector<bool> values = rows_with_values(field.children[1], array.children[1], column);
        const ArrayData& ends = array.children[0];
        for (std::size_t row = 0, run = 0; row < array.length; ++row) {
            while (run < ends.length && ends.integer(field.children[0].format, run) <= array.offset + row) ++run;
            valid[row] = at(values, run);
        }
    } else if (format.shape != ArrowShape::null) {
        const std::vector<int> ids = format_numbers(field.text);
        std::vector<std::vector<bool>> members(ids.size() + 1);  // The last, for any other id, has no value.
        for (std::size_t i = 0; i < ids.size(); ++i)
            members[i] = rows_with_values(field.children[i], array.children[i], column);
        const bool dense = format.shape == ArrowShape::dense_union;
        for (std::size_t row = 0, place = array.offset; row < array.length; ++row, ++place) {
            const auto member = std::ranges::find(ids, array.buffer<std::uint8_t>(0)[place]) - ids.begin();
            valid[row] = at(members[static_cast<std::size_t>(member)],
                            dense ? load_unaligned<std::uint32_t>(array.buffers[1], place) : place);
        }
    }
    return valid;
}

/// A source that tells only the nulls.
inline std::shared_ptr<const Presence> open_inner_nulls(const ArrowField& field, const ArrayData& array) {
    const std::vector<bool> valid = rows_with_values(field, array, field.name);
    const auto bits = std::make_shared<std::vector<std::uint8_t>>(array.length / 8 + 1);
    for (std::size_t row = 0; row < array.length; ++row) set_bit(bits->data(), row, valid[row]);
    return std::make_shared<ArraySource<bool>>(nullptr, array.length, Validity{bits->data(), 0}, bits);
}

}  // namespace mullion::detail
