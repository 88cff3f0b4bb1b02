// A memory resource that counts what passes through it, checks each release, and can refuse its n-th request.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <map>
#include <memory_resource>
#include <mutex>
#include <new>
#include <utility>

namespace oracle {

class CountingResource : public std::pmr::memory_resource {
public:
    std::size_t requests = 0;
    std::size_t live = 0;
    std::size_t peak = 0;
    std::size_t refuse = std::numeric_limits<std::size_t>::max();

private:
    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
        const std::lock_guard lock{mutex_};
        if (requests++ == refuse) throw std::bad_alloc{};
        void* memory = std::pmr::new_delete_resource()->allocate(bytes, alignment);
        blocks_[memory] = {bytes, alignment};
        live += bytes;
        peak = std::max(peak, live);
        return memory;
    }

    void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
        const std::lock_guard lock{mutex_};
        const auto block = blocks_.extract(memory);
        if (block.empty() || block.mapped() != std::pair(bytes, alignment)) {
            std::fprintf(stderr, "%zu bytes aligned to %zu were released, but not so requested\n", bytes, alignment);
            std::abort();  // A release cannot throw.
        }
        live -= bytes;
        std::pmr::new_delete_resource()->deallocate(memory, bytes, alignment);
    }

    bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

    std::mutex mutex_;
    /// The size and alignment of each.
    std::pmr::map<void*, std::pair<std::size_t, std::size_t>> blocks_{std::pmr::new_delete_resource()};
};

}  // namespace oracle
