// The order rows are put in: every type of key, many keys at once, the Partitioner, and top_n.
#include <bit>
#include <chrono>
#include <compare>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "oracle/harness.hpp"

using namespace harness;
using namespace std::chrono;

namespace {

template <class Partitioner>
std::string wrong_layout(const Partitioner& sorted, const oracle::Window& window) {
    const Rows order = rows_of(sorted.order());
    if (!is_concatenation(order, window.partitions)) return "the wrong order";
    std::size_t next = 0;
    for (const auto part : sorted.partitions()) {
        if (part.offset() != next || part.size() != window.partition_of(order.at(next)).size())
            return "a wrong partition";
        next += part.size();
    }
    return next == window.size ? "" : "partitions are missing";
}

template <class Spec>
void check_order(const Spec& spec, const oracle::Window& window) {
    CHECK_SILENT(under_each_setup(
        [&](const ml::Options& options) { return wrong_layout(ml::Partitioner{options, spec}, window); }));
    CHECK_WINDOW(spec, ml::dense_rank(), oracle::dense_rank(window));
}

/// Partitions and orders by keys drawn from `pool`, and from narrower slices of it.
template <class T>
void check_key(const std::vector<T>& pool) {
    Random random{pool.size()};
    for (int trial = 0; trial < 8; ++trial) {
        const bool descending = (trial & 1) != 0, nulls_first = (trial & 2) != 0, narrow = (trial & 4) != 0;
        INFO("descending " << descending << ", nulls first " << nulls_first << ", narrow " << narrow);
        const std::vector<T> two{random.one_of(pool), random.one_of(pool)};
        const auto group = random.draw(70, narrow ? pool : two);
        const auto key = random.with_nulls(random.draw(70, narrow ? two : pool), trial % 3 * 10);
        check_order(ml::partition_by(group).order_by(directed(key, descending, nulls_first)),
                    {70, {{values_of(group)}}, {{values_of(key), descending, nulls_first}}});
    }
}

template <class T>
void check_integer_key() {
    constexpr T low = std::numeric_limits<T>::min(), high = std::numeric_limits<T>::max();
    check_key<T>({low, low + 1, low / 2, 0, 1, 100, high / 2, high / 2 + 1, high - 1, high});
}

template <class T>
void check_float_key() {
    using Limits = std::numeric_limits<T>;
    check_key<T>({-Limits::infinity(), Limits::lowest(), -1, -Limits::denorm_min(), -T{0}, 0, Limits::denorm_min(), 1,
                  1 + Limits::epsilon(), Limits::max(), Limits::infinity(), Limits::quiet_NaN(), -Limits::quiet_NaN()});
}

enum class Suit : std::int64_t { clubs = lowest, diamonds = -1, hearts = 3, spades = highest };

/// Ordered by its number alone, so that different values can be peers.
struct Version {
    Version(int major, int build) : number(major), ignored(build) {}
    friend std::weak_ordering operator<=>(const Version& a, const Version& b) { return a.number <=> b.number; }
    explicit operator std::int64_t() const { return number; }
    int number, ignored;
};

std::vector<std::string> awkward_text() {
    using namespace std::string_literals;
    std::vector<std::string> pool{"",  "\0"s,  "\0\0"s, "a",        "a\0"s,    "a\0b"s,
                                  "B", "\x7f", "\x80",  "\xc3\xa9", "\xff\xff"};
    for (const std::size_t length : {3U, 6U, 7U, 8U, 15U, 16U, 100U}) {
        for (const std::string& tail : {""s, "\0"s, "a"s, "\xe9"s}) pool.push_back(std::string(length, 'k') + tail);
    }
    return pool;
}

}  // namespace

TEST_CASE("Integer keys sort by value up to their limits") {
    check_key<bool>({false, true});
    check_integer_key<std::int8_t>();
    check_integer_key<std::uint16_t>();
    check_integer_key<std::int32_t>();
    check_integer_key<std::int64_t>();
    check_integer_key<std::uint64_t>();
    check_key<Suit>({Suit::clubs, Suit::diamonds, Suit::hearts, Suit::spades});
}

TEST_CASE("Float keys put NaN above every number, and both zeros together") {
    check_float_key<float>();
    check_float_key<double>();
    check_key<duration<double>>({-1.5s, -0.0s, 0.0s, 0.25s, duration<double>{inf}, duration<double>{not_a_number}});

    const std::vector<long double> fine{
        1 + std::numeric_limits<long double>::epsilon(), not_a_number, 1, not_a_number, -0.0L, 0};
    CHECK_WINDOW(ml::order_by(fine), ml::dense_rank(), {3, 4, 2, 4, 1, 1});
}

