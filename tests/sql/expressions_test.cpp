// Arithmetic, comparisons and logic, in and around window calls.
#include "sql/support.hpp"

#include <limits>

namespace sql_test {

TEST_CASE("arithmetic follows Spark's ANSI rules") {
    check_answers(
        one_row(),
        {
            {"1 + 2 * 3, (1 + 2) * 3, 7 - 2 - 1, - one * 2, +one, 2 - -1", "7 | 9 | 4 | -2 | 1 | 3"},
            {"7 / 2, 7 % 2, -7 % 2, 7.5 % 2, 1e3 + .5, 1_000L, 2D", "3.5 | 1 | -1 | 1.5 | 1000.5 | 1000 | 2"},
            {"one + null, null * null, null / 0, -null", "null | null | null | null"},
            {"-9223372036854775808 % -one, 9223372036854775806 + one, 1e308 * 10", "0 | 9223372036854775807 | inf"},
            {"18446744073709551615 - one, 18446744073709551614 - 18446744073709551615, 18446744073709551615 % 10",
             "18446744073709551614 | -1 | 5"},
        });
    CHECK(types(one_row(), "one + 1, one / 1, one + 1.0, null, 'a'") ==
          "int64 | float64 | decimal(22, 1) | null | text");
    check_refusals(one_row(), Code::overflow,
                   {
                       {"9223372036854775807 + one", "9223372036854775807 + one overflows int64 at row 0"},
                       {"-9223372036854775808 - one", "overflows"},
                       {"-(-9223372036854775808 * one)", "overflows"},
                       {"3037000500 * 3037000500", "overflows"},
                       {"18446744073709551615 + one", "overflows uint64"},
                       {"1e999", "overflows"},
                   });
    check_refusals(one_row(), Code::invalid_argument,
                   {{"1 / 0", "division by zero"}, {"one % 0", "division by zero"}, {"1.5 / (one - 1.0)", "at row 0"}});
}

TEST_CASE("expressions stand in and around calls") {
    check_answers(
        sales(),
        {
            {"amount / sum(amount) over (partition by store)", "0.6 0.25 0.2 0.75 null 0.2"},
            {"sum(amount * id) over (partition by id % 2 order by -id)", "60 130 30 120 null 60"},
            {"count(*) filter (where amount >= 10 and store = 'a') over (order by amount is null, id)", "1 1 2 2 3 3"},
            {"sum(2) over (order by id), lag(id, 1 + 1, -id) over (order by id)", "2 4 6 8 10 12 | -1 -2 1 2 3 4"},
        });
}

TEST_CASE("a row fails only if its value is used") {
    const auto table = ml::Table{}.add("x", ints({6, 6, 6})).add("y", ints({2, 0, 3}));
    check_answers(table, {
                             {"y <> 0 and x / y > 2, y = 0 or x / y > 2", "true false false | true true false"},
                             {"sum(x / y) filter (where y <> 0) over ()", "5 5 5"},
                             {"first(y order by x / y) filter (where y <> 0) over ()", "3 3 3"},
                             {"x / y qualify y <> 0", "3 2"},
                             {"x / y qualify row_number() over (order by y desc) <= 2", "3 2"},
                         });
    check_refusals(table, Code::invalid_argument,
                   {
                       {"x, 1 + x / y", "column 8: division by zero in x / y at row 1"},
                       {"x / y is null", "at row 1"},
                       {"y >= 0 and x / y > 2", "at row 1"},
                       {"sum(x / y) over ()", "at row 1"},
                       {"first(y order by x / y) over ()", "at row 1"},
                       {"count(*) over (partition by x / y)", "at row 1"},
                       {"count(*) filter (where x / y > 1) over ()", "at row 1"},
                       {"x qualify x / y > 1", "at row 1"},
                       {"x / y qualify row_number() over (order by y) = 1", "at row 1"},
                   });
}

TEST_CASE("logic has three values") {
    const auto table = ml::Table{}
                           .add("a", column<bool>({true, true, true, false, false, null}))
                           .add("b", column<bool>({true, false, null, false, null, null}));
    check_answers(table,
                  {
                      {"a and b", "true false null false false null"},
                      {"b and a", "true false null false false null"},
                      {"a or b", "true true true false null null"},
                      {"not b", "false true null true null null"},
                      {"a = b", "true false null true null null"},
                      {"a <=> b", "true false false true false true"},
                      {"a is distinct from b", "false true true false true false"},
                      {"b is not true", "false true true true true true"},
                      {"b is null, b notnull", "false false true false true true | true true false true false false"},
                      {"a qualify b", "true"},
                  });
    check_answers(
        one_row(),
        {
            {"true or false and false, not 1 = 2, not one is null, null and false", "true | true | true | false"},
            {"one between 1 and 2, one not between 0 and 3 or false, one between null and 0", "true | false | false"},
            {"one in (3, 1), one in (2, null), one not in (2, 3)", "true | null | true"},
        });
}

TEST_CASE("comparisons use the order that windows sort by") {
    const auto table = ml::Table{}.add("x", doubles({std::numeric_limits<double>::quiet_NaN(), -0.0}));
    check_answers(table, {{"x = x, x > 1e308, x == 0, x != 0", "true true | true false | false true | true false"}});
    check_answers(one_row(), {
                                 {"1 < 2, 2 <= 2, 2 > 2, 2 >= 3, 1 <> 1, one = 1.0, one < 1.5",
                                  "true | true | false | false | false | true | true"},
                                 {"'Z' < 'a', 'z' < 'é', 'it''s' = 'it''s', false < true, 'a' = null",
                                  "true | true | true | true | null"},
                                 {"-one < 18446744073709551615, 9007199254740993 > 9007199254740992", "true | true"},
                             });
}

TEST_CASE("times are added, subtracted and compared") {
    check_answers(
        one_row(),
        {
            {"date '2024-02-28' + 2, 1 + date '2024-02-28', date '2024-03-01' - interval 1 day",
             "2024-03-01 | 2024-02-29 | 2024-02-29"},
            {"date '2024-01-31' + interval 1 month, date '2024-02-29' - interval '1' year", "2024-02-29 | 2023-02-28"},
            {"date '2024-01-31' + interval '1 month 1 day', date '1969-12-31' - interval '400-10' year to month",
             "2024-03-01 | 1569-02-28"},
            {"date '2024-01-01' + interval 36 hours, interval 1 month + timestamp '1969-01-31 06:30'",
             "2024-01-02T12:00 | 1969-02-28T06:30"},
            {"timestamp '2024-01-01T05:30:00+05:30' - date '2024-01-01', time '23:00' + interval 2 hours",
             "0s | 3600s"},
            {"interval '-1 02:03:04.5' day to second, interval '1.5 ms', -interval 1 minute",
             "-93784.5s | 0.0015s | -60s"},
            {"interval 1 hour * 1.5, interval 1 second / 4, interval 1 day / interval 16 hours", "5400s | 0.25s | 1.5"},
            {"date '9999-12-31' > timestamp '2024-01-01 00:00:00.000000001', interval 1 day = interval 86400 seconds",
             "true | true"},
            {"date '2024-01-01' + null, date '2024-01-01' - null", "null | null"},
        });
    check_answers(
        sales(),
        {
            {"day - lag(day) over (partition by store order by day)", "1987200s null null 691200s 604800s 2505600s"},
            {"id qualify day - lag(day) over (partition by store order by day) > 7", "1 4 6"},
            {"id qualify day - lag(day) over (partition by store order by day) <= interval '1 week'", "5"},
            {"id qualify day between '2024-01-02' and '2024-01-31 12:00' and day + '1 day' <> '2024-01-09'", "1 4"},
        });
    CHECK(types(sales(), "day + 1, day - day, day + interval 1 hour") == "date | duration[s] | timestamp[us]");
    check_refusals(sales(), Code::overflow, {{"day + 3000000000", "overflows date"}});
}

}  // namespace sql_test
