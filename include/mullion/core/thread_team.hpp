// Runs one job on several threads at once, the library's own or the caller's.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/core/function_ref.hpp>
#include <mullion/core/options.hpp>

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace mullion::detail {

/// Runs `job` and returns the exception it threw, if any.
inline std::exception_ptr attempt(FunctionRef<void()> job) noexcept {
#ifdef MULLION_EXCEPTIONS
    try {
        job();
    } catch (...) {
        return std::current_exception();
    }
#else
    job();
#endif
    return nullptr;
}

/// What the threads on one job share. Each holds a reference to it, since a pool may start one after the call returns.
template <class Job>
class ThreadTeam {
public:
    /// Runs `job` here and on up to `helpers` other threads, and rethrows the first exception it raised. Any one run of
    /// `job` must be able to finish the work, so a thread that cannot be had is no error.
    MULLION_COLD static void run(std::size_t helpers, const Executor& executor, const Job& job) {
        std::shared_ptr<ThreadTeam> team;
        std::vector<std::thread> threads;
        attempt([&] {
            team = std::make_shared<ThreadTeam>(job);
            const auto help = [team] { team->take_part(); };
            for (std::size_t i = 0; i < helpers; ++i) {
                if (executor) {
                    executor(help);
                } else {
                    threads.emplace_back(help);
                }
            }
        });
        if (!team) return job();
        team->take_part();
        const std::exception_ptr error = team->disband();
        for (std::thread& thread : threads) thread.join();
        if (error) std::rethrow_exception(error);
    }

    explicit ThreadTeam(const Job& job) : job_(job) {}

private:
    void take_part() {
        std::unique_lock guard(lock_);
        if (disbanded_) return;
        ++working_;
        guard.unlock();
        std::exception_ptr error = attempt(job_);
        guard.lock();
        if (!error_) std::swap(error_, error);
        if (--working_ == 0) idle_.notify_all();
    }

    std::exception_ptr disband() {
        std::unique_lock guard(lock_);
        disbanded_ = true;
        idle_.wait(guard, [this] { return working_ == 0; });
        return std::exchange(error_, nullptr);
    }

    const Job& job_;
    std::mutex lock_;
    std::condition_variable idle_;
    std::size_t working_ = 0;
    bool disbanded_ = false;
    std::exception_ptr error_;
};

}  // namespace mullion::detail
