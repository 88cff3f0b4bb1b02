// Moments, correlation, regression, quantiles and mode: against the oracle, and against exact arithmetic.
#include <chrono>
#include <cmath>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include "oracle/exact.hpp"
#include "oracle/harness.hpp"

using namespace harness;

namespace {

const auto in_order = ml::order_by(ml::input_order);

/// Doubles from 2^29 to 2^30, where 1e9 lies, are whole multiples of this.
constexpr double tick = 0x1p-23;

/// The sum over `rows` of (x - mean x)^power * (y - mean y), rounded only at the end.
double exact_moment(const Rows& rows, const Optionals<double>& x, int power, const Optionals<double>& y) {
    const auto ticks = [](const std::optional<double>& value) { return static_cast<std::int64_t>(*value / tick); };
    const auto n = static_cast<std::int64_t>(rows.size());
    std::int64_t x_sum = 0, y_sum = 0;
    for (const std::size_t row : rows) {
        x_sum += ticks(x[row]);
        y_sum += ticks(y[row]);
    }
    oracle::Exact total;
    for (const std::size_t row : rows) {
        oracle::Exact term = n * ticks(y[row]) - y_sum;
        for (int i = 0; i < power; ++i) term = term * (n * ticks(x[row]) - x_sum);
        total = total + term;
    }
    return total.rounded() * std::pow(tick / static_cast<double>(n), power + 1);
}

}  // namespace

TEST_CASE("Moments, correlation and regression agree with the oracle") {
    for (const Shape& shape : shapes()) {
        Random random{shape.rows};
        const auto x = random.with_nulls(random.quarters(shape.rows, 3), shape.null_percent);
        const auto y = random.with_nulls(random.quarters(shape.rows), shape.null_percent / 2);
        auto wild = x;
        for (auto& cell : wild) {
            if (random.chance(4)) cell = random.one_of<double>({inf, -inf, not_a_number, 1e40});
        }
        const Values xs = values_of(x), ys = values_of(y), wilds = values_of(wild);
        for_each_style_of_frame(shape, [&](const auto& spec, const oracle::Frames& frames) {
            CHECK_WINDOW(spec, ml::var_samp(wild), oracle::variance(frames, wilds, 1));
            CHECK_WINDOW(spec, ml::var_pop(wild), oracle::variance(frames, wilds, 0));
            CHECK_WINDOW(spec, ml::stddev_samp(x), oracle::stddev(frames, xs, 1));
            CHECK_WINDOW(spec, ml::stddev_pop(x), oracle::stddev(frames, xs, 0));
            CHECK_WINDOW(spec, ml::skewness(x), oracle::skewness(frames, xs));
            CHECK_WINDOW(spec, ml::kurtosis(x), oracle::kurtosis(frames, xs));
            CHECK_WINDOW(spec, ml::corr(x, y), oracle::corr(frames, xs, ys));
            CHECK_WINDOW(spec, ml::covar_samp(x, y), oracle::covariance(frames, xs, ys, 1));
            CHECK_WINDOW(spec, ml::covar_pop(x, y), oracle::covariance(frames, xs, ys, 0));
            CHECK_WINDOW(spec, ml::regr_slope(y, x), oracle::regression(frames, ys, xs, false));
            CHECK_WINDOW(spec, ml::regr_intercept(y, x), oracle::regression(frames, ys, xs, true));
            CHECK_WINDOW(spec, ml::weighted_avg(y, x), oracle::weighted_avg(frames, ys, xs));
        });
    }
}

