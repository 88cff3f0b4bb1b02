// The null order, the session's time zone and the caller's own functions.
#include "sql/support.hpp"

#include <date/tz.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace sql_test {
namespace {

double half(double x) { return x / 2; }

}  // namespace

TEST_CASE("the dialect places the nulls of a key that does not say") {
    const auto table = ml::Table{}.add("x", ints({2, null, 1}));
    const auto ranks = [&](ml::NullOrder nulls) {
        return answer_in(
            {.nulls = nulls}, table,
            "rank() over (order by x), rank() over (order by x desc), rank() over (order by x nulls first)");
    };
    CHECK(ranks(ml::NullOrder::lowest) == "3 1 2 | 1 3 2 | 3 1 2");
    CHECK(ranks(ml::NullOrder::highest) == "2 3 1 | 2 1 3 | 3 1 2");
    CHECK(ranks(ml::NullOrder::last) == "2 3 1 | 1 3 2 | 3 1 2");
    CHECK(answer_in({.nulls = ml::NullOrder::highest}, table, "select x from t order by x desc") == "null 2 1");
}

TEST_CASE("the session's zone governs instants, and leaves readings alone") {
    const ml::Dialect new_york{.time_zone = date::locate_zone("America/New_York")};
    const Microseconds noon = time_of("2024-03-09T17:00");  // The clocks go forward in the next night.
    const std::vector instant{noon};
    const std::vector reading{std::chrono::local_time<std::chrono::microseconds>{noon.time_since_epoch()}};
    const auto table = ml::Table{}.add("instant", instant).add("reading", reading);
    const auto in_zone = [&](std::string_view query) { return answer_in(new_york, table, query); };

    CHECK(in_zone("hour(instant), hour(reading), instant::text, reading::text") ==
          "12 | 17 | 2024-03-09 12:00:00 | 2024-03-09 17:00:00");
    CHECK(in_zone("instant + interval 1 day, reading + interval 1 day") == "2024-03-10T16:00 | 2024-03-10T17:00");
    CHECK(in_zone("instant + interval 24 hours, instant + interval (2) days, instant + 2 * interval 24 hours") ==
          "2024-03-10T17:00 | 2024-03-11T16:00 | 2024-03-11T17:00");
    CHECK(in_zone("instant + (interval 24 hours + interval 24 hours), instant + sum(interval 24 hours) over (), "
                  "instant + if(instant is null, interval 1 day, interval 24 hours)") ==
          "2024-03-11T17:00 | 2024-03-10T17:00 | 2024-03-10T17:00");
    CHECK(in_zone("instant + interval 1 day - instant, timestamp '2024-03-10 17:00' - reading") == "82800s | 86400s");
    CHECK(
        in_zone("instant = '2024-03-09 12:00', reading = '2024-03-09 17:00', reading = timestamp '2024-03-09 17:00'") ==
        "true | true | true");
    CHECK(in_zone("lag(instant, 1, '2024-01-01') over (), lag(reading, 1, timestamp '2024-01-01') over ()") ==
          "2024-01-01T05:00 | 2024-01-01T00:00");
    CHECK(in_zone("date_trunc('day', instant), date_trunc('day', reading), date_trunc('day', instant::date)") ==
          "2024-03-09T05:00 | 2024-03-09T00:00 | 2024-03-09T00:00");
    CHECK(ml::select(table, "timestamp '2024-01-01'", {}, new_york).type_name(0) == "timestamp[us, UTC]");
    CHECK(answer_in({}, table, "hour(instant), instant = reading") == "17 | true");
}

TEST_CASE("a RANGE offset in days goes by the clocks of the dialect's zone") {
    // New York's clocks went forward an hour on 10 March 2024.
    const ml::Table table = ml::Table{}.add(
        "t",
        column<Microseconds>({time_of("2024-03-09T15:30"), time_of("2024-03-09T16:30"), time_of("2024-03-10T16:00")}));
    const auto counts = [&](const std::string& offset) {
        const ml::Dialect dialect{.time_zone = date::locate_zone("America/New_York")};
        return column_text(ml::select(table, "count(*) over (order by t range " + offset + " preceding)", {}, dialect),
                           0);
    };
    CHECK(counts("interval 1 day") == "1 2 1");
    CHECK(counts("interval 24 hours") == "1 2 2");
    CHECK(counts("interval 1 day 30 minutes") == "1 2 2");
    CHECK(counts("interval 1 day 90 minutes") == "1 2 3");
    CHECK(counts("interval (1 + 0 * input_order) days") == "1 2 1");
}

