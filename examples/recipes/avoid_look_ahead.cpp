// Why does my backtest see the future? The default frame takes in later rows with the same timestamp.
//
// In SQL:
//     max(price) over (order by time) as leaky,
//     max(price) over (order by time rows unbounded preceding) as so_far,
//     max(price) over (order by time range unbounded preceding exclude group) as earlier
#include <mullion/show.hpp>

#include <chrono>
#include <iostream>
#include <vector>

namespace ml = mullion;
using namespace std::chrono;
using ml::named;

int main() {
    // The ticks stand in the order they came, and three came within one second.
    const std::vector<seconds> time{9h, 9h + 1s, 9h + 1s, 9h + 1s, 9h + 2s};
    const std::vector price{100, 101, 99, 108, 104};
    std::cout << ml::show(named("time", time), named("price", price));

    const auto earlier_seconds =
        ml::range_between(ml::unbounded_preceding, ml::current_row).exclude(ml::Exclude::group);
    const auto [leaky, so_far, earlier] =
        ml::evaluate(ml::order_by(time),
                     ml::max(price),                         // Knows of 108 two ticks before it trades.
                     ml::max(price).over(ml::running),       // Right if tied rows stand in the order they came.
                     ml::max(price).over(earlier_seconds));  // Right in any order.

    std::cout << "\nThe day's high, as each tick sees it\n"
              << ml::show(named("time", time), named("price", price), named("leaky", leaky), named("so_far", so_far),
                          named("earlier", earlier));
}
