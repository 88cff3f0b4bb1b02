// The one file that knows what the features are.
#include "features.hpp"

#include <stdexcept>

namespace ml = mullion;

Features::Features(std::istream& configuration) : query_(read(configuration)) {}

std::vector<ml::NullableColumn<double>> Features::of(std::span<const Bar> bars) const {
    return ml::evaluate(query_, bars);
}

std::vector<Features::Feature> Features::read(std::istream& configuration) {
    const auto by_symbol = ml::partition_by(&Bar::symbol).order_by(&Bar::day);
    const auto close = ml::col(&Bar::close);

    // The features share their sort, and a mean that two of them need is computed once.
    const auto make = [&](const std::string& function, int days) -> Feature {
        const auto mean = ml::avg(close).over(by_symbol, ml::trailing_rows(days));
        if (function == "mean") return mean;
        if (function == "above_mean") return close - mean;
        if (function == "growth") return 100 * (close / ml::lag(close, days).over(by_symbol) - 1);
        throw std::invalid_argument("there is no function named " + function);
    };

    std::vector<Feature> features;
    for (std::string name, function; configuration >> name;) {
        int days = 0;
        if (!(configuration >> function >> days)) throw std::invalid_argument(name + " needs a function and days");
        names_.push_back(name);
        features.push_back(make(function, days));
    }
    return features;
}