TEST_CASE("a reading that is an instant to Spark counts its seconds by the session's clocks") {
    const ml::Dialect new_york{.time_zone = date::locate_zone("America/New_York")};
    CHECK(
        answer_in(new_york, one_row(),
                  "date '2024-01-15' as d, unix_timestamp(date_trunc('month', d)) - unix_timestamp(date '2024-01-01'), "
                  "(d + interval 2 hours)::bigint - unix_timestamp(d)") == "2024-01-15 | 0 | 7200");
}

TEST_CASE("with find_zone, each column is read on its own clocks") {
    const ml::Dialect dialect{
        .find_zone = [](std::string_view name) { return ml::TimeZone{date::locate_zone(std::string{name})}; }};
    ml::Table table;
    add_column(table, "ny", instants("America/New_York", {"2024-03-10T01:30"}));
    add_column(table, "paris", instants("Europe/Paris", {"2024-03-10T01:30"}));
    CHECK(answer_in(dialect, table, "hour(ny), hour(paris), ny + interval 1 day, hour(date_trunc('month', ny))") ==
          "20 | 2 | 2024-03-11T00:30 | 0");
    CHECK(answer_in(dialect, table, "ny < '2024-03-10', paris < '2024-03-10'") == "true | false");
    CHECK_THROWS_WITH(answer_in(dialect, table, "datediff(ny, paris)"), ContainsSubstring("set Dialect::time_zone"));
}

TEST_CASE("a zone keeps its rule in the years that its file does not list") {
    using namespace std::chrono;
    const ml::Dialect new_york{.time_zone = date::locate_zone("America/New_York")};
    std::vector<sys_seconds> times;
    std::vector<int> expected;
    for (const int number : {2036, 2037, 2038, 2039, 2040, 2044, 2100, 2101, 2400, 9999}) {
        const sys_seconds spring = sys_days{year{number} / March / Sunday[2]} + 7h;
        const sys_seconds autumn = sys_days{year{number} / November / Sunday[1]} + 6h;
        const sys_seconds march = sys_days{year{number} / March / 1};
        times.insert(times.end(), {march - 1s, march, spring - 1s, spring, autumn - 1h - 1s, autumn - 1s, autumn});
        expected.insert(expected.end(), {18, 19, 1, 3, 0, 1, 1});
    }
    const auto table = ml::Table{}.add("t", times).add("expected", expected);
    CHECK(answer_in(new_york, table, "select t from t where hour(t) <> expected").empty());
    CHECK(answer_in(new_york, one_row(), "timestamp '2040-07-01 12:00', timestamp '2040-02-29 23:00'") ==
          "2040-07-01T16:00 | 2040-03-01T04:00");
    const ml::Dialect brazil{.time_zone = date::locate_zone("America/Sao_Paulo")};  // It gave up summer time in 2019.
    CHECK(answer_in(brazil, one_row(), "timestamp '2041-01-01 12:00'") == "2041-01-01T15:00");
}

TEST_CASE("a zone whose summer never ends is refused") {
    using namespace std::chrono;
    struct Slim {
        struct Info {
            sys_seconds begin, end;
            seconds offset;
            minutes save;
        };
        static Info get_info(sys_seconds /*time*/) {
            return {sys_days{2007y / 3 / 11}, sys_days{year::max() / 1 / 1}, -4h, 60min};
        }
    };
    const Slim zone;
    CHECK_THROWS_WITH(answer_in({.time_zone = &zone}, one_row(), "timestamp '2024-01-01'"),
                      ContainsSubstring("slim zone file"));
}

