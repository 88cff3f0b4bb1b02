// Why did a runner with no time win the race? As in Spark, null sorts below every value.
//
// In SQL:
//     rank() over (order by time) as by_default, rank() over (order by time nulls last) as nulls_last
#include <mullion/show.hpp>

#include <chrono>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

namespace ml = mullion;
using namespace std::chrono;
using ml::named;

int main() {
    const std::vector<std::string> runner{"Ana", "Ben", "Chloe", "Dev"};
    const std::vector<std::optional<seconds>> time{21min + 40s, std::nullopt, 19min + 55s, 24min + 10s};
    std::cout << ml::show(named("runner", runner), named("time", time));

    const auto by_default = ml::evaluate(ml::order_by(time), ml::rank());
    const auto nulls_last = ml::evaluate(ml::order_by(ml::asc(time).nulls_last()), ml::rank());

    std::cout << "\nBen did not finish\n"
              << ml::show(named("runner", runner), named("time", time), named("by_default", by_default),
                          named("nulls_last", nulls_last));
}
