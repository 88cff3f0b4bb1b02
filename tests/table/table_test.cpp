#include <mullion/mullion.hpp>
#include <mullion/table/table.hpp>

#include "support/catch.hpp"

#include <chrono>
#include <cmath>
#include <cstdint>
#include <deque>
#include <limits>
#include <optional>
#include <random>
#include <ranges>
#include <string>
#include <vector>

namespace ml = mullion;
using namespace std::chrono;
using ml::detail::AnyColumn;
using ml::detail::Int128;
using ml::detail::LogicalType;
using std::nullopt;

namespace {

template <class T>
using Values = std::vector<std::optional<T>>;

template <class T>
bool holds(const ml::Table& table, std::string_view name, const Values<T>& expected) {
    return std::ranges::equal(table.column<T>(name), expected);
}

/// Whether `action` raises `code` with a message that has `words` in it.
bool refuses(ml::ErrorCode code, std::string_view words, const auto& action) {
    try {
        static_cast<void>(action());
    } catch (const ml::Error& error) {
        UNSCOPED_INFO(error.what());
        return error.code() == code && std::string_view(error.what()).find(words) != std::string_view::npos;
    }
    return false;
}

const AnyColumn& first_column(const ml::Table& table) { return ml::detail::Access::inside(table).columns[0].values; }

ml::Table table_of(const AnyColumn& column) {
    return ml::detail::Access::make<ml::Table>(ml::detail::TableData{column.size(), {{"x", column}}});
}

ml::Table decimals(const Values<Int128>& digits, int scale) {
    return table_of(ml::detail::column_of(ml::map(std::identity{}, digits), LogicalType::decimal(38, scale)));
}

Int128 ten_to(int power) { return ml::detail::try_scale_up(Int128{1, 0}, power).value(); }

}  // namespace

TEST_CASE("a table takes every kind of column and gives it back") {
    enum class Side : std::uint8_t { buy, sell };
    struct Trade {
        int id;
        float price;
    };
    const std::vector<bool> flags{true, false, true};
    const std::deque<std::int8_t> small{-128, 0, 127};
    const std::vector<std::uint64_t> large{0, 1, ~std::uint64_t{0}};
    const std::vector<Side> sides{Side::sell, Side::buy, Side::sell};
    const Values<std::string> names{"a", nullopt, ""};
    const std::vector<double> readings{1.5, std::nan(""), 3};
    const std::vector<Trade> trades{{1, 0.5F}, {2, 1.5F}, {3, 2.5F}};
    const std::uint8_t bits = 0b1010;

    ml::Table table;
    table.add("flag", flags).add("small", small).add("large", large).add("side", sides).add("name", names);
    table.add("reading", ml::nan_as_null(readings)).add("masked", ml::nullable(large, &bits, 1));
    table.add("price", ml::field(trades, &Trade::price)).add("count", std::views::iota(7, 10));
    table.add("label", ml::field(trades, [](const Trade& trade) { return "trade " + std::to_string(trade.id); }));
    table.add("twice", ml::map([](double x) { return 2 * x; }, ml::nan_as_null(readings)));

    std::string types;
    for (std::size_t i = 0; i < table.column_count(); ++i) types += table.type_name(i) + " ";
    CHECK(types == "bool int8 uint64 uint8 text float64 uint64 float32 int32 text float64 ");
    CHECK(table.row_count() == 3);
    CHECK(holds<bool>(table, "flag", {true, false, true}));
    CHECK(holds<std::int8_t>(table, "small", {-128, 0, 127}));
    CHECK(holds<double>(table, "small", {-128, 0, 127}));
    CHECK(holds<std::uint64_t>(table, "large", {0, 1, large[2]}));
    CHECK(holds<Side>(table, "side", {Side::sell, Side::buy, Side::sell}));
    CHECK(holds<std::string>(table, "name", names));
    CHECK(holds<double>(table, "reading", {1.5, nullopt, 3}));
    CHECK(holds<std::uint64_t>(table, "masked", {0, nullopt, large[2]}));
    CHECK(holds<float>(table, "price", {0.5F, 1.5F, 2.5F}));
    CHECK(holds<int>(table, "count", {7, 8, 9}));
    CHECK(holds<std::string_view>(table, "label", {"trade 1", "trade 2", "trade 3"}));
    CHECK(holds<double>(table, "twice", {3, nullopt, 6}));
}

