// The vector kernels for frames of one width, against the oracle: on both sides of their thresholds, and with nulls.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "oracle/harness.hpp"
#include "oracle/ordered.hpp"

using namespace harness;

namespace {

enum class Nulls : std::uint8_t { none, leading, scattered };

/// Two long partitions and a short one.
struct Series {
    std::vector<std::int64_t> group, time;
    Optionals<double> y;
    std::vector<double> x;

    Series(std::size_t length, Nulls nulls) : time(row_ids(2 * length + 5)) {
        Random random{length};
        x = random.quarters(time.size());
        y = random.with_nulls(random.quarters(time.size(), 3), nulls == Nulls::scattered ? 15 : 0);
        for (std::size_t row = 0; row < time.size(); ++row) {
            const std::size_t position = row % length;
            group.push_back(static_cast<std::int64_t>(row / length));
            if (nulls == Nulls::leading && position < 7) y[row] = null;
            if (y[row] && position >= 40 && position < 52) y[row] = 1;  // Some frames are constant.
            if (position >= 46 && position < 60) x[row] = 2;
            // A null at a pivot borrows the row before, from which the squares beyond this step would cancel.
            if (position >= 100) x[row] += 1e9;
            if (position == 100 && nulls == Nulls::scattered) y[row] = null;
        }
    }
};

/// Calls `check(series, spec, window, frames)` for each kind of nulls, with frames of `width` rows.
template <class Check>
void for_each_series(std::size_t length, std::int64_t width, Check check, double planted = 0) {
    for (const Nulls nulls : {Nulls::none, Nulls::leading, Nulls::scattered}) {
        Series series(length, nulls);
        if (planted != 0) series.y[70] = planted;
        const oracle::Window window{series.time.size(), {{values_of(series.group)}}, {{values_of(series.time)}}};
        for (const std::int64_t after : {std::int64_t{0}, width / 2}) {
            INFO(width << " rows, " << after << " following, nulls " << static_cast<int>(nulls));
            const auto frame = between<oracle::Unit::rows>(preceding(width - 1 - after), following(after));
            check(series, ml::partition_by(series.group).order_by(series.time).frame(frame.library), window,
                  frames_of(window, frame.oracle));
        }
    }
}

const auto check_statistics = [](const Series& series, const auto& spec, const oracle::Window&,
                                 const oracle::Frames& frames) {
    const auto& y = series.y;
    const auto& x = series.x;
    const Values ys = values_of(y), xs = values_of(x);
    const oracle::Frames pairs = present(frames, ys);
    CHECK_WINDOW(spec, ml::stddev_samp(y), oracle::stddev(frames, ys, 1));
    CHECK_WINDOW(spec, ml::var_pop(x).min_periods(2), min_periods(variance(frames, xs, 0), frames, 2));
    CHECK_WINDOW(spec, ml::corr(y, x), oracle::corr(frames, ys, xs));
    CHECK_WINDOW(spec, ml::covar_samp(y, series.time), covariance(frames, ys, values_of(series.time), 1));
    CHECK_WINDOW(spec, ml::regr_slope(y, x).min_periods(3), min_periods(regression(frames, ys, xs, false), pairs, 3));
    CHECK_WINDOW(spec, ml::regr_intercept(y, series.time), regression(frames, ys, values_of(series.time), true));
    CHECK_WINDOW(spec, ml::regr_r2(y, x), regr_r2(pairs, ys, xs));
    CHECK_WINDOW(spec, ml::regr_sxy(y, x), fold(pairs, ys, [&](const Rows& rows) { return moment(rows, xs, 1, ys); }),
                 1e-6);
};

}  // namespace

TEST_CASE("Sums from pivots give the variances and regressions") {
    for (const std::int64_t width : {1, 2, 3, 10}) for_each_series(width == 10 ? 600 : 130, width, check_statistics);
    for (const std::size_t length : {31U, 32U}) for_each_series(length, 4, check_statistics);
    for (const std::size_t length : {39U, 40U}) for_each_series(length, 20, check_statistics);
}

TEST_CASE("Sums from pivots give way at a value that is huge, tiny or no number") {
    for (const double planted : {1e60, 1e-60, not_a_number}) {
        for_each_series(
            90, 5,
            [](const Series& series, const auto& spec, const oracle::Window&, const oracle::Frames& frames) {
                const Values ys = values_of(series.y);
                CHECK_WINDOW(spec, ml::stddev_samp(series.y), oracle::stddev(frames, ys, 1));
                CHECK_WINDOW(spec, ml::corr(series.y, series.x), oracle::corr(frames, ys, values_of(series.x)));
                CHECK_WINDOW(spec, ml::max_position(series.y), extreme_position(frames, ys, 1));
                CHECK_WINDOW(spec, ml::wma(series.y), oracle::wma(frames, ys));
            },
            planted);
    }
}

TEST_CASE("Variances and slopes are right in the widest frames that take sums from pivots, and beyond") {
    const auto time = row_ids(5000);
    const auto thrice = generate(5000, [](std::int64_t row) { return 3.0 * static_cast<double>(row); });
    for (const std::int64_t width : {2048, 2049}) {
        const auto [variance, slope] = ml::evaluate(ml::order_by(time).frame(ml::trailing_rows(width)),
                                                    ml::var_pop(time), ml::regr_slope(thrice, time));
        CHECK_COLUMN(variance, generate(5000, [&](std::int64_t row) {
                         const auto size = static_cast<double>(std::min(row + 1, width));
                         return Value((size * size - 1) / 12);
                     }));
        CHECK_COLUMN(slope, generate(5000, [](std::int64_t row) { return row > 0 ? Value(3.0) : Value(); }));
    }
}

TEST_CASE("Narrow frames are ranked by comparing, and wider ones by a tally, alike") {
    for (const std::int64_t width : {1, 2, 10, 64, 65}) {
        for_each_series(100, width, [](const Series& series, const auto& spec, const auto& window, const auto& frames) {
            const auto key = ml::desc(series.y);
            const std::vector<oracle::Key> keys{{values_of(series.y), true, false}};
            const oracle::Rankings all = rankings(window, frames, keys);
            CHECK_WINDOW(spec, ml::row_number().order_by(key), all.row_number);
            CHECK_WINDOW(spec, ml::rank().order_by(key), all.rank);
            CHECK_WINDOW(spec, ml::average_rank().order_by(key), all.average_rank);
            CHECK_WINDOW(spec, ml::cume_dist().order_by(key), all.cume_dist);
            const Values ignoring = rankings(window, present(frames, keys[0].values), keys).average_rank;
            CHECK_WINDOW(spec, ml::average_rank().order_by(key).ignore_nulls(),
                         null_where_null(ignoring, keys[0].values));
        });
    }
}

TEST_CASE("Runs of frames with no null take the kernels for one width, and the rest their edges") {
    for (const std::int64_t width : {1, 3, 16, 17, 40}) {
        for_each_series(width == 3 ? 700 : 150, width,
                        [](const Series& series, const auto& spec, const auto&, const auto& frames) {
                            const Values ys = values_of(series.y);
                            CHECK_WINDOW(spec, ml::max_position(series.y), extreme_position(frames, ys, 1));
                            CHECK_WINDOW(spec, ml::min_position(series.y), extreme_position(frames, ys, -1));
                            CHECK_WINDOW(spec, ml::wma(series.y), oracle::wma(frames, ys));
                            CHECK_WINDOW(spec, ml::median(series.y), quantile_cont(by_value(frames, ys), ys, 0.5));
                        });
    }
}
