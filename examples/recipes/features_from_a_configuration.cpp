// How do I read my features from a configuration, in a class whose header does not hold them?
//
// In SQL:
//     avg(close) over (w rows 2 preceding) as trend, close - trend as stretch,
//     100 * (close / lag(close, 2) over w - 1) as growth
//     window w as (partition by symbol order by day)
//
// The class is in the folder of this recipe's name.
#include <mullion/show.hpp>

#include "features_from_a_configuration/features.hpp"

#include <cstddef>
#include <iostream>
#include <sstream>
#include <vector>

namespace ml = mullion;

int main() {
    const std::vector<Bar> bars{{"ACME", 1, 50.0}, {"BOLT", 1, 20.0}, {"ACME", 2, 51.5}, {"BOLT", 2, 20.2},
                                {"ACME", 3, 50.5}, {"BOLT", 3, 20.7}, {"ACME", 4, 53.0}, {"BOLT", 4, 20.3}};
    const auto symbol = ml::named("symbol", ml::field(bars, &Bar::symbol));
    const auto day = ml::named("day", ml::field(bars, &Bar::day));
    std::cout << ml::show({.decimals = 1}, symbol, day, ml::named("close", ml::field(bars, &Bar::close)));

    std::istringstream configuration{
        "trend    mean        3\n"
        "stretch  above_mean  3\n"
        "growth   growth      2\n"};
    const Features features{configuration};
    const auto columns = features.of(bars);

    const auto feature = [&](std::size_t i) { return ml::named(features.names()[i], columns[i]); };
    std::cout << "\nThe features that the configuration names\n"
              << ml::show({.decimals = 2}, symbol, day, feature(0), feature(1), feature(2));
}
