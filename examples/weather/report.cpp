// A weather report by window functions, on the CSV file given or else on four years of Seattle and New York.
#include <mullion/mullion.hpp>
#include <mullion/show.hpp>

#include "readings.hpp"

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <functional>
#include <stdexcept>
#include <string_view>

namespace ml = mullion;
using std::chrono::days;
using std::chrono::sys_days;
using weather::Readings;

namespace {

/// The row numbers city by city, since partitions come in no set order. Ties keep their order, as in every window.
auto by_city(const Readings& data, const auto& rows) {
    const ml::Partitioner sorted{ml::order_by(ml::take(data.city, rows))};
    const auto order = sorted.order();
    return ml::take(rows, order);
}

void print(std::string_view title, const auto&... columns) {
    fmt::print("{}\n{}\n", title, ml::show({.max_rows = 200, .decimals = 1}, columns...));
}

void refuse_repeated_days(const Readings& data) {
    const auto copies = ml::evaluate(ml::partition_by(data.city, data.day), ml::count());
    for (std::size_t row = 0; row < copies.size(); ++row) {
        if (copies[row] == 1) continue;
        const std::chrono::year_month_day date{data.day[row]};
        throw std::runtime_error(fmt::format("{:?} has {} readings for {}-{:02}-{:02}, but should have one",
                                             data.city[row], copies[row], static_cast<int>(date.year()),
                                             static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day())));
    }
}

void hottest_days(const Readings& data) {
    const auto by_heat = ml::partition_by(data.city).order_by(ml::desc(data.high));
    const auto place = ml::evaluate(by_heat, ml::rank());

    const auto rows = by_city(data, ml::top_n(by_heat, 3, ml::Ties::keep));
    print("The three hottest days, with ties (°C)",      //
          ml::named("city", ml::take(data.city, rows)),  //
          ml::named("rank", ml::take(place, rows)),      //
          ml::named("date", ml::take(data.day, rows)),   //
          ml::named("high", ml::take(data.high, rows)));
}

void latest_week(const Readings& data) {
    // RANGE frames count days, not rows, so a day missing from the file cannot stretch them.
    const auto yesterday = ml::range_between(ml::preceding(days{1}), ml::preceding(days{1}));
    const auto week = ml::range_between(ml::preceding(days{6}), ml::current_row);
    const auto [day_before, average] =
        ml::evaluate(ml::partition_by(data.city).order_by(data.day), ml::first_value(data.high).over(yesterday),
                     ml::avg(data.high).over(week));
    const auto change = ml::map(std::minus{}, data.high, day_before);

    const auto year = ml::map([](sys_days day) { return int{std::chrono::year_month_day{day}.year()}; }, data.day);
    const auto rain_so_far =
        ml::evaluate(ml::partition_by(data.city, year).order_by(data.day), ml::sum(data.rain).over(ml::running));

    const auto newest_first = ml::partition_by(data.city).order_by(ml::desc(data.day));
    const auto rows = by_city(data, ml::top_n(newest_first, 7, ml::Ties::cut));
    print("The latest seven readings (°C, mm)",                 //
          ml::named("city", ml::take(data.city, rows)),         //
          ml::named("date", ml::take(data.day, rows)),          //
          ml::named("high", ml::take(data.high, rows)),         //
          ml::named("change", ml::take(change, rows)),          //
          ml::named("7-day average", ml::take(average, rows)),  //
          ml::named("rain", ml::take(data.rain, rows)),         //
          ml::named("rain this year", ml::take(rain_so_far, rows)));
}

void longest_dry_spell(const Readings& data) {
    // Along a run of dry days the date and the count of dry days rise together, so their difference names the run.
    const auto dry = ml::coalesce(ml::map([](double rain) { return rain == 0; }, data.rain), false);
    const auto number = ml::evaluate(ml::partition_by(data.city, dry).order_by(data.day), ml::row_number());
    const auto spell = ml::map([](sys_days day, std::int64_t n) { return day - days{n}; }, data.day, number);
    const auto [length, first, last] = ml::evaluate(ml::partition_by(data.city, dry, spell), ml::count().filter(dry),
                                                    ml::min(data.day).filter(dry), ml::max(data.day).filter(dry));

    const auto longest_first = ml::partition_by(data.city).order_by(ml::desc(length), data.day);
    const auto rows = by_city(data, ml::top_n(longest_first, 1, ml::Ties::cut));
    print("The longest dry spell",                       //
          ml::named("city", ml::take(data.city, rows)),  //
          ml::named("days", ml::take(length, rows)),     //
          ml::named("from", ml::take(first, rows)),      //
          ml::named("to", ml::take(last, rows)));
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc > 2) throw std::runtime_error("give at most one argument, the path of a CSV file");
    const Readings data = weather::read_csv(argc == 2 ? argv[1] : WEATHER_CSV);
    refuse_repeated_days(data);
    hottest_days(data);
    latest_week(data);
    longest_dry_spell(data);
} catch (const std::exception& error) {
    std::fprintf(stderr, "weather: %s\n", error.what());
    return 1;
}
