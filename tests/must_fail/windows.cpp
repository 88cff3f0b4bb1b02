// Windows and frames that make no sense, and then the twin of each, which compiles.
#include <chrono>
#include <string>
#include <vector>

#include <mullion/mullion.hpp>

namespace ml = mullion;

std::vector<int> day;
std::vector<double> amount;
std::vector<std::string> name;
std::vector<std::chrono::sys_days> date;
const auto by_day = ml::order_by(day);
const auto peers = ml::groups_between(ml::current_row, ml::current_row);

auto count_within(auto offset) { return ml::count().over(ml::range_between(ml::preceding(offset), ml::current_row)); }
std::vector<std::chrono::sys_seconds> moment;
const ml::TimeZone utc;
using std::chrono::days;

#if MISUSE == 1  // MISUSE 1: needs an ordered window
auto misuse = ml::evaluate(ml::partition_by(day), ml::rank());
#elif MISUSE == 2   // MISUSE 2: needs an ordered window
auto misuse = ml::evaluate(ml::whole_table(), ml::lag(amount));
#elif MISUSE == 3   // MISUSE 3: top_n() needs an ordered window
auto misuse = ml::top_n(ml::partition_by(day), 3, ml::Ties::cut);
#elif MISUSE == 4   // MISUSE 4: names no column
auto misuse = ml::evaluate(ml::order_by(ml::input_order), ml::row_number());
#elif MISUSE == 5   // MISUSE 5: needs exactly one order key
auto misuse = ml::evaluate(ml::order_by(day, amount), count_within(1));
#elif MISUSE == 6   // MISUSE 6: needs a numeric or time order key
auto misuse = ml::evaluate(ml::order_by(name), count_within(1));
#elif MISUSE == 7   // MISUSE 7: cannot be measured on input_order
auto misuse = ml::evaluate(ml::partition_by(day).order_by(ml::input_order), count_within(1));
#elif MISUSE == 8   // MISUSE 8: takes an integer offset
auto misuse = ml::evaluate(by_day, count_within(1.5));
#elif MISUSE == 9   // MISUSE 9: takes a duration
auto misuse = ml::evaluate(ml::order_by(date), count_within(7));
#elif MISUSE == 10  // MISUSE 10: GROUPS frame needs an ordered window
auto misuse = ml::evaluate(ml::partition_by(day), ml::count().over(peers));
#elif MISUSE == 11  // MISUSE 11: cannot start at unbounded_following
auto misuse = ml::rows_between(ml::unbounded_following, ml::unbounded_following);
#elif MISUSE == 12  // MISUSE 12: cannot end at unbounded_preceding
auto misuse = ml::rows_between(ml::unbounded_preceding, ml::unbounded_preceding);
#elif MISUSE == 13  // MISUSE 13: offset must be an integer
auto misuse = ml::rows_between(ml::preceding(1.5), ml::current_row);
#elif MISUSE == 14  // MISUSE 14: only a RANGE offset can be .exclusive()
auto misuse = ml::rows_between(ml::preceding(1).exclusive(), ml::current_row);
#elif MISUSE == 15  // MISUSE 15: a frame's bound is not a number
auto misuse = ml::evaluate(by_day, ml::sum(amount).over(ml::rows_between(-19, 0)));
#elif MISUSE == 16  // MISUSE 16: trailing_rows() takes one integer
auto misuse = ml::trailing_rows(days{7});
#elif MISUSE == 17  // MISUSE 17: hours are the same everywhere
auto misuse = ml::preceding(std::chrono::hours{24}).in(utc);
#elif MISUSE == 18  // MISUSE 18: .in(zone) needs an order key of instants
auto misuse =
    ml::order_by(date).frame(ml::range_between(ml::preceding(days{1}).in(utc), ml::following(days{1}).in(utc)));
#elif MISUSE == 19  // MISUSE 19: not from a name
auto misuse = ml::TimeZone{"America/New_York"};
#elif MISUSE == 20  // MISUSE 20: needs an ordered window
void misuse() {
    const auto [place, before] = ml::evaluate(ml::partition_by(day), ml::rank(), ml::sum(ml::lag(amount)));
}
#elif MISUSE == 21  // MISUSE 21: .frame() takes
auto misuse = ml::evaluate(by_day.frame(20), ml::sum(amount));
#elif MISUSE == 22  // MISUSE 22: and then window functions
void misuse() { const auto [place, other] = ml::evaluate(by_day, ml::rank(), amount); }
#else
auto twin_1 = ml::evaluate(by_day, ml::rank());
auto twin_2 = ml::evaluate(ml::order_by(ml::input_order), ml::lag(amount));
auto twin_3 = ml::top_n(by_day, 3, ml::Ties::cut);
auto twin_4 = ml::evaluate(by_day, ml::row_number());
auto twin_5 = ml::evaluate(by_day, count_within(1));
auto twin_6 = ml::evaluate(ml::order_by(amount), count_within(1));
auto twin_7 = ml::evaluate(ml::partition_by(day).order_by(day), count_within(1));
auto twin_8 = ml::evaluate(ml::order_by(amount), count_within(1.5));
auto twin_9 = ml::evaluate(ml::order_by(date), count_within(std::chrono::days{7}));
auto twin_10 = ml::evaluate(by_day, ml::count().over(peers));
auto twin_11 = ml::rows_between(ml::current_row, ml::unbounded_following);
auto twin_12 = ml::rows_between(ml::unbounded_preceding, ml::current_row);
auto twin_13 = ml::rows_between(ml::preceding(1), ml::current_row);
auto twin_14 = ml::range_between(ml::preceding(1).exclusive(), ml::current_row);
auto twin_15 = ml::evaluate(by_day, ml::sum(amount).over(ml::trailing_rows(20)));
auto twin_16 = ml::trailing_range(days{7});
auto twin_17 = ml::preceding(days{1}).in(utc);
auto twin_18 = ml::order_by(moment).frame(ml::range_between(ml::preceding(days{1}).in(utc), ml::this_row));
auto twin_19 = ml::TimeZone{};
void twin_20() { const auto [place, before] = ml::evaluate(by_day, ml::rank(), ml::lag(amount)); }
auto twin_21 = by_day.frame(ml::trailing_rows(20));
auto twin_22 = ml::evaluate(by_day, ml::sum(amount));
#endif
