// A weather report by window functions, on the CSV file given or else on four years of Seattle and New York.
#include <mullion/show.hpp>

#include "readings.hpp"

#include <chrono>
#include <cstddef>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string_view>

namespace ml = mullion;
using std::chrono::days;
using std::chrono::sys_days;
using weather::Readings;

namespace {

/// Prints these rows city by city, since partitions come in no set order. Ties keep their order, as in every window.
void print(std::string_view title, const Readings& data, const ml::Column<std::size_t>& rows, const auto&... columns) {
    const ml::Partitioner by_city{ml::order_by(ml::take(data.city, rows))};
    const ml::ShowOptions options{.max_rows = 200, .decimals = 1, .rows = ml::take(rows, by_city.order())};
    fmt::print("{}\n{}\n", title, ml::show(options, ml::named("city", data.city), columns...));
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
    print("The three hottest days, with ties (°C)", data, ml::top_n(by_heat, 3, ml::Ties::keep),
          ml::named("rank", ml::evaluate(by_heat, ml::rank())), ml::named("date", data.day),
          ml::named("high", data.high));
}

void latest_week(const Readings& data) {
    // RANGE frames count days, not rows, so a day missing from the file cannot stretch them.
    const auto yesterday = ml::range_between(ml::preceding(days{1}), ml::preceding(days{1}));
    const auto week = ml::range_between(ml::preceding(days{6}), ml::current_row);
    const auto year = ml::map([](sys_days day) { return int{std::chrono::year_month_day{day}.year()}; }, data.day);
    const auto [change, average, rain_so_far] =
        ml::evaluate(ml::partition_by(data.city).order_by(data.day),          //
                     data.high - ml::first_value(data.high).over(yesterday),  //
                     ml::avg(data.high).over(week),                           //
                     ml::sum(data.rain).over(ml::partition_by(data.city, year).order_by(data.day), ml::running));

    const auto newest_first = ml::partition_by(data.city).order_by(ml::desc(data.day));
    print("The latest seven readings (°C, mm)", data, ml::top_n(newest_first, 7), ml::named("date", data.day),
          ml::named("high", data.high), ml::named("change", change), ml::named("7-day average", average),
          ml::named("rain", data.rain), ml::named("rain this year", rain_so_far));
}

void longest_dry_spell(const Readings& data) {
    // Along a run of dry days the date and the count of dry days rise together, so their difference names the run.
    const auto dry = ml::coalesce(ml::col(data.rain) == 0, false);
    const auto number = ml::row_number().over(ml::partition_by(data.city, dry).order_by(data.day));
    const auto spell = ml::partition_by(data.city, dry, data.day - number * days{1});
    const auto [length, first, last] =
        ml::evaluate(ml::count().filter(dry).over(spell), ml::min(data.day).filter(dry).over(spell),
                     ml::max(data.day).filter(dry).over(spell));

    const auto longest_first = ml::partition_by(data.city).order_by(ml::desc(length), data.day);
    print("The longest dry spell", data, ml::top_n(longest_first, 1), ml::named("days", length),
          ml::named("from", first), ml::named("to", last));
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
