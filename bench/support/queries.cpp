#include "support/queries.hpp"

#include <mullion/mullion.hpp>

namespace bench {

namespace {

auto last_rows(int count) { return ml::rows_between(ml::preceding(count - 1), ml::current_row); }
auto last_week() { return ml::range_between(ml::preceding(week), ml::current_row); }

auto by_user(Events e) { return ml::partition_by(e.usr()).order_by(e.ts()); }
auto by_store(Events e) { return ml::partition_by(e.store()).order_by(e.ts()); }

}  // namespace

std::vector<Query> queries_on(Events e) {
    std::vector<Query> queries;
    const auto add = [&](const char* name, Job job) { queries.push_back({name, std::move(job)}); };
    add("latest", [e](const ml::Options& options) {
        return answer(ml::evaluate(options, ml::partition_by(e.usr()).order_by(ml::desc(e.ts())), ml::row_number()));
    });
    add("rank", [e](const ml::Options& options) {
        return answer(ml::evaluate(options, ml::partition_by(e.store()).order_by(ml::desc(e.amount())), ml::rank()));
    });
    add("running", [e](const ml::Options& options) {
        return answer(ml::evaluate(options, by_user(e), ml::sum(e.amount()).over(ml::running)));
    });
    add("lag", [e](const ml::Options& options) {
        return answer(ml::evaluate(options, ml::partition_by(e.sku()).order_by(e.ts()), ml::lag(e.amount())));
    });
    add("share", [e](const ml::Options& options) {
        return answer(ml::evaluate(options, ml::partition_by(e.usr()), ml::sum(e.amount())));
    });
    add("moving_avg", [e](const ml::Options& options) {
        const auto rating = ml::nullable(e.rating(), e.rated().data());
        return answer(ml::evaluate(options, by_store(e), ml::avg(rating).over(last_rows(100))));
    });
    add("week_sum", [e](const ml::Options& options) {
        return answer(ml::evaluate(options, by_user(e), ml::sum(e.amount()).over(last_week())));
    });
    add("skew", [e](const ml::Options& options) {
        const auto window = ml::partition_by(e.hot()).order_by(e.ts());
        return answer(ml::evaluate(options, window, ml::sum(e.amount()).over(ml::running)));
    });
    add("series_max", [e](const ml::Options& options) {
        return answer(ml::evaluate(options, ml::order_by(e.id()), ml::max(e.amount()).over(last_rows(1000))));
    });
    add("series_stddev", [e](const ml::Options& options) {
        return answer(ml::evaluate(options, ml::order_by(e.id()), ml::stddev_samp(e.amount()).over(last_rows(1000))));
    });
    add("median", [e](const ml::Options& options) {
        return answer(ml::evaluate(options, by_store(e), ml::median(e.amount()).over(last_rows(101))));
    });
    add("distinct", [e](const ml::Options& options) {
        return answer(ml::evaluate(options, by_store(e), ml::count(e.item()).distinct().over(last_week())));
    });
    add("report", [e](const ml::Options& options) {
        const auto& amount = e.amount();
        return Answer(e.rows(), ml::evaluate(options, by_user(e), ml::row_number(), ml::lag(amount),
                                             ml::sum(amount).over(ml::running), ml::avg(amount).over(last_rows(3)),
                                             ml::max(amount).over(last_rows(10))));
    });
    return queries;
}

std::vector<Query> queries_on_flights(const std::string& path) {
    if (path.empty()) return {};
    const auto rank = [path](const ml::Options& options) {
        const Flights& f = flights(path);
        const auto by_route = ml::partition_by(f.origin, f.destination).order_by(ml::desc(f.delay));
        return answer(ml::evaluate(options, by_route, ml::dense_rank()));
    };
    const auto weekly = [path](const ml::Options& options) {
        const Flights& f = flights(path);
        const auto by_origin = ml::partition_by(f.origin).order_by(f.date);
        return answer(ml::evaluate(options, by_origin, ml::avg(f.delay).over(last_week())));
    };
    return {{"flights_rank", rank}, {"flights_week", weekly}};
}

}  // namespace bench
