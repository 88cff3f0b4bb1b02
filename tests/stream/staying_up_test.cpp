// A stream that runs for long: its table as keys come and go, its memory after a burst, and counts past 2^31.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory_resource>
#include <new>
#include <set>
#include <string>
#include <vector>

#include "oracle/counting_resource.hpp"
#include "stream/forge.hpp"
#include "stream/replay.hpp"

using namespace replay;

namespace {

struct Visit {
    std::int64_t user;
    std::int64_t time;
    double spend = 1;
};

const auto by_user = ml::partition_by(&Visit::user).order_by(&Visit::time);
const ml::Query visits{by_user, ml::row_number()};

}  // namespace

TEST_CASE("A stream finds each key as its table grows and shrinks, and gives the memory back") {
    oracle::CountingResource memory, fresh_memory;
    ml::Stream live{{.memory = &memory}, visits};
    ml::Stream fresh{{.memory = &fresh_memory}, visits};
    constexpr std::int64_t keys = 6000;
    std::int64_t wrong = 0;
    for (std::int64_t round = 1; round <= 2; ++round) {
        for (std::int64_t key = 0; key < keys; ++key) wrong += live.push({key * 46'368, key}) != round;
    }
    CHECK(live.forget_before(keys - 1000) == keys - 1000);
    for (std::int64_t key = 0; key < keys - 10; ++key)
        wrong += (live.forget(key * 46'368) == 1) != (key >= keys - 1000);
    for (std::int64_t key = keys - 10; key < keys; ++key)
        wrong += live.push({key * 46'368, key}) != 2 + fresh.push({key, key});
    CHECK(wrong == 0);
    CHECK(memory.live < 2 * fresh_memory.live);
}

TEST_CASE("Expiry on a budget gives each partition of each window its turn, though new keys keep coming") {
    const auto by_spend = ml::partition_by(&Visit::spend).order_by(&Visit::time);
    ml::Stream live{ml::Query{by_user, ml::row_number(), ml::row_number().over(by_spend)}};
    for (int i = 0; i < 100; ++i) live.push({i, i % 2, i * 1.0});
    CHECK(live.forget_before(1, 0) == 0);
    CHECK(live.forget_before(0, 1'000'000) == 0);
    std::size_t dropped = 0, most = 0;
    for (int call = 0; call < 20; ++call) {
        const std::size_t now = live.forget_before(1, 10);
        dropped += now;
        most = std::max(most, now);
        live.forget_before(0);
    }
    CHECK(dropped == 100);
    CHECK(most == 5);

    dropped = 0;
    for (int i = 100; i < 1300; ++i) {
        live.push({i, 9, i * 1.0});
        if (i % 4 == 0) dropped += live.forget_before(2, 3);
    }
    CHECK(dropped == 100);
}

TEST_CASE("A stream gives back the memory of a burst") {
    const ml::Query query{by_user.frame(ml::trailing_range(10)), ml::avg(&Visit::spend), ml::max(&Visit::spend),
                          ml::median(&Visit::spend),
                          ml::count().over(ml::trailing_range(10).exclude(ml::Exclude::group))};
    oracle::CountingResource memory, fresh_memory;
    ml::Stream live{{.memory = &memory}, query};
    ml::Stream fresh{{.memory = &fresh_memory}, query};
    const std::size_t empty = memory.live;
    for (int i = 0; i < 3000; ++i) live.push({1, i / 1000, -1.0 * i});
    static_cast<void>(live.peek({1, 2}));
    for (int i = 0; i < 3; ++i) CHECK(live.push({1, 100, 1.0 * i}) == fresh.push({1, 100, 1.0 * i}));
    CHECK(memory.live - empty < 4 * (fresh_memory.live - empty));
}

TEST_CASE("A running mean or count goes on past 2^31 rows") {
    using namespace std::chrono;
    const auto moment = ml::field([](const Visit& visit) { return sys_seconds{seconds{visit.time}}; });
    ml::Stream live{ml::Query{by_user.frame(ml::running), ml::avg(&Visit::user), ml::avg(moment),
                              ml::count_if(ml::col(&Visit::spend) > 0)}};
    constexpr std::int64_t rows = (std::int64_t{1} << 33) - 1;
    restore(live, forge::with_state(saved(live), rows, 1, 3, -8, rows, rows, 5 * (rows + 1) - 3, rows,
                                    (rows + 1) / -4 * 33 + 8, rows, rows));
    CHECK(live.push({3, -8}) == std::tuple(5.0, sys_time<microseconds>{-8250ms}, rows + 1));
}

TEST_CASE("A push that throws as it makes its result does not count the row twice") {
    /// Moving one throws when the fuse has burnt down.
    struct Brittle {
        int* fuse = nullptr;

        Brittle() = default;
        explicit Brittle(int* its) : fuse(its) {}
        Brittle(const Brittle& other) : fuse(other.fuse) {
            if (fuse != nullptr && --*fuse == 0) throw std::bad_alloc{};
        }
        Brittle& operator=(const Brittle&) = default;
        ~Brittle() = default;
    };
    int fuse = 0;
    const auto brittle = ml::map([&fuse](std::int64_t /*number*/) { return Brittle{&fuse}; }, ml::row_number());
    for (int length = 1, threw = 1; threw == length; ++length) {
        ml::Stream live{ml::Query{by_user, brittle}};
        fuse = length;
        try {
            [[maybe_unused]] const Brittle made = live.push({1, 1});
            CHECK(length > 1);
        } catch (const std::bad_alloc&) {
            ++threw;
            CHECK(!live.accepts({1, 1}));
        }
    }
}

TEST_CASE("A stream that was moved from is empty") {
    ml::Stream live{visits};
    live.push({1, 1});
    ml::Stream other = std::move(live);
    CHECK(other.push({1, 1}) == 2);
    CHECK(live.push({1, 0}) == 1);  // NOLINT(bugprone-use-after-move)
}
