// Where does today's price stand among the last five? A frame alone does not make percent_rank roll.
//
//     percent_rank() over (order by price rows 4 preceding)
//     percent_rank(order by price) over (order by day rows 4 preceding)
#include <mullion/mullion.hpp>
#include <mullion/show.hpp>

#include <iostream>
#include <vector>

namespace ml = mullion;
using ml::named;

int main() {
    const std::vector day{1, 2, 3, 4, 5, 6, 7, 8, 9};
    const std::vector price{101, 99, 104, 102, 106, 103, 112, 118, 110};
    std::cout << ml::show(named("day", day), named("price", price));

    // A ranking ignores the window's frame, so this compares day 5 with days that have not yet come.
    const auto last_five = ml::trailing_rows(5);
    const auto leaky = ml::evaluate(ml::order_by(price).frame(last_five), ml::percent_rank());

    // The window's order chooses the five days, and the call's own order ranks them.
    const auto rolling = ml::evaluate(ml::order_by(day), ml::percent_rank().order_by(price).over(last_five));

    std::cout << "\nThe share of the other prices that are lower: of all nine, and of the last five\n"
              << ml::show({.decimals = 3}, named("day", day), named("price", price), named("leaky", leaky),
                          named("rolling", rolling));
}
