// The same answer asked for in another form: from fields of structs, by one's own aggregate, or on a kept sort.
#include <mullion/mullion.hpp>

#include "support/data.hpp"
#include "support/suite.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace {

using namespace bench;

struct Event {
    std::int32_t usr;
    Timestamp ts;
    double amount;
};

const std::vector<Event>& structs(Events e) {
    return e.column("structs", [&usr = e.usr(), &ts = e.ts(), &amount = e.amount()](Random&, std::size_t row) {
        return Event{usr[row], ts[row], amount[row]};
    });
}

struct OwnSum {
    using State = double;

    [[nodiscard]] State lift(double x) const { return x; }
    [[nodiscard]] State combine(State a, State b) const { return a + b; }
    [[nodiscard]] double finish(State sum) const { return sum; }
};

void describe(Suite& suite) {
    const Events e(suite.rows());
    Table& table = suite.table("Other forms, in ns a row", {"Form", "Usual form", "This form", "Times the cost"});
    const auto compare = [&](const std::string& name, const Job& usual, const Job& other, double limit) {
        const Figure before = suite.add({.name = name + "/usual", .job = usual}).ns_per_row;
        const Figure after = suite.add({.name = name + "/other", .job = other}).ns_per_row;
        table.row(name, {before, after, after / before}, at_most(limit));
    };

    // Each takes the options, a window and the amounts.
    const auto running = [](const ml::Options& options, const auto& window, const auto& amount) {
        return answer(ml::evaluate(options, window, ml::sum(amount).over(ml::running)));
    };
    const auto report = [e](const ml::Options& options, const auto& window, const auto& amount) {
        return Answer(
            e.rows(),
            ml::evaluate(options, window, ml::row_number(), ml::lag(amount), ml::sum(amount).over(ml::running),
                         ml::avg(amount).over(ml::trailing_rows(3)), ml::max(amount).over(ml::trailing_rows(10))));
    };
    const auto by_user = [e] { return ml::partition_by(e.usr()).order_by(e.ts()); };
    const auto on_columns = [=](auto query) {
        return [=](const ml::Options& options) { return query(options, by_user(), e.amount()); };
    };
    const auto on_fields = [e](auto query) {
        return [=](const ml::Options& options) {
            const std::vector<Event>& rows = structs(e);
            const auto window = ml::partition_by(ml::field(rows, &Event::usr)).order_by(ml::field(rows, &Event::ts));
            return query(options, window, ml::field(rows, &Event::amount));
        };
    };
    compare("running, on fields", on_columns(running), on_fields(running), 1.5);
    compare("report, on fields", on_columns(report), on_fields(report), 1.5);

    const auto in_order = [e](auto call) {
        return [=](const ml::Options& options) {
            return answer(
                ml::evaluate(options, ml::order_by(ml::input_order), call(e.amount()).over(ml::trailing_rows(100))));
        };
    };
    compare("own sum of 100 rows", in_order([](const auto& x) { return ml::sum(x); }),
            in_order([](const auto& x) { return ml::aggregate(OwnSum{}, x); }), 1.5);

    const auto on_kept_sort = [=](const ml::Options& options) {
        return running(options, keep("sorted", [&] { return ml::Partitioner{by_user()}; }), e.amount());
    };
    compare("running, on a Partitioner", on_columns(running), on_kept_sort, 1);
}

}  // namespace

int main(int argc, char** argv) { return bench::run_suite(argc, argv, describe); }
