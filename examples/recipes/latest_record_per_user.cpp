// What is each user's latest record?
//
// In SQL:
//     * qualify row_number() over (partition by user order by changed desc) = 1
#include <mullion/show.hpp>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <string>
#include <vector>

namespace ml = mullion;
using namespace std::chrono;
using ml::named;

int main() {
    const std::vector<std::string> user{"ana", "ben", "ana", "chloe", "ben", "ana"};
    const std::vector changed{2025y / 1 / 10, 2025y / 4 / 2, 2025y / 6 / 21,
                              2025y / 3 / 15, 2025y / 2 / 8, 2025y / 3 / 1};
    const std::vector<std::string> plan{"free", "team", "team", "free", "free", "pro"};
    std::cout << ml::show(named("user", user), named("changed", changed), named("plan", plan));

    // top_n gives row numbers, and sorts only the rows that might qualify.
    auto latest = ml::top_n(ml::partition_by(user).order_by(ml::desc(changed)), 1);
    std::ranges::sort(latest);  // Partitions come in no set order.

    std::cout << "\nThe latest record of each user\n"
              << ml::show({.rows = latest}, named("user", user), named("changed", changed), named("plan", plan));
}
