// Counts, sums, extremes, the modifiers, and aggregates of the caller's own.
#include <chrono>
#include <cstdint>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "oracle/counting_resource.hpp"
#include "oracle/harness.hpp"

using namespace harness;

namespace {

const auto in_order = ml::order_by(ml::input_order);

auto last_rows(int count) { return ml::rows_between(ml::preceding(count - 1), ml::current_row); }

/// A state that owns memory and has no default, and an aggregate that has a setting.
struct Join {
    struct State {
        explicit State(std::string words) : text(std::move(words)) {}
        std::string text;
    };
    std::string separator;
    State lift(const std::string& word) const { return State{word}; }
    State combine(const State& a, const State& b) const { return State{a.text + separator + b.text}; }
    std::string finish(const State& state) const { return state.text; }
};

/// Two arguments, and a result that may be null.
struct Ratio {
    struct State {
        double above, below;
    };
    State lift(double x, std::int64_t y) const { return {x, static_cast<double>(y)}; }
    State combine(State a, State b) const { return {a.above + b.above, a.below + b.below}; }
    std::optional<double> finish(State s) const { return s.below == 0 ? null : std::optional{s.above / s.below}; }
};

struct Fragile {
    enum class Step { lift, combine, finish };
    using State = std::vector<std::int64_t>;
    Step breaks_at;

    State lift(std::int64_t x) const { return pass(Step::lift, {x}); }
    State combine(const State& a, const State& b) const { return pass(Step::combine, {std::max(a[0], b[0])}); }
    std::int64_t finish(const State& state) const { return pass(Step::finish, state)[0]; }

    State pass(Step step, State state) const {
        if (step == breaks_at && state[0] == 40) throw std::domain_error{"forty"};
        return state;
    }
};

}  // namespace

TEST_CASE("Counts, sums and extremes agree with the oracle") {
    for (const Shape& shape : shapes()) {
        Random random{shape.rows};
        auto numbers = random.quarters(shape.rows);
        for (double& number : numbers) {
            if (random.chance(5)) number = random.one_of<double>({inf, -inf, not_a_number, 1e40, -0.0});
        }
        const auto wild = random.with_nulls(numbers, shape.null_percent);
        const auto factor =
            random.with_nulls(random.draw<double>(shape.rows, {-1, 0.5, 1, 1.5, 2}), shape.null_percent);
        const auto whole =
            generate(shape.rows, [&](std::int64_t) { return random.below(highest / 128) - highest / 256; });
        const auto flag =
            random.with_nulls(random.draw<bool>(shape.rows, {true, true, true, false}), shape.null_percent);
        const Values wilds = values_of(wild), wholes = values_of(whole), flags = values_of(flag),
                     factors = values_of(factor);
        for_each_style_of_frame(shape, [&](const auto& spec, const oracle::Frames& frames) {
            CHECK_WINDOW(spec, ml::count(), oracle::count(frames));
            CHECK_WINDOW(spec, ml::count(wild), oracle::count(oracle::present(frames, wilds)));
            CHECK_WINDOW(spec, ml::count_if(flag), oracle::count(oracle::filter(frames, flags)));
            CHECK_WINDOW(spec, ml::sum(whole), oracle::sum(frames, wholes));
            CHECK_WINDOW(spec, ml::sum(wild), oracle::sum(frames, wilds));
            CHECK_WINDOW(spec, ml::avg(wild), oracle::avg(frames, wilds));
            CHECK_WINDOW(spec, ml::product(factor), oracle::product(frames, factors));
            CHECK_WINDOW(spec, ml::min(wild), oracle::min(frames, wilds));
            CHECK_WINDOW(spec, ml::max(wild), oracle::max(frames, wilds));
            CHECK_WINDOW(spec, ml::bool_and(flag), oracle::min(frames, flags));
            CHECK_WINDOW(spec, ml::bool_or(flag), oracle::max(frames, flags));
            CHECK_WINDOW(spec, ml::max_by(wild, factor), oracle::extreme_by(frames, wilds, factors, 1));
            CHECK_WINDOW(spec, ml::min_by(factor, wild), oracle::extreme_by(frames, factors, wilds, -1));
        });
    }
}

