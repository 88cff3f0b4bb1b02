// Formulas in a stream: operators, shared calls, several windows, and calls chosen at run time.
#include <chrono>
#include <cstdint>
#include <mullion/any_call.hpp>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "oracle/counting_resource.hpp"
#include "stream/replay.hpp"
#include "support/differenced.hpp"

using namespace replay;
using namespace std::chrono_literals;

namespace {

struct Timed {
    std::chrono::sys_seconds time;
    std::int32_t merchant;
};

struct Numbered {
    std::string card;
};

struct Payment : Numbered, Timed {
    std::int64_t cents;
    std::int64_t total = 0;
};

Payment payment(const char* card, std::int32_t merchant, int second, std::int64_t cents) {
    return {{card}, {std::chrono::sys_seconds{std::chrono::seconds{second}}, merchant}, cents};
}

std::vector<Payment> payments(int count) {
    Random random{7};
    std::vector<Payment> all;
    for (int second = 0; std::ssize(all) < count; second += static_cast<int>(random.below(3))) {
        all.push_back(payment(random.one_of<const char*>({"a", "b", "a card with a long name"}),
                              static_cast<std::int32_t>(random.below(4)), second, random.below(100) - 20));
    }
    return all;
}

const auto cents = ml::col(&Payment::cents);
const auto by_card = ml::partition_by(&Payment::card).order_by(&Payment::time);
const auto by_merchant = ml::partition_by(&Timed::merchant).order_by(&Timed::time);
const ml::Query both{by_card, ml::sum(cents).over(ml::running), ml::count().over(by_merchant, ml::running)};

using Feature = ml::AnyCall<Payment, double>;
using Features = ml::Query<std::vector<Feature>>;

}  // namespace

TEST_CASE("A stream's operators, windows and keys are those of evaluate") {
    const auto huge = cents * highest;
    const auto by_sign = ml::partition_by(cents > 0).order_by(ml::col(&Payment::time) + 1s);
    const auto usual = ml::avg(cents).over(by_card, ml::trailing_rows(5));
    CHECK_SILENT(departure(ml::Query{cents / usual, ml::max(ml::abs(usual)).over(by_merchant, ml::trailing_range(9s)),
                                     ml::if_else(cents == 1, huge, ml::lag(cents).over(by_sign)),
                                     ml::max(huge).filter(cents == 0 || cents == -1).over(by_card, ml::running),
                                     ml::lag(ml::col(&Payment::card) + "!").over(by_merchant)},
                           payments(200)));
}

TEST_CASE("A stream owns the text of an arm that may fail, and of a choice between lists") {
    const auto view = ml::field([](const Payment& row) { return std::string_view{row.card}; });
    const auto fleeting = ml::field([](const Payment& row) { return row.card + std::string(30, '!'); });
    const auto named = ml::coalesce(ml::if_else(cents * cents > 900, view, std::nullopt), fleeting);
    const auto recent = ml::collect_list(view).over(ml::trailing_rows(2));
    CHECK_SILENT(
        departure(ml::Query{by_card, ml::if_else(cents > 0, named, view), ml::if_else(cents > 0, recent, std::nullopt)},
                  payments(40)));
}

TEST_CASE("A stream computes and stores each distinct call once") {
    int calls = 0;
    const auto counted = ml::map([&calls](std::int64_t value) { return ++calls, value; }, cents);
    const ml::Query deep{by_card, differenced<8>(counted), counted};
    const std::vector<Payment> feed = payments(60);
    CHECK_SILENT(departure(deep, feed));

    oracle::CountingResource memory;
    ml::Stream live{{.memory = &memory}, deep};
    const std::size_t empty = memory.live;
    calls = 0;
    for (const Payment& each : feed) live.push(each);
    CHECK(calls == 60);
    CHECK(memory.live - empty < live.partition_count() * 8 * 100);
}

TEST_CASE("A row is taken by all of a stream's windows or by none") {
    ml::Stream live{both};
    live.push(payment("a", 1, 5, 10));
    const std::string before = saved(live);
    for (const Payment& late : {payment("new", 1, 4, 1), payment("a", 2, 4, 1)}) {
        CHECK(!live.accepts(late));
        CHECK_ERROR(live.push(late), out_of_order, "out of order");
        CHECK_ERROR(live.peek(late), out_of_order, "out of order");
        CHECK_ERROR(live.push_all(std::vector{payment("b", 3, 9, 1), payment("a", 1, 6, 1), late}), out_of_order,
                    "row 2");
    }
    CHECK(saved(live) == before);
    CHECK(live.push(payment("b", 2, 1, 1)) == std::tuple(1, 1));
    CHECK(live.partition_count() == 4);
    CHECK(live.forget("a") == 1);
    CHECK(live.push(payment("a", 1, 6, 1)) == std::tuple(1, 2));
    CHECK(live.forget_before(payment("", 0, 6, 0).time) == 2);

    live.push(payment("c", 5, 9, highest));
    CHECK_ERROR(live.peek(payment("c", 6, 9, 1)), overflow, "sum");
    CHECK(live.accepts(payment("c", 6, 9, 1)));
    CHECK_ERROR(live.push(payment("c", 6, 9, 1)), overflow, "sum");
    restore(live, saved(live));
    CHECK(!live.accepts(payment("c", 7, 9, 1)));
    CHECK(!live.accepts(payment("d", 6, 9, 1)));
    CHECK(ml::Stream{live}.accepts(payment("d", 5, 9, 1)));
}

