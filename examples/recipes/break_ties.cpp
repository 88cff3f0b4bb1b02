// Who goes first when two rows tie? The earlier row, unless a further key decides.
//
// In SQL:
//     row_number() over (order by points desc) as as_listed,
//     row_number() over (order by points desc, goals desc) as on_goals
#include <mullion/show.hpp>

#include <iostream>
#include <string>
#include <vector>

namespace ml = mullion;
using ml::named;

int main() {
    const std::vector<std::string> team{"Albion", "City", "Rovers", "Town", "United"};
    const std::vector points{30, 34, 30, 27, 34};
    const std::vector goals{21, 28, 25, 30, 33};
    std::cout << ml::show(named("team", team), named("points", points), named("goals", goals));

    // The first is the same on every run, but would change if the rows were loaded in another order.
    const auto [as_listed, on_goals] =
        ml::evaluate(ml::row_number().over(ml::order_by(ml::desc(points))),
                     ml::row_number().over(ml::order_by(ml::desc(points), ml::desc(goals))));

    std::cout << "\nThe league table, without and with a tie-breaker\n"
              << ml::show(named("team", team), named("points", points), named("goals", goals),
                          named("as_listed", as_listed), named("on_goals", on_goals));
}
