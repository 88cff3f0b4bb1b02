// The benchmarks' tables, whose columns are made at their first use and kept until released.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace bench {

using Timestamp = std::chrono::sys_time<std::chrono::microseconds>;

inline constexpr Timestamp first_day = std::chrono::sys_days{std::chrono::year{2024} / 1 / 1};
inline constexpr std::chrono::days week{7};
inline constexpr std::chrono::days year{365};

/// SplitMix64, which is quick enough to fill 100 M rows in a moment.
class Random {
public:
    using result_type = std::uint64_t;

    explicit Random(const std::string& seed) : state_(std::hash<std::string>{}(seed)) {}

    static constexpr result_type min() { return 0; }
    static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }

    result_type operator()() {
        result_type bits = state_ += 0x9e37'79b9'7f4a'7c15;
        bits = (bits ^ (bits >> 30)) * 0xbf58'476d'1ce4'e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d0'49bb'1331'11eb;
        return bits ^ (bits >> 31);
    }

    /// In `[0, 1)`.
    double uniform() { return static_cast<double>((*this)() >> 11) * 0x1p-53; }

    /// In `[0, limit)`.
    std::int32_t below(std::size_t limit) { return static_cast<std::int32_t>(uniform() * static_cast<double>(limit)); }

    /// Within `length` of `first_day`.
    template <class Unit = std::chrono::microseconds>
    std::chrono::sys_time<Unit> time_within(std::chrono::days length) {
        return first_day + Unit{(*this)() % static_cast<std::uint64_t>(Unit{length}.count())};
    }

private:
    result_type state_;
};

/// What `make` returned when `name` was first asked for since the last `release_data`.
const void* kept(const std::string& name, const std::function<std::shared_ptr<const void>()>& make);

void release_data();

/// All the time spent in `kept` so far, for a measurement to leave out.
std::chrono::steady_clock::duration time_making_data();

template <class Make>
const auto& keep(const std::string& name, const Make& make) {
    using T = decltype(make());
    return *static_cast<const T*>(kept(name, [&] { return std::make_shared<const T>(make()); }));
}

/// The `events` table, in random order but for `id`.
class Events {
public:
    explicit Events(std::size_t rows) : rows_(rows) {}

    [[nodiscard]] std::size_t rows() const { return rows_; }

    /// How many groups the table has if each holds `size` rows.
    [[nodiscard]] std::size_t groups_of(std::size_t size) const { return rows_ < size ? 1 : rows_ / size; }

    [[nodiscard]] const std::vector<std::int64_t>& id() const;     ///< 0, 1, 2, ...
    [[nodiscard]] const std::vector<std::int32_t>& usr() const;    ///< 100 rows a group.
    [[nodiscard]] const std::vector<std::int32_t>& store() const;  ///< 100 groups.
    [[nodiscard]] const std::vector<std::int32_t>& hot() const;    ///< 90% of the rows in one group of 1,000.
    [[nodiscard]] const std::vector<std::string>& sku() const;     ///< 1,000 rows a group.
    [[nodiscard]] const std::vector<Timestamp>& ts() const;        ///< Uniform over a year.
    [[nodiscard]] const std::vector<double>& amount() const;       ///< Log-normal, in whole cents.
    [[nodiscard]] const std::vector<double>& rating() const;       ///< Normal.
    [[nodiscard]] const std::vector<std::uint8_t>& rated() const;  ///< The validity of `rating`: 10% null.
    [[nodiscard]] const std::vector<std::int32_t>& item() const;   ///< 5,000 values.

    /// A further column, which holds `value(random, row)` in each row.
    template <class Value>
    [[nodiscard]] const auto& column(const std::string& name, Value value) const {
        return keep(name + '/' + std::to_string(rows_), [&] {
            Random random(name);
            std::vector<decltype(value(random, rows_))> values;
            values.reserve(rows_);
            for (std::size_t row = 0; row < rows_; ++row) values.push_back(value(random, row));
            return values;
        });
    }

    /// A validity bitmap in which about `null_share` of the rows are null.
    [[nodiscard]] const std::vector<std::uint8_t>& validity(const std::string& name, double null_share) const;

private:
    std::size_t rows_;
};

struct Flights {
    std::vector<Timestamp> date;
    std::vector<std::int64_t> delay;
    std::vector<std::string> origin;
    std::vector<std::string> destination;
};

/// The table in a file that `bench/race --export-flights` wrote.
const Flights& flights(const std::string& path);

}  // namespace bench
