// What are the unbroken runs of days on which someone practised, and the gaps between them?
//
//     date - row_number() over (order by date) as island    -- and, in a second query,
//     min(date), max(date), count(*) ... group by island
#include <mullion/mullion.hpp>
#include <mullion/show.hpp>

#include <algorithm>
#include <chrono>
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
    const auto island = ml::evaluate(ml::order_by(date), ml::session_number(days{1}));
    const auto [last_day, length] = ml::evaluate(ml::partition_by(island), ml::max(date), ml::count());

    // Keep each island's first row.
    auto rows = ml::top_n(ml::partition_by(island).order_by(date), 1);
    std::ranges::sort(rows);  // Partitions come in no set order.
    const auto start = ml::take(date, rows);
    const auto end = ml::take(last_day, rows);

    const auto next = ml::evaluate(ml::order_by(start), ml::lead(start));
    const auto gap = ml::map([](sys_days to, sys_days from) { return to - from - days{1}; }, next, end);

    std::cout << "\nEach island, and the gap after it\n"
              << ml::show(named("first", start), named("last", end), named("length", ml::take(length, rows)),
                          named("gap", gap));
}
