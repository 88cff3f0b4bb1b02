// Programs written before calls could nest, and before frames had short names, still give the same values.
#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "oracle/harness.hpp"

using namespace harness;
using namespace std::chrono;

TEST_CASE("map of evaluated columns computes at once, and agrees with map of the calls") {
    const std::vector<std::string> customer{"Ana", "Ana", "Ana", "Ben", "Ben", "Chloe"};
    const std::vector<sys_days> date{2024y / 1 / 5,  2024y / 1 / 19, 2024y / 3 / 2,
                                     2024y / 2 / 28, 2024y / 3 / 1,  2024y / 2 / 14};
    const auto by_date = ml::partition_by(customer).order_by(date);
    const auto [previous, next] = ml::evaluate(by_date, ml::lag(date), ml::lead(date));
    const ml::NullableColumn<days> since_last = ml::map(std::minus{}, date, previous);
    CHECK_COLUMN(since_last, {null, 14, 43, null, 2, null});
    CHECK_COLUMN(ml::map(std::minus{}, next, date), {14, 43, null, 2, null, null});
    CHECK_COLUMN(ml::evaluate(by_date, ml::map(std::minus{}, date, ml::lag(date))), values_of(since_last));
}

TEST_CASE("rows_between agrees with trailing_rows") {
    const std::vector day{3, 4, 5, 6, 7, 8}, visits{100, 140, 90, 160, 130, 190};
    const Values want{100.0, 120.0, 110.0, 130.0, 380.0 / 3, 160.0};
    const auto last_three = ml::rows_between(ml::preceding(2), ml::current_row);
    CHECK_WINDOW(ml::order_by(day), ml::avg(visits).over(last_three), want);
    CHECK_WINDOW(ml::order_by(day), ml::avg(visits).over(ml::trailing_rows(3)), want);
}
