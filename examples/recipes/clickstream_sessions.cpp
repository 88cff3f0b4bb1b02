// Which clicks belong to one visit, if 30 idle minutes end it?
//
// In SQL:
//     1 + count_if(time - lag(time) over w > interval 30 minutes) over w as session,
//     first_value(page) over (partition by user, session order by time) as landing
//     window w as (partition by user order by time)
#include <mullion/show.hpp>

#include <chrono>
#include <iostream>
#include <string>
#include <vector>

namespace ml = mullion;
using namespace std::chrono;
using ml::named;

int main() {
    const std::vector<std::string> user{"ana", "ana", "ana", "ana", "ana", "ben", "ben"};
    const std::vector<minutes> time{9h, 9h + 4min, 9h + 34min, 13h, 13h + 2min, 9h + 10min, 9h + 41min};
    const std::vector<std::string> page{"home", "search", "kettle", "basket", "pay", "offers", "home"};
    std::cout << ml::show(named("user", user), named("time", time), named("page", page));

    // One window's result is a key of the other.
    const auto number = ml::session_number(30min).over(ml::partition_by(user).order_by(time));
    const auto visit = ml::partition_by(user, number).order_by(time);
    const auto [session, landing, step] =
        ml::evaluate(number, ml::first_value(page).over(visit), ml::row_number().over(visit));

    std::cout << "\nEach click's session, and the page that began it\n"
              << ml::show(named("user", user), named("time", time), named("page", page), named("session", session),
                          named("step", step), named("landing", landing));
}