TEST_CASE("Statistics of values near 1e9 agree with exact arithmetic") {
    const Shape& shape = shapes().front();
    Random random{9};
    Optionals<double> x, y;
    for (std::size_t row = 0; row < shape.rows; ++row) {
        const auto step = static_cast<double>(random.below(30));
        x.push_back(1e9 + 0.1 * step);
        y.push_back(1e9 + 0.3 * step + 0.1 * static_cast<double>(random.below(20)));
    }
    const Values xs = values_of(x), ys = values_of(y);
    for_each_style_of_frame(shape, [&](const auto& spec, const oracle::Frames& frames) {
        Values variance, skewness, kurtosis, covariance, corr, slope;
        for (const Rows& rows : frames) {
            const auto n = static_cast<double>(rows.size());
            const auto moment = [&](const auto& a, int power, const auto& b) {
                return n == 0 ? 0 : exact_moment(rows, a, power, b);
            };
            const auto when = [](bool defined, double value) { return defined ? Value(value) : Value{}; };
            const double xx = moment(x, 1, x), yy = moment(y, 1, y), xy = moment(x, 1, y);
            variance.push_back(when(n > 1, xx / (n - 1)));
            skewness.push_back(when(xx > 0, std::sqrt(n) * moment(x, 2, x) / std::pow(xx, 1.5)));
            kurtosis.push_back(when(xx > 0, n * moment(x, 3, x) / (xx * xx) - 3));
            covariance.push_back(when(n > 1, xy / (n - 1)));
            corr.push_back(when(xx * yy > 0, xy / std::sqrt(xx * yy)));
            slope.push_back(when(xx > 0, xy / xx));
        }
        constexpr double tolerance = 1e-12;
        CHECK_WINDOW(spec, ml::var_samp(x), variance, tolerance);
        CHECK_WINDOW(spec, ml::skewness(x), skewness, tolerance);
        CHECK_WINDOW(spec, ml::kurtosis(x), kurtosis, tolerance);
        CHECK_WINDOW(spec, ml::covar_samp(x, y), covariance, tolerance);
        CHECK_WINDOW(spec, ml::corr(x, y), corr, tolerance);
        CHECK_WINDOW(spec, ml::regr_slope(y, x), slope, tolerance);
    });
}

TEST_CASE("A sliding variance keeps its digits where frames share a spike") {
    constexpr std::size_t rows = 900, width = 300;
    Random random{10};
    Optionals<double> x;
    for (std::size_t row = 0; row < rows; ++row)
        x.push_back(1e9 + 0.1 * static_cast<double>(row % width == 0 ? 3000 : random.below(30)));
    Values variance;
    Rows frame;
    for (std::size_t row = 0; row < rows; ++row) {
        frame.push_back(row);
        if (frame.size() > width) frame.erase(frame.begin());
        variance.push_back(Value(exact_moment(frame, x, 1, x) / static_cast<double>(frame.size())));
    }
    CHECK_WINDOW(in_order, ml::var_pop(x).over(ml::rows_between(ml::preceding(width - 1), ml::current_row)), variance,
                 1e-12);
}

TEST_CASE("The variance of equal values is exactly 0, and what is undefined is null") {
    const Optionals<double> x{9.8, 0.1, 0.1, 0.1, 0.1, 0.1}, y{1, 2, 3, 4, 5, 6};
    const auto spec = in_order.frame(ml::rows_between(ml::following(1), ml::unbounded_following));
    CHECK_WINDOW(spec, ml::var_samp(x), {0.0, 0.0, 0.0, 0.0, null, null}, 0);
    CHECK_WINDOW(spec, ml::stddev_pop(x), {0.0, 0.0, 0.0, 0.0, 0.0, null}, 0);
    CHECK_WINDOW(spec, ml::regr_slope(x, y), {0.0, 0.0, 0.0, 0.0, null, null}, 0);
    CHECK_WINDOW(spec, ml::regr_slope(y, x), Values(6));
    CHECK_WINDOW(spec, ml::corr(x, y), Values(6));
    CHECK_WINDOW(spec, ml::skewness(x), Values(6));
    CHECK_WINDOW(spec, ml::kurtosis(x), Values(6));
}

TEST_CASE("Statistics of a small sample have their textbook values") {
    const Optionals<double> x{2, 4, 4, 4, 5, 5, 7, 9}, line{7, 13, 13, 13, 16, 16, 22, 28};
    const auto all = [](double value) { return Values(8, value); };
    CHECK_WINDOW(ml::whole_table(), ml::stddev_pop(x), all(2));
    CHECK_WINDOW(ml::whole_table(), ml::var_samp(x), all(32.0 / 7));
    CHECK_WINDOW(ml::whole_table(), ml::skewness(x), all(0.65625));
    CHECK_WINDOW(ml::whole_table(), ml::kurtosis(x), all(-0.21875));
    CHECK_WINDOW(ml::whole_table(), ml::regr_slope(line, x), all(3));
    CHECK_WINDOW(ml::whole_table(), ml::regr_intercept(line, x), all(1));
    CHECK_WINDOW(ml::whole_table(), ml::weighted_avg(x, x), all(5.8));
}

TEST_CASE("corr stays within 1, and survives very large and very small values") {
    for (const double scale : {1e-100, 0.1, 1e100}) {
        const auto x =
            generate(40, [&](std::int64_t row) { return std::optional{scale * static_cast<double>(row * row % 17)}; });
        const auto r = ml::evaluate(in_order, ml::corr(x, x));
        for (std::size_t row = 1; row < x.size(); ++row) {
            INFO("scale " << scale << ", row " << row);
            CHECK((r[row] > 1 - 1e-12 && r[row] <= 1.0));
        }
    }
}

