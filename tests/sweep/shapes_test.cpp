// Real sizes at the default tuning, and ordinary data that breaks a fast path. A quadratic algorithm would not finish.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "oracle/harness.hpp"

using namespace harness;

namespace {

using Integers = std::vector<std::int64_t>;

const auto in_order = ml::order_by(ml::input_order);

/// Where `column` first differs from `want(row)`, or nothing.
template <class Column, class Want>
std::string first_wrong(const Column& column, std::size_t rows, Want want) {
    if (column.size() != rows) return "the wrong number of rows";
    for (std::size_t row = 0; row < rows; ++row) {
        if (column[row] != want(static_cast<std::int64_t>(row))) return "row " + std::to_string(row) + " is wrong";
    }
    return "";
}

/// Checks the sort, and grouping without one, on keys large enough to be scattered into buckets.
template <class Group, class Key>
void check_keys(const std::vector<Group>& group, const std::vector<Key>& key) {
    const oracle::Window window{group.size(), {{values_of(group)}}, {{values_of(key)}}};
    const Values numbers = oracle::row_number(window), ranks = oracle::dense_rank(window);
    const Values sizes = oracle::for_each_row(
        window.size, [&](std::size_t row) { return static_cast<std::int64_t>(window.partition_of(row).size()); });
    for (const ml::detail::Tuning& tuning : {ml::detail::Tuning{}, scaled_tuning(128)}) {
        const ScopedTuning scope{tuning};
        const auto [number, rank] =
            ml::evaluate(ml::partition_by(group).order_by(key), ml::row_number(), ml::dense_rank());
        CHECK_COLUMN(number, numbers);
        CHECK_COLUMN(rank, ranks);
        CHECK_COLUMN(ml::evaluate(ml::partition_by(group), ml::count()), sizes);
    }
}

constexpr std::size_t some = 5000;

}  // namespace

