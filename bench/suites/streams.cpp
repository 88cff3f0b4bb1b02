// A stream against code written by hand and against Boost.Accumulators; its slowest pushes; and its memory.
#include <mullion/stream.hpp>

#include "support/counting_memory.hpp"
#include "support/data.hpp"
#include "support/suite.hpp"

#if __has_include(<boost/accumulators/accumulators.hpp>)
#define HAS_BOOST
#include <boost/accumulators/accumulators.hpp>
#include <boost/accumulators/statistics/rolling_mean.hpp>
#include <boost/accumulators/statistics/stats.hpp>
#include <boost/accumulators/statistics/sum.hpp>
#endif

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

namespace {

using namespace bench;
using namespace std::chrono_literals;

template <class Key>
struct Trade {
    Key symbol;
    Timestamp time;
    double price;
};

/// Trades in time order, of symbols drawn at random, each of which trades about once a second.
template <class Key>
class Market {
public:
    explicit Market(std::size_t symbols) : symbols_(symbols) {}

    Trade<Key> next() {
        nanoseconds_ += 1'000'000'000 / static_cast<std::int64_t>(symbols_);
        const std::int32_t symbol = random_.below(symbols_);
        return {named(symbol), first_day + std::chrono::microseconds{nanoseconds_ / 1000}, 100 + random_.uniform()};
    }

    static Key named(std::int32_t symbol) {
        if constexpr (std::is_integral_v<Key>) {
            return symbol;
        } else {
            return "SYM" + std::to_string(symbol);
        }
    }

private:
    std::size_t symbols_;
    Random random_{"trades"};
    std::int64_t nanoseconds_ = 0;
};

template <class Key>
const std::vector<Trade<Key>>& trades(std::size_t rows, std::size_t symbols) {
    return keep("trades", [=] {
        Market<Key> market(symbols);
        std::vector<Trade<Key>> all(rows);
        std::ranges::generate(all, [&] { return market.next(); });
        return all;
    });
}

template <class Key, class... Calls>
auto by_symbol(const Calls&... calls) {
    return ml::Query{ml::partition_by(&Trade<Key>::symbol).order_by(&Trade<Key>::time), calls...};
}

template <class Key>
auto features() {
    constexpr auto price = &Trade<Key>::price;
    return by_symbol<Key>(ml::lag(price), ml::sum(price).over(ml::running), ml::avg(price).over(ml::trailing_rows(20)),
                          ml::max(price).over(ml::trailing_range(1min)));
}

/// The same four. It checks no order, and its mean subtracts the value that leaves.
template <class Key>
class ByHand {
public:
    std::tuple<std::optional<double>, std::optional<double>, std::optional<double>, std::optional<double>> push(
        const Trade<Key>& trade) {
        Symbol& own = symbols_[trade.symbol];
        const std::optional<double> before = std::exchange(own.last, trade.price);
        own.total += trade.price;
        own.recent_total += trade.price - std::exchange(own.recent[own.count++ % 20], trade.price);
        while (!own.highs.empty() && own.highs.back().second <= trade.price) own.highs.pop_back();
        own.highs.emplace_back(trade.time, trade.price);
        while (own.highs.front().first <= trade.time - 1min) own.highs.pop_front();
        return {before, own.total, own.recent_total / static_cast<double>(std::min<std::size_t>(own.count, 20)),
                own.highs.front().second};
    }

private:
    struct Symbol {
        std::optional<double> last;
        double total = 0, recent_total = 0;
        std::size_t count = 0;
        std::array<double, 20> recent{};
        std::deque<std::pair<Timestamp, double>> highs;
    };

    std::unordered_map<Key, Symbol> symbols_;
};

template <class... Results>
double total_of(const std::tuple<Results...>& results) {
    return std::apply([](const auto&... result) { return (result.value_or(0) + ...); }, results);
}

/// Times two things that take trades, and holds the sums of their answers to each other.
template <class Key>
void compare(Suite& suite, Table& table, const std::string& name, auto make_theirs, auto query,
             std::optional<Target> target) {
    const auto job_of = [rows = suite.rows()](auto make) {
        return [=](const ml::Options&) {
            auto live = make();
            double total = 0;
            for (const Trade<Key>& trade : trades<Key>(rows, 1000)) total += total_of(live.push(trade));
            return Answer(rows, total);
        };
    };
    const Job theirs = job_of(make_theirs);
    const auto check = [=](const Answer& ours) {
        if (std::abs(ours.as<double>() / theirs({}).as<double>() - 1) > 1e-9)
            throw std::runtime_error("the answers differ");
    };
    const Figure other = suite.add({.name = name + "/other", .job = theirs, .group = name}).ns_per_row;
    const Job job = job_of([=] { return ml::Stream{query}; });
    const Figure own = suite.add({.name = name + "/mullion", .job = job, .group = name, .check = check}).ns_per_row;
    table.row(name, {other, own, own / other}, target);
}

#ifdef HAS_BOOST
/// It has neither a lag nor a rolling maximum.
class ByBoost {
public:
    std::tuple<std::optional<double>, std::optional<double>> push(const Trade<std::int32_t>& trade) {
        Set& own =
            symbols_.try_emplace(trade.symbol, boost::accumulators::tag::rolling_window::window_size = std::size_t{20})
                .first->second;
        own(trade.price);
        return {boost::accumulators::sum(own), boost::accumulators::rolling_mean(own)};
    }

private:
    using Set = boost::accumulators::accumulator_set<
        double, boost::accumulators::stats<boost::accumulators::tag::sum, boost::accumulators::tag::rolling_mean>>;

