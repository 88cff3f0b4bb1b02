// Changes the letter case of UTF-8, a character at a time. Bytes that are no UTF-8 stay as they are.
#pragma once

#include <mullion/sql/parse/text.hpp>
#include <mullion/sql/scalar/case_table.hpp>
#include <mullion/sql/scalar/kernel.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace mullion::detail::sql {

/// `folded` is `lower`, but with one sigma for Greek's two, since both have the same capital.
enum class LetterCase : std::uint8_t { lower, upper, folded };

inline std::int32_t in_case(LetterCase to, std::int32_t code) {
    constexpr std::int32_t final_sigma = 0x3C2;
    if (to == LetterCase::folded && code == final_sigma) return final_sigma + 1;
    using Runs = std::span<const CaseRun>;
    const Runs runs = to == LetterCase::upper ? Runs{to_upper_runs} : Runs{to_lower_runs};
    const auto after = std::ranges::upper_bound(runs, code, {}, &CaseRun::first);
    if (after == runs.begin()) return code;
    const CaseRun& run = after[-1];
    const std::int32_t past = code - run.first;
    return past < run.count * run.step && (past & (run.step - 1)) == 0 ? code + run.shift : code;
}

inline int utf8_size(std::int32_t code) { return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4; }

/// Takes the character that starts the text. If none does, it takes nothing and gives -1.
inline std::int32_t take_character(std::string_view& text) {
    const auto first = static_cast<unsigned char>(text.front());
    const auto size = static_cast<std::size_t>(std::max(std::countl_one(first), 1));
    if (continues_character(text.front()) || size > 4 || size > text.size()) return -1;
    std::int32_t code = first & (0xFF >> size);
    for (std::size_t i = 1; i < size; ++i) {
        if (!continues_character(text[i])) return -1;
        code = code << 6 | (text[i] & 0x3F);
    }
    if (static_cast<std::size_t>(utf8_size(code)) != size) return -1;
    text.remove_prefix(size);
    return code;
}

inline char* write_character(char* out, std::int32_t code) {
    const int size = utf8_size(code);
    *out++ = static_cast<char>(size == 1 ? code : 0xFF00 >> size | code >> 6 * (size - 1));
    for (int i = size - 1; i-- > 0;) *out++ = static_cast<char>(0x80 | (code >> 6 * i & 0x3F));
    return out;
}

MULLION_NOINLINE inline char* write_in_case(char* out, LetterCase to, std::string_view text) {
    while (!text.empty()) {
        if (const std::int32_t code = take_character(text); code >= 0) {
            out = write_character(out, in_case(to, code));
        } else {
            *out++ = text.front();
            text.remove_prefix(1);
        }
    }
    return out;
}

inline Kernel letter_case_kernel(LetterCase to) {
    using std::string_view;
    return kernel<string_view, string_view>(LogicalType::text(), [to](TextArena& arena, string_view text) {
        // At most, a letter of two bytes becomes one of three.
        return arena.written(text.size() + text.size() / 2, [&](char* out) {
            const char from = to == LetterCase::upper ? 'a' : 'A';
            unsigned all_bits = 0;
            for (std::size_t i = 0; i < text.size(); ++i) {
                const char c = text[i];
                all_bits |= static_cast<unsigned char>(c);
                out[i] = c >= from && c < from + 26 ? static_cast<char>(c ^ ('a' ^ 'A')) : c;
            }
            return all_bits < 0x80 ? out + text.size() : write_in_case(out, to, text);
        });
    });
}

}  // namespace mullion::detail::sql
