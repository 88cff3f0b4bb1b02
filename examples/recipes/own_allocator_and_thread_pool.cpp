// How do I keep mullion to my program's own memory and threads?
//
// In SQL:
//     sum(units) over (partition by machine order by tick) as made where machine = 0
#include <mullion/show.hpp>

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <iostream>
#include <memory_resource>
#include <mutex>
#include <queue>
#include <thread>
#include <utility>
#include <vector>

namespace ml = mullion;
using ml::named;

/// Stands for the pool that your program already has.
class Pool {
public:
    explicit Pool(int threads) {
        for (int i = 0; i < threads; ++i) workers_.emplace_back([this] { work(); });
    }
    ~Pool() {
        for (std::size_t i = 0; i < workers_.size(); ++i) post(nullptr);  // An empty job ends a worker.
        for (std::thread& worker : workers_) worker.join();
    }

    void post(std::function<void()> job) {
        const std::lock_guard lock(mutex_);
        jobs_.push(std::move(job));
        posted_.notify_one();
    }

private:
    void work() {
        while (const auto job = next_job()) job();
    }
    std::function<void()> next_job() {
        std::unique_lock lock(mutex_);
        posted_.wait(lock, [this] { return !jobs_.empty(); });
        auto job = std::move(jobs_.front());
        jobs_.pop();
        return job;
    }

    std::mutex mutex_;
    std::condition_variable posted_;
    std::queue<std::function<void()>> jobs_;
    std::vector<std::thread> workers_;
};

int main() {
    std::vector<int> tick;
    std::vector<int> machine;
    std::vector<int> units;
    for (int i = 0; i < 200'000; ++i) {
        tick.push_back(i);
        machine.push_back(i % 3);
        units.push_back(1 + i % 7);
    }
    std::cout << ml::show({.max_rows = 7}, named("tick", tick), named("machine", machine), named("units", units));

    // Results and scratch come from the arena, so it must outlive the results. It need not be thread-safe.
    std::pmr::monotonic_buffer_resource arena;
    Pool pool(3);
    const ml::Options options{
        .threads = 4,  // The calling thread and three of the pool's.
        .memory = &arena,
        .executor = [&pool](std::function<void()> job) { pool.post(std::move(job)); },
    };
    const auto made = ml::evaluate(options, ml::partition_by(machine).order_by(tick), ml::sum(units).over(ml::running));

    const std::vector rows{0, 3, 6, 199'997, 199'998, 199'999};
    std::cout << "\nThe units each machine has made, for a few rows\n"
              << ml::show({.rows = rows}, named("tick", tick), named("machine", machine), named("made", made));
}
