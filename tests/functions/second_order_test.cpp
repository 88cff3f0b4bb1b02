// The second order, rankings that ignore nulls, and an `n` from a column.
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include "oracle/harness.hpp"
#include "oracle/ordered.hpp"

using namespace harness;

TEST_CASE("A ranking with a second order places each row in its frame") {
    for (const Shape& shape : shapes()) {
        Random random{shape.rows};
        // With the lowest and highest keys, no spare ordinal is left for a null.
        const auto x = random.with_nulls(random.draw<std::int64_t>(shape.rows, {lowest, -1, 0, 1, 2, 3, 5, 8, highest}),
                                         shape.null_percent);
        const auto key = directed(x, !shape.descending, shape.rows % 2 == 0);
        const std::vector<oracle::Key> keys{{values_of(x), !shape.descending, shape.rows % 2 == 0}};
        for_each_style_of_frame(shape, [&](const auto& spec, const oracle::Frames& frames) {
            const oracle::Rankings all = rankings(shape.window, frames, keys);
            const oracle::Frames counted = present(frames, keys[0].values);
            const Values share = null_where_null(rankings(shape.window, counted, keys).percent_rank, keys[0].values);
            CHECK_SILENT(under_each_setup([&](const ml::Options& options) {
                const auto [number, rank, average, percent, cume, skipping] = ml::evaluate(
                    options, spec, ml::row_number().order_by(key), ml::rank().order_by(key),
                    ml::average_rank().order_by(key), ml::percent_rank().order_by(key), ml::cume_dist().order_by(key),
                    ml::percent_rank().ignore_nulls().order_by(key).min_periods(3));
                return difference(values_of(number), all.row_number) + difference(values_of(rank), all.rank) +
                       difference(values_of(average), all.average_rank) +
                       difference(values_of(percent), all.percent_rank) + difference(values_of(cume), all.cume_dist) +
                       difference(values_of(skipping), min_periods(share, counted, 3));
            }));
        });
    }
}

TEST_CASE("Value functions pick by a second order of several keys, and by each row's n") {
    for (const Shape& shape : shapes()) {
        Random random{shape.rows};
        const auto x = random.with_nulls(row_ids(shape.rows), shape.null_percent);
        const auto name = random.with_nulls(random.draw<std::string>(shape.rows, {"", "a", "ab", "b"}), 20);
        const auto size = random.with_nulls(random.draw<double>(shape.rows, {-inf, -0.0, 0, 1, not_a_number}), 20);
        const auto n = random.with_nulls(random.draw<std::int64_t>(shape.rows, {1, 2, 3, 9, highest}), 10);
        const Values xs = values_of(x), ns = values_of(n);
        const std::vector<oracle::Key> keys{{values_of(name), true}, {values_of(size)}};
        const auto nth = [&](const oracle::Frames& frames) {
            return oracle::by_each_n(
                ns, [&](std::int64_t own) { return nth_value(frames, xs, static_cast<std::size_t>(own)); });
        };
        for_each_style_of_frame(shape, [&](const auto& spec, const oracle::Frames& frames) {
            const oracle::Frames sorted = in_order(shape.window, frames, keys);
            const Values wanted[] = {nth_value(sorted, xs, 1), last_value(present(sorted, xs), xs), nth(sorted),
                                     nth(present(frames, xs))};
            CHECK_SILENT(under_each_setup([&](const ml::Options& options) {
                const auto [first, last, chosen, unsorted] = ml::evaluate(
                    options, spec, ml::first_value(x).order_by(ml::desc(name), size),
                    ml::last_value(x).order_by(ml::desc(name), size).ignore_nulls(),
                    ml::nth_value(x, n).order_by(ml::desc(name), size), ml::nth_value(x, n).ignore_nulls());
                return difference(values_of(first), wanted[0]) + difference(values_of(last), wanted[1]) +
                       difference(values_of(chosen), wanted[2]) + difference(values_of(unsorted), wanted[3]);
            }));
        });
    }
}

