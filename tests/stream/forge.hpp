// Opens and seals the envelope of a checkpoint, as docs/checkpoints.md describes it, without the library's help.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace forge {

inline void append(std::string& bytes, std::uint64_t number, int size) {
    for (int i = 0; i < size; ++i) bytes += static_cast<char>(number >> 8 * i);
}

inline std::size_t number_at(std::string_view bytes, std::size_t at, std::size_t size) {
    std::size_t number = 0;
    while (size-- > 0) number = number << 8 | static_cast<std::uint8_t>(bytes[at + size]);
    return number;
}

/// The contents of a sound checkpoint.
inline std::string opened(std::string_view file) {
    std::string contents;
    for (std::size_t at = 16; at < file.size(); at += 8 + number_at(file, at, 2))
        contents += file.substr(at + 4, number_at(file, at, 2));
    return contents;
}

/// A checkpoint of any contents, with checksums that match.
inline std::string sealed(std::string_view contents, std::uint32_t version = 1, std::size_t block = 16'384) {
    std::string file;
    std::uint32_t crc = ~std::uint32_t{0};
    const auto add_checked = [&](std::string bytes, std::string_view rest) {
        bytes += rest;
        for (const char byte : bytes) {
            crc ^= static_cast<std::uint8_t>(byte);
            for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc % 2 == 1 ? 0xedb8'8320 : 0);
        }
        append(file += bytes, ~crc, 4);
    };
    std::string number;
    append(number, version, 4);
    add_checked("mullion\x1a", number);
    for (std::size_t size = 1; size > 0; contents.remove_prefix(size)) {
        size = contents.substr(0, block).size();
        std::string sizes;
        append(sizes, size | ~size << 16, 4);
        add_checked(sizes, contents.substr(0, size));
    }
    return file;
}

/// How many bytes of `contents` are its label and its description.
inline std::size_t heading_size(std::string_view contents) {
    std::size_t at = 0;
    for (int text = 0; text < 2; ++text) {
        const std::size_t lead = number_at(contents, at++, 1);
        at += lead < 0xd0 ? lead : lead - 0xcf + number_at(contents, at, lead - 0xcf);
    }
    return at;
}

/// The checkpoint `file`, with these integers in place of its state.
template <class... Integers>
std::string with_state(std::string_view file, Integers... integers) {
    std::string contents = opened(file);
    contents.resize(heading_size(contents));
    for (const std::int64_t integer : {std::int64_t{integers}...}) {
        contents += integer < 0 ? '\xe7' : '\xd7';
        append(contents, static_cast<std::uint64_t>(integer < 0 ? -1 - integer : integer), 8);
    }
    return sealed(contents);
}

}  // namespace forge
