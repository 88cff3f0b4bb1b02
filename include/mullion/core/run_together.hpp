// Shares a context's tasks between threads.
#pragma once

#include <mullion/core/context.hpp>
#include <mullion/core/thread_team.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <thread>

namespace mullion::detail {

MULLION_ENTRY std::size_t Context::count_threads(int threads) {
    if (threads < 0) fail(ErrorCode::invalid_argument, "Options::threads is ", threads, ", but must be 0 or more");
    if (threads > 0) return static_cast<std::size_t>(threads);
    if (const unsigned allowed = allowed_cores(); allowed > 0) return allowed;
    static const unsigned cores = std::max(1U, std::thread::hardware_concurrency());
    return cores;
}

MULLION_ENTRY void Context::run_together(Context& parent, std::size_t threads, std::size_t tasks, Task task) {
    std::atomic<std::size_t> next{0};
    const auto work = [&] {
        Context worker(parent.tuning, parent.results_, parent.lock_);
        const std::exception_ptr error = attempt([&] {
            for (std::size_t i = next++; i < tasks; i = next++) task(worker, i);
        });
        next = tasks;
        if (error) std::rethrow_exception(error);
    };
    ThreadTeam<decltype(work)>::run(threads - 1, *parent.executor_, work);
}

}  // namespace mullion::detail
