// Who goes first when two rows tie? The earlier row, unless a further key decides.
//
//     row_number() over (order by points desc), row_number() over (order by points desc, goals desc)
#include <mullion/mullion.hpp>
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

    // This is the same on every run, but would change if the rows were loaded in another order.
    const auto by_points = ml::order_by(ml::desc(points));
    const auto as_listed = ml::evaluate(by_points, ml::row_number());

    // A further order_by adds keys after those that a window has.
    const auto on_goals = ml::evaluate(by_points.order_by(ml::desc(goals)), ml::row_number());

    std::cout << "\nThe league table, without and with a tie-breaker\n"
              << ml::show(named("team", team), named("points", points), named("goals", goals),
                          named("as_listed", as_listed), named("on_goals", on_goals));
}
