// What the slabs of a call make for its result's cells to point into.
#pragma once

#include <mullion/core/context.hpp>

#include <forward_list>
#include <mutex>

namespace mullion::detail {

/// Owns a `Part` for each slab. They lie in the caller's memory resource, and may outlive the call.
template <class Part>
class KeptParts {
public:
    /// Keeps what `make(memory)` returns. Threads may call it at once.
    template <class Make>
    const Part& add(Context& context, Make make) {
        std::forward_list<Kept> one;
        Kept& kept = one.emplace_front(context.shared_scratch(), make);
        kept.memory.target = context.results();
        const std::lock_guard guard(lock_);
        all_.splice_after(all_.before_begin(), one);
        return kept.part;
    }

private:
    /// A task reaches the caller's resource through the call's lock, which is gone by the time a result is freed.
    /// Either way a block must be rounded to huge pages alike.
    struct Redirected final : Memory {
        explicit Redirected(Memory* first) : target(first) {}

        void* do_allocate(std::size_t bytes, std::size_t alignment) override {
            return detail::allocate(target, bytes, alignment);
        }
        void do_deallocate(void* start, std::size_t bytes, std::size_t alignment) override {
            detail::deallocate(target, start, bytes, alignment);
        }
        [[nodiscard]] bool do_is_equal(const Memory& other) const noexcept override { return this == &other; }

        Memory* target;
    };

    struct Kept {
        template <class Make>
        Kept(Memory* locked, Make& make) : memory(locked), part(make(&memory)) {}

        Redirected memory;
        Part part;
    };

    std::mutex lock_;
    std::forward_list<Kept> all_;
};

}  // namespace mullion::detail
