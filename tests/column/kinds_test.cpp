// Every kind of column going in, and the two kinds coming out.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "oracle/harness.hpp"

using namespace harness;
using namespace std::chrono;

namespace {

const auto in_order = ml::order_by(ml::input_order);

/// Uses `column` as an order key and as an argument; `cells` is what it holds.
template <class Column>
void check_kind(const Column& column, const Values& cells) {
    const oracle::Window window{cells.size(), {}, {{cells, true}}};
    CHECK_WINDOW(ml::order_by(ml::desc(column)), ml::lag(column), shift(window, cells, false, 1, false));
}

template <class T>
void check_element_type(const std::vector<T>& pool) {
    Random random{1};
    const auto column = random.with_nulls(random.draw(40, pool), 20);
    const auto pairs = between<oracle::Unit::rows>(preceding(2), current_row());
    const oracle::Window window{column.size(), {}, {oracle::input_order(column.size())}};
    const auto frames = frames_of(window, pairs.oracle);
    const auto [before, least] = ml::evaluate(in_order.frame(pairs.library), ml::lag(column), ml::min(column));
    static_assert(std::is_same_v<decltype(before), const ml::NullableColumn<T>>);
    static_assert(std::is_same_v<decltype(least), const ml::NullableColumn<T>>);
    CHECK_COLUMN(before, shift(window, values_of(column), false, 1, false));
    CHECK_COLUMN(least, oracle::min(frames, values_of(column)));
}

struct Trade {
    std::string symbol;
    std::optional<double> price;
    int size;

    std::string label() const { return symbol + ", a label too long to stay inline, " + std::to_string(size); }
};

enum class Level : std::int8_t { low = -100, middle = 0, high = 100 };

/// Copyable, and no more than that.
struct Parcel {
    explicit Parcel(int weight) : contents(std::make_shared<int>(weight)) {}
    std::shared_ptr<int> contents;
};

struct alignas(64) Money {
    explicit Money(std::int64_t amount) : cents(amount) {}
    friend Money operator+(const Money& a, const Money& b) { return Money{a.cents + b.cents}; }
    friend auto operator<=>(const Money&, const Money&) = default;
    std::int64_t cents;
};

}  // namespace

TEST_CASE("Any sized random-access range is a column") {
    Random random{1};
    const auto numbers = random.integers(300, 40);
    const Values cells = values_of(numbers);
    check_kind(std::span{numbers}, cells);
    check_kind(std::deque<std::int64_t>(numbers.begin(), numbers.end()), cells);
    check_kind(numbers | std::views::reverse, Values(cells.rbegin(), cells.rend()));
    check_kind(std::views::iota(std::int64_t{0}, std::int64_t{50}), values_of(row_ids(50)));
    const auto doubled = numbers | std::views::transform([](std::int64_t x) { return std::optional{2 * x}; });
    check_kind(doubled, values_of(doubled));
    check_kind(std::array<std::int64_t, 3>{2, 3, 1}, {2, 3, 1});
    const std::int64_t plain[] = {2, 3, 1};
    check_kind(plain, {2, 3, 1});
    const auto flags = random.draw<bool>(130, {false, true});
    check_kind(flags, values_of(flags));
}

TEST_CASE("nullable reads an Arrow bitmap from any bit offset") {
    Random random{2};
    const auto numbers = random.integers(150, 30);
    const auto bits = generate(40, [&](std::int64_t) { return static_cast<std::uint8_t>(random.bits()); });
    for (const std::size_t offset : {0U, 1U, 7U, 8U, 13U, 67U}) {
        INFO("offset " << offset);
        Values cells = values_of(numbers);
        for (std::size_t row = 0; row < cells.size(); ++row) {
            if ((bits[(row + offset) / 8] >> (row + offset) % 8 & 1) == 0) cells[row] = null;
        }
        const std::vector<std::uint8_t> no_spare_bytes(bits.data(), bits.data() + (offset + cells.size() + 7) / 8);
        check_kind(ml::nullable(numbers, no_spare_bytes.data(), offset), cells);
    }
    check_kind(ml::nullable(numbers, static_cast<const std::uint8_t*>(nullptr), 5), values_of(numbers));
    CHECK_COLUMN(ml::coalesce(ml::nullable(numbers, nullptr), -1), values_of(numbers));
}

TEST_CASE("What lies under a null is never read as a value") {
    const std::vector<std::int64_t> x{1, highest, highest, 2};
    const std::uint8_t bits = 0b1001;
    CHECK_WINDOW(in_order, ml::sum(ml::nullable(x, &bits)), {1, 1, 1, 3});
    const std::vector<double> y{not_a_number, 1, not_a_number, 2};
    check_kind(ml::nan_as_null(y), {null, 1.0, null, 2.0});
    CHECK_WINDOW(in_order, ml::sum(ml::nan_as_null(y)), {null, 1.0, 1.0, 3.0});
}

