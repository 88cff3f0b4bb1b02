// Why do ROWS and RANGE give different totals? ROWS counts rows, and RANGE measures the order key.
//
// In SQL:
//     sum(amount) over (order by date rows unbounded preceding) as by_rows,
//     sum(amount) over (order by date) as by_range,
//     sum(amount) over (order by date rows 2 preceding) as three_rows,
//     sum(amount) over (order by date range interval 2 days preceding) as three_days
#include <mullion/show.hpp>

#include <chrono>
#include <iostream>
#include <vector>

namespace ml = mullion;
using namespace std::chrono;
using ml::named;

int main() {
    // 4 March comes twice, and 6 to 9 March are missing.
    const std::vector date{2025y / 3 / 3, 2025y / 3 / 4, 2025y / 3 / 4, 2025y / 3 / 5, 2025y / 3 / 10, 2025y / 3 / 11};
    const std::vector amount{10, 20, 30, 40, 50, 60};
    std::cout << ml::show(named("date", date), named("amount", amount));

    const auto by_date = ml::order_by(date);

    // The default frame is a RANGE, which ends at the last row that ties with this one.
    const auto [by_rows, by_range] = ml::evaluate(by_date, ml::sum(amount).over(ml::running), ml::sum(amount));
    std::cout << "\nTies: under RANGE, both rows of 4 March have that day's closing total\n"
              << ml::show(named("date", date), named("amount", amount), named("by_rows", by_rows),
                          named("by_range", by_range));

    const auto [three_rows, three_days] =
        ml::evaluate(by_date, ml::sum(amount).over(ml::trailing_rows(3)),
                     ml::sum(amount).over(ml::range_between(ml::preceding(days{2}), ml::current_row)));
    std::cout << "\nGaps: on 10 March, three rows reach back almost a week\n"
              << ml::show(named("date", date), named("amount", amount), named("three_rows", three_rows),
                          named("three_days", three_days));
}