TEST_CASE("Time keys sort by time") {
    using Instant = sys_time<nanoseconds>;
    check_key<Instant>(
        {Instant::min(), Instant{-1ns}, Instant{}, Instant{1ns}, sys_days{2024y / 1 / 1}, Instant::max()});
    check_key<year_month_day>({year{-40} / 3 / 15, 1969y / 12 / 31, 1970y / 1 / 1, 2024y / 1 / 31, 2024y / 2 / 1});
}

TEST_CASE("Text keys sort by bytes") {
    const auto pool = awkward_text();
    check_key(pool);
    check_key(std::vector<std::string_view>(pool.begin(), pool.end()));
}

TEST_CASE("Any type with <=> is a key") { check_key<Version>({{1, 0}, {1, 9}, {2, 5}, {2, 4}, {-3, 7}, {10, 0}}); }

TEST_CASE("Ascending puts nulls first and descending last, and ties keep their input order") {
    const Optionals<int> key{2, null, 1, 2, null};
    CHECK_WINDOW(ml::order_by(key), ml::row_number(), {4, 1, 3, 5, 2});
    CHECK_WINDOW(ml::order_by(ml::asc(key)), ml::row_number(), {4, 1, 3, 5, 2});
    CHECK_WINDOW(ml::order_by(ml::desc(key)), ml::row_number(), {1, 4, 3, 2, 5});
    CHECK_WINDOW(ml::order_by(key, ml::desc(ml::input_order)), ml::row_number(), {5, 2, 3, 4, 1});
}

TEST_CASE("Keys of any total width sort together") {
    Random random{5};
    const auto text = awkward_text();
    for (int trial = 0; trial < 120; ++trial) {
        INFO("trial " << trial);
        const auto rows = static_cast<std::size_t>(random.below(trial % 10 == 0 ? 700 : 90));
        const auto numbers = [&] {
            const auto shift = random.below(64);
            const auto pool = generate(random.one_of<std::size_t>({1, 2, 2, 3, 300}),
                                       [&](std::int64_t) { return static_cast<std::int64_t>(random.bits()) >> shift; });
            return random.with_nulls(random.draw(rows, pool), random.one_of<int>({0, 0, 20}));
        };
        const auto a = numbers(), c = numbers(), e = numbers();
        const auto b = random.with_nulls(random.draw<std::string>(rows, {random.one_of(text), random.one_of(text)}), 5);
        const auto d = random.with_nulls(random.draw(rows, text), random.one_of<int>({0, 90}));
        const oracle::Key ck{values_of(c), random.chance(50), random.chance(50)};
        const oracle::Key dk{values_of(d), random.chance(50), random.chance(50)};
        const oracle::Key ek{values_of(e), random.chance(50), random.chance(50)};
        const std::vector<oracle::Key> groups{{values_of(a)}, {values_of(b)}};
        check_order(ml::partition_by(a, b).order_by(directed(c, ck.descending, ck.nulls_first),
                                                    directed(d, dk.descending, dk.nulls_first),
                                                    directed(e, ek.descending, ek.nulls_first)),
                    {rows, groups, {ck, dk, ek}});

        const oracle::Window unordered{rows, groups, {}};
        CHECK_WINDOW(ml::partition_by(a, b), ml::count(), oracle::for_each_row(rows, [&](std::size_t row) {
                         return static_cast<std::int64_t>(unordered.partition_of(row).size());
                     }));
    }
}

TEST_CASE("One row out of place is noticed wherever it stands") {
    constexpr std::size_t rows = 50;
    for (std::size_t stray = 0; stray < rows; ++stray) {
        INFO("row " << stray);
        auto group = generate(rows, [](std::int64_t row) { return row / 20; });
        auto key = generate(rows, [](std::int64_t row) { return std::optional{row / 2}; });
        if (stray % 3 == 0) {
            group[stray] = (group[stray] + 2) % 3;
        } else {
            key[stray] = *key[stray] - 2;
        }
        check_order(ml::partition_by(group).order_by(directed(key, false, true)),
                    {rows, {{values_of(group)}}, {{values_of(key)}}});
    }
}

