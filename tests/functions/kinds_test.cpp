// Calls that are written alike are computed once only if their kinds compare equal.
#include <chrono>
#include <complex>
#include <concepts>
#include <string>
#include <vector>

#include "oracle/harness.hpp"

using namespace std::chrono_literals;

namespace kinds_test {

template <class Call>
auto kind_of(const Call& call) {
    return ml::detail::parts_of(call).kind;
}

template <class... Calls>
bool each_equals_itself(const Calls&... calls) {
    static_assert((std::equality_comparable<decltype(kind_of(calls))> && ...));
    return ((kind_of(calls) == kind_of(calls)) && ...);
}

template <class Call>
bool differ(const Call& a, const Call& b) {
    return !(kind_of(a) == kind_of(b));
}

struct Cells {
    double x;
    int n;
    bool b;
    std::string s;
    std::chrono::sys_days day;
    std::complex<double> z;
};

constexpr auto x = &Cells::x;
constexpr auto n = &Cells::n;
constexpr auto b = &Cells::b;
constexpr auto s = &Cells::s;

TEST_CASE("Every built-in kind of call compares equal to itself") {
    CHECK(each_equals_itself(ml::row_number(), ml::rank(), ml::average_rank(), ml::dense_rank().ignore_nulls(),
                             ml::percent_rank(), ml::cume_dist(), ml::ntile(3), ml::rank().order_by(x, ml::desc(s))));
    CHECK(each_equals_itself(ml::lag(x), ml::lead(s, 2, "none"), ml::lag(x, n), ml::first_value(x),
                             ml::last_value(x).order_by(n), ml::nth_value(x, 2), ml::nth_value(x, n)));
    CHECK(each_equals_itself(ml::count(), ml::count(x), ml::count(s).distinct(), ml::count_if(b), ml::bool_and(b),
                             ml::bool_or(b), ml::bit_and(n), ml::bit_or(n), ml::bit_xor(n).distinct()));
    CHECK(each_equals_itself(ml::sum(x), ml::sum(n).distinct(), ml::sum(&Cells::z), ml::avg(x), ml::avg(&Cells::day),
                             ml::weighted_avg(x, n), ml::wma(x), ml::product(x)));
    CHECK(each_equals_itself(ml::min(x), ml::max(s), ml::min_by(x, n), ml::max_by(s, x), ml::min_position(x),
                             ml::max_position(s)));
    CHECK(each_equals_itself(ml::var_samp(x), ml::var_pop(x), ml::stddev_samp(x), ml::stddev_pop(x), ml::skewness(x),
                             ml::kurtosis(x)));
    CHECK(each_equals_itself(ml::corr(x, n), ml::covar_samp(x, n), ml::covar_pop(x, n), ml::regr_slope(x, n),
                             ml::regr_intercept(x, n), ml::regr_r2(x, n), ml::regr_count(x, n), ml::regr_avgx(x, n),
                             ml::regr_avgy(x, n), ml::regr_sxx(x, n), ml::regr_syy(x, n), ml::regr_sxy(x, n)));
    CHECK(each_equals_itself(ml::median(x), ml::quantile_cont(x, 0.1), ml::quantile_disc(s, 0.1), ml::mad(x),
                             ml::mode(s), ml::collect_list(x), ml::collect_set(s), ml::string_agg(s, ",").order_by(n)));
    CHECK(each_equals_itself(ml::ewma(x, 0.5), ml::ewm_var(x, 1s), ml::ewm_stddev(x, 0.5).recursive(),
                             ml::interpolate(x), ml::session_number(1s)));
}

TEST_CASE("Kinds of one type differ by each of their settings") {
    CHECK(differ(ml::ntile(2), ml::ntile(3)));
    CHECK(differ(ml::rank().order_by(ml::asc(x)), ml::rank().order_by(ml::desc(x))));
    CHECK(differ(ml::first_value(x).order_by(ml::asc(x)), ml::first_value(x).order_by(ml::asc(x).nulls_last())));
    CHECK(differ(ml::collect_list(x).order_by(ml::asc(x)), ml::collect_list(x).order_by(ml::desc(x))));
    CHECK(differ(ml::lag(x, 1), ml::lag(x, 2)));
    CHECK(differ(ml::lag(x, n), ml::lead(x, n)));
    CHECK(differ(ml::nth_value(x, 2), ml::nth_value(x, 3)));
    CHECK(differ(ml::bit_and(n).distinct(), ml::bit_or(n).distinct()));
    CHECK(differ(ml::quantile_cont(x, 0.1), ml::quantile_cont(x, 0.2)));
    CHECK(differ(ml::string_agg(s, ","), ml::string_agg(s, ";")));
    CHECK(differ(ml::ewma(x, 0.5), ml::ewma(x, 0.4)));
    CHECK(differ(ml::ewma(x, 0.5), ml::ewma(x, 0.5).recursive()));
    CHECK(differ(ml::ewm_var(x, 0.5), ml::ewm_stddev(x, 0.5)));
    CHECK(differ(ml::session_number(1), ml::session_number(2)));
}

// Two objects of the caller's may differ in ways that cannot be seen.
static_assert(!std::equality_comparable<decltype(kind_of(ml::aggregate(harness::Fingerprint{}, n)))>);
static_assert(!std::equality_comparable<decltype(kind_of(ml::aggregate(harness::Fingerprint{}, n).distinct()))>);
static_assert(!std::equality_comparable<decltype(kind_of(ml::scan(0.0, std::plus<>(), x)))>);

}  // namespace kinds_test
