// The operators and scalar functions of formulas: their types, their nulls, and where they fail.
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "oracle/harness.hpp"

using namespace harness;
using ml::col;

namespace {

template <class Call>
using ResultOf = decltype(ml::evaluate(std::declval<Call>()));

const auto as_they_stand = ml::order_by(ml::input_order);

}  // namespace

TEST_CASE("Arithmetic takes calls, columns and scalars on either side, and gives null for a null") {
    const std::vector<double> x{1, 4, 9};
    const Optionals<int> n{2, null, 3};
    CHECK_WINDOW(as_they_stand, x - ml::lag(x), {null, 3.0, 5.0});
    CHECK_WINDOW(as_they_stand, 100 * col(x) / n + 0.5, {50.5, null, 300.5});
    CHECK_WINDOW(as_they_stand, -sqrt(col(x)) * pow(col(x), 2), {-1.0, -32.0, -243.0});
    CHECK_WINDOW(as_they_stand, ml::sign(ml::log(ml::exp(col(x) - 4))), {-1.0, 0.0, 1.0});
    CHECK_WINDOW(as_they_stand, col(n), {2, null, 3});
    STATIC_REQUIRE(std::same_as<ResultOf<decltype(col(x) * 2)>, ml::Column<double>>);
    STATIC_REQUIRE(std::same_as<ResultOf<decltype(col(n) * 2)>, ml::NullableColumn<std::int64_t>>);
    STATIC_REQUIRE(std::same_as<ResultOf<decltype(abs(col(n)))>, ml::NullableColumn<int>>);
    STATIC_REQUIRE(std::same_as<decltype(ml::sum(col(x))), decltype(ml::sum(x))>);
}

TEST_CASE("An optional scalar stands for its value, or for a null") {
    const std::vector<double> x{1, 4, 9};
    std::optional<double> limit;
    CHECK_WINDOW(as_they_stand, col(x) > limit, {null, null, null});
    limit = 4;
    CHECK_WINDOW(as_they_stand, col(x) > limit, {false, false, true});
    STATIC_REQUIRE(std::same_as<decltype(ml::if_else(limit < col(x), limit, 0.0))::Value, double>);
}

TEST_CASE("Integers are exact in 64 bits, and their quotient is a double") {
    const std::vector<int> large{2'000'000'000, -2'000'000'000, 0};
    const std::vector<std::uint64_t> sizes{5, 3, ~std::uint64_t{0}};
    CHECK_WINDOW(as_they_stand, col(large) * large, {4'000'000'000'000'000'000, 4'000'000'000'000'000'000, 0});
    CHECK_WINDOW(as_they_stand, 1 / col(large), {5e-10, -5e-10, inf});
    CHECK_WINDOW(as_they_stand, col(large) / large, {1.0, 1.0, not_a_number});
    CHECK_WINDOW(as_they_stand, ml::if_else(col(sizes) < 9, col(sizes) - 4U, 0), {1, -1, 0});
    CHECK(ml::evaluate(col(sizes) + 0U)[2] == ~std::uint64_t{0});
    CHECK_WINDOW(as_they_stand, col(large) < sizes, {false, true, true});

    const std::vector<std::int64_t> ends{lowest, highest};
    CHECK_ERROR(ml::evaluate(col(ends) + 1), overflow, "+");
    CHECK_ERROR(ml::evaluate(col(ends) - 1), overflow, "-");
    CHECK_ERROR(ml::evaluate(col(ends) * -1), overflow, "*");
    CHECK_ERROR(ml::evaluate(-col(ends)), overflow, "-");
    CHECK_ERROR(ml::evaluate(abs(col(ends))), overflow, "abs");
    CHECK_ERROR(ml::evaluate(col(sizes) * sizes), overflow, "*");
    CHECK_WINDOW(as_they_stand, col(ends) * 1, {lowest, highest});
}

TEST_CASE("Times keep their units, and never wrap") {
    using namespace std::chrono;
    const std::vector<sys_days> date{2024y / 2 / 28, 2024y / 3 / 1};
    const std::vector<minutes> wait{90min, -45min};
    CHECK(ml::evaluate(as_they_stand, date - ml::lag(date))[1] == days{2});
    CHECK(ml::evaluate(col(date) + wait)[1] == sys_days{2024y / 2 / 29} + 23h + 15min);
    CHECK(ml::evaluate(abs(col(wait)) * 2 / 4)[1] == 22min);
    CHECK_WINDOW(as_they_stand, col(wait) / 1h, {1.5, -0.75});
    CHECK_WINDOW(as_they_stand, sign(col(wait)), {1.0, -1.0});
    CHECK_ERROR(ml::evaluate(col(wait) / 0), invalid_argument, "divided by zero");

    const std::vector<sys_days> distant{sys_days{9999y / 12 / 31}};
    CHECK_ERROR(ml::evaluate(col(distant) + 1ns), overflow, "+");
    CHECK_WINDOW(as_they_stand, col(distant) > sys_time<nanoseconds>::max(), {true});

    std::vector<sys_time<nanoseconds>> fine(1);
    CHECK(ml::evaluate(ml::if_else(false, distant, fine))[0] == fine[0]);
    CHECK_ERROR(ml::evaluate(ml::if_else(true, distant, fine)), overflow, "an arm of if_else");
    CHECK_ERROR(ml::coalesce(col(fine), distant[0]), overflow, "the fallback of coalesce");
    CHECK_ERROR(ml::lag(fine, 1, distant[0]), overflow, "the default of lag");
    CHECK_ERROR(ml::evaluate(col(distant).into(fine)), overflow, ".into()");
}

