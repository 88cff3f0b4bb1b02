// Numbers at the edges of their types: huge, tiny, or too close together for a double to tell apart.
#include <chrono>
#include <cmath>
#include <cstdint>
#include <vector>

#include "oracle/harness.hpp"

using namespace harness;

namespace {

const auto so_far = ml::order_by(ml::input_order).frame(ml::running);

template <class Function>
double over_all(const Function& function) {
    return *ml::evaluate(so_far, function).back();
}

Optionals<double> scaled(double scale, const std::vector<double>& values) {
    Optionals<double> column;
    for (const double value : values) column.emplace_back(scale * value);
    return column;
}

}  // namespace

TEST_CASE("A product is right though its parts pass a double's range") {
    Optionals<double> doubling(5000, 2.0);
    doubling[0] = 0;
    CHECK_WINDOW(so_far, ml::product(doubling), Values(5000, 0.0), 0);
    const Optionals<double> back{0x1p-1000, 0x1p-1000, 0x1p1000, 0x1p1001, 0x1p1023, 0x1p-1074, inf, 0};
    CHECK_WINDOW(so_far, ml::product(back), {0x1p-1000, 0.0, 0x1p-1000, 2.0, inf, 0x1p-50, inf, not_a_number}, 0);

    for (const Shape& shape : shapes()) {
        Random random{shape.rows};
        const auto x = random.with_nulls(random.factors(shape.rows), shape.null_percent);
        for_each_style_of_frame(shape, [&](const auto& spec, const oracle::Frames& frames) {
            CHECK_WINDOW(spec, ml::product(x), oracle::product(frames, values_of(x)), 0);
        });
    }
}

TEST_CASE("A statistic of huge or tiny values is right, or else not a finite number") {
    const std::vector<double> xs{1, 2, 3, 7}, ys{2, 1, 5, 4};
    const auto statistics = [](const Optionals<double>& y, const Optionals<double>& x) {
        return std::vector{ml::evaluate(so_far, ml::corr(y, x)).back(), ml::evaluate(so_far, ml::skewness(x)).back(),
                           ml::evaluate(so_far, ml::kurtosis(x)).back(),
                           ml::evaluate(so_far, ml::regr_slope(y, x)).back(),
                           ml::evaluate(so_far, ml::stddev_pop(x)).back()};
    };
    const auto plain = statistics(scaled(1, ys), scaled(1, xs));
    for (int x_power = -300; x_power <= 300; ++x_power) {
        for (const int y_power : {-250, -160, 0, 154, x_power}) {
            const double x_scale = std::pow(10.0, x_power), y_scale = std::pow(10.0, y_power);
            const auto got = statistics(scaled(y_scale, ys), scaled(x_scale, xs));
            const std::vector<double> units{1, 1, 1, y_scale / x_scale, x_scale};
            for (std::size_t i = 0; i < got.size(); ++i) {
                const double want = *plain[i] * units[i];
                const bool right =
                    got[i] && (*got[i] == want || std::abs(*got[i] - want) <= 1e-9 * std::abs(want) + 1e-320);
                const bool in_range = std::abs(x_power) <= 70 && std::abs(y_power) <= 70;
                if (!right && (in_range || !got[i] || std::isfinite(*got[i])))
                    FAIL("statistic " << i << " of x at 1e" << x_power << " and y at 1e" << y_power);
            }
        }
    }
    const auto constant = scaled(1e-200, {3, 3, 3});
    CHECK(over_all(ml::stddev_pop(constant)) == 0);
}

TEST_CASE("Values whose distances have no square do not pass for equal") {
    const auto tiny = scaled(1e-170, {0, 1, -1}), x = scaled(1, {1, 2, 3});
    CHECK(std::isnan(over_all(ml::stddev_pop(tiny))));
    const auto about_the_last = scaled(1e-170, {1, -1, 0});
    CHECK(std::isnan(over_all(ml::stddev_pop(about_the_last).over(ml::trailing_rows(3)))));
    CHECK(std::isnan(over_all(ml::skewness(tiny))));
    CHECK(std::isnan(over_all(ml::regr_r2(tiny, x))));
    CHECK(std::isnan(over_all(ml::corr(x, tiny))));
    CHECK(over_all(ml::regr_slope(tiny, x)) * 1e170 == Approx(-0.5));
}

TEST_CASE("A weighted mean whose sums leave a double's range is not a finite number") {
    const auto x = scaled(0.25, {1, 1}), huge = scaled(1e308, {1, 1}), tiny = scaled(1e-200, {1, 1});
    CHECK(std::isnan(over_all(ml::weighted_avg(x, huge))));
    CHECK(std::isnan(over_all(ml::weighted_avg(tiny, tiny))));
    CHECK(over_all(ml::weighted_avg(x, tiny)) == 0.25);
    const auto zeros = scaled(0, {1, 1});
    CHECK(over_all(ml::weighted_avg(zeros, tiny)) == 0);
}

