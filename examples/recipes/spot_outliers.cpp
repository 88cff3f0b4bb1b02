// Which readings stand out from the five before them?
//
//     (ms - avg(ms) over w) / stddev_samp(ms) over w, ms / median(ms) over w
//     window w as (order by request rows between 5 preceding and 1 preceding)
#include <mullion/mullion.hpp>
#include <mullion/show.hpp>

#include <cmath>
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
    const auto [mean, deviation, median] =
        ml::evaluate(recent, ml::avg(ms), ml::stddev_samp(ms).min_periods(3), ml::median(ms).min_periods(3));

    const auto z = ml::map([](double x, double m, double s) { return (x - m) / s; }, ms, mean, deviation);
    const auto by_z = ml::map([](double score) { return std::abs(score) > 3; }, z);
    const auto by_median = ml::map([](double x, double usual) { return x > 2 * usual; }, ms, median);

    std::cout << "\nThe first spike hides the second from the z-score, but not from the median\n"
              << ml::show({.decimals = 1}, named("request", request), named("ms", ms), named("z", z),
                          named("by_z", by_z), named("median", median), named("by_median", by_median));
}
