// Which rows a frame holds: every unit, pair of bounds and exclusion, and RANGE on every kind of key.
#include <chrono>
#include <cstdint>
#include <limits>
#include <vector>

#include "oracle/harness.hpp"

using namespace harness;
using namespace std::chrono;
using oracle::Unit;

namespace {

template <class Spec, class Frame>
void check_frame(const Spec& spec, const oracle::Window& window, const Frame& frame) {
    INFO(describe(frame.oracle));
    const auto id = row_ids(window.size);
    CHECK_WINDOW(spec.frame(frame.library), ml::aggregate(Fingerprint{}, id),
                 fingerprints(frames_of(window, frame.oracle), values_of(id)));
}

template <Unit unit>
void check_every_pair_of_bounds() {
    Random random{static_cast<std::uint64_t>(unit)};
    for (const Shape& shape : shapes()) {
        std::vector<std::int64_t> offsets{0, 0, 1, 1, 2, 3, 7};
        if (!shape.is_long()) offsets.insert(offsets.end(), {16, 40, std::int64_t{1} << 32, highest});
        for (const oracle::Exclude exclude : exclusions) {
            INFO(shape.name);
            const auto maybe_open = [&](const auto& bound) {
                if constexpr (unit == Unit::range) {
                    return exclusive_if(random.chance(30), bound);
                } else {
                    return bound;
                }
            };
            const auto check_from = [&](const auto& start) {
                const auto check_to = [&](const auto& end) {
                    const bool wide = start.oracle.kind == oracle::Bound::Kind::unbounded_preceding ||
                                      end.oracle.kind == oracle::Bound::Kind::unbounded_following;
                    if (shape.is_long() && (wide || random.chance(50))) return;
                    check_frame(spec_of(shape), shape.window, between<unit>(start, end, exclude));
                };
                check_to(maybe_open(preceding(random.one_of(offsets))));
                check_to(current_row());
                check_to(this_row());
                check_to(maybe_open(following(random.one_of(offsets))));
                check_to(unbounded_following());
            };
            check_from(unbounded_preceding());
            check_from(maybe_open(preceding(random.one_of(offsets))));
            check_from(current_row());
            check_from(this_row());
            check_from(maybe_open(following(random.one_of(offsets))));

            const auto near = random.integers(shape.rows, 4), far = random.draw(shape.rows, offsets);
            check_frame(spec_of(shape), shape.window,
                        between<unit>(maybe_open(preceding(far)), maybe_open(preceding(near)), exclude));
            check_frame(spec_of(shape), shape.window,
                        between<unit>(maybe_open(following(near)), maybe_open(following(far)), exclude));
        }
    }
}

/// `translate` restates a bound's offset in the key's ticks.
template <class Key, class Offset>
void check_range(
    const std::vector<Key>& keys, const std::vector<Offset>& offsets,
    void (*translate)(oracle::Bound&) = [](oracle::Bound&) {}) {
    Random random{keys.size()};
    for (std::size_t trial = 0; trial < 4 * offsets.size(); ++trial) {
        const bool descending = trial % 2 == 1, nulls_first = random.chance(50);
        INFO("descending " << descending << ", nulls first " << nulls_first);
        const auto key = random.with_nulls(random.draw(30, keys), trial % 4 < 2 ? 10 : 0);
        const auto spec = ml::order_by(directed(key, descending, nulls_first));
        const oracle::Window window{key.size(), {}, {{values_of(key), descending, nulls_first}}};
        const auto prepare = [&](auto&& bound) {
            translate(bound.oracle);
            return exclusive_if(random.chance(30), bound);
        };
        const Offset first = offsets[trial / 4], second = random.one_of(offsets);
        const auto back = prepare(preceding(first));
        const auto ahead = prepare(following(second));
        check_frame(spec, window, between<Unit::range>(back, ahead));
        check_frame(spec, window, between<Unit::range>(prepare(following(first)), ahead));
    }
}

template <class T>
std::vector<T> near_the_limits() {
    constexpr T low = std::numeric_limits<T>::min(), high = std::numeric_limits<T>::max();
    return {low, low + 1, low + 3, low / 2, 0, 1, 2, 5, high / 2, high / 2 + 1, high - 3, high - 1, high};
}

template <std::int64_t multiplier, std::int64_t divisor = 1>
void scale(oracle::Bound& bound) {
    bound.offsets[0].integer = bound.offsets[0].integer * multiplier / divisor;
}

template <std::int64_t ticks_per_day, std::int64_t months_per_step = 1>
void calendar(oracle::Bound& bound) {
    scale<months_per_step>(bound);
    bound.ticks_per_day = ticks_per_day;
}

std::vector<sys_days> month_ends() {
    std::vector<sys_days> dates;
    for (const year_month month : {1969y / 12, 1970y / 1, 2023y / 2, 2024y / 1, 2024y / 2, 2024y / 3, 2025y / 2}) {
        for (const int back : {-1, 0, 1, 2}) dates.push_back(sys_days{month / last} - days{back});
    }
    return dates;
}

}  // namespace

