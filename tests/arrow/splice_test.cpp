// Joining batches reads each dictionary once, however the batches take turns.
#include <mullion/arrow/splice.hpp>

#include "support/catch.hpp"

#include <cstdint>
#include <vector>

using namespace mullion::detail;

TEST_CASE("batches that share dictionaries, in turns or as they grow, merge only the distinct ones") {
    const std::vector<std::int64_t> odd{1, 3, 5}, even{2, 4, 6};
    const std::int8_t index = 0;
    std::vector<ArrayData> batches;
    for (std::size_t i = 0; i < 60; ++i) {
        const ArrayData entries{i / 20 + 1, 0, 0, {nullptr, i % 2 == 0 ? even.data() : odd.data()}, {}, {}, nullptr};
        batches.push_back({1, 0, 0, {nullptr, &index}, {}, {entries}, nullptr});
    }
    ArrowRuns runs;
    for (const ArrayData& each : batches) runs.push_back({&each, 0, 1});
    ArrowField field("c");
    field.dictionary.emplace_back("l");

    CHECK(DistinctDictionaries(Splice{field, runs, "a"}).all.size() == 2);
    const ArrayData joined = splice(field, runs, "a");
    REQUIRE(joined.dictionary[0].length == 6);
    for (std::size_t row = 0; row < joined.length; ++row) {
        CHECK(joined.dictionary[0].buffer<std::int64_t>(1)[joined.integer(field.format, row)] ==
              (row % 2 == 0 ? 2 : 1));
    }
}
