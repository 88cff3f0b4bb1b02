// What is the VWAP of each New York trading day, when the times are in UTC and the clocks change?
//
//     weighted_avg(price, shares) over (partition by date(time) order by time rows unbounded preceding)
//     weighted_avg(price, shares) over (order by time range interval 3 days preceding)    -- in New York's time zone
//
// The zone comes from Howard Hinnant's date library. Where <chrono> has zones, write std::chrono::locate_zone.
#include <date/tz.h>

#include <mullion/show.hpp>

#include <chrono>
#include <iostream>
#include <vector>

namespace ml = mullion;
using namespace std::chrono;
using ml::named;

int main() {
    // New York's clocks went forward on Sunday 9 March. The third trade is on Friday there, and on Saturday in UTC.
    const sys_days friday = 2025y / 3 / 7;
    const sys_days monday = 2025y / 3 / 10;
    const std::vector<sys_seconds> time{friday + 14h + 30min, friday + 15h, friday + 24h + 30min,
                                        monday + 13h + 30min, monday + 14h, monday + 19h};
    const std::vector price{50.0, 52.0, 51.0, 55.0, 54.0, 57.0};
    const std::vector shares{100, 300, 100, 200, 200, 100};
    std::cout << ml::show({.decimals = 2}, named("time", time), named("price", price), named("shares", shares));

    const auto* new_york = date::locate_zone("America/New_York");
    const auto date_there = [=](sys_seconds t) {
        return year_month_day{floor<days>(t + new_york->get_info(t).offset)};
    };
    const auto trading_day = ml::map(date_there, time);
    const auto average = ml::weighted_avg(price, shares);
    const auto vwap = ml::evaluate(ml::partition_by(trading_day).order_by(time), average.over(ml::running));

    // From Monday at 10:00 this reaches Friday at 10:00. That is 71 hours: 72 would take in the trade at 09:30 too.
    const auto three_days = ml::range_between(ml::preceding(days{3}).in(new_york), ml::current_row);
    const auto recent = ml::evaluate(ml::order_by(time), average.over(three_days));

    std::cout << "\nThe VWAP of the day so far, and of three days by New York's clocks\n"
              << ml::show({.decimals = 2}, named("time", time), named("trading_day", trading_day), named("vwap", vwap),
                          named("recent", recent));
}
