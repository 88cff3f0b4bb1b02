// How do I define RSI, Bollinger bands and a rolling beta once, for any vector of bars?
//
// In SQL:
//     if(count(*) over w = 4, avg(close) over w - 2 * stddev_pop(close) over w, null) as lower,
//     if(count(*) over w = 4, avg(close) over w + 2 * stddev_pop(close) over w, null) as upper
//     window w as (partition by symbol order by day rows 3 preceding)
#include <mullion/show.hpp>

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
    // A helper takes its columns by reference, since the call that it returns borrows them.
    const auto wilder = [](const auto& x) { return ml::ewma(x, 1.0 / 3).recursive().min_periods(3); };
    const auto growth = [](const auto& x) { return x / ml::lag(x) - 1; };
    const auto band = [](double widths) {
        return ml::avg(&Bar::close).min_periods(4) + widths * ml::stddev_pop(&Bar::close);
    };

    const auto change = &Bar::close - ml::lag(&Bar::close);
    const auto strength = 100 * wilder(ml::if_else(change < 0, 0, change)) / wilder(abs(change));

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
