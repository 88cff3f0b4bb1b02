// Eight of Kakushadze's "101 Formulaic Alphas" on a panel of daily bars, typed and by SQL, with all rows and with gaps.
#include <mullion/mullion.hpp>
#include <mullion/sql.hpp>

#include "support/data.hpp"
#include "support/suite.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace {

using namespace bench;

constexpr std::size_t symbols = 2000;

/// A day's symbols, and then the next day's. Prices are in cents, so some tie.
struct Panel {
    Panel(std::size_t days, double missing) {
        Random random("panel");
        std::normal_distribution<double> normal;
        std::vector<double> price(symbols), size(symbols);
        for (std::size_t i = 0; i < symbols; ++i) {
            price[i] = 20 + 180 * random.uniform();
            size[i] = 13 + normal(random);
        }
        const auto cents = [](double x) { return std::round(100 * x) / 100; };
        for (std::size_t row = 0; row < days * symbols; ++row) {
            const double last = price[row % symbols] *= std::exp(0.015 * normal(random));
            const double first = last * std::exp(0.01 * normal(random));
            if (random.uniform() < missing) continue;
            symbol.push_back(static_cast<std::int32_t>(row % symbols));
            day.push_back(static_cast<std::int32_t>(row / symbols));
            open.push_back(cents(first));
            close.push_back(cents(last));
            high.push_back(cents(std::max(first, last) * (1 + 0.02 * random.uniform())));
            low.push_back(cents(std::min(first, last) * (1 - 0.02 * random.uniform())));
            volume.push_back(std::round(std::exp(size[row % symbols] + 0.5 * normal(random))));
        }
    }

    [[nodiscard]] ml::Table table() const {
        ml::Table bars;
        bars.add("symbol", symbol).add("day", day).add("volume", volume);
        bars.add("open", open).add("close", close).add("high", high).add("low", low);
        return bars;
    }

    std::vector<std::int32_t> symbol, day;
    std::vector<double> open, close, high, low, volume;
};

/// Most of the factors are never null.
using Values = std::variant<ml::Column<double>, ml::NullableColumn<double>>;

/// The factors as formulas.
class Typed {
public:
    Typed(const Panel& panel, const ml::Options& options) : p_(panel), options_(options) {}

    [[nodiscard]] Values alpha(int number) const {
        const auto standing = [today = ml::partition_by(p_.day)](const auto& x) {
            return ml::average_rank().over(today.order_by(x)) / ml::count().over(today);
        };
        const auto recent = [](const auto& x, int n) { return ml::average_rank().order_by(x).over(last(n)); };
        const auto corr = [](const auto& x, const auto& y, int n) {
            return ml::coalesce(ml::corr(x, y).over(last(n)), 0.0);
        };
        const auto gain = ml::col(p_.close) / ml::lag(p_.close) - 1;
        const auto risk = ml::if_else(gain < 0, ml::stddev_samp(gain).over(last(20)), p_.close);
        switch (number) {
            case 1:
                return run(standing(ml::max_position(risk * risk).over(last(5))));
            case 2:
                return run(-corr(standing(ml::log(ml::col(p_.volume) / ml::lag(p_.volume, 2))),
                                 standing((ml::col(p_.close) - p_.open) / p_.open), 6));
            case 3:
                return run(-corr(standing(p_.open), standing(p_.volume), 10));
            case 4:
                return run(-recent(standing(p_.low), 9));
            case 6:
                return run(-corr(p_.open, p_.volume, 10));
            case 13:
                return run(-standing(ml::covar_samp(standing(p_.close), standing(p_.volume)).over(last(5))));
            case 26:
                return run(-ml::max(corr(recent(p_.volume, 5), recent(p_.high, 5), 5)).over(last(3)));
            default:
                return run(-corr(p_.high, standing(p_.volume), 5));
        }
    }

private:
    static auto last(int n) -> decltype(ml::trailing_rows(n)) { return ml::trailing_rows(n); }

    template <class Formula>
    [[nodiscard]] Values run(const Formula& formula) const {
        return Values(ml::evaluate(options_, ml::partition_by(p_.symbol).order_by(p_.day), formula));
    }

