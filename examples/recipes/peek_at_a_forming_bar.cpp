// How do I update an indicator while its bar is still forming, and read a key's features when it has no event?
#include <mullion/show.hpp>
#include <mullion/stream.hpp>

#include <chrono>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

namespace ml = mullion;
using namespace std::chrono;

struct Bar {
    std::string symbol;
    minutes time;
    std::optional<double> close;
};

int main() {
    const std::vector<Bar> ticks{{"ACME", 0min, 10.0}, {"ACME", 0min, 11.0}, {"ACME", 1min, 15.0}, {"ACME", 1min, 12.0},
                                 {"ACME", 2min, 19.0}, {"ACME", 2min, 16.0}, {"ACME", 3min, 20.0}};

    const auto last_three_minutes = ml::partition_by(&Bar::symbol).order_by(&Bar::time).frame(ml::trailing_range(3min));
    ml::Stream live{ml::Query{last_three_minutes, ml::avg(&Bar::close), ml::count(&Bar::close)}};

    // A bar is pushed once, when it closes. Until then each tick asks what the mean would be if it closed now.
    Bar forming = ticks.front();
    for (const Bar& tick : ticks) {
        if (tick.time > forming.time) live.push(forming);
        forming = tick;
        const auto [mean, bars] = live.peek(forming);
        std::cout << fmt::format("minute {}, at {}: mean {:.1f}, bars {}\n", tick.time.count(), tick.close.value_or(0),
                                 mean.value_or(0), bars);
    }
    live.push(forming);

    // Aggregates skip a null, so a row with only a key and a time moves the frame and adds nothing to it.
    std::cout << '\n';
    for (const minutes now : {4min, 5min, 6min}) {
        const auto [mean, bars] = live.peek({"ACME", now, std::nullopt});
        std::cout << fmt::format("minute {}, with no trade: {}\n", now.count(),
                                 mean ? fmt::format("mean {:.1f}, bars {}", *mean, bars) : "no mean");
    }
}
