// What the sort gives back.
#pragma once

#include <mullion/core/buffer.hpp>
#include <mullion/sort/sort_words.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace mullion::detail {

/// Any cell of eight bytes, on its way through the sort.
struct alignas(Word) Parcel {
    std::array<std::byte, sizeof(Word)> bytes;
};

/// How a row differs from the one before it in window order.
enum Mark : std::uint8_t { tied = 0, new_peers = 1, new_partition = 2 };

struct Sorted {
    Buffer<Row> order;           ///< The row at each position.
    Buffer<std::uint8_t> marks;  ///< The `Mark` at each position.
    Buffer<Word> words;          ///< The word at each position, if each row has only one.
    Buffer<Parcel> parcels;      ///< The carried cell at each position.
};

}  // namespace mullion::detail
