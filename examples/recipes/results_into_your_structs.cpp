// How do I write results straight into my own structs, with no column in between?
//
// In SQL:
//     rank() over w as place, lag(points) over w - points as behind,
//     coalesce(lead(player) over w, 'nobody') as chased_by
//     window w as (partition by league order by points desc)
#include <mullion/show.hpp>

#include <iostream>
#include <optional>
#include <string>
#include <vector>

namespace ml = mullion;
using ml::named;

struct Standing {
    std::string league, player;
    int points;
    int place = 0;
    std::optional<int> behind = {};
    std::string chased_by = {};
};

int main() {
    std::vector<Standing> table{
        {"north", "Ana", 31}, {"south", "Ben", 24}, {"north", "Chloe", 38}, {"south", "Dev", 29}, {"north", "Eli", 22}};
    const auto column = [&](const char* name, auto member) { return named(name, ml::field(table, member)); };
    std::cout << ml::show(column("league", &Standing::league), column("player", &Standing::player),
                          column("points", &Standing::points));

    // A result that may be null needs an optional member, or a value to write in its place.
    const ml::Query update{
        ml::partition_by(&Standing::league).order_by(ml::desc(&Standing::points)),
        ml::rank().into(&Standing::place),
        (ml::lag(&Standing::points) - &Standing::points).into(&Standing::behind),
        ml::lead(&Standing::player).into(&Standing::chased_by, "nobody"),
    };
    ml::evaluate(update, table);  // Every result has its place, so nothing is returned.

    std::cout << "\nThe same structs, filled in\n"
              << ml::show(column("league", &Standing::league), column("player", &Standing::player),
                          column("place", &Standing::place), column("behind", &Standing::behind),
                          column("chased_by", &Standing::chased_by));
}
