// A stream against code written by hand and against Boost.Accumulators; its slowest pushes; its memory; and what it
// costs to stay up.
#include <mullion/any_call.hpp>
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
#include <sstream>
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

using Tick = Trade<std::int32_t>;
using Features = ml::Stream<decltype(features<std::int32_t>())>;

double nanoseconds_of(const auto& action) {
    const auto start = std::chrono::steady_clock::now();
    action();
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

/// The mean time of `take(trade)` on the market's next trades.
double time_trades(Market<std::int32_t>& market, std::size_t count, const auto& take) {
    std::vector<Tick> next(count);
    std::ranges::generate(next, [&] { return market.next(); });
    double total = 0;
    const double taken = nanoseconds_of([&] {
        for (const Tick& trade : next) total += take(trade);
    });
    if (!std::isfinite(total) || total == 0) throw std::runtime_error("the answers are wrong");
    return taken / static_cast<double>(count);
}

/// The same steps are timed in three runs. The machine's noise falls on different ones, so each keeps its least time.
void time_stalls(Suite& suite) {
    Table& table = suite.table("The slowest step as 2,000,000 keys come and go",
                               {"Step", "Slowest, in ns", "A usual push", "In pushes"});
    const auto measure = [] {
        constexpr std::size_t keys = 2'000'000;
        std::vector<double> pushes(keys, 1e30), expiries(keys / 100, 1e30);
        for (int run = 0; run < 3; ++run) {
            Features live{features<std::int32_t>()};
            for (std::size_t key = 0; key < keys; ++key)
                pushes[key] = std::min(
                    pushes[key], nanoseconds_of([&] { live.push({static_cast<std::int32_t>(key), first_day, 1}); }));
            for (double& least : expiries)
                least = std::min(least, nanoseconds_of([&] { live.forget_before(first_day + 1s, 100); }));
            if (live.partition_count() != 0) throw std::runtime_error("some keys did not expire");
        }
        std::ranges::sort(pushes);
        return std::array{pushes.back(), std::ranges::max(expiries), pushes[keys / 2]};
    };
    const std::vector<Figure> found = figures_of<3>(suite, "stalls", 2'000'000, measure);
    table.row("`push`", {found[0], found[2], found[0] / found[2]}, at_most(2000));
    table.row("`forget_before` with a budget of 100", {found[1], found[2], found[1] / found[2]}, at_most(2000));
}

void time_in_pushes(Suite& suite) {
    Table& table =
        suite.table("Against a push of the four features, in ns", {"Step", "Its time", "A push", "In pushes"});
    const auto pushes = [](Features& live) {
        return [&live](const Tick& trade) { return total_of(live.push(trade)); };
    };
    for (const std::size_t symbols : {10U, 1000U, 100'000U}) {
        const auto measure = [=] {
            Features live{features<std::int32_t>()};
            Market<std::int32_t> market(symbols);
            time_trades(market, 30 * symbols, pushes(live));
            const double push = time_trades(market, 500'000, pushes(live));
            Market<std::int32_t> ahead = market;
            return std::array{
                time_trades(ahead, symbols * 2 + 1000, [&](const Tick& trade) { return total_of(live.peek(trade)); }),
                push};
        };
        const std::vector<Figure> found = figures_of<2>(suite, "peek/" + std::to_string(symbols), 500'000, measure);
        table.row("`peek` at " + with_commas(symbols) + " keys", {found[0], found[1], found[0] / found[1]}, at_most(5));
    }

    constexpr std::size_t symbols = 1'000'000;
    const auto measure = [=] {
        CountingMemory memory;
        Features live{{.memory = &memory}, features<std::int32_t>()};
        Market<std::int32_t> market(symbols);
        time_trades(market, 4 * symbols, pushes(live));
        const double push = time_trades(market, symbols, pushes(live));
        const auto keys = static_cast<double>(live.partition_count());
        const std::size_t before = memory.peak();
        std::stringstream file;
        const double save = nanoseconds_of([&] { live.save(file, "features"); });
        const auto more = static_cast<double>(memory.peak() - before);
        const auto bytes = static_cast<double>(file.tellp());
        return std::array{push, save / keys, nanoseconds_of([&] { live.load(file, "features"); }) / keys, more,
                          bytes / keys};
    };
    const std::vector<Figure> found = figures_of<5>(suite, "checkpoint", symbols, measure);
    table.row("`save`, for each of 1,000,000 keys", {found[1], found[0], found[1] / found[0]}, at_most(10));
    table.row("`load`, the same", {found[2], found[0], found[2] / found[0]}, at_most(10));
    Table& sizes = suite.table("That checkpoint", {"Measure", "Bytes"});
    sizes.row("The file, for each key", {found[4]});
    sizes.row("What `save` adds to the stream's peak memory", {found[3]});
}

void measure_memory_given_back(Suite& suite) {
    Table& table = suite.table("Memory, in bytes", {"After", "Held", "By a fresh stream with the same rows", "Times"});
    const auto row = [&](const std::string& name, const std::string& title, std::int32_t keys, std::int32_t rows_each,
                         std::int32_t keys_left) {
        const auto measure = [=] {
            CountingMemory memory, fresh_memory;
            Features live{{.memory = &memory}, features<std::int32_t>()};
            Features fresh{{.memory = &fresh_memory}, features<std::int32_t>()};
            for (std::int32_t i = 0; i < keys * rows_each; ++i) live.push({i % keys, first_day, -1.0 * i});
            for (std::int32_t i = 0; i < 20 * keys_left; ++i) {
                live.push({i % keys_left, first_day + 1h, 1});
                fresh.push({i % keys_left, first_day + 1h, 1});
            }
            live.forget_before(first_day + 1h);
            return std::array{static_cast<double>(memory.held()), static_cast<double>(fresh_memory.held())};
        };
        const std::vector<Figure> found = figures_of<2>(suite, "memory/" + name, 1'000'000, measure);
        table.row(title, {found[0], found[1], found[0] / found[1]}, at_most(4));
    };
    row("expiry", "All but 10 of 1,000,000 keys expire", 1'000'000, 1, 10);
    row("burst", "A burst of 50,000 rows on each of 100 keys", 100, 50'000, 100);
}

void time_any_calls(Suite& suite) {
    using Feature = ml::AnyCall<Tick, double>;
    const auto window = ml::partition_by(&Tick::symbol).order_by(&Tick::time);
    const auto time = [](const auto& query, const auto& last_of) {
        ml::Stream live{query};
        Market<std::int32_t> market(100);
        return time_trades(market, 200'000, [&](const Tick& trade) { return last_of(live.push(trade)).value_or(0); });
    };
    const auto time_list = [=](const std::vector<Feature>& list) {
        return time(ml::Query<std::vector<Feature>>{list}, [](const auto& answers) { return answers.back(); });
    };
    const auto fifty = [=]<std::size_t... Index>(std::index_sequence<Index...> /*features*/) {
        const auto mean = [=](std::size_t i) { return ml::avg(&Tick::price).over(window, ml::trailing_rows(i + 2)); };
        return std::array{time_list({mean(Index)...}), time(ml::Query{window, mean(Index)...}, [](const auto& answers) {
                              return std::optional{total_of(answers)};
                          })};
    };
    Table& table = suite.table("A push of calls chosen at run time, in ns", {"Query", "Its time", "Against", "Times"});
    const std::vector<Figure> found =
        figures_of<2>(suite, "any_call/fifty", 200'000, [=] { return fifty(std::make_index_sequence<50>()); });
    table.row("50 features, against the same written out", {found[0], found[1], found[0] / found[1]}, at_most(1.5));

    const auto at_depth = [=](int depth) {
        Feature call = ml::col(&Tick::price);
        for (int level = 0; level < depth; ++level) call = call - ml::lag(call).over(window);
        return time_list({call});
    };
    const std::vector<Figure> deep =
        figures_of<2>(suite, "any_call/depth", 200'000, [=] { return std::array{at_depth(100), at_depth(10)}; });
    table.row("`c = c - lag(c)` 100 deep, against 10 deep", {deep[0], deep[1], deep[0] / deep[1]});
}

void describe(Suite& suite) {
    compare_pushes(suite);
    time_each_push(suite);
    measure_memory(suite);
    measure_memory_given_back(suite);
    time_stalls(suite);
    time_in_pushes(suite);
    time_any_calls(suite);
}

}  // namespace

int main(int argc, char** argv) { return bench::run_suite(argc, argv, describe); }
