// Calls chosen at run time: on rows of any container, in vectors, and inside each other.
#include <mullion/any_call.hpp>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <ranges>
#include <string>
#include <vector>

#include "oracle/harness.hpp"

using namespace harness;

namespace {

struct Bar {
    int day;
    std::int64_t volume;
};

struct Tagged {
    std::string tag;
};

struct TaggedBar : Tagged, Bar {};

using Feature = ml::AnyCall<Bar, double>;

const auto by_day = ml::order_by(&Bar::day);
const std::vector<Bar> bars{{3, 40}, {1, 10}, {2, 20}};

Feature mean_volume(int days) { return ml::avg(&Bar::volume).over(by_day, ml::trailing_rows(days)); }

}  // namespace

TEST_CASE("A vector of AnyCall gives a vector of columns, and shares sorts and calls with the rest of its query") {
    const std::vector<Feature> features{mean_volume(2), ml::rank().over(by_day), mean_volume(2) - &Bar::volume,
                                        ml::col(&Bar::day)};
    const ml::Query query{features, ml::avg(&Bar::volume).over(by_day, ml::trailing_rows(2))};
    const auto [columns, written_out] = ml::evaluate(query, bars);
    REQUIRE(columns.size() == 4);
    CHECK_COLUMN(columns[0], {30.0, 10.0, 15.0});
    CHECK_COLUMN(columns[1], {3.0, 1.0, 2.0});
    CHECK_COLUMN(columns[2], {-10.0, 0.0, -5.0});
    CHECK_COLUMN(columns[3], {3.0, 1.0, 2.0});
    CHECK(written_out == columns[0]);
    const std::string plan = ml::explain(query);
    CHECK(plan.find("sort 2") == std::string::npos);
    CHECK(plan.find("avg") == plan.rfind("avg"));

    const ml::Query<std::vector<Feature>> none{{}};
    CHECK(ml::evaluate(none, bars).empty());
}

TEST_CASE("An AnyCall reads rows of a derived class, in any random-access range") {
    const auto tagged = [](const Bar& bar) { return TaggedBar{{std::string(30, 't')}, bar}; };
    const auto on_demand = std::views::transform(bars, tagged);
    const ml::AnyCall<TaggedBar, std::string> label = ml::if_else(mean_volume(2) > 12, &Tagged::tag, "low");
    const auto check = [&](const auto& rows) {
        const auto [means, labels] = ml::evaluate(ml::Query{mean_volume(2), label}, rows);
        CHECK_COLUMN(means, {30.0, 10.0, 15.0});
        CHECK_COLUMN(labels, {std::string(30, 't'), "low", std::string(30, 't')});
    };
    check(std::vector<TaggedBar>(on_demand.begin(), on_demand.end()));
    check(std::deque<TaggedBar>(on_demand.begin(), on_demand.end()));
    check(on_demand);
}

TEST_CASE("An AnyCall nests a hundred deep, and is refused past its limit") {
    const auto ones = generate(150, [](std::int64_t row) { return Bar{static_cast<int>(row), row == 20 ? 1 : 0}; });
    Feature call = ml::col(&Bar::volume);
    for (int depth = 0; depth < 100; ++depth) call = call - ml::lag(call, 1, 0).over(by_day);
    const auto binomials = ml::evaluate(ml::Query{call}, ones);
    CHECK(binomials[22] == 4950.0);
    CHECK(binomials[120] == 1.0);

    for (int depth = 100; depth < 1000; ++depth) call = -call;
    CHECK_ERROR(ml::evaluate(ml::Query{call}, ones), limit_exceeded, "1000 deep");
}

TEST_CASE("An AnyCall fails as its call written out would") {
    const ml::AnyCall<Bar, std::int64_t> huge = ml::col(&Bar::volume) * (highest / 30);
    CHECK_ERROR(ml::evaluate(ml::Query{huge}, bars), overflow, "*");
    CHECK_COLUMN(ml::evaluate(ml::Query{ml::if_else(ml::col(&Bar::volume) < 30, huge / (highest / 30), 0)}, bars),
                 {0.0, 10.0, 20.0});

    const ml::AnyCall<Bar, std::int8_t> narrow = ml::col(&Bar::volume) * 5;
    CHECK_ERROR(ml::evaluate(ml::Query{narrow}, bars), overflow, "AnyCall is 200");
    CHECK_ERROR(ml::evaluate(ml::Query{ml::order_by(mean_volume(2)), ml::rank()}, bars), unsupported, "default window");

    std::vector<Bar> own = bars;
    const ml::AnyCall<Bar, std::int64_t> before = ml::lag(&Bar::volume).over(by_day);
    ml::evaluate(ml::Query{before.into(&Bar::volume, 0)}, own);
    CHECK_COLUMN(ml::map(std::mem_fn(&Bar::volume), own), {20, 0, 10});
}
