// The exponential family beyond the plain mean, and scan.
#include <chrono>
#include <cmath>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include "oracle/harness.hpp"

using namespace harness;
using namespace std::chrono;

TEST_CASE("The exponential family agrees with the oracle, recursive or not") {
    for (const Shape& shape : shapes()) {
        Random random{shape.rows};
        auto x = random.with_nulls(random.quarters(shape.rows), shape.null_percent);
        for (auto& cell : x) {
            if (random.chance(5)) cell = random.one_of<double>({inf, not_a_number});
        }
        Optionals<seconds> time;
        for (const auto& key : shape.key) time.push_back(key ? std::optional{seconds{*key}} : null);
        const auto spec = ml::partition_by(shape.group).order_by(directed(time, shape.descending, shape.nulls_first));
        const auto check = [&](auto rate, oracle::Weighting weighting) {
            for (const bool recursive : {false, true}) {
                INFO(shape.name << ", decay " << weighting.decay << (recursive ? ", recursive" : ""));
                const auto as_asked = [&](const auto& call) { return recursive ? call.recursive() : call; };
                weighting.recursive = recursive;
                const oracle::Weighted all = ewm(shape.window, values_of(x), weighting);
                CHECK_WINDOW(spec, as_asked(ml::ewma(x, rate)).min_periods(3), min_periods(all.mean, all.counted, 3));
                CHECK_WINDOW(spec, as_asked(ml::ewm_var(x, rate)), all.variance);
                CHECK_WINDOW(spec, as_asked(ml::ewm_stddev(x, rate)), all.stddev);
                oracle::Weighting ignoring = weighting;
                ignoring.ignore_nulls = true;
                const oracle::Weighted unaged = ewm(shape.window, values_of(x), ignoring);
                CHECK_WINDOW(spec, as_asked(ml::ewma(x, rate).ignore_nulls()), unaged.mean);
                CHECK_WINDOW(spec, as_asked(ml::ewm_var(x, rate)).ignore_nulls(), unaged.variance);
            }
        };
        for (const double alpha : {0.02, 0.3, 1.0}) check(alpha, {values_of(shape.window.position), 1 - alpha, false});
        check(20s, {values_of(shape.key), std::pow(0.5, 1.0 / 20), true});
    }
}

TEST_CASE("An exponential mean stays among its values, and a variance keeps its digits") {
    const auto in_order = ml::order_by(ml::input_order);
    const std::vector<double> constant(100, 0.1), huge{1.5e308, 1.5e308, -1.5e308}, falling{1e20, 1};
    CHECK_WINDOW(in_order, ml::ewma(constant, 0.3), values_of(constant), 0);
    CHECK_WINDOW(in_order, ml::ewma(huge, 0.5), {1.5e308, 1.5e308, -1.5e308 / 7});
    CHECK_WINDOW(in_order, ml::ewma(falling, 1.0), values_of(falling), 0);
    const std::vector<std::int64_t> close{highest - 2, highest};
    CHECK_WINDOW(in_order, ml::ewm_var(close, 0.5), {null, 2.0});
    CHECK_ERROR(ml::evaluate(in_order, ml::ewm_var(close, 0.0)), invalid_argument, "alpha of ewm_var");
}

TEST_CASE("scan steps through each partition in order, and repeats its state at a null") {
    const auto step = [](double balance, double change, std::int64_t floor) {
        return std::max(static_cast<double>(floor), balance + change);
    };
    for (const Shape& shape : shapes()) {
        INFO(shape.name);
        Random random{shape.rows};
        const auto change = random.with_nulls(random.quarters(shape.rows), shape.null_percent);
        const auto floor = random.with_nulls(random.integers(shape.rows, 3), 10);
        Values wanted(shape.rows);
        for (const Rows& rows : shape.window.partitions) {
            double balance = 5;
            for (const std::size_t row : rows)
                wanted[row] = balance = change[row] && floor[row] ? step(balance, *change[row], *floor[row]) : balance;
        }
        CHECK_WINDOW(spec_of(shape), ml::scan(5.0, step, change, floor), wanted);
    }
}

TEST_CASE("The state of scan may be optional, text, or a type with no default") {
    struct Streak {
        explicit Streak(int length) : days(length) {}
        int days;
    };
    const std::vector<std::string> word{"up", "", "up"};
    const auto [first, joined, streak] = ml::evaluate(
        ml::order_by(ml::input_order),
        ml::scan(
            std::optional<int>(),
            [](std::optional<int>, const std::string& w) { return w.empty() ? null : std::optional(1); }, word),
        ml::scan(
            std::string(">"), [](std::string all, const std::string& w) { return all += w; }, word),
        ml::scan(Streak(0), [](Streak s) { return Streak(s.days + 1); }));
    static_assert(std::is_same_v<decltype(first), const ml::NullableColumn<int>>);
    static_assert(std::is_same_v<decltype(joined), const ml::Column<std::string>>);
    CHECK_COLUMN(first, {1, null, 1});
    CHECK_COLUMN(joined, {">up", ">up", ">upup"});
    CHECK(streak.back().days == 3);
}
