// The text of a query: its limits, places in it, and errors that point at one.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/core/platform.hpp>

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

namespace mullion {

/// The longest text that `select` and `explain` read, in bytes.
inline constexpr std::size_t max_sql_length = std::size_t{256} * 1024;

/// How deep brackets, calls, prefix operators and lists may nest, and how many windows may extend one another.
inline constexpr std::size_t max_sql_depth = 100;

}  // namespace mullion

namespace mullion::detail::sql {

/// The bytes [begin, end) of the query.
struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;
};

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
inline bool continues_character(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; }
inline char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
inline bool is_letter(char c) { return lower(c) >= 'a' && lower(c) <= 'z'; }

inline std::string lower(std::string_view text) {
    std::string result{text};
    for (char& c : result) c = lower(c);
    return result;
}

inline bool same_word(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, [](char x, char y) { return lower(x) == lower(y); });
}

/// Whether `text` is one of the `words`, which have spaces between them.
MULLION_NOINLINE inline bool is_among(std::string_view text, std::string_view words) {
    for (std::size_t at = 0; at < words.size();) {
        const std::size_t end = std::min(words.find(' ', at), words.size());
        if (same_word(text, words.substr(at, end - at))) return true;
        at = end + 1;
    }
    return false;
}

/// Users' text made fit for one line of a message: cut after `limit` bytes, with control characters spelled out.
MULLION_COLD inline std::string printable(std::string_view text, std::size_t limit = 60) {
    std::size_t size = std::min(text.size(), limit);
    while (size > 0 && size < text.size() && continues_character(text[size])) --size;
    std::string result;
    for (const char c : text.substr(0, size)) {
        const auto byte = static_cast<unsigned char>(c);
        if (is_space(c)) {
            if (!result.ends_with(' ')) result += ' ';
        } else if (byte < 0x20 || byte == 0x7F) {
            constexpr std::string_view hex = "0123456789abcdef";
            result.append("\\x").append(1, hex[byte / 16U]).append(1, hex[byte % 16U]);
        } else {
            result += c;
        }
    }
    if (size < text.size()) result += "...";
    return result;
}

inline std::string in_quotes(std::string_view text) { return std::string{"\""}.append(printable(text)).append("\""); }

/// The fewest insertions, deletions, changes and swaps of neighbours that turn one word into the other.
MULLION_COLD inline std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> older(b.size() + 1);
    std::vector<std::size_t> old(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(old);
        old.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            if (swapped) row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

/// The end of a message about an unknown `name`: the nearest of the `known` ones, or nothing if there are none.
MULLION_COLD inline std::string nearest_hint(std::string_view name, const std::vector<std::string_view>& known) {
    constexpr std::size_t compared = 64;  // Keeps the search quick however long the names are.
    if (known.empty()) return {};
    const std::string wanted = lower(name.substr(0, compared));
    const auto distance = [&](std::string_view other) {
        return edit_distance(wanted, lower(other.substr(0, compared)));
    };
    const std::string_view nearest = *std::ranges::min_element(known, {}, distance);
    if (2 * distance(nearest) > wanted.size()) return "; the nearest known name is " + in_quotes(nearest);
    return "; did you mean " + in_quotes(nearest) + "?";
}

/// A view of the query, which raises the errors about it.
class QueryText {
public:
    explicit QueryText(std::string_view text) : text_{text} {}

    std::string_view all() const { return text_; }
    std::string_view operator[](Span span) const { return text_.substr(span.begin, span.end - span.begin); }

    /// Raises an error that opens with the line and column of `where`, counted in characters from 1.
    template <class... Parts>
    [[noreturn]] void fail(ErrorCode code, Span where, const Parts&... parts) const {
        std::string message;
        (message.append(parts), ...);
        raise(code, where, message);
    }

private:
    [[noreturn]] MULLION_COLD void raise(ErrorCode code, Span where, const std::string& message) const {
        std::size_t line = 1;
        std::size_t column = 1;
        for (const char c : text_.substr(0, where.begin)) {
            if (c == '\n') {
                ++line;
                column = 1;
            } else if (!continues_character(c)) {
                ++column;
            }
        }
        detail::fail(code, "line ", line, ", column ", column, ": ", message);
    }

    std::string_view text_;
};

}  // namespace mullion::detail::sql
