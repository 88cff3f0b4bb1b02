// Windows, operators and AnyCalls used where they cannot be, and then the twin of each, which compiles.
#include <chrono>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include <mullion/any_call.hpp>

namespace ml = mullion;

struct Bar {
    int day;
    double close;
};

struct Quote {
    double bid;
};

std::vector<Bar> bars;
std::vector<int> day;
std::vector<double> amount;
std::vector<std::string> name;
std::vector<std::chrono::seconds> waited;
const auto by_day = ml::order_by(day);
const auto history = ml::order_by(&Bar::day);
using Feature = ml::AnyCall<Bar, double>;

#if MISUSE == 1  // MISUSE 1: a window function has no window
auto misuse = ml::evaluate(ml::sum(amount) - ml::lag(amount));
#elif MISUSE == 2   // MISUSE 2: already has a window
auto misuse = ml::sum(amount).over(by_day).over(by_day);
#elif MISUSE == 3   // MISUSE 3: take no frame and no window
auto misuse = (ml::sum(amount) + 1).over(by_day, ml::running);
#elif MISUSE == 4   // MISUSE 4: takes no frame
auto misuse = ml::rank().over(by_day, ml::running);
#elif MISUSE == 5   // MISUSE 5: a window and then a frame
auto misuse = ml::sum(amount).over(ml::running, by_day);
#elif MISUSE == 6   // MISUSE 6: count later rows
auto misuse = ml::evaluate(by_day.frame(ml::trailing_rows(5)), ml::percent_rank(), ml::ntile(4));
#elif MISUSE == 7   // MISUSE 7: already has an order
auto misuse = by_day.order_by(amount);
#elif MISUSE == 8   // MISUSE 8: partition_by() comes first
auto misuse = ml::evaluate(ml::order_by(day).partition_by(name), ml::rank());
#elif MISUSE == 9   // MISUSE 9: cannot be a key of the default window, a Partitioner
auto misuse = ml::Partitioner{ml::order_by(ml::lag(amount).over(by_day))};
#elif MISUSE == 10  // MISUSE 10: cannot be a key of the default window, a Partitioner or top_n
auto misuse = ml::top_n(ml::order_by(ml::lag(&Bar::close).over(history)), 1, bars);
#elif MISUSE == 11  // MISUSE 11: columns that it can move
auto misuse = ml::sort_in_place(ml::order_by(-ml::col(amount)));
#elif MISUSE == 12  // MISUSE 12: does not take values of these types
auto misuse = ml::evaluate(by_day, ml::lag(name) * 2 + 1);
#elif MISUSE == 13  // MISUSE 13: take bool
auto misuse = ml::evaluate(by_day, ml::rank() && true);
#elif MISUSE == 14  // MISUSE 14: take bool
auto misuse = ml::if_else(day, 1, 2);
#elif MISUSE == 15  // MISUSE 15: no common type
auto misuse = ml::if_else(ml::col(day) > 1, name, 2);
#elif MISUSE == 16  // MISUSE 16: cannot choose among the overloads
auto misuse = ml::evaluate(by_day, ml::map(std::log, ml::lag(amount)));
#elif MISUSE == 17  // MISUSE 17: Inside an AnyCall, each needs its own
Feature misuse = ml::lag(&Bar::close);
#elif MISUSE == 18  // MISUSE 18: member pointers or field(f) of Row
Feature misuse = ml::col(&Quote::bid);
#elif MISUSE == 19  // MISUSE 19: cannot hold the call's values
ml::AnyCall<Bar, int> misuse = ml::col(&Bar::close);
#elif MISUSE == 20  // MISUSE 20: has no rows of its own
auto misuse = ml::top_n(history, 1);
#elif MISUSE == 21  // MISUSE 21: .over() takes a frame
auto misuse = ml::sum(amount).over(20);
#elif MISUSE == 22  // MISUSE 22: write ml::is_null(x)
auto misuse = ml::evaluate(by_day, ml::lag(amount) != std::nullopt);
#elif MISUSE == 23  // MISUSE 23: must convert to the type of the column
auto misuse = ml::evaluate(by_day, ml::coalesce(ml::lag(waited), 0));
#elif MISUSE == 24  // MISUSE 24: no common type
auto misuse = ml::evaluate(ml::if_else(ml::col(day) > 1, std::nullopt, std::nullopt));
#else
auto twin_1 = ml::evaluate(by_day, ml::sum(amount) - ml::lag(amount));
auto twin_2 = ml::sum(amount).over(by_day).over(ml::running);
auto twin_3 = ml::sum(amount).over(by_day, ml::running) + 1;
auto twin_4 = ml::rank().over(by_day);
auto twin_5 = ml::sum(amount).over(by_day, ml::running);
auto twin_6 =
    ml::evaluate(by_day.frame(ml::trailing_rows(5)), ml::percent_rank().order_by(amount), ml::ntile(4).over(by_day));
auto twin_7 = ml::order_by(day, amount);
auto twin_8 = ml::evaluate(ml::partition_by(name).order_by(day), ml::rank());
auto twin_9 = ml::Partitioner{ml::order_by(-ml::col(amount))};
auto twin_10 = ml::top_n(ml::order_by(-ml::col(&Bar::close)), 1, bars);
auto twin_11 = ml::sort_in_place(ml::order_by(ml::desc(ml::col(amount))));
auto twin_12 = ml::evaluate(by_day, ml::lag(day) * 2 + 1);
auto twin_13 = ml::evaluate(by_day, ml::rank() > 1 && true);
auto twin_14 = ml::if_else(ml::col(day) != 0, 1, 2);
auto twin_15 = ml::if_else(ml::col(day) > 1, name, "2");
auto twin_16 = ml::evaluate(by_day, ml::log(ml::lag(amount)));
Feature twin_17 = ml::lag(&Bar::close).over(history);
Feature twin_18 = ml::col(&Bar::close);
ml::AnyCall<Bar, int> twin_19 = ml::col(&Bar::day);
auto twin_20 = ml::top_n(history, 1, bars);
auto twin_21 = ml::sum(amount).over(ml::trailing_rows(20));
auto twin_22 = ml::evaluate(by_day, !ml::is_null(ml::lag(amount)));
auto twin_23 = ml::evaluate(by_day, ml::coalesce(ml::lag(waited), std::chrono::seconds{0}));
auto twin_24 = ml::if_else(ml::col(day) > 1, std::nullopt, day);
#endif
