// How long the compiler takes over the files in bench/compile.
#include "support/suite.hpp"

#include <cstddef>
#include <cstdlib>
#include <stdexcept>
#include <string>

namespace {

using namespace bench;

void describe(Suite& suite) {
    Table& table = suite.table("Compile time at `-O2`", {"A file with", "Seconds"});
    const auto add = [&](const std::string& name, const std::string& description, double limit, std::size_t spared) {
        const std::string command = "\"" COMPILER "\" -std=c++20 -O2 -I \"" PROJECT_DIR "/include\" -o \"" OBJECT_FILE
                                    "\" -c \"" PROJECT_DIR "/bench/compile/" +
                                    name + ".cpp\"";
        const auto job = [command](const ml::Options&) {
            if (std::system(command.c_str()) != 0) throw std::runtime_error("failed: " + command);
            return Answer(0, nullptr);
        };
        table.row(description, {suite.add({.name = name, .job = job, .spared = spared}).seconds}, at_most(limit));
    };
    add("evaluate", "One `evaluate` of three functions", 4, 0);
    add("select", "One `select`", 45, 2);
}

}  // namespace

int main(int argc, char** argv) { return bench::run_suite(argc, argv, describe); }