TEST_CASE("A Partitioner serves many calls and leaves the columns alone") {
    for (const Shape& shape : shapes()) {
        INFO(shape.name);
        Shape copy = shape;
        auto id = row_ids(shape.rows);
        const auto near = between<oracle::Unit::range>(preceding(3), following(1));
        const Values want = fingerprints(frames_of(shape.window, near.oracle), values_of(id));
        for (const ml::detail::Tuning& tuning : {ml::detail::Tuning{}, scaled_tuning(3)}) {
            const ScopedTuning scope{tuning};
            const ml::Partitioner sorted{ml::partition_by(copy.group)
                                             .order_by(directed(copy.key, shape.descending, shape.nulls_first))
                                             .frame(near.library)};
            CHECK_SILENT(wrong_layout(sorted, shape.window));
            CHECK_WINDOW(sorted, ml::rank(), oracle::rank(shape.window));
            CHECK_WINDOW(sorted, ml::aggregate(Fingerprint{}, id), want);
        }
        CHECK((copy.group == shape.group && copy.key == shape.key && id == row_ids(shape.rows)));
    }
}

TEST_CASE("A Partitioner without an order keeps each partition in input order") {
    for (const Shape& shape : shapes()) {
        INFO(shape.name);
        const oracle::Window window{shape.rows, {{values_of(shape.key)}}, {}};
        CHECK_SILENT(under_each_setup([&](const ml::Options& options) {
            return wrong_layout(ml::Partitioner{options, ml::partition_by(shape.key)}, window);
        }));
    }
}

TEST_CASE("order and partitions outlive a temporary Partitioner") {
    const std::vector<int> key{30, 10, 20};
    Rows order, sizes;
    for (const auto row : ml::Partitioner{ml::order_by(key)}.order()) order.push_back(row);
    for (const auto part : ml::Partitioner{ml::order_by(key)}.partitions()) sizes.push_back(part.size());
    static_assert(
        std::is_same_v<std::ranges::range_value_t<decltype(ml::Partitioner{ml::order_by(key)}.order())>, std::size_t>);
    CHECK(order == Rows{1, 2, 0});
    CHECK(sizes == Rows{3});
}

TEST_CASE("top_n picks what row_number, rank and dense_rank would") {
    const auto check_top = [](const auto& spec, const oracle::Window& window) {
        const std::pair<ml::Ties, Values> rules[] = {{ml::Ties::cut, oracle::row_number(window)},
                                                     {ml::Ties::keep, oracle::rank(window)},
                                                     {ml::Ties::dense, oracle::dense_rank(window)}};
        for (const auto& rule : rules) {
            for (const std::int64_t n : std::vector<std::int64_t>{0, 1, 2, 3, 10, std::int64_t{1} << 32, highest}) {
                INFO("rule " << static_cast<int>(rule.first) << ", n = " << n);
                const auto want = oracle::top_n(window, rule.second, n);
                CHECK_SILENT(under_each_setup([&](const ml::Options& options) {
                    return is_concatenation(rows_of(ml::top_n(options, spec, n, rule.first)), want) ? ""
                                                                                                    : "the wrong rows";
                }));
            }
        }
    };
    for (const Shape& shape : shapes()) {
        INFO(shape.name);
        check_top(spec_of(shape), shape.window);
    }
    Random random{8};
    constexpr std::size_t rows = 900;
    const auto group = random.draw<std::string>(rows, {"north", "south", "east"});
    const auto coarse = random.draw<double>(rows, {-inf, -0.0, 0, 1e-300, 2, not_a_number});
    const auto fine = random.draw<std::int64_t>(rows, {lowest, -1, 0, 1, 2, highest});
    check_top(ml::partition_by(group).order_by(ml::desc(coarse), fine),
              {rows, {{values_of(group)}}, {{values_of(coarse), true}, {values_of(fine)}}});
    const auto improving = generate(rows, [](std::int64_t row) { return -row / 2; });
    check_top(ml::order_by(improving), {rows, {}, {{values_of(improving)}}});
}

TEST_CASE("top_n treats tied salaries by its rule") {
    const std::vector<int> salary{70, 90, 100, 80, 90};
    const auto spec = ml::order_by(ml::desc(salary));
    CHECK(rows_of(ml::top_n(spec, 2, ml::Ties::cut)) == Rows{2, 1});
    CHECK(rows_of(ml::top_n(spec, 3, ml::Ties::keep)) == Rows{2, 1, 4});
    CHECK(rows_of(ml::top_n(spec, 3, ml::Ties::dense)) == Rows{2, 1, 4, 3});
}
