// Whether more threads mean more work: the processor time of each workload on one thread and on sixteen.
#include <mullion/mullion.hpp>

#include "support/queries.hpp"
#include "support/suite.hpp"

#include <cstddef>
#include <string>
#include <vector>

namespace {

using namespace bench;

std::vector<Query> queries_on_unique_text(Events e) {
    const auto url = [e]() -> const auto& {
        return e.column("url",
                        [](Random& random, std::size_t) { return "https://example.org/" + std::to_string(random()); });
    };
    const auto by_url = [=](const ml::Options& options) {
        return answer(ml::evaluate(options, ml::partition_by(url()).order_by(e.ts()), ml::row_number()));
    };
    const auto in_url_order = [=](const ml::Options& options) {
        return answer(ml::evaluate(options, ml::partition_by(e.store()).order_by(url()), ml::row_number()));
    };
    return {{"url_partition", by_url}, {"url_order", in_url_order}};
}

void describe(Suite& suite) {
    Table& table = suite.table("Processor time, in ns a row", {"Workload", "1 thread", "16 threads", "Growth"});
    const auto add = [&](const std::vector<Query>& queries, const std::string& group) {
        for (const auto& [name, job] : queries) {
            const Figure one = suite.add({.name = name + "/1", .job = job, .group = group}).busy;
            const Figure many = suite.add({.name = name + "/16", .job = job, .threads = 16, .group = group}).busy;
            table.row(name, {one, many, many / one}, at_most(1.3));
        }
    };
    add(queries_on(Events(suite.rows())), "events");
    add(queries_on_unique_text(Events(suite.rows())), "urls");
    add(queries_on_flights(suite.flights()), "flights");
}

}  // namespace

int main(int argc, char** argv) { return bench::run_suite(argc, argv, describe); }
