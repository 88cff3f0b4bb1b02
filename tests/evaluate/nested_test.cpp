// Calls as the arguments, filters, defaults and second keys of other calls, against the oracle applied twice.
#include <cmath>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "oracle/counting_resource.hpp"
#include "oracle/harness.hpp"

using namespace harness;

namespace {

Optionals<double> numbers_for(const Shape& shape) {
    Random random{shape.rows};
    return random.with_nulls(random.quarters(shape.rows), shape.null_percent);
}

Values lagged(const Shape& shape, const Values& x, std::int64_t n = 1) {
    return oracle::shift(shape.window, x, false, n, false);
}

oracle::Frames trailing(const Shape& shape, std::int64_t rows) {
    return frames_of(shape.window, {oracle::Unit::rows, preceding(rows - 1).oracle, {}});
}

/// `rule` of each row of `a` and `b`, and null where either is.
Values combined(const Values& a, const Values& b, Value (*rule)(const Value&, const Value&)) {
    Values result(a.size());
    for (std::size_t row = 0; row < a.size(); ++row) {
        if (!a[row].null() && !b[row].null()) result[row] = rule(a[row], b[row]);
    }
    return result;
}

Values first_present(Values a, const Values& b) {
    for (std::size_t row = 0; row < a.size(); ++row) {
        if (a[row].null()) a[row] = b[row];
    }
    return a;
}

/// Takes and gives a `std::string`, for which the engine has only views.
struct Longest {
    using State = std::string;
    static State lift(const std::string& text) { return text; }
    static State combine(const State& a, const State& b) { return b.size() > a.size() ? b : a; }
    static std::string finish(const State& text) { return text; }
};

}  // namespace

TEST_CASE("A nested call is an argument under every style of frame") {
    for (const Shape& shape : shapes()) {
        const auto x = numbers_for(shape);
        const Values change = combined(values_of(x), lagged(shape, values_of(x)),
                                       [](const Value& a, const Value& b) { return Value(a.real - b.real); });
        for_each_style_of_frame(shape, [&](const auto& spec, const oracle::Frames& frames) {
            CHECK_WINDOW(spec, ml::avg(ml::map(std::minus(), x, ml::lag(x))), oracle::avg(frames, change));
        });
    }
}

TEST_CASE("An inner call takes the window's frame, and not the outer call's frame or filter") {
    for (const Shape& shape : shapes()) {
        INFO(shape.name);
        const auto x = numbers_for(shape);
        const auto keep = generate(shape.rows, [](std::int64_t row) { return row % 3 != 0; });
        const auto outer = oracle::filter(trailing(shape, 9), values_of(keep));
        CHECK_WINDOW(spec_of(shape).frame(ml::trailing_rows(3)),
                     ml::max(ml::sum(x)).over(ml::trailing_rows(9)).filter(keep),
                     oracle::max(outer, oracle::sum(trailing(shape, 3), values_of(x))));
    }
}

TEST_CASE("The reaches of nested calls add up, backwards and forwards") {
    for (const Shape& shape : shapes()) {
        INFO(shape.name);
        const auto x = numbers_for(shape);
        for (const int n : {1, -2, 7, -11}) {
            const Values sums = oracle::sum(trailing(shape, 4), lagged(shape, values_of(x), n));
            CHECK_WINDOW(spec_of(shape), ml::lag(ml::sum(ml::lag(x, n)).over(ml::trailing_rows(4)), n),
                         lagged(shape, sums, n));
        }
    }
}

TEST_CASE("A nested call may be a filter, a default, a key or a fallback") {
    for (const Shape& shape : shapes()) {
        INFO(shape.name);
        const auto x = numbers_for(shape);
        const auto spec = spec_of(shape).frame(ml::trailing_rows(5));
        const Values values = values_of(x), before = lagged(shape, values);
        const auto frames = trailing(shape, 5);
        const Values rose =
            combined(values, before, [](const Value& a, const Value& b) { return Value(a.real > b.real); });
        CHECK_WINDOW(spec, ml::sum(x).filter(ml::map(std::greater(), x, ml::lag(x))),
                     oracle::sum(oracle::filter(frames, rose), values));
        CHECK_WINDOW(spec, ml::lag(x, 2, ml::sum(x)),
                     oracle::shift(shape.window, values, false, 2, false, oracle::sum(frames, values)));
        CHECK_WINDOW(spec, ml::max_by(ml::lag(x), ml::rank()),
                     oracle::extreme_by(frames, before, oracle::rank(shape.window), 1));
        CHECK_WINDOW(spec, ml::coalesce(x, ml::lag(x)), first_present(values, before));
        CHECK_WINDOW(spec, ml::count(ml::lag(x)), oracle::count(oracle::present(frames, before)));
    }
}

