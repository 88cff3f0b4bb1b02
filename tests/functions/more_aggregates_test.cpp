// mad, wma, the positions of extremes, the bit and regression aggregates, and means of time points.
#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include "oracle/harness.hpp"
#include "oracle/ordered.hpp"

using namespace harness;
using namespace std::chrono;

TEST_CASE("mad and the bit aggregates agree with the oracle") {
    for (const Shape& shape : shapes()) {
        Random random{shape.rows};
        auto x = random.with_nulls(random.quarters(shape.rows), shape.null_percent);
        for (auto& cell : x) {
            if (random.chance(8)) cell = random.one_of<double>({inf, -inf, not_a_number, 1e300});
        }
        const auto flags =
            random.with_nulls(random.draw<std::int8_t>(shape.rows, {-128, -1, 3, 7, 11, 67}), shape.null_percent);
        const Values xs = values_of(x), bits = values_of(flags);
        for_each_style_of_frame(shape, [&](const auto& spec, const oracle::Frames& frames) {
            const Values wanted[] = {mad(frames, xs), mad(distinct(frames, xs), xs),
                                     bitwise(frames, bits, std::bit_and()), bitwise(frames, bits, std::bit_or()),
                                     bitwise(frames, bits, std::bit_xor())};
            CHECK_SILENT(under_each_setup([&](const ml::Options& options) {
                const auto [all, unique, every, any, odd] =
                    ml::evaluate(options, spec, ml::mad(x), ml::mad(x).distinct(), ml::bit_and(flags),
                                 ml::bit_or(flags), ml::bit_xor(flags));
                static_assert(std::is_same_v<decltype(odd), const ml::NullableColumn<std::int8_t>>);
                return difference(values_of(all), wanted[0]) + difference(values_of(unique), wanted[1]) +
                       difference(values_of(every), wanted[2]) + difference(values_of(any), wanted[3]) +
                       difference(values_of(odd), wanted[4]);
            }));
        });
    }
    const std::vector<std::int64_t> close{highest - 9, highest - 1, highest, highest - 4};
    CHECK_WINDOW(ml::order_by(ml::input_order), ml::mad(close), {0.0, 4.0, 1.0, 2.0});
}

TEST_CASE("wma and the positions of extremes agree with the oracle") {
    for (const Shape& shape : shapes()) {
        Random random{shape.rows};
        auto x = random.with_nulls(random.quarters(shape.rows, 3), shape.null_percent);
        for (auto& cell : x) {
            if (random.chance(3)) cell = random.one_of<double>({inf, -inf, not_a_number, -0.0});
        }
        const auto word = random.with_nulls(random.draw<std::string>(shape.rows, {"", "a", "ab", "b"}), 20);
        const Values xs = values_of(x), words = values_of(word);
        for_each_style_of_frame(shape, [&](const auto& spec, const oracle::Frames& frames) {
            const Values wanted[] = {wma(frames, xs), extreme_position(frames, xs, 1),
                                     extreme_position(frames, words, -1)};
            CHECK_SILENT(under_each_setup([&](const ml::Options& options) {
                const auto [mean, peak, trough] =
                    ml::evaluate(options, spec, ml::wma(x), ml::max_position(x), ml::min_position(word));
                static_assert(std::is_same_v<decltype(peak), const ml::NullableColumn<std::int64_t>>);
                return difference(values_of(mean), wanted[0]) + difference(values_of(peak), wanted[1]) +
                       difference(values_of(trough), wanted[2]);
            }));
        });
    }
    const Optionals<double> price{3, null, 6, 6, 0};
    CHECK_WINDOW(ml::order_by(ml::input_order), ml::wma(price), {3.0, 3.0, 5.0, 5.5, 3.3});
    CHECK_WINDOW(ml::order_by(ml::input_order), ml::max_position(price), {1, 1, 2, 2, 2});
}

TEST_CASE("The regression aggregates agree with the oracle") {
    for (const Shape& shape : shapes()) {
        INFO(shape.name);
        Random random{shape.rows};
        const auto y = random.with_nulls(random.quarters(shape.rows, 2), shape.null_percent);
        const auto x = random.with_nulls(random.integers(shape.rows, 3), 10);
        const Values ys = values_of(y), xs = values_of(x);
        const auto frame = between<oracle::Unit::rows>(preceding(3), following(1));
        const auto spec = spec_of(shape).frame(frame.library);
        const oracle::Frames pairs = present(present(frames_of(shape.window, frame.oracle), ys), xs);
        const auto products = [&](const Values& a, const Values& b) {
            return fold(pairs, a, [&](const Rows& rows) { return moment(rows, a, 1, b); });
        };
        CHECK_WINDOW(spec, ml::regr_count(y, x), oracle::count(pairs));
        CHECK_WINDOW(spec, ml::regr_avgx(y, x), avg(pairs, xs));
        CHECK_WINDOW(spec, ml::regr_avgy(y, x), avg(pairs, ys));
        CHECK_WINDOW(spec, ml::regr_sxx(y, x), products(xs, xs));
        CHECK_WINDOW(spec, ml::regr_syy(y, x), products(ys, ys));
        CHECK_WINDOW(spec, ml::regr_sxy(y, x), products(xs, ys));
        CHECK_WINDOW(spec, ml::regr_r2(y, x), regr_r2(pairs, ys, xs));
    }
}

TEST_CASE("Means and quantiles of time points are exact, and round to the nearest tick") {
    const auto running = ml::order_by(ml::input_order);
    const std::vector<sys_days> day{sys_days{days{-1}}, sys_days{days{0}}, sys_days{days{6}}};
    const auto [mean, middle] = ml::evaluate(running, ml::avg(day), ml::median(day));
    static_assert(std::is_same_v<decltype(mean), const ml::NullableColumn<sys_time<microseconds>>>);
    CHECK_COLUMN(mean, {microseconds{-24h}, microseconds{-12h}, microseconds{40h}});
    CHECK_COLUMN(middle, {microseconds{-24h}, microseconds{-12h}, 0});

    const auto at = [](std::int64_t ticks) { return local_time<nanoseconds>{nanoseconds{ticks}}; };
    const std::vector late{at(highest), at(highest - 3), at(highest - 1)}, apart{at(lowest), at(highest - 1)};
    CHECK_WINDOW(running, ml::avg(late), {highest, highest - 1, highest - 1});
    CHECK_WINDOW(running, ml::avg(apart), {lowest, -1});
    CHECK_WINDOW(running, ml::quantile_cont(late, 0.25), {highest, highest - 2, highest - 2});
    CHECK_WINDOW(running, ml::quantile_cont(apart, 0.5), {lowest, -1});

    const std::vector<sys_days> remote{sys_days{days{2'000'000'000}}};
    CHECK_ERROR(ml::evaluate(running, ml::avg(remote), ml::median(remote)), overflow, "overflows");
}
