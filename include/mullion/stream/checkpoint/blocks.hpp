// The envelope of a checkpoint: a header, and blocks that are each checked before a byte of them is believed.
// docs/checkpoints.md gives the format, which later releases must go on reading.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/stream/guards.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <istream>
#include <ostream>
#include <string_view>
#include <utility>

namespace mullion::detail::online {

inline constexpr std::string_view checkpoint_magic = "mullion\x1a";
inline constexpr std::uint32_t checkpoint_version = 1;
inline constexpr std::size_t block_bytes = 16'384;

inline std::uint32_t word_at(const char* bytes) {
    const auto byte = [=](int i) { return std::uint32_t{static_cast<std::uint8_t>(bytes[i])} << 8 * i; };
    return byte(0) | byte(1) | byte(2) | byte(3);
}

inline void put_word(char* bytes, std::uint32_t word) {
    for (int i = 0; i < 4; ++i) bytes[i] = static_cast<char>(word >> 8 * i);
}

/// zlib's CRC-32 of `bytes` after those whose CRC was `crc`, eight bytes at a time.
MULLION_NOINLINE inline std::uint32_t continued_crc(std::uint32_t crc, std::string_view bytes) {
    static const auto tables = [] {
        std::array<std::array<std::uint32_t, 256>, 8> made{};
        for (std::uint32_t byte = 0; byte < 256; ++byte) {
            std::uint32_t rest = byte;
            for (auto& table : made) {
                for (int bit = 0; bit < 8; ++bit) rest = rest >> 1 ^ (rest % 2 != 0 ? 0xedb8'8320 : 0);
                table[byte] = rest;
            }
        }
        return made;
    }();
    const auto spread = [](std::uint32_t word, std::size_t after) {
        return tables[after + 3][word & 255] ^ tables[after + 2][word >> 8 & 255] ^
               tables[after + 1][word >> 16 & 255] ^ tables[after][word >> 24];
    };
    crc = ~crc;
    for (; bytes.size() >= 8; bytes.remove_prefix(8))
        crc = spread(crc ^ word_at(&bytes.front()), 4) ^ spread(word_at(&bytes[4]), 0);
    for (const char byte : bytes) crc = crc >> 8 ^ tables[0][(crc ^ static_cast<std::uint8_t>(byte)) & 255];
    return ~crc;
}

[[noreturn]] MULLION_COLD inline void refuse_damage(std::string_view what) {
    fail(ErrorCode::bad_checkpoint, "the checkpoint is damaged: ", what);
}

class BlockWriter {
public:
    explicit BlockWriter(std::ostream& out) : out_(out) {
        std::array<char, 16> header{};
        checkpoint_magic.copy(header.data(), 8);
        put_word(&header[8], checkpoint_version);
        put_word(&header[12], crc_ = continued_crc(0, {header.data(), 12}));
        write({header.data(), header.size()});
    }

    MULLION_INLINE void put(std::uint8_t byte) {
        if (size_ == block_bytes) [[unlikely]]
            end_block();
        block_[4 + size_++] = static_cast<char>(byte);
    }

    /// The lowest `count` bytes of `bits`.
    MULLION_INLINE void put(std::uint64_t bits, unsigned count) {
        if (size_ + 8 <= block_bytes) [[likely]] {
            char* at = &block_[4 + size_];
            size_ += count;
            put_word(at, static_cast<std::uint32_t>(bits));
            put_word(at + 4, static_cast<std::uint32_t>(bits >> 32));
        } else {
            for (unsigned i = 0; i < count; ++i) put(static_cast<std::uint8_t>(bits >> 8 * i));
        }
    }

    /// Writes what is left, and the empty block that ends a checkpoint.
    void finish() {
        if (size_ > 0) end_block();
        end_block();
        online::attempt<std::ios_base::failure>([&] { out_.flush(); });
        check();
    }

private:
    MULLION_NOINLINE void end_block() {
        const auto size = static_cast<std::uint32_t>(std::exchange(size_, 0));
        put_word(block_.data(), size | ~size << 16);
        put_word(&block_[4 + size], crc_ = continued_crc(crc_, {block_.data(), 4 + size}));
        write({block_.data(), size + 8});
    }

    void write(std::string_view bytes) {
        online::attempt<std::ios_base::failure>(
            [&] { out_.write(bytes.data(), static_cast<std::streamsize>(bytes.size())); });
        check();
    }

    void check() const {
        if (out_.fail()) fail(ErrorCode::bad_checkpoint, "the checkpoint could not be written: its ostream has failed");
    }

    std::ostream& out_;
    std::uint32_t crc_ = 0;
    std::size_t size_ = 0;
    std::array<char, block_bytes + 8> block_;
};

class BlockReader {
public:
    explicit BlockReader(std::istream& in) : in_(in) {
        if (in.fail()) fail(ErrorCode::bad_checkpoint, "the checkpoint could not be read: its istream has failed");
        if (read(8) != checkpoint_magic)
            fail(ErrorCode::bad_checkpoint, "this is no checkpoint of a Stream, or its start is damaged");
        const std::uint32_t version = word_at(&read(4).front());
        check_sum();
        if (version != checkpoint_version) {
            fail(ErrorCode::bad_checkpoint, "the checkpoint is of version ", version,
                 ", and this release of mullion reads up to version ", checkpoint_version);
        }
    }

    MULLION_INLINE std::uint8_t get() {
        if (next_ == size_ && !start_block()) [[unlikely]]
            refuse_damage("it ends in the middle of its contents");
        return static_cast<std::uint8_t>(block_[next_++]);
    }

    /// A number of 1 to 8 bytes.
    MULLION_INLINE std::uint64_t get(unsigned count) {
        std::uint64_t bits = 0;
        if (next_ + 8 <= size_) [[likely]] {
            const char* at = &block_[std::exchange(next_, next_ + count)];
            return (word_at(at) | std::uint64_t{word_at(at + 4)} << 32) & ~bits >> (64 - 8 * count);
        }
        for (unsigned i = 0; i < count; ++i) bits |= std::uint64_t{get()} << 8 * i;
        return bits;
    }

    void finish() {
        if (next_ != size_ || start_block()) refuse_damage("it goes on after its contents");
    }

private:
    /// Whether it is not the last.
    MULLION_NOINLINE bool start_block() {
        const std::uint32_t sizes = word_at(&read(4).front());
        const std::size_t size = sizes & 0xffff;
        if (size != ~sizes >> 16 || size > block_bytes) refuse_damage("a block has no valid length");
        read(size);
        check_sum();
        next_ = 0;
        size_ = size;
        return size > 0;
    }

    std::string_view read(std::size_t size) {
        fill(block_.data(), size);
        crc_ = continued_crc(crc_, {block_.data(), size});
        return {block_.data(), size};
    }

    void check_sum() {
        std::array<char, 4> sum{};
        fill(sum.data(), sum.size());
        if (word_at(sum.data()) != crc_) refuse_damage("its checksum does not match");
    }

    void fill(char* bytes, std::size_t size) {
        online::attempt<std::ios_base::failure>([&] { in_.read(bytes, static_cast<std::streamsize>(size)); });
        if (in_.fail()) fail(ErrorCode::bad_checkpoint, "the checkpoint is cut short, or could not be read to its end");
    }

    std::istream& in_;
    std::uint32_t crc_ = 0;
    std::size_t next_ = 0;
    std::size_t size_ = 0;
    std::array<char, block_bytes> block_;
};

}  // namespace mullion::detail::online
