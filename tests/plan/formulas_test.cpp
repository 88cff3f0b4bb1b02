// Random formulas on several windows, whose typed form, SQL text and brute-force answer must agree.
#include <mullion/any_call.hpp>
#include <mullion/sql.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "oracle/harness.hpp"

using namespace harness;

namespace {

struct Event {
    std::int64_t few, many;
    std::optional<std::int64_t> time, tied;
    std::optional<double> x, y;
};

using Typed = ml::AnyCall<Event, double>;

/// One formula in three forms. Its values are multiples of a quarter until the last step, so sums are exact in any
/// order, and what is ranked or compared cannot differ by rounding.
struct Formula {
    Typed typed;
    std::string sql;
    Values want;
};

template <class Spec>
struct Over {
    Spec typed;
    std::string sql;
    oracle::Window window;
};

Values reals(Values values) {
    for (Value& value : values) value = value.null() ? value : Value(value.number());
    return values;
}

Values each_row(const Values& a, const Values& b, double (*rule)(double, double)) {
    Values result(a.size());
    for (std::size_t row = 0; row < a.size(); ++row) {
        if (!a[row].null() && !b[row].null()) result[row] = rule(a[row].real, b[row].real);
    }
    return result;
}

class Formulas {
public:
    Formulas(std::uint64_t seed, std::size_t rows) : random_(seed) {
        for (std::size_t row = 0; row < rows; ++row) {
            const auto maybe = [&](auto value) { return random_.chance(10) ? std::nullopt : std::optional(value); };
            const std::int64_t time = seed % 2 == 0 ? static_cast<std::int64_t>(row) : random_.below(1000);
            events.push_back({random_.below(3), random_.below(12), time, maybe(random_.below(6)),
                              maybe(random_.quarters(1)[0]), random_.quarters(1)[0]});
        }
        const auto add = [&](const char* name, auto member) {
            table.add(name, ml::map(std::identity(), ml::field(events, member)));
        };
        add("few", &Event::few), add("many", &Event::many), add("time", &Event::time), add("tied", &Event::tied);
        add("x", &Event::x), add("y", &Event::y);
        made_.push_back({ml::col(&Event::x), "x", values(&Event::x)});
        made_.push_back({ml::col(&Event::y), "y", values(&Event::y)});
    }

    std::vector<Event> events;
    ml::Table table;

    /// Later formulas are made of earlier ones, so they share much.
    void grow() { made_.push_back(random_.chance(45) ? scalar(pick(), pick()) : windowed(pick())); }

    Formula last_step() {
        const Formula &a = pick(), &b = pick();
        if (random_.chance(60)) return a;
        return {a.typed * b.typed / sqrt(abs(b.typed) + 1),
                "(" + a.sql + " * " + b.sql + " / sqrt(abs(" + b.sql + ") + 1))",
                each_row(a.want, b.want, [](double u, double v) { return u * v / std::sqrt(std::abs(v) + 1); })};
    }

private:
    template <class T>
    [[nodiscard]] std::vector<T> column(T Event::* member) const {
        return generate(events.size(), [&](std::int64_t row) { return events[static_cast<std::size_t>(row)].*member; });
    }

    template <class T>
    [[nodiscard]] Values values(T Event::* member) const {
        return values_of(column(member));
    }

    const Formula& pick() { return made_[made_.size() - 1 - random_.bits() % std::min<std::size_t>(made_.size(), 5)]; }

    Formula scalar(const Formula& a, const Formula& b) {
        Values chosen = b.want;
        switch (random_.below(4)) {
            case 0:
                return {a.typed + b.typed, "(" + a.sql + " + " + b.sql + ")",
                        each_row(a.want, b.want, [](double u, double v) { return u + v; })};
            case 1:
                return {abs(a.typed) - b.typed, "(abs(" + a.sql + ") - " + b.sql + ")",
                        each_row(a.want, b.want, [](double u, double v) { return std::abs(u) - v; })};
            case 2:
                for (std::size_t row = 0; row < chosen.size(); ++row) {
                    if (!a.want[row].null()) chosen[row] = a.want[row];
                }
                return {ml::coalesce(a.typed, b.typed), "coalesce(" + a.sql + ", " + b.sql + ")", chosen};
            default:
                for (std::size_t row = 0; row < chosen.size(); ++row) {
                    if (b.want[row].null() || (!a.want[row].null() && a.want[row].real > 1)) chosen[row] = a.want[row];
                }
                return {ml::if_else(a.typed > 1 || ml::is_null(b.typed), a.typed, b.typed),
                        "if(" + a.sql + " > 1 or " + b.sql + " is null, " + a.sql + ", " + b.sql + ")", chosen};
        }
    }

