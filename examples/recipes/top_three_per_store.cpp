// What are each store's three best sellers, with any that tie for third?
//
// In SQL:
//     * qualify rank() over (partition by store order by sold desc) <= 3 order by store, sold desc
#include <mullion/show.hpp>

#include <iostream>
#include <string>
#include <vector>

namespace ml = mullion;
using ml::named;

int main() {
    const std::vector<std::string> store{"Leeds", "Leeds", "Leeds", "Leeds", "Leeds", "York", "York", "York", "York"};
    const std::vector<std::string> item{"bread", "coffee", "jam", "milk", "tea", "bread", "coffee", "milk", "tea"};
    const std::vector sold{40, 75, 12, 40, 58, 66, 31, 49, 80};
    std::cout << ml::show(named("store", store), named("item", item), named("sold", sold));

    // Ties::cut would stop at three rows, and Ties::dense at three different figures.
    auto best = ml::top_n(ml::partition_by(store).order_by(ml::desc(sold)), 3, ml::Ties::keep);

    // Each store's rows come best first, but the stores come in no set order.
    auto best_store = ml::take(store, best);
    ml::sort_in_place(ml::order_by(best_store), best);

    std::cout << "\nThe top three of each store, with ties\n"
              << ml::show({.rows = best}, named("store", store), named("item", item), named("sold", sold));
}