TEST_CASE("Text compares by its bytes, and a choice of it owns them") {
    const std::vector<std::string> word{"a", "\xc3\xa9", "Z"};
    CHECK_WINDOW(as_they_stand, col(word) > "a", {false, true, false});
    CHECK_WINDOW(as_they_stand, ml::if_else(col(word) != "a", ml::lag(word) + "!", "first"),
                 {"first", "a!", "\xc3\xa9!"});
    CHECK_WINDOW(as_they_stand, '<' + col(word) + '>', {"<a>", "<\xc3\xa9>", "<Z>"});
    const auto kept = [] {
        const std::vector<std::string> dying{std::string(40, 'x')};
        return ml::evaluate(col(dying));
    }();
    CHECK(kept[0] == std::string(40, 'x'));
}

TEST_CASE("Conditions have SQL's three values") {
    const Optionals<bool> a{true, true, true, false, false, false, null, null, null};
    const Optionals<bool> b{true, false, null, true, false, null, true, false, null};
    CHECK_WINDOW(as_they_stand, col(a) && b, {true, false, null, false, false, false, null, false, null});
    CHECK_WINDOW(as_they_stand, col(a) || b, {true, true, true, true, false, null, true, null, null});
    CHECK_WINDOW(as_they_stand, !col(b) && !ml::is_null(a),
                 {false, true, null, false, true, null, false, false, false});
    CHECK_WINDOW(as_they_stand, ml::if_else(a, 1, 2.5), {1.0, 1.0, 1.0, 2.5, 2.5, 2.5, 2.5, 2.5, 2.5});
    const Optionals<double> x{1, null, 3, 4, null, 6, 7, null, 9}, y{null, 2, 0, null, 5, 0, null, 8, 0};
    CHECK_WINDOW(as_they_stand, ml::if_else(a, x, y), {1.0, null, 3.0, null, 5.0, 0.0, null, 8.0, 0.0});
    CHECK_WINDOW(as_they_stand, ml::if_else(a, std::nullopt, b),
                 {null, null, null, true, false, null, true, false, null});
    CHECK(ml::explain(ml::if_else(a, std::nullopt, b)) != ml::explain(ml::if_else(a, b, std::nullopt)));
    STATIC_REQUIRE(std::same_as<ResultOf<decltype(ml::is_null(a))>, ml::Column<bool>>);
    STATIC_REQUIRE(std::same_as<ResultOf<decltype(ml::if_else(a, 1, 2))>, ml::Column<int>>);
}

TEST_CASE("An overflow counts only in a row whose value is used") {
    const std::vector<std::int64_t> n{3, highest, 5};
    const auto square = col(n) * n;
    const auto fits = col(n) < 100;
    CHECK_WINDOW(as_they_stand, ml::if_else(fits, square + 1, -1), {10, -1, 26});
    CHECK_WINDOW(as_they_stand, ml::if_else(!fits, 0, ml::if_else(square > 10, sqrt(square), 1)), {1.0, 0.0, 5.0});
    CHECK_WINDOW(as_they_stand, fits && square > 10, {false, false, true});
    CHECK_WINDOW(as_they_stand, !fits || square > 10, {false, true, true});
    CHECK_WINDOW(as_they_stand, ml::coalesce(n, square), {3, highest, 5});
    CHECK_WINDOW(as_they_stand, ml::sum(square).filter(fits), {9, 9, 34});
    // The arm is a column by the time that the condition is known.
    CHECK_WINDOW(as_they_stand, ml::if_else(ml::rank().over(ml::order_by(n)) < 3, ml::lag(n, 0) * 2, 0), {6, 0, 10});

    CHECK_ERROR(ml::evaluate(ml::if_else(!fits, square, 0)), overflow, "*");
    CHECK_ERROR(ml::evaluate(square > 10 && fits), overflow, "*");
    CHECK_ERROR(ml::evaluate(ml::if_else(fits, square, 0), square), overflow, "*");
    CHECK_ERROR(ml::evaluate(as_they_stand, ml::sum(square).filter(!fits)), overflow, "*");
    CHECK_ERROR(ml::evaluate(as_they_stand, ml::if_else(fits, ml::max(square), 0)), overflow, "*");
}

TEST_CASE("A lambda that names its row type is a field, and col may be a frame's offset") {
    struct Lot {
        int shares, back;
        double price;
    };
    const std::vector<Lot> lots{{1, 0, 10}, {2, 1, 20}, {3, 1, 30}};
    const auto worth = [](const Lot& lot) { return lot.shares * lot.price; };
    const auto frame = ml::rows_between(ml::preceding(col(&Lot::back)), ml::current_row);
    const auto [sums, each] = ml::evaluate(ml::Query{ml::order_by([](const Lot& lot) { return lot.price; }),
                                                     ml::sum(worth).over(frame), col(worth) / &Lot::shares},
                                           lots);
    CHECK_COLUMN(sums, {10.0, 50.0, 130.0});
    CHECK_COLUMN(each, {10.0, 20.0, 30.0});

    const std::vector<int> column{1, 2};
    const auto apply = [](int x, const auto& f) { return f(x); };
    CHECK_COLUMN(ml::map(apply, column, [](int x) { return 2 * x; }), {2, 4});
}