    Formula windowed(const Formula& a) {
        const bool few = random_.chance(50), descending = random_.chance(30);
        const auto group = few ? &Event::few : &Event::many;
        const auto partition = ml::partition_by(group);
        const std::string by = few ? "partition by few" : "partition by many";
        const auto ordered = [&](const auto& key, const std::string& sql, const Values& keys) {
            const auto spec = partition.order_by(directed(key, descending, !descending));
            return on(
                a, Over<std::remove_const_t<decltype(spec)>>{spec,
                                                             by + " order by " + sql + (descending ? " desc" : ""),
                                                             {events.size(), {{values(group)}}, {{keys, descending}}}});
        };
        const std::int64_t choice = random_.below(6);
        if (choice == 0) return ordered(&Event::tied, "tied", values(&Event::tied));
        if (choice < 4) return ordered(&Event::time, "time", values(&Event::time));
        if (const Formula& key = pick(); choice == 4) return ordered(key.typed, key.sql, key.want);

        const oracle::Window window{events.size(), {{values(group)}}, {}};
        const auto all =
            frames_of(window, {oracle::Unit::rows, unbounded_preceding().oracle, unbounded_following().oracle});
        if (random_.chance(50)) {
            const Formula place = ordered(a.typed, a.sql, a.want);
            return {place.typed - ml::count(a.typed).over(partition),
                    "(" + place.sql + " - count(" + a.sql + ") over (" + by + "))",
                    each_row(place.want, reals(oracle::count(oracle::present(all, a.want))),
                             [](double u, double v) { return u - v; })};
        }
        return {ml::min(a.typed).over(partition), "min(" + a.sql + ") over (" + by + ")", oracle::min(all, a.want)};
    }

    template <class Spec>
    Formula on(const Formula& a, const Over<Spec>& over) {
        const std::int64_t n = 1 + random_.below(4);
        const std::string whole = " over (" + over.sql + ")";
        const std::string last = " over (" + over.sql + " rows " + std::to_string(n) + " preceding)";
        const auto frames = frames_of(over.window, {oracle::Unit::rows, preceding(n).oracle, {}});
        switch (random_.below(4)) {
            case 0:
                return {ml::rank().over(over.typed), "cast(rank()" + whole + " as double)",
                        reals(oracle::rank(over.window))};
            case 1:
                return {ml::lag(a.typed, n - 2).over(over.typed),
                        "lag(" + a.sql + ", " + std::to_string(n - 2) + ")" + whole,
                        oracle::shift(over.window, a.want, false, n - 2, false)};
            case 2:
                return {ml::sum(a.typed).over(over.typed, ml::trailing_rows(n + 1)), "sum(" + a.sql + ")" + last,
                        oracle::sum(frames, a.want)};
            default:
                Values positive;
                for (const Value& value : a.want) positive.emplace_back(value.real > 0);
                return {ml::sum(a.typed).filter(a.typed > 0).over(over.typed, ml::trailing_rows(n + 1)),
                        "sum(" + a.sql + ") filter (where " + a.sql + " > 0)" + last,
                        oracle::sum(oracle::filter(frames, positive), a.want)};
        }
    }

    Random random_;
    std::vector<Formula> made_;
};

}  // namespace

TEST_CASE("Typed formulas, their SQL and the oracle agree", "[threads]") {
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        Formulas formulas(seed, seed % 10 == 0 ? 150 : 10 + seed);
        for (int step = 0; step < 9; ++step) formulas.grow();
        const std::vector<Formula> all{formulas.last_step(), formulas.last_step(), formulas.last_step()};
        const ml::Query query{std::vector<Typed>{all[0].typed, all[1].typed, all[2].typed}};
        const std::string text = all[0].sql + " as f0, " + all[1].sql + " as f1, " + all[2].sql + " as f2";
        INFO("seed " << seed << ": " << text);
        CHECK_SILENT(under_each_setup([&](const ml::Options& options) {
            const auto typed = ml::evaluate(options, query, formulas.events);
            const ml::Table by_sql = ml::select(formulas.table, text, options);
            std::string complaint;
            for (std::size_t i = 0; i < all.size(); ++i) {
                complaint += difference(values_of(typed[i]), all[i].want);
                const std::string in_sql =
                    difference(values_of(by_sql.column<double>("f" + std::to_string(i))), all[i].want);
                if (!in_sql.empty()) complaint.append("in SQL, ").append(in_sql);
            }
            return complaint;
        }));
    }
}

TEST_CASE("A formula on several windows has the same bits on any number of threads", "[threads]") {
    const ScopedTuning tuning{scaled_tuning(8)};
    for (std::uint64_t seed = 100; seed < 106; ++seed) {
        Formulas formulas(seed, 200);
        for (int step = 0; step < 6; ++step) formulas.grow();
        const Typed inexact = formulas.last_step().typed / 3;
        const auto trailing = ml::partition_by(&Event::few).order_by(&Event::time).frame(ml::trailing_rows(7));
        const ml::Query query{ml::sum(inexact).over(trailing) + ml::sum(inexact).over(ml::partition_by(&Event::many))};
        CHECK(ml::evaluate({.threads = 3}, query, formulas.events) == ml::evaluate(query, formulas.events));
    }
}
