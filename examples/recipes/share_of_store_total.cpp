// What share of its store's sales does each item bring?
//
// In SQL:
//     100 * sales / sum(sales) over (partition by store) as percent
#include <mullion/show.hpp>

#include <iostream>
#include <string>
#include <vector>

namespace ml = mullion;
using ml::named;

int main() {
    const std::vector<std::string> store{"Leeds", "Leeds", "Leeds", "York", "York"};
    const std::vector<std::string> item{"bread", "coffee", "tea", "bread", "tea"};
    const std::vector sales{120.0, 300.0, 180.0, 90.0, 210.0};
    std::cout << ml::show(named("store", store), named("item", item), named("sales", sales));

    // With no order, every row sees its whole partition.
    const auto [total, percent] =
        ml::evaluate(ml::partition_by(store), ml::sum(sales), 100 * ml::col(sales) / ml::sum(sales));

    std::cout << "\nEach item's share of its store\n"
              << ml::show({.decimals = 1}, named("store", store), named("item", item), named("sales", sales),
                          named("total", total), named("percent", percent));
}
