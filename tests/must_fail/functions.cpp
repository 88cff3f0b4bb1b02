// Functions given a modifier or an argument that they cannot take, and then the twin of each, which compiles.
#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include <mullion/mullion.hpp>

namespace ml = mullion;

using namespace std::chrono_literals;

std::vector<int> day;
std::vector<double> amount;
std::vector<bool> paid;
std::vector<std::string> name;
std::vector<std::chrono::sys_seconds> moment;

struct Unfinished {
    using State = double;
    State lift(double x) const { return x; }
    State combine(State a, State b) const { return a + b; }
};

struct Total : Unfinished {
    double finish(State state) const { return state; }
};

std::vector<Total> totals;

#if MISUSE == 1  // MISUSE 1: takes no frame
auto misuse = ml::lag(amount).over(ml::running);
#elif MISUSE == 2   // MISUSE 2: only an aggregate takes .filter()
auto misuse = ml::rank().filter(paid);
#elif MISUSE == 3   // MISUSE 3: .filter() takes a column of bool
auto misuse = ml::sum(amount).filter(amount);
#elif MISUSE == 4   // MISUSE 4: takes .distinct()
auto misuse = ml::corr(amount, amount).distinct();
#elif MISUSE == 5   // MISUSE 5: only an aggregate takes .min_periods()
auto misuse = ml::last_value(amount).min_periods(2);
#elif MISUSE == 6   // MISUSE 6: take .ignore_nulls()
auto misuse = ml::sum(amount).ignore_nulls();
#elif MISUSE == 7   // MISUSE 7: need a numeric column
auto misuse = ml::evaluate(ml::order_by(day), ml::median(name).over(ml::running));
#elif MISUSE == 8   // MISUSE 8: would be cut short
auto misuse = ml::lag(day, 1, 0.5);
#elif MISUSE == 9   // MISUSE 9: by a half-life needs exactly one order key, and a time one
auto misuse = ml::evaluate(ml::order_by(day), ml::ewma(amount, 5min));
#elif MISUSE == 10  // MISUSE 10: needs exactly one order key
auto misuse = ml::evaluate(ml::order_by(day, amount), ml::session_number(3));
#elif MISUSE == 11  // MISUSE 11: interpolate() needs exactly one order key
auto misuse = ml::evaluate(ml::order_by(name), ml::interpolate(amount));
#elif MISUSE == 12  // MISUSE 12: an aggregate needs a copyable State
auto misuse = ml::evaluate(ml::order_by(day), ml::aggregate(Unfinished{}, amount));
#elif MISUSE == 13  // MISUSE 13: write rank().order_by(x).over(...)
auto misuse = ml::percent_rank().over(ml::trailing_rows(9));
#elif MISUSE == 14  // MISUSE 14: take .order_by(), once
auto misuse = ml::sum(amount).order_by(day);
#elif MISUSE == 15  // MISUSE 15: take .recursive()
auto misuse = ml::avg(amount).recursive();
#elif MISUSE == 16  // MISUSE 16: or a window, such as partition_by
auto misuse = ml::sum(amount).over(day);
#elif MISUSE == 17  // MISUSE 17: must return exactly the type of the initial state
auto misuse = ml::evaluate(ml::order_by(day), ml::scan(0, std::plus(), amount));
#elif MISUSE == 18  // MISUSE 18: is called as step(state, one value of each column)
auto misuse = ml::evaluate(ml::order_by(day), ml::scan(0.0, std::negate(), amount));
#elif MISUSE == 19  // MISUSE 19: need a column of integers
auto misuse = ml::bit_or(amount);
#elif MISUSE == 20  // MISUSE 20: mad() needs a numeric column
auto misuse = ml::mad(name);
#elif MISUSE == 21  // MISUSE 21: string_agg() needs a column of text
auto misuse = ml::string_agg(day, ",");
#elif MISUSE == 22  // MISUSE 22: may name only the argument
auto misuse = ml::evaluate(ml::order_by(day), ml::collect_list(name).distinct().order_by(day));
#elif MISUSE == 23  // MISUSE 23: needs at least one key
auto misuse = ml::rank().order_by();
#elif MISUSE == 24  // MISUSE 24: or a column of integers
auto misuse = ml::evaluate(ml::order_by(day), ml::lag(amount, amount));
#elif MISUSE == 25  // MISUSE 25: a ranking takes no column
auto misuse = ml::evaluate(ml::order_by(day), ml::rank(amount));
#elif MISUSE == 26  // MISUSE 26: a ranking takes no column
auto misuse = ml::evaluate(ml::order_by(day), ml::ntile(amount, 4));
#elif MISUSE == 27  // MISUSE 27: max_position() need an ordered type
auto misuse = ml::max_position(totals);
#elif MISUSE == 28  // MISUSE 28: a default comes third
auto misuse = ml::lag(amount, 0.0);
#else
auto twin_1 = ml::first_value(amount).over(ml::running);
auto twin_2 = ml::count().filter(paid);
auto twin_3 = ml::sum(amount).filter(paid);
auto twin_4 = ml::avg(amount).distinct();
auto twin_5 = ml::max(amount).min_periods(2);
auto twin_6 = ml::lag(amount).ignore_nulls();
auto twin_7 = ml::quantile_disc(name, 0.5);
auto twin_8 = ml::lag(amount, 1, 0.5);
auto twin_9 = ml::evaluate(ml::order_by(moment), ml::ewma(amount, 5min));
auto twin_10 = ml::evaluate(ml::order_by(day), ml::session_number(3));
auto twin_11 = ml::evaluate(ml::order_by(day), ml::interpolate(amount));
auto twin_12 = ml::aggregate(Total{}, amount);
auto twin_13 = ml::percent_rank().order_by(amount).over(ml::trailing_rows(9));
auto twin_14 = ml::first_value(amount).order_by(day);
auto twin_15 = ml::ewma(amount, 0.5).recursive();
auto twin_16 = ml::sum(amount).over(ml::order_by(day));
auto twin_17 = ml::scan(0.0, std::plus(), amount);
auto twin_18 = ml::scan(1.0, std::negate());
auto twin_19 = ml::bit_or(day);
auto twin_20 = ml::mad(day);
auto twin_21 = ml::string_agg(name, ",");
auto twin_22 = ml::collect_list(name).distinct().order_by(ml::desc(name));
auto twin_23 = ml::rank().order_by(day, name);
auto twin_24 = ml::lag(amount, day);
auto twin_25 = ml::evaluate(ml::order_by(amount), ml::rank());
auto twin_26 = ml::ntile(4);
auto twin_27 = ml::max_position(name);
auto twin_28 = ml::lag(amount, 1, 0.0);
#endif
