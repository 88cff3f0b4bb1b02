// A memory resource that counts what passes through it, and can refuse its n-th request.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <memory_resource>
#include <mutex>
#include <new>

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
        live += bytes;
        peak = std::max(peak, live);
        return std::pmr::new_delete_resource()->allocate(bytes, alignment);
    }

    void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
        const std::lock_guard lock{mutex_};
        live -= bytes;
        std::pmr::new_delete_resource()->deallocate(memory, bytes, alignment);
    }

    bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

    std::mutex mutex_;
};

}  // namespace oracle
