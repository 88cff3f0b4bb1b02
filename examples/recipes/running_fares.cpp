// How much has each driver taken so far today?
//
// In SQL:
//     sum(fare) over (partition by driver order by pickup rows unbounded preceding) as so_far
#include <mullion/show.hpp>

#include <chrono>
#include <iostream>
#include <string>
#include <vector>

namespace ml = mullion;
using namespace std::chrono;
using ml::named;

int main() {
    const std::vector<std::string> driver{"Ana", "Ben", "Ana", "Ana", "Ben", "Ana"};
    const std::vector<minutes> pickup{8h + 5min, 8h + 20min, 8h + 40min, 9h + 15min, 9h + 30min, 10h};
    const std::vector fare{12.50, 31.00, 8.20, 22.75, 9.90, 15.00};
    std::cout << ml::show({.decimals = 2}, named("driver", driver), named("pickup", pickup), named("fare", fare));

    // ml::running is the frame from the partition's first row to this one.
    const auto so_far = ml::evaluate(ml::partition_by(driver).order_by(pickup), ml::sum(fare).over(ml::running));

    std::cout << "\nEach driver's running total\n"
              << ml::show({.decimals = 2}, named("driver", driver), named("pickup", pickup), named("fare", fare),
                          named("so_far", so_far));
}
