// A memory resource that knows how many bytes it holds.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory_resource>

namespace bench {

class CountingMemory final : public std::pmr::memory_resource {
public:
    [[nodiscard]] std::size_t held() const { return held_; }
    [[nodiscard]] std::size_t peak() const { return peak_; }

private:
    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
        held_ += bytes;
        peak_ = std::max(peak_, held_);
        return std::pmr::new_delete_resource()->allocate(bytes, alignment);
    }

    void do_deallocate(void* start, std::size_t bytes, std::size_t alignment) override {
        held_ -= bytes;
        std::pmr::new_delete_resource()->deallocate(start, bytes, alignment);
    }

    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

    std::size_t held_ = 0;
    std::size_t peak_ = 0;
};

}  // namespace bench
