// The kernels for frames of one width, at widths and lengths on both sides of each of their turns, by brute force.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "oracle/harness.hpp"

using namespace harness;

namespace {

/// The digits of a frame's values in a row, which shows any slip in their order.
struct InTurn {
    struct State {
        std::uint64_t digits, scale;
    };

    static State lift(double x) { return {std::isnan(x) ? 7 : static_cast<std::uint64_t>(4 * x + 200), 1'000'003}; }
    static State combine(State a, State b) { return {a.digits * b.scale + b.digits, a.scale * b.scale}; }
    static double finish(State s) { return static_cast<double>(s.digits >> 12); }
};

struct Answers {
    Values sum, max, stddev, quantile, in_turn;

    void add(std::vector<double> frame, std::size_t min_periods) {
        const auto size = static_cast<double>(frame.size());
        double total = 0, squares = 0;
        InTurn::State state{0, 1};
        for (const double x : frame) {
            total += x;
            state = InTurn::combine(state, InTurn::lift(x));
        }
        for (const double x : frame) squares += (x - total / size) * (x - total / size);
        std::sort(frame.begin(), frame.end(), [](double a, double b) { return !std::isnan(a) && !(a >= b); });
        sum.push_back(frame.size() >= min_periods ? Value(total) : Value());
        max.emplace_back(frame.back());
        stddev.push_back(frame.size() > 1 ? Value(std::sqrt(squares / (size - 1))) : Value());
        const std::size_t below = (frame.size() - 1) / 4;
        const double past = (size - 1) / 4 - static_cast<double>(below);
        quantile.emplace_back(past == 0 ? frame[below] : (1 - past) * frame[below] + past * frame[below + 1]);
        in_turn.emplace_back(InTurn::finish(state));
    }
};

/// `x` is in partitions of `length` rows.
std::string wrong_answer(const std::vector<double>& x, std::int64_t length, std::int64_t before, std::int64_t after) {
    const auto size = static_cast<std::int64_t>(x.size());
    const std::int64_t min_periods = (before + after) / 2 + 1;
    Answers want;
    for (std::int64_t row = 0; row < size; ++row) {
        const std::int64_t start = row / length * length;
        want.add(
            {x.begin() + std::max(start, row - before), x.begin() + std::min({size, start + length, row + after + 1})},
            static_cast<std::size_t>(min_periods));
    }
    const auto group = generate(x.size(), [&](std::int64_t row) { return -(row / length); });
    const auto window = ml::partition_by(group)
                            .order_by(ml::input_order)
                            .frame(ml::rows_between(ml::preceding(before), ml::following(after)));
    return under_each_setup([&](const ml::Options& options) {
        const auto [sum, max, stddev, quantile, in_turn] =
            ml::evaluate(options, window, ml::sum(x).min_periods(min_periods), ml::max(x), ml::stddev_samp(x),
                         ml::quantile_cont(x, 0.25), ml::aggregate(InTurn{}, x));
        return difference(values_of(sum), want.sum, 0) + difference(values_of(max), want.max, 0) +
               difference(values_of(stddev), want.stddev, 1e-9) + difference(values_of(quantile), want.quantile, 0) +
               difference(values_of(in_turn), want.in_turn, 0);
    });
}

}  // namespace

TEST_CASE("Frames of one width agree with brute force") {
    Random random{13};
    for (const std::int64_t before : {0, 1, 2, 9, 33}) {
        for (const std::int64_t after : {0, 3}) {
            INFO(before << " preceding and " << after << " following");
            CHECK_SILENT(wrong_answer(random.quarters(700), 640 + before, before, after));
            CHECK_SILENT(wrong_answer(random.quarters(90), 2 * before + 1, before, after));
        }
    }
}

TEST_CASE("A frame of one width is right where NaN or an outlier makes its kernel decline") {
    std::vector<double> x = Random{14}.quarters(900);
    // Every 150th row is a pivot of the variances.
    x[150] = 4e6;
    CHECK_SILENT(wrong_answer(x, 900, 149, 0));
    x[400] = not_a_number;
    CHECK_SILENT(wrong_answer(x, 900, 19, 0));
}
