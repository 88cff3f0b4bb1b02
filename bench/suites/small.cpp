// The fixed cost of a call: tables of 10 and 50 rows against std::sort and a loop.
#include <mullion/mullion.hpp>

#include "support/by_hand.hpp"
#include "support/data.hpp"
#include "support/suite.hpp"

#include <benchmark/benchmark.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace {

using namespace bench;

struct SmallTable {
    by_hand::Keys keys;
    std::span<const double> amount;
};

/// Tables of about ten rows a partition. They all differ, or the processor would learn the branches of their sorts.
const std::vector<SmallTable>& small_tables(std::size_t count, std::size_t rows) {
    return keep("tables", [=] {
        const Events all(count * rows);
        const std::span group =
            all.column("group", [=](Random& random, std::size_t) { return random.below(rows / 10); });
        const std::span time = all.ts();
        const std::span amount = all.amount();
        std::vector<SmallTable> tables;
        for (std::size_t at = 0; at < all.rows(); at += rows) {
            tables.push_back({{group.subspan(at, rows), time.subspan(at, rows)}, amount.subspan(at, rows)});
        }
        return tables;
    });
}

/// Both sides take their memory from the heap, but for the case that gives mullion a buffer on the stack.
void compare(Suite& suite, Table& table, const std::string& name, std::size_t rows, auto with_mullion,
             auto written_out) {
    using Rows = std::type_identity<by_hand::SortedRows<by_hand::Sort::plain>>;
    using Records = std::type_identity<by_hand::SortedRecords<by_hand::Sort::plain>>;
    const std::size_t calls = Events(suite.rows()).groups_of(100);
    const std::string size = std::to_string(rows);
    const auto add = [&](const std::string& form, auto call, const std::function<void(const Answer&)>& check = {}) {
        const auto job = [=](const ml::Options&) {
            for (const SmallTable& small : small_tables(calls, rows)) call(small);
            return Answer(calls * rows, nullptr);
        };
        return suite.add({.name = name + '/' + size + '/' + form, .job = job, .group = size, .check = check})
            .ns_per_row;
    };
    const auto add_by_hand = [&](const std::string& form, auto sorted) {
        const auto check = [=](const Answer&) {
            for (const SmallTable& small : small_tables(calls, rows)) {
                by_hand::require_same(written_out(sorted, small), with_mullion({}, small));
            }
        };
        return add(form, [=](const SmallTable& small) { benchmark::DoNotOptimize(written_out(sorted, small)); }, check);
    };

    const Figure sorting_rows = add_by_hand("sort_rows", Rows{});
    const Figure theirs = smaller(sorting_rows, add_by_hand("sort_records", Records{}));
    const Figure on_stack = add("mullion_on_stack", [=](const SmallTable& small) {
        std::array<std::byte, 16'384> buffer;
        std::pmr::monotonic_buffer_resource memory(buffer.data(), buffer.size(), std::pmr::null_memory_resource());
        benchmark::DoNotOptimize(with_mullion({.memory = &memory}, small));
    });
    const Figure ours =
        add("mullion", [=](const SmallTable& small) { benchmark::DoNotOptimize(with_mullion({}, small)); });
    table.row(name + ", " + size + " rows", {theirs, on_stack, ours, ours / theirs},
              rows == 50 ? std::optional(at_most(2)) : std::nullopt);
}

void describe(Suite& suite) {
    Table& table = suite.table("Small tables against `std::sort` and a loop, in ns a row",
                               {"Workload", "By hand", "mullion, stack buffer", "mullion", "Times the cost"});
    const auto by_time = [](const SmallTable& t) { return ml::partition_by(t.keys.group).order_by(t.keys.time); };
    for (const std::size_t rows : {10U, 50U}) {
        compare(
            suite, table, "latest", rows,
            [](const ml::Options& options, const SmallTable& t) {
                return ml::evaluate(options, ml::partition_by(t.keys.group).order_by(ml::desc(t.keys.time)),
                                    ml::row_number());
            },
            []<class Sorted>(std::type_identity<Sorted>, const SmallTable& t) {
                return by_hand::latest<Sorted>(t.keys);
            });
        compare(
            suite, table, "running", rows,
            [=](const ml::Options& options, const SmallTable& t) {
                return ml::evaluate(options, by_time(t), ml::sum(t.amount).over(ml::running));
            },
            []<class Sorted>(std::type_identity<Sorted>, const SmallTable& t) {
                return by_hand::running<Sorted>(t.keys, t.amount);
            });
        compare(
            suite, table, "week_sum", rows,
            [=](const ml::Options& options, const SmallTable& t) {
                const auto frame = ml::range_between(ml::preceding(week), ml::current_row);
                return ml::evaluate(options, by_time(t), ml::sum(t.amount).over(frame));
            },
            []<class Sorted>(std::type_identity<Sorted>, const SmallTable& t) {
                return by_hand::week_sum<Sorted>(t.keys, t.amount);
            });
    }
}

}  // namespace

int main(int argc, char** argv) { return bench::run_suite(argc, argv, describe); }
