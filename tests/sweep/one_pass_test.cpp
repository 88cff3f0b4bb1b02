// Rows that arrive in order take one pass with no sort, and must give what the oracle does on either side of its
// limits.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "oracle/harness.hpp"

using namespace harness;

namespace {

/// The keys of a log, whose partitions are interleaved.
struct Log {
    std::string name;
    std::vector<std::int64_t> user, time;
    bool descending = false;

    [[nodiscard]] auto spec() const { return ml::partition_by(user).order_by(directed(time, descending, false)); }
    [[nodiscard]] oracle::Window window() const {
        return {user.size(), {{values_of(user)}}, {{values_of(time), descending}}};
    }
};

constexpr std::size_t log_rows = 240;

/// `rows_a_tick` rows share each time. With `own_clocks`, each user's clock is far from the others'.
Log make_log(std::string name, std::int64_t users, std::int64_t rows_a_tick, bool own_clocks = false) {
    Log log{std::move(name), Random{static_cast<std::uint64_t>(users)}.integers(log_rows, users), {}};
    log.time = generate(log_rows, [&](std::int64_t row) {
        return row / rows_a_tick + (own_clocks ? log.user[static_cast<std::size_t>(row)] * 1000 : 0);
    });
    return log;
}

std::vector<Log> make_logs() {
    std::vector<Log> logs{make_log("no ties", 5, 1),
                          make_log("short runs of ties", 3, 4),
                          make_log("runs of ties longer than a slab", 9, 50),
                          make_log("tiny partitions", 60, 2),
                          make_log("in order only within partitions", 4, 1, true),
                          make_log("the same with ties", 4, 6, true),
                          make_log("one row out of order at the end", 4, 1, true),
                          make_log("descending", 5, 3),
                          make_log("users far apart", 7, 2),
                          make_log("one user that no sample finds", 4, 1)};
    logs[6].time.back() = -1;
    logs[7].descending = true;
    for (std::int64_t& time : logs[7].time) time = -time;
    for (std::int64_t& user : logs[8].user) user *= 0x0123'4567'89ab'cdef;
    logs[9].user[201] = 40;
    return logs;
}

const std::vector<Log> logs = make_logs();

/// Whether a recurrence meets the rows in the order of the input, as it does only in the one pass.
bool takes_one_pass(const auto& spec, std::size_t rows, const auto&... other_calls) {
    const std::vector<std::int64_t> ids = row_ids(rows);
    std::vector<std::int64_t> met;
    const auto note = [&met](std::int64_t, std::int64_t row) { return met.emplace_back(row); };
    static_cast<void>(ml::evaluate(spec, ml::scan(std::int64_t{0}, note, ids), other_calls...));
    return met.size() >= rows && std::is_sorted(met.end() - static_cast<std::ptrdiff_t>(rows), met.end());
}

}  // namespace

TEST_CASE("The one pass is taken where the rows are in order and the states fit") {
    ml::detail::Tuning tuning = scaled_tuning(7);
    for (const Log& log : logs) {
        const ScopedTuning scope{tuning};
        INFO(log.name);
        CHECK(takes_one_pass(log.spec(), log_rows) == (log.name != "one row out of order at the end"));
    }
    {
        // A trailing frame is left to the sort where the partitions are few and close together.
        const ScopedTuning scope{tuning};
        const auto last_three = ml::count().over(ml::trailing_rows(3));
        CHECK(!takes_one_pass(logs[0].spec(), log_rows, last_three));
        CHECK(takes_one_pass(logs[8].spec(), log_rows, last_three));
    }
    const Log& log = logs.front();
    const auto taken = [&](const ml::detail::Tuning& chosen) {
        const ScopedTuning scope{chosen};
        CHECK_COLUMN(ml::evaluate(log.spec(), ml::row_number()), oracle::row_number(log.window()));
        return takes_one_pass(log.spec(), log_rows);
    };
    tuning.state_bytes = std::size_t{5} * 16;
    CHECK(taken(tuning));
    tuning.state_bytes = std::size_t{4} * 16;
    CHECK(!taken(tuning));
    CHECK(taken({.block_rows = log_rows}));
    CHECK(!taken({.block_rows = log_rows + 1}));
}