TEST_CASE("Integers beyond 2^53 are subtracted before they are rounded") {
    for (const Shape& shape : shapes()) {
        Random random{shape.rows};
        const auto x = random.with_nulls(random.crowded(shape.rows), shape.null_percent);
        const auto y = random.with_nulls(random.quarters(shape.rows), shape.null_percent / 2);
        const Values xs = values_of(x), ys = values_of(y);
        for_each_style_of_frame(shape, [&](const auto& spec, const oracle::Frames& frames) {
            CHECK_WINDOW(spec, ml::stddev_samp(x), oracle::stddev(frames, xs, 1));
            CHECK_WINDOW(spec, ml::kurtosis(x), oracle::kurtosis(frames, xs));
            CHECK_WINDOW(spec, ml::regr_slope(y, x), oracle::regression(frames, ys, xs, false));
        });
    }

    constexpr std::int64_t now = 1'700'000'000'000'000'000, far = 9'000'000'000'000'000'000;
    const Optionals<std::int64_t> times{now, now + 100, now + 200, now + 300, now + 400};
    const Optionals<std::int64_t> later{now + 5, now + 105, now + 205, now + 305, now + 405};
    CHECK(over_all(ml::stddev_samp(times)) == Approx(158.113883));
    CHECK(over_all(ml::regr_intercept(later, times)) == 5);
    const Optionals<std::int64_t> apart{-far - 1, null, far + 4};
    CHECK(over_all(ml::median(apart)) == 1.5);
    CHECK(ml::evaluate(so_far, ml::interpolate(apart))[1] == 1.5);

    Optionals<std::int64_t> ends(500, highest);
    ends[0] = lowest;
    CHECK(over_all(ml::stddev_samp(ends)) == Approx(0x1p64 / std::sqrt(500.0)));
}

TEST_CASE("Decimals of 38 digits are subtracted before they are rounded") {
    using ml::detail::Int128, ml::detail::Limbs;
    const auto cents = [](std::int64_t more) {
        return Limbs::of(Int128{~std::uint64_t{0}, std::uint64_t{1} << 61} + Int128::of(more), 100);
    };
    using Fold = ml::detail::Variance<false, true, Limbs>;
    CHECK(Fold::finish(Fold::combine(Fold::lift(cents(-25)), Fold::lift(cents(25)))) == 0.25);
    CHECK(cents(-25) < cents(25));
    const Int128 huge{0, std::uint64_t{1} << 61};
    CHECK(ml::detail::settled_between(Limbs::of(-huge, 100), Limbs::of(huge + Int128::of(50), 100), 0.5, 0) == 0.25);
}

TEST_CASE("What lies between two values never leaves them") {
    const std::vector<double> key{-1.6e308, -8e307, 8e307, 1.6e308};
    const Optionals<double> gaps{10, null, null, 50};
    CHECK_WINDOW(ml::order_by(key), ml::interpolate(gaps), {10.0, 20.0, 40.0, 50.0});

    Random random{1};
    for (const double low : random.magnitudes(2000)) {
        const Optionals<double> neighbours{low, std::nextafter(low, inf)};
        const double found = over_all(ml::quantile_cont(neighbours, random.fraction()));
        if (found != neighbours[0] && found != neighbours[1]) FAIL("a quantile of the neighbours of " << low);
    }
}

#ifdef __SIZEOF_INT128__
TEST_CASE("A sum of 128-bit integers is an error only where it does not fit") {
    constexpr __int128_t quarter = __int128_t{1} << 126;
    const std::vector<__int128_t> over{quarter, quarter, quarter},
        within{-quarter, -quarter, quarter, quarter, quarter};
    CHECK_ERROR(ml::evaluate(so_far, ml::sum(over)), overflow, "128 bits");
    const ScopedTuning scope{scaled_tuning(2)};
    CHECK((ml::evaluate(so_far, ml::sum(within)).back() == quarter));
}
#endif

TEST_CASE("The bits of a distinct aggregate depend on its frame's values alone") {
    Random random{2};
    const auto x =
        random.with_nulls(generate(400, [&](std::int64_t) { return random.fraction() / random.fraction(); }), 5);
    const auto sum = ml::sum(x).distinct().over(ml::rows_between(ml::preceding(30), ml::current_row));
    CHECK_WINDOW(so_far, sum, values_of(ml::evaluate(so_far, sum)), 0);
}
