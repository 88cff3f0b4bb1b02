// Where memory comes from, how much scratch a call takes, and what happens when it runs out.
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <memory_resource>
#include <new>
#include <string>
#include <vector>

#include "oracle/counting_resource.hpp"
#include "oracle/harness.hpp"

using namespace harness;

namespace {

std::atomic<std::size_t> heap_requests{0};

/// The most memory that `call` holds at once, less what its result keeps.
template <class Call>
double scratch_bytes(Call call) {
    oracle::CountingResource memory;
    const auto result = call(ml::Options{.memory = &memory});
    REQUIRE(memory.live > 0);
    return static_cast<double>(memory.peak - memory.live);
}

}  // namespace

// This program counts its own use of the heap.
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
    ++heap_requests;
    return std::malloc(bytes == 0 ? 1 : bytes);
}
void* operator new(std::size_t bytes) {
    if (void* memory = operator new(bytes, std::nothrow)) return memory;
    throw std::bad_alloc{};
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }

TEST_CASE("Fifty rows need no heap and no other thread when given a memory resource") {
    Random random{1};
    auto store = random.draw<std::string>(50, {"a store with a name too long to stay inline", "north", "south"});
    auto day = random.integers(50, 20);
    auto amount = random.with_nulls(random.quarters(50), 10);
    const auto spec = ml::partition_by(store).order_by(day);
    const auto week = ml::range_between(ml::preceding(7), ml::current_row);

    static std::array<std::byte, 1 << 18> arena;
    std::pmr::monotonic_buffer_resource memory{arena.data(), arena.size(), std::pmr::null_memory_resource()};
    int jobs = 0;
    const ml::Options own_threads{.threads = 4, .memory = &memory};
    const ml::Options pool{.threads = 4, .memory = &memory, .executor = [&](const std::function<void()>&) { ++jobs; }};
    oracle::CountingResource fallback;
    auto* const usual = std::pmr::set_default_resource(&fallback);

    const std::size_t before = heap_requests;
    for (const ml::Options* options : {&own_threads, &pool}) {
        static_cast<void>(ml::evaluate(*options, spec, ml::rank(), ml::lag(store), ml::sum(amount).over(week),
                                       ml::median(amount), ml::count(day).distinct()));
        static_cast<void>(ml::evaluate(*options, ml::partition_by(store), ml::sum(amount)));
        static_cast<void>(ml::top_n(*options, spec, 3, ml::Ties::keep));
        static_cast<void>(ml::Partitioner{*options, spec}.order());
        static_cast<void>(ml::sort_in_place(*options, spec, amount));
    }
    const std::size_t after = heap_requests;
    std::pmr::set_default_resource(usual);

    CHECK(before > 0);
    CHECK(after == before);
    CHECK(fallback.requests == 0);
    CHECK(jobs == 0);
}