TEST_CASE("field reads a member, or what a callable makes of the struct") {
    Random random{3};
    const auto trades = generate(60, [&](std::int64_t) {
        const auto size = static_cast<int>(random.below(9));
        return Trade{random.one_of<std::string>({"ABC", "XYZ"}), size == 0 ? null : std::optional{size * 0.5}, size};
    });
    Values prices, labels;
    for (const Trade& trade : trades) {
        prices.emplace_back(trade.price);
        labels.emplace_back(trade.label());
    }
    check_kind(ml::field(trades, &Trade::price), prices);
    const auto label = ml::field(trades, [](const Trade& trade) { return trade.label(); });
    check_kind(label, labels);

    const oracle::Window window{trades.size(), {{labels}}, {}};
    const auto frames =
        frames_of(window, between<oracle::Unit::rows>(unbounded_preceding(), unbounded_following()).oracle);
    CHECK_WINDOW(ml::partition_by(label), ml::max(label), oracle::max(frames, labels));
    CHECK_WINDOW(ml::partition_by(label), ml::mode(label), labels);
}

TEST_CASE("Offset functions and extremes keep the element type") {
    check_element_type<bool>({false, true});
    check_element_type<std::uint64_t>({0, 7, std::uint64_t{1} << 63, ~std::uint64_t{0}});
    check_element_type<float>({-1.5F, 0.1F, static_cast<float>(inf), static_cast<float>(not_a_number)});
    check_element_type<Level>({Level::low, Level::middle, Level::high});
    check_element_type<sys_seconds>({sys_seconds{-5s}, sys_seconds{}, sys_seconds::max()});
    check_element_type<year_month_day>({1969y / 12 / 31, 2024y / 2 / 29, 2024y / 3 / 1});
    check_element_type<std::string>({"", "a", "z", "\xc3\xa9", std::string{"a\0b", 3}, std::string(90, 'a')});
    check_element_type<std::string_view>({"", "a", "z", "\xc3\xa9"});
}

TEST_CASE("A null C string is null") {
    const std::vector<const char*> name{"bob", nullptr, "ann"};
    check_kind(name, {"bob", null, "ann"});
    static_assert(
        std::is_same_v<decltype(ml::evaluate(in_order, ml::lag(name))), ml::NullableColumn<std::string_view>>);
}

TEST_CASE("Text results outlive their input") {
    const std::string first(100, 'a'), second(100, 'b');
    auto words = std::make_unique<std::vector<std::string>>(std::vector{first, second});
    const std::vector<std::string_view> views(words->begin(), words->end());
    auto results = std::make_unique<ml::NullableColumn<std::string_view>>(ml::evaluate(in_order, ml::max(views)));
    const auto before = ml::evaluate(in_order, ml::lag(*words));
    const auto taken = ml::take(views, std::views::iota(1, 2));
    for (std::string& word : *words) std::fill(word.begin(), word.end(), '?');
    words.reset();
    const auto copy = *results;
    results.reset();
    CHECK_COLUMN(copy, {first, second});
    CHECK_COLUMN(before, {null, first});
    CHECK_COLUMN(taken, {second});
    CHECK(before.values()[1] == first);
}

TEST_CASE("Any copyable type can be lagged") {
    const auto parcels = generate(30, [](std::int64_t row) { return Parcel{static_cast<int>(row)}; });
    const auto weight = [](const Parcel& parcel) { return *parcel.contents; };
    const oracle::Window window{30, {}, {oracle::input_order(30)}};
    const Values weights = values_of(row_ids(30));
    CHECK_SILENT(under_each_setup([&](const ml::Options& options) {
        const auto [before, after] =
            ml::evaluate(options, in_order, ml::lag(parcels, 2), ml::lead(parcels, 1, Parcel{-1}));
        return difference(values_of(ml::map(weight, before)), shift(window, weights, false, 2, false)) +
               difference(values_of(ml::map(weight, after)), shift(window, weights, true, 1, false, Values(30, -1)));
    }));
    CHECK_COLUMN(ml::map(weight, ml::evaluate(in_order, ml::lag(parcels, 99))), Values(30));
    CHECK(std::all_of(parcels.begin(), parcels.end(), [](const Parcel& p) { return p.contents.use_count() == 1; }));
}

TEST_CASE("Any type with + can be summed, and any with <=> has a maximum") {
    const Optionals<Money> paid{null, Money{250}, Money{100}, Money{400}};
    const auto [total, most] = ml::evaluate(in_order, ml::sum(paid), ml::max(paid));
    CHECK_COLUMN(ml::map(&Money::cents, total), {null, 250, 350, 750});
    CHECK_COLUMN(ml::map(&Money::cents, most), {null, 250, 250, 400});
    CHECK(reinterpret_cast<std::uintptr_t>(total.values().data()) % alignof(Money) == 0);
}

TEST_CASE("Containers are borrowed and read when evaluated") {
    std::vector<int> key, x;
    const auto spec = ml::order_by(key);
    const auto total = ml::sum(x);
    key = {3, 1, 2};
    x = {10, 20, 30};
    CHECK_COLUMN(ml::evaluate(spec, total), {60, 20, 50});
    key.push_back(0);
    x.push_back(1);
    CHECK_COLUMN(ml::evaluate(spec, total), {61, 21, 51, 1});
}

