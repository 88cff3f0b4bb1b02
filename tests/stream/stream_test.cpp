// A stream as an object: order, forgetting, copies, exceptions, and what a push costs in combinations and memory.
#include <chrono>
#include <cstdint>
#include <memory>
#include <new>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "oracle/counting_resource.hpp"
#include "stream/replay.hpp"

using namespace replay;

namespace {

struct Trade {
    std::string symbol;
    std::int64_t time = 0;
    double price = 0;
    std::optional<double> average = {};
};

constexpr auto price = &Trade::price;
const auto by_symbol = ml::partition_by(&Trade::symbol).order_by(&Trade::time);
const ml::Query totals{by_symbol, ml::sum(price).over(ml::running)};
const ml::Query features{by_symbol, ml::lag(price), ml::sum(price).over(ml::running),
                         ml::avg(price).over(ml::trailing_rows(20)), ml::max(price).over(ml::trailing_range(60))};

/// A sum that counts its combinations, and throws at a negative value.
struct Watched {
    using State = double;
    std::size_t* combinations;

    State lift(double value) const {
        if (value < 0) throw std::domain_error{"negative"};
        return value;
    }
    State combine(State a, State b) const {
        ++*combinations;
        return a + b;
    }
    double finish(State sum) const { return sum; }
};

struct Best {
    std::string symbol;
    double price;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(symbol, price);
    }
};

auto watching(std::size_t& combinations, std::int64_t width) {
    return ml::Query{by_symbol, ml::aggregate(Watched{&combinations}, price).over(ml::trailing_range(width))};
}

}  // namespace

TEST_CASE("A row out of order is refused, and changes nothing") {
    ml::Stream live{totals};
    static_assert(std::is_same_v<decltype(live.push(Trade{})), std::optional<double>>);
    CHECK(live.push({"a", 5, 1}) == 1);
    CHECK(live.push({"b", 1, 10}) == 10);
    CHECK(live.accepts({"a", 5, 0}));
    CHECK(!live.accepts({"a", 4, 0}));
    CHECK_ERROR(live.push({"a", 4, 100}), out_of_order, "accepts()");

    const std::vector<Trade> range{{"a", 9, 100}, {"c", 1, 100}, {"b", 7, 100}, {"b", 6, 100}};
    CHECK_ERROR(live.push_all(range), out_of_order, "row 3");
    CHECK(live.partition_count() == 2);
    CHECK(live.push({"a", 5, 2}) == 3);
    CHECK(live.push({"b", 2, 20}) == 30);
}

TEST_CASE("A number that a key's type cannot hold forgets nothing") {
    struct Reading {
        std::optional<std::uint8_t> sensor;
        std::uint32_t time;
    };
    ml::Stream live{ml::Query{ml::partition_by(&Reading::sensor).order_by(&Reading::time), ml::row_number()}};
    live.push({1, 7});
    live.push({std::nullopt, 7});
    CHECK_ERROR(live.forget(257), invalid_argument, "257");
    CHECK_ERROR(live.forget_before(-1), invalid_argument, "-1");
    CHECK_ERROR(live.forget(std::optional{257}), invalid_argument, "257");
    CHECK(live.forget(std::optional{1}) == 1);
    CHECK(live.forget(std::nullopt) == 1);

    using Short = std::chrono::duration<std::int16_t>;
    const auto since = ml::field([](const Reading& reading) { return Short{static_cast<std::int16_t>(reading.time)}; });
    ml::Stream timed{ml::Query{ml::order_by(since), ml::row_number()}};
    timed.push({1, 70});
    CHECK_ERROR(timed.forget_before(std::chrono::hours{10}), invalid_argument, "10");
    CHECK(timed.forget_before(std::chrono::minutes{1}) == 0);
    CHECK(timed.forget_before(std::chrono::minutes{2}) == 1);
}

TEST_CASE("A forgotten partition starts anew, and the others are untouched") {
    ml::Stream live{totals};
    for (int i = 0; i < 500; ++i) live.push({std::to_string(i), i, 1});
    CHECK(live.forget("499") == 1);
    CHECK(live.forget(std::string{"499"}) == 0);
    CHECK(live.forget_before(300) == 300);
    CHECK(live.partition_count() == 199);
    Values got, want;
    for (int i = 0; i < 500; ++i) {
        got.emplace_back(live.push({std::to_string(i), 500, 1}));
        want.emplace_back(i >= 300 && i < 499 ? 2.0 : 1.0);
    }
    CHECK_SILENT(difference(got, want));
    live.clear();
    CHECK(live.partition_count() == 0);
    CHECK(live.push({"7", 0, 1}) == 1);
}