TEST_CASE("Scratch memory stays within 24 bytes a row") {
    // Enough rows to dwarf the few megabytes that any call may take.
    constexpr std::size_t rows = 500'000;
    Random random{2};
    const auto time = random.integers(rows, 30'000'000);
    const auto amount = random.with_nulls(random.quarters(rows), 10);
    const auto user = random.integers(rows, rows / 100);
    const auto hot = generate(rows, [&](std::int64_t) { return random.chance(90) ? 0 : random.below(1000); });
    const auto per_row = [&](const auto& group, const auto& function) {
        return scratch_bytes([&](const ml::Options& options) {
                   return ml::evaluate(options, ml::partition_by(group).order_by(time), function);
               }) /
               rows;
    };
    const auto week = ml::sum(amount).over(ml::range_between(ml::preceding(600'000), ml::current_row));
    CHECK(per_row(user, ml::row_number()) <= 8);
    CHECK(per_row(user, ml::avg(amount).over(ml::rows_between(ml::preceding(99), ml::current_row))) <= 16);
    CHECK(per_row(user, week) <= 16);
    CHECK(per_row(hot, week) <= 24);
    CHECK(per_row(hot, ml::sum(amount).over(ml::running)) <= 24);

    const auto score = generate(rows, [&](std::int64_t) { return static_cast<std::int64_t>(random.bits()); });
    oracle::CountingResource memory;
    const ml::Partitioner sorted{ml::Options{.memory = &memory}, ml::order_by(score)};
    CHECK(memory.peak <= 24 * rows);
}

TEST_CASE("Scratch memory stays within 24 bytes a row when the sort carries values along") {
    constexpr std::size_t rows = 2'500'000;
    Random random{5};
    const auto amount = random.quarters(rows);
    const auto even = random.integers(rows, 30'000'000);
    const auto crowded = generate(
        rows, [&](std::int64_t row) { return even[static_cast<std::size_t>(row)] << (row % 20 == 0 ? 35 : 0); });
    const auto week = ml::sum(amount).over(ml::range_between(ml::preceding(6000), ml::current_row));
    for (const auto* time : {&even, &crowded}) {
        CHECK(scratch_bytes([&](const ml::Options& options) {
                  return ml::evaluate(options, ml::order_by(*time), week);
              }) <= 24 * rows);
    }
}

TEST_CASE("More threads do not multiply the memory of a running distinct aggregate") {
    const ScopedTuning scope{scaled_tuning(256)};
    const auto x = Random{6}.magnitudes(8000);
    const auto measure = [&](int threads) {
        return scratch_bytes([&](ml::Options options) {
            options.threads = threads;
            return ml::evaluate(options, ml::order_by(ml::input_order), ml::sum(x).distinct().over(ml::running));
        });
    };
    CHECK(measure(16) <= 1.3 * measure(1));
}

#ifdef __linux__
TEST_CASE("A caller's memory is not advised to take huge pages") {
    constexpr std::size_t rows = 800'000;
    std::vector<std::byte> arena(40 * rows);
    std::pmr::monotonic_buffer_resource memory{arena.data(), arena.size(), std::pmr::null_memory_resource()};
    const auto advised_ranges = [] {
        std::ifstream mappings{"/proc/self/smaps"};
        std::size_t count = 0;
        for (std::string line; std::getline(mappings, line);)
            count += line.starts_with("VmFlags:") && line.find(" hg") != std::string::npos ? 1U : 0U;
        return count;
    };
    const std::vector<double> x(rows, 1);
    const std::size_t before = advised_ranges();
    const auto total = ml::evaluate({.memory = &memory}, ml::order_by(ml::input_order), ml::sum(x).over(ml::running));
    CHECK(total[rows - 1] == double{rows});
    CHECK(advised_ranges() == before);
}
#endif

#ifdef MULLION_HUGE_PAGES
TEST_CASE("A large buffer on the default heap starts on a huge page") {
    using ml::detail::huge_page;
    const ml::detail::Buffer<char> buffer(2 * huge_page + 1, 'x', std::pmr::new_delete_resource());
    CHECK(reinterpret_cast<std::uintptr_t>(buffer.data()) % huge_page == 0);
    CHECK(buffer[2 * huge_page] == 'x');
}
#endif

TEST_CASE("A bounded frame on rows already in order takes scratch that does not grow with them") {
    const ScopedTuning scope{scaled_tuning(256)};
    const auto measure = [](std::size_t rows) {
        const auto time = row_ids(rows);
        const auto x = Random{3}.quarters(rows);
        return scratch_bytes([&](const ml::Options& options) {
            return ml::evaluate(options, ml::order_by(time),
                                ml::max(x).over(ml::rows_between(ml::preceding(99), ml::current_row)),
                                ml::sum(x).over(ml::range_between(ml::preceding(50), ml::following(50))));
        });
    };
    CHECK(measure(120'000) <= measure(12'000) + 1024);
}

TEST_CASE("One long text value is kept once, however many rows give it") {
    constexpr std::size_t rows = 2000, length = 1'000'000;
    std::vector<std::string> text(rows, "a");
    text[3] = std::string(length, 'z');
    oracle::CountingResource memory;
    memory.refuse = 200;
    const std::size_t before = heap_requests;
    const auto longest = ml::evaluate({.memory = &memory}, ml::order_by(ml::input_order), ml::max(text));
    CHECK(heap_requests - before < 200);
    CHECK(memory.peak < 3 * length);
    CHECK((longest[2] == "a" && longest[3] == text[3] && longest[rows - 1] == text[3]));
}

TEST_CASE("Running out of memory at any allocation raises bad_alloc and leaks nothing") {
    Random random{4};
    const auto store = random.draw<std::string>(24, {"north", "south"});
    const auto day = random.integers(24, 20);
    const auto amount = random.with_nulls(random.quarters(24), 10);
    const auto spec = ml::partition_by(store).order_by(day);
    const auto week = ml::range_between(ml::preceding(7), ml::current_row);
    CHECK_SILENT(under_each_setup([&](ml::Options options) -> std::string {
        for (std::size_t refused = 0;; ++refused) {
            oracle::CountingResource memory;
            memory.refuse = refused;
            options.memory = &memory;
            try {
                static_cast<void>(ml::evaluate(options, spec, ml::rank(), ml::lag(store), ml::sum(amount).over(week),
                                               ml::median(amount), ml::count(day).distinct()));
                static_cast<void>(ml::top_n(options, spec, 3, ml::Ties::keep));
                return refused > 0 && memory.requests == refused && memory.live == 0 ? "" : "the counts do not add up";
            } catch (const std::bad_alloc&) {
                if (memory.live != 0) return "memory is still held";
            }
        }
    }));
}
