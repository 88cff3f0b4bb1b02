// Partitions that already lie one after another are sorted where they lie, and counts ride on their sort.
#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "oracle/harness.hpp"

using namespace harness;

namespace {

constexpr std::size_t panel_rows = 200;

/// Days of 1 to `most` rows each. The first has `most`.
std::vector<std::int64_t> days_of(std::int64_t most) {
    Random random{static_cast<std::uint64_t>(most)};
    std::vector<std::int64_t> days(static_cast<std::size_t>(most), -5);
    for (const std::int64_t size : random.integers(panel_rows, most))
        days.resize(days.size() + static_cast<std::size_t>(size) + 1, days.back() + 1 + size);
    days.resize(panel_rows);
    return days;
}

}  // namespace

TEST_CASE("Partitions are sorted where they lie if they stand in order and fit the cache") {
    const ScopedTuning scope{scaled_tuning(7)};
    const auto x = Random{1}.integers(panel_rows, 9);
    const auto has_tiles = [&](const std::vector<std::int64_t>& day) {
        const ml::Partitioner sorted{ml::partition_by(day).order_by(x)};
        return !ml::detail::Access::inside(sorted).layout->sorted.tiles.empty();
    };
    CHECK(!has_tiles(days_of(14)));
    CHECK(has_tiles(days_of(15)));
    std::vector<std::int64_t> late = days_of(14);
    late.back() = late.front();
    CHECK(has_tiles(late));
}

TEST_CASE("Calls on a panel's days agree with the oracle") {
    using enum oracle::Unit;
    Random random{2};
    const auto x = random.with_nulls(random.integers(panel_rows, 9), 20);
    const auto wide = generate(panel_rows, [&](std::int64_t row) { return (row * 7 % 5 - 2) * 0x3123'4567'89ab'cdef; });
    const std::vector<std::int64_t> ids = row_ids(panel_rows);
    for (const std::int64_t most : {1, 3, 14, 15}) {
        INFO("days of at most " << most << " rows");
        const std::vector<std::int64_t> day = days_of(most);
        const auto today = ml::partition_by(day);
        const oracle::Window by_x{panel_rows, {{values_of(day)}}, {{values_of(x), true, true}}};
        const auto spec = today.order_by(directed(x, true, true));
        CHECK_WINDOW(spec, ml::average_rank(), oracle::average_rank(by_x));
        CHECK_WINDOW(spec, ml::lag(ids), oracle::shift(by_x, values_of(ids), false, 1, false));
        const auto near_by = between<range>(preceding(2), current_row());
        CHECK_WINDOW(spec.frame(near_by.library), ml::count(), oracle::count(frames_of(by_x, near_by.oracle)));

        const oracle::Window by_both{panel_rows, {{values_of(day)}}, {{values_of(wide)}, {values_of(x)}}};
        CHECK_WINDOW(today.order_by(wide, x), ml::rank(), oracle::rank(by_both));
        const auto borrowing = ml::rank() * 1 + ml::rank().over(today.order_by(wide, x)) * 0;
        CHECK_WINDOW(today.order_by(wide), borrowing,
                     oracle::rank({panel_rows, {{values_of(day)}}, {{values_of(wide)}}}));

        const auto riding = ml::rank() * 0 + ml::count(x).over(today);
        CHECK(ml::explain(spec, riding).find("partition sizes") != std::string::npos);
        CHECK_WINDOW(spec, riding, values_of(ml::evaluate(today, ml::count(x))));
    }
}
