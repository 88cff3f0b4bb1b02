// How did each store's sales change from the day before?
//
// In SQL:
//     sales - lag(sales) over w as change, 100 * change / lag(sales) over w as percent
//     window w as (partition by store order by date)
#include <mullion/show.hpp>

#include <chrono>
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

    // A store's first day has no day before, and arithmetic on that null gives null.
    const auto before = ml::lag(sales);
    const auto [change, percent] =
        ml::evaluate(ml::partition_by(store).order_by(date), sales - before, 100 * (sales - before) / before);

    std::cout << "\nThe change from the day before\n"
              << ml::show({.decimals = 1}, named("store", store), named("date", date), named("sales", sales),
                          named("change", change), named("percent", percent));
}
