// Results written to the caller's own spans, vectors and struct members.
#include <cstdint>
#include <deque>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "oracle/counting_resource.hpp"
#include "oracle/harness.hpp"

using namespace harness;

namespace {

struct Entry {
    std::int64_t group = 0;
    double x = 0;
    std::string label;
    int place = -1;
    std::optional<double> before = 99;
    std::string last_label = "stale";
};

}  // namespace

TEST_CASE("Results go into arrays, optionals and bits, in every shape of table", "[threads]") {
    for (const Shape& shape : shapes()) {
        INFO(shape.name);
        Random random{shape.rows};
        const auto x = random.with_nulls(random.quarters(shape.rows), shape.null_percent);
        const auto flag = generate(shape.rows, [&](std::int64_t) { return random.chance(50); });
        const auto filled = [](Values values, const Value& fill) {
            for (Value& value : values) value = value.null() ? fill : value;
            return values;
        };
        const Values before = oracle::shift(shape.window, values_of(x), false, 1, false);
        const Values flag_before = oracle::shift(shape.window, values_of(flag), false, 1, false);
        const oracle::Window unordered{shape.rows, {{values_of(shape.group)}}, {}};
        const Values totals = oracle::sum(frames_of(unordered, {oracle::Unit::range, {}, {}}), values_of(x));

        CHECK_SILENT(under_each_setup([&](const ml::Options& options) {
            std::vector<double> plain(shape.rows, 77), total(shape.rows, 77);
            Optionals<double> optional(shape.rows, 77), optional_total(shape.rows, 77);
            std::vector<bool> bits(shape.rows);
            const auto rank = ml::evaluate(options, spec_of(shape), ml::lag(x).into(std::span(plain), not_a_number),
                                           ml::rank(), ml::lag(x).into(optional), ml::lag(flag).into(bits, true));
            ml::evaluate(options, ml::partition_by(shape.group), ml::sum(x).into(total, -1),
                         ml::sum(x).into(optional_total));
            return difference(values_of(plain), filled(before, not_a_number)) +
                   difference(values_of(optional), before) +
                   difference(values_of(std::as_const(bits)), filled(flag_before, true)) +
                   difference(values_of(rank), oracle::rank(shape.window)) +
                   difference(values_of(total), filled(totals, -1.0)) + difference(values_of(optional_total), totals);
        }));
    }
}

TEST_CASE("A Query writes to the members of its own rows") {
    const ml::Query query{ml::partition_by(&Entry::group).order_by(ml::desc(&Entry::x)), ml::rank().into(&Entry::place),
                          ml::map(std::negate(), ml::lag(&Entry::x)).into(&Entry::before),
                          ml::lag(&Entry::label).into(&Entry::last_label, "none")};
    std::deque<Entry> entries{{1, 2.0, "b"}, {2, 5.0, "c"}, {1, 3.0, "a"}};
    static_assert(std::is_void_v<decltype(ml::evaluate(query, entries))>);
    ml::evaluate(query, entries);
    CHECK_COLUMN(entries | std::views::transform(&Entry::place), {2, 1, 1});
    CHECK_COLUMN(entries | std::views::transform(&Entry::before), {-3.0, null, null});
    CHECK_COLUMN(entries | std::views::transform(&Entry::last_label), {"a", "none", "none"});
}

TEST_CASE("A column of the wrong length, or an integer that does not fit, is an error") {
    const std::vector<int> x{200, 100};
    std::vector<std::int8_t> small(2), longer(3, 7);
    const auto spec = ml::order_by(ml::input_order);
    CHECK_ERROR(ml::evaluate(spec, ml::max(x).into(longer, 0)), length_mismatch, ".into() column of max has 3 rows");
    CHECK_COLUMN(longer, {7, 7, 7});
    CHECK_ERROR(ml::evaluate(spec, ml::max(x).into(small, 0)), overflow, "200", "does not fit");
    CHECK_ERROR(ml::max(x).into(small, 1000), overflow, "fill");
}

TEST_CASE("A column that overlaps an input or another output is refused before anything is written") {
    std::vector<double> memory{1, 2, 3, 4, 5, 6, 7, 8, 9};
    const auto part = [&](std::size_t first) { return std::span(memory).subspan(first, 3); };
    const auto run = [&](std::size_t key, std::size_t x, std::size_t first_out, std::size_t second_out) {
        ml::evaluate(ml::order_by(part(key)), ml::lag(part(x)).into(part(first_out), 0),
                     ml::lag(ml::lead(part(key))).into(part(second_out), 0));
    };
    CHECK_ERROR(run(0, 3, 5, 6), invalid_argument, "overlaps the .into() column of lag");
    CHECK_ERROR(run(0, 0, 2, 6), invalid_argument, "overlaps an order key");
    CHECK_ERROR(run(0, 1, 3, 6), invalid_argument, "overlaps the argument of lag");
    CHECK_COLUMN(memory, {1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0});
    run(0, 0, 3, 6);
    CHECK_COLUMN(memory, {1.0, 2.0, 3.0, 0.0, 1.0, 2.0, 0.0, 2.0, 3.0});

    std::vector<Entry> entries(2);
    const ml::Query onto_itself{ml::order_by(ml::input_order),
                                ml::lag(ml::lead(ml::nan_as_null(&Entry::x))).into(&Entry::x, 0)};
    CHECK_ERROR(ml::evaluate(onto_itself, entries), invalid_argument, "overlaps the argument of nan_as_null");
}

