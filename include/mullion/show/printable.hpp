// Turns any bytes into text that is safe on one line of a terminal, and whose width is known.
#pragma once

#include <mullion/show/unicode.hpp>

#include <fmt/format.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace mullion::detail {

struct Printable {
    std::string text;
    std::size_t width = 0;  ///< In terminal cells.
};

struct CodePoint {
    std::uint32_t code;
    std::size_t bytes;
};

/// The first code point of some text, unless that is not well-formed UTF-8.
inline std::optional<CodePoint> first_code_point(std::string_view text) {
    const auto lead = static_cast<std::uint8_t>(text[0]);
    const auto bytes = static_cast<std::size_t>(std::countl_one(lead));
    if (bytes == 0) return CodePoint{lead, 1};
    if (bytes == 1 || bytes > 4 || bytes > text.size()) return std::nullopt;

    std::uint32_t code = lead & (0x7FU >> bytes);
    for (const char next : text.substr(1, bytes - 1)) {
        const auto byte = static_cast<std::uint8_t>(next);
        if (byte >> 6 != 2) return std::nullopt;
        code = code << 6 | (byte & 0x3FU);
    }
    constexpr std::uint32_t least[] = {0x80, 0x800, 0x10000};
    if (code < least[bytes - 2] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return std::nullopt;
    return CodePoint{code, bytes};
}

/// The escape for a character that would move the cursor, break the line or reverse its direction; otherwise empty.
inline std::string escape_of(std::uint32_t code) {
    if (code == '\n') return "\\n";
    if (code == '\r') return "\\r";
    if (code == '\t') return "\\t";
    if (code < 0x20 || code == 0x7F) return fmt::format("\\x{:02x}", code);
    const bool is_control = code >= 0x80 && code < 0xA0;
    const bool steers_line = code == 0x61C || code == 0x200E || code == 0x200F || (code >= 0x2028 && code <= 0x202E) ||
                             (code >= 0x2066 && code <= 0x2069);
    return is_control || steers_line ? fmt::format("\\u{:04x}", code) : std::string();
}

/// `bytes` with control characters and invalid UTF-8 escaped. If wider than `max_width`, it is cut to end in "...".
inline Printable printable(std::string_view bytes, std::size_t max_width = std::numeric_limits<std::size_t>::max()) {
    constexpr std::string_view ellipsis = "...";
    std::string text;
    LineWidth width;
    std::size_t cut_length = 0;  // Of the longest start that leaves room for the ellipsis.
    std::size_t cut_width = 0;
    while (!bytes.empty()) {
        const std::optional<CodePoint> next = first_code_point(bytes);
        const std::string escape =
            next ? escape_of(next->code) : fmt::format("\\x{:02x}", static_cast<std::uint8_t>(bytes[0]));
        if (next && escape.empty()) {
            text += bytes.substr(0, next->bytes);
            width.add(next->code);
        } else {
            text += escape;
            for (const char letter : escape) width.add(static_cast<std::uint32_t>(letter));
        }
        bytes.remove_prefix(next ? next->bytes : 1);

        if (width.cells() > max_width)
            return {text.substr(0, cut_length).append(ellipsis), cut_width + ellipsis.size()};
        if (width.cells() + ellipsis.size() <= max_width) {
            cut_length = text.size();
            cut_width = width.cells();
        }
    }
    return {text, width.cells()};
}

}  // namespace mullion::detail
