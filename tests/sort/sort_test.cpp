// The sort alone, on words spread in the ways that strain its buckets, against std::sort.
#include <algorithm>
#include <cstdint>
#include <functional>
#include <mullion/sort/sort.hpp>
#include <numeric>
#include <string>
#include <vector>

#include "oracle/harness.hpp"

using namespace harness;

namespace {

using Keys = std::vector<std::uint64_t>;

/// How the order by three full-width keys and the row differs from that of `std::sort`, or nothing.
std::string misordered(const Keys& first, const Keys& second, const Keys& third) {
    Rows want(first.size());
    std::iota(want.begin(), want.end(), std::size_t{0});
    const auto key = [&](std::size_t row) { return std::tuple(first[row], second[row], third[row]); };
    std::ranges::sort(want, {}, [&](std::size_t row) { return std::pair(key(row), row); });
    std::vector<std::int64_t> ranks(want.size());
    for (std::size_t i = 0; i < want.size(); ++i)
        ranks[want[i]] =
            i > 0 && key(want[i - 1]) == key(want[i]) ? ranks[want[i - 1]] : static_cast<std::int64_t>(i + 1);

    return under_each_setup([&](const ml::Options& options) -> std::string {
        const auto window = ml::order_by(first, second, third);
        if (!std::ranges::equal(ml::Partitioner{options, window}.order(), want)) return "the order is wrong";
        return std::ranges::equal(ml::evaluate(options, window, ml::rank()), ranks) ? "" : "the ties are wrong";
    });
}

}  // namespace

TEST_CASE("Words sort stably however they are spread over the buckets") {
    constexpr std::size_t rows = 700;
    Random random{11};
    const std::vector<std::function<std::uint64_t(std::int64_t)>> spreads{
        [&](std::int64_t) { return random.bits(); },
        [&](std::int64_t) { return std::uint64_t{7}; },
        [&](std::int64_t) { return random.chance(50) ? 0 : ~std::uint64_t{0}; },
        [&](std::int64_t) { return random.chance(90) ? 1 << 20 : random.bits(); },               // One hot value.
        [&](std::int64_t row) { return row == 333 ? ~std::uint64_t{0} : random.bits() % 500; },  // An outlier.
        [&](std::int64_t) { return random.bits() >> random.below(64); },  // Clusters in clusters.
        [&](std::int64_t row) { return static_cast<std::uint64_t>(row / 3) << 50; },
    };
    for (std::size_t i = 0; i < spreads.size(); ++i) {
        for (const std::size_t j : {i, (i + 1) % spreads.size(), (i + 3) % spreads.size()}) {
            INFO("spreads " << i << " and " << j);
            CHECK_SILENT(
                misordered(generate(rows, spreads[i]), generate(rows, spreads[j]), generate(rows, spreads[3])));
        }
    }
}

TEST_CASE("Buckets are of about equal size, whether the words are spread evenly or crowd in one band") {
    using namespace ml::detail;
    struct Words final : SortWords {
        void encode(std::size_t /*word*/, ml::detail::Rows rows, Word* out) const override {
            for (std::size_t i = 0; i < rows.count; ++i) out[i] = all[rows[i]];
        }
        Keys all;
    };
    constexpr std::size_t rows = 5000, bucket_rows = 100;
    const ScopedTuning scope{scaled_tuning(bucket_rows)};
    Random random{17};
    for (const int crowded : {0, 2, 4, 6, 8, 12, 50}) {
        INFO(crowded << "% in one band");
        Words words;
        words.all = generate(rows, [&](std::int64_t) { return random.bits() >> (random.chance(crowded) ? 20 : 0); });
        Context context;
        const Splitter splitter(context, words, rows, {});
        std::ranges::sort(words.all);
        std::vector<BucketId> buckets(rows);
        std::vector<Row> sizes(splitter.buckets());
        splitter.classify(words.all.data(), rows, buckets.data(), sizes.data());
        CHECK(std::ranges::is_sorted(buckets));
        CHECK(std::ranges::max(sizes) < 5 * bucket_rows);
        CHECK(splitter.buckets() < 2 * rows / bucket_rows);
    }
}

TEST_CASE("The most rows that are sorted in cache, and one more, come out in order") {
    for (const std::size_t rows : {ml::detail::most_cached_rows, ml::detail::most_cached_rows + 1}) {
        const auto key = generate(rows, [=](std::int64_t row) { return static_cast<std::int64_t>(rows) - row; });
        CHECK(std::ranges::equal(ml::evaluate(ml::order_by(key), ml::row_number()), key));
    }
}
