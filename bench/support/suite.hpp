// One benchmark program: its flags, its cases under Google Benchmark, and the tables it ends with.
#pragma once

#include <mullion/core/options.hpp>

#include "support/report.hpp"

#include <cstddef>
#include <deque>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace benchmark {
class State;
}

namespace ml = mullion;

namespace bench {

/// Whatever a job computed, held so that freeing it falls outside the time, and the number of rows it read.
struct Answer {
    template <class Result>
    Answer(std::size_t rows_read, Result result)
        : rows(rows_read), held(std::make_shared<const Result>(std::move(result))) {}

    template <class Result>
    [[nodiscard]] const Result& as() const {
        return *static_cast<const Result*>(held.get());
    }

    std::size_t rows;
    std::shared_ptr<const void> held;
};

/// For a result with one value for each row.
template <class Column>
Answer answer(Column column) {
    const std::size_t rows = column.size();
    return {rows, std::move(column)};
}

using Job = std::function<Answer(const ml::Options&)>;

struct Case {
    std::string name;
    Job job;
    int threads = 1;
    /// Cases added one after another in one group share their data, which is freed when another group starts.
    std::string group = {};
    /// How many of the repeats a slow call is spared. It is always made once.
    std::size_t spared = 0;
    /// Makes one more call, untimed, with a memory resource that counts.
    bool count_scratch = false;
    /// Is given the first answer, and throws if it is wrong.
    std::function<void(const Answer&)> check = {};
};

struct Figures {
    Figure seconds;     ///< The quickest call.
    Figure ns_per_row;  ///< The same for each row.
    Figure busy;        ///< The least processor time of a call, on all threads together, in ns a row.
    Figure scratch;     ///< The most bytes held at once less those of the results, for each row.
};

class Suite {
public:
    /// Takes `--rows`, `--repeats`, `--flights`, `--report` and Google Benchmark's flags.
    Suite(int argc, char** argv);

    [[nodiscard]] std::size_t rows() const { return rows_; }

    /// The path of the flights table, or empty.
    [[nodiscard]] const std::string& flights() const { return flights_; }

    Figures add(Case measured);
    Table& table(std::string title, std::vector<std::string> headings);

    /// Runs the cases and writes the tables. False if a case failed; a missed target is no failure.
    bool run();

private:
    struct Entry {
        Case measured;
        double seconds = std::numeric_limits<double>::quiet_NaN();
        double busy_seconds = std::numeric_limits<double>::quiet_NaN();
        double rows = std::numeric_limits<double>::quiet_NaN();
        double scratch_bytes = std::numeric_limits<double>::quiet_NaN();
    };

    void measure(Entry& entry, benchmark::State& state);

    std::size_t rows_ = 10'000'000;
    std::size_t repeats_ = 3;
    std::string flights_;
    std::string report_;
    std::string current_group_;
    bool failed_ = false;
    std::deque<Entry> entries_;
    std::deque<Table> tables_;
};

/// The whole of a program's `main`. `describe` adds its cases and tables.
int run_suite(int argc, char** argv, void (*describe)(Suite&));

/// A count for a heading, such as "10,000,000".
std::string with_commas(std::size_t count);

}  // namespace bench