TEST_CASE("Windows with the same keys and order are one") {
    const auto pair = ml::partition_by(&Payment::card, &Payment::merchant).order_by(&Payment::time);
    const auto reversed = ml::partition_by(&Payment::merchant, &Payment::card).order_by(&Payment::time);
    ml::Stream live{ml::Query{pair, ml::row_number().over(reversed), Feature{ml::row_number().over(pair)}}};
    live.push(payment("a", 1, 0, 0));
    CHECK(live.partition_count() == 1);
}

TEST_CASE("An AnyCall may be a key and a result, and is computed once") {
    int calls = 0;
    const Feature size = ml::map([&calls](std::int64_t value) { return ++calls, value / 10; }, cents);
    ml::Stream live{Features{{size, ml::row_number().over(ml::partition_by(size).order_by(&Payment::time))}}};
    live.push(payment("a", 1, 0, 31));
    CHECK(live.push(payment("b", 2, 1, 39)) == std::vector<std::optional<double>>{3.0, 2.0});
    CHECK(calls == 2);
}

TEST_CASE("A stream answers calls that are chosen at run time") {
    const ml::AnyCall<Timed, std::int64_t> visits = ml::row_number().over(by_merchant);
    const ml::AnyCall<Payment, std::int64_t> huge = cents * highest;
    std::vector<Feature> features{visits, ml::if_else(cents == 1, huge, visits)};
    for (const int width : {2, 7, 2}) features.emplace_back(ml::avg(cents).over(by_card, ml::trailing_rows(width)));
    Feature deep = cents;
    for (int depth = 0; depth < 100; ++depth) deep = deep - ml::lag(deep).over(by_card);
    features.push_back(deep);

    const std::vector<Payment> feed = payments(400);
    const Features query{features};
    const std::vector<ml::NullableColumn<double>> want = ml::evaluate(query, feed);
    CHECK(want.back()[399].has_value());
    ml::Stream<Features> live{query};
    const std::vector<ml::NullableColumn<double>> first = live.push_all(std::span{feed}.first(200));
    restore(live, saved(live));
    std::vector<Values> got;
    got.reserve(first.size());
    for (const auto& column : first) got.push_back(values_of(column));
    for (const Payment& each : std::span{feed}.subspan(200)) {
        const std::vector<std::optional<double>> answers = live.push(each);
        for (std::size_t i = 0; i < answers.size(); ++i) got[i].emplace_back(answers[i]);
    }
    for (std::size_t i = 0; i < want.size(); ++i) CHECK_SILENT(difference(got[i], values_of(want[i])));

    CHECK_ERROR(live.forget_before(5), unsupported, "first order key's type");
    CHECK_ERROR(live.forget_before(feed.back().time + 1ms), unsupported, "floor");
    CHECK(live.forget_before(std::chrono::sys_days{}) == 0);
    CHECK(live.forget_before(std::chrono::sys_days{} + 24h) == 7);
}

TEST_CASE("What would not compile written out is an error from an AnyCall") {
    const auto stream = [](const Feature& feature) { return ml::Stream{Features{{feature}}}; };
    CHECK_ERROR(stream(ml::sum(cents).over(by_card)), unsupported, "default frame");
    CHECK_ERROR(stream(ml::count().over(ml::whole_table())), unsupported, "ordered window");
    const Feature place = ml::row_number().over(by_card);
    CHECK_ERROR(stream(ml::row_number().over(ml::order_by(place))), unsupported, "no key may hold a window function");

    struct Opaque {
        double total;
    };
    const auto add = [](Opaque so_far, std::int64_t value) {
        return Opaque{so_far.total + static_cast<double>(value)};
    };
    auto opaque = stream(ml::map([](Opaque all) { return all.total; }, ml::scan(Opaque{}, add, cents).over(by_card)));
    CHECK(opaque.push(payment("a", 1, 0, 3))[0] == 3);
    CHECK_ERROR(saved(opaque), unsupported, "serialize");

    auto mixed = stream(place + ml::row_number().over(ml::order_by(ml::input_order)));
    CHECK_ERROR(mixed.forget_before(1), unsupported, "of one type");
}

TEST_CASE("A stream reads every input as it stood before any .into()") {
    std::vector<Payment> rows = payments(4);
    const auto first_total = ml::field([&rows](const Payment& row) { return rows[0].total + row.total + 1; });
    ml::Stream live{ml::Query{ml::order_by(ml::input_order), ml::sum(first_total).into(&Payment::total, 0)}};
    static_assert(std::is_void_v<decltype(live.peek(rows[0]))>);
    live.peek(rows[0]);
    live.push_all(rows);
    CHECK_SILENT(difference(field_of(rows, &Payment::total), {1, 2, 3, 4}));
}
