// How many days pass between a customer's purchases?
//
// In SQL:
//     date - lag(date) over w as since_last, lead(date) over w - date as until_next
//     window w as (partition by customer order by date)
#include <mullion/show.hpp>

#include <chrono>
#include <iostream>
#include <string>
#include <vector>

namespace ml = mullion;
using namespace std::chrono;
using ml::named;

int main() {
    const std::vector<std::string> customer{"Ana", "Ana", "Ana", "Ben", "Ben", "Chloe"};
    const std::vector<sys_days> date{2024y / 1 / 5,  2024y / 1 / 19, 2024y / 3 / 2,
                                     2024y / 2 / 28, 2024y / 3 / 1,  2024y / 2 / 14};
    std::cout << ml::show(named("customer", customer), named("date", date));

    // lag and lead keep the column's type, so the differences are std::chrono::days.
    const auto [since_last, until_next] =
        ml::evaluate(ml::partition_by(customer).order_by(date), date - ml::lag(date), ml::lead(date) - date);

    std::cout << "\nThe wait on each side of a purchase\n"
              << ml::show(named("customer", customer), named("date", date), named("since_last", since_last),
                          named("until_next", until_next));
}