TEST_CASE("A temporary view is held by value, and a temporary result is moved in") {
    const std::vector<int> x{3, 1, 2, 9};
    const auto spec = ml::order_by(ml::map(std::negate{}, std::span{x}.first(3)));
    const auto total = ml::sum(ml::evaluate(in_order, ml::lag(std::span{x}.first(3))));
    auto copy = spec;
    const auto moved = std::move(copy);
    CHECK_COLUMN(ml::evaluate(spec, total), {null, 4, 1});
    CHECK_COLUMN(ml::evaluate(moved, total), {null, 4, 1});
}

TEST_CASE("Results are ordinary ranges") {
    static_assert(std::ranges::contiguous_range<ml::Column<bool>> && std::ranges::sized_range<ml::Column<bool>>);
    static_assert(std::ranges::random_access_range<const ml::NullableColumn<int>>);
    static_assert(std::is_same_v<std::ranges::range_value_t<ml::NullableColumn<int>>, std::optional<int>>);

    const std::vector<int> x{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
    auto before = ml::evaluate(in_order, ml::lag(x, 3));
    static_assert(std::is_same_v<decltype(before.values()), std::span<const int>>);
    CHECK(before.values().size() == 10);
    CHECK(before.values()[9] == 6);
    CHECK(before.validity()[0] == 0b1111'1000);
    CHECK((before.validity()[1] & 0b11) == 0b11);
    CHECK(std::ranges::count(before, std::optional<int>{}) == 3);
    CHECK((*(before.end() - 2) == 5 && before.begin()[4] == 1));

    const Values cells = values_of(before);
    check_kind(before, cells);
    const auto moved = std::move(before);
    CHECK_COLUMN(moved, cells);
}

TEST_CASE("map gives null for null, and a plain Column where none can arise") {
    const std::vector<int> a{10, 20, 30};
    const Optionals<int> b{1, null, 0};
    static_assert(std::is_same_v<decltype(ml::map(std::minus{}, a, a)), ml::Column<int>>);
    static_assert(std::is_same_v<decltype(ml::map(std::less{}, a, b)), ml::NullableColumn<bool>>);
    CHECK_COLUMN(ml::map(std::minus{}, a, b), {9, null, 30});
    CHECK_COLUMN(ml::map([](int x, int y) { return y == 0 ? null : std::optional{x / y}; }, a, b), {10, null, null});
    CHECK_COLUMN(ml::map([](int x) { return std::to_string(x); }, a), {"10", "20", "30"});
    int calls = 0;
    CHECK_COLUMN(ml::map([&](int x) { return x + ++calls; }, b), {2, null, 2});
    CHECK(calls == 2);
    CHECK_COLUMN(ml::map(std::negate{}, std::span<const int>{}), {});
    CHECK_ERROR(ml::map(std::minus{}, a, std::span{a}.first(2)), length_mismatch, "2", "3");
}

TEST_CASE("coalesce fills nulls from a scalar or a column") {
    const Optionals<int> x{1, null, null}, y{7, 8, null};
    const Optionals<std::string> name{"ann", null, ""};
    static_assert(std::is_same_v<decltype(ml::coalesce(x, 0)), ml::Column<int>>);
    static_assert(std::is_same_v<decltype(ml::coalesce(x, y)), ml::NullableColumn<int>>);
    CHECK_COLUMN(ml::coalesce(x, 0), {1, 0, 0});
    CHECK_COLUMN(ml::coalesce(x, y), {1, 8, null});
    CHECK_COLUMN(ml::coalesce(name, "n/a"), {"ann", "n/a", ""});
    CHECK_ERROR(ml::coalesce(x, std::span{y}.first(2)), length_mismatch, "2", "3");
    CHECK_ERROR(ml::coalesce(x, highest), overflow, "coalesce");
}

TEST_CASE("take picks rows in the order asked") {
    const std::vector<std::string> name{"ann", "bob", "cy"};
    const Optionals<int> age{30, null, 50};
    const Rows rows{2, 1, 2, 0}, none, beyond{3};
    const std::vector<int> negative{-1};
    static_assert(std::is_same_v<decltype(ml::take(name, rows)), ml::Column<std::string>>);
    CHECK_COLUMN(ml::take(name, rows), {"cy", "bob", "cy", "ann"});
    CHECK_COLUMN(ml::take(age, rows), {50, null, 50, 30});
    CHECK_COLUMN(ml::take(name, none), {});
    CHECK_COLUMN(ml::take(name, ml::top_n(ml::order_by(ml::desc(age)), 2, ml::Ties::cut)), {"cy", "ann"});
    CHECK_ERROR(ml::take(name, beyond), out_of_range, "3");
    CHECK_ERROR(ml::take(name, negative), out_of_range, "-1");
}
