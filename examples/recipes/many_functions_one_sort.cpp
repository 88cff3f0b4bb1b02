// How do I get a whole report for the price of one sort?
//
// In SQL:
//     row_number() over w as nth, lag(sales) over w as before, sum(sales) over w as so_far,
//     max(sales) over w as record, avg(sales) over (w rows 1 preceding) as average,
//     count(*) filter (where promoted) over w as promotions
//     window w as (partition by store order by week)
#include <mullion/show.hpp>

#include <iostream>
#include <string>
#include <vector>

namespace ml = mullion;
using ml::named;

int main() {
    const std::vector<std::string> store{"Leeds", "Leeds", "Leeds", "Leeds", "York", "York", "York"};
    const std::vector week{10, 11, 12, 13, 11, 12, 13};
    const std::vector sales{200, 340, 215, 380, 150, 120, 265};
    const std::vector promoted{false, true, false, true, false, false, true};
    std::cout << ml::show(named("store", store), named("week", week), named("sales", sales),
                          named("promoted", promoted));

    // One call sorts once and sweeps once, however many functions and frames it has.
    const auto [nth, before, so_far, record, average, promotions] =
        ml::evaluate(ml::partition_by(store).order_by(week),     //
                     ml::row_number(),                           //
                     ml::lag(sales),                             //
                     ml::sum(sales),                             //
                     ml::max(sales),                             //
                     ml::avg(sales).over(ml::trailing_rows(2)),  //
                     ml::count().filter(promoted));

    std::cout << "\nSix functions\n"
              << ml::show(named("store", store), named("week", week), named("nth", nth), named("before", before),
                          named("so_far", so_far), named("record", record), named("average", average),
                          named("promotions", promotions));
}
