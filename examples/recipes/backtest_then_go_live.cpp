// How do I test a feature on history, and then run the same one live?
//
// In SQL:
//     100 * (price / avg(price) over (partition by symbol order by time rows 2 preceding) - 1) as stretch
#include <mullion/show.hpp>
#include <mullion/stream.hpp>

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
};

int main() {
    const std::vector<Trade> history{{"ACME", 9h, 50.0},  {"BOLT", 9h, 20.0},  {"ACME", 10h, 53.0},
                                     {"BOLT", 10h, 22.5}, {"ACME", 11h, 47.0}, {"BOLT", 11h, 21.0}};
    const auto column = [&](const char* name, auto member) { return named(name, ml::field(history, member)); };
    std::cout << ml::show(column("symbol", &Trade::symbol), column("time", &Trade::time),
                          column("price", &Trade::price));

    // One definition, which names no container.
    const auto mean = ml::avg(&Trade::price).over(ml::trailing_rows(3));
    const ml::Query stretch{ml::partition_by(&Trade::symbol).order_by(&Trade::time), 100 * (&Trade::price / mean - 1)};

    std::cout << "\nThe backtest: how far each price is above its recent mean, in percent\n"
              << ml::show({.decimals = 2}, column("symbol", &Trade::symbol), column("time", &Trade::time),
                          named("stretch", ml::evaluate(stretch, history)));

    // A stream that has seen the history answers its first live trade from a full frame. It would not compile if the
    // query looked ahead.
    ml::Stream live{stretch};
    live.push_all(history);

    std::cout << "\nLive\n";
    for (const Trade& trade : {Trade{"BOLT", 12h, 24.0}, Trade{"ACME", 12h, 44.0}, Trade{"CORE", 12h, 8.0}})
        std::cout << fmt::format("{} at {:.2f}: {:+.2f}\n", trade.symbol, trade.price, live.push(trade).value_or(0));
}
