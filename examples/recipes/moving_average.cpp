// What is the trend beneath a noisy daily count?
//
// In SQL:
//     avg(visits) over (order by date rows 2 preceding) as trailing,
//     ewma(visits, 0.5) over (order by date) as smoothed
#include <mullion/show.hpp>

#include <chrono>
#include <iostream>
#include <vector>

namespace ml = mullion;
using namespace std::chrono;
using ml::named;

int main() {
    const std::vector date{2025y / 3 / 3, 2025y / 3 / 4, 2025y / 3 / 5, 2025y / 3 / 6, 2025y / 3 / 7, 2025y / 3 / 8};
    const std::vector visits{100, 140, 90, 160, 130, 190};
    std::cout << ml::show(named("date", date), named("visits", visits));

    const auto either_side = ml::rows_between(ml::preceding(1), ml::following(1));
    const auto [trailing, centred, smoothed] =
        ml::evaluate(ml::order_by(date),
                     ml::avg(visits).over(ml::trailing_rows(3)),        // Frames are cut short at the ends,
                     ml::avg(visits).over(either_side).min_periods(3),  // unless a short one is to give null.
                     ml::ewma(visits, 0.5));                            // Each day weighs half as much as the next.

    std::cout << "\nThree moving averages\n"
              << ml::show({.decimals = 1}, named("date", date), named("visits", visits), named("trailing", trailing),
                          named("centred", centred), named("smoothed", smoothed));
}