TEST_CASE("filter, distinct and min_periods agree with the oracle") {
    for (const Shape& shape : shapes()) {
        Random random{shape.rows};
        const auto x = random.with_nulls(random.integers(shape.rows, 12), shape.null_percent);
        const auto keep = random.with_nulls(random.draw<bool>(shape.rows, {true, true, false}), 10);
        const Values xs = values_of(x), keeps = values_of(keep);
        for_each_style_of_frame(shape, [&](const auto& spec, const oracle::Frames& frames) {
            const oracle::Frames kept = oracle::filter(frames, keeps), unique = oracle::distinct(frames, xs);
            const oracle::Frames counted = oracle::present(frames, xs), counted_kept = oracle::present(kept, xs);
            const auto fingerprint = ml::aggregate(Fingerprint{}, x);
            CHECK_WINDOW(spec, ml::count().filter(keep), oracle::count(kept));
            CHECK_WINDOW(spec, fingerprint.filter(keep), fingerprints(kept, xs));
            CHECK_WINDOW(spec, ml::count(x).distinct(), oracle::count(unique));
            CHECK_WINDOW(spec, fingerprint.distinct(), fingerprints(unique, xs));
            CHECK_WINDOW(spec, ml::count(x).min_periods(2), oracle::min_periods(oracle::count(counted), counted, 2));
            CHECK_WINDOW(spec, ml::sum(x).min_periods(4), oracle::min_periods(oracle::sum(frames, xs), counted, 4));
            CHECK_WINDOW(spec, ml::sum(x).distinct().filter(keep).min_periods(3),
                         oracle::min_periods(oracle::sum(oracle::distinct(kept, xs), xs), counted_kept, 3));
        });
    }
}

TEST_CASE("Modifiers apply in any order") {
    const Optionals<int> x{4, 4, null, 1, 9, 1};
    const std::vector<bool> keep{true, true, true, true, false, true};
    const Values want{null, 4.0, 4.0, 2.5, 2.5, 1.0};
    CHECK_WINDOW(in_order, ml::avg(x).over(last_rows(4)).filter(keep).distinct().min_periods(2), want);
    CHECK_WINDOW(in_order, ml::avg(x).min_periods(2).distinct().filter(keep).over(last_rows(4)), want);
}

TEST_CASE("Counts are never null unless min_periods makes them so") {
    const Optionals<int> x{null, 1, 2};
    const auto [all, some, enough, any] =
        ml::evaluate(in_order, ml::count(), ml::count(x), ml::count().min_periods(2), ml::count(x).min_periods(0));
    static_assert(std::is_same_v<decltype(all), const ml::Column<std::int64_t>>);
    static_assert(std::is_same_v<decltype(some), const ml::Column<std::int64_t>>);
    static_assert(std::is_same_v<decltype(enough), const ml::NullableColumn<std::int64_t>>);
    CHECK_COLUMN(all, {1, 2, 3});
    CHECK_COLUMN(some, {0, 1, 2});
    CHECK_COLUMN(enough, {null, 2, 3});
    CHECK_COLUMN(any, {0, 1, 2});
}

TEST_CASE("distinct treats all NaNs as one value, and both zeros as another") {
    const std::vector<double> x{not_a_number, -not_a_number, 0.0, -0.0, 1};
    CHECK_WINDOW(in_order, ml::count(x).distinct(), {1, 1, 2, 2, 3});
}

TEST_CASE("An integer sum fails only if some row's true sum does not fit") {
    const std::vector<std::int64_t> x{highest, highest, lowest, lowest, 5};
    CHECK_WINDOW(ml::whole_table(), ml::sum(x), {3, 3, 3, 3, 3});
    CHECK_ERROR(ml::evaluate(in_order, ml::sum(x)), overflow, "sum");
    CHECK_WINDOW(in_order, ml::sum(x).over(last_rows(1)), values_of(x));
    CHECK_WINDOW(in_order, ml::avg(x).over(last_rows(2)), {0x1p63, 0x1p63, -0.5, -0x1p63, -0x1p62});

    const std::vector<std::int64_t> swings{highest, lowest, highest, lowest, highest, 0, lowest};
    CHECK_WINDOW(in_order, ml::sum(swings).over(last_rows(2)), {highest, -1, -1, -1, -1, highest, lowest});
    const std::vector<std::int64_t> below{lowest, -1};
    CHECK_ERROR(ml::evaluate(ml::whole_table(), ml::sum(below)), overflow, "sum");

    SECTION("a sum that min_periods hides is no row's sum") {
        const std::vector<std::int64_t> hidden{highest, highest, lowest};
        CHECK_WINDOW(in_order, ml::sum(hidden).min_periods(3), {null, null, highest - 1});
    }
    SECTION("unsigned 64-bit input keeps its whole range") {
        constexpr std::uint64_t top = std::numeric_limits<std::uint64_t>::max();
        const std::vector<std::uint64_t> fits{top - 1, 1}, spills{top, 1};
        CHECK_WINDOW(in_order, ml::sum(fits), {top - 1, top});
        CHECK_ERROR(ml::evaluate(in_order, ml::sum(spills)), overflow, "sum");
    }
}

