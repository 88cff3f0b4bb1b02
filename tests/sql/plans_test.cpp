// Shared sorts, top_n and options change how a query runs, and never its answer.
#include <mullion/sql/prepared.hpp>

#include "sql/tied_rows.hpp"

#include <array>
#include <atomic>

namespace sql_test {

inline std::size_t count_sorts(const std::string& explanation) {
    std::size_t count = 0;
    while (explanation.find(fmt::format("sort {}:", count + 1)) != std::string::npos) ++count;
    return count;
}

TEST_CASE("explain shows each sort, its functions and their algorithms") {
    CHECK(ml::explain(sales(),
                      "rank() over w r, sum(amount) over (w rows 2 preceding), max(id) over (partition by store), "
                      "median(id) over (order by id desc nulls first rows id preceding) "
                      "window w as (partition by store order by day) qualify r > 1") ==
          "sort 1: partition by store order by day\n"
          "  rank() over w: peer groups\n"
          "  sum(amount) over (w rows 2 preceding): two stacks\n"
          "sort 2: order by id desc nulls first\n"
          "  median(id) over (order by id desc nulls first rows id preceding): wavelet matrix\n"
          "grouping: partition by store\n"
          "  max(id) over (partition by store): one pass\n"
          "qualify: r > 1\n");
    CHECK(ml::explain(sales(), "lag(id) over (partition by id order by input_order)").starts_with("one pass"));
    CHECK(ml::explain(sales(), "id / (id - id)") == "no window\n");
    CHECK_THROWS_AS(ml::explain(sales(), "ewma(id, 0.5) over ()"), ml::Error);
}

TEST_CASE("a call shares a longer sort only where its answer cannot change") {
    const auto [call, sorts] = GENERATE(table<std::string, std::size_t>({
        {"lag(b) over (partition by h, g order by a asc nulls first, b)", 1},
        {"rank() over (partition by g, h order by a)", 1},
        {"cume_dist() over (partition by g, h order by a)", 1},
        {"session_number(1) over (partition by g, h order by a)", 1},
        {"sum(b) over (partition by g, h order by a range 2 preceding exclude ties)", 1},
        {"max(x) over (partition by g, h order by a groups 1 preceding exclude current row)", 1},
        {"sum(distinct x) over (partition by g, h order by a)", 1},
        {"median(b) over (partition by g, h)", 1},
        {"row_number() over (partition by g, h order by a)", 2},
        {"last(b) over (partition by g, h order by a)", 2},
        {"max_by(b, c) over (partition by g, h order by a)", 2},
        {"sum(b) over (partition by g, h order by a rows 2 preceding)", 2},
        {"sum(x) over (partition by g, h order by a)", 2},
        {"rank() over (partition by g, h order by a desc)", 2},
        {"rank() over (partition by g, h order by a nulls last)", 2},
        {"rank() over (partition by g order by a)", 2},
    }));
    const ForcedTuning scope{GENERATE(ml::detail::Tuning{}, tiny_blocks)};
    const ml::Table rows = tied_rows(300);
    const std::string longer = "dense_rank() over (partition by g, h order by a, b)";
    INFO(call);
    CHECK(count_sorts(ml::explain(rows, call + ", " + longer)) == sorts);
    CHECK(answer(rows, call + ", " + longer) == answer(rows, call) + " | " + answer(rows, longer));
}

TEST_CASE("QUALIFY uses top_n where it can, and keeps the input order") {
    const std::string ranking = GENERATE("row_number()", "rank()", "dense_rank()");
    const auto [condition, by_top_n] = GENERATE(table<std::string, bool>({
        {"r <= 3", true},
        {"r < 3", true},
        {"r < 1", true},
        {"r = 1", true},
        {"r = 2", true},
        {"2 >= r", true},
        {"r <= 9999999999", true},
        {"r between 2 and 4", true},
        {"c > 1 and r <= 9 and rank() over w < 5", true},
        {"r >= 3", false},
        {"r <= 3 or c = 1", false},
        {"not r <= 3", false},
        {"r <= c", false},
        {"r <= 3 and sum(c) over w > 3", false},
        {"r <= 3 and rank() over (order by t) > 3", false},
    }));
    const ml::Table rows = tied_rows(500);
    const std::string query = "t, " + ranking + " over w as r window w as (partition by g order by b desc) qualify ";
    const std::string hidden = query + "(" + condition + ") is true";
    INFO(query << condition);
    CHECK(ml::explain(rows, query + condition).starts_with("top_n") == by_top_n);
    CHECK_FALSE(ml::explain(rows, hidden).starts_with("top_n"));
    CHECK(answer(rows, query + condition) == answer(rows, hidden));
}

TEST_CASE("a rank that only QUALIFY uses is never computed") {
    const auto query = "id qualify row_number() over (partition by store order by day desc) = 1";
    CHECK(answer(sales(), query) == "4 6");
    CHECK(count_sorts(ml::explain(sales(), query)) == 0);
}

TEST_CASE("explain shows what a statement reads, computes, sorts and picks") {
    CHECK(ml::explain(sales(), R"(
        with gaps as (select *, day - lag(day) over w as gap, max(id) over () as unread from sales where id > 0
                      window w as (partition by store order by day)),
        runs as (select *, count_if(gap > 7) over (partition by store order by day) as run from gaps)
        select store, count(*) + 1 from runs group by store, run having count(*) > 1 order by 2 desc limit 3 offset 1)") ==
          "read: id, store, day (1 more untouched)\n"
          "where: id > 0\n"
          "sort 1: partition by store order by day\n"
          "  lag(day) over w: row lookup\n"
          "  gap > 7: each row alone\n"
          "  count_if(gap > 7) over (partition by store order by day): running prefix\n"
          "grouping: partition by store, count_if(gap > 7) over (partition by store order by day)\n"
          "  count(*): one pass\n"
          "group by: one row for each partition\n"
          "having: count(*) > 1\n"
          "compute in batches: count(*) + 1\n"
          "top_n: order by count(*) + 1 desc\n"
          "  skips 1\n"
          "  keeps 3\n");
}

TEST_CASE("a filter on a ranking in an outer select uses top_n where that changes nothing") {
    const auto [outer, by_top_n] = GENERATE(table<std::string, bool>({
        {"t, r from s where r = 1", true},
        {"t, total from s where r <= 2 and total > 0", true},
        {"t, sum(c) over (order by t) from (* from s where c > 1) where r < 4", true},
        {"t, other from s where r <= 2", true},
        {"g, count(*) from s where r <= 5 group by g", true},
        {"t, input_order from s where r <= 2", true},
        {"t, input_order from (* from s where c > 1) where r <= 2", false},
        {"t, n from (*, count(*) over () as n from s where c > 1) where r <= 2", false},
        {"t from (* from s limit 90) where r <= 2", false},
        {"t, n from (*, sum(r) over () as n from s) where r <= 2", false},
        {"t, previous from s where r <= 2", false},
        {"r, count(*) from s group by r having r <= 2", true},
    }));
    const auto query = [&](std::string_view ranking) {
        return fmt::format(
            "with s as (*, {} as r, sum(c) over (partition by g) as total, rank() over (order by a) as other, lag(c) "
            "over w as previous window w as (partition by g order by b desc)) {}",
            ranking, outer);
    };
    const ml::Table rows = tied_rows(500);
    INFO(outer);
    const auto uses_top_n = [&](const std::string& text) {
        return ml::explain(rows, text).find("top_n") != std::string::npos;
    };
    CHECK(uses_top_n(query("rank() over w")) == by_top_n);
    CHECK_FALSE(uses_top_n(query("rank() over w + 0")));
    CHECK(answer(rows, query("rank() over w")) == answer(rows, query("rank() over w + 0")));
}

TEST_CASE("a condition on partition keys runs before the sort where that changes nothing") {
    const auto [inner, condition, early] = GENERATE(table<std::string, std::string, bool>({
        {"*, rank() over (partition by g order by b) as r", "g = 1", true},
        {"*, rank() over (partition by g order by b) as r", "r < 3 and g in (0, 2) and c > 0", true},
        {"*, rank() over (partition by g order by b) as r", "g is null", true},
        {"*, rank() over (partition by g order by b) as r", "r + g > r and 2 / g > 1", true},
        {"*, rank() over (partition by g order by b) as r, input_order as n", "g = 1", true},
        {"*, sum(b) over (partition by h, g) + lag(b) over (partition by g order by t) as r", "g = 1", true},
        {"*, count(*) over (partition by a % 2) as r", "a % 2 = 1", true},
        {"*, count(*) over (partition by x) as r", "x > 0", true},
        {"g, h, sum(sum(b)) over (partition by g) as r group by g, h", "g = 1", true},
        {"g, h, sum(b) as r group by g, h having r > 9", "h = 1 and r > 0", true},
        {"distinct g, count(*) over () as r", "g = 1", true},
        {"*, rank() over (order by b) as r order by a", "r > c", true},
        {"*, rank() over (partition by g order by b) as r", "g = 1 or r = 1", false},
        {"*, rank() over (partition by g order by b) as r", "g = h", false},
        {"*, sum(b) over (partition by h, g) + lag(b) over (partition by g order by t) as r", "h = 1", false},
        {"*, count(*) over (partition by a % 2) as r", "a = 1", false},
        {"*, count(*) over (partition by x) as r", "cast(x as string) like '-%'", false},
        {"*, count(*) over (partition by g) as r order by b limit 50", "g = 1", false},
        {"*, input_order as n from (*, count(*) over (partition by g) as r where c > 0 qualify r > 0)", "g = 1", false},
        {"max(g) as g", "g = 1", false},
    }));
    const ml::Table rows = tied_rows(300);
    const std::string whole = "* from (" + inner + ") where " + condition;
    INFO(whole);
    CHECK((ml::explain(rows, whole).find("early filter: ") != std::string::npos) == early);
    CHECK(answer(rows, whole) == answer(ml::select(rows, inner), "* where " + condition));
}

TEST_CASE("a filter that runs early spares the other partitions, and hides no failure") {
    const std::vector<std::int64_t> numbers(300, 1);
    std::size_t reads = 0;
    const auto counted = ml::field(numbers, [&](std::int64_t x) { return x + 0 * static_cast<std::int64_t>(++reads); });
    const ml::Table rows = tied_rows(numbers.size()).add("watched", counted);
    const std::size_t kept =
        ml::select(rows, "sum(watched) over (partition by g order by b) qualify g = 1").row_count();
    CHECK(reads == kept);
    check_refusals(rows, Code::invalid_argument,
                   {{"rank() over (partition by g order by b) qualify 2 / g > 1", "by zero"}});
}

TEST_CASE("a filter stops once a limit has its rows", "[threads]") {
    const ForcedTuning scope{tiny_blocks};
    const ml::Options options{.threads = GENERATE(1, 3)};
    const std::vector<std::int64_t> numbers(2000, 1);
    std::atomic<std::int64_t> reads = 0;
    const ml::Table rows =
        tied_rows(numbers.size()).add("one", ml::field(numbers, [&](std::int64_t x) { return x + 0 * ++reads; }));
    CHECK(answer(rows, "t where t % 10 = one limit 3 offset 2", options) == "21 31 41");
    CHECK(reads < 100);
    CHECK(answer(rows, "t from (* from (* where t % 900 = 0) limit 9) limit 2 offset 1", options) == "900 1800");
    CHECK(answer(rows, "t where t < 0 limit 2", options).empty());
    CHECK(answer(rows, "t where 1 / t > 0 limit 0", options).empty());
    CHECK(answer(rows, "t where 1 / (3 - t) > 0 limit 3", options) == "0 1 2");
    CHECK(answer(rows, "count(*) over () where t % 2 = 0 limit 1", options) == "1000");
    CHECK(answer(rows, "t where t % 2 = 0 order by t desc limit 1", options) == "1998");
    check_refusals(rows, Code::invalid_argument, {{"t where 1 / (3 - t) > 0 limit 4", "at row 3"}});
}

TEST_CASE("what skips a sort gives what the sort does") {
    const std::string query = GENERATE(
        "t order by s limit 7", "t order by s desc limit 7", "t order by s nulls last, t desc limit 7",
        "t order by s desc nulls first, b limit 70", "t order by a desc, s limit 7", "t order by t desc limit 7",
        "t qualify rank() over (partition by g order by s desc) <= 2",
        "t qualify dense_rank() over (partition by h order by s, a) <= 3",
        "t qualify row_number() over (partition by s order by b, s) = 1",
        "count(distinct b), count(distinct s), count(distinct x), count(distinct t), count(distinct t * t * t * x)",
        "count(distinct s) filter (where a > 2), count(distinct d) group by g, h",
        "count(distinct b) over (partition by g order by t rows between unbounded preceding and unbounded following)",
        "count(distinct b) where t < 0");
    const ml::Table rows = ml::select(tied_rows(1500), "*, 'name ' || b as s, cast(b - 20 as decimal(9, 2)) as d");
    INFO(query);
    const std::string quick = answer(rows, query);
    const ForcedTuning scope{{.shortcuts = false}};
    CHECK(quick == answer(rows, query));
}

TEST_CASE("extremes of decimals and by texts are those that a sort puts at its ends") {
    const std::string key =
        GENERATE("'name ' || b", "cast(b - 20 as decimal(9, 2))", "cast(b - 20 as decimal(38, 30))");
    const std::string window = GENERATE("", "over (partition by g)", "over (order by t rows 5 preceding)");
    const ml::Table rows = ml::select(tied_rows(200), "*, " + key + " as k");
    const std::string over = " filter (where k is not null) " + window;
    CHECK(answer(rows, fmt::format("min(k){0}, max(k){0}, min_by(t, k){0}, max_by(t, k){0}", over)) ==
          answer(rows, fmt::format("first(k order by k){0}, last(k order by k){0}, "
                                   "first(t order by k, t desc){0}, last(t order by k, t){0}",
                                   over)));
}

TEST_CASE("many aggregates of one GROUP BY give what each gives alone") {
    const std::string tail = GENERATE("group by g", "group by t % 150", "", "where t < 0", "where t < 0 group by g");
    const ml::Table rows = tied_rows(300);
    std::string all = "count(*)";
    std::string each = answer(rows, all + " " + tail);
    for (int i = 0; i < 24; ++i) {
        const std::string call = fmt::format("{}(b * {} + a)", i % 11 == 5 ? "median" : "sum", i);
        all += ", " + call;
        each += " | " + answer(rows, fmt::format("{} {}", call, tail));
    }
    CHECK(answer(rows, all + " " + tail) == each);
    CHECK(count_sorts(ml::explain(rows, all + " " + tail)) == 1);
}

TEST_CASE("lists that are only counted, and texts that rows share, give what the whole columns do") {
    const auto [call, outer] = GENERATE(table<std::string, std::string>({
        {"collect_set(b) over (partition by g order by t)", "size(r), r is null"},
        {"collect_set(b) filter (where a > 1) over (partition by g)", "size(r) where c = 1"},
        {"collect_list(b order by a) over (order by a groups 1 preceding exclude ties)", "size(r)"},
        {"collect_list(distinct c) over (order by t rows 3 preceding)", "size(r), size(lag(r) over (order by t))"},
        {"string_agg(b, '--') over (partition by g)", "distinct g, r"},
        {"string_agg(distinct c) over (partition by a)", "distinct r order by r desc"},
        {"string_agg(b order by t desc) filter (where g = 1) over (partition by g, h)", "distinct a, h || upper(r)"},
        {"listagg(c) over (partition by a)", "r, count(*) group by r"},
    }));
    const ml::Table rows = tied_rows(200);
    const std::string inner = "*, " + call + " as r";
    const std::size_t clause =
        std::min({outer.find(" where"), outer.find(" order by r"), outer.find(" group"), outer.size()});
    INFO(inner << outer);
    CHECK(answer(rows, outer.substr(0, clause) + " from (" + inner + ")" + outer.substr(clause)) ==
          answer(ml::select(rows, inner), outer));
    CHECK(answer(rows, "distinct g, string_agg(b, '--') over (partition by g)") ==
          answer(rows, "g, string_agg(b, '--') group by g"));
}

TEST_CASE("nested calls on one sort give what separate selects do") {
    const ForcedTuning scope{GENERATE(ml::detail::Tuning{}, tiny_blocks)};
    const ml::Table rows = tied_rows(300);
    const std::string windows = " window w as (partition by g order by a, b), v as (partition by g order by a)";
    const std::string nested = "sum(lag(c) over w + rank() over v) over w, max(count(c) over w) over v" + windows;
    const ml::Table inner = ml::select(rows, "*, lag(c) over w + rank() over v as p, count(c) over w as q" + windows);
    CHECK(count_sorts(ml::explain(rows, nested)) == 1);
    CHECK(answer(rows, nested) == answer(inner, "sum(p) over w, max(q) over v" + windows));
}

TEST_CASE("a column that nothing reads is not touched, and one passed on only in the rows that are left") {
    const std::vector<std::int64_t> numbers(1000, 1);
    std::size_t reads = 0;
    const auto counted = ml::field(numbers, [&](std::int64_t x) { return x + 0 * static_cast<std::int64_t>(++reads); });
    const ml::Table rows = tied_rows(numbers.size()).add("watched", counted);
    const std::string source =
        " from (*, sum(watched) over () s, rank() over (order by b, t) r where a > 1) where r < 4";
    CHECK(ml::select(rows, "t" + source).row_count() == 3);
    CHECK(reads == 0);
    CHECK(ml::select(rows, "watched" + source).row_count() == 3);
    CHECK(reads == 3);
}

TEST_CASE("a statement runs partition by partition only if its answer cannot differ") {
    const std::array<std::size_t, 1> by_store{1};
    const auto prepared = [&](std::string_view text) {
        return ml::detail::sql::prepare_for_partitions(sales(), by_store, text, {});
    };
    for (const std::string_view text : {
             "id + 1 where amount > 5",
             "lag(id) over (partition by day, store order by input_order)",
             "s, max(r) from (store as s, rank() over (partition by s order by day) r) where r < 3 group by s",
             "distinct amount, store",
         }) {
        INFO(text);
        const auto whole = prepared(text);
        const auto on = [&](std::string_view part) {
            return column_text(run_prepared(*whole, ml::select(sales(), part), 0, {}), 0);
        };
        CHECK(on("* where store = 'a'") + " " + on("* where store = 'b'") ==
              column_text(ml::select(ml::select(sales(), "* order by store"), text), 0));
    }
    for (const auto& [text, cause] : std::initializer_list<Example>{
             {"rank() over (order by store)", "add \"store\" to its PARTITION BY"},
             {"count(*) over (partition by store) from (day as store)", "PARTITION BY"},
             {"count(*) group by day", "GROUP BY could depend on rows of two partitions"},
             {"count(*)", "an aggregate with no GROUP BY"},
             {"distinct day", "DISTINCT"},
             {"id order by store", "ORDER BY"},
             {"id from (id limit 3)", "LIMIT"},
             {"id where input_order < 3", "input_order"},
             {"min(input_order) group by store", "input_order"},
             {"rank() over (partition by store order by input_order % 2)", "input_order"},
         }) {
        INFO(text);
        CHECK_THROWS_WITH(prepared(text), ContainsSubstring(std::string{cause}));
    }
}

TEST_CASE("threads and an executor give the same answer", "[threads]") {
    const ForcedTuning scope{tiny_blocks};
    const ml::Table rows = tied_rows(400);
    const std::string query =
        GENERATE("x * 3 > b or a is null", "sum(x) over (order by a, b), rank() over (order by a)",
                 "t qualify rank() over (partition by g order by x) < 4");
    std::atomic<int> jobs = 0;
    const ml::Executor at_once = [&](const std::function<void()>& job) {
        ++jobs;
        job();
    };
    CHECK(answer(rows, query, {.threads = 3}) == answer(rows, query));
    CHECK(answer(rows, query, {.threads = 3, .executor = at_once}) == answer(rows, query));
    CHECK(jobs > 0);
    CHECK_THROWS_AS(ml::select(rows, "a", {.threads = -1}), ml::Error);
}

}  // namespace sql_test