TEST_CASE("Rankings and picks agree with the oracle in the one pass") {
    using enum oracle::Unit;
    Random random{1};
    const auto x = random.with_nulls(random.integers(log_rows, 100), 30);
    const auto other = random.with_nulls(random.integers(log_rows, 100), 30);
    const Values values = values_of(x);
    for (const Log& log : logs) {
        INFO(log.name);
        const auto spec = log.spec();
        const oracle::Window window = log.window();
        CHECK_WINDOW(spec, ml::row_number(), oracle::row_number(window));
        CHECK_WINDOW(spec, ml::rank(), oracle::rank(window));
        CHECK_WINDOW(spec, ml::dense_rank(), oracle::dense_rank(window));
        CHECK_WINDOW(spec, ml::average_rank(), oracle::average_rank(window));
        for (const std::int64_t n : {-1, 0, 1, 3}) {
            CHECK_WINDOW(spec, ml::lag(x, n), oracle::shift(window, values, false, n, false));
            CHECK_WINDOW(spec, ml::lag(x, n, other), oracle::shift(window, values, false, n, false, values_of(other)));
            CHECK_WINDOW(spec, ml::lag(x, n).ignore_nulls(), oracle::shift(window, values, false, n, true));
        }
        const oracle::Frames peers = frames_of(window, between<range>(unbounded_preceding(), current_row()).oracle);
        const oracle::Frames so_far = frames_of(window, between<rows>(unbounded_preceding(), current_row()).oracle);
        CHECK_WINDOW(spec, ml::nth_value(x, 2), oracle::nth_value(peers, values, 2));
        CHECK_WINDOW(spec, ml::last_value(x), oracle::last_value(peers, values));
        CHECK_WINDOW(spec, ml::last_value(x).ignore_nulls().over(ml::running),
                     oracle::last_value(oracle::present(so_far, values), values));
    }
}

TEST_CASE("Aggregates agree with the oracle in the one pass") {
    using enum oracle::Unit;
    Random random{2};
    const auto x = random.with_nulls(random.integers(log_rows, 100), 30);
    const auto keep = generate(log_rows, [&](std::int64_t) { return random.chance(70); });
    const Values values = values_of(x);
    for (const Log& log : logs) {
        const auto check = [&](const auto& frame) {
            INFO(log.name << ": " << describe(frame.oracle));
            const auto spec = log.spec().frame(frame.library);
            const oracle::Frames all = frames_of(log.window(), frame.oracle);
            const oracle::Frames kept = oracle::present(oracle::filter(all, values_of(keep)), values);
            CHECK_WINDOW(spec, ml::aggregate(Fingerprint(), x), fingerprints(all, values));
            CHECK_WINDOW(spec, ml::avg(x).filter(keep).min_periods(2),
                         oracle::min_periods(oracle::avg(kept, values), kept, 2));
            CHECK_WINDOW(spec, ml::count(x).filter(keep), oracle::count(kept));
        };
        check(between<range>(unbounded_preceding(), current_row()));
        check(between<rows>(unbounded_preceding(), current_row()));
        for (const int back : {0, 1, 2, 6}) check(between<rows>(preceding(back), current_row()));
        check(between<rows>(preceding(2), current_row(), oracle::Exclude::current_row));
    }
}

TEST_CASE("Weighted means agree with the oracle in the one pass") {
    Random random{3};
    auto x = random.with_nulls(random.quarters(log_rows), 15);
    x[40] = not_a_number;
    const Values values = values_of(x);
    for (const Log& log : logs) {
        INFO(log.name);
        const oracle::Window window = log.window();
        const oracle::Weighted by_rows = oracle::ewm(window, values, {oracle::row_number(window), 0.75, false});
        CHECK_WINDOW(log.spec(), ml::ewma(x, 0.25), by_rows.mean);
        CHECK_WINDOW(log.spec(), ml::ewm_stddev(x, 0.25), by_rows.stddev);
        CHECK_WINDOW(log.spec(), ml::ewma(x, 0.25).min_periods(3),
                     oracle::min_periods(by_rows.mean, by_rows.counted, 3));
        CHECK_WINDOW(log.spec(), ml::ewma(x, 1.0), oracle::ewma(window, values, oracle::row_number(window), 0));
    }

    const Log& log = logs[1];
    Optionals<std::int64_t> ticks(log.time.begin(), log.time.end());
    std::fill_n(ticks.begin(), 9, null);
    Optionals<std::chrono::seconds> times;
    for (const auto& tick : ticks) times.push_back(tick ? std::optional(std::chrono::seconds(*tick)) : null);
    const oracle::Window window{log_rows, {{values_of(log.user)}}, {{values_of(ticks)}}};
    CHECK_WINDOW(ml::partition_by(log.user).order_by(times), ml::ewma(x, std::chrono::seconds(1)),
                 oracle::ewma(window, values, values_of(ticks), 0.5));
}

