// Which clicks belong to one visit, if 30 idle minutes end it?
//
//     time - lag(time) over w > interval 30 minutes as is_new    -- and, in a second query,
//     1 + count(*) filter (where is_new) over w
//     window w as (partition by user order by time)
#include <mullion/mullion.hpp>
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

    const auto session = ml::evaluate(ml::partition_by(user).order_by(time), ml::session_number(30min));

    // A result is a column like any other, so it can be the next window's key.
    const auto [landing, step] =
        ml::evaluate(ml::partition_by(user, session).order_by(time), ml::first_value(page), ml::row_number());

    std::cout << "\nEach click's session, and the page that began it\n"
              << ml::show(named("user", user), named("time", time), named("page", page), named("session", session),
                          named("step", step), named("landing", landing));
}
