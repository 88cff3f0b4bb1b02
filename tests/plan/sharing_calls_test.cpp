// Several windows in one query: each sort and each distinct call is made once, and nothing is kept longer than needed.
#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "oracle/counting_resource.hpp"
#include "oracle/harness.hpp"
#include "support/differenced.hpp"

using namespace harness;
using ml::col;

namespace {

std::size_t times_in(const std::string& text, std::string_view part) {
    std::size_t count = 0;
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

/// Counts how many of it are alive at once.
struct Counted {
    static inline std::size_t alive = 0, most = 0;

    Counted() { most = std::max(most, ++alive); }
    Counted(const Counted& /*other*/) : Counted() {}
    Counted& operator=(const Counted&) = default;
    ~Counted() { --alive; }
};

}  // namespace

TEST_CASE("A call takes its own window with that window's frame, or else the default, and never an outer call's") {
    const std::vector<int> store{1, 2, 1, 2, 1}, day{1, 1, 2, 2, 3};
    const std::vector<double> amount{1, 10, 2, 20, 4};
    const auto by_store = ml::partition_by(store).order_by(day);
    const auto pairs = by_store.frame(ml::trailing_rows(2));
    const auto today = ml::partition_by(day);
    CHECK_WINDOW(today, ml::sum(amount).over(pairs), {1.0, 10.0, 3.0, 30.0, 6.0});
    CHECK_WINDOW(today, ml::sum(amount).over(ml::running).over(pairs), {1.0, 10.0, 3.0, 30.0, 7.0});
    CHECK_WINDOW(pairs, ml::sum(amount).over(by_store), {1.0, 10.0, 3.0, 30.0, 7.0});
    CHECK_WINDOW(today, ml::sum(amount).over(ml::Partitioner{by_store}, ml::trailing_rows(1)), values_of(amount));
    CHECK_WINDOW(today, ml::lag(ml::sum(amount)).over(by_store), {null, null, 11.0, 11.0, 22.0});
    CHECK_COLUMN(ml::evaluate(col(amount) / ml::max(amount).over(today)), {0.1, 1.0, 0.1, 1.0, 1.0});
}

TEST_CASE("A ranking that ignores the order of ties shares a sort with more keys") {
    const std::vector<int> day{2, 1, 2, 1}, id{4, 3, 2, 1};
    const auto by_day = ml::order_by(day);
    const auto before = ml::lag(id).over(ml::order_by(day, -col(id)));
    CHECK(times_in(ml::explain(by_day, ml::rank(), before), "sort ") == 1);
    CHECK(times_in(ml::explain(by_day, ml::row_number(), before), "sort ") == 2);
    const auto [ranks, ids] = ml::evaluate(by_day, ml::rank(), before);
    CHECK_COLUMN(ranks, {3, 1, 3, 1});
    CHECK_COLUMN(ids, {1, null, 4, 3});
}

TEST_CASE("A key may be a call") {
    const std::vector<int> time{1, 2, 10, 11, 12}, shares{5, 1, 3, 9, 2};
    const std::vector<std::string> page{"a", "b", "c", "d", "e"};
    const auto visit = ml::partition_by(ml::session_number(3)).order_by(time);
    CHECK_WINDOW(ml::order_by(time), ml::first_value(page).over(visit), {"a", "a", "c", "c", "c"});
    CHECK_WINDOW(ml::order_by(time), ml::rank().over(ml::order_by(ml::desc(ml::lag(page) + "!"))), {5, 4, 3, 2, 1});

    const auto by_worth = ml::order_by(col(time) * shares);
    const auto within_20 = ml::range_between(ml::preceding(20), ml::current_row);
    CHECK_WINDOW(by_worth, ml::count().over(within_20), {2, 1, 2, 1, 2});
    CHECK_WINDOW(ml::Partitioner{by_worth}, ml::count().over(within_20), {2, 1, 2, 1, 2});
    CHECK(rows_of(ml::top_n(by_worth, 3)) == Rows{1, 0, 4});

    const std::vector<std::pair<int, int>> rows{{1, 5}, {2, 1}, {1, 7}};
    using Pair = std::pair<int, int>;
    const auto best = ml::top_n(ml::partition_by(&Pair::first).order_by(-col(&Pair::second)), 1, rows);
    CHECK(is_concatenation(rows_of(best), {{2}, {1}}));
}

TEST_CASE("A call that stands in several places is computed once") {
    const std::vector<double> x{3, 1, 2};
    int calls = 0;
    const auto counted = ml::map([&calls](double value) { return ++calls, value; }, col(x));
    const auto [first, again, lagged, ranked] = ml::evaluate(ml::order_by(ml::input_order), counted, counted,
                                                             ml::lag(counted), ml::rank().over(ml::order_by(counted)));
    CHECK(calls == 3);
    CHECK_COLUMN(first, values_of(x));
    CHECK_COLUMN(again, values_of(x));
    CHECK_COLUMN(lagged, {null, 3.0, 1.0});
    CHECK_COLUMN(ranked, {3, 1, 2});

    const std::vector<int> n{3, 1, 2};
    const auto may_fail = ml::map([&calls](std::int64_t value) { return ++calls, value; }, col(n) + 1);
    CHECK_COLUMN(ml::evaluate(ml::if_else(may_fail > 2, may_fail, 0)), {4, 0, 3});
    CHECK(calls == 6);
}

TEST_CASE("Calls are merged if they are written alike, and only then") {
    std::vector<double> x{3, 1, 2};
    const std::vector<double> y = x;
    const auto w = ml::order_by(ml::input_order);
    const auto distinct_calls = [&](const auto&... calls) { return times_in(ml::explain(w, calls...), " = "); };
    CHECK(distinct_calls(ml::lag(x), ml::lag(std::as_const(x)), ml::lag(std::span(x)).over(w)) == 1);
    CHECK(distinct_calls(ml::lag(x), ml::lag(y), ml::lag(x, 2), ml::lead(x), ml::lag(x).ignore_nulls()) == 5);
    const auto mean = [&](int n) { return ml::avg(x).over(ml::trailing_rows(n)); };
    CHECK(distinct_calls(mean(2), mean(2), mean(3)) == 2);
    CHECK(distinct_calls(col(x) * 0.0, col(x) * 0.0, col(x) * -0.0) == 2);

    const auto stateless = [](double value) { return value; };
    const auto scaled = [&](double by) { return ml::map([by](double value) { return by * value; }, col(x)); };
    CHECK(distinct_calls(ml::map(stateless, col(x)), ml::map(stateless, col(x)), scaled(1), scaled(2)) == 3);
    const auto shifted = [&](double by) { return ml::lag(ml::field(x, [by](double value) { return value + by; })); };
    const auto [by_one, by_two] = ml::evaluate(w, shifted(1), shifted(2));
    CHECK_COLUMN(by_one, {null, 4.0, 2.0});
    CHECK_COLUMN(by_two, {null, 5.0, 3.0});
}

TEST_CASE("A window is sorted once, though another's results come between its calls") {
    const std::vector<int> symbol, day;
    const std::vector<double> close;
    const auto history = ml::partition_by(symbol).order_by(day);
    const auto place = ml::rank().over(ml::partition_by(day).order_by(close / ml::lag(close)));
    CHECK(ml::explain(history, ml::max(place), ml::count().over(ml::partition_by(day)), ml::min(close)) ==
          "sort 1: partition by column 1 order by column 2\n"
          "  $1 = lag(column 3): row lookup\n"
          "  $2 = column 3 / $1: each row alone\n"
          "grouping: partition by column 2\n"
          "  $3 = count(): one pass\n"
          "sort 2: partition by column 2 order by $2\n"
          "  $4 = rank(): peer groups\n"
          "already in order: partition by column 1 order by column 2\n"
          "  $5 = max($4): running prefix\n"
          "  $6 = min(column 3): running prefix\n");
}

TEST_CASE("Memory follows the calls that are alive, not how deep they nest") {
    const std::size_t rows = 100'000;
    const auto group = generate(rows, [](std::int64_t row) { return row % 50; });
    const auto x = generate(rows, [](std::int64_t row) { return static_cast<double>(row * row); });
    const auto spec = ml::partition_by(group).order_by(ml::input_order);
    oracle::CountingResource shallow, deep;
    CHECK(ml::evaluate({.memory = &shallow}, spec, differenced<2>(col(x))).back() == 5000.0);
    CHECK(ml::evaluate({.memory = &deep}, spec, differenced<8>(col(x))).back() == 0.0);
    CHECK(deep.peak < shallow.peak + rows * sizeof(double) / 2);
    CHECK(times_in(ml::explain(spec, differenced<8>(col(x))), " = ") == 16);
    STATIC_REQUIRE(sizeof(differenced<8>(col(x))) <= 512);
}

TEST_CASE("A list that is another call's argument is a vector only while it is read") {
    const ScopedTuning tuning{scaled_tuning(16)};
    const std::size_t rows = 4000, width = 20;
    const std::vector<Counted> x(rows);
    const auto list = ml::collect_list(x).over(ml::order_by(ml::input_order), ml::trailing_rows(width));
    const auto size = [](const std::vector<Counted>& values) { return values.size(); };
    CHECK(ml::evaluate(ml::map(size, list)).back() == width);
    CHECK(ml::evaluate(ml::order_by(ml::input_order), ml::map(size, ml::lag(list))).back() == width);
    CHECK(Counted::most < 4 * rows);
}