TEST_CASE("The one pass takes text and null keys, and calls that read each other") {
    const Log& log = logs[1];
    Random random{4};
    const auto name =
        random.with_nulls(random.draw<std::string>(log_rows, {"ann", "bo", "a name too long to be short"}), 20);
    const auto x = random.integers(log_rows, 100);
    const auto spec = ml::partition_by(name, log.user).order_by(ml::input_order);
    const oracle::Window window{log_rows, {{values_of(name)}, {values_of(log.user)}}, {oracle::input_order(log_rows)}};
    const Values before = oracle::shift(window, values_of(x), false, 1, false);
    const Values change = oracle::for_each_row(
        log_rows, [&](std::size_t row) { return before[row].null() ? Value{} : Value(x[row] - before[row].integer); });
    const oracle::Frames last_three =
        frames_of(window, between<oracle::Unit::rows>(preceding(2), current_row()).oracle);
    {
        const ScopedTuning scope{scaled_tuning(7)};
        CHECK(takes_one_pass(spec, log_rows));
    }
    CHECK_WINDOW(spec, ml::avg(x - ml::lag(x)).over(ml::trailing_rows(3)), oracle::avg(last_three, change));

    // Text that is made for one slab must last as long as a state points into it.
    const auto spell = [](std::int64_t value) { return std::string(static_cast<std::size_t>(value), '*'); };
    const auto stars = [](const std::string& text) { return std::int64_t{std::ranges::count(text, '*')}; };
    CHECK_WINDOW(spec, ml::map(stars, ml::lag(ml::map(spell, x))), before);
}

TEST_CASE("Passes on one window each take one pass, or share a sort, as their calls allow") {
    const Log& log = logs.front();
    const auto x = Random{6}.integers(log_rows, 100);
    const oracle::Window window = log.window();
    const auto by_user = log.spec();
    const auto by_time = ml::order_by(log.time);
    const auto shifted = [](const oracle::Window& in, const Values& values, std::int64_t n) {
        return oracle::shift(in, values, false, n, false);
    };
    for (const std::int64_t first : {1, -1}) {
        for (const std::int64_t last : {1, -1}) {
            const Values middle =
                shifted({log_rows, {}, {{values_of(log.time)}}}, shifted(window, values_of(x), first), 1);
            CHECK_WINDOW(by_user, ml::lag(ml::lag(ml::lag(x, first).over(by_user)).over(by_time), last),
                         shifted(window, middle, last));
        }
    }
}

TEST_CASE("explain names the one pass where the rows are in order whatever the data") {
    const Log& log = logs.front();
    const auto as_they_come = ml::partition_by(log.user).order_by(ml::input_order);
    CHECK(ml::explain(as_they_come, ml::lag(log.time)).starts_with("one pass"));
    CHECK(ml::explain(as_they_come, ml::lead(log.time)).starts_with("sort 1"));
    CHECK(ml::explain(log.spec(), ml::lag(log.time)).starts_with("sort 1"));
}

TEST_CASE("The one pass raises only the errors of whole frames") {
    const ScopedTuning scope{scaled_tuning(1)};
    const std::vector<int> user{0, 1, 0, 1, 0, 1}, time{1, 1, 2, 2, 2, 2};
    const std::vector<std::int64_t> x{highest, 1, 1, 1, -1, 1};
    const auto spec = ml::partition_by(user).order_by(time);
    CHECK(takes_one_pass(spec, 6));
    CHECK_COLUMN(ml::evaluate(spec, ml::sum(x)),
                 values_of(std::vector<std::int64_t>{highest, 1, highest, 3, highest, 3}));
    CHECK_ERROR(ml::evaluate(spec, ml::sum(x).over(ml::running)), overflow, "does not fit 64 bits");
}

TEST_CASE("The one pass writes into the caller's memory, with the same bits on any threads", "[threads]") {
    constexpr std::size_t rows = 3000;
    Random random{5};
    auto user = random.integers(rows, 20);
    user[rows - 2] = 90;
    const auto x = random.with_nulls(generate(rows, [&](std::int64_t) { return random.fraction(); }), 10);
    const auto time = generate(rows, [](std::int64_t row) { return row < 500 ? 0 : row / 3; });
    const auto spec = ml::partition_by(user).order_by(time);
    const Values lagged =
        oracle::shift({rows, {{values_of(user)}}, {{values_of(time)}}}, values_of(x), false, 1, false);
    const ScopedTuning scope{scaled_tuning(16)};
    CHECK(takes_one_pass(spec, rows));

    const Values sums = values_of(ml::evaluate(spec, ml::sum(x)));
    for (const int threads : {1, 2, 5}) {
        Optionals<double> into_optionals(rows, 7.0);
        std::vector<double> into_array(rows);
        const auto totals = ml::evaluate(ml::Options{.threads = threads}, spec, ml::lag(x).into(into_optionals),
                                         ml::sum(x), ml::lag(x).into(into_array, -1.0));
        CHECK_COLUMN(totals, sums, 0);
        CHECK_COLUMN(into_optionals, lagged, 0);
        for (std::optional<double>& value : into_optionals) value = value.value_or(-1);
        CHECK_COLUMN(into_array, values_of(into_optionals), 0);
    }
}
