// Why does last_value give this row's value, and not the partition's last?
//
// In SQL:
//     last_value(price) over w as not_close,
//     last_value(price) over (w rows between current row and unbounded following) as close
//     window w as (order by time)
#include <mullion/show.hpp>

#include <chrono>
#include <iostream>
#include <vector>

namespace ml = mullion;
using namespace std::chrono;
using ml::named;

int main() {
    const std::vector<minutes> time{9h, 11h, 11h, 14h, 16h};
    const std::vector price{100, 104, 103, 99, 107};
    std::cout << ml::show(named("time", time), named("price", price));

    const auto whole_day = ml::rows_between(ml::unbounded_preceding, ml::unbounded_following);
    const auto [open, not_close, close] =
        ml::evaluate(ml::order_by(time),
                     ml::first_value(price),                  // The default frame starts at the first row,
                     ml::last_value(price),                   // but ends at the last row that ties with this one.
                     ml::last_value(price).over(whole_day));  // So name the frame.

    std::cout << "\nThe close needs a frame that reaches it\n"
              << ml::show(named("time", time), named("price", price), named("open", open),
                          named("not_close", not_close), named("close", close));
}
