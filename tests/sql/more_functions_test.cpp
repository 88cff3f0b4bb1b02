// What the stored cases cannot say of the second order, lists, exact statistics and RANGE offsets in SQL.
#include "sql/support.hpp"

namespace sql_test {

TEST_CASE("DuckDB's list keeps nulls and is null for no rows, and its arg_min skips them") {
    check_answers(
        sales(), {
                     {"size(list(amount)), size(list(distinct amount)), size(collect_list(amount)), list(id) filter "
                      "(where false) is null",
                      "6 | 5 | 5 | true"},
                     {"size(list(amount order by id desc) over (order by id rows between 2 preceding and 1 preceding))",
                      "null 1 2 2 2 2"},
                     {"select arg_min(amount, id), min_by(amount, id), arg_min_null(amount, id) from t where id > 4",
                      "10 | null | null"},
                 });
}

TEST_CASE("rankings in SQL ignore nulls, and with a second order are never cut short as a top n") {
    check_answers(sales(),
                  {
                      {"rank() ignore nulls over (order by amount)", "5 1 2 4 null 2"},
                      {"ntile(2) ignore nulls over (order by amount)", "2 1 1 2 null 1"},
                      {"rank(order by amount) ignore nulls over (order by id rows 1 preceding)", "1 1 2 2 null 1"},
                      {"id qualify rank(order by amount) over (order by id rows 1 preceding) = 1", "1 2 5"},
                      {"id qualify rank() ignore nulls over (order by amount) = 1", "2"},
                      {"lag(id, null, 0) over (order by id), nth_value(id, null) over ()",
                       "null null null null null null | null null null null null null"},
                  });
    check_refusals(sales(), Code::invalid_argument,
                   {
                       {"dense_rank(order by id) over ()", "does not take an ORDER BY of its own"},
                       {"string_agg(distinct store order by id) over ()", "may name only its argument"},
                       {"percentile_cont(0.5) within group (order by id, amount) over ()", "one key"},
                       {"nth_value(id, id - 3) over (order by id)", "is -2 in row 0"},
                   });
    check_refusals(sales(), Code::type_mismatch,
                   {
                       {"string_agg(store, store) over ()", "a constant text"},
                       {"bit_or(day) over ()", "integers"},
                       {"ewm_var(id, 0.5, 1) over (order by id)", "TRUE or FALSE"},
                   });
}

TEST_CASE("lists can be grouped, picked, compared and counted") {
    check_answers(sales(),
                  {
                      {"store, string_agg(id, '>' order by day desc), size(collect_set(amount)) group by store",
                       "a b | 6>1>5>3 4>2 | 2 2"},
                      {"size(lag(collect_list(amount) over (order by id)) over (order by id))", "null 1 2 3 4 4"},
                      {"count(*) from (select distinct collect_set(store) over (order by id rows 1 preceding))", "2"},
                      {"id order by collect_list(amount) over (order by id rows between current row and 1 following)",
                       "2 5 6 3 4 1"},
                      {"listagg(id), size(array_agg(id)) where false", "null | 0"},
                  });
    CHECK(types(sales(), "collect_list(day) over ()") == "list of date");
    CHECK(types(sales(), "collect_list(day - day), collect_set(interval 1 day)") ==
          "list of duration[s] | list of duration[s]");
}

TEST_CASE("a group's list is made once, and a running one past the limit is refused") {
    const ml::Table many = ml::Table{}.add("id", ints(std::vector<std::optional<std::int64_t>>(70'000, 7)));
    check_answers(many, {{"length(string_agg(id)), size(collect_list(id))", "139999 | 70000"}});
    check_refusals(many, Code::limit_exceeded,
                   {{"collect_list(id) over (order by input_order)", "536870912 values"},
                    {"string_agg(id) over ()", "would pass the limit"}});
}

TEST_CASE("statistics in SQL subtract integers, decimals and times before they round them") {
    constexpr std::int64_t far = 1'700'000'000'000'000'000;
    ml::Table table = ml::Table{}.add("n", ints({far, far + 100, far + 200, far + 400, far + 400}));
    table.add("u", column<std::uint64_t>({~0ULL, ~0ULL - 1, ~0ULL - 2, ~0ULL - 4, ~0ULL - 4}));
    table.add("y", doubles({0, 1, 2, 4, 4}));
    table.add("apart", ints({-9'000'000'000'000'000'001, null, 9'000'000'000'000'000'004, null, null}));
    add_column(
        table, "money",
        decimals(15, 2,
                 {"100000000000000", "100000000000001", "100000000000002", "100000000000004", "100000000000004"}));
    add_column(
        table, "vast",
        decimals(38, 1,
                 {"-100000000000000000000000000000", "100000000000000000000000000003", nullptr, nullptr, nullptr}));
    check_answers(
        table, {
                   {"var_pop(n), var_pop(u), var_pop(money), var_pop(distinct n)", "25600 | 2.56 | 0.000256 | 21875"},
                   {"skewness(n), skewness(y), kurtosis(money), kurtosis(y)",
                    "-0.03515625 | -0.03515625 | -1.58105469 | -1.58105469"},
                   {"regr_slope(y, n), corr(u, money), regr_sxx(y, u)", "0.01 | -1 | 12.8"},
                   {"mad(n), mad(u), mad(money)", "200 | 2 | 0.02"},
                   {"median(apart), median(vast), avg(vast), avg(distinct vast)", "1.5 | 0.15 | 0.15000 | 0.15000"},
                   {"bit_and(u), bit_xor(distinct u)", "18446744073709551608 | 7"},
                   {"ewm_var(n, 0.5) over (order by input_order) limit 2", "null 5000"},
                   {"interpolate(apart) over (order by input_order) limit 1 offset 1", "1.5"},
               });
    CHECK(types(sales(), "avg(day), median(day)") == "timestamp[us] | timestamp[us]");
    check_answers(sales(), {{"avg(day), median(day) where id < 3", "2024-01-16T00:00 | 2024-01-16T00:00"}});
}

TEST_CASE("a RANGE offset is exact with a fraction, and on a decimal key of any width") {
    check_answers(
        sales(), {
                     {"count(*) over (order by id range between 2.5 preceding and 0.5 preceding)", "0 1 2 2 2 2"},
                     {"count(*) over (order by id desc range between current row and id / 4 following)", "1 1 1 2 2 2"},
                     {"count(*) over (order by id range 1e300 preceding)", "1 2 3 4 5 6"},
                 });
    ml::Table table;
    add_column(table, "k",
               decimals(38, 18,
                        {"10000000000000000001", "110000000000000000001", "110000000000000000002", nullptr,
                         "-90000000000000000000"}));
    check_answers(table,
                  {
                      {"count(*) over (order by k range 100 preceding)", "1 2 2 1 1"},
                      {"count(*) over (order by k desc range 100 preceding)", "2 2 1 1 1"},
                      {"count(*) over (order by k range between 100 following and unbounded following)", "2 0 0 5 3"},
                      {"count(*) over (order by k nulls last range between unbounded preceding and "
                       "0.0000000000000000015 preceding)",
                       "1 2 2 5 0"},
                      {"count(*) over (order by k range coalesce(abs(k), 0) preceding)", "1 2 3 1 1"},
                      {"session_number(100) over (order by k)", "3 3 3 1 2"},
                  });
}

}  // namespace sql_test
