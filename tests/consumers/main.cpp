// An outside program that needs only mullion::mullion. It fails unless the answers are right.
#include <mullion/mullion.hpp>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

namespace ml = mullion;

int main() {
    const std::vector<std::string> store{"north", "south", "north", "south"};
    const std::vector<int> day{2, 1, 1, 2};
    const std::vector<double> amount{10, 20, 30, 40};

    const auto [number, before, so_far] = ml::evaluate(ml::partition_by(store).order_by(day), ml::row_number(),
                                                       ml::lag(amount), ml::sum(amount).over(ml::running));

    using Amounts = std::vector<std::optional<double>>;
    const bool right = std::ranges::equal(number, std::vector{2, 1, 1, 2}) &&
                       std::ranges::equal(before, Amounts{30, std::nullopt, std::nullopt, 20}) &&
                       std::ranges::equal(so_far, Amounts{40, 20, 30, 60});
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