TEST_CASE("Sizes on both sides of every default threshold give the right answers") {
    const ml::detail::Tuning tuning;
    std::vector<std::size_t> sizes{2 * std::max(tuning.cached_rows, tuning.piece_rows) + 77};
    for (const std::size_t edge :
         {std::size_t{16}, std::size_t{32}, std::size_t{64}, std::size_t{256}, tuning.block_rows, tuning.slab_rows}) {
        sizes.insert(sizes.end(), {edge - 1, edge, edge + 1});
    }
    for (const std::size_t rows : sizes) {
        INFO(rows << " rows");
        // Rows are made in window order, where the answers are easy, and then dealt out at random.
        Random random{rows};
        Rows place(rows);
        std::iota(place.begin(), place.end(), std::size_t{0});
        for (std::size_t i = rows; i > 1; --i) std::swap(place[i - 1], place[random.bits() % i]);
        Integers group(rows), time(rows), x(rows), prefix{0}, numbers(rows), totals(rows), recent(rows);
        for (std::size_t i = 0, start = 0; i < rows; ++i) {
            if (i > rows * 6 / 10 && random.chance(1)) start = i;
            const std::size_t row = place[i];
            group[row] = static_cast<std::int64_t>(start);
            time[row] = 3 * static_cast<std::int64_t>(i);
            x[row] = random.below(1000);
            prefix.push_back(prefix.back() + x[row]);
            numbers[row] = static_cast<std::int64_t>(i - start + 1);
            totals[row] = prefix[i + 1] - prefix[start];
            recent[row] = prefix[i + 1] - prefix[i - std::min<std::size_t>(i - start, 5000)];
        }
        const auto [number, total, window] =
            ml::evaluate(ml::partition_by(group).order_by(time), ml::row_number(), ml::sum(x).over(ml::running),
                         ml::sum(x).over(ml::range_between(ml::preceding(15'001), ml::current_row)));
        const auto in = [](const Integers& want) {
            return [&](std::int64_t row) { return want[static_cast<std::size_t>(row)]; };
        };
        CHECK_SILENT(first_wrong(number, rows, in(numbers)));
        CHECK_SILENT(first_wrong(total, rows, in(totals)));
        CHECK_SILENT(first_wrong(window, rows, in(recent)));
    }
}

TEST_CASE("Keys that crowd into one bucket") {
    Random random{1};
    const Integers one_group(some);
    auto day = generate(some, [&](std::int64_t) { return 1'700'000'000'000'000 + random.below(86'400'000'000); });
    day[some / 2] = 0;
    check_keys(one_group, day);
    const auto bell =
        generate(some, [&](std::int64_t) { return random.fraction() + random.fraction() + random.fraction() - 1.5; });
    check_keys(random.integers(some, 3), bell);
    const auto zipf =
        generate(some, [&](std::int64_t) { return static_cast<std::int64_t>(1 / (random.fraction() + 1e-9)); });
    check_keys(zipf, day);
    check_keys(one_group, zipf);
}

TEST_CASE("Keys wider than 64 bits") {
    Random random{2};
    const auto anything = [&](std::int64_t) { return static_cast<std::int64_t>(random.bits()); };
    const auto uuids =
        generate(200, [&](std::int64_t) { return std::to_string(random.bits()) + std::to_string(random.bits()); });
    check_keys(random.draw(some, uuids), generate(some, anything));
    auto spanning = random.with_nulls(generate(some, anything), 10);
    spanning[1] = lowest;
    spanning[2] = highest;
    check_keys(Integers(some), spanning);
}

TEST_CASE("Ids too sparse for a direct table, or alike in their low bits") {
    Random random{3};
    const auto time = random.integers(some, 1000);
    check_keys(random.draw<std::int64_t>(some, {0, 4'000'000'000}), time);
    check_keys(generate(some, [&](std::int64_t) { return random.below(1500) << 32; }), time);
}

TEST_CASE("Unique long text, and every row its own partition") {
    const auto scrambled = generate(some, [](std::int64_t row) { return row * 7919 % std::int64_t{some}; });
    const auto urls =
        generate(some, [](std::int64_t row) { return std::string(100, '/') + std::to_string(row * 7919 % 100'003); });
    check_keys(urls, scrambled);
    check_keys(Integers(some), urls);
    check_keys(scrambled, scrambled);
}

TEST_CASE("Reverse-sorted and equal keys keep ties in input order") {
    check_keys(Integers(some), generate(some, [](std::int64_t row) { return -row / 7; }));
    check_keys(Integers(some), Integers(some));
}

TEST_CASE("Frames far wider than a block") {
    constexpr std::int64_t rows = 560'000, width = 500'000;
    const auto x = row_ids(rows);
    const auto between = [](std::int64_t first, std::int64_t last) { return (first + last) * (last - first + 1) / 2; };
    const auto [wide, rest] =
        ml::evaluate(in_order, ml::sum(x).over(ml::rows_between(ml::preceding(width - 1), ml::current_row)),
                     ml::sum(x).over(ml::rows_between(ml::current_row, ml::unbounded_following)));
    CHECK_SILENT(first_wrong(
        wide, rows, [&](std::int64_t row) { return between(std::max<std::int64_t>(0, row - width + 1), row); }));
    CHECK_SILENT(first_wrong(rest, rows, [&](std::int64_t row) { return between(row, rows - 1); }));
}

TEST_CASE("A running median, and mode of all-distinct values") {
    constexpr std::int64_t rows = 60'000;
    const auto falling = generate(rows, [](std::int64_t row) { return -row; });
    const auto [middle, mode, sliding_mode] =
        ml::evaluate(in_order, ml::median(falling), ml::mode(falling),
                     ml::mode(falling).over(ml::rows_between(ml::current_row, ml::following(20'000))));
    CHECK_SILENT(first_wrong(middle, rows, [](std::int64_t row) { return static_cast<double>(-row) / 2; }));
    CHECK_SILENT(first_wrong(mode, rows, [](std::int64_t row) { return -row; }));
    CHECK_SILENT(first_wrong(sliding_mode, rows, [](std::int64_t row) { return -std::min(row + 20'000, rows - 1); }));
}

TEST_CASE("Wide frames that jump about") {
    constexpr std::int64_t rows = 30'000;
    Random random{4};
    const auto x = row_ids(rows);
    const auto reach = generate(rows, [&](std::int64_t row) { return random.below(row + 1); });
    const auto back = [&](std::int64_t row) { return reach[static_cast<std::size_t>(row)]; };
    const auto [least, middle, different] =
        ml::evaluate(in_order.frame(ml::rows_between(ml::preceding(reach), ml::current_row)), ml::min(x), ml::median(x),
                     ml::count(x).distinct());
    CHECK_SILENT(first_wrong(least, rows, [&](std::int64_t row) { return row - back(row); }));
    CHECK_SILENT(
        first_wrong(middle, rows, [&](std::int64_t row) { return static_cast<double>(2 * row - back(row)) / 2; }));
    CHECK_SILENT(first_wrong(different, rows, [&](std::int64_t row) { return back(row) + 1; }));
}

TEST_CASE("Peer groups wider than a block") {
    constexpr std::int64_t rows = 60'000;
    const auto late = generate(rows, [](std::int64_t row) { return row % 4 == 0; });
    const Integers ones(rows, 1);
    const auto all_but_ties =
        ml::rows_between(ml::unbounded_preceding, ml::unbounded_following).exclude(ml::Exclude::ties);
    const auto [share, others, different] =
        ml::evaluate(ml::order_by(late), ml::cume_dist(), ml::sum(ones).over(all_but_ties),
                     ml::count(ones).distinct().over(all_but_ties));
    CHECK_SILENT(first_wrong(share, rows, [](std::int64_t row) { return row % 4 == 0 ? 1.0 : 0.75; }));
    CHECK_SILENT(first_wrong(others, rows, [](std::int64_t row) { return row % 4 == 0 ? 45'001 : 15'001; }));
    CHECK_SILENT(first_wrong(different, rows, [](std::int64_t) { return 1; }));
}

TEST_CASE("ignore_nulls where nearly everything is null") {
    constexpr std::int64_t rows = 200'000, step = 10'000;
    const auto when = [](bool present, std::int64_t value) { return present ? std::optional{value} : null; };
    const auto x = generate(rows, [&](std::int64_t row) { return when(row % step == 0, row); });
    const auto [before, filled] =
        ml::evaluate(in_order, ml::lag(x, 2).ignore_nulls(), ml::last_value(x).ignore_nulls());
    CHECK_SILENT(
        first_wrong(before, rows, [&](std::int64_t row) { return when(row > step, (row - 1) / step * step - step); }));
    CHECK_SILENT(first_wrong(filled, rows, [&](std::int64_t row) { return row / step * step; }));
}

TEST_CASE("Many small calls in a row do not disturb each other") {
    Random random{5};
    std::string complaint;
    for (int call = 0; call < 600 && complaint.empty(); ++call) {
        const std::size_t rows = call % 2 == 0 ? 10 : 50;
        const auto group = random.integers(rows, 3), key = random.integers(rows, 20);
        const auto [number, rank] =
            ml::evaluate(ml::partition_by(group).order_by(key), ml::row_number(), ml::dense_rank());
        const oracle::Window window{rows, {{values_of(group)}}, {{values_of(key)}}};
        complaint = difference(values_of(number), oracle::row_number(window)) +
                    difference(values_of(rank), oracle::dense_rank(window));
    }
    CHECK_SILENT(complaint);
}
