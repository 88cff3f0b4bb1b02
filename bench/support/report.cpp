#include "support/report.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <limits>
#include <sstream>
#include <utility>

namespace bench {

namespace {

std::string cell(double value) {
    if (std::isnan(value)) return "";
    std::ostringstream text;
    text << std::fixed << std::setprecision(value < 10 ? 2 : 1) << value;
    return text.str();
}

std::string verdict(const Target& target, double value) {
    const bool floor = target.side == Target::Side::at_least;
    std::ostringstream text;
    text << (floor ? "at least " : "at most ") << target.bound;
    if (!std::isnan(value))
        text << ((floor ? value >= target.bound : value <= target.bound) ? ": met" : ": **missed**");
    return text.str();
}

}  // namespace

Figure operator/(const Figure& a, const Figure& b) {
    return {[=] { return a.value() / b.value(); }};
}

Figure smaller(const Figure& a, const Figure& b) {
    return {[=] { return std::fmin(a.value(), b.value()); }};
}

Table::Table(std::string title, std::vector<std::string> headings)
    : title_(std::move(title)), headings_(std::move(headings)) {}

void Table::row(std::string label, std::vector<Figure> figures, std::optional<Target> target) {
    rows_.push_back({std::move(label), std::move(figures), target});
}

std::string Table::markdown() const {
    std::string body;
    for (const Row& row : rows_) {
        if (std::ranges::all_of(row.figures, [](const Figure& figure) { return std::isnan(figure.value()); })) continue;
        body += "| " + row.label + " | ";
        for (const Figure& figure : row.figures) body += cell(figure.value()) + " | ";
        body += (row.target ? verdict(*row.target, row.figures.back().value()) : "") + " |\n";
    }
    if (body.empty()) return body;

    std::string head = "\n### " + title_ + "\n\n| ";
    for (const std::string& heading : headings_) head += heading + " | ";
    head += "Target |\n|---|";
    for (std::size_t i = 1; i < headings_.size(); ++i) head += "--:|";
    return head + "---|\n" + body;
}

Figure largest_over_smallest(const std::vector<Figure>& figures) {
    return {[=] {
        const auto [low, high] = std::ranges::minmax(figures, {}, [](const Figure& figure) { return figure.value(); });
        const bool complete = std::ranges::all_of(figures, [](const Figure& figure) { return figure.value() > 0; });
        return complete ? high.value() / low.value() : std::numeric_limits<double>::quiet_NaN();
    }};
}

}  // namespace bench
