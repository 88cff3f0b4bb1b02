// Calendar offsets on a zone's clocks, and readings of them, against the rules of real zones.
#include <date/tz.h>

#include <chrono>
#include <cstdint>
#include <mullion/core/calendar.hpp>
#include <vector>

#include "oracle/harness.hpp"

using namespace harness;
using namespace std::chrono;

namespace {

struct ClockChange {
    const char* zone;
    sys_days day;
};

/// Gaps and repeats of an hour, of half an hour, at midnight, of an odd number of seconds, and of a whole day.
const ClockChange changes[] = {
    {"America/New_York", 2024y / 3 / 10},    {"America/New_York", 2024y / 11 / 3},
    {"Europe/London", 2024y / 3 / 31},       {"Australia/Lord_Howe", 2024y / 4 / 6},
    {"Australia/Lord_Howe", 2024y / 10 / 5}, {"America/Sao_Paulo", 2017y / 10 / 15},
    {"Africa/Monrovia", 1972y / 1 / 7},      {"Pacific/Apia", 2011y / 12 / 30},
};

sys_seconds at(year_month_day day, minutes time) { return sys_days{day} + time; }

/// `java.time`'s rule for a reading, by the zone library's own search.
sys_seconds instant_of(const date::time_zone* zone, seconds reading, std::optional<seconds> preferred) {
    const date::local_info info = zone->get_info(date::local_seconds{reading});
    const bool later = info.result == date::local_info::ambiguous && info.second.offset == preferred;
    return sys_seconds{reading - (later ? info.second : info.first).offset};
}

template <class Offset>
sys_seconds moved(const date::time_zone* zone, sys_seconds time, Offset step) {
    const seconds offset = zone->get_info(time).offset;
    seconds reading = time.time_since_epoch() + offset;
    if constexpr (std::same_as<Offset, months>) {
        reading = seconds{oracle::add_months(reading.count(), step.count(), 86'400)};
    } else {
        reading += step;
    }
    return instant_of(zone, reading, offset);
}

/// Quarter hours around a clock change, and around the days that lie `step` before and after it.
template <class Time, class Offset>
void check_zone(const ClockChange& change, Offset step) {
    INFO(change.zone << ", a step of " << step.count());
    const date::time_zone* zone = date::locate_zone(change.zone);
    const sys_seconds jump = zone->get_info(sys_seconds{change.day}).end;
    Random random{static_cast<std::uint64_t>(jump.time_since_epoch().count())};
    const auto time = generate(150, [&](std::int64_t row) {
        const sys_seconds around = moved(zone, jump, step * static_cast<int>(row % 3 - 1));
        return floor<typename Time::duration>(around + 15min * (random.below(24) - 12));
    });
    const auto id = row_ids(time.size());
    for (const bool descending : {false, true}) {
        for (const bool open : {false, true}) {
            const oracle::Window window{time.size(), {}, {{values_of(time), descending}}};
            oracle::Frames frames(time.size());
            for (std::size_t row = 0; row < time.size(); ++row) {
                const sys_seconds low = moved(zone, floor<seconds>(time[row]), -step);
                const sys_seconds high = moved(zone, floor<seconds>(time[row]), step);
                for (const std::size_t other : window.partition_of(row)) {
                    const bool on_the_edge = time[other] == (descending ? high : low);
                    if (time[other] >= low && time[other] <= high && !(open && on_the_edge))
                        frames[row].push_back(other);
                }
            }
            auto start = ml::preceding(step).in(zone);
            if (open) start = {start.exclusive()};
            const auto frame = ml::range_between(start, ml::following(step).in(ml::TimeZone{zone}));
            CHECK_WINDOW(ml::order_by(directed(time, descending, true)).frame(frame), ml::aggregate(Fingerprint{}, id),
                         fingerprints(frames, values_of(id)));
        }
    }
}

struct BrokenZone {
    static date::sys_info get_info(sys_seconds /*time*/) { return {}; }
};

}  // namespace

TEST_CASE("Days, weeks and months follow a zone's clocks across every kind of change") {
    for (const ClockChange& change : changes) {
        check_zone<sys_time<nanoseconds>>(change, days{1});
        check_zone<sys_time<nanoseconds>>(change, months{1});
        check_zone<sys_time<hours>>(change, days{1});
        check_zone<sys_time<minutes>>(change, weeks{2});
    }
}

TEST_CASE("A day in New York has 23 hours in spring and 25 in autumn") {
    const ml::TimeZone zone{date::locate_zone("America/New_York")};
    const auto day = ml::count().over(ml::range_between(ml::preceding(days{1}).in(zone), ml::current_row));
    const std::vector spring{at(2024y / 3 / 9, 16h + 30min), at(2024y / 3 / 9, 17h), at(2024y / 3 / 10, 16h)};
    const std::vector autumn{at(2024y / 11 / 2, 15h + 59min), at(2024y / 11 / 2, 16h), at(2024y / 11 / 3, 17h)};
    CHECK_WINDOW(ml::order_by(spring), day, {1, 2, 2});
    CHECK_WINDOW(ml::order_by(autumn), day, {1, 2, 2});

    const std::vector<days> back{days{0}, days{0}, days{1}};
    const auto by_row = ml::range_between(ml::preceding(back).exclusive().in(zone), ml::current_row);
    CHECK_WINDOW(ml::order_by(spring), ml::count().over(by_row), {0, 0, 1});
}

TEST_CASE("Zoned offsets reach past the ends of the key's range") {
    const ml::TimeZone zone{date::locate_zone("Asia/Tokyo")};
    const std::vector ends{sys_seconds::min(), sys_seconds{}, sys_seconds::max()};
    const auto around = ml::range_between(ml::preceding(days{1}).in(zone), ml::following(years{1}).in(zone));
    CHECK_WINDOW(ml::order_by(ends), ml::count().over(around), {1, 1, 1});
}

TEST_CASE("Readings and instants convert as java.time does") {
    for (const ClockChange& change : changes) {
        const date::time_zone* zone = date::locate_zone(change.zone);
        ml::detail::Calendar calendar(86'400'000, zone);
        const sys_seconds jump = zone->get_info(sys_seconds{change.day}).end;
        std::int64_t wrong = 0;
        for (sys_seconds time = jump - 30h; time < jump + 30h; time += 5min) {
            const seconds count = time.time_since_epoch();
            const auto ticks = [](seconds whole) { return whole.count() * 1000 + 7; };
            wrong += calendar.to_reading(ticks(count)) != ticks(count + zone->get_info(time).offset);
            wrong += calendar.to_instant(ticks(count)) != ticks(instant_of(zone, count, {}).time_since_epoch());
        }
        INFO(change.zone);
        CHECK(wrong == 0);
    }
}

TEST_CASE("A missing or broken zone is an error") {
    CHECK_ERROR(ml::TimeZone{static_cast<const date::time_zone*>(nullptr)}, invalid_argument, "null");
    const BrokenZone broken;
    const std::vector time{at(2024y / 3 / 9, 0h)};
    const auto day = ml::range_between(ml::preceding(days{1}).in(&broken), ml::current_row);
    CHECK_ERROR(ml::evaluate(ml::order_by(time), ml::count().over(day)), invalid_argument, "get_info");
}
