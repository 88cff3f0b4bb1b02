// How did each store's sales change from the day before?
//
//     sales - lag(sales) over (partition by store order by date)
#include <mullion/mullion.hpp>
#include <mullion/show.hpp>

#include <chrono>
#include <functional>
#include <iostream>
#include <string>
#include <vector>

namespace ml = mullion;
using namespace std::chrono;
using ml::named;

int main() {
    const std::vector<std::string> store{"Leeds", "Leeds", "Leeds", "York", "York", "York"};
    const std::vector date{2025y / 3 / 3, 2025y / 3 / 4, 2025y / 3 / 5, 2025y / 3 / 3, 2025y / 3 / 4, 2025y / 3 / 5};
    const std::vector sales{200, 250, 235, 120, 90, 150};
    std::cout << ml::show(named("store", store), named("date", date), named("sales", sales));

    const auto before = ml::evaluate(ml::partition_by(store).order_by(date), ml::lag(sales));

    // map skips the rows with a null, so a store's first day has no change.
    const auto change = ml::map(std::minus{}, sales, before);
    const auto percent = ml::map([](int part, int whole) { return 100.0 * part / whole; }, change, before);

    std::cout << "\nThe change from the day before\n"
              << ml::show({.decimals = 1}, named("store", store), named("date", date), named("sales", sales),
                          named("change", change), named("percent", percent));
}
