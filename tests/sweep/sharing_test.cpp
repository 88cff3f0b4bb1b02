// Functions on one sort share lanes, edges and each other's memory, and must each give what they give alone.
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "oracle/harness.hpp"

using namespace harness;

namespace {

struct Pair {
    std::optional<std::int64_t> left, right;
};

Values total(const oracle::Window& window, const oracle::Frame& frame, const Optionals<std::int64_t>& x) {
    return oracle::sum(frames_of(window, frame), values_of(x));
}

}  // namespace

TEST_CASE("Functions that share columns and frames agree with the oracle") {
    constexpr std::size_t rows = 400;
    Random random{16};
    const auto left = random.with_nulls(random.integers(rows, 100), 10);
    const auto right = random.with_nulls(random.integers(rows, 100), 10);
    const auto pairs = generate(rows, [&](std::int64_t row) {
        return Pair{left[static_cast<std::size_t>(row)], right[static_cast<std::size_t>(row)]};
    });
    const auto near = between<oracle::Unit::range>(preceding(4), following(2));
    const auto nearer = between<oracle::Unit::range>(preceding(4), following(1));

    // Few partitions in time order have a bucket each, and many are sorted by words.
    for (const std::int64_t partitions : {3, 150}) {
        for (const bool in_time_order : {true, false}) {
            INFO(partitions << " partitions, in time order: " << in_time_order);
            const auto group = random.integers(rows, partitions);
            const auto time = generate(rows, [&](std::int64_t row) {
                return row < 9 ? std::nullopt : std::optional(in_time_order ? row / 5 : random.below(80));
            });
            const oracle::Window window{rows, {{values_of(group)}}, {{values_of(time)}}};
            const Values near_left = total(window, near.oracle, left), near_right = total(window, near.oracle, right);
            const Values nearer_left = total(window, nearer.oracle, left), ranks = oracle::rank(window);
            CHECK_SILENT(under_each_setup([&](const ml::Options& options) {
                const auto spec = ml::partition_by(group).order_by(time);
                const auto sum = [&](auto member) { return ml::sum(ml::field(pairs, member)); };
                const auto [a, b, c, d] = ml::evaluate(
                    options, spec, sum(&Pair::left).over(near.library), sum(&Pair::left).over(nearer.library),
                    sum(&Pair::right).over(near.library), sum(&Pair::left).over(near.library));
                return difference(values_of(a), near_left, 0) + difference(values_of(b), nearer_left, 0) +
                       difference(values_of(c), near_right, 0) + difference(values_of(d), near_left, 0) +
                       difference(values_of(ml::evaluate(options, spec, ml::rank())), ranks, 0);
            }));
        }
    }
}
