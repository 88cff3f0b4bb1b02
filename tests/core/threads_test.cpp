// Threads and executors change how long a call takes, and nothing else.
#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <set>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "oracle/counting_resource.hpp"
#include "oracle/harness.hpp"

using namespace harness;

namespace {

constexpr std::size_t rows = 3000;

/// Floats whose sum depends on the order of adding them, in a skewed table.
struct Table {
    Table() {
        Random random{1};
        group =
            generate(rows, [&](std::int64_t) { return random.chance(70) ? "hot" : std::to_string(random.below(60)); });
        time = random.integers(rows, rows);
        x = random.with_nulls(generate(rows, [&](std::int64_t) { return random.fraction() / random.fraction(); }), 10);
    }

    auto spec() const { return ml::partition_by(group).order_by(time); }

    std::vector<std::string> group;
    std::vector<std::int64_t> time;
    Optionals<double> x;
};

const Table table;

std::vector<Values> report(const ml::Options& options) {
    const auto& x = table.x;
    const auto near = ml::range_between(ml::preceding(200), ml::following(9));
    const auto [running, moving, holed, spread, rank, before, middle, smooth] = ml::evaluate(
        options, table.spec(), ml::sum(x), ml::sum(x).over(near), ml::sum(x).over(near.exclude(ml::Exclude::ties)),
        ml::stddev_samp(x).over(ml::rows_between(ml::current_row, ml::unbounded_following)), ml::dense_rank(),
        ml::lag(table.group), ml::median(x).over(near), ml::ewma(x, 0.01));
    return {values_of(running),
            values_of(moving),
            values_of(holed),
            values_of(spread),
            values_of(rank),
            values_of(before),
            values_of(middle),
            values_of(smooth),
            values_of(ml::evaluate(options, ml::partition_by(table.group), ml::sum(x))),
            values_of(ml::evaluate(options, ml::order_by(ml::input_order), ml::sum(x))),
            values_of(ml::Partitioner{options, table.spec()}.order()),
            values_of(ml::Partitioner{options, ml::order_by(table.group)}.order()),
            values_of(ml::top_n(options, table.spec(), 3, ml::Ties::keep))};
}

void check_same_bits(const std::vector<Values>& got, const std::vector<Values>& want) {
    for (std::size_t column = 0; column < want.size(); ++column) {
        INFO("column " << column);
        CHECK_SILENT(difference(got[column], want[column], 0));
    }
}

/// A pool that gives each job a thread.
class Pool {
public:
    ~Pool() {
        for (std::thread& thread : threads_) thread.join();
    }

    ml::Options options(int threads) {
        return {.threads = threads, .executor = [this](std::function<void()> job) {
                    const std::lock_guard lock{mutex_};
                    threads_.emplace_back(std::move(job));
                }};
    }

    std::size_t jobs() const { return threads_.size(); }

private:
    std::mutex mutex_;
    std::vector<std::thread> threads_;
};

/// In place of `std::atomic::wait` and `std::latch`, which can miss a wake-up in libstdc++ 12 on Windows.
void spin_until(const std::function<bool()>& done) {
    while (!done()) std::this_thread::yield();
}

/// Holds the calling thread in `lift` until a worker has reached it too, and throws there.
struct ThrowsOnWorker {
    using State = double;
    std::thread::id caller;
    std::atomic<bool>* reached;

    State lift(double x) const {
        if (std::this_thread::get_id() == caller) {
            spin_until([this] { return reached->load(); });
            return x;
        }
        reached->store(true);
        throw std::domain_error{"from a worker"};
    }
    State combine(State a, State b) const { return a + b; }
    double finish(State state) const { return state; }
};

}  // namespace

TEST_CASE("Results have the same bits at any thread count", "[threads]") {
    for (const bool general : {false, true}) {
        ml::detail::Tuning tuning = scaled_tuning(64);
        tuning.arbitrary_frames = general;
        tuning.shortcuts = !general;
        const ScopedTuning scope{tuning};
        const auto alone = report({});
        for (const int threads : {2, 5, 0}) {
            INFO(threads << " threads, general algorithms " << general);
            check_same_bits(report({.threads = threads}), alone);
        }
    }
}

