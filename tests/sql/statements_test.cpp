// Whole statements: what each clause means, what is refused, and the limits.
#include "sql/support.hpp"

#include <string>

namespace sql_test {

TEST_CASE("an item or a key that is written again does not apply its alias twice") {
    const auto table = ml::Table{}.add("age", ints({41, 23, 35}));
    check_answers(table,
                  {
                      {"select floor(age / 10) as age from t group by 1 having FLOOR(t.age/10) >= 3", "4 3"},
                      {"select age div 10 * 10 as age from t group by age div 10 qualify age div 10 < 4", "20 30"},
                      {"select floor(age / 10) as age from t order by -floor(age / 10)", "4 3 2"},
                      {"select floor(age / 10) as age from t group by 1 having age + 1 > 4", "4"},
                  });
}

TEST_CASE("IGNORE NULLS at the end of a call's arguments is that call's") {
    const auto table = ml::Table{}.add("x", ints({4, 0, 6}));
    check_answers(
        table,
        {
            {"lag(1 + nullif(x, 0) ignore nulls) over (), first(abs(nullif(x, 4)) ignore nulls order by x % 4) over ()",
             "null 5 5 | 0 0 0"},
            {"select last_value(max(nullif(x, 0)) filter (where true) ignore nulls) over (order by min(input_order)) "
             "from t group by x",
             "4 4 6"},
            {"abs(first(nullif(x, 4)) ignore nulls)", "0"},
        });
    check_refusals(table, Code::syntax,
                   {{"last_value(first(x) ignore nulls) over ()", "could belong to first or to last_value"}});
}

TEST_CASE("a source is a WITH name, a subquery or else the table") {
    check_answers(
        sales(),
        {
            {"select o.id, shop.o.amount from shop.o where id = 2", "2 | 5"},
            {"select s.* except (day, store) from orders as s limit 1", "1 | 30"},
            {"id from (id + 1 as id from (select id * 2 as id)) where id < 6", "3 5"},
            {"with a (n, s) as (select id, store from t) select s, n from a where n > 5", "a | 6"},
            {"with a (n, s) as (select id, store) select m, s from a b (m) where b.m > 5", "6 | a"},
            {"with t as (select id + 1 as id from t) select max(id) from t", "7"},
            {"with a as (id), b as materialized (with a as (-id as id from a) id from a) min(id) from B", "-6"},
            {"with a as (select 1 as id) select max(id) from (select id from a) x", "1"},
            {"(select id from t order by id desc limit 3) order by id;", "4 5 6"},
            {"gap from (day - lag(day) over (order by day) as gap) where gap > 25", "2505600s"},
            {"-x from (-x as x from (1.5 as x)) limit 1", "1.5"},
            {"a, s::date from (s::date a, '2025-05-05' s from ('2024-01-01' s)) limit 1", "2024-01-01 | 2025-05-05"},
        });
    CHECK(names(ml::select(sales(), "select t.ID, t.*, id + 1 from (select id, store as s from x) t")) ==
          "id|id|s|id + 1");
}

TEST_CASE("each clause sees the rows that the one before it left") {
    check_answers(sales(),
                  {
                      {"id, row_number() over (order by id), input_order where store = 'b'", "2 4 | 1 2 | 1 3"},
                      {"input_order from (select * where store = 'b')", "0 1"},
                      {"id, n from (*, count(*) over () as n) where id > 4", "5 6 | 6 6"},
                      {"id * 2 as twice where twice > 8", "10 12"},
                      {"store, count(*) over () group by store having count(*) > 2", "a | 1"},
                      {"distinct store, count(*) over () qualify id > 1", "b a | 6 6"},
                      {"id, lag(id) over () from (select * order by day desc, id) limit 3", "6 1 4 | null 6 1"},
                      {"60 / (id - 2) where id <> 2 limit 2", "-60 60"},
                      {"q from (60 / (id - 2) as q, id) where id > 5", "15"},
                  });
    check_refusals(sales(), Code::invalid_argument,
                   {{"60 / (id - 5) from (select * where id > 1 order by id desc) where id > 3", "at row 4"}});
}

TEST_CASE("groups and distinct rows stand where their first row did") {
    check_answers(
        sales(),
        {
            {"amount, count(*), min(id) group by amount", "30 5 10 15 null | 1 1 2 1 1 | 1 2 3 4 5"},
            {"distinct amount", "30 5 10 15 null"},
            {"distinct id % 2, store", "1 0 0 | a b a"},
            {"id % 2 as odd, sum(amount) group by odd", "1 0 | 40 30"},
            {"id % 2 + 1, store, count(*) group by 2, id % 2", "2 1 1 | a b a | 3 2 1"},
            {"store, id > 3, max(id), 7 group by all", "a b b a | false false true true | 3 2 4 6 | 7 7 7 7"},
            {"count(*) group by (store, id > 3)", "2 1 1 2"},
            {"id % 2 as id, count(*) group by id limit 2", "1 0 | 1 1"},
            {"first(id), last(amount), median(id), count(distinct amount) group by store", "1 2 | 10 15 | 4 3 | 2 2"},
            {"sum(amount) filter (where id > 2) group by store", "20 15"},
            {"store, sum(amount) as amount group by store having amount > 25", "a | 50"},
            {"-amount as amount group by 1, amount having amount > 25", "-30"},
            {"sum(amount) / sum(sum(amount)) over () group by store order by 1 limit 1", "0.285714286"},
            {"n, count(*) from (count(*) over (partition by store) as n) group by n", "4 2 | 4 2"},
            {"max(n) from (count(*) as n group by store)", "4"},
        });
}

TEST_CASE("with no GROUP BY, even no rows are one group") {
    check_answers(sales(),
                  {
                      {"count(*), sum(amount), 1", "6 | 70 | 1"},
                      {"count(*), count(1), sum(1), max(store), first(day) where false", "0 | 0 | null | null | null"},
                      {"sum(1 / coalesce(id, 0)), count(*) over () where false", "null | 1"},
                      {"count(*) + 1 from (count(*) limit 0)", "1"},
                      {"count(*) from (count(*) where false group by store)", "0"},
                      {"count(*) from (c, count(*) from (7 as c) where false group by all)", "0"},
                      {"c, count(*) from (7 as c) group by all", "7 | 6"},
                      {"count(*) from (1 having count(*) > 6)", "0"},
                      {"max(r) from (rank() over (order by id) as r where false)", "null"},
                  });
}

TEST_CASE("ORDER BY is stable, and takes an alias before a column") {
    check_answers(sales(), {
                               {"id order by store desc", "2 4 1 3 5 6"},
                               {"id order by store desc limit 3 offset 1", "4 1 3"},
                               {"id order by amount", "5 2 3 6 4 1"},
                               {"id order by amount desc nulls first limit 2", "5 1"},
                               {"-id as id order by id limit 1", "-6"},
                               {"-id as id from t order by t.id limit 1", "-1"},
                               {"store, -sum(id) as id group by store order by sum(id)", "b a | -6 -15"},
                               {"store group by store order by count(*)", "b a"},
                               {"store, id order by all desc limit 2", "b b | 4 2"},
                               {"id order by rank() over (partition by store order by id desc) limit 2", "4 6"},
                               {"id order by 'x', 0 + 1 limit 2", "1 2"},
                               {"id offset 4 rows", "5 6"},
                               {"id offset 1 limit 1 + 1", "2 3"},
                               {"id limit all offset 5", "6"},
                               {"id order by id limit 9999999999999 offset 5", "6"},
                               {"count(*) from (id order by id offset 9999999999999)", "0"},
                           });
}

TEST_CASE("the dialect places the nulls of every key that does not say") {
    const auto query = "id, rank() over (order by amount desc) order by amount, id desc";
    const auto with = [&](ml::NullOrder nulls) {
        const ml::Table result = ml::select(sales(), query, {}, {.nulls = nulls});
        return column_text(result, 0) + " | " + column_text(result, 1);
    };
    CHECK(with(ml::NullOrder::lowest) == "5 2 6 3 4 1 | 6 5 3 3 2 1");
    CHECK(with(ml::NullOrder::highest) == "2 6 3 4 1 5 | 6 4 4 3 2 1");
    CHECK(with(ml::NullOrder::last) == "2 6 3 4 1 5 | 5 3 3 2 1 6");
}

TEST_CASE("window calls nest, in arguments, keys and filters") {
    check_answers(
        sales(),
        {
            {"sum(id - lag(id) over w) over w window w as (partition by store order by id)", "null null 2 2 4 5"},
            {"rank() over (order by id) r, sum(r) over ()", "1 2 3 4 5 6 | 21 21 21 21 21 21"},
            {"row_number() over (order by count(*) over (partition by store), id)", "3 1 4 2 5 6"},
            {"count(*) filter (where rank() over (order by amount desc) < 4) over ()", "4 4 4 4 4 4"},
            {"rank() over (order by store, rank() over (order by store) - id)", "4 6 3 5 2 1"},
            {"row_number() over (partition by store), rank() over ()", "1 1 2 2 3 4 | 1 1 1 1 1 1"},
            {"id qualify row_number() over () <= 2", "1 2"},
            {"id qualify row_number() over (partition by store) = 1", "1 2"},
        });
}

TEST_CASE("the words of the clauses are not reserved") {
    ml::Table table;
    std::int64_t value = 0;
    for (const char* name : {"a", "limit", "with", "offset", "all", "having", "recursive", "values", "rollup"}) {
        table.add(name, ints({++value}));
    }
    CHECK(names(ml::select(table, "a offset, a end, a fetch, a except, a left, a with, a intersect, a offset;")) ==
          "offset|end|fetch|except|left|with|intersect|offset");
    check_answers(table,
                  {
                      {"limit, offset, all, having, values", "2 | 4 | 5 | 6 | 8"},
                      {"with", "3"},
                      {"with recursive", "3"},
                      {"with recursive qualify true", "3"},
                      {"with x, with as y", "3 | 3"},
                      {"with in (3)", "true"},
                      {"with qualify (a = 1)", "3"},
                      {"select all x", "5"},
                      {"a offset qualify offset = 4", "1"},
                      {"a offset offset 0", "1"},
                      {"limit from values left where limit = 2 group by limit, rollup order by limit limit 1", "2"},
                      {"with recursive as (a) select * from recursive", "1"},
                  });
}

TEST_CASE("what a statement cannot have is refused by its name") {
    check_refusals(sales(), Code::unsupported,
                   {
                       {"id from a join b on a.id = b.id", "column 11: joins are left out: join the tables before"},
                       {"id from a x left outer join b using (id)", "joins"},
                       {"id from a cross join b", "joins"},
                       {"id from (select id) a, b", "joins"},
                       {"select id union select id", "set operations"},
                       {"select id from t except select id from t", "set operations"},
                       {"(select id) intersect (select id)", "set operations"},
                       {"id where id in (select id from t)", "subquery inside an expression"},
                       {"id, (select max(id) from t)", "subquery inside an expression"},
                       {"id where not exists (select 1)", "subquery inside an expression"},
                       {"with recursive r (n) as (select 1) select * from r", "recursion"},
                       {"store group by rollup (store)", "grouping sets"},
                       {"store group by id, cube (store)", "grouping sets"},
                       {"store group by store with rollup", "grouping sets"},
                       {"store group by grouping sets ((store), ())", "grouping sets"},
                       {"select distinct on (store) id", "write QUALIFY"},
                       {"id from t fetch first 3 rows only", "write LIMIT"},
                       {"id from t sort by id", "write ORDER BY"},
                       {"* from (values (1), (2)) v (n)", "VALUES"},
                       {"* from range(10)", "table functions"},
                       {"* from t lateral view explode(x) y", "LATERAL VIEW"},
                       {"* from t pivot (sum(id) for store in ('a'))", "PIVOT"},
                   });
}

TEST_CASE("a statement that makes no sense says why") {
    check_refusals(sales(), Code::syntax,
                   {
                       {"id where rank() over (order by id) = 1", "WHERE cannot hold a window call"},
                       {"rank() over (order by id) r where r = 1", "write QUALIFY"},
                       {"store where count(*) > 1 group by store", "write HAVING"},
                       {"store group by store having rank() over () = 1", "write QUALIFY"},
                       {"count(*) group by 1", "GROUP BY cannot hold an aggregate"},
                       {"sum(sum(id))", "add OVER ()"},
                       {"sum(rank() over ())", "an aggregate cannot hold a window call"},
                       {"id order by id where id > 1", "expected a comma, a later clause or the end"},
                       {"id from (id", "expected a comma, a later clause or \")\""},
                       {"with a as (id), A as (id from a) id from a", "defined twice"},
                   });
    check_refusals(sales(), Code::unknown_name,
                   {
                       {"with ranked as (id) select id from rankd", "nothing reads the WITH name \"ranked\""},
                       {"with a as (id), b as (id from a) id from a", "\"b\""},
                       {"t.id", "unknown source \"t\""},
                       {"sales.* from sales s", "this select reads \"s\""},
                       {"store from (id)", "unknown column \"store\""},
                       {"id from (id, amount as id)", "ambiguous"},
                   });
    check_refusals(sales(), Code::invalid_argument,
                   {
                       {"store, id + 1 group by store", "column 8: \"id\" differs within a group"},
                       {"id, count(*)", "\"id\" differs"},
                       {"n, count(*) from (id + 1 as n, store) group by store", "\"n\" differs"},
                       {"rank() over (order by id) group by store", "\"id\" differs"},
                       {"store group by store order by input_order", "input_order differs"},
                       {"distinct store order by id", "\"id\" is not selected"},
                       {"with a (x, y) as (id) x from a", "2 names for 1 columns"},
                       {"id limit -1", "0 or more"},
                       {"abs(id) over ()", "scalar function"},
                   });
    check_refusals(sales(), Code::type_mismatch,
                   {{"id where id", "WHERE expects a condition"}, {"id limit id", "LIMIT expects a constant integer"}});
    check_refusals(sales(), Code::out_of_range, {{"id order by 2", "from 1 to 1"}, {"id group by 0", "found 0"}});
}

namespace {

/// `length` WITH names, each of which reads the one before as `select`, then `clauses`, say.
std::string chain(std::size_t length, std::string_view select, std::string_view clauses = "") {
    std::string text = "with t0 as (one, one as x)";
    for (std::size_t i = 0; i < length; ++i) text += fmt::format(",t{} as({} from t{} {})", i + 1, select, i, clauses);
    return text + fmt::format(" x from t{}", length);
}

}  // namespace

TEST_CASE("a chain of WITH names is no nesting, and computes each step a bounded number of times") {
    std::size_t calls = 0;
    ml::Dialect dialect;
    dialect.define("next", [&](std::int64_t x) {
        ++calls;
        return x + 1;
    });
    const auto [select, clauses] = GENERATE(table<std::string, std::string>({
        {"next(x) x", ""},
        {"next(x) x", "where x > 0"},
        {"next(x) x", "qualify sum(x * 2) over () > 0"},
        {"next(x + x - x) x", "group by x"},
    }));
    constexpr std::size_t length = 600;
    INFO(select << " " << clauses);
    CHECK(column_text(ml::select(one_row(), chain(length, select, clauses), {}, dialect), 0) == "601");
    CHECK(calls <= 34 * length);
}

TEST_CASE("a long expression that is kept still fails only in the rows that use it") {
    const std::string source = " from (id, 60 / (id - 2)" + repeat(" + 0", 40) + " as q)";
    CHECK(answer(sales(), "q from (*" + source + " where id = 2 or q > 20) where id > 2") == "60 30");
    check_refusals(sales(), Code::invalid_argument, {{"q" + source + " where id = 2 or q > 20", "at row 1"}});
}

TEST_CASE("subqueries, and what * and named windows stand for, have limits") {
    const auto nested = [](std::size_t depth) { return repeat("one from (", depth) + "one" + repeat(")", depth); };
    std::string many_keys = repeat("rank() over w,", 2000) + "one window w as (order by one" + repeat(",one", 2000);
    std::string windows = "rank() over w0 window w101 as ()";
    for (std::size_t i = 0; i <= ml::max_sql_depth; ++i) {
        windows += fmt::format(", w{} as (order by rank() over w{})", i, i + 1);
    }
    CHECK(answer(one_row(), nested(ml::max_sql_depth)) == "1");
    check_refusals(one_row(), Code::limit_exceeded,
                   {
                       {nested(ml::max_sql_depth + 1), "limit of 100"},
                       {repeat("with a as (", 10'000), "limit of 100"},
                       {repeat("(select * from ", 10'000), "limit of 100"},
                       {windows, "limit of 100"},
                       {chain(ml::max_sql_depth + 1, "collect_list(x) x"), "lists nest deeper than the limit of 100"},
                       {chain(2, repeat("*,", 800) + "*"), "limit of 1000000"},
                       {many_keys + ")", "limit of 1000000"},
                   });
}

}  // namespace sql_test
