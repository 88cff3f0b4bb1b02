// An imported table joins its batches on first use, which several threads may reach at once.
#include <mullion/arrow.hpp>

#include "arrow/producer.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <optional>
#include <thread>
#include <vector>

TEST_CASE("threads may share an imported table", "[threads]") {
    using namespace arrow_test;
    const Array numbers{"l", 3, {bits("101"), bytes<std::int64_t>({1, 99, 3})}};
    const std::vector<std::optional<int>> expected{1, std::nullopt, 3, 1, std::nullopt, 3};
    Producer producer({batch(3, {numbers}), batch(3, {numbers})});
    const mullion::Table table = mullion::import_arrow(producer.stream());
    std::atomic<int> right{0};
    const auto read = [&] { right += std::ranges::equal(table.column<int>(0), expected) ? 1 : 0; };
    std::thread other(read);
    read();
    other.join();
    CHECK(right == 2);
}
