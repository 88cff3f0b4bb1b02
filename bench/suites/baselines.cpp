// Four workloads against std::stable_sort and a loop, whose answers must agree with mullion's.
#include <mullion/mullion.hpp>

#include "support/by_hand.hpp"
#include "support/data.hpp"
#include "support/suite.hpp"

#include <string>
#include <type_traits>

namespace {

using namespace bench;

void describe(Suite& suite) {
    const Events e(suite.rows());
    const auto table = [&](const std::string& sorted) -> Table& {
        return suite.table("Against `std::stable_sort` of " + sorted + " and a loop, in ns a row",
                           {"Workload", "By hand", "mullion", "Times as fast"});
    };
    Table& against_rows = table("row numbers");
    Table& against_records = table("records that hold the keys");

    const auto compare = [&](const std::string& name, auto with_mullion, auto written_out) {
        const Figures ours =
            suite.add({.name = name + "/mullion", .job = [=](auto&) { return answer(with_mullion()); }});
        const auto add = [&](Table& against, const std::string& form, auto sorted) {
            const Figures theirs = suite.add({
                .name = name + '/' + form,
                .job = [=](auto&) { return answer(written_out(sorted)); },
                .spared = 1,
                .check =
                    [=](const Answer& given) {
                        by_hand::require_same(given.as<decltype(written_out(sorted))>(), with_mullion());
                    },
            });
            against.row(name, {theirs.ns_per_row, ours.ns_per_row, theirs.seconds / ours.seconds}, at_least(10));
        };
        add(against_rows, "sort_rows", std::type_identity<by_hand::SortedRows<by_hand::Sort::stable>>{});
        add(against_records, "sort_records", std::type_identity<by_hand::SortedRecords<by_hand::Sort::stable>>{});
    };

    compare(
        "latest", [e] { return ml::evaluate(ml::partition_by(e.usr()).order_by(ml::desc(e.ts())), ml::row_number()); },
        [e]<class Sorted>(std::type_identity<Sorted>) { return by_hand::latest<Sorted>({e.usr(), e.ts()}); });
    compare(
        "running",
        [e] { return ml::evaluate(ml::partition_by(e.usr()).order_by(e.ts()), ml::sum(e.amount()).over(ml::running)); },
        [e]<class Sorted>(std::type_identity<Sorted>) {
            return by_hand::running<Sorted>({e.usr(), e.ts()}, e.amount());
        });
    compare(
        "moving_avg",
        [e] {
            const auto frame = ml::rows_between(ml::preceding(99), ml::current_row);
            return ml::evaluate(ml::partition_by(e.store()).order_by(e.ts()),
                                ml::avg(ml::nullable(e.rating(), e.rated().data())).over(frame));
        },
        [e]<class Sorted>(std::type_identity<Sorted>) {
            return by_hand::moving_avg<Sorted>({e.store(), e.ts()}, e.rating(), e.rated().data(), 100);
        });
    compare(
        "week_sum",
        [e] {
            const auto frame = ml::range_between(ml::preceding(week), ml::current_row);
            return ml::evaluate(ml::partition_by(e.usr()).order_by(e.ts()), ml::sum(e.amount()).over(frame));
        },
        [e]<class Sorted>(std::type_identity<Sorted>) {
            return by_hand::week_sum<Sorted>({e.usr(), e.ts()}, e.amount());
        });
}

}  // namespace

int main(int argc, char** argv) { return bench::run_suite(argc, argv, describe); }
