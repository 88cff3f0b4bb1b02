// What it costs to nest calls, to name columns in a Query, and to write results into the caller's memory.
#include <mullion/mullion.hpp>

#include "support/data.hpp"
#include "support/suite.hpp"

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace {

using namespace bench;

struct Event {
    std::int32_t usr;
    Timestamp ts;
    double amount;
    double average;
};

/// The events as structs, to be read and written.
std::vector<Event>& structs_of(Events e) {
    return *keep("structs", [e] {
        auto events = std::make_shared<std::vector<Event>>(e.rows());
        for (std::size_t row = 0; row < e.rows(); ++row)
            (*events)[row] = {e.usr()[row], e.ts()[row], e.amount()[row], 0};
        return events;
    });
}

auto last_twenty(auto&& usr, auto&& ts) { return ml::partition_by(usr).order_by(ts).frame(ml::trailing_rows(20)); }

void describe(Suite& suite) {
    const Events e(suite.rows());
    Table& table =
        suite.table("`avg` over 20 rows of unsorted events, in ns a row", {"Forms", "First", "Second", "Ratio"});
    const auto add = [&](const std::string& name, Job job) { return suite.add({.name = name, .job = std::move(job)}); };
    const auto compare = [&](const std::string& forms, const Figures& one, const Figures& other, double limit) {
        table.row(forms, {one.ns_per_row, other.ns_per_row, one.seconds / other.seconds}, at_most(limit));
    };

    const Figures alone = add("alone", [e](const ml::Options& options) {
        return answer(ml::evaluate(options, last_twenty(e.usr(), e.ts()), ml::avg(e.amount())));
    });
    const Figures nested = add("nested", [e](const ml::Options& options) {
        const auto change = e.amount() - ml::lag(e.amount());
        return answer(ml::evaluate(options, last_twenty(e.usr(), e.ts()), ml::avg(change)));
    });
    const Figures into_array = add("into_array", [e](const ml::Options& options) {
        auto& out = *keep("out", [e] { return std::make_shared<std::vector<double>>(e.rows()); });
        ml::evaluate(options, last_twenty(e.usr(), e.ts()), ml::avg(e.amount()).into(out, 0));
        return Answer(e.rows(), nullptr);
    });
    const Figures fields = add("fields", [e](const ml::Options& options) {
        const auto column = [&rows = structs_of(e)](auto member) { return ml::field(rows, member); };
        return answer(ml::evaluate(options, last_twenty(column(&Event::usr), column(&Event::ts)),
                                   ml::avg(column(&Event::amount))));
    });
    const Figures query = add("query", [e](const ml::Options& options) {
        const ml::Query average{last_twenty(&Event::usr, &Event::ts), ml::avg(&Event::amount)};
        return answer(ml::evaluate(options, average, structs_of(e)));
    });
    const Figures into_member = add("into_member", [e](const ml::Options& options) {
        const ml::Query update{last_twenty(&Event::usr, &Event::ts), ml::avg(&Event::amount).into(&Event::average, 0)};
        ml::evaluate(options, update, structs_of(e));
        return Answer(e.rows(), nullptr);
    });

    compare("`avg(x - lag(x))` and `avg(x)`", nested, alone, 1.5);
    compare("`.into` a vector, and returning a column", into_array, alone, 1);
    compare("A `Query`, and `field` on the same structs", query, fields, 1);
    compare("`.into` a member, and returning a column", into_member, query, 1);
}

}  // namespace

int main(int argc, char** argv) { return bench::run_suite(argc, argv, describe); }