TEST_CASE("Quantiles and mode agree with the oracle") {
    for (const Shape& shape : shapes()) {
        Random random{shape.rows};
        const auto x = random.with_nulls(random.quarters(shape.rows), shape.null_percent);
        const auto wild = random.with_nulls(
            random.draw<double>(shape.rows, {-inf, -1, -0.0, 0, 2, 3, inf, not_a_number}), shape.null_percent);
        const auto keep = random.draw<bool>(shape.rows, {true, true, false});
        const Values xs = values_of(x), wilds = values_of(wild), keeps = values_of(keep);
        for_each_style_of_frame(shape, [&](const auto& spec, const oracle::Frames& frames) {
            const oracle::Frames sorted = oracle::by_value(frames, xs), sorted_wild = oracle::by_value(frames, wilds);
            const oracle::Frames kept = oracle::filter(sorted, keeps);
            const double q = random.one_of<double>({0, 0.1, 0.25, 1.0 / 3, 0.6, 0.9, 1});
            INFO("q = " << q);
            CHECK_WINDOW(spec, ml::median(x), oracle::quantile_cont(sorted, xs, 0.5));
            CHECK_WINDOW(spec, ml::quantile_cont(x, q), oracle::quantile_cont(sorted, xs, q));
            CHECK_WINDOW(spec, ml::quantile_disc(wild, q), oracle::quantile_disc(sorted_wild, wilds, q));
            CHECK_WINDOW(spec, ml::mode(wild), oracle::mode(sorted_wild, wilds));
            CHECK_WINDOW(spec, ml::median(x).distinct(), oracle::quantile_cont(oracle::distinct(frames, xs), xs, 0.5));
            CHECK_WINDOW(spec, ml::median(x).filter(keep).min_periods(3),
                         oracle::min_periods(oracle::quantile_cont(kept, xs, 0.5), kept, 3));
            CHECK_WINDOW(spec, ml::mode(x).filter(keep).min_periods(3),
                         oracle::min_periods(oracle::mode(kept, xs), kept, 3));
        });
    }
}

TEST_CASE("quantile_disc is the first value whose cumulative share reaches q") {
    const auto x = generate(100, [](std::int64_t row) { return std::optional{static_cast<double>(100 - row)}; });
    for (int percent = 1; percent <= 100; ++percent) {
        INFO(percent << " percent");
        CHECK_COLUMN(ml::evaluate(ml::whole_table(), ml::quantile_disc(x, percent / 100.0)),
                     Values(100, static_cast<double>(percent)));
    }
}

TEST_CASE("The median neither overflows nor makes NaN of an infinity") {
    const auto pairs = in_order.frame(ml::rows_between(ml::preceding(1), ml::current_row));
    const Optionals<double> x{inf, inf, 1, -inf, -1.5e308, 1.5e308, 1.5e308};
    CHECK_WINDOW(pairs, ml::median(x), {inf, inf, inf, -inf, -inf, 0.0, 1.5e308});
    const std::vector<std::int64_t> whole{highest, highest, 1, 2};
    CHECK_WINDOW(pairs, ml::median(whole), {0x1p63, 0x1p63, 0x1p62, 1.5});
}

TEST_CASE("The average and the median of durations are durations with a fraction") {
    using namespace std::chrono_literals;
    const std::vector<std::chrono::seconds> wait{1s, 2s, 9s};
    const auto [mean, middle] = ml::evaluate(in_order, ml::avg(wait), ml::median(wait));
    static_assert(std::is_same_v<decltype(mean), const ml::NullableColumn<std::chrono::duration<double>>>);
    CHECK_COLUMN(mean, {1.0s, 1.5s, 4.0s});
    CHECK_COLUMN(middle, {1.0s, 1.5s, 2.0s});
}

TEST_CASE("mode and quantile_disc keep the element type, and ties in mode go to the lowest value") {
    const std::vector<std::string> colour{"red", "blue", "red", "blue", "amber"};
    const auto [mode, middle] = ml::evaluate(in_order, ml::mode(colour), ml::quantile_disc(colour, 0.5));
    static_assert(std::is_same_v<decltype(mode), const ml::NullableColumn<std::string>>);
    CHECK_COLUMN(mode, {"red", "blue", "red", "blue", "blue"});
    CHECK_COLUMN(middle, {"red", "blue", "red", "blue", "blue"});
}
