// A file with one evaluate of three functions, whose compilation is timed.
#include <mullion/mullion.hpp>

#include <chrono>
#include <string>
#include <vector>

namespace ml = mullion;

double report(const std::vector<std::string>& store, const std::vector<std::chrono::sys_days>& day,
              const std::vector<double>& amount) {
    const auto [number, before, so_far] = ml::evaluate(ml::partition_by(store).order_by(day), ml::row_number(),
                                                       ml::lag(amount), ml::sum(amount).over(ml::running));
    return static_cast<double>(number[0]) + before[0].value_or(0) + so_far[0].value_or(0);
}
