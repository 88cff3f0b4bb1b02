// What one call, or one thread within it, has to work with: memory, threads and thresholds.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/core/function_ref.hpp>
#include <mullion/core/options.hpp>
#include <mullion/core/scratch.hpp>
#include <mullion/core/tuning.hpp>

#include <algorithm>
#include <cstddef>
#include <mutex>

namespace mullion::detail {

/// The half-open range `[first, last)`.
struct Interval {
    std::size_t first = 0;
    std::size_t last = 0;

    [[nodiscard]] std::size_t size() const { return last - first; }
};

/// Part `index` of `size` rows cut into `parts` nearly equal parts.
inline Interval share_of(std::size_t size, std::size_t parts, std::size_t index) {
    if (parts == 1) return {0, size};  // A small call would feel the divisions.
    const auto cut = [=](std::size_t i) { return size / parts * i + std::min(i, size % parts); };
    return {cut(index), cut(index + 1)};
}

inline std::size_t divide_up(std::size_t size, std::size_t step) { return (size + step - 1) / step; }

class Context {
public:
    /// One thread and the default resource.
    Context() : Context(detail::tuning, std::pmr::get_default_resource(), nullptr) {}

    /// `options` must outlive the context. A program that passes none compiles no thread code.
    explicit Context(const Options& options)
        : Context(detail::tuning, options.memory != nullptr ? options.memory : std::pmr::get_default_resource(),
                  nullptr) {
        threads_ = count_threads(options.threads);
        executor_ = &options.executor;
        run_together_ = &run_together;
    }

    const Tuning tuning;

    /// For memory that this thread frees before the call returns.
    [[nodiscard]] Memory* scratch() { return &scratch_; }

    /// For memory that outlives the call. Only the calling thread may use it, and not from inside a task.
    [[nodiscard]] Memory* results() const { return results_; }

    /// Scratch that one task may allocate and its parent free. It bypasses the reuse of `scratch()`.
    [[nodiscard]] Memory* shared_scratch() { return &shared_; }

    /// How many threads a job on this many rows deserves.
    [[nodiscard]] std::size_t threads_for(std::size_t rows) const {
        return threads_ == 1 ? 1 : std::clamp<std::size_t>(rows / tuning.thread_rows, 1, threads_);
    }

    /// Runs `task(worker, i)` for each `i` below `tasks`, which cover `rows` rows in all. Each worker is a context of
    /// its own, with one thread unless it works alone. After an exception no more tasks start.
    MULLION_NOINLINE void for_each_task(std::size_t tasks, std::size_t rows,
                                        FunctionRef<void(Context&, std::size_t)> task) {
        const std::size_t threads = std::min(tasks, threads_for(rows));
        if (threads > 1) return run_together_(*this, threads, tasks, task);
        for (std::size_t i = 0; i < tasks; ++i) task(*this, i);
    }

    /// Runs `task(worker, part)` on consecutive parts of `rows`, each `step` long but for the last.
    MULLION_NOINLINE void for_each_part(Interval rows, std::size_t step, FunctionRef<void(Context&, Interval)> task) {
        if (rows.size() <= step) {
            if (rows.size() > 0) task(*this, rows);
            return;
        }
        for_each_task(divide_up(rows.size(), step), rows.size(), [&](Context& worker, std::size_t i) {
            task(worker, {rows.first + i * step, std::min(rows.last, rows.first + (i + 1) * step)});
        });
    }

    /// Runs `task(worker, share)` on consecutive shares of `count` items, which cover `rows` rows in all. Neighbours
    /// share cache lines, so a thread takes many at once. The shares depend on the threads, so no result may.
    MULLION_NOINLINE void for_each_share(std::size_t count, std::size_t rows,
                                         FunctionRef<void(Context&, Interval)> task) {
        const std::size_t threads = threads_for(rows);
        if (threads == 1 && count > 0) return task(*this, {0, count});
        const std::size_t shares = std::min(count, 16 * threads);
        for_each_task(shares, rows, [&](Context& worker, std::size_t i) { task(worker, share_of(count, shares, i)); });
    }

    /// The most rows of a job that one task may take without keeping the other threads waiting.
    [[nodiscard]] std::size_t fair_share(std::size_t rows) const { return rows / (4 * threads_for(rows)); }

private:
    /// The caller's resource behind the call's lock.
    struct SharedMemory final : Memory {
        explicit SharedMemory(Context& owner) : context(owner) {}

        void* do_allocate(std::size_t bytes, std::size_t alignment) override {
            const std::lock_guard guard(*context.lock_);
            return detail::allocate(context.results_, bytes, alignment);
        }
        void do_deallocate(void* start, std::size_t bytes, std::size_t alignment) override {
            const std::lock_guard guard(*context.lock_);
            detail::deallocate(context.results_, start, bytes, alignment);
        }
        [[nodiscard]] bool do_is_equal(const Memory& other) const noexcept override { return this == &other; }

        Context& context;
    };

    using Task = FunctionRef<void(Context&, std::size_t)>;

    /// `lock` is the call's, in a worker, and null otherwise.
    MULLION_NOINLINE Context(const Tuning& thresholds, Memory* memory, std::mutex* lock)
        : tuning(thresholds), results_(memory), lock_(lock != nullptr ? lock : &own_lock_), scratch_(memory, lock) {}

    static std::size_t count_threads(int threads);
    static void run_together(Context& parent, std::size_t threads, std::size_t tasks, Task task);

    std::size_t threads_ = 1;
    const Executor* executor_ = nullptr;
    void (*run_together_)(Context&, std::size_t, std::size_t, Task) = nullptr;
    Memory* results_;
    std::mutex own_lock_;
    std::mutex* lock_;
    SharedMemory shared_{*this};
    Scratch scratch_;
};

}  // namespace mullion::detail