TEST_CASE("ROWS frames hold the oracle's rows") { check_every_pair_of_bounds<Unit::rows>(); }
TEST_CASE("RANGE frames hold the oracle's rows") { check_every_pair_of_bounds<Unit::range>(); }
TEST_CASE("GROUPS frames hold the oracle's rows") { check_every_pair_of_bounds<Unit::groups>(); }

TEST_CASE("The default frame runs to the last peer, or over the whole partition without an order") {
    for (const Shape& shape : shapes()) {
        INFO(shape.name);
        const auto id = row_ids(shape.rows);
        const auto function = ml::aggregate(Fingerprint{}, id);
        const auto want = [&](const oracle::Window& window, const auto& end) {
            return fingerprints(frames_of(window, between<Unit::range>(unbounded_preceding(), end).oracle),
                                values_of(id));
        };
        CHECK_WINDOW(spec_of(shape), function, want(shape.window, current_row()));
        CHECK_WINDOW(ml::partition_by(shape.group), function,
                     want({shape.rows, {{values_of(shape.group)}}, {}}, unbounded_following()));
        CHECK_WINDOW(ml::whole_table(), function, want({shape.rows, {}, {}}, unbounded_following()));
    }
}

TEST_CASE("Without an order, rows stand in input order and are all peers") {
    for (const Shape& shape : shapes()) {
        INFO(shape.name);
        const oracle::Window window{shape.rows, {{values_of(shape.group)}}, {}};
        const auto spec = ml::partition_by(shape.group);
        for (const oracle::Exclude exclude : exclusions) {
            check_frame(spec, window, between<Unit::rows>(preceding(2), current_row(), exclude));
            check_frame(spec, window, between<Unit::range>(current_row(), current_row(), exclude));
            check_frame(spec, window, between<Unit::range>(unbounded_preceding(), this_row(), exclude));
        }
    }
}

TEST_CASE("Under input_order no two rows are peers") {
    for (const Shape& shape : shapes()) {
        INFO(shape.name);
        const oracle::Window forward{shape.rows, {{values_of(shape.group)}}, {oracle::input_order(shape.rows)}};
        const oracle::Window backward{shape.rows, {}, {oracle::input_order(shape.rows, true)}};
        const auto frame = between<Unit::groups>(preceding(3), current_row(), oracle::Exclude::ties);
        check_frame(ml::partition_by(shape.group).order_by(ml::input_order), forward, frame);
        check_frame(ml::order_by(ml::desc(ml::input_order)), backward, frame);
    }
}

TEST_CASE("Peers agree on every order key") {
    for (const Shape& shape : shapes()) {
        INFO(shape.name);
        const oracle::Window window{shape.rows, {}, {{values_of(shape.group), true}, {values_of(shape.key)}}};
        const auto spec = ml::order_by(ml::desc(shape.group), shape.key);
        check_frame(spec, window, between<Unit::groups>(preceding(1), following(2), oracle::Exclude::group));
        check_frame(spec, window, between<Unit::range>(current_row(), unbounded_following()));
    }
}