TEST_CASE("Overlap is judged by the bytes of each element, however the columns are laid out") {
    const auto overlap = [](auto&& a, auto&& b) {
        const auto first = ml::detail::make_reader(a);
        const auto second = ml::detail::make_reader(b);
        const auto test = [](const auto& p, const auto& q) {
            return ml::detail::overlap(ml::detail::placement_of(p), ml::detail::placement_of(q),
                                       std::pmr::get_default_resource());
        };
        return int{test(first, second)} + int{test(second, first)};
    };
    std::vector<Entry> rows(6);
    const auto x = ml::field(std::span(rows).first(3), &Entry::x);
    CHECK(overlap(x, ml::field(std::span(rows).subspan(2, 3), &Entry::x)) == 2);
    CHECK(overlap(x, ml::field(std::span(rows).subspan(3, 3), &Entry::x)) == 0);
    CHECK(overlap(x, ml::field(std::span(rows).subspan(1, 3), &Entry::group)) == 0);
    CHECK(overlap(x, rows) == 2);
    CHECK(overlap(x, ml::field(rows | std::views::reverse, &Entry::x)) == 2);
    CHECK(overlap(x, ml::field(rows | std::views::reverse, &Entry::group)) == 0);
    const std::vector<Entry*> picked{&rows[5], &rows[1]};
    CHECK(overlap(x, ml::field(picked, &Entry::x)) == 2);
    CHECK(overlap(x, ml::field(picked, &Entry::place)) == 0);
    std::vector<bool> bits(3), other_bits(3);
    CHECK(overlap(bits, bits) == 2);
    CHECK(overlap(bits, other_bits) == 0);
}

TEST_CASE("Nothing is allocated for a result that goes into the caller's memory") {
    const auto x = Random{4}.quarters(300'000);
    std::vector<double> out(x.size());
    const auto saved = [&](const auto& spec) {
        oracle::CountingResource returned, written;
        const auto column = ml::evaluate({.memory = &returned}, spec, ml::lag(x, 1, 0));
        ml::evaluate({.memory = &written}, spec, ml::lag(x).into(out, 0));
        CHECK(std::ranges::equal(out, column.values()));
        return static_cast<double>(returned.peak - std::min(returned.peak, written.peak)) /
               static_cast<double>(x.size());
    };
    CHECK(saved(ml::order_by(ml::input_order)) > 7.5);
    CHECK(saved(ml::order_by(x)) > 7.5);
}

TEST_CASE("Every input is read as it stood, though it reaches the target through a callable or a view") {
    struct Quote {
        double price;
    };
    const std::size_t rows = 300;
    const auto pairs = ml::order_by(ml::input_order).frame(ml::trailing_rows(2));
    Values want(rows, 2.0);
    want[0] = 1.0;
    CHECK_SILENT(under_each_setup([&](const ml::Options& options) {
        std::vector<Quote> quotes(rows, {1});
        const auto price = ml::field([](const Quote& quote) { return quote.price; });
        ml::evaluate(options, ml::Query{pairs, ml::sum(price).into(&Quote::price, 0.0)}, quotes);
        std::vector<double> out(rows, 1);
        ml::evaluate(options, pairs, ml::sum(std::views::transform(out, std::negate())).into(out, 0.0));
        return difference(values_of(ml::map(std::mem_fn(&Quote::price), quotes)), want) +
               difference(values_of(ml::map(std::negate(), out)), want);
    }));

    std::vector<std::string> words{std::string(30, 'a'), std::string(40, 'b'), std::string(50, 'c')};
    const std::vector<std::string_view> views(words.begin(), words.end());
    const auto next = ml::evaluate(pairs, ml::lag(views).into(words, ""), ml::lead(views));
    CHECK(words == std::vector<std::string>{"", std::string(30, 'a'), std::string(40, 'b')});
    CHECK_COLUMN(next, {std::string(40, 'b'), std::string(50, 'c'), null});
}

TEST_CASE("A call may be written to several targets, returned, and read on another window, all at once") {
    const std::vector<int> x{5, 3, 4};
    const auto before = ml::lag(x, 1, 9);
    CHECK_SILENT(under_each_setup([&](const ml::Options& options) {
        std::vector<int> one(3), other(3), alone(3);
        const auto [same, place] =
            ml::evaluate(options, ml::order_by(x), before.into(one, 0), before, ml::rank().over(ml::order_by(before)),
                         before.into(other, 0), ml::lead(before).into(alone, 0));
        return difference(values_of(one), {4, 9, 3}) + difference(values_of(other), {4, 9, 3}) +
               difference(values_of(same), {4, 9, 3}) + difference(values_of(place), {2, 3, 1}) +
               difference(values_of(alone), {0, 3, 4});
    }));
}
