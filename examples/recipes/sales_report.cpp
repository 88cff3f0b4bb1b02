// How do I make one report from three windows, and show each store's two best days?
//
// In SQL:
//     100 * amount / sum(amount) over s as percent, sum(amount) over (d rows unbounded preceding) as so_far,
//     amount - lag(amount) over d as change, rank() over (s order by amount desc) as place
//     window s as (partition by store), d as (s order by date)
#include <mullion/show.hpp>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <string>
#include <vector>

namespace ml = mullion;
using namespace std::chrono;
using ml::named;

struct Sale {
    std::string store;
    sys_days date;
    double amount;
};

int main() {
    const std::vector<Sale> sales{
        {"Leeds", 2025y / 3 / 3, 200}, {"Leeds", 2025y / 3 / 4, 350}, {"Leeds", 2025y / 3 / 5, 150},
        {"Leeds", 2025y / 3 / 6, 300}, {"York", 2025y / 3 / 3, 120},  {"York", 2025y / 3 / 4, 90},
        {"York", 2025y / 3 / 5, 190},
    };
    const auto column = [&](const char* name, auto member) { return named(name, ml::field(sales, member)); };
    const auto stores = column("store", &Sale::store);
    const auto dates = column("date", &Sale::date);
    const auto amounts = column("amount", &Sale::amount);
    std::cout << ml::show(stores, dates, amounts);

    const auto amount = ml::col(&Sale::amount);
    const auto store = ml::partition_by(&Sale::store);
    const auto by_date = store.order_by(&Sale::date);
    const auto best_first = store.order_by(ml::desc(amount));

    const ml::Query report{100 * amount / ml::sum(amount).over(store), ml::sum(amount).over(by_date, ml::running),
                           amount - ml::lag(amount).over(by_date), ml::rank().over(best_first)};
    const auto [percent, so_far, change, place] = ml::evaluate(report, sales);

    std::cout << "\nThe report\n"
              << ml::show({.decimals = 1}, stores, dates, named("percent", percent), named("so_far", so_far),
                          named("change", change), named("place", place));

    auto best = ml::top_n(best_first, 2, sales);
    std::ranges::sort(best);  // Partitions come in no set order.
    std::cout << "\nEach store's two best days\n"
              << ml::show({.rows = best}, stores, dates, amounts, named("place", place));
}
