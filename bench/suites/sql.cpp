// The typed API against select on the same columns: typed must never be the slower way.
#include <mullion/sql.hpp>

#include "support/queries.hpp"
#include "support/suite.hpp"

#include <map>
#include <string>

namespace {

using namespace bench;

const ml::Table& as_table(Events e) {
    return keep("table", [e] {
        ml::Table table;
        table.add("id", e.id()).add("usr", e.usr()).add("store", e.store()).add("hot", e.hot()).add("sku", e.sku());
        table.add("ts", e.ts()).add("amount", e.amount()).add("item", e.item());
        table.add("rating", ml::nullable(e.rating(), e.rated().data()));
        return table;
    });
}

std::map<std::string, std::string> select_lists() {
    return {
        {"latest", "row_number() over (partition by usr order by ts desc)"},
        {"rank", "rank() over (partition by store order by amount desc)"},
        {"running", "sum(amount) over (partition by usr order by ts rows unbounded preceding)"},
        {"lag", "lag(amount) over (partition by sku order by ts)"},
        {"share", "sum(amount) over (partition by usr)"},
        {"moving_avg", "avg(rating) over (partition by store order by ts rows 99 preceding)"},
        {"week_sum", "sum(amount) over (partition by usr order by ts range interval 7 days preceding)"},
        {"skew", "sum(amount) over (partition by hot order by ts rows unbounded preceding)"},
        {"series_max", "max(amount) over (order by id rows 999 preceding)"},
        {"series_stddev", "stddev_samp(amount) over (order by id rows 999 preceding)"},
        {"median", "median(amount) over (partition by store order by ts rows 100 preceding)"},
        {"distinct", "count(distinct item) over (partition by store order by ts range interval 7 days preceding)"},
        {"report",
         "row_number() over w, lag(amount) over w, sum(amount) over (w rows unbounded preceding), "
         "avg(amount) over (w rows 2 preceding), max(amount) over (w rows 9 preceding) "
         "window w as (partition by usr order by ts)"},
    };
}

void describe(Suite& suite) {
    const Events e(suite.rows());
    Table& table = suite.table("The typed API against `select`, in ns a row",
                               {"Workload", "Typed", "`select`", "Typed over `select`"});
    for (const Query& query : queries_on(e)) {
        const auto job = [e, text = select_lists().at(query.name)](const ml::Options& options) {
            return Answer(e.rows(), ml::select(as_table(e), text, options));
        };
        const Figures typed = suite.add({.name = query.name + "/typed", .job = query.job});
        const Figures sql = suite.add({.name = query.name + "/select", .job = job});
        // Both run the same evaluator, so the target leaves room for the noise between two runs of it.
        table.row(query.name, {typed.ns_per_row, sql.ns_per_row, typed.seconds / sql.seconds}, at_most(1.05));
    }
}

}  // namespace

int main(int argc, char** argv) { return bench::run_suite(argc, argv, describe); }