TEST_CASE("A rolling rank is right in frames wide enough for every level of its counts") {
    constexpr std::int64_t rows = 40'000;
    const auto x = generate(rows, [](std::int64_t row) { return row % 2 == 0 ? row : -row; });
    for (const std::int64_t width : {1, 252, 20'000}) {
        const auto window = ml::order_by(ml::input_order).frame(ml::trailing_rows(width));
        const auto [rank, last] = ml::evaluate(window, ml::rank().order_by(x), ml::last_value(x).order_by(x));
        static_assert(std::is_same_v<decltype(rank), const ml::Column<std::int64_t>>);
        CHECK_COLUMN(
            rank, generate(rows, [&](std::int64_t row) { return Value(row % 2 == 0 ? std::min(row + 1, width) : 1); }));
        CHECK_COLUMN(last, generate(rows, [&](std::int64_t row) {
                         return Value(row % 2 == 0 ? row : width > 1 ? row - 1 : -row);
                     }));
    }
}

TEST_CASE("A second order needs no window order, and its frame need not hold the row") {
    const std::vector<int> price{30, 10, 20, 10};
    CHECK_WINDOW(ml::partition_by(), ml::rank().order_by(price), {4, 1, 3, 1});
    const auto before = ml::rows_between(ml::preceding(2), ml::preceding(1));
    CHECK_WINDOW(ml::order_by(ml::input_order), ml::percent_rank().order_by(price).over(before), {0.0, 0.0, 0.5, 0.0});
}

TEST_CASE("A ranking that ignores nulls does not count the rows with a null key") {
    for (const Shape& shape : shapes()) {
        INFO(shape.name);
        Random random{shape.rows};
        const auto minor = random.with_nulls(random.integers(shape.rows, 3), 20);
        const Values keys = values_of(shape.key), minors = values_of(minor);
        const Values keyed = oracle::null_where_null(oracle::null_where_null(Values(shape.rows, 1), keys), minors);
        // The rows that do not count are put in partitions of their own.
        const oracle::Window apart{shape.rows, {{values_of(shape.group)}, {keyed}}, {shape.window.order[0], {minors}}};
        const auto spec =
            ml::partition_by(shape.group).order_by(directed(shape.key, shape.descending, shape.nulls_first), minor);
        CHECK_SILENT(under_each_setup([&](const ml::Options& options) {
            const auto [number, rank, average, dense, percent, cume, third] = ml::evaluate(
                options, spec, ml::row_number().ignore_nulls(), ml::rank().ignore_nulls(),
                ml::average_rank().ignore_nulls(), ml::dense_rank().ignore_nulls(), ml::percent_rank().ignore_nulls(),
                ml::cume_dist().ignore_nulls(), ml::ntile(3).ignore_nulls());
            const auto differs = [&](const auto& found, const Values& all) {
                return difference(values_of(found), null_where_null(all, keyed));
            };
            return differs(number, row_number(apart)) + differs(rank, oracle::rank(apart)) +
                   differs(average, average_rank(apart)) + differs(dense, dense_rank(apart)) +
                   differs(percent, percent_rank(apart)) + differs(cume, cume_dist(apart)) +
                   differs(third, ntile(apart, 3));
        }));
    }
}

TEST_CASE("lag and lead take each row's own n") {
    for (const Shape& shape : shapes()) {
        INFO(shape.name);
        Random random{shape.rows};
        const auto x = random.with_nulls(row_ids(shape.rows), shape.null_percent);
        const auto other = random.with_nulls(random.integers(shape.rows, 1000), 30);
        const auto n =
            random.with_nulls(random.draw<std::int64_t>(shape.rows, {0, 1, 2, 7, -1, -4, lowest, highest}), 15);
        const auto shifted = [&](bool leads, bool ignore_nulls, const Values& fallback) {
            return oracle::by_each_n(values_of(n), [&](std::int64_t own) {
                return shift(shape.window, values_of(x), leads, own, ignore_nulls, fallback);
            });
        };
        CHECK_WINDOW(spec_of(shape), ml::lag(x, n), shifted(false, false, {}));
        CHECK_WINDOW(spec_of(shape), ml::lead(x, n).ignore_nulls(), shifted(true, true, {}));
        CHECK_WINDOW(spec_of(shape), ml::lead(x, n, other), shifted(true, false, values_of(other)));
        CHECK_WINDOW(spec_of(shape), ml::lag(x, n, other).ignore_nulls(), shifted(false, true, values_of(other)));
    }
    const std::vector<int> x{10, 20, 30};
    const std::vector<std::uint64_t> far{0, ~std::uint64_t{0}, 1};
    CHECK_WINDOW(ml::order_by(x), ml::lag(x, far, -1), {10, -1, 20});
    CHECK_ERROR(ml::evaluate(ml::order_by(ml::desc(x)), ml::nth_value(x, far)), invalid_argument, "nth_value", "row 0");
}