TEST_CASE("a table keeps times exact") {
    const std::vector<sys_days> days{2024y / 2 / 29, 1969y / 12 / 31};
    const Values<year_month_day> dates{nullopt, 2024y / 3 / 1};
    const std::vector<sys_time<minutes>> stamps{sys_days{2024y / 1 / 1} + 90min, sys_days{1900y / 1 / 1}};
    const std::vector<microseconds> waits{1500us, -2000us};
    const std::vector<duration<double>> laps{1.25s, 0.5s};
    const std::vector<hours> endless{hours{1}, hours::max()};
    const auto table =
        ml::Table().add("day", days).add("date", dates).add("at", stamps).add("wait", waits).add("lap", laps);

    CHECK(table.type_name(1) == "date");
    CHECK(table.type_name(2) == "timestamp[s]");
    CHECK(table.type_name(3) == "duration[us]");
    CHECK(holds<year_month_day>(table, "day", {2024y / 2 / 29, 1969y / 12 / 31}));
    CHECK(holds<sys_seconds>(table, "date", {nullopt, sys_days{2024y / 3 / 1}}));
    CHECK(holds<sys_time<milliseconds>>(table, "at", {stamps[0], stamps[1]}));
    CHECK(holds<duration<double, std::milli>>(table, "wait", {1.5ms, -2.0ms}));
    CHECK(holds<milliseconds>(table, "lap", {1250ms, 500ms}));
    CHECK(refuses(ml::ErrorCode::overflow, "row 0 of column wait", [&] { return table.column<milliseconds>("wait"); }));
    CHECK(refuses(ml::ErrorCode::overflow, "row 0 of column at", [&] { return table.column<sys_days>("at"); }));
    if constexpr (sizeof(hours) == 8) {
        CHECK(
            refuses(ml::ErrorCode::overflow, "row 1", [&] { return ml::Table().add("x", endless).column<hours>(0); }));
    }
}

TEST_CASE("a table copies no column") {
    std::vector<double> amounts{1, 2};
    const std::vector<sys_time<duration<std::int64_t, std::micro>>> stamps(2);
    auto doubled = ml::map([](double x) { return 2 * x; }, amounts);
    const double* result = doubled.data();
    const auto table = ml::Table().add("x", amounts);
    const auto moved_in = ml::Table().add("x", std::move(doubled));

    CHECK(first_column(table).source<double>()->data() == amounts.data());
    CHECK(first_column(moved_in).source<double>()->data() == result);
    CHECK(static_cast<const void*>(first_column(ml::Table().add("x", stamps)).source<std::int64_t>()->data()) ==
          stamps.data());

    amounts[0] = 5;
    CHECK(holds<double>(table, "x", {5, 2}));
    amounts.pop_back();
    CHECK(refuses(ml::ErrorCode::length_mismatch, "column x has 1 row", [&] { return table.column<double>("x"); }));
}

TEST_CASE("a table names what is wrong") {
    const std::vector<int> values{1, -300};
    ml::Table table;
    table.add("a", values).add("b", values).add("b", values);

    CHECK(table.find("b") == 1U);
    CHECK_FALSE(table.find("A"));
    using enum ml::ErrorCode;
    CHECK(refuses(length_mismatch, "column c has 3 rows", [&] { return table.add("c", std::views::iota(0, 3)); }));
    CHECK(refuses(too_many_rows, "limit", [] { return ml::Table().add("c", std::views::iota(0U, 1U << 31)); }));
    CHECK(refuses(unknown_name, "the table has a, b, b", [&] { return table.column<int>("c"); }));
    CHECK(refuses(unknown_name, "2 columns are named b", [&] { return table.column<int>("b"); }));
    CHECK(refuses(out_of_range, "no column 3", [&] { return table.name(3); }));
    CHECK(refuses(type_mismatch, "column a is int32", [&] { return table.column<std::string>("a"); }));
    CHECK(refuses(overflow, "row 1 of column a", [&] { return table.column<std::int8_t>("a"); }));
    CHECK(refuses(overflow, "row 1 of column a", [&] { return table.column<std::uint64_t>("a"); }));
    CHECK(table.column_count() == 3);
}

