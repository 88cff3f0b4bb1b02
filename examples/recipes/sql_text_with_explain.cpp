// How do I run windows that my users write, and see what they will cost?
//
// In SQL:
//     rank() over (order by sales desc) as place
#include <mullion/show.hpp>
#include <mullion/sql.hpp>

#include <chrono>
#include <iostream>
#include <string>
#include <vector>

namespace ml = mullion;
using namespace std::chrono;

int main() {
    const std::vector<std::string> store{"Leeds", "Leeds", "Leeds", "York", "York", "York"};
    const std::vector date{2025y / 3 / 3, 2025y / 3 / 4, 2025y / 3 / 5, 2025y / 3 / 3, 2025y / 3 / 4, 2025y / 3 / 5};
    const std::vector sales{200, 250, 235, 120, 90, 150};

    ml::Table table;  // It borrows the vectors.
    table.add("store", store).add("date", date).add("sales", sales);
    std::cout << ml::show(table);

    const std::string text = R"(
        store, date,
        sales - lag(sales) over by_date as change,
        sum(sales) over by_date as so_far,
        rank() over (order by sales desc) as place
        window by_date as (partition by store order by date))";

    std::cout << "\nThe result\n" << ml::show(ml::select(table, text));
    std::cout << "\nThree functions, two sorts\n" << ml::explain(table, text);
}
