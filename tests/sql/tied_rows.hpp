// A table for tests that compare two ways to the same answer.
#pragma once

#include "sql/support.hpp"

#include <random>

namespace sql_test {

/// Many ties and some nulls. `t` rises, and `x` is of very different sizes.
inline ml::Table tied_rows(std::size_t size) {
    std::mt19937 random{7};
    const auto draw = [&](unsigned values) {
        std::vector<std::optional<std::int64_t>> drawn(size);
        for (auto& value : drawn) {
            if (random() % 9 != 0) value = random() % values;
        }
        return ints(drawn);
    };
    ml::Table table;
    table.add("g", draw(3)).add("h", draw(2)).add("a", draw(6)).add("b", draw(40)).add("c", draw(5));
    return ml::select(table, "*, input_order as t, (c - 2) * 1e17 + b / 7 as x");
}

}  // namespace sql_test
