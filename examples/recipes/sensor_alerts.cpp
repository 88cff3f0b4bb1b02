// How do I raise alerts on live sensor readings, when some come late and some sensors fall silent?
//
//     celsius - min(celsius) over (partition by sensor order by time range interval 9 minutes preceding) > 5
#include <mullion/show.hpp>
#include <mullion/stream.hpp>

#include <chrono>
#include <iostream>
#include <string>
#include <vector>

namespace ml = mullion;
using namespace std::chrono;
using ml::named;

struct Reading {
    std::string sensor;
    minutes time;
    double celsius;
};

int main() {
    const std::vector<Reading> feed{{"boiler", 0min, 61.0}, {"cellar", 1min, 12.0},  {"boiler", 5min, 63.5},
                                    {"boiler", 3min, 62.0}, {"boiler", 9min, 68.0},  {"boiler", 16min, 69.0},
                                    {"attic", 32min, 24.0}, {"cellar", 40min, 19.0}, {"attic", 38min, 30.5}};
    const auto column = [&](const char* name, auto member) { return named(name, ml::field(feed, member)); };
    std::cout << ml::show(column("sensor", &Reading::sensor), column("time", &Reading::time),
                          column("celsius", &Reading::celsius))
              << "\nAs they arrive\n";

    const auto recent_low = ml::min(&Reading::celsius).over(ml::trailing_range(10min));
    ml::Stream rises{ml::Query{ml::partition_by(&Reading::sensor).order_by(&Reading::time),
                               ml::col(&Reading::celsius) - recent_low}};

    minutes next_sweep = 30min;
    for (const Reading& reading : feed) {
        const std::string what = fmt::format("{} at minute {}", reading.sensor, reading.time.count());

        // Only each sensor's own readings need be in order.
        if (!rises.accepts(reading)) {
            std::cout << what << ": late, and dropped\n";
        } else if (const double rise = rises.push(reading).value_or(0); rise > 5) {
            std::cout << what << fmt::format(": up {:.1f} degrees in ten minutes\n", rise);
        }

        // A stream holds every key until it is told otherwise. With no budget this looks at them all.
        if (reading.time >= next_sweep) {
            const std::size_t silent = rises.forget_before(reading.time - 20min);
            std::cout << what
                      << fmt::format(": forgot {} silent sensor, which leaves {}\n", silent, rises.partition_count());
            next_sweep += 30min;
        }
    }
}
