// What the functions that sort or list their frames cost, by the frame's width, and what narrow frames do.
#include <mullion/mullion.hpp>

#include "support/data.hpp"
#include "support/suite.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace {

using namespace bench;

/// The rows are one partition, already in order, so that no sort hides the cost of the frame.
template <class Call>
Answer trailing(const ml::Options& options, const Call& call, int width) {
    return answer(ml::evaluate(options, ml::order_by(ml::input_order), call.over(ml::trailing_rows(width))));
}

void compare_sorted_frames(Suite& suite, Events e) {
    Table& table =
        suite.table("Functions that sort their frames, in ns a row",
                    {"Function", "100 rows", "252 rows", "1,000 rows", "100,000 rows", "Slowest over fastest"});
    const auto compare = [&](const std::string& name, double limit, auto call) {
        std::vector<Figure> figures;
        for (const int width : {100, 252, 1'000, 100'000}) {
            const auto job = [=](const ml::Options& options) { return trailing(options, call(), width); };
            figures.push_back(suite.add({.name = name + '/' + std::to_string(width), .job = job}).ns_per_row);
        }
        figures.push_back(largest_over_smallest(figures));
        table.row(name, figures, at_most(limit));
    };
    compare("rank", 3, [e] { return ml::rank().order_by(e.amount()); });
    compare("percent_rank", 3, [e] { return ml::percent_rank().order_by(e.amount()); });
    compare("nth_value", 3, [e] { return ml::nth_value(e.id(), 3).order_by(e.amount()); });
    compare("mad", 5, [e] { return ml::mad(e.amount()); });
}

/// Frames of 10 rows, as published factors have them. The nulls are a few at the start of each thousand rows, as `lag`
/// leaves them, or one row in twenty.
void compare_narrow_frames(Suite& suite, Events e) {
    Table& table = suite.table("Frames of 10 rows, in ns a row", {"Function", "No nulls", "Leading nulls",
                                                                  "Scattered nulls", "`sum`", "No nulls over `sum`"});
    const auto& leading = e.column("leading nulls", [](Random&, std::size_t byte) {
        return static_cast<std::uint8_t>(byte % 125 == 0 ? 0xf0 : 0xff);
    });
    const auto& scattered = e.validity("scattered nulls", 0.05);
    const auto measure = [&](const std::string& name, const std::uint8_t* bits, auto call) {
        const auto job = [=](const ml::Options& options) {
            return trailing(options, call(ml::nullable(e.amount(), bits)), 10);
        };
        return suite.add({.name = "narrow/" + name, .job = job}).ns_per_row;
    };
    const Figure sum = measure("sum", nullptr, [](const auto& x) { return ml::sum(x); });
    const auto compare = [&](const std::string& name, double limit, auto call) {
        const Figure dense = measure(name, nullptr, call);
        table.row(name,
                  {dense, measure(name + "/leading", leading.data(), call),
                   measure(name + "/scattered", scattered.data(), call), sum, dense / sum},
                  at_most(limit));
    };
    compare("rank", 2, [](const auto& x) { return ml::rank().order_by(x); });
    compare("average_rank", 3, [](const auto& x) { return ml::average_rank().order_by(x); });
    compare("max_position", 2.5, [](const auto& x) { return ml::max_position(x); });
    compare("wma", 3, [](const auto& x) { return ml::wma(x); });
    compare("stddev_samp", 2.5, [](const auto& x) { return ml::stddev_samp(x); });
    compare("covar_samp", 3.5, [e](const auto& x) { return ml::covar_samp(x, e.rating()); });
    compare("corr", 4.5, [e](const auto& x) { return ml::corr(x, e.rating()); });
}

/// On a tenth of the rows, so that the widest result stays within the limit.
void compare_lists(Suite& suite, Events e) {
    Table& table =
        suite.table("Lists, in ns for each value listed", {"Function", "10 rows", "100 rows", "Wider over narrower"});
    const auto compare = [&](const std::string& name, auto call) {
        std::vector<Figure> figures;
        for (const int width : {10, 100}) {
            const auto job = [=](const ml::Options& options) {
                Answer listed = trailing(options, call(), width);
                listed.rows *= static_cast<std::size_t>(width);
                return listed;
            };
            figures.push_back(suite.add({.name = name + '/' + std::to_string(width), .job = job}).ns_per_row);
        }
        figures.push_back(figures[1] / figures[0]);
        table.row(name, figures, at_most(1.5));
    };
    compare("collect_list", [e] { return ml::collect_list(e.amount()); });
    compare("collect_list_ordered", [e] { return ml::collect_list(e.amount()).order_by(e.ts()); });
    compare("collect_set", [e] { return ml::collect_set(e.amount()); });
    compare("string_agg", [e] { return ml::string_agg(e.sku(), ","); });
}

void describe(Suite& suite) {
    compare_sorted_frames(suite, Events(suite.rows()));
    compare_narrow_frames(suite, Events(suite.rows()));
    compare_lists(suite, Events(suite.rows() / 10));
}

}  // namespace

int main(int argc, char** argv) { return bench::run_suite(argc, argv, describe); }
