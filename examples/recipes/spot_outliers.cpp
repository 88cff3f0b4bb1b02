// Which readings stand out from the five before them?
//
// In SQL:
//     if(count(*) over w >= 3, (ms - avg(ms) over w) / stddev(ms) over w, null) as z
//     window w as (order by request rows between 5 preceding and 1 preceding)
#include <mullion/show.hpp>

#include <iostream>
#include <vector>

namespace ml = mullion;
using ml::named;

int main() {
    const std::vector request{1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
    const std::vector ms{21.0, 19.0, 22.0, 20.0, 23.0, 95.0, 21.0, 64.0, 20.0, 22.0};
    std::cout << ml::show(named("request", request), named("ms", ms));

    // The frame ends before the row, so that a spike is not measured against itself.
    const auto recent = ml::order_by(request).frame(ml::rows_between(ml::preceding(5), ml::preceding(1)));
    const auto score = (ms - ml::avg(ms)) / ml::stddev_samp(ms).min_periods(3);
    const auto usual = ml::median(ms).min_periods(3);
    const auto [z, by_z, median, by_median] = ml::evaluate(recent, score, abs(score) > 3, usual, ms > 2 * usual);

    std::cout << "\nThe first spike hides the second from the z-score, but not from the median\n"
              << ml::show({.decimals = 1}, named("request", request), named("ms", ms), named("z", z),
                          named("by_z", by_z), named("median", median), named("by_median", by_median));
}
