// How do I run an aggregate of my own over a frame? This one is the worst fall from a peak to a later trough.
//
// In SQL:
//     max(max(price) over w - price) over w as ever window w as (order by week)
//
// For the last four weeks, SQL needs a self-join or a user-defined aggregate; pandas writes
// rolling(4, min_periods=1).apply(lambda x: (x.cummax() - x).max()), which reads every frame again.
#include <mullion/show.hpp>

#include <algorithm>
#include <iostream>
#include <vector>

namespace ml = mullion;
using ml::named;

/// Says how to summarise one row and how to join two summaries. Frames, nulls and threads are mullion's job.
struct WorstFall {
    struct State {
        int low, high, fall;
    };

    State lift(int price) const { return {price, price, 0}; }
    State combine(State earlier, State later) const {
        return {std::min(earlier.low, later.low), std::max(earlier.high, later.high),
                std::max({earlier.fall, later.fall, earlier.high - later.low})};
    }
    int finish(State state) const { return state.fall; }
};

int main() {
    const std::vector week{1, 2, 3, 4, 5, 6, 7, 8};
    const std::vector price{100, 112, 105, 91, 98, 120, 117, 125};
    std::cout << ml::show(named("week", week), named("price", price));

    // A row costs a few calls of combine, however wide its frame.
    const auto fall = ml::aggregate(WorstFall{}, price);
    const auto [ever, lately] = ml::evaluate(ml::order_by(week), fall, fall.over(ml::trailing_rows(4)));

    std::cout << "\nThe worst fall so far, and within four weeks\n"
              << ml::show(named("week", week), named("price", price), named("ever", ever), named("lately", lately));
}
