// The fifteen workloads on one thread and on two, and their scratch memory.
#include "support/queries.hpp"
#include "support/suite.hpp"

namespace {

using namespace bench;

void describe(Suite& suite) {
    Table& speed = suite.table("Workloads on " + with_commas(suite.rows()) + " events, in ns a row",
                               {"Workload", "1 thread", "2 threads", "Speed-up"});
    Table& memory = suite.table("Scratch memory on one thread", {"Workload", "Bytes a row"});

    const auto add = [&](const std::vector<Query>& queries, const std::string& group) {
        for (const auto& [name, job] : queries) {
            const Figures one = suite.add({.name = name + "/1", .job = job, .group = group, .count_scratch = true});
            const Figures two = suite.add({.name = name + "/2", .job = job, .threads = 2, .group = group});
            speed.row(name, {one.ns_per_row, two.ns_per_row, one.seconds / two.seconds}, at_least(1.6));
            memory.row(name, {one.scratch}, at_most(16));
        }
    };
    add(queries_on(Events(suite.rows())), "events");
    add(queries_on_flights(suite.flights()), "flights");
}

}  // namespace

int main(int argc, char** argv) { return bench::run_suite(argc, argv, describe); }