TEST_CASE("take picks rows across batches, and owns them") {
    std::mt19937 random(4);
    Values<std::string> words(3000);
    for (auto& word : words) word = random() % 5 == 0 ? nullopt : std::optional(std::to_string(random()));
    Values<std::int64_t> rows(1500);
    Values<std::string> expected;
    for (auto& row : rows) {
        if (random() % 7 != 0) row = random() % words.size();
        expected.push_back(row ? words[static_cast<std::size_t>(*row)] : nullopt);
    }
    auto* memory = std::pmr::get_default_resource();
    const ml::detail::TakenRows picks(*first_column(ml::Table().add("row", rows)).source<std::int64_t>(), memory);

    const AnyColumn taken = first_column(ml::Table().add("x", words)).take(picks, memory);
    words.assign(words.size(), "changed");
    CHECK(holds(table_of(taken), "x", expected));
    CHECK(holds(table_of(ml::detail::null_column(3000).take(picks, memory)), "x", Values<double>(1500)));
    CHECK(refuses(ml::ErrorCode::out_of_range, "has 1500", [&] { return taken.take(picks, memory); }));
}

TEST_CASE("decimals read as exact text and as the nearest double") {
    const auto table = decimals({Int128::of(std::int64_t{-1250}), Int128{7, 0}, nullopt, Int128{}, ten_to(30)}, 2);
    CHECK(holds<std::string>(table, "x", {"-12.50", "0.07", nullopt, "0.00", "1" + std::string(28, '0') + ".00"}));
    CHECK(holds<double>(decimals({Int128{110, 0}, -Int128{7, 0}}, 2), "x", {1.1, -0.07}));
    CHECK(holds<std::string>(decimals({Int128{12, 0}, Int128{}}, -2), "x", {"1200", "0"}));
}

TEST_CASE("decimal keys split into words only when they must") {
    auto* memory = std::pmr::get_default_resource();
    const auto narrow = first_column(decimals({-Int128{3, 0}, nullopt}, 1)).sort_keys(memory);
    REQUIRE(narrow.size() == 1);
    CHECK(holds<std::int64_t>(table_of(narrow[0]), "x", {-3, nullopt}));

    const auto wide = first_column(decimals({-Int128{1, 0}, nullopt, Int128{2, 5}}, 1)).sort_keys(memory);
    REQUIRE(wide.size() == 2);
    CHECK(holds<std::int64_t>(table_of(wide[0]), "x", {-1, nullopt, 5}));
    CHECK(holds<std::uint64_t>(table_of(wide[1]), "x", {~std::uint64_t{0}, nullopt, 2}));
}

TEST_CASE("decimal arithmetic stops at 38 digits") {
    using namespace ml::detail;
    const Int128 nine = try_multiply(ten_to(37), Int128{9, 0}).value();
    const Int128 largest = try_add(nine, try_add(ten_to(37), -Int128{1, 0}).value()).value();
    CHECK(decimal_text(-largest, 0) == "-" + std::string(38, '9'));
    const Int128 word = Int128::of(std::numeric_limits<std::int64_t>::max());
    CHECK(decimal_text(try_multiply(word, -word).value(), 0) == "-85070591730234615847396907784232501249");
    CHECK_FALSE(try_add(largest, Int128{1, 0}));
    CHECK_FALSE(try_add(-largest, -largest));
    CHECK_FALSE(try_multiply(ten_to(19), ten_to(19)));
    CHECK_FALSE(try_multiply(largest, largest));

    const DecimalSum sum;
    const auto total = [&](const std::vector<Int128>& values) {
        DecimalSum::State state = sum.lift(Int128{});
        for (const Int128 value : values) state = sum.combine(state, sum.lift(value));
        return sum.finish(state);
    };
    CHECK((total({largest, largest, largest, largest, -largest, -largest, -largest}) == largest));
    CHECK(refuses(ml::ErrorCode::overflow, "38 digits", [&] { return total({largest, Int128{1, 0}}); }));
    CHECK(refuses(ml::ErrorCode::overflow, "38 digits", [&] { return total({largest, largest, largest, largest}); }));
}
