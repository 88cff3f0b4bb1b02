// What a caller may choose about how a call runs, and the limit on its size.
#pragma once

#include <mullion/core/config.hpp>

#include <cstddef>
#include <functional>
#include <memory_resource>

namespace mullion {

/// The most rows one call accepts: 2,147,483,647.
inline constexpr std::size_t max_rows = 0x7fff'ffff;

/// Hands a job to the caller's own pool, to run at any time on any thread. The calling thread works too and never
/// waits for a job that has not started, so a busy pool cannot deadlock it. A job that starts late does nothing.
using Executor = std::function<void(std::function<void()>)>;

/// The optional first argument of `evaluate`, `Partitioner`, `sort_in_place` and `top_n`. No option changes a result.
struct Options {
    /// How many threads take part, the calling one included; 0 is every core that this thread may run on.
    int threads = 1;
    /// The source of results and scratch memory; null is the default resource. It must outlive the results, and need
    /// not be thread-safe.
    std::pmr::memory_resource* memory = nullptr;
    /// Supplies the other `threads - 1` threads; when empty, mullion starts its own.
    Executor executor = {};
};

}  // namespace mullion
