// What are the unbroken runs of days on which someone practised, and the gaps between them?
//
// In SQL:
//     min(date) as first, max(date) as last, count(*) as length
//     from (date, date - row_number() over (order by date) as island) group by island
#include <mullion/show.hpp>

#include <chrono>
#include <cstddef>
#include <iostream>
#include <vector>

namespace ml = mullion;
using namespace std::chrono;
using ml::named;

int main() {
    const std::vector<sys_days> date{2025y / 2 / 26, 2025y / 2 / 27, 2025y / 2 / 28, 2025y / 3 / 1,
                                     2025y / 3 / 4,  2025y / 3 / 10, 2025y / 3 / 11};
    std::cout << ml::show(named("date", date));

    // An island ends where the next date is more than a day away.
    const auto island = ml::partition_by(ml::session_number(days{1}));
    const auto last_day = ml::max(date).over(island);
    const auto next = ml::max_by(ml::lead(date), date).over(island);  // The date after the island's last.
    const auto [until, length, gap, starts] =
        ml::evaluate(ml::order_by(date), last_day, ml::count().over(island), next - last_day - days{1},
                     date == ml::min(date).over(island));

    std::vector<std::size_t> firsts;
    for (std::size_t row = 0; row < date.size(); ++row) {
        if (starts[row] == true) firsts.push_back(row);
    }
    std::cout << "\nEach island, and the gap after it\n"
              << ml::show({.rows = firsts}, named("first", date), named("last", until), named("length", length),
                          named("gap", gap));
}
