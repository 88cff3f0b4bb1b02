// The cost of a row as the table grows tenfold.
#include "support/queries.hpp"
#include "support/suite.hpp"

#include <cstddef>
#include <string>
#include <vector>

namespace {

using namespace bench;

/// These have a bounded frame and rows already in order, so their scratch memory must not grow.
bool streams(const Query& query) { return query.name.starts_with("series_"); }

std::vector<Figures> add_all(Suite& suite, std::size_t rows) {
    const std::string size = std::to_string(rows);
    std::vector<Figures> figures;
    for (const Query& query : queries_on(Events(rows))) {
        figures.push_back(suite.add(
            {.name = query.name + '/' + size, .job = query.job, .group = size, .count_scratch = streams(query)}));
    }
    return figures;
}

Figure kibibytes(const Figure& per_row, std::size_t rows) {
    return {[=] { return per_row.value() * static_cast<double>(rows) / 1024; }};
}

void describe(Suite& suite) {
    const std::size_t few = suite.rows();
    const std::size_t many = 10 * few;
    const std::vector<std::string> headings{"Workload", with_commas(few) + " rows", with_commas(many) + " rows",
                                            "Growth"};
    Table& speed = suite.table("Ten times the rows, in ns a row", headings);
    Table& memory = suite.table("Scratch memory for a bounded frame on rows already in order, in KiB", headings);

    const std::vector<Query> queries = queries_on(Events(few));
    const std::vector<Figures> small = add_all(suite, few);
    const std::vector<Figures> large = add_all(suite, many);
    for (std::size_t i = 0; i < queries.size(); ++i) {
        speed.row(queries[i].name,
                  {small[i].ns_per_row, large[i].ns_per_row, large[i].ns_per_row / small[i].ns_per_row}, at_most(1.5));
        const Figure before = kibibytes(small[i].scratch, few);
        const Figure after = kibibytes(large[i].scratch, many);
        memory.row(queries[i].name, {before, after, after / before}, at_most(1.1));
    }
}

}  // namespace

int main(int argc, char** argv) { return bench::run_suite(argc, argv, describe); }