TEST_CASE("The caller's executor supplies the threads, whenever it gets round to the jobs", "[threads]") {
    const ScopedTuning scope{scaled_tuning(64)};
    const auto alone = report({});
    SECTION("promptly") {
        Pool pool;
        check_same_bits(report(pool.options(3)), alone);
        CHECK(pool.jobs() > 0);
    }
    SECTION("only after the call has returned") {
        std::vector<std::function<void()>> late;
        check_same_bits(
            report({.threads = 3, .executor = [&](std::function<void()> job) { late.push_back(std::move(job)); }}),
            alone);
        CHECK(!late.empty());
        for (const auto& job : late) job();
    }
    SECTION("never, when one thread is asked for") {
        Pool pool;
        check_same_bits(report(pool.options(1)), alone);
        CHECK(pool.jobs() == 0);
    }
}

TEST_CASE("Workers share one huge partition, and an exception in one reaches the caller", "[threads]") {
    const ScopedTuning scope{scaled_tuning(64)};
    for (const bool pooled : {false, true}) {
        oracle::CountingResource memory;
        {
            Pool pool;
            ml::Options options = pooled ? pool.options(2) : ml::Options{.threads = 2};
            options.memory = &memory;
            std::atomic<bool> reached{false};
            const auto function = ml::aggregate(ThrowsOnWorker{std::this_thread::get_id(), &reached}, table.x);
            CHECK_THROWS_AS(ml::evaluate(options, ml::order_by(table.time), function.over(ml::running)),
                            std::domain_error);
        }
        CHECK(memory.live == 0);
    }
}

TEST_CASE("A const Partitioner may be shared between threads", "[threads]") {
    const ml::Partitioner sorted{table.spec()};
    const auto read = [&] {
        const ScopedTuning scope{scaled_tuning(64)};
        const auto [total, rank] = ml::evaluate({.threads = 2}, sorted, ml::sum(table.x), ml::dense_rank());
        Values sizes;
        for (const auto part : sorted.partitions()) sizes.emplace_back(part.size());
        return std::vector<Values>{values_of(total), values_of(rank), values_of(sorted.order()), sizes};
    };
    std::vector<std::vector<Values>> answers(4);
    std::atomic<std::size_t> started{0};
    std::vector<std::thread> readers;
    readers.reserve(answers.size());
    for (auto& answer : answers) {
        readers.emplace_back([&] {
            ++started;
            spin_until([&] { return started == answers.size(); });
            answer = read();
        });
    }
    for (std::thread& reader : readers) reader.join();
    const auto alone = read();
    for (const auto& answer : answers) check_same_bits(answer, alone);
}

TEST_CASE("sort_in_place moves the same rows on any number of threads", "[threads]") {
    const ScopedTuning scope{scaled_tuning(50)};
    const auto sort = [](int threads) {
        Table copy = table;
        auto flag = Random{2}.draw<bool>(rows, {false, true});
        ml::sort_in_place({.threads = threads}, ml::partition_by(copy.group).order_by(copy.time), copy.x, flag);
        return std::vector<Values>{values_of(copy.group), values_of(copy.time), values_of(copy.x), values_of(flag)};
    };
    check_same_bits(sort(4), sort(1));
}

#if defined(__linux__) && !defined(MULLION_PORTABLE)
TEST_CASE("Every core means those that the calling thread may run on") {
    const ScopedTuning scope{scaled_tuning(1)};
    const ml::Options every_core{.threads = 0};
    cpu_set_t usual, one{};
    REQUIRE(sched_getaffinity(0, sizeof usual, &usual) == 0);
    CPU_SET(static_cast<std::size_t>(sched_getcpu()), &one);
    REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
    const std::size_t pinned = ml::detail::Context(every_core).threads_for(rows);
    REQUIRE(sched_setaffinity(0, sizeof usual, &usual) == 0);
    CHECK(pinned == 1);
    CHECK(ml::detail::Context(every_core).threads_for(rows) == static_cast<std::size_t>(CPU_COUNT(&usual)));
}
#endif
