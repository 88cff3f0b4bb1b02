// Tables large enough to cross the thresholds that the library ships with, and few enough for the sanitizers.
#include <mullion/mullion.hpp>

#include <cstdint>
#include <memory_resource>
#include <string>
#include <vector>

#include "oracle/counting_resource.hpp"
#include "oracle/harness.hpp"

using namespace harness;

namespace {

/// Eight bytes a row take huge pages, and this many distinct texts are numbered by sorting.
constexpr std::int64_t rows = 540'000;

/// Each number below `count` once, in a scattered order.
std::vector<std::int64_t> scattered(std::int64_t count) {
    return generate(static_cast<std::size_t>(count), [=](std::int64_t row) { return row * 100'003 % count; });
}

/// The first row at which `column` differs from `want(key)`, or nothing.
template <class Column, class Want>
std::string first_wrong(const Column& column, const std::vector<std::int64_t>& keys, Want want) {
    for (std::size_t row = 0; row < keys.size(); ++row) {
        if (column[row] != want(keys[row])) return "row " + std::to_string(row) + " is wrong";
    }
    return "";
}

}  // namespace

TEST_CASE("Tiles, pieces and huge pages give the right answers, in any memory") {
    const auto time = scattered(rows);
    // One partition of half the rows, and 135 small ones.
    const auto group_at = [](std::int64_t t) { return t < rows / 2 ? 0 : t / 2000; };
    const auto start_at = [&](std::int64_t t) { return 2000 * group_at(t); };
    const auto group = generate(rows, [&](std::int64_t row) { return group_at(time[static_cast<std::size_t>(row)]); });

    oracle::CountingResource checked;
    for (const ml::Options& options : {ml::Options{}, ml::Options{.threads = 2, .memory = &checked}}) {
        const auto [rank, pair] =
            ml::evaluate(options, ml::partition_by(group).order_by(time), ml::rank(),
                         ml::sum(time).over(ml::range_between(ml::preceding(1), ml::current_row)));
        CHECK_SILENT(first_wrong(rank, time, [&](std::int64_t t) { return t - start_at(t) + 1; }));
        CHECK_SILENT(first_wrong(pair, time, [&](std::int64_t t) { return t == start_at(t) ? t : 2 * t - 1; }));
    }
    CHECK(checked.live == 0);
}

TEST_CASE("More distinct texts than a dictionary takes are told apart") {
    const auto ids = row_ids(rows);
    const auto texts = generate(rows, [](std::int64_t row) { return std::to_string(row % (rows - 10)); });
    CHECK_SILENT(first_wrong(ml::evaluate(ml::partition_by(texts).order_by(ids), ml::row_number()), ids,
                             [](std::int64_t row) { return row < rows - 10 ? 1 : 2; }));
}

TEST_CASE("Thousands of buckets take the largest tiles") {
    ml::detail::Tuning tuning;
    tuning.bucket_rows = 32;
    const ScopedTuning scope{tuning};
    const auto time = scattered(rows / 4);
    CHECK_SILENT(first_wrong(ml::evaluate(ml::order_by(time), ml::rank()), time, [](std::int64_t t) { return t + 1; }));
}

// AddressSanitizer compares the size and alignment of each release on the default heap with those of its request.
TEST_CASE("A list or a text on huge pages is given back as it was taken") {
    const auto ids = row_ids(rows);
    const std::vector<std::string> words(100, std::string(50'000, 'w'));
    const auto whole = ml::rows_between(ml::unbounded_preceding, ml::unbounded_following);
    const auto lists = ml::evaluate(ml::order_by(ml::input_order), ml::collect_list(ids).over(whole));
    CHECK(std::ranges::equal(lists[rows - 1], ids));
    const auto joined = ml::evaluate(ml::order_by(ml::input_order), ml::string_agg(words, ",").over(whole));
    CHECK(joined[0].value().size() == words.size() * 50'001 - 1);
}
