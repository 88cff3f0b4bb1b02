// show.hpp comes first on purpose: it must print a Table whose header follows it.
#include <mullion/show.hpp>

#include <mullion/mullion.hpp>
#include <mullion/table/table.hpp>

#include "support/catch.hpp"

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ml = mullion;
using namespace std::chrono_literals;
using std::chrono::sys_days;

namespace {

struct Point {
    int x;
    int y;
};

enum class Suit : std::uint8_t { clubs = 65 };

/// The first cell of a table of one column, without its padding.
std::string first_cell(const std::string& box) {
    const std::size_t line = box.find("+\n|", box.find('|')) + 3;
    const std::size_t start = box.find_first_not_of(' ', line);
    return box.substr(start, box.find("|\n", line) - start);
}

template <class T>
std::string spelt(T value, const ml::ShowOptions& options = {}) {
    const std::array<T, 1> column{std::move(value)};
    return first_cell(ml::show(options, ml::named("x", column)));
}

/// How many cells wide `text` makes its column, beyond three letters before it.
std::size_t width(const std::string& text) {
    const std::array column{"abc" + text};
    return ml::show(ml::named("x", column)).find('\n') - 5;
}

ml::Table table_of(ml::detail::AnyColumn column) {
    const std::size_t rows = column.size();
    return ml::detail::Access::make<ml::Table>(ml::detail::TableData{rows, {{"x", std::move(column)}}});
}

/// A value of a logical type that only Arrow or SQL can put in a table.
template <class Cell>
std::string spelt_as(const ml::detail::LogicalType& type, Cell cell) {
    const std::array cells{cell};
    auto column = ml::map([](Cell each) { return each; }, cells);
    return first_cell(ml::show(table_of(ml::detail::column_of(std::move(column), type))));
}

}  // namespace

template <>
struct fmt::formatter<Point> : fmt::formatter<std::string> {
    auto format(Point point, fmt::format_context& context) const {
        return fmt::format_to(context.out(), "({},\n{})", point.x, point.y);
    }
};

TEST_CASE("show draws Spark's box") {
    const std::vector<std::string> name{"Alice", "Bob", ""};
    const std::vector<std::optional<int>> age{2, std::nullopt, -5};
    const std::vector<bool> member{true, false, true};
    const std::vector<int> n{1, 2, 3};
    CHECK(ml::show(ml::named("name", name), ml::named("age", age), ml::named("is member", member), ml::named("n", n)) ==
          "+-----+----+---------+---+\n"
          "| name| age|is member|  n|\n"
          "+-----+----+---------+---+\n"
          "|Alice|   2|     true|  1|\n"
          "|  Bob|NULL|    false|  2|\n"
          "|     |  -5|     true|  3|\n"
          "+-----+----+---------+---+\n");
}

TEST_CASE("show draws the heading of a table with no rows") {
    const std::vector<double> none;
    CHECK(ml::show(ml::named("price", none)) == "+-----+\n|price|\n+-----+\n+-----+\n");
    CHECK(ml::show(ml::Table{}) == "+\n|\n+\n+\n");
}

TEST_CASE("show reads every kind of column") {
    const std::deque<Point> points{{1, 2}, {3, 4}};
    const std::vector<double> reading{0.5, std::numeric_limits<double>::quiet_NaN()};
    const std::array<const char*, 2> note{nullptr, "ok"};
    const std::uint8_t bits = 0b10;
    CHECK(ml::show(ml::named("a", ml::field(points, &Point::y)),
                   ml::named("b", ml::field(points, [](Point point) { return std::to_string(point.x) + "!"; })),
                   ml::named("c", ml::nan_as_null(reading)), ml::named("d", ml::nullable(reading, &bits)),
                   ml::named("e", note), ml::named("f", std::views::iota(7, 9)),
                   ml::named("g", ml::map([](double x) { return 2 * x; }, ml::nan_as_null(reading)))) ==
          "+---+---+----+----+----+---+----+\n"
          "|  a|  b|   c|   d|   e|  f|   g|\n"
          "+---+---+----+----+----+---+----+\n"
          "|  2| 1!| 0.5|NULL|NULL|  7| 1.0|\n"
          "|  4| 3!|NULL| NaN|  ok|  8|NULL|\n"
          "+---+---+----+----+----+---+----+\n");
}