TEST_CASE("A copy of a stream is a snapshot, even with a lambda that captures") {
    const auto scaled_by = [](double factor) {
        const auto scaled = ml::field([factor](const Trade& trade) { return factor * trade.price; });
        return ml::Query{by_symbol, ml::sum(scaled).over(ml::running)};
    };
    const auto query = scaled_by(2);
    ml::Stream<decltype(query)> live{query}, saved{scaled_by(100)};
    live.push({"a", 1, 1});
    saved = live;
    CHECK(live.push({"a", 9, 10}) == 22);
    CHECK(saved.push({"a", 2, 2}) == 6);
}

TEST_CASE("One stream's .into() feeds the next") {
    const auto average = ml::avg(price).over(ml::trailing_rows(2)).into(&Trade::average);
    ml::Stream first{ml::Query{by_symbol, average}};
    ml::Stream second{ml::Query{by_symbol, ml::lag(&Trade::average)}};
    std::vector<Trade> trades{{"a", 1, 1}, {"a", 2, 3}};
    static_assert(std::is_void_v<decltype(first.push_all(trades))>);
    first.push_all(trades);
    second.push_all(trades);
    Trade next{"a", 3, 7};
    first.push(next);
    CHECK(next.average == 5);
    CHECK(second.push(next) == 2);
    CHECK_ERROR(ml::Stream(ml::Query(by_symbol, average, ml::lag(&Trade::average))), invalid_argument, "overlaps");
    const auto known_before = ml::lag(ml::nan_as_null(&Trade::average));
    CHECK_ERROR(ml::Stream(ml::Query(by_symbol, average, known_before)), invalid_argument, "overlaps");
}

TEST_CASE("What needs a later row, though its type does not show it, is refused with the way out") {
    const auto peers = ml::range_between(ml::preceding(1), ml::current_row);
    CHECK_ERROR(ml::Stream(ml::Query(by_symbol, ml::count().over(peers))), unsupported, "this_row");
    CHECK_ERROR(ml::Stream(ml::Query(by_symbol, ml::lead(price))), unsupported, "lead", "use lag");
    CHECK_ERROR(ml::Stream(ml::Query(by_symbol, ml::lag(price, -1))), unsupported, "later row");
    CHECK_ERROR(ml::Stream(ml::Query(ml::order_by(ml::desc(ml::input_order)), ml::row_number())), unsupported, "desc");

    const auto earlier = ml::range_between(ml::preceding(2), ml::preceding(1));
    ml::Stream live{ml::Query{ml::order_by(&Trade::average), ml::count().over(earlier)}};
    CHECK_ERROR(live.push(Trade{}), unsupported, "null");
}

TEST_CASE("After an aggregate throws, its partition refuses rows until it is forgotten") {
    std::size_t combinations = 0;
    ml::Stream live{watching(combinations, 10)};
    for (const char* symbol : {"a", "b", "c", "d"}) live.push({symbol, 1, 1});
    CHECK_THROWS_AS(live.push({"a", 2, -1}), std::domain_error);
    CHECK(!live.accepts({"a", 3, 1}));
    CHECK_ERROR(live.push({"a", 3, 1}), invalid_argument, "forget()");
    CHECK(live.forget("a") == 1);
    CHECK(live.push({"a", 0, 5}) == 5);

    CHECK_THROWS_AS(live.push_all(std::vector<Trade>{{"b", 2, -1}, {"c", 2, 1}}), std::domain_error);
    CHECK(!live.accepts({"c", 3, 1}));
    CHECK(live.push({"d", 2, 1}) == 2);
}

