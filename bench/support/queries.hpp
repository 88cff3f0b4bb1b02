// The fifteen workloads, written with the typed API and compiled once for every program that runs them.
#pragma once

#include "support/data.hpp"
#include "support/suite.hpp"

#include <string>
#include <vector>

namespace bench {

struct Query {
    std::string name;
    Job job;
};

std::vector<Query> queries_on(Events events);

/// None if the path is empty.
std::vector<Query> queries_on_flights(const std::string& path);

}  // namespace bench
