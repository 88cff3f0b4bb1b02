// Bad queries are refused with a position and a cause.
#include "sql/support.hpp"

namespace sql_test {

TEST_CASE("a syntax error says where it is and what was expected") {
    check_refusals(
        sales(), Code::syntax,
        {
            {"", "line 1, column 1: expected a column, a value or a window call, but found the end of the query"},
            {"id,\n  'é' + )", "line 2, column 9: expected a column"},
            {"id a b", "column 6: expected a comma, a later clause or the end"},
            {"id; id", "expected the end of the query"},
            {"sum(id over ()", "expected a comma or \")\""},
            {"rank() over (order id)", "expected BY, but found \"id\""},
            {"rank() over (order by id", "expected a comma, ROWS, RANGE, GROUPS or \")\""},
            {"rank() over (order by id nulls)", "expected FIRST or LAST"},
            {"sum(id) over (order by id rows 2 preceeding)", "expected PRECEDING or FOLLOWING"},
            {"sum(id) over (order by id rows unbounded following)", "cannot start at UNBOUNDED FOLLOWING"},
            {"sum(id) over (rows between 1 preceding and unbounded preceding)", "cannot end at UNBOUNDED PRECEDING"},
            {"sum(id) over (rows current row exclude all)", "expected CURRENT ROW, GROUP, TIES or NO OTHERS"},
            {"lag(id)", "expected OVER"},
            {"'abc", "expected a closing '"},
            {"id /* a", "expected */"},
            {"1x", "expected a number"},
            {"id \x1b", "\\x1b"},
            {"interval 7 dayz", "expected a unit of time"},
            {"interval '0.5 months'", "expected an interval"},
            {"interval 99999999999999999999 days", "expected an interval"},
            {"date '2023-02-29'", "expected a date"},
            {"day > 'soon'", "expected a date"},
            {"timestamp '2024-01-01 24:00'", "expected a timestamp"},
            {"id window w as (), W as ()", "defined twice"},
            {"id window a as (b), b as (a)", "extends itself"},
            {"rank() over (w order by day) window w as (order by id)", "already has an ORDER BY"},
            {"rank() over w window w as (order by rank() over w)", "is part of its own window"},
        });
}

TEST_CASE("an unknown name comes with the nearest known one") {
    check_refusals(sales(), Code::unknown_name,
                   {
                       {"id, amonut", "column 5: unknown column \"amonut\"; did you mean \"amount\"?"},
                       {"id as total qualify totl > 1", "did you mean \"total\"?"},
                       {"later, id as later", "unknown column"},
                       {"store = \"zzzzzz\"", "single quotes"},
                       {"* except (stor)", "did you mean \"store\"?"},
                       {"rownumber() over (order by id)", "did you mean \"row_number\"?"},
                       {"rank() over by_dya window by_day as (order by day)", "did you mean \"by_day\"?"},
                       {"rank() over w", "expected a WINDOW clause"},
                       {"id window unused as (order by dya)", "did you mean \"day\"?"},
                   });
    const ml::Table twice = sales().add("id", ints({0, 0, 0, 0, 0, 0}));
    check_refusals(twice, Code::unknown_name, {{"id", "ambiguous"}});
    CHECK(ml::select(twice, "*, amount").column_count() == 6);
}

TEST_CASE("a value of the wrong type is named with its type") {
    check_refusals(sales(), Code::type_mismatch,
                   {
                       {"store + 1", "found store (text) and 1 (int64)"},
                       {"day + day", "day (date)"},
                       {"store = id", "compared"},
                       {"not id", "expect a condition"},
                       {"id qualify id", "QUALIFY expects a condition"},
                       {"sum(store) over ()", "column 5: sum expects"},
                       {"bool_and(id) over ()", "id (int64)"},
                       {"sum(id) filter (where id) over ()", "FILTER expects a condition"},
                       {"lag(id, 1, 'none') over (order by id)", "default"},
                       {"ntile(id) over (order by id)", "constant integer"},
                       {"sum(id) over (order by id rows 1.5 preceding)", "integer"},
                       {"sum(id) over (order by store range 1 preceding)", "store (text)"},
                       {"sum(id) over (order by id range interval 1 day preceding)", "interval 1 day"},
                       {"sum(id) over (order by day + interval 1 hour range 1 preceding)", "interval"},
                   });
}

TEST_CASE("a call that makes no sense is refused") {
    check_refusals(sales(), Code::invalid_argument,
                   {
                       {"ewma(id, 0.5) over (partition by store)", "needs an ORDER BY"},
                       {"sum(id) over (groups 1 preceding)", "needs an ORDER BY"},
                       {"sum(id) over (order by id, day range 1 preceding)", "exactly one"},
                       {"rank(id) over (order by id)", "expects no arguments"},
                       {"corr(id) over ()", "expects 2 arguments"},
                       {"count(id, id) over ()", "expects 0 to 1 arguments"},
                       {"sum(*) over ()", "*"},
                       {"lag(distinct id) over (order by id)", "DISTINCT"},
                       {"rank() filter (where true) over (order by id)", "FILTER"},
                       {"min_by(id, id) ignore nulls over (order by id)", "IGNORE NULLS"},
                       {"sum(id) within group (order by id) over ()", "WITHIN GROUP"},
                       {"ntile(0) over (order by id)", "column 7: "},
                       {"nth_value(id, -1) over (order by id)", "nth_value"},
                       {"percentile(id, 1.5) over ()", "column 16: "},
                       {"ewma(id, 0) over (order by id)", "alpha"},
                   });
    check_refusals(sales(), Code::invalid_offset,
                   {
                       {"sum(id) over (order by id rows -1 preceding)", "column 32: "},
                       {"sum(id) over (order by id range null preceding)", "null"},
                       {"sum(id) over (order by day range interval -1 month preceding)", "negative"},
                       {"sum(id) over (order by id rows amount preceding)", "row 4"},
                   });
    check_refusals(sales(), Code::unsupported,
                   {
                       {"interval 1 month", "interval of months"},
                   });
}

TEST_CASE("length and nesting have limits") {
    const auto nested = [](std::size_t depth) { return repeat("(", depth) + "one" + repeat(")", depth); };
    const std::string longest = "one" + repeat(" ", ml::max_sql_length - 3);
    std::string windows = "one window w0 as ()";
    for (std::size_t i = 0; i <= ml::max_sql_depth; ++i) windows += fmt::format(", w{} as (w{})", i + 1, i);
    check_answers(one_row(), {{longest, "1"}, {nested(ml::max_sql_depth), "1"}});
    check_refusals(one_row(), Code::limit_exceeded,
                   {
                       {longest + " ", "limit is 262144"},
                       {nested(ml::max_sql_depth + 1), "limit of 100"},
                       {repeat("not ", 10'000) + "true", "limit of 100"},
                       {repeat("sum(", 10'000), "limit of 100"},
                       {windows, "limit of 100"},
                   });
}

TEST_CASE("long chains and aliases that double cost only their length") {
    std::string doubling = "one as a0";
    for (int i = 0; i < 60; ++i) doubling += fmt::format(", a{0} + a{0} as a{1}", i, i + 1);
    CHECK(ml::select(one_row(), doubling).column<std::int64_t>("a60")[0] == std::int64_t{1} << 60);
    CHECK(answer(one_row(), "one" + repeat("+1", 20'000)) == "20001");
}

}  // namespace sql_test
