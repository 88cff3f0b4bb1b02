// Where does today's price stand among the last five?
//
// In SQL:
//     percent_rank() over (order by price) as leaky,
//     percent_rank(order by price) over (order by day rows 4 preceding) as rolling
#include <mullion/show.hpp>

#include <iostream>
#include <vector>

namespace ml = mullion;
using ml::named;

int main() {
    const std::vector day{1, 2, 3, 4, 5, 6, 7, 8, 9};
    const std::vector price{101, 99, 104, 102, 106, 103, 112, 118, 110};
    std::cout << ml::show(named("day", day), named("price", price));

    // A plain ranking sees its whole partition, so the first call compares day 5 with days that have not yet come.
    // In the second, the window's order chooses the five days, and the call's own order ranks them.
    const auto [leaky, rolling] =
        ml::evaluate(ml::percent_rank().over(ml::order_by(price)),
                     ml::percent_rank().order_by(price).over(ml::order_by(day), ml::trailing_rows(5)));

    std::cout << "\nThe share of the other prices that are lower: of all nine, and of the last five\n"
              << ml::show({.decimals = 3}, named("day", day), named("price", price), named("leaky", leaky),
                          named("rolling", rolling));
}
