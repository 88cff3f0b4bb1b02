// The ways people write a query for Spark, PostgreSQL and DuckDB.
#include "sql/support.hpp"

namespace sql_test {

TEST_CASE("a column is named by its alias, its source or its text") {
    CHECK(names(ml::select(sales(), "*, ID, id AS a, id b, id as \"c \"\"d\", id `e f`, id as over, id  + 1")) ==
          "id|store|day|amount|id|a|b|c \"d|e f|over|id  + 1");
    CHECK(names(ml::select(sales(), "* except (store, DAY), * exclude amount")) == "id|amount|id|store|day");
}

TEST_CASE("letter case, comments and punctuation are free") {
    const auto query = GENERATE(as<std::string_view>{}, "SELECT Rank() OVER (ORDER BY Id DESC);",
                                "rank()over(order/* a /* nested */ comment */by`id`desc)-- the end",
                                "\xEF\xBB\xBFselect\r\n\trank() -- it's\r\n over\xC2\xA0(sort by \"id\" desc),\r\n",
                                "rank() over W window w as (order by (id) desc nulls last)",
                                "rank() over (v) window v as w, w as (order by -id)");
    INFO(query);
    CHECK(answer(sales(), query) == "6 5 4 3 2 1");
}

TEST_CASE("columns may have the names of keywords, and any other name") {
    ml::Table table;
    std::int64_t value = 0;
    for (const char* name : {"date", "interval", "rows", "order", "desc", "group", "from", "größe", "a b", "x", "X"}) {
        table.add(name, ints({++value}));
    }
    check_answers(table, {
                             {"date, interval - 1, rows, order, desc, group, \"from\", größe, `A B`",
                              "1 | 1 | 3 | 4 | 5 | 6 | 7 | 8 | 9"},
                             {"sum(rows) over (partition by group order by desc desc, date rows rows preceding)", "3"},
                             {"x, X", "10 | 11"},
                         });
}

TEST_CASE("a week is spelled in many ways") {
    const std::string week = GENERATE(
        "7", "3 + 4", "interval 7 days", "INTERVAL '7 days'", "interval '7' day", "'7 days'", "'1 week'::interval",
        "interval 6 days 24 hours", "interval '168:00:00'", "interval '6d 23h 60m'", "interval '7 00:00' day to minute",
        "interval (7) day", "7 * interval 1 day", "interval '7.5 days'", "interval 604800000 milliseconds");
    INFO(week);
    CHECK(answer(sales(), "count(*) over (order by day range " + week + " preceding)") == "1 2 2 2 3 1");
}

TEST_CASE("nulls are ignored in either place, or by Spark's flag") {
    const std::string call =
        GENERATE("last_value(amount) ignore nulls", "last_value(amount ignore nulls)", "last(amount, true)");
    INFO(call);
    CHECK(answer(sales(), call + " over (order by id)") == "30 5 10 15 15 10");
}

TEST_CASE("partition keys may stand in brackets") {
    CHECK(answer(sales(),
                 "count(*) over (partition by (store, (id) % 2)), count(*) over (partition by (id + 1) % 2, store)") ==
          "3 2 3 2 3 1 | 3 2 3 2 3 1");
}

TEST_CASE("a window extends another") {
    check_answers(sales(), {
                               {"sum(amount) over s, sum(amount) over d, sum(amount) over (d rows 1 preceding) "
                                "window s as (partition by store), d as (s order by day)",
                                "50 20 50 20 50 50 | 40 5 10 20 10 50 | 30 5 10 20 10 40"},
                               {"rank() over w, count(*) over w window w as (order by id rows 1 preceding)",
                                "1 2 3 4 5 6 | 1 2 2 2 2 2"},
                               {"id qualify rank() over w = 1 window w as (order by id desc)", "6"},
                           });
}

TEST_CASE("aliases serve later items, windows and QUALIFY, after the table's own names") {
    check_answers(sales(),
                  {
                      {"-id as down, rank() over (order by down) as r, r * 2 qualify r < 3", "-5 -6 | 2 1 | 4 2"},
                      {"id * 100 as id qualify id = 2", "200"},
                  });
}

TEST_CASE("input_order says that the rows stand in order") {
    check_answers(sales(), {
                               {"lag(id) over (partition by store order by input_order)", "null null 1 2 3 5"},
                               {"row_number() over (order by input_order desc)", "6 5 4 3 2 1"},
                               {"row_number() over (partition by 1 order by null), rank() over (order by 'x')",
                                "1 2 3 4 5 6 | 1 1 1 1 1 1"},
                           });
}

}  // namespace sql_test
