// Rows that arrive in time order, against one pass written by hand, whose answers must agree with mullion's.
#include <mullion/mullion.hpp>

#include "support/by_hand.hpp"
#include "support/data.hpp"
#include "support/suite.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace {

using namespace bench;

constexpr double alpha = 0.1;

struct Log {
    const std::vector<std::int32_t>& key;
    const std::vector<std::int64_t>& time;
    const std::vector<double>& amount;
};

Log log_of(const Events& e, std::size_t partitions) {
    const auto key = [=](Random& random, std::size_t) { return random.below(partitions); };
    const auto time = [](Random& random, std::size_t row) { return 1000 * std::int64_t(row) + random.below(1000); };
    return {e.column("key of " + std::to_string(partitions), key), e.column("arrival", time), e.amount()};
}

/// A result in memory like mullion's own: uninitialised, and on huge pages. NaN stands for a null.
template <class T>
struct Results {
    ml::detail::Buffer<T> values;

    [[nodiscard]] std::size_t size() const { return values.size(); }

    std::optional<double> operator[](std::size_t row) const {
        const auto value = static_cast<double>(values[row]);
        return std::isnan(value) ? std::nullopt : std::optional(value);
    }
};

/// Checks the order and finds the keys' range, as mullion must, and then steps a state for each partition.
template <class State, class Step>
auto by_one_pass(const Log& log, State initial, Step step) {
    const std::size_t rows = log.key.size();
    const std::int32_t* key = log.key.data();
    const std::size_t partitions = ml::detail::with_wide_vectors([=, time = log.time.data()] {
        std::int32_t highest = key[0];
        std::int32_t signs = key[0];
        std::int64_t falls = 0;
        ml::detail::in_lanes(rows - 1, [&](std::size_t i) {
            highest = std::max(highest, key[i + 1]);
            signs |= key[i + 1];
            falls |= time[i + 1] - time[i];
        });
        return signs < 0 || falls < 0 ? 0 : static_cast<std::size_t>(highest) + 1;
    });
    if (partitions == 0) throw std::runtime_error("a key is negative, or the rows are not in time order");

    std::vector<State> states(partitions, initial);
    Results<decltype(step(initial, 0.0))> results{{rows, std::pmr::get_default_resource()}};
    for (std::size_t row = 0; row < rows; ++row) {
        if (row + 24 < rows) ml::detail::prefetch(states.data() + key[row + 24]);
        results.values[row] = step(states.data()[key[row]], log.amount[row]);
    }
    return results;
}

struct Weighted {
    double sum, weight;
};

void describe(Suite& suite) {
    const Events e(suite.rows());
    Table& table = suite.table("Rows in time order against one pass written by hand, in ns a row",
                               {"Workload", "By hand", "mullion", "On two threads", "Times the cost"});
    for (const std::size_t partitions : {100U, 5000U, 100'000U}) {
        const auto compare = [&](const std::string& name, auto call, auto initial, auto step) {
            const std::string group = std::to_string(partitions);
            const auto with_mullion = [=](const ml::Options& options) {
                const Log log = log_of(e, partitions);
                return ml::evaluate(options, ml::partition_by(log.key).order_by(log.time), call(log.amount));
            };
            const std::string label = std::string(name).append("/").append(group);
            const auto ours = [&](int threads) {
                return suite.add({.name = label + "/mullion/" + std::to_string(threads),
                                  .job = [=](const ml::Options& options) { return answer(with_mullion(options)); },
                                  .threads = threads,
                                  .group = group});
            };
            const auto written_out = [=] { return by_one_pass(log_of(e, partitions), initial, step); };
            const Figures alone = ours(1);
            const Figures together = ours(2);
            const Figures theirs = suite.add({
                .name = label + "/by_hand",
                .job = [=](auto&) { return answer(written_out()); },
                .group = group,
                .check =
                    [=](const Answer& given) {
                        by_hand::require_same(given.as<decltype(written_out())>(), with_mullion({}));
                    },
            });
            table.row(name + ", " + with_commas(partitions) + " partitions",
                      {theirs.ns_per_row, alone.ns_per_row, together.ns_per_row, alone.seconds / theirs.seconds},
                      at_most(1.5));
        };
        compare(
            "row_number", [](auto&) { return ml::row_number(); }, 0,
            [](int& rows, double) -> std::int64_t { return ++rows; });
        compare(
            "lag", [](auto& x) { return ml::lag(x); }, std::numeric_limits<double>::quiet_NaN(),
            [](double& last, double x) { return std::exchange(last, x); });
        compare(
            "running", [](auto& x) { return ml::sum(x).over(ml::running); }, 0.0,
            [](double& sum, double x) { return sum += x; });
        compare(
            "ewma", [](auto& x) { return ml::ewma(x, alpha); }, Weighted{0, 0},
            [](Weighted& so_far, double x) {
                so_far = {so_far.sum * (1 - alpha) + x, so_far.weight * (1 - alpha) + 1};
                return so_far.sum / so_far.weight;
            });
    }
}

}  // namespace

int main(int argc, char** argv) { return bench::run_suite(argc, argv, describe); }
