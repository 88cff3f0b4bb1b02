// What is left on each gift card, if a purchase can empty it but never overdraw it?
//
// In SQL:
//     sum(amount) over w - least(0, min(sum(amount) over w) over w) as balance
//     window w as (partition by card order by day)
//
// SQL has that trick for this one rule. scan takes any rule by which a value follows from the one before.
#include <mullion/show.hpp>

#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

namespace ml = mullion;
using ml::named;

int main() {
    const std::vector<std::string> card{"red", "red", "red", "red", "red", "blue", "blue", "blue"};
    const std::vector day{1, 2, 3, 4, 5, 1, 2, 3};
    const std::vector amount{50, -30, -45, 20, -5, 10, -25, 40};
    std::cout << ml::show(named("card", card), named("day", day), named("amount", amount));

    // Each card starts at 0, and each row's result is the state after it.
    const auto apply = [](int left, int change) { return std::max(0, left + change); };
    const auto [total, balance] =
        ml::evaluate(ml::partition_by(card).order_by(day), ml::sum(amount), ml::scan(0, apply, amount));

    std::cout << "\nThe running total goes into debt, and the balance does not\n"
              << ml::show(named("card", card), named("day", day), named("amount", amount), named("total", total),
                          named("balance", balance));
}
