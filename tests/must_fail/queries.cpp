// Nested calls, fields and queries used where they cannot be, and then the twin of each, which compiles.
#include <functional>
#include <list>
#include <vector>

#include <mullion/mullion.hpp>

namespace ml = mullion;

struct Trade {
    int time;
    double price;
};

std::vector<Trade> trades;
std::vector<int> day;
std::vector<double> amount;
const auto by_day = ml::order_by(day);
const auto by_time = ml::order_by(&Trade::time);

struct Quote {
    double bid;
};

struct QuotedTrade : Trade, Quote {};

const ml::Query highs{by_time, ml::max(&Trade::price), ml::rank()};

#if MISUSE == 1  // MISUSE 1: cannot be a key of the default window
auto misuse = ml::evaluate(ml::partition_by(ml::session_number(1)), ml::sum(amount));
#elif MISUSE == 2   // MISUSE 2: a call cannot be a frame's offset
auto misuse = ml::rows_between(ml::preceding(ml::rank()), ml::current_row);
#elif MISUSE == 3   // MISUSE 3: a call is not a column yet
auto misuse = ml::take(ml::lag(amount), day);
#elif MISUSE == 4   // MISUSE 4: map() and coalesce() take no frame
auto misuse = ml::map(std::negate(), ml::sum(amount)).over(ml::running);
#elif MISUSE == 5   // MISUSE 5: cannot be mutable
auto misuse = ml::map([n = 0](double) mutable { return ++n; }, ml::lag(amount));
#elif MISUSE == 6   // MISUSE 6: give the Options to evaluate()
auto misuse = ml::coalesce(ml::Options(), ml::lag(amount), 0);
#elif MISUSE == 7   // MISUSE 7: cannot call f
auto misuse = ml::evaluate(by_day, ml::avg(ml::map([](double x) { return x; }, amount, ml::lag(amount))));
#elif MISUSE == 8   // MISUSE 8: has no rows of its own
auto misuse = ml::evaluate(by_time, ml::max(&Trade::price));
#elif MISUSE == 9   // MISUSE 9: cannot take auto
auto misuse = ml::Query{by_time, ml::max(ml::field([](const auto& trade) { return trade.price; }))};
#elif MISUSE == 10  // MISUSE 10: a Query's columns have no container
auto misuse = ml::evaluate(ml::Query{by_time, ml::max(amount)}, trades);
#elif MISUSE == 11  // MISUSE 11: unrelated classes
auto misuse = ml::evaluate(ml::Query{by_time, ml::max(&Quote::bid)}, trades);
#elif MISUSE == 12  // MISUSE 12: a window function has no window
auto misuse = ml::Query{ml::max(&Trade::price), ml::rank()};
#elif MISUSE == 13  // MISUSE 13: these rows are not of the class
void misuse() { const auto [high, place] = ml::evaluate(highs, std::vector<Quote>()); }
#elif MISUSE == 14  // MISUSE 14: a Query's rows must be a sized random-access range
auto misuse = ml::evaluate(highs, std::list<Trade>());
#elif MISUSE == 15  // MISUSE 15: nullable() takes a column that has a container
auto misuse = ml::nullable(&Trade::price, nullptr);
#elif MISUSE == 16  // MISUSE 16: takes a Query and then its rows
void misuse() { const auto [high, place] = ml::evaluate(trades, highs); }
#elif MISUSE == 17  // MISUSE 17: to give rows, write evaluate(ml::Query
auto misuse = ml::evaluate(by_time, ml::max(&Trade::price), trades);
#else
auto twin_1 = ml::partition_by(ml::evaluate(by_day, ml::session_number(1)));
auto twin_2 = ml::rows_between(ml::preceding(ml::evaluate(by_day, ml::rank())), ml::current_row);
auto twin_3 = ml::take(ml::evaluate(by_day, ml::lag(amount)), day);
auto twin_4 = ml::map(std::negate(), ml::sum(amount).over(ml::running));
auto twin_5 = ml::map([n = 0](double) mutable { return ++n; }, amount);
auto twin_6 = ml::coalesce(ml::Options(), amount, 0);
auto twin_7 = ml::avg(ml::map(std::minus(), amount, ml::lag(amount)));
auto twin_8 = ml::evaluate(highs, trades);
auto twin_9 = ml::Query{by_time, ml::max(ml::field([](const Trade& trade) { return trade.price; }))};
auto twin_10 = ml::Query{by_time, ml::max(&Trade::price)};
auto twin_11 = ml::Query{by_time, ml::max(&Quote::bid), ml::count(ml::field([](const QuotedTrade&) { return 1; }))};
auto twin_12 = ml::Query{ml::whole_table(), ml::max(&Trade::price)};
auto twin_13 = ml::evaluate(highs, std::vector<QuotedTrade>());
auto twin_14 = ml::evaluate(highs, std::vector<Trade>());
auto twin_15 = ml::nullable(ml::field(trades, &Trade::price), nullptr);
auto twin_16 = ml::evaluate(highs, trades);
auto twin_17 = ml::evaluate(ml::Query{by_time, ml::max(&Trade::price)}, trades);
#endif
