// Validity bits as Arrow lays them out: bit `i % 8` of byte `i / 8`, set where there is a value.
#pragma once

#include <mullion/core/buffer.hpp>

#include <cstddef>
#include <cstdint>

namespace mullion::detail {

inline bool test_bit(const std::uint8_t* bits, std::size_t i) { return (bits[i / 8] >> (i % 8) & 1) != 0; }

inline void set_bit(std::uint8_t* bits, std::size_t i, bool value) {
    bits[i / 8] = static_cast<std::uint8_t>((bits[i / 8] & ~(1U << (i % 8))) | unsigned{value} << (i % 8));
}

/// Borrowed validity bits, which may start in the middle of a byte. Without bits, no row is null.
template <class Byte>
struct Bitmap {
    Byte* bits = nullptr;
    std::size_t offset = 0;

    bool operator[](std::size_t row) const { return bits == nullptr || test_bit(bits, offset + row); }
};

template <class Byte>
Bitmap(Byte*, std::size_t) -> Bitmap<Byte>;

using Validity = Bitmap<const std::uint8_t>;

/// A bitmap for `size` rows that all have a value. The spare bits of its last byte are clear.
inline Buffer<std::uint8_t> all_valid(std::size_t size, Memory* memory) {
    Buffer<std::uint8_t> bits((size + 7) / 8, 0xff, memory);
    if (size % 8 != 0) bits[size / 8] = static_cast<std::uint8_t>((1U << (size % 8)) - 1);
    return bits;
}

}  // namespace mullion::detail
