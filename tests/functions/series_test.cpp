// ewma, interpolate and session_number: against the oracle, and against stored answers from pandas.
#include <chrono>
#include <cmath>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "functions/pandas_answers.hpp"
#include "oracle/harness.hpp"

using namespace harness;
using namespace std::chrono;

namespace {

Values missing_as_null(const std::vector<double>& column) {
    return generate(column.size(), [&](std::int64_t row) {
        const double x = column[static_cast<std::size_t>(row)];
        return std::isnan(x) ? Value{} : Value(x);
    });
}

Optionals<sys_seconds> times_of(const Shape& shape) {
    Optionals<sys_seconds> times;
    for (const auto& key : shape.key) times.push_back(key ? std::optional{sys_seconds{seconds{*key}}} : null);
    return times;
}

}  // namespace

TEST_CASE("ewma and interpolate give pandas' answers") {
    std::vector<sys_seconds> time;
    time.reserve(pandas::seconds.size());
    for (const int second : pandas::seconds) time.emplace_back(seconds{second});
    const auto by_time = ml::partition_by(pandas::sensor).order_by(time);
    const auto reading = ml::nan_as_null(pandas::reading);
    constexpr double tolerance = 1e-12;
    CHECK_WINDOW(by_time, ml::ewma(reading, 0.05), missing_as_null(pandas::ewma_alpha_0_05), tolerance);
    CHECK_WINDOW(by_time, ml::ewma(reading, 0.5), missing_as_null(pandas::ewma_alpha_0_5), tolerance);
    CHECK_WINDOW(by_time, ml::ewma(reading, 1.0), missing_as_null(pandas::ewma_alpha_1), tolerance);
    CHECK_WINDOW(by_time, ml::ewma(pandas::spiked, 0.3), missing_as_null(pandas::ewma_spiked_alpha_0_3), tolerance);
    CHECK_WINDOW(by_time, ml::ewma(reading, 90s), missing_as_null(pandas::ewma_half_life_90s), tolerance);
    CHECK_WINDOW(by_time, ml::ewma(reading, 1h), missing_as_null(pandas::ewma_half_life_1h), tolerance);
    CHECK_WINDOW(by_time, ml::interpolate(reading), missing_as_null(pandas::interpolated_by_time), tolerance);
    CHECK_WINDOW(ml::partition_by(pandas::sensor).order_by(ml::input_order), ml::interpolate(reading),
                 missing_as_null(pandas::interpolated_by_position), tolerance);
}

TEST_CASE("The series functions agree with the oracle") {
    for (const Shape& shape : shapes()) {
        INFO(shape.name);
        Random random{shape.rows};
        const auto x = random.with_nulls(random.quarters(shape.rows), shape.null_percent);
        auto wild = x;
        for (auto& cell : wild) {
            if (random.chance(6)) cell = random.one_of<double>({inf, -inf, not_a_number});
        }
        const auto time = times_of(shape);
        const auto by_time =
            ml::partition_by(shape.group).order_by(directed(time, shape.descending, shape.nulls_first));
        const Values xs = values_of(x), wilds = values_of(wild), keys = values_of(shape.key);
        const oracle::Window& window = shape.window;
        for (const double alpha : {0.01, 0.4, 1.0}) {
            INFO("alpha " << alpha);
            CHECK_WINDOW(spec_of(shape), ml::ewma(wild, alpha),
                         ewma(window, wilds, values_of(window.position), 1 - alpha));
        }
        for (const milliseconds half_life : {500ms, 7000ms}) {
            INFO("half-life " << half_life.count());
            const double decay = std::pow(0.5, 1000 / static_cast<double>(half_life.count()));
            CHECK_WINDOW(by_time, ml::ewma(wild, half_life), ewma(window, wilds, keys, decay));
        }
        CHECK_WINDOW(spec_of(shape), ml::interpolate(x), interpolate(window, xs, keys));
        for (const std::int64_t gap : {0, 1, 3}) {
            INFO("gap " << gap);
            CHECK_WINDOW(spec_of(shape), ml::session_number(gap), session_number(window, gap));
            CHECK_WINDOW(by_time, ml::session_number(milliseconds{gap * 1000 + 999}), session_number(window, gap));
        }
    }
}

TEST_CASE("ewma carries its mean over a gap that decays every weight to nothing") {
    Optionals<double> x(3000);
    x.front() = 4;
    x.back() = 10;
    Values want(x.size(), 4.0);
    want.back() = 10.0;
    CHECK_WINDOW(ml::order_by(ml::input_order), ml::ewma(x, 0.5), want);
}

TEST_CASE("interpolate is linear in the key, and null outside the known values") {
    const std::vector<double> depth{0, 1, 1.5, 5, 6};
    const Optionals<int> x{null, 10, null, 50, null};
    CHECK_WINDOW(ml::order_by(depth), ml::interpolate(x), {null, 10.0, 15.0, 50.0, null});
    CHECK_WINDOW(ml::order_by(ml::desc(depth)), ml::interpolate(x), {null, 10.0, 15.0, 50.0, null});

    SECTION("keys too large for a double keep their spacing") {
        const std::vector<std::int64_t> close{highest - 9, highest - 4, highest - 3, highest, highest};
        const std::vector<std::int64_t> apart{lowest, lowest, 0, highest, highest};
        CHECK_WINDOW(ml::order_by(close), ml::interpolate(x), {null, 10.0, 20.0, 50.0, null});
        CHECK_WINDOW(ml::order_by(apart), ml::interpolate(x), {null, 10.0, 30.0, 50.0, null});
    }
}

TEST_CASE("A session ends where the gap exceeds the limit") {
    const std::vector<minutes> click{0min, 30min, 61min, 61min, 200min};
    const auto session = ml::evaluate(ml::order_by(click), ml::session_number(30min));
    static_assert(std::is_same_v<decltype(session), const ml::Column<std::int64_t>>);
    CHECK_COLUMN(session, {1, 1, 2, 2, 3});

    const std::vector<std::int64_t> extremes{lowest, -1, highest};
    CHECK_WINDOW(ml::order_by(extremes), ml::session_number(highest), {1, 1, 2});
    const Optionals<double> reading{null, null, -inf, 0.5, 1, 1.75, inf, inf, not_a_number, not_a_number};
    CHECK_WINDOW(ml::order_by(reading), ml::session_number(0.5), {1, 1, 2, 3, 3, 4, 5, 5, 6, 6});
}
