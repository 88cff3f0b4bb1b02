// How long the compiler takes over the files in bench/compile.
#include "support/suite.hpp"

#include <cstddef>
#include <cstdlib>
#include <stdexcept>
#include <string>

namespace {

using namespace bench;

Figure compile(Suite& suite, const std::string& name, bool compiled, std::size_t spared) {
    const std::string command =
        std::string("\"" COMPILER "\" -std=c++20 -O2") + (compiled ? " -DMULLION_COMPILED" : "") +
        " -I \"" PROJECT_DIR "/include\" -o \"" OBJECT_FILE "\" -c \"" PROJECT_DIR "/bench/compile/" + name + ".cpp\"";
    const auto job = [command](const ml::Options&) {
        if (std::system(command.c_str()) != 0) throw std::runtime_error("failed: " + command);
        return Answer(0, nullptr);
    };
    return suite.add({.name = name + (compiled ? "/compiled" : ""), .job = job, .spared = spared}).seconds;
}

void describe(Suite& suite) {
    Table& table =
        suite.table("Seconds to compile at `-O2`", {"A file with", "Header-only", "On `mullion::compiled`", "Ratio"});
    const auto add = [&](const std::string& name, const std::string& description, double limit, std::size_t spared) {
        const Figure header_only = compile(suite, name, false, spared);
        const Figure compiled = compile(suite, name, true, 0);
        table.row(description, {header_only, compiled, compiled / header_only}, at_most(limit));
    };
    add("evaluate", "One `evaluate` of three functions", 0.5, 0);
    add("select", "One `select`", 0.1, 2);
}

}  // namespace

int main(int argc, char** argv) { return bench::run_suite(argc, argv, describe); }
