// What the stored cases cannot show of CASE, casts and scalar functions: types, errors, names, and cost at size.
#include "oracle/counting_resource.hpp"
#include "sql/support.hpp"

#include <cstdint>
#include <numeric>
#include <random>
#include <string>
#include <vector>

namespace sql_test {
namespace {

ml::Table prices() {
    ml::Table table = ml::Table{}.add("n", column<std::int32_t>({1, 2, 3}));
    add_column(table, "p", decimals(10, 2, {"10", "30", nullptr}));
    add_column(table, "q", decimals(12, 8, {"1", "2", "3"}));
    add_column(table, "w", decimals(38, 18, {"1", "2", "3"}));
    return table;
}

/// LIKE by its definition, on pieces that are each one character.
bool is_like(const std::vector<std::string>& text, const std::vector<std::string>& pattern) {
    std::vector<bool> reached(text.size() + 1);
    reached[0] = true;
    for (const std::string& piece : pattern) {
        std::vector<bool> next(text.size() + 1);
        for (std::size_t i = 0; i <= text.size(); ++i) {
            next[i] = piece == "%" ? reached[i] || (i > 0 && next[i - 1])
                                   : i > 0 && reached[i - 1] && (piece == "_" || piece == text[i - 1]);
        }
        reached = next;
    }
    return reached.back();
}

}  // namespace

TEST_CASE("a huge exponent is weighed against the digits before it") {
    const std::string zeros = repeat("0", 12'000);
    check_answers(prices(), {
                                {"'25" + zeros + "e-12001'::double * n", "2.5 5 7.5"},
                                {"'0." + zeros + "25e12001'::decimal(3, 1) * n", "2.5 5.0 7.5"},
                                {"n + 25" + zeros + "e-12001", "3.5 4.5 5.5"},
                                {"'1" + zeros + "e-99999999999999999999'::double * n", "0 0 0"},
                            });
}

TEST_CASE("decimals are exact, with Spark's result types") {
    check_answers(prices(),
                  {
                      {"n qualify p - lag(p) over (order by n) >= 0.20", "2"},
                      {"p * 1.10, p * -(0.5), p + 1e0", "0.1100 0.3300 null | -0.050 -0.150 null | 1.1 1.3 null"},
                      {"sum(q) over (order by n) - q", "0.00000000 0.00000001 0.00000003"},
                      {"q * w", "0.0000000000000 0.0000000000000 0.0000000000000"},
                  });
    CHECK(types(prices(), "p + q, p * q, p % q, p * n, p * 100, -p, w * w, w + w") ==
          "decimal(17, 8) | decimal(23, 10) | decimal(12, 8) | decimal(21, 2) | decimal(14, 2) | decimal(10, 2) | "
          "decimal(38, 6) | decimal(38, 17)");
    CHECK(types(prices(),
                "round(p, 1), floor(p), coalesce(p, 0), if(n > 1, p, q), p * cast(n as smallint), p / 2, 0.1 + 0.2") ==
          "decimal(10, 1) | decimal(9, 0) | decimal(12, 2) | decimal(16, 8) | decimal(16, 2) | decimal(14, 6) | "
          "decimal(2, 1)");
}

TEST_CASE("a decimal is cast to the nearest double, and compared exactly with a literal") {
    ml::Table table;
    add_column(table, "w",
               decimals(38, 18, {"1234567890123000000000000", "4350000000000000000", "4350000000000000001"}));
    check_answers(table, {{"w::double in (1234567.890123, 4.35), w = 435e-2", "true true true | false true false"}});
}

TEST_CASE("scalar functions keep integers wide and times in their zone") {
    CHECK(
        types(sales(),
              "cast(id as tinyint), year(day), id::real, floor(id / 2), date_trunc('month', day), trunc(day, 'mm')") ==
        "int64 | int64 | float32 | int64 | timestamp[us] | date");
    CHECK(
        types(sales(), "day::timestamp, day::timestamptz, day::timestamp(3) with time zone, if(id > 1, null, null)") ==
        "timestamp[us] | timestamp[us, UTC] | timestamp[us, UTC] | null");
    check_answers(
        one_row(),
        {
            {"cast(2147483647 as int) + one, date_add(date '2024-01-01', 31L * one)", "2147483648 | 2024-02-01"},
            {"extract(epoch from timestamp '1970-01-02 00:00:00.5'), extract(epoch from interval 2 days)",
             "86400.5 | 172800"},
            {"hour(time '12:30'), cast('1 day' as interval), lower('ÀB'), 'É' ilike 'é'", "12 | 86400s | àb | true"},
            {"lag(null, 1, 7) over ()", "7"},
            {"cast('2024-01-01 00:00:00.1234567' as timestamp)::text", "2024-01-01 00:00:00.123456"},
            {"if(one = 1, 18446744073709551615, 0), coalesce(null, 0, 18446744073709551615)",
             "18446744073709551615 | 0"},
        });
}

TEST_CASE("functions of the same operands stay apart") {
    std::vector<std::string> all{"abs(x)",
                                 "sqrt(x)",
                                 "exp(x)",
                                 "sign(x)",
                                 "ln(x)",
                                 "log2(x)",
                                 "log10(x)",
                                 "round(x)",
                                 "round(x, 1)",
                                 "-x",
                                 "floor(x)",
                                 "ceil(x)",
                                 "x::int",
                                 "x::tinyint",
                                 "floor(x, 1)",
                                 "ceil(x, 1)",
                                 "x / x",
                                 "x % x",
                                 "log(x, x)",
                                 "lower(s)",
                                 "upper(s)",
                                 "trim(s)",
                                 "trim(leading from s)",
                                 "trim(trailing from s)",
                                 "s like s",
                                 "length(s)",
                                 "year(t)",
                                 "month(t)",
                                 "hour(t)",
                                 "minute(t)",
                                 "second(t)",
                                 "unix_timestamp(t)",
                                 "t::bigint",
                                 "last_day(t)",
                                 "t + interval 1 hour",
                                 "t + interval 2 hours",
                                 "t - interval 1 hour",
                                 "t + interval 1 month",
                                 "x in (1, 2, 3, 4, 5, 6, 7, 8, 9)",
                                 "x in (1, 2, 3, 4, 5, 6, 7, 8, 2.75)"};
    for (const char* unit : {"year", "month", "week", "day", "hour", "minute"}) {
        all.push_back(
            fmt::format("date_trunc('{0}', t), timestampdiff({0}, date '2020-01-01', t), date_add({0}, 1, t)", unit));
    }
    const auto table = ml::Table{}
                           .add("x", doubles({2.75}))
                           .add("s", texts({" aB "}))
                           .add("t", column<Microseconds>({time_of("2024-03-14T15:09:26")}));
    std::string query;
    std::string apart;
    for (const std::string& item : all) {
        query += (query.empty() ? "" : ", ") + item;
        apart += (apart.empty() ? "" : " | ") + answer(table, item);
    }
    CHECK(answer(table, query) == apart);
}

TEST_CASE("an error in a branch that is not taken is no error") {
    const auto table = ml::Table{}.add("x", ints({6, null, 0})).add("s", texts({"1", "a", "2"}));
    check_answers(table, {
                             {"case when x > 9 then 1 / 0 else 2 end, if(true, 1, 1 / 0)", "2 2 2 | 1 1 1"},
                             {"case when x = 0 then -1 when 6 / x = 1 then s::int end", "1 null -1"},
                             {"coalesce(x, 7, cast('a' as int)), nanvl(x, 1 / 0)", "6 7 0 | 6 null 0"},
                             {"if(x > 9, 'never'::date, null), try_cast(s as int), try_divide(6, x)",
                              "null null null | 1 null 2 | 1 null null"},
                         });
    check_refusals(table, Code::invalid_argument,
                   {
                       {"case when x > 0 then 1 else 1 / 0 end", "division by zero in 1 / 0 at row 1"},
                       {"case when 6 / x > 0 then 1 else 2 end", "at row 2"},
                       {"try_cast(6 / x as int)", "division by zero"},
                       {"greatest(9, 6 / x)", "at row 2"},
                       {"1 + cast(s as int)",
                        "column 5: text that is no int64 (TRY_CAST would give null) in cast(s as int) at row 1"},
                       {"date_trunc(s, date '2024-01-01')", "an unknown unit"},
                   });
}

TEST_CASE("a bad scalar expression is refused with its cause") {
    check_refusals(sales(), Code::syntax,
                   {
                       {"case when true then 1", "expected WHEN, ELSE or END"},
                       {"case id then 1 end", "expected WHEN"},
                       {"cast(id)", "expected AS"},
                       {"id::", "expected a type"},
                       {"trim(leading store)", "expected FROM"},
                   });
    check_refusals(
        sales(), Code::type_mismatch,
        {
            {"case when id then 1 end", "CASE expects a condition, but found id (int64)"},
            {"coalesce(id, day)", "coalesce expects values of one kind, but found id (int64) and day (date)"},
            {"year(id)", "year expects a date or a timestamp"},
            {"day::int", "can be cast to int32"},
            {"round(1.5, id)", "a constant number of places"},
            {"store like 'a' escape 'ab'", "one constant character"},
            {"size(store)", "a list"},
            {"id = 'one'", "compared"},
        });
    check_refusals(sales(), Code::invalid_argument,
                   {
                       {"abs(id, 1)", "abs expects 1 argument, but found 2"},
                       {"greatest(id)", "2 or more arguments"},
                       {"abs(distinct id)", "is a scalar function"},
                       {"abs(id) over ()", "is a scalar function"},
                       {"date_trunc('fortnight', day)", "does not take the unit \"fortnight\""},
                       {"trunc(day, 'hour')", "expected year, quarter, month or week"},
                       {"id::decimal(39, 2)", "a precision from 1 to 38"},
                   });
    check_refusals(sales(), Code::overflow,
                   {{"floor(id * 1e19)", "overflows int64 at row 0"},
                    {"(id * 100)::tinyint", "overflows int8 at row 1"},
                    {"1e39F", "overflows a float"}});
    check_refusals(sales(), Code::unsupported,
                   {
                       {"id::uuid", "there is no cast to \"uuid\""},
                       {"to_date(store, 'yyyy')", "Dialect::define"},
                       {"id in (select 1)", "a subquery inside an expression"},
                       {"exists (select 1)", "a subquery inside an expression"},
                   });
    check_refusals(sales(), Code::unknown_name,
                   {{"yaer(day)", "did you mean \"year\"?"},
                    {"coalese(id, 0)", "did you mean \"coalesce\"?"},
                    {"len(store)", "write length(s)"},
                    {"regexp_extract(store, 'a')", "Dialect::define"}});
}

TEST_CASE("the words of expressions are not reserved") {
    ml::Table table;
    for (const char* name : {"case", "end", "when", "like", "div", "cast", "year", "both", "r"})
        table.add(name, ints({4}));
    check_answers(
        table,
        {
            {"case, end + 1, like, div div div, cast, year, trim(both), r", "4 | 5 | 4 | 1 | 4 | 4 | 4 | 4"},
            {"case when when = 4 then end else 0 end end", "4"},
            {"year div, year like, year escape, year end", "4 | 4 | 4 | 4"},
            {"year div limit 1", "4"},
            {"date '2024-01-05' + interval 1 day - 1 d, timestampdiff(year, date '2020-01-01', date '2023-01-01')",
             "2024-01-05 | 3"},
        });
}

TEST_CASE("the limit on nesting covers CASE, casts and calls, and flat lists cost their length") {
    for (const char* opening :
         {"case when true then ", "case ", "cast(", "abs(", "trim(", "substring(", "extract(day from ", "1 in ("}) {
        check_refusals(one_row(), Code::limit_exceeded, {{repeat(opening, 5000) + "1", "limit of 100"}});
    }
    CHECK(answer(one_row(), "case one" + repeat(" when 0 then 0", 2000) + " else 7 end") == "7");
    CHECK(answer(one_row(), "one" + repeat("::text::int", 1000)) == "1");
    CHECK(answer(one_row(), "length(one" + repeat(" || 'ab'", 3000) + ")") == "6001");
    std::string doubling = "'a' as a0";
    for (int i = 0; i < 60; ++i) doubling += fmt::format(", a{0} || a{0} as a{1}", i, i + 1);
    CHECK_NOTHROW(ml::explain(one_row(), doubling));
    CHECK(answer(one_row(), "greatest(one" + repeat(", one", 1000) + ")") == "1");
}

TEST_CASE("a long expression takes no column for each operator") {
    std::vector<std::int64_t> y(20'000);
    std::iota(y.begin(), y.end(), 0);
    std::string query = "sum(y) over ()";
    for (int i = 0; i < 200; ++i) query += fmt::format(" + y * {}", i);
    oracle::CountingResource memory;
    const ml::Table result = ml::select(ml::Table{}.add("y", y), query, {.memory = &memory});
    CHECK(result.column<std::int64_t>(0)[3] == 19'999 * 10'000 + 3 * 199 * 100);
    CHECK(memory.peak < 6 * y.size() * sizeof(y[0]));
}

TEST_CASE("IN finds each of thousands of constants") {
    std::vector<std::int64_t> x(10'000);
    std::iota(x.begin(), x.end(), 0);
    std::string numbers = "-1";
    std::string words = "''";
    for (int i = 0; i < 3000; ++i) {
        numbers += fmt::format(", {}{}", 3 * i, i % 2 == 0 ? "" : ".0");
        words += fmt::format(", '{}'", 3 * i);
    }
    const std::string query =
        fmt::format("select count(*) from t where (x in ({})) = wanted and (x::text in ({})) = wanted", numbers, words);
    std::vector<bool> wanted;
    wanted.reserve(x.size());
    for (const std::int64_t value : x) wanted.push_back(value % 3 == 0 && value < 9000);
    CHECK(answer(ml::Table{}.add("x", x).add("wanted", wanted), query) == "10000");
}

TEST_CASE("expressions agree across batches and threads", "[threads]") {
    std::vector<std::optional<std::int64_t>> x;
    std::vector<std::optional<std::string>> expected;
    for (std::int64_t i = 0; i < 2100; ++i) {
        x.push_back(i % 700 == 13 ? null : std::optional{i});
        expected.push_back(!x.back() ? null
                                     : std::optional{i % 3 == 0 ? "none" : fmt::format("<{}>", 600 / (i % 3) + i)});
    }
    const auto table = ml::Table{}.add("x", ints(x));
    const ForcedTuning scope{{.thread_rows = GENERATE(std::size_t{1}, std::size_t{900})}};
    const ml::Table result =
        ml::select(table, "if(x % 3 = 0, 'none', concat('<', 600 div (x % 3) + x, '>'))", {.threads = 3});
    CHECK(std::ranges::equal(result.column<std::string>(0), expected));
    CHECK_THROWS_WITH(ml::select(table, "1 / (x % 1000 - 999)", {.threads = 3}), ContainsSubstring("at row 999"));
}

TEST_CASE("LIKE agrees with its definition, on short and on long pieces") {
    std::mt19937 random{7};
    const std::vector<std::string> letters{"a", "a", "a", "a", "a", "b", "é", "語"};
    std::vector<std::string> text_column;
    std::vector<std::string> pattern_column;
    std::vector<bool> expected;
    for (std::size_t round = 0; round < 1200; ++round) {
        const std::size_t rarity = round % 2 == 0 ? 4 : 90;
        std::vector<std::string> text(random() % (2 * rarity));
        for (std::string& letter : text) letter = letters[random() % letters.size()];
        std::vector<std::string> pattern;
        for (std::size_t i = 0; i <= text.size(); ++i) {
            if (random() % (i == 0 || i == text.size() ? 2 : rarity) == 0) {
                pattern.emplace_back("%");
                i += random() % 3;
            }
            if (i >= text.size()) break;
            const bool wild = round % 4 < 2 && random() % 4 == 0;
            pattern.push_back(wild ? "_" : random() % rarity == 0 ? letters[random() % letters.size()] : text[i]);
        }
        text_column.push_back(std::accumulate(text.begin(), text.end(), std::string{}));
        pattern_column.push_back(std::accumulate(pattern.begin(), pattern.end(), std::string{}));
        expected.push_back(is_like(text, pattern));
    }
    const auto table = ml::Table{}.add("s", text_column).add("p", pattern_column).add("expected", expected);
    CHECK(answer(table, "select s, p from t where (s like p) <> expected") == " | ");
    CHECK(std::ranges::count(expected, true) > 300);
    CHECK(std::ranges::count(expected, false) > 100);
}

TEST_CASE("LIKE does not backtrack") {
    const auto table = ml::Table{}.add("s", texts({std::string(100'000, 'a')}));
    for (const std::string& pattern :
         {repeat("%a", 20'000) + "%b%", "%" + repeat("a", 50'000) + "b%", "%" + repeat("a_", 500) + "b%"}) {
        CHECK(answer(table, fmt::format("s like '{0}', s || 'b' like '{0}'", pattern)) == "false | true");
    }
}

}  // namespace sql_test
