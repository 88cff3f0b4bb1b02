// The ranking, offset and value functions.
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include "oracle/harness.hpp"

using namespace harness;

TEST_CASE("Ranking functions agree with the oracle") {
    for (const Shape& shape : shapes()) {
        INFO(shape.name);
        const auto spec = spec_of(shape);
        CHECK_WINDOW(spec, ml::row_number(), oracle::row_number(shape.window));
        CHECK_WINDOW(spec, ml::rank(), oracle::rank(shape.window));
        CHECK_WINDOW(spec, ml::average_rank(), oracle::average_rank(shape.window));
        CHECK_WINDOW(spec, ml::dense_rank(), oracle::dense_rank(shape.window));
        CHECK_WINDOW(spec, ml::percent_rank(), oracle::percent_rank(shape.window));
        CHECK_WINDOW(spec, ml::cume_dist(), oracle::cume_dist(shape.window));
        for (const std::int64_t n : std::vector<std::int64_t>{1, 2, 3, 7, 64, std::int64_t{1} << 32, highest}) {
            INFO(n << " buckets");
            CHECK_WINDOW(spec, ml::ntile(n), oracle::ntile(shape.window, n));
        }
    }
}

TEST_CASE("Tied salaries rank as the textbook says") {
    const std::vector<int> salary{100, 90, 90, 80, 70, 70, 70, 50};
    const auto [number, rank, dense, percent, cume, third] =
        ml::evaluate(ml::order_by(ml::desc(salary)), ml::row_number(), ml::rank(), ml::dense_rank(), ml::percent_rank(),
                     ml::cume_dist(), ml::ntile(3));
    CHECK_COLUMN(number, {1, 2, 3, 4, 5, 6, 7, 8});
    CHECK_COLUMN(rank, {1, 2, 2, 4, 5, 5, 5, 8});
    CHECK_WINDOW(ml::order_by(ml::desc(salary)), ml::average_rank(), {1.0, 2.5, 2.5, 4.0, 6.0, 6.0, 6.0, 8.0});
    CHECK_COLUMN(dense, {1, 2, 2, 3, 4, 4, 4, 5});
    CHECK_COLUMN(percent, {0.0, 1.0 / 7, 1.0 / 7, 3.0 / 7, 4.0 / 7, 4.0 / 7, 4.0 / 7, 1.0});
    CHECK_COLUMN(cume, {0.125, 0.375, 0.375, 0.5, 0.875, 0.875, 0.875, 1.0});
    CHECK_COLUMN(third, {1, 1, 1, 2, 2, 2, 3, 3});
    static_assert(std::is_same_v<decltype(rank), const ml::Column<std::int64_t>>);
    static_assert(std::is_same_v<decltype(third), const ml::Column<std::int64_t>>);
    static_assert(std::is_same_v<decltype(cume), const ml::Column<double>>);
}

TEST_CASE("lag and lead agree with the oracle") {
    for (const Shape& shape : shapes()) {
        Random random{shape.rows};
        const auto x = random.with_nulls(row_ids(shape.rows), shape.null_percent);
        const auto other = random.with_nulls(random.integers(shape.rows, 1000), 30);
        const auto plain = random.quarters(shape.rows);
        const Values xs = values_of(x), others = values_of(other), minus_one(shape.rows, -1);
        const auto spec = spec_of(shape);
        const oracle::Window& window = shape.window;
        CHECK_WINDOW(spec, ml::lag(plain), shift(window, values_of(plain), false, 1, false));
        CHECK_WINDOW(spec, ml::lead(plain), shift(window, values_of(plain), true, 1, false));
        for (const std::int64_t n :
             std::vector<std::int64_t>{0, 1, 2, 9, 40, -1, -3, std::int64_t{1} << 32, highest, lowest}) {
            INFO(shape.name << ", n = " << n);
            CHECK_WINDOW(spec, ml::lag(x, n), shift(window, xs, false, n, false));
            CHECK_WINDOW(spec, ml::lead(x, n, null), shift(window, xs, true, n, false));
            CHECK_WINDOW(spec, ml::lag(x, n, -1), shift(window, xs, false, n, false, minus_one));
            CHECK_WINDOW(spec, ml::lead(x, n, other), shift(window, xs, true, n, false, others));
            CHECK_WINDOW(spec, ml::lead(x, n).ignore_nulls(), shift(window, xs, true, n, true));
            CHECK_WINDOW(spec, ml::lag(x, n, other).ignore_nulls(), shift(window, xs, false, n, true, others));
        }
    }
}

TEST_CASE("The default of lag applies only outside the partition") {
    const Optionals<int> x{1, null, 3, null};
    const auto spec = ml::order_by(ml::input_order);
    CHECK_WINDOW(spec, ml::lag(x, 1, 0), {0, 1, null, 3});
    CHECK_WINDOW(spec, ml::lag(x, -1, 0), {null, 3, null, 0});
    CHECK_WINDOW(spec, ml::lag(x, 1, 0).ignore_nulls(), {0, 1, 1, 3});
    CHECK_WINDOW(spec, ml::lag(x, 0, 0).ignore_nulls(), {1, null, 3, null});
}

TEST_CASE("A text default is a scalar, whatever its length") {
    const std::vector<std::string> status{"new", "paid", "sent", "done"};
    const auto spec = ml::order_by(ml::input_order);
    const std::string as_long_as_the_table = "none";
    CHECK_WINDOW(spec, ml::lag(status, 1, "none"), {"none", "new", "paid", "sent"});
    CHECK_WINDOW(spec, ml::lead(status, 2, as_long_as_the_table), {"sent", "done", "none", "none"});
}

TEST_CASE("Value functions agree with the oracle") {
    for (const Shape& shape : shapes()) {
        const auto x = Random{shape.rows}.with_nulls(row_ids(shape.rows), shape.null_percent);
        const Values xs = values_of(x);
        for_each_style_of_frame(shape, [&](const auto& spec, const oracle::Frames& frames) {
            const oracle::Frames present = oracle::present(frames, xs);
            CHECK_WINDOW(spec, ml::first_value(x), oracle::nth_value(frames, xs, 1));
            CHECK_WINDOW(spec, ml::last_value(x), oracle::last_value(frames, xs));
            CHECK_WINDOW(spec, ml::first_value(x).ignore_nulls(), oracle::nth_value(present, xs, 1));
            CHECK_WINDOW(spec, ml::last_value(x).ignore_nulls(), oracle::last_value(present, xs));
            for (const std::int64_t n : std::vector<std::int64_t>{2, 5, 19, (std::int64_t{1} << 32) + 1, highest}) {
                INFO("n = " << n);
                CHECK_WINDOW(spec, ml::nth_value(x, n), oracle::nth_value(frames, xs, static_cast<std::size_t>(n)));
                CHECK_WINDOW(spec, ml::nth_value(x, n).ignore_nulls(),
                             oracle::nth_value(present, xs, static_cast<std::size_t>(n)));
            }
        });
    }
}

TEST_CASE("last_value under the default frame is the last peer's value") {
    const std::vector<int> day{1, 2, 2, 3};
    const Optionals<int> x{10, 20, 30, null};
    const auto spec = ml::order_by(day);
    CHECK_WINDOW(spec, ml::last_value(x), {10, 30, 30, null});
    CHECK_WINDOW(spec, ml::last_value(x).ignore_nulls().over(ml::running), {10, 20, 30, 30});
    CHECK_WINDOW(spec, ml::last_value(x).over(ml::running).ignore_nulls(), {10, 20, 30, 30});
    CHECK_WINDOW(ml::partition_by(day), ml::first_value(x), {10, 20, 20, null});
}
