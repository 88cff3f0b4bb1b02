#include "support/data.hpp"

#include <cmath>
#include <limits>
#include <map>
#include <random>

#include <csv.h>

namespace bench {

namespace {

using Clock = std::chrono::steady_clock;

struct Cache {
    std::map<std::string, std::shared_ptr<const void>> values;
    Clock::duration time_spent{};
};

Cache& cache() {
    static Cache instance;
    return instance;
}

}  // namespace

const void* kept(const std::string& name, const std::function<std::shared_ptr<const void>()>& make) {
    auto& value = cache().values[name];
    if (value == nullptr) {
        // Assigned, not added to, so that a value made while making another counts once.
        const auto origin = Clock::now() - cache().time_spent;
        value = make();
        cache().time_spent = Clock::now() - origin;
    }
    return value.get();
}

void release_data() { cache().values.clear(); }

Clock::duration time_making_data() { return cache().time_spent; }

const std::vector<std::int64_t>& Events::id() const {
    return column("id", [](Random&, std::size_t row) { return static_cast<std::int64_t>(row); });
}

const std::vector<std::int32_t>& Events::usr() const {
    return column("usr", [groups = groups_of(100)](Random& random, std::size_t) { return random.below(groups); });
}

const std::vector<std::int32_t>& Events::store() const {
    return column("store", [](Random& random, std::size_t) { return random.below(100); });
}

const std::vector<std::int32_t>& Events::hot() const {
    return column("hot",
                  [](Random& random, std::size_t) { return random.uniform() < 0.9 ? 0 : 1 + random.below(999); });
}

const std::vector<std::string>& Events::sku() const {
    return column("sku", [groups = groups_of(1000)](Random& random, std::size_t) {
        const std::string digits = std::to_string(random.below(groups));
        return "sku-" + std::string(8 - digits.size(), '0') + digits;
    });
}

const std::vector<Timestamp>& Events::ts() const {
    return column("ts", [](Random& random, std::size_t) { return random.time_within(year); });
}

const std::vector<double>& Events::amount() const {
    return column("amount", [price = std::lognormal_distribution(3.0, 1.0)](Random& random, std::size_t) mutable {
        return std::round(100 * price(random)) / 100;
    });
}

const std::vector<double>& Events::rating() const {
    return column("rating", [score = std::normal_distribution(3.0, 1.0)](Random& random, std::size_t) mutable {
        return score(random);
    });
}

const std::vector<std::uint8_t>& Events::rated() const { return validity("rated", 0.1); }

const std::vector<std::int32_t>& Events::item() const {
    return column("item", [](Random& random, std::size_t) { return random.below(5000); });
}

const std::vector<std::uint8_t>& Events::validity(const std::string& name, double null_share) const {
    return Events((rows_ + 7) / 8).column(name, [=](Random& random, std::size_t) {
        unsigned bits = 0;
        for (int bit = 0; bit < 8; ++bit) bits = (bits << 1U) | (random.uniform() < null_share ? 0U : 1U);
        return static_cast<std::uint8_t>(bits);
    });
}

const Flights& flights(const std::string& path) {
    return keep("flights", [&] {
        io::CSVReader<4> file(path);
        file.read_header(io::ignore_extra_column, "date", "delay", "origin", "destination");
        Flights table;
        std::int64_t microseconds = 0;
        std::int64_t delay = 0;
        std::string origin;
        std::string destination;
        while (file.read_row(microseconds, delay, origin, destination)) {
            table.date.emplace_back(std::chrono::microseconds{microseconds});
            table.delay.push_back(delay);
            table.origin.push_back(origin);
            table.destination.push_back(destination);
        }
        return table;
    });
}

}  // namespace bench
