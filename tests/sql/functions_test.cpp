// What the stored cases leave out: aliases, the rarer functions, and types other than theirs.
#include "sql/support.hpp"

namespace sql_test {

TEST_CASE("an alias gives the answer of its function") {
    const auto [alias, function] = GENERATE(table<std::string, std::string>({
        {"first(amount)", "first_value(amount)"},
        {"last(amount, false)", "last_value(amount) respect nulls"},
        {"any_value(amount)", "first_value(amount ignore nulls)"},
        {"mean(amount)", "avg(all amount)"},
        {"stddev(amount)", "stddev_samp(amount)"},
        {"variance(amount)", "var_samp(amount)"},
        {"percentile(amount, 0.25)", "quantile_cont(amount, 1 / 4)"},
        {"percentile_cont(0.25) within group (order by amount)", "quantile_cont(amount, 0.25)"},
        {"percentile_cont(0.25) within group (order by amount desc)", "quantile_cont(amount, 0.75)"},
        {"percentile_disc(0.5) within group (order by store)", "quantile(store, 0.5)"},
        {"mode() within group (order by amount)", "mode(amount)"},
        {"arg_max(store, amount)", "max_by(store, amount)"},
        {"argmin(store, amount)", "min_by(store, amount)"},
        {"every(id > 1)", "min(id > 1)"},
        {"some(id > 4)", "bool_or(id > 4)"},
        {"sum(id > 2)", "countif(id > 2)"},
        {"count()", "count(1)"},
    }));
    const std::string window = " over (order by id rows between 1 preceding and 2 following)";
    INFO(alias);
    CHECK(answer(sales(), alias + window) == answer(sales(), function + window));
}

TEST_CASE("the rarer aggregates") {
    const auto rows =
        ml::Table{}.add("x", ints({1, 2, 2, 4})).add("y", doubles({3, 5, 5, 9})).add("s", texts({"b", null, "a", "b"}));
    const auto [call, expected] = GENERATE(table<std::string, std::string>({
        {"product(x)", "16"},
        {"weighted_avg(y, x)", "6.55555556"},
        {"corr(y, x)", "1"},
        {"regr_intercept(y, x)", "1"},
        {"mode(y)", "5"},
        {"mode(s)", "b"},
        {"mode(distinct s)", "a"},
        {"mode() within group (order by x % 4 % 3 = 2 desc)", "true"},
        {"percentile_disc(0.25) within group (order by y desc)", "9"},
        {"percentile_disc(0.26) within group (order by y desc)", "5"},
        {"min_by(s, -y)", "b"},
        {"max_by(x, s)", "4"},
        {"min_by(x, s)", "2"},
        {"max_by(s, x = 2 and s is null)", "null"},
        {"avg(distinct x)", "2.33333333"},
        {"sum(distinct y)", "17"},
        {"product(distinct x)", "8"},
        {"var_samp(distinct x)", "2.33333333"},
        {"kurtosis(distinct x)", "-1.5"},
        {"median(distinct x * x * x) filter (where x > 1)", "36"},
        {"max(distinct x)", "4"},
        {"first_value(s) filter (where x > 1)", "null"},
        {"first_value(s ignore nulls) filter (where x > 1)", "a"},
    }));
    INFO(call);
    CHECK(answer(rows, call + " over () qualify x = 1") == expected);
}

TEST_CASE("series functions") {
    check_answers(sales(),
                  {
                      {"ewma(amount, 0.5) over (partition by store order by id)",
                       "30 5 16.6666667 11.6666667 16.6666667 11.8181818"},
                      {"ewma(amount, interval 8 days) over (partition by store order by day) qualify store = 'b'",
                       "5 11.6666667"},
                      {"interpolate(amount) over (partition by store order by day)", "30 5 10 15 14.6666667 10"},
                      {"interpolate(amount) over (order by input_order)", "30 5 10 15 12.5 10"},
                      {"session_number(7) over (order by day)", "2 1 1 1 1 3"},
                      {"session_number(interval 1 month) over (order by day desc)", "1 1 1 1 1 1"},
                  });
}

TEST_CASE("offsets come from columns and expressions in every kind of frame") {
    check_answers(sales(), {
                               {"count(*) over (order by id rows id % 3 preceding)", "1 2 1 2 3 1"},
                               {"count(*) over (order by day groups id % 2 preceding)", "2 2 2 1 3 1"},
                               {"count(*) over (order by day range 2 * id preceding)", "1 2 2 4 3 1"},
                               {"count(*) over (order by day range interval (id) weeks preceding)", "1 2 2 4 3 2"},
                               {"count(*) over (order by id / 2 range id / 4 preceding)", "1 2 2 3 3 4"},
                           });
}

TEST_CASE("a default keeps the column's type if it fits, and else both widen") {
    const auto table = ml::Table{}.add("small", column<std::int8_t>({1, 2})).add("f", column<float>({1.5F, 2.5F}));
    const auto query =
        "lag(small, 1, -1) over w, lag(small, 1, 300) over w, lag(small, 1, 0.5) over w, lag(f, 1, 0) over w, "
        "lag(small, 1, f) over w, lag(small, 1, null) over w, lag(null, 1, 'a') over w window w as (order by f)";
    CHECK(answer(table, query) == "-1 1 | 300 1 | 0.5 1.0 | 0 1.5 | 1.5 1 | null 1 | a null");
    CHECK(types(table, query) == "int8 | int64 | decimal(38, 1) | float32 | float64 | int8 | text");
    check_answers(sales(),
                  {
                      {"lead(day, 1, '9999-12-31') over (order by id) qualify id > 4", "2024-02-29 9999-12-31"},
                      {"lead(day, 1, timestamp '2025-01-01 12:00') over (order by id) qualify id > 4",
                       "2024-02-29T00:00 2025-01-01T12:00"},
                  });
}

TEST_CASE("results keep their logical type") {
    using ml::detail::LogicalType;
    auto table = ml::Table{}
                     .add("u", column<std::uint64_t>({~std::uint64_t{0} - 1, 1}))
                     .add("f", column<float>({0.1F, 0.3F}))
                     .add("wait", column<std::chrono::seconds>({std::chrono::seconds{1}, std::chrono::seconds{2}}));
    add_column(table, "t",
               column_of(ints({0, 60'000}), LogicalType::timestamp(ml::detail::TimeUnit::millisecond, "Asia/Kolkata")));
    add_column(table, "nothing", ml::detail::null_column(2));
    for (const std::string call : {"min(@)", "lag(@)", "last(@)", "mode(@)", "quantile_disc(@, 1)", "max_by(@, u)"}) {
        for (std::size_t i = 0; i < table.column_count(); ++i) {
            const std::string query =
                std::string{call}.replace(call.find('@'), 1, table.name(i)) + " over (order by t)";
            INFO(query);
            CHECK(types(table, query) == table.type_name(i));
        }
    }
    check_answers(table,
                  {
                      {"sum(u) over (), max(u) over (), min(u) over ()",
                       "18446744073709551615 18446744073709551615 | 18446744073709551614 18446744073709551614 | 1 1"},
                      {"sum(wait) over (), avg(wait) over (), median(wait) over ()", "3s 3s | 1.5s 1.5s | 1.5s 1.5s"},
                      {"sum(nothing) over w, count(nothing) over w window w as (order by nothing range 1 preceding)",
                       "null null | 0 0"},
                      {"count(*) over (order by t range wait * 30 preceding), count(*) over (order by t range wait * "
                       "29 preceding)",
                       "1 2 | 1 1"},
                  });
    CHECK(types(table, "t + interval 24 hours, t - t, sum(f) over ()") ==
          "timestamp[ms, Asia/Kolkata] | duration[ms] | float64");
}

TEST_CASE("a column of nulls serves as any type") {
    const auto query = "bool_or(null) over (), sum(null) over (), avg(null) over (), max(null) over ()";
    CHECK(answer(one_row(), query) == "null | null | null | null");
    CHECK(types(one_row(), query) == "bool | int64 | float64 | null");
}

TEST_CASE("a sum that overflows is an error") {
    check_refusals(sales(), Code::overflow,
                   {
                       {"sum(9223372036854775807) over ()", "overflow"},
                       {"sum(18446744073709551615) over ()", "overflows uint64"},
                       {"sum(99999999999999999999999999999999999999) over ()", "38 digits"},
                       {"avg(interval 9999999999 days) over ()", "overflows duration[us]"},
                   });
}

TEST_CASE("decimals are exact as keys and in sum, min, max and the value functions") {
    ml::Table table;
    add_column(table, "p", decimals(9, 2, {"10", "30", "20", nullptr}));
    add_column(table, "wide",
               decimals(38, 1, {"10000000000000000000000000002", "-5", "10000000000000000000000000001", "-5"}));
    check_answers(
        table,
        {
            {"sum(p) over (order by p)", "0.10 0.60 0.30 null"},
            {"sum(p) over (order by p range 0.1 preceding)", "0.10 0.50 0.30 null"},
            {"count(*) over (order by p range 0.099 preceding), count(*) over (order by p range 1 preceding)",
             "1 1 1 1 | 1 3 2 1"},
            {"lag(p, 1, 0.5) over w, lag(p, 1, 0.125) over w window w as (order by p)",
             "null 0.20 0.10 0.50 | null 0.200 0.100 0.125"},
            {"p = 0.1, p * 10, avg(p) over ()",
             "true false false null | 1.00 3.00 2.00 null | 0.200000 0.200000 0.200000 0.200000"},
            {"rank() over (order by wide desc), count(*) over (partition by wide)", "1 3 2 3 | 1 2 1 2"},
            {"wide > 1000000000000000000000000000.1, count(distinct wide) over ()", "true false false false | 3 3 3 3"},
            {"sum(wide) over (), sum(distinct wide) over (), max(wide) over (), min(p) over (), first(wide) over () "
             "qualify p = 0.1",
             "1999999999999999999999999999.3 | 1999999999999999999999999999.8 | 1000000000000000000000000000.2 | 0.10 "
             "| "
             "1000000000000000000000000000.2"},
        });
    CHECK(types(table, "sum(p) over (), max(p) over (), avg(p) over (), p + p") ==
          "decimal(38, 2) | decimal(9, 2) | decimal(13, 6) | decimal(10, 2)");
    check_refusals(table, Code::type_mismatch, {{"interpolate(p) over (order by wide)", "64 bits"}});
}

TEST_CASE("no rows is no error") {
    const auto empty = ml::select(sales(), "* qualify false");
    REQUIRE(empty.row_count() == 0);
    const auto query =
        "1, store, id + 1, max(store) over (), mode(store) over (), rank() over (order by day) as r qualify r < 9";
    CHECK(ml::select(empty, query).row_count() == 0);
    CHECK(types(empty, query) == types(sales(), query));
}

}  // namespace sql_test
