// Places that `.into()` cannot write to, and then the twin of each, which compiles.
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mullion/mullion.hpp>

namespace ml = mullion;

struct Trade {
    int time;
    double price, result;
};

std::vector<Trade> trades;
std::vector<int> day;
std::vector<double> amount;
const auto by_day = ml::order_by(day);
const auto by_time = ml::order_by(&Trade::time);
std::vector<double> out;
std::vector<std::optional<double>> maybe;
std::vector<std::string> name;
std::vector<std::string_view> view;
const ml::Query highs{by_time, ml::max(&Trade::price).into(&Trade::result, 0)};

#if MISUSE == 1  // MISUSE 1: this result may be null
void misuse() { ml::evaluate(by_day, ml::lag(amount).into(out)); }
#elif MISUSE == 2   // MISUSE 2: needs a writable column
auto misuse = ml::rank().into(std::as_const(out));
#elif MISUSE == 3   // MISUSE 3: needs a writable column
auto misuse = ml::rank().into(ml::field(trades, [](const Trade& trade) { return trade.result; }));
#elif MISUSE == 4   // MISUSE 4: cannot hold this result
auto misuse = ml::percent_rank().into(day);
#elif MISUSE == 5   // MISUSE 5: cannot hold this result
auto misuse = ml::lag(name).into(view, "");
#elif MISUSE == 6   // MISUSE 6: the fill of .into(out, fill)
auto misuse = ml::lag(day).into(day, 0.5);
#elif MISUSE == 7   // MISUSE 7: .into() comes last
auto misuse = ml::count().into(out).over(ml::running);
#elif MISUSE == 8   // MISUSE 8: cannot be an argument
auto misuse = ml::sum(ml::rank().into(out));
#elif MISUSE == 9   // MISUSE 9: so they cannot be const
void misuse() { ml::evaluate(highs, std::as_const(trades)); }
#elif MISUSE == 10  // MISUSE 10: cannot hold this result
std::vector<std::vector<std::string_view>> lists;
auto misuse = ml::collect_list(view).into(lists);
#else
auto twin_1 = ml::lag(amount).into(maybe);
auto twin_2 = ml::rank().into(out);
auto twin_3 = ml::rank().into(ml::field(trades, &Trade::result));
auto twin_4 = ml::rank().into(day);
auto twin_5 = ml::lag(view).into(name, "");
auto twin_6 = ml::lag(day).into(out, 0.5);
auto twin_7 = ml::count().over(ml::running).into(out);
auto twin_8 = ml::sum(ml::rank()).into(maybe);
void twin_9() { ml::evaluate(highs, trades); }
std::vector<std::vector<std::string>> lists;
auto twin_10 = ml::collect_list(view).into(lists);
#endif