TEST_CASE("sum widens small numbers and keeps durations") {
    using namespace std::chrono_literals;
    const std::vector<std::int8_t> bytes{127, 127, -128};
    const std::vector<std::uint32_t> words{4'000'000'000, 4'000'000'000, 1};
    const std::vector<float> floats{16'777'216.0F, 1.0F, 1.0F};
    const std::vector<std::chrono::seconds> waits{1s, 2s, -10s};
    const auto [a, b, c, d] = ml::evaluate(in_order, ml::sum(bytes), ml::sum(words), ml::sum(floats), ml::sum(waits));
    static_assert(std::is_same_v<decltype(a), const ml::NullableColumn<std::int64_t>>);
    static_assert(std::is_same_v<decltype(b), const ml::NullableColumn<std::int64_t>>);
    static_assert(std::is_same_v<decltype(c), const ml::NullableColumn<double>>);
    static_assert(std::is_same_v<decltype(d), const ml::NullableColumn<std::chrono::seconds>>);
    CHECK_COLUMN(a, {127, 254, 126});
    CHECK_COLUMN(b, {4'000'000'000, 8'000'000'000, 8'000'000'001});
    CHECK_COLUMN(c, {16'777'216.0, 16'777'217.0, 16'777'218.0}, 0);
    CHECK_COLUMN(d, {1s, 3s, -7s});

    const std::vector<std::chrono::seconds> forever{std::chrono::seconds::max(), 1s};
    CHECK_ERROR(ml::evaluate(in_order, ml::sum(forever)), overflow, "sum");
}

TEST_CASE("A float that has left the frame leaves no trace") {
    const std::vector<double> x{1e40, 1, 2, inf, 3, 4, not_a_number, 5, 6};
    CHECK_WINDOW(in_order, ml::sum(x).over(last_rows(2)),
                 {1e40, 1e40, 3.0, inf, inf, 7.0, not_a_number, not_a_number, 11.0}, 0);
    const auto neighbours = ml::rows_between(ml::preceding(1), ml::following(1)).exclude(ml::Exclude::current_row);
    CHECK_WINDOW(in_order, ml::sum(x).over(neighbours),
                 {1.0, 1e40, inf, 5.0, inf, not_a_number, 9.0, not_a_number, 5.0}, 0);
}

TEST_CASE("max_by gives ties to the last row and skips only null keys") {
    const Optionals<std::string> name{"ann", "bob", null, "dee"};
    const Optionals<int> score{7, 7, 9, null};
    CHECK_WINDOW(in_order, ml::max_by(name, score), {"ann", "bob", null, null});
    CHECK_WINDOW(in_order, ml::min_by(name, score), {"ann", "bob", "bob", "bob"});
    CHECK_WINDOW(in_order, ml::max_by(score, name), {7, 7, 7, null});
}

TEST_CASE("The caller's aggregates agree with the oracle") {
    for (const Shape& shape : shapes()) {
        Random random{shape.rows};
        const auto word = random.with_nulls(
            random.draw<std::string>(shape.rows, {"", "ab", "a word too long to stay inline"}), shape.null_percent);
        const auto x = random.with_nulls(random.quarters(shape.rows), shape.null_percent);
        const auto y = random.with_nulls(random.integers(shape.rows, 2), shape.null_percent);
        const Values words = values_of(word), xs = values_of(x), ys = values_of(y);
        const auto joined = [&](const Rows& rows) {
            std::string text;
            for (const std::size_t row : rows) text += "+" + words[row].text;
            return text.substr(1);
        };
        const auto ratio = [&](const Rows& rows) {
            return oracle::total(rows, ys) == 0 ? Value{} : Value(oracle::total(rows, xs) / oracle::total(rows, ys));
        };
        for_each_style_of_frame(shape, [&](const auto& spec, const oracle::Frames& frames) {
            CHECK_WINDOW(spec, ml::aggregate(Join{"+"}, word), oracle::fold(frames, words, joined));
            CHECK_WINDOW(spec, ml::aggregate(Ratio{}, x, y), oracle::fold(oracle::present(frames, ys), xs, ratio));
        });
    }
}

TEST_CASE("An exception from the caller's aggregate reaches the caller and leaks nothing") {
    const auto id = row_ids(60);
    for (const auto step : {Fragile::Step::lift, Fragile::Step::combine, Fragile::Step::finish}) {
        CHECK_SILENT(under_each_setup([&](ml::Options options) {
            oracle::CountingResource memory;
            options.memory = &memory;
            CHECK_THROWS_AS(ml::evaluate(options, in_order, ml::aggregate(Fragile{step}, id).over(last_rows(9))),
                            std::domain_error);
            return memory.live == 0 ? "" : "memory is still held";
        }));
    }
}
