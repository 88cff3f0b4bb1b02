// What did the sensor probably read while it was silent?
//
// In SQL:
//     last_value(celsius ignore nulls) over w as forward,
//     first_value(celsius ignore nulls) over (w rows between current row and unbounded following) as backward,
//     interpolate(celsius) over w as linear
//     window w as (order by time)
//
// Other engines have no interpolate; pandas writes interpolate(method="index", limit_area="inside").
#include <mullion/show.hpp>

#include <chrono>
#include <iostream>
#include <limits>
#include <vector>

namespace ml = mullion;
using namespace std::chrono;
using ml::named;

int main() {
    const double nan = std::numeric_limits<double>::quiet_NaN();
    const std::vector<minutes> time{6h, 7h, 8h, 11h, 12h, 13h, 14h};
    const std::vector raw{nan, 11.0, nan, nan, 18.5, 19.0, nan};
    const auto celsius = ml::nan_as_null(raw);
    std::cout << ml::show(named("time", time), named("celsius", celsius));

    const auto from_here = ml::rows_between(ml::current_row, ml::unbounded_following);
    const auto [forward, backward, linear] =
        ml::evaluate(ml::order_by(time),
                     ml::last_value(celsius).ignore_nulls().over(ml::running),  // The last reading so far.
                     ml::first_value(celsius).ignore_nulls().over(from_here),   // The next one.
                     ml::interpolate(celsius));                                 // Between them, by the time.

    std::cout << "\nThree ways to fill\n"
              << ml::show({.decimals = 1}, named("time", time), named("celsius", celsius), named("forward", forward),
                          named("backward", backward), named("linear", linear));
}
