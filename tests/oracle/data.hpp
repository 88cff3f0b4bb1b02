// Seeded columns and table shapes, the same on every platform.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "oracle/window.hpp"

namespace oracle {

inline constexpr double inf = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr std::int64_t lowest = std::numeric_limits<std::int64_t>::min();
inline constexpr std::int64_t highest = std::numeric_limits<std::int64_t>::max();
inline constexpr std::nullopt_t null = std::nullopt;

template <class T>
using Optionals = std::vector<std::optional<T>>;

/// A column whose row `i` is `make(i)`.
template <class Make>
// NOLINTNEXTLINE(performance-unnecessary-value-param): it may be mutable
auto generate(std::size_t rows, Make make) {
    std::vector<decltype(make(std::int64_t{0}))> column;
    column.reserve(rows);
    for (std::size_t row = 0; row < rows; ++row) column.push_back(make(static_cast<std::int64_t>(row)));
    return column;
}

class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    std::uint64_t bits() { return engine_(); }
    std::int64_t below(std::int64_t limit) { return static_cast<std::int64_t>(bits() >> 1) % limit; }
    bool chance(int percent) { return below(100) < percent; }
    double fraction() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

    template <class T>
    T one_of(const std::vector<T>& pool) {
        return pool[bits() % pool.size()];
    }

    template <class T>
    std::vector<T> draw(std::size_t rows, const std::vector<T>& pool) {
        return generate(rows, [&](std::int64_t) { return one_of(pool); });
    }

    std::vector<std::int64_t> integers(std::size_t rows, std::int64_t limit) {
        return generate(rows, [&](std::int64_t) { return below(limit); });
    }

    /// Multiples of a quarter, whose sums are exact in any order.
    std::vector<double> quarters(std::size_t rows, std::int64_t limit = 40) {
        return generate(rows, [&](std::int64_t) { return static_cast<double>(below(2 * limit + 1) - limit) / 4; });
    }

    /// Either sign, at any size that a double has.
    std::vector<double> magnitudes(std::size_t rows) {
        return generate(rows, [&](std::int64_t) {
            const double digits = 2 * fraction() - 1;
            return std::ldexp(digits, static_cast<int>(below(2090)) - 1070);
        });
    }

    /// Huge and tiny powers of two, whose products are exact in any order, and a few zeros.
    std::vector<double> factors(std::size_t rows) {
        return generate(rows, [&](std::int64_t) {
            return chance(3) ? 0 : one_of<double>({0x1p900, -0x1p-900, 0x1p600, 0x1p-600, -2, 1});
        });
    }

    /// Integers so close together, so far beyond 2^53, that most round to the same double.
    std::vector<std::int64_t> crowded(std::size_t rows) {
        const auto base = one_of<std::int64_t>({1'700'000'000'000'000'000, lowest, highest - 300});
        return generate(rows, [&](std::int64_t) { return base + below(300); });
    }

    template <class T>
    Optionals<T> with_nulls(const std::vector<T>& values, int percent) {
        Optionals<T> column(values.size());
        for (std::size_t row = 0; row < values.size(); ++row) {
            if (!chance(percent)) column[row] = values[row];
        }
        return column;
    }

private:
    std::mt19937_64 engine_;
};

/// The keys of a table, with the oracle's reading of them.
struct Shape {
    std::string name;
    std::size_t rows = 0;
    std::vector<std::int64_t> group;
    Optionals<std::int64_t> key;
    bool descending = false;
    bool nulls_first = false;
    int null_percent = 0;  ///< For the columns that a test adds.
    Window window{0, {}, {}};

    /// Too long for the oracle to be quick on wide frames.
    bool is_long() const { return rows > 200; }
};

inline std::vector<Shape> make_shapes() {
    enum Arrangement { shuffled, in_order, reversed };
    struct Recipe {
        const char* name;
        std::size_t rows;
        std::int64_t groups, keys;
        int null_keys, null_values;
        Arrangement arrangement;
    };
    const Recipe recipes[] = {
        {"a few groups with ties and nulls", 97, 4, 14, 12, 25, shuffled},
        {"one partition with few ties", 70, 1, 150, 6, 10, shuffled},
        {"huge peer groups", 66, 2, 2, 0, 30, shuffled},
        {"tiny partitions", 130, 60, 6, 10, 20, shuffled},
        {"already in order, no nulls", 129, 3, 60, 0, 0, in_order},
        {"reversed, nearly all values null", 65, 2, 25, 8, 90, reversed},
        {"all keys equal", 33, 1, 1, 0, 15, shuffled},
        {"everything null", 20, 2, 1, 100, 100, shuffled},
        {"two rows", 2, 1, 5, 0, 0, shuffled},
        {"one row", 1, 1, 1, 0, 0, shuffled},
        {"no rows", 0, 1, 1, 0, 0, shuffled},
        {"one partition long enough to be cut into pieces", 300, 1, 200, 2, 40, shuffled},
    };
    std::vector<Shape> made;
    for (const Recipe& recipe : recipes) {
        Random random{made.size() + 1};
        const bool descending = made.size() % 2 == 1, nulls_first = made.size() % 4 < 2;
        const auto group = random.integers(recipe.rows, recipe.groups);
        const auto key = random.with_nulls(random.integers(recipe.rows, recipe.keys), recipe.null_keys);
        Shape shape{recipe.name, recipe.rows, group, key, descending, nulls_first, recipe.null_values};
        const auto read = [&] {
            shape.window = {shape.rows, {{values_of(shape.group)}}, {{values_of(shape.key), descending, nulls_first}}};
        };
        read();
        if (recipe.arrangement != shuffled) {
            std::size_t next = 0;
            for (const Rows& rows : shape.window.partitions) {
                for (const std::size_t row : rows) {
                    const std::size_t at = recipe.arrangement == in_order ? next++ : recipe.rows - ++next;
                    shape.group[at] = group[row];
                    shape.key[at] = key[row];
                }
            }
            read();
        }
        made.push_back(std::move(shape));
    }
    return made;
}

inline const std::vector<Shape>& shapes() {
    static const std::vector<Shape> all = make_shapes();
    return all;
}

}  // namespace oracle
