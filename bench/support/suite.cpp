#include "support/suite.hpp"

#include "support/counting_memory.hpp"
#include "support/data.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <iostream>
#include <stdexcept>

namespace bench {

namespace {

std::size_t scratch_bytes(const Case& measured) {
    CountingMemory memory;
    const Answer results = measured.job({.threads = measured.threads, .memory = &memory});
    return memory.peak() - memory.held();
}

/// A clock that stands still while data is being made.
std::chrono::steady_clock::time_point now() { return std::chrono::steady_clock::now() - time_making_data(); }

std::size_t parse_count(const std::string& flag, const std::string& text) {
    char* end = nullptr;
    const double count = std::strtod(text.c_str(), &end);
    if (*end == '\0' && count >= 1 && count <= static_cast<double>(ml::max_rows))
        return static_cast<std::size_t>(count);
    throw std::invalid_argument(flag + " takes a count from 1 to " + with_commas(ml::max_rows) + ", not '" + text +
                                "'");
}

}  // namespace

Suite::Suite(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    for (const std::string& argument : std::vector<std::string>(argv + 1, argv + argc)) {
        const std::string flag = argument.substr(0, argument.find('='));
        const std::string value = argument.substr(std::min(argument.size(), flag.size() + 1));
        if (flag == "--rows") {
            rows_ = parse_count(flag, value);
        } else if (flag == "--repeats") {
            repeats_ = parse_count(flag, value);
        } else if (flag == "--flights") {
            flights_ = value;
        } else if (flag == "--report") {
            report_ = value;
        } else {
            throw std::invalid_argument("unknown flag " + flag + "; see bench/run --help");
        }
    }
}

Figures Suite::add(Case measured) {
    Entry& entry = entries_.emplace_back(Entry{std::move(measured)});
    const std::size_t calls = repeats_ - std::min(entry.measured.spared, repeats_ - 1);
    const auto guarded = [this, &entry](benchmark::State& state) {
        try {
            measure(entry, state);
        } catch (const std::exception& error) {
            state.SkipWithError(error.what());
            failed_ = true;
        }
    };
    benchmark::RegisterBenchmark(entry.measured.name.c_str(), guarded)
        ->Iterations(static_cast<benchmark::IterationCount>(calls))
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
    return {.seconds = {[&entry] { return entry.seconds; }},
            .ns_per_row = {[&entry] { return 1e9 * entry.seconds / entry.rows; }},
            .busy = {[&entry] { return 1e9 * entry.busy_seconds / entry.rows; }},
            .scratch = {[&entry] { return entry.scratch_bytes / entry.rows; }}};
}

void Suite::measure(Entry& entry, benchmark::State& state) {
    const Case& measured = entry.measured;
    if (std::exchange(current_group_, measured.group) != measured.group) release_data();
    if (measured.count_scratch) entry.scratch_bytes = static_cast<double>(scratch_bytes(measured));

    const ml::Options options{.threads = measured.threads};
    for ([[maybe_unused]] const auto iteration : state) {
        const std::clock_t ticks = std::clock();
        const auto start = now();
        const Answer results = measured.job(options);
        const double seconds = std::chrono::duration<double>(now() - start).count();
        entry.busy_seconds = std::fmin(entry.busy_seconds, static_cast<double>(std::clock() - ticks) / CLOCKS_PER_SEC);
        if (measured.check && std::isnan(entry.seconds)) measured.check(results);
        state.SetIterationTime(seconds);
        entry.seconds = std::fmin(entry.seconds, seconds);
        entry.rows = static_cast<double>(results.rows);
    }
    if (entry.rows > 0) state.counters["best_ns_per_row"] = 1e9 * entry.seconds / entry.rows;
    if (measured.count_scratch) state.counters["scratch_bytes_per_row"] = entry.scratch_bytes / entry.rows;
}

Table& Suite::table(std::string title, std::vector<std::string> headings) {
    return tables_.emplace_back(std::move(title), std::move(headings));
}

bool Suite::run() {
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    std::ofstream file;
    if (!report_.empty()) file.open(report_, std::ios::app);
    std::ostream& out = report_.empty() ? std::cout : file;
    for (const Table& table : tables_) out << table.markdown();
    if (!out.flush()) throw std::runtime_error("cannot write the report to " + report_);
    return !failed_;
}

std::string with_commas(std::size_t count) {
    std::string text = std::to_string(count);
    for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
    return text;
}

int run_suite(int argc, char** argv, void (*describe)(Suite&)) {
    try {
        Suite suite(argc, argv);
        describe(suite);
        return suite.run() ? EXIT_SUCCESS : EXIT_FAILURE;
    } catch (const std::exception& error) {
        std::cerr << "bench: " << error.what() << '\n';
        return EXIT_FAILURE;
    }
}

}  // namespace bench