TEST_CASE("a defined function takes and gives the caller's own types") {
    using namespace std::chrono;
    ml::Dialect dialect;
    dialect
        .define("Label", [](const std::string& store, std::int32_t id,
                            bool big) { return store + std::to_string(id) + (big ? "!" : ""); })
        .define("half", half)
        .define("odd", [](std::int64_t x) { return x % 2 == 1 ? std::optional{x} : std::nullopt; })
        .define("new_year", [](year_month_day day) { return sys_days{day.year() / 1 / 1}; })
        .define("doubled", [](seconds length) { return 2 * length; })
        .define("echo", [](const std::string& text) { return std::string_view{text}; })
        .define("seven", [held = std::make_unique<int>(7)] { return *held; })
        .define("upper", [](std::string_view) { return "first"; })
        .define("upper", [](std::string_view) { return "mine"; });
    const auto of_sales = [&](std::string_view query) { return answer_in(dialect, sales(), query); };

    CHECK(of_sales("LABEL(store, id, amount > 10)") == "a1! b2 a3 b4! null a6");
    CHECK(of_sales("half(id), odd(id), sum(odd(id)) over (order by id)") ==
          "0.5 1 1.5 2 2.5 3 | 1 null 3 null 5 null | 1 1 4 4 9 9");
    CHECK(of_sales("select new_year(day), doubled(day - date '2024-01-30'), seven(), upper(store), half(null) from t "
                   "limit 1") == "2024-01-01 | 172800s | 7 | mine | null");
    CHECK(of_sales("select echo(store || ' and a text that is long') from t limit 1") == "a and a text that is long");
    CHECK_THROWS_WITH(of_sales("half(store)"), ContainsSubstring("half expects float64, but found store (text)"));
    CHECK_THROWS_WITH(of_sales("half(1, 2)"), ContainsSubstring("half expects 1 argument"));
    CHECK_THROWS_WITH(of_sales("label(store, id * 2000000000, true)"), ContainsSubstring("overflows int32 at row 1"));
    CHECK_THROWS_WITH(of_sales("hlaf(1)"), ContainsSubstring("did you mean \"half\"?"));
    CHECK_THAT(ml::explain(sales(), "sum(id) over (partition by odd(id))", {}, dialect), ContainsSubstring("odd(id)"));
}

TEST_CASE("a defined function sees just the rows that need it, each once", "[threads]") {
    std::vector<std::optional<std::int64_t>> x;
    x.reserve(1500);
    for (std::int64_t i = 0; i < 1500; ++i) x.push_back(i % 5 == 4 ? null : std::optional{i % 5});
    const auto table = ml::Table{}.add("x", ints(x));
    std::atomic<int> calls{0};
    ml::Dialect dialect;
    dialect.define("sixth", [&calls](std::int64_t by) {
        ++calls;
        if (by == 0) throw std::domain_error("by zero");
        return 6 / by;
    });
    const ForcedTuning scope{{.thread_rows = 600}};
    const auto total = [&](const std::string& expression) {
        calls = 0;
        const auto sum = ml::select(table, "select sum(" + expression + ") from t", {.threads = 2}, dialect);
        return fmt::format("{} in {} calls", column_text(sum, 0), calls.load());
    };
    CHECK(total("sixth(x + 1) + sixth(x + 1)") == "7200 in 1200 calls");
    CHECK(total("if(x = 0, 0, sixth(x))") == "3300 in 900 calls");
    CHECK(total("case when x > 0 and sixth(x) > 2 then sixth(sixth(x)) else 0 end") == "900 in 1500 calls");
    CHECK(total("coalesce(x, 1, sixth(0))") == "2100 in 0 calls");
    CHECK(total("sixth(x)) filter (where x > 0") == "3300 in 900 calls");
    CHECK_THROWS_AS(total("sixth(x)"), std::domain_error);
    CHECK(answer_in(dialect, table,
                    "first(x order by sixth(x)) filter (where x > 0), "
                    "string_agg(distinct sixth(x) order by sixth(x) desc) filter (where x > 0)") == "3 | 6,3,2");

    // The one group of no rows has no row to call it for, however many jobs its aggregates take.
    std::string sums = "sum(sixth(coalesce(x, 0)))";
    for (int i = 1; i < 6; ++i) sums += fmt::format(" + sum(sixth(coalesce(x, 0) * {}))", i);
    CHECK(answer_in(dialect, table, sums + ", count(sixth(2)), sixth(2) where x > 9") == "null | 0 | 3");
    CHECK(answer_in(dialect, table, "count(*), sixth(2) from (* order by sixth(2)) where x > 9") == "0 | 3");
}

}  // namespace sql_test
