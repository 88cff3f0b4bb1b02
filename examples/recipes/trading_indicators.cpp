// How do I define RSI, Bollinger bands and a rolling beta once, for any vector of bars?
//
//     100 * ewma(if(change < 0, 0, change), 1 / 3, false) over w / ewma(abs(change), 1 / 3, false) over w
//     avg(close) over last_four + 2 * stddev_pop(close) over last_four
//     regr_slope(close / lag(close) over w - 1, market / lag(market) over w - 1) over last_four
#include <mullion/mullion.hpp>
#include <mullion/show.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iostream>
#include <string>
#include <vector>

namespace ml = mullion;
using ml::named;

struct Bar {
    std::string symbol;
    int day;
    double close, market;
};

int main() {
    // A call may be another call's argument. Nothing is computed yet, and no container is named.
    const auto change = ml::map(std::minus{}, &Bar::close, ml::lag(&Bar::close));
    const auto gain = ml::map([](double x) { return std::max(x, 0.0); }, change);
    const auto move = ml::map([](double x) { return std::abs(x); }, change);
    const auto wilder = [](auto x) { return ml::ewma(x, 1.0 / 3).recursive().min_periods(3); };
    const auto strength = ml::map([](double up, double all) { return 100 * up / all; }, wilder(gain), wilder(move));

    const auto band = [](double widths) {
        return ml::map([=](double mean, double deviation) { return mean + widths * deviation; },
                       ml::avg(&Bar::close).min_periods(4), ml::stddev_pop(&Bar::close));
    };
    const auto growth = [](auto x) {
        return ml::map([](double now, double before) { return now / before - 1; }, x, ml::lag(x));
    };

    const ml::Query indicators{ml::partition_by(&Bar::symbol).order_by(&Bar::day).frame(ml::trailing_rows(4)), strength,
                               band(-2), band(+2),
                               ml::regr_slope(growth(&Bar::close), growth(&Bar::market)).min_periods(4)};

    const std::vector<Bar> bars{
        {"ACME", 1, 50.0, 400}, {"ACME", 2, 51.5, 406}, {"ACME", 3, 50.5, 402}, {"ACME", 4, 53.0, 412},
        {"ACME", 5, 54.0, 414}, {"ACME", 6, 51.0, 403}, {"BOLT", 1, 20.0, 400}, {"BOLT", 2, 20.2, 406},
        {"BOLT", 3, 20.1, 402}, {"BOLT", 4, 20.3, 412}, {"BOLT", 5, 20.2, 414}, {"BOLT", 6, 19.9, 403},
    };
    const auto symbol = named("symbol", ml::field(bars, &Bar::symbol));
    const auto day = named("day", ml::field(bars, &Bar::day));
    const auto close = named("close", ml::field(bars, &Bar::close));
    std::cout << ml::show({.decimals = 1}, symbol, day, close, named("market", ml::field(bars, &Bar::market)));

    const auto [rsi, lower, upper, beta] = ml::evaluate(indicators, bars);  // One sort for them all.

    std::cout << "\nA three-day RSI, with bands and beta over four days\n"
              << ml::show({.decimals = 2}, symbol, day, close, named("rsi", rsi), named("lower", lower),
                          named("upper", upper), named("beta", beta));
}
