// Functions that neither Spark nor DuckDB has, so that no stored case holds them, as SQL names them.
#include "sql/support.hpp"

namespace sql_test {

// The amounts of `sales()`, by id, are 30 5 10 15 null 10, in the stores a b a b a a.

TEST_CASE("average_rank in SQL ignores nulls and takes a second order") {
    check_answers(sales(), {
                               {"average_rank() over (order by amount)", "6 2 3.5 5 1 3.5"},
                               {"average_rank() ignore nulls over (order by amount)", "5 1 2.5 4 null 2.5"},
                               {"average_rank(order by amount) over (order by id rows 3 preceding)", "1 1 2 3 1 2.5"},
                           });
}

TEST_CASE("wma and the positions of extremes in SQL take any frame, or a group") {
    check_answers(sales(),
                  {
                      {"wma(id) over (order by id rows 2 preceding) limit 1 offset 3", "3.33333333"},
                      {"max_position(amount) over (order by id rows 2 preceding)", "1 1 1 3 2 1"},
                      {"min_position(store) over (order by id rows 1 preceding)", "1 1 2 1 2 1"},
                      {"min_position(amount * 1e0), max_position(store) filter (where id > 2)", "2 | 2"},
                      {"store, max_position(id), wma(amount) group by store", "a b | 4 2 | 13.3333333 11.6666667"},
                  });
}

TEST_CASE("A null ages the earlier values of ewma in SQL unless nulls are ignored") {
    const ml::Table table = ml::Table{}.add("x", doubles({3, null, 5}));
    check_answers(table, {
                             {"ewma(x, 0.4) ignore nulls over (order by input_order)", "3 3 4.25"},
                             {"ewma(x, 0.5) respect nulls over (order by input_order)", "3 3 4.6"},
                         });
}

}  // namespace sql_test