    const Panel& p_;
    const ml::Options& options_;
};

std::string as_sql(int number) {
    using Text = const std::string&;
    const std::string by_symbol = "partition by symbol order by day";
    const auto last = [&](int n) { return " over (" + by_symbol + " rows " + std::to_string(n - 1) + " preceding)"; };
    const auto standing = [](Text x) {
        return "(average_rank() over (partition by day order by " + x + ") / count(*) over (partition by day))";
    };
    const auto recent = [&](Text x, int n) { return "average_rank(order by " + x + ")" + last(n); };
    const auto corr = [&](Text x, Text y, int n) { return "coalesce(corr(" + x + ", " + y + ")" + last(n) + ", 0)"; };
    const std::string gain = "(close / lag(close) over (" + by_symbol + ") - 1)";
    const std::string risk = "if(" + gain + " < 0, stddev(" + gain + ")" + last(20) + ", close)";
    switch (number) {
        case 1:
            return standing("max_position(" + risk + " * " + risk + ")" + last(5));
        case 2:
            return "-" + corr(standing("ln(volume / lag(volume, 2) over (" + by_symbol + "))"),
                              standing("(close - open) / open"), 6);
        case 3:
            return "-" + corr(standing("open"), standing("volume"), 10);
        case 4:
            return "-" + recent(standing("low"), 9);
        case 6:
            return "-" + corr("open", "volume", 10);
        case 13:
            return "-" + standing("covar_samp(" + standing("close") + ", " + standing("volume") + ")" + last(5));
        case 26:
            return "-max(" + corr(recent("volume", 5), recent("high", 5), 5) + ")" + last(3);
        default:
            return "-" + corr("high", standing("volume"), 5);
    }
}

void describe(Suite& suite) {
    const std::size_t days = std::max<std::size_t>(suite.rows() / 5 / symbols, 1);
    const std::string size = with_commas(symbols) + " symbols by " + with_commas(days) + " days, in ns a row";
    Table& forms = suite.table("Factors on " + size, {"Factor", "Typed", "`select`", "Typed over `select`"});
    Table& gaps = suite.table("The same by `select`, with a twentieth of the rows missing",
                              {"Factor", "With gaps", "All rows", "Ratio"});
    for (const int number : {1, 2, 3, 4, 6, 13, 26, 44}) {
        const auto panel = [days](double missing) -> const Panel& {
            return keep("panel " + std::to_string(missing), [=] { return Panel(days, missing); });
        };
        const std::string name = "alpha_" + std::to_string(number);
        const auto by_sql = [&](const std::string& form, double missing) {
            const auto job = [=](const ml::Options& options) {
                return Answer(panel(missing).day.size(), ml::select(panel(missing).table(), as_sql(number), options));
            };
            const auto check = [=](const Answer& given) {
                const auto selected = given.as<ml::Table>().column<double>(0);
                const auto agrees = [&](const auto& values) { return std::ranges::equal(selected, values); };
                if (!std::visit(agrees, Typed(panel(missing), {}).alpha(number)))
                    throw std::runtime_error("the typed form and SQL differ");
            };
            return suite.add({.name = name + form, .job = job, .check = check});
        };
        const Figures typed = suite.add({.name = name + "/typed", .job = [=](const ml::Options& options) {
                                             return Answer(panel(0).day.size(), Typed(panel(0), options).alpha(number));
                                         }});
        const Figures sql = by_sql("/select", 0);
        const Figures sparse = by_sql("/gaps", 0.05);
        // Both run the same plan, so the target leaves room for the noise between two runs of it.
        forms.row(name, {typed.ns_per_row, sql.ns_per_row, typed.seconds / sql.seconds}, at_most(1.05));
        gaps.row(name, {sparse.ns_per_row, sql.ns_per_row, sparse.ns_per_row / sql.ns_per_row}, at_most(1.2));
    }
}

}  // namespace

int main(int argc, char** argv) { return bench::run_suite(argc, argv, describe); }
