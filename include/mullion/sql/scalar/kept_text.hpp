// The bytes behind a column of text that several threads compute.
#pragma once

#include <mullion/algorithms/kept_parts.hpp>
#include <mullion/column/owned_text.hpp>
#include <mullion/core/context.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <utility>

namespace mullion::detail::sql {

/// Each thread copies its texts straight to where they stay. Only a long text that lies in an input waits for `finish`,
/// since many rows may share it.
class KeptText {
public:
    /// Points `views` at the same texts. They are `fleeting` if the next batch may overwrite any of them.
    MULLION_NOINLINE void add(Context& worker, std::span<const std::string_view> texts, bool fleeting,
                              std::string_view* views) {
        constexpr std::size_t longest_repeated = 256;
        std::size_t bytes = 0;
        for (const std::string_view text : texts) bytes += text.size() <= longest_repeated ? text.size() : 0;
        char* next = take(worker, bytes);
        for (const std::string_view text : texts) {
            const bool is_short = text.size() <= longest_repeated;
            if (!is_short && !fleeting) {
                borrows_.store(true, std::memory_order_relaxed);
                *views++ = text;
                continue;
            }
            char* copy = is_short ? std::exchange(next, next + text.size()) : take(worker, text.size());
            std::copy(text.begin(), text.end(), copy);
            *views++ = {copy, text.size()};
        }
    }

    /// After the last `add`. From then on it owns all that `views` point to.
    void finish(Buffer<std::string_view>& views) {
        if (!borrows_.load()) return;
        whole_ = own_text(views);
        blocks_.reset();
    }

private:
    /// Blocks double, so a constant takes only its own bytes and a large column lies in huge pages.
    MULLION_NOINLINE char* take(Context& worker, std::size_t bytes) {
        const std::lock_guard guard(lock_);
        if (bytes >= left_) {  // So that an empty text has an address too.
            const std::size_t size = std::max(bytes + 1, next_block_);
            if (blocks_ == nullptr) blocks_ = std::make_unique<KeptParts<Buffer<char>>>();
            blocks_->add(worker, [&](Memory* memory) {
                Buffer<char> block(size, memory);
                next_ = block.data();
                return block;
            });
            left_ = size;
            next_block_ = 2 * std::min(size, huge_page);
        }
        left_ -= bytes;
        return std::exchange(next_, next_ + bytes);
    }

    std::mutex lock_;
    std::unique_ptr<KeptParts<Buffer<char>>> blocks_;
    char* next_ = nullptr;
    std::size_t left_ = 0;
    std::size_t next_block_ = 0;
    std::atomic<bool> borrows_{false};
    OwnedText whole_;
};

}  // namespace mullion::detail::sql
