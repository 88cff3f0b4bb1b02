// What a frame's width costs, and what top_n saves.
#include <mullion/mullion.hpp>

#include "support/data.hpp"
#include "support/suite.hpp"

#include <string>
#include <vector>

namespace {

using namespace bench;

/// The rows are one partition, already in order, so that no sort hides the cost of the frame.
void compare_widths(Suite& suite, Events e) {
    Table& table = suite.table("Frame widths on rows already in order, in ns a row",
                               {"Function", "10 rows", "1,000 rows", "100,000 rows", "Slowest over fastest"});
    const auto compare = [&](const std::string& name, double limit, auto function) {
        std::vector<Figure> figures;
        for (const int width : {10, 1'000, 100'000}) {
            const auto job = [=](const ml::Options& options) {
                const auto frame = ml::rows_between(ml::preceding(width - 1), ml::current_row);
                return answer(ml::evaluate(options, ml::order_by(e.id()), function().over(frame)));
            };
            figures.push_back(suite.add({.name = name + '/' + std::to_string(width), .job = job}).ns_per_row);
        }
        figures.push_back(largest_over_smallest(figures));
        table.row(name, figures, at_most(limit));
    };
    compare("sum", 1.5, [e] { return ml::sum(e.amount()); });
    compare("max", 1.5, [e] { return ml::max(e.amount()); });
    compare("stddev_samp", 1.5, [e] { return ml::stddev_samp(e.amount()); });
    compare("median", 5, [e] { return ml::median(e.amount()); });
    compare("count_distinct", 5, [e] { return ml::count(e.item()).distinct(); });
}

void compare_top_n(Suite& suite, Events e) {
    const auto window = [e] { return ml::partition_by(e.store()).order_by(ml::desc(e.amount())); };
    const auto number = [=](const ml::Options& options) {
        return answer(ml::evaluate(options, window(), ml::row_number()));
    };
    const auto pick = [=](const ml::Options& options) { return Answer(e.rows(), ml::top_n(options, window(), 3)); };
    const Figures all = suite.add({.name = "top_n/row_number", .job = number});
    const Figures top = suite.add({.name = "top_n/3", .job = pick});
    suite.table("Top N, in ns a row", {"Window", "`row_number`", "`top_n(spec, 3)`", "Times as fast"})
        .row("100 stores by amount", {all.ns_per_row, top.ns_per_row, all.seconds / top.seconds}, at_least(2));
}

void describe(Suite& suite) {
    compare_widths(suite, Events(suite.rows()));
    compare_top_n(suite, Events(suite.rows()));
}

}  // namespace

int main(int argc, char** argv) { return bench::run_suite(argc, argv, describe); }
