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

std::string answer_in(const ml::Dialect& dialect, const ml::Table& table, std::string_view query) {
    const ml::Table result = ml::select(table, query, {}, dialect);
    std::string all;
    for (std::size_t i = 0; i < result.column_count(); ++i) all += (i > 0 ? " | " : "") + column_text(result, i);
    return all;
}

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
}

}  // namespace sql_test
