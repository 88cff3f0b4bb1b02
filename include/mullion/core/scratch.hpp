// One thread's scratch memory: its stack first, then blocks from the caller's resource, which it reuses.
#pragma once

#include <mullion/core/buffer.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <new>

namespace mullion::detail {

/// A small call never leaves the stack, and a large one finds the same warm blocks again for each slab it sweeps.
class Scratch final : public Memory {
public:
    /// `lock` guards `upstream` when threads share it, and is null otherwise.
    Scratch(Memory* upstream, std::mutex* lock) : upstream_(upstream), lock_(lock) {}
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    ~Scratch() override {
        while (spare_count_ > 0) give_back_spare(0);
    }

private:
    static constexpr std::size_t grain = alignof(std::max_align_t);
    static constexpr std::size_t large = std::size_t{1} << 19;
    static constexpr std::size_t largest_reused = std::size_t{2} << 20;

    /// Stands before the bytes of a block, which may serve a request for fewer.
    struct alignas(grain) Block {
        std::size_t bytes;
    };

    static bool reusable(std::size_t bytes, std::size_t alignment) {
        return bytes <= largest_reused && alignment <= grain;
    }

    static std::size_t in_grains(std::size_t bytes) { return (bytes + grain - 1) & ~(grain - 1); }

    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
        if (!reusable(bytes, alignment)) return take_new(bytes, alignment);
        bytes = in_grains(bytes);
        if (bytes < stack_.size() - stack_used_) {
            stack_used_ += bytes;
            return stack_.data() + stack_used_ - bytes;
        }
        for (std::size_t i = spare_count_; i-- > 0;) {
            if (spare_[i]->bytes >= bytes && spare_[i]->bytes < 2 * bytes) return take_spare(i) + 1;
        }
        // The new block takes over from slightly smaller ones. A large one marks a new stage, which needs none of them.
        for (std::size_t i = spare_count_; i-- > 0;) {
            if (bytes >= large || (spare_[i]->bytes < bytes && spare_[i]->bytes > bytes / 4 * 3)) give_back_spare(i);
        }
        bytes += bytes / 16;
        return ::new (take_new(sizeof(Block) + bytes, grain)) Block{bytes} + 1;
    }

    void do_deallocate(void* start, std::size_t bytes, std::size_t alignment) override {
        if (!reusable(bytes, alignment)) return give_back(start, bytes, alignment);
        const auto offset = reinterpret_cast<std::uintptr_t>(start) - reinterpret_cast<std::uintptr_t>(stack_.data());
        if (offset < stack_.size()) {
            if (offset + in_grains(bytes) == stack_used_) stack_used_ = offset;
            return;
        }
        Block* block = static_cast<Block*>(start) - 1;
        while (spare_count_ == spare_.size() || spare_bytes_ + block->bytes > 2 * largest_reused) give_back_spare(0);
        spare_[spare_count_++] = block;
        spare_bytes_ += block->bytes;
    }

    [[nodiscard]] bool do_is_equal(const Memory& other) const noexcept override { return this == &other; }

    MULLION_NOINLINE Block* take_spare(std::size_t i) {
        Block* block = spare_[i];
        for (--spare_count_; i < spare_count_; ++i) spare_[i] = spare_[i + 1];
        spare_bytes_ -= block->bytes;
        return block;
    }

    MULLION_NOINLINE void give_back_spare(std::size_t i) {
        Block* block = take_spare(i);
        give_back(block, sizeof(Block) + block->bytes, grain);
    }

    MULLION_NOINLINE void* take_new(std::size_t bytes, std::size_t alignment) {
        const auto guard = lock_upstream();
        return detail::allocate(upstream_, bytes, alignment);
    }

    MULLION_NOINLINE void give_back(void* start, std::size_t bytes, std::size_t alignment) {
        const auto guard = lock_upstream();
        detail::deallocate(upstream_, start, bytes, alignment);
    }

    [[nodiscard]] std::unique_lock<std::mutex> lock_upstream() const {
        return lock_ != nullptr ? std::unique_lock(*lock_) : std::unique_lock<std::mutex>();
    }

    Memory* upstream_;
    std::mutex* lock_;
    std::size_t stack_used_ = 0;
    std::size_t spare_count_ = 0;
    std::size_t spare_bytes_ = 0;
    std::array<Block*, 24> spare_;
    alignas(grain) std::array<std::byte, 8192> stack_;
};

}  // namespace mullion::detail