TEST_CASE("Every way of reading an argument gives the same for a nested call as for its column") {
    for (const Shape& shape : shapes()) {
        INFO(shape.name);
        const auto spec = spec_of(shape).frame(ml::trailing_rows(6));
        const auto inner = ml::lag(ml::dense_rank());
        const auto column = ml::evaluate(spec, inner);
        CHECK_COLUMN(column, lagged(shape, oracle::dense_rank(shape.window)));
        const auto check = [&](auto call_on) {
            CHECK_WINDOW(spec, call_on(inner), values_of(ml::evaluate(spec, call_on(column))));
        };
        check([](const auto& x) { return ml::ewma(x, 0.25); });
        check([](const auto& x) { return ml::median(x); });
        check([](const auto& x) { return ml::rank().order_by(ml::desc(x)).ignore_nulls(); });
        check([](const auto& x) { return ml::nth_value(x, x).order_by(x); });
        check([](const auto& x) { return ml::scan(std::int64_t{0}, std::plus(), x); });
    }
}

TEST_CASE("Text that a nested call makes lasts as long as anything points to it", "[threads]") {
    for (const Shape& shape : shapes()) {
        INFO(shape.name);
        const auto id = row_ids(shape.rows);
        const auto spell = [](std::int64_t n, char letter) {
            return std::string(static_cast<std::size_t>(20 + n % 7), letter);
        };
        const auto text = ml::map(spell, ml::lag(id), 'x');
        const Values before = lagged(shape, values_of(ml::map(spell, id, 'x')), 2);
        CHECK_WINDOW(spec_of(shape), ml::lag(text), before);
        const auto longest = ml::aggregate(Longest(), ml::lag(text)).over(ml::trailing_rows(3));
        CHECK_WINDOW(spec_of(shape), ml::coalesce(longest, "none"),
                     first_present(oracle::max(trailing(shape, 3), before), Values(shape.rows, "none")));
    }
}

TEST_CASE("Calls nest in a window with no order") {
    for (const Shape& shape : shapes()) {
        INFO(shape.name);
        const auto x = numbers_for(shape);
        const oracle::Window window{shape.rows, {{values_of(shape.group)}}, {}};
        const auto whole =
            frames_of(window, {oracle::Unit::rows, unbounded_preceding().oracle, unbounded_following().oracle});
        const Values above = combined(values_of(x), oracle::min(whole, values_of(x)),
                                      [](const Value& a, const Value& b) { return Value(a.real - b.real); });
        CHECK_WINDOW(ml::partition_by(shape.group), ml::sum(ml::map(std::minus(), x, ml::min(x))),
                     oracle::sum(whole, above));
    }
}

TEST_CASE("nan_as_null takes a call") {
    const std::vector<double> x{0, 0, 2, 4};
    const auto growth = ml::map(std::divides(), x, ml::lag(x));
    CHECK_WINDOW(ml::order_by(ml::input_order), ml::nan_as_null(growth), {null, null, inf, 2.0});
}

TEST_CASE("A nested call's errors reach the caller") {
    const std::vector<double> x{1, 2, 3}, shorter{1, 2};
    const auto spec = ml::order_by(x);
    CHECK_ERROR(ml::evaluate(spec, ml::avg(ml::map(std::minus(), x, ml::lag(shorter)))), length_mismatch,
                "argument of lag has 2 rows");
    const auto refuse = [](double) -> double { throw std::domain_error("refused"); };
    CHECK_THROWS_AS(ml::evaluate(spec, ml::map(refuse, ml::lag(x))), std::domain_error);
}

TEST_CASE("An inner result never becomes a whole column") {
    Random random{9};
    const std::size_t rows = 400'000;
    const auto group = generate(rows, [](std::int64_t row) { return row / 100; });
    const auto x = random.quarters(rows);
    const auto spec = ml::partition_by(group).order_by(ml::input_order).frame(ml::trailing_rows(20));
    oracle::CountingResource alone, nested;
    static_cast<void>(ml::evaluate({.memory = &alone}, spec, ml::avg(x)));
    static_cast<void>(ml::evaluate({.memory = &nested}, spec, ml::avg(ml::map(std::minus(), x, ml::lag(x)))));
    CHECK(nested.peak < alone.peak + rows * sizeof(double));
}

TEST_CASE("A list may be nested, or go into vectors") {
    const std::vector<std::string> page{"home", "pay", "home"};
    const auto spec = ml::order_by(ml::input_order);
    const auto last = [](const std::vector<std::string>& pages) { return pages.back(); };
    std::vector<std::vector<std::string>> sets(3);
    CHECK_COLUMN(
        ml::evaluate(spec, ml::collect_set(page).into(sets), ml::string_agg(ml::map(last, ml::collect_set(page)), "/")),
        {"home", "home/pay", "home/pay/pay"});
    CHECK(sets == std::vector<std::vector<std::string>>{{"home"}, {"home", "pay"}, {"home", "pay"}});
}
