// How do I rank each day's symbols, and then follow each symbol's rank through time?
//
// In SQL:
//     wma(by_gain) over w as momentum, -corr(by_gain, by_volume) over w as reversal
//     from (*, average_rank() ignore nulls over (t order by gain) / count(gain) over t as by_gain,
//              average_rank() over (t order by volume) / count(*) over t as by_volume
//           from (*, close / lag(close) over (partition by symbol order by day) - 1 as gain)
//           window t as (partition by day))
//     window w as (partition by symbol order by day rows 2 preceding)
#include <mullion/show.hpp>

#include <iostream>
#include <string>
#include <vector>

namespace ml = mullion;
using ml::named;

struct Bar {
    std::string symbol;
    int day;
    double close;
    int volume;
};

int main() {
    const std::vector<Bar> bars{
        {"ACME", 1, 50.0, 900}, {"BOLT", 1, 20.0, 400}, {"CORE", 1, 8.0, 700},  {"ACME", 2, 51.5, 800},
        {"BOLT", 2, 20.2, 950}, {"CORE", 2, 7.9, 300},  {"ACME", 3, 50.5, 200}, {"BOLT", 3, 20.8, 600},
        {"CORE", 3, 8.1, 750},  {"ACME", 4, 53.0, 990}, {"BOLT", 4, 20.3, 500}, {"CORE", 4, 8.2, 450},
    };
    const auto column = [&](const char* name, auto member) { return named(name, ml::field(bars, member)); };
    std::cout << ml::show({.decimals = 1}, column("symbol", &Bar::symbol), column("day", &Bar::day),
                          column("close", &Bar::close), column("volume", &Bar::volume));

    const auto by_symbol = ml::partition_by(&Bar::symbol).order_by(&Bar::day);
    const auto today = ml::partition_by(&Bar::day);

    // Where x stands among the day's symbols, from just above 0 to 1. Any call may be the key of a call's own window.
    const auto standing = [&](const auto& x) {
        return ml::average_rank().ignore_nulls().over(today.order_by(x)) / ml::count(x).over(today);
    };

    // lag, corr and wma name no window, so they take the query's. What the two factors share is computed once.
    const auto gain = ml::col(&Bar::close) / ml::lag(&Bar::close) - 1;
    const ml::Query factors{by_symbol.frame(ml::trailing_rows(3)), ml::wma(standing(gain)),
                            -ml::corr(standing(gain), standing(&Bar::volume))};
    const auto [momentum, reversal] = ml::evaluate(factors, bars);

    std::cout << "\nTwo factors over three days\n"
              << ml::show({.decimals = 3}, column("symbol", &Bar::symbol), column("day", &Bar::day),
                          named("momentum", momentum), named("reversal", reversal));
}
