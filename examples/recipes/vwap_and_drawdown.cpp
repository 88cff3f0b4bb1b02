// What is each symbol's volume-weighted average price, and how far is it below its peak?
//
// In SQL:
//     sum(price * shares) over w / sum(shares) over w as vwap, 100 * (price / max(price) over w - 1) as drawdown
//     window w as (partition by symbol order by time) order by symbol, time
#include <mullion/show.hpp>

#include <chrono>
#include <iostream>
#include <string>
#include <vector>

namespace ml = mullion;
using namespace std::chrono;
using ml::named;

struct Trade {
    std::string symbol;
    minutes time;
    double price;
    int shares;
};

int main() {
    std::vector<Trade> trades{
        {"ACME", 11h, 48.0, 300}, {"BOLT", 10h, 20.0, 500}, {"ACME", 9h, 50.0, 100},  {"BOLT", 12h, 21.0, 200},
        {"ACME", 12h, 51.0, 100}, {"ACME", 10h, 53.0, 200}, {"BOLT", 11h, 22.5, 400},
    };
    const auto symbol = ml::field(trades, &Trade::symbol);
    const auto time = ml::field(trades, &Trade::time);
    const auto price = ml::field(trades, &Trade::price);
    const auto shares = ml::field(trades, &Trade::shares);
    std::cout << ml::show(named("symbol", symbol), named("time", time), named("price", price), named("shares", shares));

    // This moves the structs themselves. An order key, unlike a partition key, also puts the symbols in a set order.
    ml::sort_in_place(ml::order_by(symbol, time));

    // Rows that already stand in order are not sorted again.
    const auto so_far = ml::partition_by(symbol).order_by(time).frame(ml::running);
    const auto [vwap, drawdown] =
        ml::evaluate(so_far, ml::weighted_avg(price, shares), 100 * (price / ml::max(price) - 1));

    std::cout << "\nThe trades as they now stand, with the drawdown in percent\n"
              << ml::show({.decimals = 2}, named("symbol", symbol), named("time", time), named("price", price),
                          named("vwap", vwap), named("drawdown", drawdown));
}