    std::unordered_map<std::int32_t, Set> symbols_;
};
#endif

void compare_pushes(Suite& suite) {
    Table& table =
        suite.table("A stream of 1,000 keys, in ns a row", {"Against", "Theirs", "mullion", "Times the cost"});
    compare<std::string>(
        suite, table, "by_hand/text_keys", [] { return ByHand<std::string>(); }, features<std::string>(), at_most(1.5));
    compare<std::int32_t>(
        suite, table, "by_hand/integer_keys", [] { return ByHand<std::int32_t>(); }, features<std::int32_t>(),
        at_most(1.5));
#ifdef HAS_BOOST
    constexpr auto price = &Trade<std::int32_t>::price;
    compare<std::int32_t>(
        suite, table, "boost/sum_and_avg", [] { return ByBoost(); },
        by_symbol<std::int32_t>(ml::sum(price).over(ml::running), ml::avg(price).over(ml::trailing_rows(20))),
        std::nullopt);
#endif
}

/// Runs `measure` once, and gives each of the numbers that it returns as a figure.
template <std::size_t Count>
std::vector<Figure> figures_of(Suite& suite, const std::string& name, std::size_t rows,
                               const std::function<std::array<double, Count>()>& measure) {
    const auto found = std::make_shared<std::array<double, Count>>();
    found->fill(std::numeric_limits<double>::quiet_NaN());
    const auto job = [=](const ml::Options&) { return Answer(rows, *found = measure()); };
    suite.add({.name = name, .job = job, .spared = std::numeric_limits<std::size_t>::max()});
    std::vector<Figure> figures(Count);
    for (std::size_t i = 0; i < Count; ++i) figures[i] = {[=] { return (*found)[i]; }};
    return figures;
}

/// Every push counts, from the first on, and each time includes one reading of the clock.
void time_each_push(Suite& suite) {
    Table& table = suite.table("One push, in ns", {"Query", "Median", "99.9th percentile", "Maximum"});
    const std::size_t rows = suite.rows();
    const auto time = [&](const std::string& function, auto call) {
        for (const std::size_t symbols : {10U, 1'000'000U}) {
            for (const int width : {20, 100'000}) {
                const auto measure = [=] {
                    ml::Stream live{by_symbol<std::int32_t>(call.over(ml::trailing_rows(width)))};
                    Market<std::int32_t> market(symbols);
                    std::vector<float> times(rows);
                    double total = 0;
                    for (float& taken : times) {
                        const auto trade = market.next();
                        const auto start = std::chrono::steady_clock::now();
                        total += *live.push(trade);
                        taken =
                            std::chrono::duration<float, std::nano>(std::chrono::steady_clock::now() - start).count();
                    }
                    if (!(total > 0)) throw std::runtime_error("the answers are wrong");
                    std::ranges::sort(times);
                    return std::array<double, 3>{times[rows / 2], times[rows - 1 - rows / 1000], times.back()};
                };
                const std::string name =
                    "latency/" + function + '/' + std::to_string(width) + '/' + std::to_string(symbols);
                table.row("`" + function + "` of " + with_commas(static_cast<std::size_t>(width)) + " rows, " +
                              with_commas(symbols) + " keys",
                          figures_of<3>(suite, name, rows, measure));
            }
        }
    };
    time("max", ml::max(&Trade<std::int32_t>::price));
    time("median", ml::median(&Trade<std::int32_t>::price));
}

void measure_memory(Suite& suite) {
    Table& table = suite.table("The memory of the four features, with text keys", {"Measure", "Bytes"});
    const auto first_rows = [] {
        constexpr std::int32_t symbols = 100'000;
        CountingMemory memory;
        ml::Stream live{{.memory = &memory}, features<std::string>()};
        for (std::int32_t symbol = 0; symbol < symbols; ++symbol)
            live.push({Market<std::string>::named(symbol), first_day, 1});
        return std::array{static_cast<double>(memory.held()) / symbols};
    };
    table.row("A key that has had one row", figures_of<1>(suite, "memory/first_row", 100'000, first_rows),
              at_most(300));

    const std::size_t rows = 10 * suite.rows();
    const auto long_run = [=] {
        CountingMemory memory;
        ml::Stream live{{.memory = &memory}, features<std::string>()};
        Market<std::string> market(1000);
        for (std::size_t row = 0; row < rows / 10; ++row) live.push(market.next());
        const auto early = static_cast<double>(memory.held());
        for (std::size_t row = rows / 10; row < rows; ++row) live.push(market.next());
        return std::array{early / 1000, static_cast<double>(memory.held()) / 1000};
    };
    const std::vector<Figure> held = figures_of<2>(suite, "memory/long_run", rows, long_run);
    table.row("Each of 1,000 keys after " + with_commas(rows / 10) + " rows", {held[0]});
    table.row("The same after " + with_commas(rows) + " rows", {held[1]});
}

void describe(Suite& suite) {
    compare_pushes(suite);
    time_each_push(suite);
    measure_memory(suite);
}

}  // namespace

int main(int argc, char** argv) { return bench::run_suite(argc, argv, describe); }
