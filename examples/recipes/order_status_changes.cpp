// When did each order's status change, and from what?
//
// In SQL:
//     *, lag(status, 1, 'new') over (partition by order_id order by seen) as was
//     qualify was <> status
#include <mullion/show.hpp>

#include <chrono>
#include <cstddef>
#include <iostream>
#include <string>
#include <vector>

namespace ml = mullion;
using namespace std::chrono;
using ml::named;

int main() {
    const std::vector order_id{17, 17, 17, 17, 42, 42, 42};
    const std::vector<minutes> seen{9h, 10h, 11h, 12h, 9h + 30min, 10h + 30min, 11h + 30min};
    const std::vector<std::string> status{"paid", "paid", "packed", "shipped", "paid", "refunded", "refunded"};
    std::cout << ml::show(named("order_id", order_id), named("seen", seen), named("status", status));

    // The third argument stands in where an order has no earlier row.
    const auto was = ml::evaluate(ml::partition_by(order_id).order_by(seen), ml::lag(status, 1, "new"));

    std::vector<std::size_t> changes;
    for (std::size_t row = 0; row < status.size(); ++row) {
        if (was[row] != status[row]) changes.push_back(row);
    }

    std::cout << "\nOnly the changes\n"
              << ml::show({.rows = changes}, named("order_id", order_id), named("seen", seen), named("was", was),
                          named("status", status));
}
