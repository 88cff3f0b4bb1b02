// Functions of text, which count characters of UTF-8.
#pragma once

#include <mullion/sql/parse/checked.hpp>
#include <mullion/sql/parse/text.hpp>
#include <mullion/sql/scalar/kernel.hpp>
#include <mullion/sql/scalar/type_rules.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace mullion::detail::sql {

/// The most bytes that `concat` makes of one row.
inline constexpr std::size_t longest_made_text = std::size_t{1} << 30;

inline std::int64_t count_characters(std::string_view text) {
    std::int64_t count = 0;
    for (const char c : text) count += continues_character(c) ? 0 : 1;
    return count;
}

/// Where the character `count` after the one at `at` starts, or the end of the text.
inline std::size_t skip_characters(std::string_view text, std::size_t at, std::int64_t count) {
    for (; count > 0 && at < text.size(); --count) {
        do ++at;
        while (at < text.size() && continues_character(text[at]));
    }
    return at;
}

/// Where the character before `at`, which is not 0, starts.
inline std::size_t previous_character(std::string_view text, std::size_t at) {
    do --at;
    while (at > 0 && continues_character(text[at]));
    return at;
}

/// `position` counts from 1, or back from the end if it is negative; 0 is as 1.
inline std::string_view substring(std::string_view text, std::int64_t position, std::int64_t length) {
    const std::int64_t first =
        position < 0 ? count_characters(text) + position : std::max<std::int64_t>(position - 1, 0);
    if (length <= 0) return {};
    const std::size_t begin = skip_characters(text, 0, first);
    return text.substr(begin, skip_characters(text, begin, first < 0 ? length + first : length) - begin);
}

/// The first operand, without those characters at its ends that the second holds.
inline Kernel trim_kernel(bool leading, bool trailing) {
    using std::string_view;
    return kernel<string_view, string_view, string_view>(
        LogicalType::text(), [=](string_view text, string_view dropped) {
            const auto drops = [&](string_view character) { return dropped.find(character) != string_view::npos; };
            while (leading && !text.empty() && drops(text.substr(0, skip_characters(text, 0, 1)))) {
                text.remove_prefix(skip_characters(text, 0, 1));
            }
            while (trailing && !text.empty() && drops(text.substr(previous_character(text, text.size())))) {
                text = text.substr(0, previous_character(text, text.size()));
            }
            return text;
        });
}

inline void concatenate(Batch& batch) {
    for (std::size_t i = 0; i < batch.count; ++i) {
        batch.out<std::string_view>()[i] = {};
        if (batch.valid != nullptr && batch.valid[i] == 0) continue;
        std::uint64_t size = 0;
        for (const Operand& part : batch.operands) size += part.as<std::string_view>()[i].size();
        if (size > longest_made_text) {
            batch.reject(i);
            continue;
        }
        char* out = batch.text.take(static_cast<std::size_t>(size));
        batch.out<std::string_view>()[i] = {out, static_cast<std::size_t>(size)};
        for (const Operand& part : batch.operands) {
            const std::string_view text = part.as<std::string_view>()[i];
            out = std::copy(text.begin(), text.end(), out);
        }
    }
}

/// Of any number of operands.
inline Kernel concat_kernel() {
    return as_costly(make_kernel(LogicalType::text(), {CellKind::text, CellKind::text, CellKind::text}, concatenate));
}

}  // namespace mullion::detail::sql
