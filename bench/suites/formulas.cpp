// Formulas: several windows in one query, calls that are shared at many levels, and calls chosen at run time.
#include <mullion/any_call.hpp>
#include <mullion/sql.hpp>

#include "support/data.hpp"
#include "support/suite.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace {

using namespace bench;

struct Event {
    std::int32_t store;
    Timestamp ts;
    double amount;
};

using Feature = ml::AnyCall<Event, double>;

const std::vector<Event>& structs_of(Events e) {
    return keep("structs", [e] {
        std::vector<Event> events(e.rows());
        for (std::size_t row = 0; row < e.rows(); ++row) events[row] = {e.store()[row], e.ts()[row], e.amount()[row]};
        return events;
    });
}

const auto in_time = ml::partition_by(&Event::store).order_by(&Event::ts);

void several_windows(Suite& suite) {
    const Events e(suite.rows());
    const auto report = [e](const ml::Options& options) {
        const auto amount = ml::col(e.amount());
        const auto store = ml::partition_by(e.store());
        return ml::evaluate(options, store.order_by(e.ts()), 100 * amount / ml::sum(amount).over(store),
                            ml::sum(amount).over(ml::running), amount - ml::lag(amount),
                            ml::rank().over(store.order_by(ml::desc(amount))));
    };
    const auto apart = [e](const ml::Options& options) {
        const auto& amount = e.amount();
        const auto store = ml::partition_by(e.store());
        const auto share = [](double part, double whole) { return 100 * part / whole; };
        auto [so_far, before] =
            ml::evaluate(options, store.order_by(e.ts()), ml::sum(amount).over(ml::running), ml::lag(amount));
        return std::tuple(ml::map(options, share, amount, ml::evaluate(options, store, ml::sum(amount))),
                          std::move(so_far), ml::map(options, std::minus(), amount, before),
                          ml::evaluate(options, store.order_by(ml::desc(amount)), ml::rank()));
    };
    const auto by_sql = [e](const ml::Options& options) {
        const ml::Table sales = ml::Table().add("store", e.store()).add("ts", e.ts()).add("amount", e.amount());
        return ml::select(sales,
                          "100 * amount / sum(amount) over s, sum(amount) over (t rows unbounded preceding), "
                          "amount - lag(amount) over t, rank() over (s order by amount desc) "
                          "window s as (partition by store), t as (s order by ts)",
                          options);
    };
    const auto add = [&](const std::string& name, auto job, std::function<void(const Answer&)> check = {}) {
        const Job timed = [=](const ml::Options& options) { return Answer(e.rows(), job(options)); };
        return suite.add({.name = "report/" + name, .job = timed, .check = std::move(check)});
    };
    const Figures whole = add("query", report, [=](const Answer& given) {
        if (given.as<decltype(report({}))>() != apart({})) throw std::runtime_error("the two reports differ");
    });
    Table& table = suite.table("A report on three windows, in ns a row", {"Against", "One query", "Other", "Ratio"});
    for (const auto& [name, other] : {std::pair("Separate calls", add("apart", apart)), {"SQL", add("sql", by_sql)}})
        table.row(name, {whole.ns_per_row, other.ns_per_row, whole.seconds / other.seconds}, at_most(1));
}

template <int Depth>
auto differenced(const auto& call) {
    if constexpr (Depth == 0) {
        return call;
    } else {
        return differenced<Depth - 1>(call - ml::lag(call).over(in_time));
    }
}

void depths(Suite& suite) {
    const Events e(suite.rows());
    Table& table = suite.table("`c = c - lag(c)`, level upon level", {"Depth", "ns a row", "Scratch, bytes a row"});
    const auto add = [&](const std::string& name, const auto& call) {
        const Job job = [=](const ml::Options& options) {
            return answer(ml::evaluate(options, ml::Query{call}, structs_of(e)));
        };
        const Figures figures = suite.add({.name = "depth/" + name, .job = job, .count_scratch = true});
        table.row(name, {figures.ns_per_row, figures.scratch});
    };
    const auto amount = ml::col(&Event::amount);
    add("1", differenced<1>(amount));
    add("4", differenced<4>(amount));
    add("8", differenced<8>(amount));
    Feature call = amount;
    for (int depth = 1; depth <= 100; ++depth) {
        call = differenced<1>(call);
        if (depth == 8 || depth == 50 || depth == 100) add(std::to_string(depth) + " as AnyCall", call);
    }
}

template <std::size_t... Index>
void features(Suite& suite, std::index_sequence<Index...> /*indices*/) {
    const Events e(suite.rows() / 5);
    const auto stretch = [](std::size_t rows) {
        return &Event::amount / ml::avg(&Event::amount).over(in_time, ml::trailing_rows(rows + 2));
    };
    const auto add = [&](const std::string& name, const auto& query) {
        const Job job = [=](const ml::Options& options) {
            return Answer(e.rows(), ml::evaluate(options, query, structs_of(e)));
        };
        return suite.add({.name = "features/" + name, .job = job, .group = "features"});
    };
    const Figures written = add("written", ml::Query{stretch(Index)...});
    const Figures chosen = add("chosen", ml::Query{std::vector<Feature>{stretch(Index)...}});
    suite.table("50 features, in ns a row", {"", "As `AnyCall`", "Written out", "Ratio"})
        .row("In a batch", {chosen.ns_per_row, written.ns_per_row, chosen.seconds / written.seconds}, at_most(1.1));
}

void describe(Suite& suite) {
    several_windows(suite);
    depths(suite);
    features(suite, std::make_index_sequence<50>());
}

}  // namespace

int main(int argc, char** argv) { return bench::run_suite(argc, argv, describe); }
