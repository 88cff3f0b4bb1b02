// Every function that needs no later row gives, in a stream, what `evaluate` gives.
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "stream/replay.hpp"

using namespace replay;
using namespace std::chrono_literals;

namespace {

constexpr auto x = &Event::x;
constexpr auto y = &Event::y;
constexpr auto n = &Event::n;
constexpr auto word = &Event::word;

/// Its result is a view of its state.
struct Longest {
    using State = std::string;
    State lift(std::string_view text) const { return State(text); }
    State combine(const State& a, const State& b) const { return b.size() > a.size() ? b : a; }
    std::string_view finish(const State& longest) const { return longest; }
};

struct Sensor {
    std::vector<int> path;

    bool operator==(const Sensor& other) const { return path == other.path; }
    bool operator<(const Sensor& other) const { return path < other.path; }
    void serialize(auto& archive) { archive(path); }
};

/// On a frame that slides and on one that only grows, each under every exclusion.
template <class... Calls>
void check_framed(const Calls&... calls) {
    using enum ml::Exclude;
    for (const Shape& shape : shapes()) {
        const std::vector<Event> feed = feed_of(shape);
        for (const ml::Exclude exclude : {no_others, current_row, group, ties}) {
            if (shape.is_long() && exclude != no_others) continue;
            INFO(shape.name << ", exclusion " << static_cast<int>(exclude));
            const auto sliding = window_of(shape).frame(ml::trailing_range(shape.is_long() ? 70 : 5).exclude(exclude));
            CHECK_SILENT(departure(ml::Query{sliding, calls...}, feed));
            CHECK_SILENT(departure(ml::Query{window_of(shape).frame(ml::running.exclude(exclude)), calls...}, feed));
        }
    }
}

template <class... Calls>
void check_unframed(const Calls&... calls) {
    for (const Shape& shape : shapes()) {
        INFO(shape.name);
        CHECK_SILENT(departure(ml::Query{window_of(shape), calls...}, feed_of(shape)));
    }
}

}  // namespace

TEST_CASE("A stream's aggregates are those of evaluate") {
    check_framed(ml::count(), ml::count(x).filter(&Event::keep).min_periods(2), ml::count_if(&Event::keep), ml::sum(n),
                 ml::avg(x).min_periods(3), ml::product(x), ml::max(x), ml::min(word), ml::max_by(word, n),
                 ml::stddev_samp(x), ml::kurtosis(n), ml::regr_slope(y, x), ml::bit_xor(n), ml::wma(x),
                 ml::max_position(x), ml::min_position(word), ml::aggregate(Longest{}, word));
}

TEST_CASE("A stream's extremes survive long runs, ties and NaN") {
    Random random{4};
    std::vector<Event> feed(600);
    double level = 0;
    for (Event& event : feed) {
        level += random.chance(4) ? static_cast<double>(random.below(60)) : -static_cast<double>(random.below(3));
        event.x = random.chance(1) ? not_a_number : level;
        event.y = -*event.x;
    }
    const auto window = ml::order_by(ml::input_order).frame(ml::trailing_rows(40));
    CHECK_SILENT(departure(ml::Query{window, ml::max(x), ml::min(y), ml::sum(y)}, feed));
}

TEST_CASE("A stream's quantiles, modes and distinct aggregates are those of evaluate") {
    check_framed(ml::quantile_cont(x, 0.3), ml::median(x).distinct(), ml::quantile_disc(word, 0.6), ml::mad(x),
                 ml::mode(word), ml::count(word).distinct(), ml::avg(x).distinct().min_periods(2),
                 ml::aggregate(Longest{}, word).distinct());
}

TEST_CASE("A stream's picks, lists and second orders are those of evaluate") {
    check_framed(ml::first_value(word), ml::last_value(word).ignore_nulls(), ml::nth_value(word, 3),
                 ml::nth_value(x, 2).order_by(ml::desc(n), word), ml::last_value(x).order_by(ml::desc(n), word),
                 ml::row_number().order_by(n), ml::average_rank().order_by(n),
                 ml::percent_rank().order_by(n).ignore_nulls().min_periods(2), ml::cume_dist().order_by(ml::desc(word)),
                 ml::collect_list(n), ml::collect_set(word).order_by(ml::desc(word)),
                 ml::string_agg(word, ", ").order_by(n));
}

TEST_CASE("A stream's rankings, offsets and series are those of evaluate") {
    const auto longest = [](const std::string& best, const std::string& text) { return Longest{}.combine(best, text); };
    check_unframed(ml::row_number(), ml::rank(), ml::dense_rank().ignore_nulls(), ml::lag(word), ml::lag(word, 0),
                   ml::lead(word, -3).ignore_nulls(), ml::lag(x, 2, y), ml::ewma(x, 0.3),
                   ml::ewma(x, 0.3).ignore_nulls(), ml::ewm_stddev(n, 0.2).recursive().min_periods(3),
                   ml::session_number(1), ml::scan(std::string{"?"}, longest, word));
}

TEST_CASE("A stream's calls nest as those of evaluate do") {
    const auto change = ml::map([](double now, double before) { return now - before; }, y, ml::lag(x));
    const auto rose = ml::map([](double step) { return step > 0; }, change);
    const auto initial =
        ml::field([](const Event& event) { return event.word ? std::string_view{*event.word}.substr(0, 20) : ""; });
    check_unframed(ml::sum(change).filter(rose).over(ml::trailing_rows(4)), ml::coalesce(change, -1.0),
                   ml::max(ml::lag(initial)).over(ml::trailing_rows(3)), ml::lag(ml::input_order));
}

TEST_CASE("A stream measures times, and takes keys of any ordered type") {
    struct Reading {
        Sensor sensor;
        std::optional<std::string> site;
        std::chrono::sys_seconds time;
        std::string batch;
        double value;
    };
    Random random{5};
    std::vector<Reading> feed;
    std::chrono::sys_seconds now{};
    for (int i = 0; i < 200; ++i) {
        now += std::chrono::seconds{random.below(9)};
        const auto site = random.one_of<std::optional<std::string>>({null, "", std::string(30, 'n')});
        feed.push_back(
            {{{i % 3, 1}}, site, now, std::string(20, 'b') + std::to_string(100 + i / 7), random.fraction()});
    }
    constexpr auto value = &Reading::value;
    CHECK_SILENT(departure(
        ml::Query{ml::partition_by(&Reading::sensor, &Reading::site).order_by(&Reading::time), ml::ewma(value, 90s),
                  ml::session_number(30'500ms), ml::avg(&Reading::time).over(ml::trailing_range(1min))},
        feed));
    CHECK_SILENT(departure(ml::Query{ml::partition_by(&Reading::site).order_by(&Reading::batch, ml::input_order),
                                     ml::rank(), ml::count(&Reading::sensor).distinct()},
                           feed));
}