TEST_CASE("Integer RANGE bounds never overflow or wrap") {
    check_range<std::int64_t, std::int64_t>(near_the_limits<std::int64_t>(),
                                            {0, 1, 3, highest / 2, highest - 1, highest});
    check_range<std::uint64_t, std::int64_t>(near_the_limits<std::uint64_t>(), {0, 1, 3, highest - 1, highest});
    check_range<std::int8_t, int>(near_the_limits<std::int8_t>(), {0, 2, 127, 128, 255, 256, 100'000});
    check_range<std::uint32_t, std::uint8_t>(near_the_limits<std::uint32_t>(), {0, 2, 255});

    const std::vector<std::int64_t> ends{lowest, highest};
    const auto everything =
        ml::range_between(ml::preceding(std::numeric_limits<std::uint64_t>::max()), ml::current_row);
    CHECK_WINDOW(ml::order_by(ends), ml::count().over(everything), {1, 2});
}

TEST_CASE("Float RANGE bounds use the key's own arithmetic") {
    const std::vector<double> doubles{-inf, -1e300,    -1, -0.0, 0,       0.1, 0.2,
                                      0.3,  0.1 + 0.2, 1,  1e17, 1.7e308, inf, not_a_number};
    check_range<double, double>(doubles, {0, 0.1, 0.2, 1, 1e300, 1.7e308});
    check_range<double, int>(doubles, {0, 1});
    constexpr float top = std::numeric_limits<float>::infinity();
    check_range<float, double>(
        {-top, 0, 0.1F, 0.2F, 0.3F, 0.4F, 0.7F, 0.8F, 16'777'216.0F, 16'777'218.0F, 16'777'220.0F, top},
        {0, 0.1, 0.3, 1});
}

TEST_CASE("An infinite offset reaches every number, even from an infinite key") {
    const Optionals<double> key{null, -inf, 0, inf, not_a_number};
    const auto spec = ml::order_by(key);
    CHECK_WINDOW(spec, ml::count().over(ml::range_between(ml::preceding(inf), ml::following(inf))), {1, 3, 3, 3, 1});
}

TEST_CASE("Time RANGE bounds are exact whatever the two periods") {
    using Nanoseconds = sys_time<nanoseconds>;
    constexpr std::int64_t day = 86'400'000'000'000;
    std::vector<Nanoseconds> instants;
    for (const std::int64_t tick : {lowest, lowest + day, -day, std::int64_t{-1}, std::int64_t{0}, day - 1, day,
                                    day + 1, 7 * day, highest - day, highest}) {
        instants.emplace_back(nanoseconds{tick});
    }
    check_range<Nanoseconds, days>(instants, {days{0}, days{1}, days{7}, days{106'751}}, scale<day>);
    check_range<sys_days, hours>(month_ends(), {0h, 24h, 48h, 720h}, scale<1, 24>);
    check_range<milliseconds, seconds>({-1001ms, -1s, 0ms, 1ms, 999ms, 1s, 1001ms, 3s}, {0s, 1s, 2s}, scale<1000>);

    SECTION("an offset finer than the key is not rounded") {
        const std::vector<sys_days> date{2024y / 1 / 1, 2024y / 1 / 2, 2024y / 1 / 3, 2024y / 1 / 4};
        const auto spec = ml::order_by(date);
        const auto back = [](hours offset) { return ml::preceding(offset); };
        CHECK_WINDOW(spec, ml::count().over(ml::range_between(back(36h), back(0h))), {1, 2, 2, 2});
        CHECK_WINDOW(spec, ml::count().over(ml::range_between(back(36h).exclusive(), back(0h))), {1, 2, 2, 2});
        CHECK_WINDOW(spec, ml::count().over(ml::range_between(back(60h), back(12h))), {0, 1, 2, 2});
        CHECK_WINDOW(spec, ml::count().over(ml::range_between(back(60h), back(12h).exclusive())), {0, 1, 2, 2});
        CHECK_WINDOW(spec, ml::count().over(ml::range_between(back(23h), back(1h))), {0, 0, 0, 0});
    }
    SECTION("the key or the offset may count in floats") {
        const auto within = [](auto offset) { return ml::range_between(ml::preceding(offset), ml::current_row); };
        const std::vector<milliseconds> whole{0ms, 1500ms, 1501ms, 3001ms};
        const std::vector<duration<double>> fractional{0s, 1.5s, 1.75s, 3.25s};
        CHECK_WINDOW(ml::order_by(whole), ml::count().over(within(duration<double>{1.5})), {1, 2, 2, 2});
        CHECK_WINDOW(ml::order_by(fractional), ml::count().over(within(1500ms)), {1, 2, 2, 2});
    }
    SECTION("an offset too long for the key's ticks reaches as far as it says") {
        const std::vector<Nanoseconds> ends{Nanoseconds::min(), Nanoseconds{}, Nanoseconds::max()};
        const auto within = [](int count) { return ml::range_between(ml::preceding(days{count}), ml::current_row); };
        CHECK_WINDOW(ml::order_by(ends), ml::count().over(within(213'503)), {1, 2, 2});
        CHECK_WINDOW(ml::order_by(ends), ml::count().over(within(213'504)), {1, 2, 3});
        CHECK_WINDOW(ml::order_by(ends), ml::count().over(within(2'000'000'000)), {1, 2, 3});
    }
}

TEST_CASE("Calendar offsets clamp to the month's end, row by row") {
    const auto dates = month_ends();
    std::vector<sys_seconds> instants;
    for (const sys_days date : dates) instants.insert(instants.end(), {date + 1h, date + 23h});
    const std::vector<months> steps{months{0}, months{1}, months{2}, months{12}, months{13}};
    check_range<sys_days, months>(dates, steps, calendar<1>);
    check_range<sys_seconds, months>(instants, steps, calendar<86'400>);
    check_range<year_month_day, years>({dates.begin(), dates.end()}, {years{1}, years{54}}, calendar<1, 12>);

    SECTION("the bound can step backwards") {
        const auto at = [](year_month_day date, hours time) { return sys_seconds{sys_days{date} + time}; };
        const std::vector time{at(2023y / 2 / 28, 12h), at(2023y / 3 / 30, 23h), at(2023y / 3 / 31, 1h)};
        const auto month = ml::range_between(ml::preceding(months{1}), ml::current_row);
        CHECK_WINDOW(ml::order_by(time), ml::count().over(month), {1, 1, 3});
        const auto aeons = ml::range_between(ml::preceding(months{2'000'000'000}), ml::current_row);
        CHECK_WINDOW(ml::order_by(time), ml::count().over(aeons), {1, 2, 3});
    }
    SECTION("in a partition long enough to be cut into pieces") {
        Random random{2};
        const auto key = generate(400, [&](std::int64_t row) {
            const sys_days month_end{(2000y / 1 + months{row / 4}) / last};
            return std::optional{sys_seconds{month_end + hours{random.below(96) - 72}}};
        });
        auto back = preceding(months{1});
        auto ahead = following(months{1});
        calendar<86'400>(back.oracle);
        calendar<86'400>(ahead.oracle);
        for (const bool descending : {false, true}) {
            check_frame(ml::order_by(directed(key, descending, true)), {key.size(), {}, {{values_of(key), descending}}},
                        between<Unit::range>(back, ahead));
        }
    }
    SECTION("months may come from a column") {
        Random random{3};
        const auto key = random.draw(60, instants);
        const auto offset = random.draw(60, steps);
        auto back = preceding(offset);
        back.oracle.ticks_per_day = 86'400;
        check_frame(ml::order_by(key), {60, {}, {{values_of(key)}}}, between<Unit::range>(back, current_row()));
    }
}

TEST_CASE("Tied rows share a running total under RANGE and not under ROWS") {
    const std::vector<int> day{1, 2, 2, 3}, amount{10, 20, 30, 40};
    CHECK_WINDOW(ml::order_by(day), ml::sum(amount), {10, 60, 60, 100});
    CHECK_WINDOW(ml::order_by(day), ml::sum(amount).over(ml::running), {10, 30, 60, 100});
}

TEST_CASE("A function's own frame overrides the window's, and its neighbours keep theirs") {
    const std::vector<int> day{1, 2, 2, 3}, amount{10, 20, 30, 40};
    const auto pair = ml::rows_between(ml::preceding(1), ml::current_row);
    const auto triple = ml::rows_between(ml::preceding(2), ml::current_row);
    const auto [window, own, wider, holed, rank, before] = ml::evaluate(
        ml::order_by(day).frame(pair), ml::sum(amount), ml::sum(amount).over(ml::running), ml::sum(amount).over(triple),
        ml::sum(amount).over(pair.exclude(ml::Exclude::current_row)), ml::rank(), ml::lag(amount, 2));
    CHECK_COLUMN(window, {10, 30, 50, 70});
    CHECK_COLUMN(own, {10, 30, 60, 100});
    CHECK_COLUMN(wider, {10, 30, 60, 90});
    CHECK_COLUMN(holed, {null, 10, 20, 30});
    CHECK_COLUMN(rank, {1, 2, 2, 4});
    CHECK_COLUMN(before, {null, null, 10, 20});
}

TEST_CASE("An exclusive start gives pandas' half-open window") {
    const std::vector<minutes> time{0min, 3min, 5min, 8min, 10min};
    const auto closed = ml::preceding(5min);
    CHECK_WINDOW(ml::order_by(time), ml::count().over(ml::range_between(closed, ml::current_row)), {1, 2, 3, 3, 3});
    CHECK_WINDOW(ml::order_by(time), ml::count().over(ml::range_between(closed.exclusive(), ml::current_row)),
                 {1, 2, 2, 2, 2});
}

TEST_CASE("Trailing frames are pandas' rolling windows") {
    const std::vector<minutes> time{0min, 3min, 5min, 5min, 5min, 10min};
    const auto spec = ml::order_by(time);
    CHECK_WINDOW(spec, ml::count().over(ml::trailing_range(5min)), {1, 2, 2, 3, 4, 1});
    CHECK_WINDOW(spec, ml::count().over(ml::trailing_range(0min)), {0, 0, 0, 0, 0, 0});
    CHECK_WINDOW(spec, ml::count().over(ml::trailing_rows(1)), {1, 1, 1, 1, 1, 1});
    CHECK_WINDOW(spec, ml::count().over(ml::trailing_rows(3U)), {1, 2, 3, 3, 3, 3});
    CHECK_WINDOW(spec, ml::count().over(ml::trailing_rows(highest)), {1, 2, 3, 4, 5, 6});
    CHECK_ERROR(ml::trailing_rows(0), invalid_argument, "trailing_rows", "1 or more");
    CHECK_ERROR(ml::trailing_rows(lowest), invalid_argument, "trailing_rows", "-9223372036854775808");
}
