// One thread's scratch memory: its stack first, then blocks from the caller's resource, which it reuses.
#pragma once

#include <mullion/core/buffer.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <mutex>

namespace mullion::detail {

/// A small call never leaves the stack, and a large one finds the same warm blocks again for each slab it sweeps.
class Scratch final : public Memory {
public:
    /// `lock` guards `upstream` when threads share it, and is null otherwise.
    Scratch(Memory* upstream, std::mutex* lock) : upstream_(upstream), lock_(lock) {}
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    ~Scratch() override {
        for (std::size_t i = 0; i < spare_count_; ++i) give_back(spare_[i].start, spare_[i].bytes, grain);
    }

private:
    struct Block {
        void* start;
        std::size_t bytes;
    };

    static constexpr std::size_t grain = alignof(std::max_align_t);
    static constexpr std::size_t large = std::size_t{1} << 19;
    static constexpr std::size_t largest_reused = std::size_t{2} << 20;

    static bool reusable(std::size_t bytes, std::size_t alignment) {
        return bytes <= largest_reused && alignment <= grain;
    }

    /// Rounds up by at most a quarter, so that requests of nearly the same size share a block.
    static std::size_t rounded(std::size_t bytes) {
        const std::size_t step = std::bit_floor(bytes | (4 * grain)) / 4;
        return (bytes + step - 1) & ~(step - 1);
    }

    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
        if (reusable(bytes, alignment)) {
            bytes = rounded(bytes);
            if (bytes < stack_.size() - stack_used_) {
                stack_used_ += bytes;
                return stack_.data() + stack_used_ - bytes;
            }
            for (std::size_t i = spare_count_; i-- > 0;) {
                if (spare_[i].bytes == bytes) return take_spare(i).start;
            }
            // A large block of a new size marks a new stage of the work, to which the spares are of no use.
            while (bytes >= large && spare_count_ > 0) give_back_oldest();
            alignment = grain;
        }
        const auto guard = lock_upstream();
        return detail::allocate(upstream_, bytes, alignment);
    }

    void do_deallocate(void* start, std::size_t bytes, std::size_t alignment) override {
        if (!reusable(bytes, alignment)) return give_back(start, bytes, alignment);
        bytes = rounded(bytes);
        const auto offset = reinterpret_cast<std::uintptr_t>(start) - reinterpret_cast<std::uintptr_t>(stack_.data());
        if (offset < stack_.size()) {
            if (offset + bytes == stack_used_) stack_used_ -= bytes;
            return;
        }
        while (spare_count_ == spare_.size() || spare_bytes_ + bytes > 2 * largest_reused) give_back_oldest();
        spare_[spare_count_++] = {start, bytes};
        spare_bytes_ += bytes;
    }

    [[nodiscard]] bool do_is_equal(const Memory& other) const noexcept override { return this == &other; }

    MULLION_NOINLINE Block take_spare(std::size_t i) {
        const Block block = spare_[i];
        for (--spare_count_; i < spare_count_; ++i) spare_[i] = spare_[i + 1];
        spare_bytes_ -= block.bytes;
        return block;
    }

    MULLION_NOINLINE void give_back_oldest() {
        const Block oldest = take_spare(0);
        give_back(oldest.start, oldest.bytes, grain);
    }

    MULLION_NOINLINE void give_back(void* start, std::size_t bytes, std::size_t alignment) {
        const auto guard = lock_upstream();
        upstream_->deallocate(start, bytes, alignment);
    }

    [[nodiscard]] std::unique_lock<std::mutex> lock_upstream() const {
        return lock_ != nullptr ? std::unique_lock(*lock_) : std::unique_lock<std::mutex>();
    }

    Memory* upstream_;
    std::mutex* lock_;
    std::size_t stack_used_ = 0;
    std::size_t spare_count_ = 0;
    std::size_t spare_bytes_ = 0;
    std::array<Block, 24> spare_;
    alignas(grain) std::array<std::byte, 8192> stack_;
};

}  // namespace mullion::detail
