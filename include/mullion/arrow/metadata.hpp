// Reads the keys and values that an Arrow schema may carry.
#pragma once

#include <mullion/arrow/array.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace mullion::detail {

struct ArrowMetadata {
    std::size_t size = 0;  ///< In bytes.
    std::optional<std::string_view> extension;

    struct Entry {
        std::string_view key;
        std::string_view encoded;  ///< The key and its value.
    };
    std::vector<Entry> entries;

    /// `encoded` is a count of pairs, then each key and value after its length; or null.
    explicit ArrowMetadata(const char* encoded) {
        if (encoded == nullptr) return;
        const auto number = [&] {
            const auto value = load_unaligned<std::int32_t>(encoded + size, 0);
            if (value < 0) fail(ErrorCode::arrow, "the Arrow schema's metadata is malformed");
            size += sizeof(value);
            return static_cast<std::size_t>(value);
        };
        const auto text = [&] {
            const std::size_t length = number();
            size += length;
            return std::string_view(encoded + size - length, length);
        };
        for (std::size_t pairs = number(); pairs > 0; --pairs) {
            const std::size_t start = size;
            const std::string_view key = text();
            const std::string_view value = text();
            entries.push_back({key, {encoded + start, size - start}});
            if (key == "ARROW:extension:name") extension = value;
        }
    }
};

}  // namespace mullion::detail
