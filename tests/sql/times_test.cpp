// Zones without a session's, days as numbers, DuckDB's spellings, and times as text.
#include "sql/support.hpp"

#include <chrono>

namespace sql_test {
namespace {

/// The same two instants, a day apart, in columns of several zones.
ml::Table in_zones() {
    ml::Table table;
    for (const auto& [name, zone] : {std::pair{"east", "+08:00"},
                                     {"odd", "-05:30:15"},
                                     {"utc", "Etc/UTC"},
                                     {"gmt", "GMT"},
                                     {"named", "Asia/Singapore"}}) {
        add_column(table, name, instants(zone, {"2024-01-31T17:00", "2024-02-01T17:00"}));
    }
    return table.add("s", texts({"2024-02-01 01:00", "2024-02-01 17:00Z"}));
}

}  // namespace

TEST_CASE("with no session zone, a column at a fixed offset is read on its own clocks") {
    check_answers(
        in_zones(),
        {
            {"date(east), hour(utc), odd::text",
             "2024-02-01 2024-02-02 | 17 17 | 2024-01-31 11:29:45 2024-02-01 11:29:45"},
            {"east = '2024-02-01 01:00', east = timestamp '2024-02-01 01:00', east = timestamptz '2024-02-01 01:00'",
             "true false | true false | true false"},
            {"east >= timestamp '2024-02-01' + interval 25 hours, east >= date '2024-02-02', east = s",
             "false true | false true | true true"},
            {"date_trunc('month', east), hour(date_trunc('month', east)), east + interval 1 month",
             "2024-01-31T16:00 2024-01-31T16:00 | 0 0 | 2024-02-29T17:00 2024-03-01T17:00"},
            {"hour(lag(east, 1, '2024-01-01 09:00') over ()), hour(max(east) over ()), datediff(utc, gmt)",
             "9 1 | 1 1 | 0 0"},
            {"hour(coalesce(timestamp '2024-01-01 00:00Z', east)), east = utc", "8 8 | true true"},
        });
    CHECK(answer_in({.time_zone = ml::TimeZone{std::chrono::hours{-2}}}, in_zones(), "hour(named), hour(east)") ==
          "15 15 | 15 15");
}

TEST_CASE("with no session zone, the clocks of a named zone or of two are refused") {
    for (const char* query :
         {"date(named)", "hour(lag(named) over ())", "named::text", "named + interval 1 day", "named > '2024-01-01'",
          "named > timestamp '2024-01-01'", "named - date '2024-01-01'", "date_trunc('hour', named)",
          "count(*) over (order by named range interval 1 day preceding)", "string_agg(named, ',')",
          "datediff(east, utc)", "day(coalesce(east, utc))", "east = s::timestamp"}) {
        check_refusals(in_zones(), Code::invalid_argument, {{query, "set Dialect::time_zone"}});
    }
    check_answers(in_zones(),
                  {
                      {"named + interval 24 hours - utc, named > '2024-02-01 00:00Z', unix_timestamp(named) % 86400",
                       "86400s 86400s | false true | 61200 61200"},
                      {"count(*) over (order by named range interval 24 hours preceding)", "1 2"},
                  });
}

TEST_CASE("the difference of two dates stays a number of days") {
    const auto table = ml::Table{}.add(
        "d", column<std::chrono::sys_days>({day_of("2024-01-01"), day_of("2024-01-02"), day_of("2024-01-16")}));
    const auto of_gaps = [&](const std::string& items) {
        return answer(table, "select " + items + " from (select d - lag(d) over (order by d) as gap from t)");
    };
    CHECK(of_gaps("avg(gap)::double, median(gap)::int, round(avg(gap), 1), avg(gap) > 7, var_pop(gap)") ==
          "7.5 | 7 | 7.5 | true | 42.25");
    CHECK(of_gaps("(gap / 2)::double, (gap * 1.5)::decimal(4, 1), (20 - gap + 0.5)::double") ==
          "null 0.5 7 | null 1.5 21.0 | null 19.5 6.5");
    CHECK(of_gaps("gap % 7, 28 / gap, gap > 1.5, coalesce(gap / 4, 0.5)::double") ==
          "null 1 0 | null 28 2 | null false true | 0.5 0.25 3.5");
    CHECK(of_gaps("lag(gap / 2, 1, 3) over ()::double") == "3 null 0.5");
    check_answers(
        one_row(),
        {
            {"interval 2 hours::int, interval 24 hours::int, interval '1 2:03' day to minute::int", "2 | 24 | 1563"},
            {"(one * interval 2 hours)::int, (timestamp '2024-01-02' - timestamp '2024-01-01')::int", "7200 | 86400"},
        });
}

TEST_CASE("a quoted unit counts boundaries as in DuckDB, and a bare one whole units as in Spark") {
    const auto table = ml::Table{}
                           .add("a", column<Microseconds>({time_of("2023-12-31T23:59"), time_of("1970-01-01T00:10")}))
                           .add("b", column<Microseconds>({time_of("2024-01-01T00:01"), time_of("1969-12-24T23:30")}));
    check_answers(
        table,
        {
            {"datediff('year', a, b), datediff('quarter', a, b), date_diff('week', a, b), date_diff('day', a, b)",
             "1 -1 | 1 -1 | 0 -1 | 1 -8"},
            {"datediff('hour', a, b), datediff('millisecond', a::date, b::date)", "1 -169 | 86400000 -691200000"},
            {"datediff(year, a, b), date_diff(hour, a, b), date_diff(b, a)", "0 0 | 0 -168 | 1 -8"},
            {"date_add(a, interval 2 minutes), date_sub(a::date, interval 1 month), dateadd(a, 1)",
             "2024-01-01T00:01 1970-01-01T00:12 | 2023-11-30 1969-12-01 | 2024-01-01 1970-01-02"},
        });
}

TEST_CASE("date_format writes numbers, and refuses names") {
    const auto table = ml::Table{}.add("t", column<Microseconds>({time_of("2024-02-09T00:05:07.012345")}));
    check_answers(table, {
                             {"date_format(t, 'y yy Q M MM d DDD F'), date_format(t, 'H k K hh:mm:ss.SSS')",
                              "2024 24 1 2 02 9 040 2 | 0 24 0 12:05:07.012"},
                             {"date_format(t, 'yyyy''-Q''Q''''é'), date_format(t, null), date_format(t, '')",
                              "2024-Q1'é | null | "},
                         });
    check_refusals(table, Code::unsupported,
                   {{"date_format(t, 'MMM')", "\"MMM\""},
                    {"date_format(t, '%Y-%m')", "\"Y\""},
                    {"date_format(t, '''d')", "\"'\""}});
}

TEST_CASE("TRY_CAST gives null for no time that it merely cannot read") {
    for (const char* text : {"2024-03-01 12:30:00 EST", "2024-03-01T12:30:00.5Europe/Paris", "12:30:00", "T12:30"}) {
        check_refusals(ml::Table{}.add("s", texts({text})), Code::invalid_argument,
                       {{"try_cast(s as timestamp)", "a zone's name"}});
    }
    check_refusals(one_row(), Code::syntax, {{"try_cast('today' as date)", "expected a date"}});
    const auto table = ml::Table{}.add(
        "s", texts({"2024-03-01 12:30:00 Etc/UTC", "2024-03-01 12:30:00 PM", "2024-03-01 12:30:00 or so", "25:00"}));
    check_answers(table, {{"try_cast(s as timestamp)", "2024-03-01T12:30 null null null"}});
}

}  // namespace sql_test