TEST_CASE("show cuts a long table with a count, and reads only the rows it shows") {
    int highest = -1;
    const auto numbers = ml::field(std::views::iota(0, 1'000'000'000), [&](int n) { return highest = n; });
    CHECK_THAT(ml::show(ml::named("n", numbers)),
               ContainsSubstring("| 19|\n+---+\nonly showing top 20 of 1000000000 rows\n"));
    CHECK(highest == 19);

    const auto two = ml::named("n", std::views::iota(0, 2));
    CHECK(ml::show({.max_rows = 2}, two) == "+---+\n|  n|\n+---+\n|  0|\n|  1|\n+---+\n");
    CHECK(ml::show({.max_rows = 1}, two) == "+---+\n|  n|\n+---+\n|  0|\n+---+\nonly showing top 1 of 2 rows\n");
    CHECK(ml::show({.max_rows = 0}, two) == "+---+\n|  n|\n+---+\n+---+\nonly showing top 0 of 2 rows\n");
}

TEST_CASE("show refuses bad arguments by name") {
    const auto two = ml::named("a", std::views::iota(0, 2));
    CHECK_THROWS_WITH(ml::show(two, ml::named("b\n", std::views::iota(0, 3))),
                      "mullion: column b\\n has 3 rows, but the first has 2");
    CHECK_THROWS_WITH(ml::show({.decimals = -1}, two), ContainsSubstring("decimals of show is -1"));
    CHECK_THROWS_AS(ml::show({.decimals = 2'000'000'000}, two), ml::Error);
}

TEST_CASE("show spells numbers") {
    CHECK(spelt(std::numeric_limits<std::int64_t>::min()) == "-9223372036854775808");
    CHECK(spelt(std::numeric_limits<std::uint64_t>::max(), {.max_width = 5}) == "18446744073709551615");
    CHECK(spelt(std::int8_t{65}) == "65");
    CHECK(spelt('A') == "A");
    CHECK(spelt(Suit::clubs) == "65");
    CHECK(spelt(12.0) == "12.0");
    CHECK(spelt(-0.0) == "-0.0");
    CHECK(spelt(0.1F) == "0.1");
    CHECK(spelt(0.30000000000000004) == "0.30000000000000004");
    CHECK(spelt(1e40) == "1e+40");
    CHECK(spelt(2.0 / 3, {.decimals = 2}) == "0.67");
    CHECK(spelt(7, {.decimals = 2}) == "7");
    CHECK(spelt(-std::numeric_limits<double>::infinity(), {.decimals = 2}) == "-Infinity");
    CHECK(spelt(-std::numeric_limits<double>::quiet_NaN()) == "NaN");
}

TEST_CASE("show spells dates and timestamps in their own clock") {
    using namespace std::chrono;
    constexpr sys_days leap_day = 2024y / 2 / 29;
    CHECK(spelt(leap_day) == "2024-02-29");
    CHECK(spelt(2023y / 2 / 31) == "2023-02-31");
    CHECK(spelt(sys_days{year{-44} / 3 / 15}) == "-0044-03-15");
    CHECK(spelt(local_days{1600y / 2 / 29} + 23h) == "1600-02-29 23:00:00");
    CHECK(spelt(leap_day + 0s) == "2024-02-29 00:00:00");
    CHECK(spelt(leap_day + 9h + 30min + 10s + 250ms) == "2024-02-29 09:30:10.25");
    CHECK(spelt(sys_time<nanoseconds>{-1ns}) == "1969-12-31 23:59:59.999999999");
    CHECK(spelt(sys_time<duration<double>>{duration<double>{86'400.5}}) == "1970-01-02 00:00:00.5");
    CHECK(spelt(sys_time<nanoseconds>::min()) == "1677-09-21 00:12:43.145224192");
    CHECK(spelt(sys_seconds::max()) == "292277026596-12-04 15:30:07");
    CHECK(spelt(steady_clock::time_point{90s}) == "00:01:30");
}

TEST_CASE("show spells durations") {
    using namespace std::chrono;
    CHECK(spelt(days{1}) == "1 day");
    CHECK(spelt(days{-3}) == "-3 days");
    CHECK(spelt(weeks{2}) == "2 weeks");
    CHECK(spelt(months{18}) == "18 months");
    CHECK(spelt(years{1}) == "1 year");
    CHECK(spelt(0ms) == "00:00:00");
    CHECK(spelt(90min) == "01:30:00");
    CHECK(spelt(-(48h + 1500ms)) == "-2 days 00:00:01.5");
    CHECK(spelt(nanoseconds::min()) == "-106751 days 23:47:16.854775808");
    CHECK(spelt(duration<std::uint8_t>{200}) == "00:03:20");
    CHECK(spelt(duration<double, std::milli>{1500}) == "1.5 seconds");
}

TEST_CASE("show escapes whatever would steer a terminal") {
    using namespace std::string_literals;
    CHECK(spelt("a\tb\r\n\x1b[2J\0\x7f"s) == R"(a\tb\r\n\x1b[2J\x00\x7f)");
    CHECK(spelt("\xC2\x9B \xE2\x80\xA8 \xE2\x80\xAE \xE2\x80\xAC"s) == R"(\u009b \u2028 \u202e \u202c)");
    CHECK(spelt('\n') == R"(\n)");
    CHECK(spelt(Point{1, 2}) == R"((1,\n2))");
    CHECK(spelt("{} {0} %s"s) == "{} {0} %s");
    CHECK_THAT(ml::show(ml::named("a\nb", std::views::iota(0, 1))), ContainsSubstring("|a\\nb|\n+----+\n|   0|"));
}

TEST_CASE("show escapes bytes that are not UTF-8") {
    using namespace std::string_literals;
    CHECK(spelt("caf\xE9 noir"s) == R"(caf\xe9 noir)");                  // Latin-1
    CHECK(spelt("\xE6\x97"s) == R"(\xe6\x97)");                          // cut short
    CHECK(spelt("\xC0\x8A"s) == R"(\xc0\x8a)");                          // an overlong newline
    CHECK(spelt("\xED\xA0\x80"s) == R"(\xed\xa0\x80)");                  // a surrogate
    CHECK(spelt("\xF4\x90\x80\x80\xFF"s) == R"(\xf4\x90\x80\x80\xff)");  // past the last code point
}

TEST_CASE("show aligns by terminal cells") {
    const std::vector<std::string> city{"Zürich", "東京", "Oslo"};
    CHECK(ml::show(ml::named("都市", city)) ==
          "+------+\n"
          "|  都市|\n"
          "+------+\n"
          "|Zürich|\n"
          "|  東京|\n"
          "|  Oslo|\n"
          "+------+\n");
    CHECK(width("Ελλάδα") == 6);
    CHECK(width("e\u0301") == 1);
    CHECK(width("น้ำ") == 2);
    CHECK(width("서울") == 4);
    CHECK(width("\u1112\u1161\u11AB") == 2);
    CHECK(width("ｶＡ") == 3);
    CHECK(width("🚀✅") == 4);
    CHECK(width("\u2764\uFE0F") == 2);
    CHECK(width("\U0001F44D\U0001F3FD") == 2);
    CHECK(width("\U0001F468\u200D\U0001F469\u200D\U0001F467") == 2);
    CHECK(width("\U0001F3C3\u200D\u2640\uFE0F") == 2);
    CHECK(width("\U0001F1F3\U0001F1F4") == 2);
    CHECK(width("\x01") == 4);
}

TEST_CASE("show cuts wide text between characters") {
    using namespace std::string_literals;
    CHECK(spelt(std::string(40, 'x')) == std::string(40, 'x'));
    CHECK(spelt(std::string(41, 'x')) == std::string(37, 'x') + "...");
    CHECK(spelt("東京都港区"s, {.max_width = 8}) == "東京...");
    CHECK(spelt("abe\u0301fghi"s, {.max_width = 6}) == "abe\u0301...");
    CHECK(spelt("ab\x01xyz"s, {.max_width = 7}) == "ab...");
    CHECK(spelt("abcd"s, {.max_width = 0}) == "...");
}

TEST_CASE("a Table is shown as its typed columns are") {
    const std::vector<std::optional<std::string>> city{"東京", std::nullopt, "a\tb"};
    const std::vector<sys_days> day{2024y / 2 / 29, 1969y / 12 / 31, 2000y / 1 / 1};
    const auto at = ml::map([](sys_days each) { return each + 1500ms; }, day);
    const std::vector<std::chrono::seconds> wait{90s, -5s, 100'000s};
    const std::vector<float> share{0.1F, 2.0F, -1e20F};
    const std::vector<std::uint64_t> big{0, 1, std::numeric_limits<std::uint64_t>::max()};
    const std::vector<bool> flag{true, false, true};

    ml::Table table;
    table.add("city", city).add("day", day).add("at", at).add("wait", wait);
    table.add("share", share).add("big", big).add("flag", flag);
    for (const ml::ShowOptions& options : {ml::ShowOptions{}, {.max_rows = 2, .max_width = 3, .decimals = 3}}) {
        CHECK(ml::show(options, table) == ml::show(options, ml::named("city", city), ml::named("day", day),
                                                   ml::named("at", at), ml::named("wait", wait),
                                                   ml::named("share", share), ml::named("big", big),
                                                   ml::named("flag", flag)));
    }
}

TEST_CASE("a Table's own types are shown") {
    using ml::detail::LogicalType;
    using ml::detail::TimeUnit;
    CHECK(spelt_as(LogicalType::decimal(9, 2), ml::detail::Int128::of(std::int64_t{-1250})) == "-12.50");
    CHECK(spelt_as(LogicalType::timestamp(TimeUnit::microsecond, "Asia/Tokyo"), std::int64_t{1}) ==
          "1970-01-01 00:00:00.000001 UTC");
    CHECK(spelt_as(LogicalType::time(TimeUnit::nanosecond), std::int64_t{3'600'000'000'000}) == "01:00:00");
    CHECK(spelt_as({.kind = ml::detail::TypeKind::date, .bits = 64, .unit = TimeUnit::millisecond},
                   std::int64_t{-86'400'000}) == "1969-12-31");
    CHECK(first_cell(ml::show(table_of(ml::detail::null_column(1)))) == "NULL");

    const std::vector<std::optional<int>> nulls{1, std::nullopt};
    const auto lists = std::make_shared<ml::detail::OwnedStore>(
        LogicalType::opaque("list"), ml::detail::typed_column(nulls, "x").presence(), std::nullopt);
    CHECK_THAT(ml::show(table_of(ml::detail::AnyColumn(lists))), ContainsSubstring("|<list>|\n|  NULL|\n"));
}

TEST_CASE("show prints just the rows that it is asked for, in their order") {
    const std::vector<int> x{10, 30, 20, 40};
    const auto shown = [&](const ml::ShowOptions& options) { return ml::show(options, ml::named("x", x)); };
    const auto all_of = [](const std::vector<int>& values) { return ml::show(ml::named("x", values)); };
    const ml::ShowOptions top{.rows = ml::top_n(ml::order_by(ml::desc(x)), 2)};
    CHECK(shown(top) == all_of({40, 30}));
    CHECK(shown({.rows = {2, 2, 0}}) == all_of({20, 20, 10}));
    CHECK(shown({.rows = std::views::iota(1, 3)}) == all_of({30, 20}));
    CHECK(shown({.rows = std::vector<int>()}) == all_of({}));
    CHECK(shown({.rows = {}}) == all_of({}));
    CHECK(shown({.max_rows = 1, .rows = {3, 0}}) == all_of({40}) + "only showing top 1 of 2 rows\n");
    CHECK(ml::show(top, ml::Table{}.add("x", x)) == all_of({40, 30}));
    CHECK_THROWS_WITH(shown({.max_rows = 1, .rows = {0, 4}}), ContainsSubstring("row 4, but there are 4"));
    CHECK_THROWS_WITH(shown({.rows = std::vector{-1}}), ContainsSubstring("row -1"));

    // Its text points into rows that are made on demand.
    const auto made = std::views::iota(0, 50) | std::views::transform([](int i) { return std::to_string(i); });
    const auto view = ml::field(made, [](const std::string& text) { return std::string_view(text); });
    CHECK(first_cell(ml::show({.rows = {42}}, ml::named("text", view))) == "42");
}
