// Bad input that types cannot show raises an Error that names the cause.
#include <chrono>
#include <cstdint>
#include <ranges>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "oracle/counting_resource.hpp"
#include "oracle/harness.hpp"

using namespace harness;
using namespace std::chrono_literals;

namespace {

const std::vector<std::int64_t> key{5, 4, 3, 2, 1, 0, 9, 8, 7, 6}, nine(9, 1), nothing;
const std::vector<double> x(10, 0.5);
const std::vector<std::chrono::seconds> moment(10, 1s);
const auto by_key = ml::order_by(key);

}  // namespace

static_assert(std::is_base_of_v<std::runtime_error, ml::Error>);

TEST_CASE("Columns of unequal length are refused, with both lengths") {
    const std::vector<bool> nine_flags(9);
    CHECK_ERROR(ml::evaluate(by_key, ml::sum(nine)), length_mismatch, "sum", "9", "10");
    CHECK_ERROR(ml::evaluate(ml::order_by(nothing), ml::sum(nine)), length_mismatch, "sum", "9", "0");
    CHECK_ERROR(ml::evaluate(ml::Partitioner{by_key}, ml::sum(nine)), length_mismatch, "sum", "9", "10");
    CHECK_ERROR(ml::evaluate(ml::whole_table(), ml::sum(key), ml::sum(nine)), length_mismatch, "9", "10");
    CHECK_ERROR(ml::evaluate(ml::partition_by(nine).order_by(key), ml::rank()), length_mismatch, "9", "10");
    CHECK_ERROR(ml::top_n(ml::partition_by(nine).order_by(key), 1, ml::Ties::cut), length_mismatch, "9", "10");
    CHECK_ERROR(ml::evaluate(by_key, ml::max_by(key, nine)), length_mismatch, "max_by", "9", "10");
    CHECK_ERROR(ml::evaluate(by_key, ml::lag(key, 1, nine)), length_mismatch, "lag", "9", "10");
    CHECK_ERROR(ml::evaluate(by_key, ml::count().filter(nine_flags)), length_mismatch, "filter", "9", "10");
    CHECK_ERROR(ml::evaluate(by_key, ml::count().over(ml::rows_between(ml::preceding(nine), ml::current_row))),
                length_mismatch, "offset", "9", "10");
}

TEST_CASE("A Partitioner whose key has changed length is refused") {
    auto shrinking = key;
    const ml::Partitioner sorted{ml::order_by(shrinking)};
    shrinking.pop_back();
    CHECK_ERROR(ml::evaluate(sorted, ml::count().over(ml::range_between(ml::preceding(1), ml::current_row))),
                length_mismatch, "9", "10");
}

TEST_CASE("A negative or NaN offset is refused") {
    const auto count = [](const auto& spec, const auto& frame) { return ml::evaluate(spec, ml::count().over(frame)); };
    CHECK_ERROR(count(by_key, ml::rows_between(ml::preceding(-1), ml::current_row)), invalid_offset, "negative");
    CHECK_ERROR(count(by_key, ml::groups_between(ml::current_row, ml::following(lowest))), invalid_offset, "negative");
    CHECK_ERROR(count(by_key, ml::range_between(ml::preceding(-1), ml::current_row)), invalid_offset, "negative");
    CHECK_ERROR(count(ml::order_by(x), ml::range_between(ml::preceding(-0.5), ml::current_row)), invalid_offset,
                "negative");
    CHECK_ERROR(count(ml::order_by(x), ml::range_between(ml::preceding(not_a_number), ml::current_row)), invalid_offset,
                "NaN");
    CHECK_ERROR(count(ml::order_by(moment), ml::range_between(ml::preceding(-1ms), ml::current_row)), invalid_offset,
                "negative");
    CHECK_ERROR(count(ml::order_by(nothing), ml::rows_between(ml::preceding(-1), ml::current_row)), invalid_offset,
                "negative");
    CHECK_COLUMN(count(ml::order_by(x), ml::range_between(ml::preceding(-0.0), ml::current_row)), Values(10, 10));
}

TEST_CASE("A bad offset in a column is refused, with its row") {
    Optionals<double> offset(10, 1.0);
    Optionals<int> steps(10, 1);
    const auto by_value = ml::count().over(ml::range_between(ml::current_row, ml::following(offset)));
    const auto by_rows = ml::count().over(ml::rows_between(ml::preceding(steps), ml::current_row));
    steps[7] = -2;
    CHECK_ERROR(ml::evaluate(by_key, by_rows), invalid_offset, "offset", "negative", "row 7");
    steps[7] = null;
    CHECK_ERROR(ml::evaluate(by_key, by_rows), invalid_offset, "offset", "null", "row 7");
    offset[3] = not_a_number;
    CHECK_ERROR(ml::evaluate(ml::order_by(x), by_value), invalid_offset, "offset", "NaN", "row 3");
}

TEST_CASE("An argument out of range is refused by name") {
    for (const std::int64_t n : {std::int64_t{0}, std::int64_t{-1}, lowest}) {
        CHECK_ERROR(ml::evaluate(by_key, ml::ntile(n)), invalid_argument, "ntile");
        CHECK_ERROR(ml::evaluate(by_key, ml::nth_value(key, n)), invalid_argument, "nth_value");
    }
    for (const double q : {-0.01, 1.01, inf, not_a_number}) {
        CHECK_ERROR(ml::evaluate(by_key, ml::quantile_cont(x, q)), invalid_argument, "quantile_cont", "q ");
        CHECK_ERROR(ml::evaluate(by_key, ml::quantile_disc(x, q)), invalid_argument, "quantile_disc", "q ");
    }
    for (const double alpha : {0.0, -0.5, 1.01, not_a_number}) {
        CHECK_ERROR(ml::evaluate(by_key, ml::ewma(x, alpha)), invalid_argument, "ewma", "alpha");
    }
    for (const auto half_life : {0s, -1s}) {
        CHECK_ERROR(ml::evaluate(ml::order_by(moment), ml::ewma(x, half_life)), invalid_argument, "ewma", "half");
    }
    CHECK_ERROR(ml::evaluate(by_key, ml::session_number(-1)), invalid_argument, "session_number", "gap");
    CHECK_ERROR(ml::evaluate(by_key, ml::count().min_periods(-1)), invalid_argument, "min_periods");
    CHECK_ERROR(ml::top_n(by_key, -1, ml::Ties::cut), invalid_argument, "top_n");
    CHECK_ERROR(ml::evaluate({.threads = -1}, by_key, ml::rank()), invalid_argument, "threads");
}

TEST_CASE("More rows than the limit are refused before any memory is taken") {
    oracle::CountingResource memory;
    memory.refuse = 0;
    const ml::Options options{.memory = &memory};
    const auto huge = std::views::iota(std::size_t{0}, ml::max_rows + 1);
    CHECK_ERROR(ml::evaluate(options, ml::order_by(huge), ml::rank()), too_many_rows, "2147483647");
    CHECK_ERROR(ml::evaluate(options, ml::whole_table(), ml::count(huge)), too_many_rows, "2147483647");
    CHECK_ERROR((ml::Partitioner{options, ml::order_by(huge)}), too_many_rows, "2147483647");
    CHECK_ERROR(ml::top_n(options, ml::order_by(huge), 1, ml::Ties::cut), too_many_rows, "2147483647");
    CHECK(memory.requests == 0);
}
