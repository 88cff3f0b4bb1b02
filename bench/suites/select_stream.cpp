// select_stream against select, on batches that are made as they are asked for, and the memory it takes.
#include <mullion/arrow.hpp>
#include <mullion/sql.hpp>

#include "support/suite.hpp"

#include <sys/resource.h>
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using namespace bench;

constexpr std::size_t batch_rows = 65'536;
constexpr const char* statement =
    "key, rank() over (partition by key order by amount desc), "
    "sum(amount) over (partition by key order by input_order rows 99 preceding)";

/// A stream of `rows` rows, sorted by "key" in partitions of `partition_rows`, with a random "amount".
class Feed {
public:
    static ArrowArrayStream open(std::size_t rows, std::size_t partition_rows) {
        const auto get_schema = [](ArrowArrayStream* self, ArrowSchema* out) {
            ArrowArrayStream none = of(self).make(0);
            const int code = none.get_schema(&none, out);
            none.release(&none);
            return code;
        };
        const auto get_next = [](ArrowArrayStream* self, ArrowArray* out) {
            ArrowArrayStream one = of(self).make(std::min(batch_rows, of(self).rows_ - of(self).sent_));
            const int code = one.get_next(&one, out);
            one.release(&one);
            return code;
        };
        const auto release = [](ArrowArrayStream* self) {
            delete &of(self);
            self->release = nullptr;
        };
        return {get_schema, get_next, nullptr, release, new Feed(rows, partition_rows)};
    }

private:
    Feed(std::size_t rows, std::size_t partition_rows) : rows_(rows), partition_rows_(partition_rows) {}

    static Feed& of(ArrowArrayStream* stream) { return *static_cast<Feed*>(stream->private_data); }

    /// The next `count` rows, as a stream of one batch.
    ArrowArrayStream make(std::size_t count) {
        keys_.resize(count);
        amounts_.resize(count);
        for (std::size_t i = 0; i < count; ++i) {
            keys_[i] = static_cast<std::int64_t>(static_cast<std::uint32_t>(sent_++) /
                                                 static_cast<std::uint32_t>(partition_rows_));
            amounts_[i] = static_cast<std::int64_t>(random_() % 1'000'000);
        }
        ArrowArrayStream stream;
        ml::export_arrow(ml::Table().add("key", keys_).add("amount", amounts_), &stream);
        return stream;
    }

    std::size_t rows_;
    std::size_t partition_rows_;
    std::size_t sent_ = 0;
    std::minstd_rand random_;
    std::vector<std::int64_t> keys_;
    std::vector<std::int64_t> amounts_;
};

/// Reads a stream to its end, and checks its length.
Answer drain(ArrowArrayStream stream, std::size_t rows) {
    std::size_t found = 0;
    for (ArrowArray batch; stream.get_next(&stream, &batch) == 0 && batch.release != nullptr; batch.release(&batch)) {
        found += static_cast<std::size_t>(batch.length);
    }
    stream.release(&stream);
    if (found != rows) throw std::runtime_error("the stream gave " + with_commas(found) + " rows");
    return {rows, nullptr};
}

Job streaming(std::size_t rows, std::size_t partition_rows) {
    return [=](const ml::Options& options) {
        ArrowArrayStream in = Feed::open(rows, partition_rows);
        ArrowArrayStream out;
        ml::select_stream(&in, {"key"}, statement, &out, options);
        return drain(out, rows);
    };
}

Job selecting(std::size_t rows, std::size_t partition_rows) {
    return [=](const ml::Options& options) {
        ArrowArrayStream in = Feed::open(rows, partition_rows);
        ArrowArrayStream out;
        ml::export_arrow(ml::select(ml::import_arrow(&in), statement, options), &out);
        return drain(out, rows);
    };
}

/// The most that this process has held so far.
double peak_megabytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) / 1024;
}

void describe(Suite& suite) {
    const std::size_t rows = suite.rows();
    const auto peak = std::make_shared<double>(std::numeric_limits<double>::quiet_NaN());
    // First of all, since a process's peak never falls.
    const Figures longest =
        suite.add({.name = "long", .job = streaming(10 * rows, 100'000), .spared = 2, .check = [peak](const Answer&) {
                       *peak = peak_megabytes();
                   }});
    suite.table("`select_stream` in partitions of 100,000", {"Rows", "ns a row", "Peak MB of the process"})
        .row(with_commas(10 * rows), {longest.ns_per_row, {[peak] { return *peak; }}}, at_most(100));

    Table& table = suite.table("`select_stream` against `select`, from batches to batches, in ns a row",
                               {"Rows in a partition", "`select_stream`", "`select`", "Ratio"});
    for (const std::size_t partition_rows : std::array<std::size_t, 3>{10, 1'000, 100'000}) {
        const std::string name = std::to_string(partition_rows);
        const Figures streamed = suite.add({.name = name + "/select_stream", .job = streaming(rows, partition_rows)});
        const Figures whole = suite.add({.name = name + "/select", .job = selecting(rows, partition_rows)});
        table.row(with_commas(partition_rows),
                  {streamed.ns_per_row, whole.ns_per_row, streamed.seconds / whole.seconds}, at_most(1.3));
    }
}

}  // namespace

int main(int argc, char** argv) { return bench::run_suite(argc, argv, describe); }
