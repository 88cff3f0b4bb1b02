// Which quartile and percentile is each salary in?
//
// In SQL:
//     ntile(4) over w as quartile, percent_rank() over w as percent_rank, cume_dist() over w as cume_dist,
//     quantile_cont(salary, 0.9) over () as p90
//     window w as (order by salary)
#include <mullion/show.hpp>

#include <iostream>
#include <string>
#include <vector>

namespace ml = mullion;
using ml::named;

int main() {
    const std::vector<std::string> name{"Ana", "Ben", "Chloe", "Dev", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jun"};
    const std::vector salary{38'000, 42'000, 47'000, 47'000, 55'000, 61'000, 68'000, 74'000, 90'000, 130'000};
    std::cout << ml::show(named("name", name), named("salary", salary));

    const auto everyone = ml::rows_between(ml::unbounded_preceding, ml::unbounded_following);
    const auto [quartile, percent_rank, cume_dist, p90] =
        ml::evaluate(ml::order_by(salary),
                     ml::ntile(4),        // Buckets of nearly equal size, so it may part equal salaries.
                     ml::percent_rank(),  // The share of the others who earn less.
                     ml::cume_dist(),     // The share of all who earn this or less.
                     ml::quantile_cont(salary, 0.9).over(everyone));

    std::cout << "\nWhere each salary stands, and the 90th percentile\n"
              << ml::show({.decimals = 2}, named("name", name), named("salary", salary), named("quartile", quartile),
                          named("percent_rank", percent_rank), named("cume_dist", cume_dist), named("p90", p90));
}
