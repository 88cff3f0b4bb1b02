// An outside program that uses SQL and Arrow. It fails unless the answer is right.
#include <mullion/arrow.hpp>
#include <mullion/sql.hpp>

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace ml = mullion;

int main() {
    const std::vector<int> day{2, 1, 3};
    ArrowArrayStream days;
    ml::export_arrow(ml::Table().add("day", day), &days);
    const ml::Table result = ml::select(ml::import_arrow(&days), "sum(day) over (order by day) as so_far");
    return std::ranges::equal(result.column<int>("so_far"), std::vector{3, 1, 6}) ? EXIT_SUCCESS : EXIT_FAILURE;
}