TEST_CASE("A stream whose allocation fails gives no wrong answer, and leaks nothing") {
    const auto others = ml::trailing_rows(6).exclude(ml::Exclude::ties);
    const ml::Query query{by_symbol, ml::median(price).over(others), ml::sum(price).over(others)};
    std::vector<Trade> feed;
    feed.reserve(40);
    for (int i = 0; i < 40; ++i)
        feed.push_back({std::string(20, static_cast<char>('a' + i % 5)), i / 8, i * 7 % 11 + 0.5});
    for (std::size_t refused = 0, requests = 1; refused < requests; ++refused) {
        oracle::CountingResource memory;
        memory.refuse = refused;
        try {
            ml::Stream live{{.memory = &memory}, query};
            ml::Stream plain{query};
            for (const Trade& trade : feed) {
                try {
                    if (trade.time == 3) live = ml::Stream{live};
                    if (!live.accepts(trade)) continue;
                    if (trade.time % 2 == 0) {
                        const auto got = live.push(trade);
                        if (got != plain.push(trade)) FAIL("a wrong answer after request " << refused);
                    } else {
                        const auto got = live.push_all(std::span{&trade, 1});
                        if (got != plain.push_all(std::span{&trade, 1}))
                            FAIL("wrong columns after request " << refused);
                    }
                } catch (const std::bad_alloc&) {
                    continue;
                }
            }
        } catch (const std::bad_alloc&) {
            CHECK(memory.requests == refused + 1);  // The constructor's.
        }
        requests = std::max(memory.requests + 1, requests);
        CHECK(memory.live == 0);
    }
}

TEST_CASE("A push combines a constant number of times for each row that joins or leaves") {
    for (const std::int64_t width : {1, 20, 5000}) {
        std::size_t combinations = 0;
        ml::Stream live{watching(combinations, width)};
        Random random{1};
        std::vector<std::int64_t> times;
        std::size_t oldest = 0;
        for (std::int64_t now = 0; now < 4 * width + 100;
             now += random.chance(1) ? random.below(50) : random.below(2)) {
            times.push_back(now);
            combinations = 0;
            const std::size_t before = oldest;
            while (times[oldest] <= now - width) ++oldest;
            const auto sum = live.push({"a", now, 1});
            if (sum != static_cast<double>(times.size() - oldest) || combinations > 4 + 2 * (oldest - before))
                FAIL(combinations << " combinations for a sum of " << *sum << " at width " << width);
        }
        CHECK(oldest > 0);
    }
}

TEST_CASE("No value that has left a stream's frame leaves a trace") {
    const ml::Query query{by_symbol.frame(ml::trailing_rows(9)), ml::stddev_samp(price), ml::sum(price).distinct()};
    ml::Stream live{query};
    Random random{2};
    for (int i = 0; i < 60; ++i) {
        const double value = random.fraction();
        const auto calm = live.push({"calm", i, value});
        const auto wild =
            live.push({"wild", i, i < 20 ? random.one_of<double>({1e40, inf, not_a_number, 0.1}) : value});
        if (i >= 28) CHECK(wild == calm);
    }
}

TEST_CASE("A stream's memory is small, steady, its own resource's, and used again") {
    oracle::CountingResource memory;
    std::pmr::memory_resource* const before = std::pmr::set_default_resource(std::pmr::null_memory_resource());
    const std::shared_ptr<void> restore{nullptr, [=](void*) { std::pmr::set_default_resource(before); }};
    ml::Stream live{{.memory = &memory}, features};
    const std::size_t empty = memory.live;
    std::size_t most = 0;
    for (std::size_t keys = 1; keys <= 4000; ++keys) {
        live.push({std::to_string(keys), 0, 1});
        if (keys >= 100) most = std::max(most, (memory.live - empty) / keys);
    }
    CHECK(most < 300);

    const std::size_t full = memory.live;
    live.forget_before(1);
    for (int key = 0; key < 4000; ++key) live.push({"x" + std::to_string(key), 0, 1});
    CHECK(memory.live == full);

    ml::Stream tallies{{.memory = &memory},
                       ml::Query{by_symbol.frame(ml::trailing_rows(9)), ml::median(price), ml::max(&Trade::symbol)}};
    std::size_t requests = 0;
    for (int i = 0; i < 3000; ++i) {
        if (i == 1000) requests = memory.requests;
        const Trade trade{"s" + std::to_string(i % 3), i, i * 0.5};
        live.push(trade);
        tallies.push(trade);
    }
    CHECK(memory.requests == requests);
}

TEST_CASE("A running state that is given text holds no other") {
    const auto better = [](const Best& best, const std::string& symbol, double now) {
        return now > best.price ? Best{symbol, now} : best;
    };
    oracle::CountingResource memory;
    ml::Stream live{{.memory = &memory},
                    ml::Query{ml::order_by(ml::input_order), ml::scan(Best{}, better, &Trade::symbol, price)}};
    for (int i = 1; i < 2000; ++i) live.push({std::string(30, 'x') + std::to_string(i), 0, i < 100 ? i : 0.0});
    CHECK(live.push(Trade{}).symbol == std::string(30, 'x') + "99");
    CHECK(memory.peak < 2000);
}
