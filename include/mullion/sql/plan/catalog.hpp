// The functions that SQL text can name, with their aliases and arguments.
#pragma once

#include <mullion/evaluate/call.hpp>
#include <mullion/sql/parse/syntax.hpp>
#include <mullion/sql/parse/text.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace mullion::detail::sql {

enum class FunctionId : std::uint8_t {
    // clang-format off
    row_number, rank, dense_rank, percent_rank, cume_dist, ntile,
    lag, lead, first_value, last_value, nth_value, any_value,
    count, count_if, sum, avg, min, max, bool_and, bool_or, min_by, max_by, product, weighted_avg,
    var_samp, var_pop, stddev_samp, stddev_pop, skewness, kurtosis,
    corr, covar_samp, covar_pop, regr_slope, regr_intercept,
    median, quantile_cont, quantile_disc, mode,
    ewma, interpolate, session_number,
    // clang-format on
};

/// What an argument must be.
enum class Parameter : std::uint8_t {
    none,
    any,       ///< Its rows are only picked or counted, so even a nested column will do.
    ordered,   ///< Anything that can be a key.
    number,    ///< A truth value counts as 0 or 1.
    quantity,  ///< A number or a duration.
    truth,
    integer,   ///< A constant, as are all that follow but `fallback`.
    positive,  ///< An integer from 1.
    fraction,  ///< From 0 to 1.
    flag,      ///< Spark's way to say IGNORE NULLS.
    fallback,  ///< The default of `lag` and `lead`.
    rate,      ///< The alpha or half-life of `ewma`.
    gap,       ///< As a RANGE offset.
};

struct FunctionInfo {
    FunctionId id;
    Family family;
    std::string_view names;  // Its own, then its aliases, each with a space after it.
    std::array<Parameter, 3> parameters = {};
    std::size_t optional = 0;  // How many of the last parameters may be left out.

    [[nodiscard]] std::size_t most_arguments() const {
        return static_cast<std::size_t>(std::ranges::find(parameters, Parameter::none) - parameters.begin());
    }
};

MULLION_COLD inline const FunctionInfo& find_function(QueryText query, const Name& name) {
    using enum Family;
    using enum Parameter;
    using Id = FunctionId;
    static constexpr std::array<FunctionInfo, 42> functions{{
        {Id::row_number, ranking, "row_number "},
        {Id::rank, ranking, "rank "},
        {Id::dense_rank, ranking, "dense_rank rank_dense "},
        {Id::percent_rank, ranking, "percent_rank "},
        {Id::cume_dist, ranking, "cume_dist "},
        {Id::ntile, ranking, "ntile ", {positive}},
        {Id::lag, offset, "lag ", {any, integer, fallback}, 2},
        {Id::lead, offset, "lead ", {any, integer, fallback}, 2},
        {Id::first_value, value, "first_value first arbitrary ", {any, flag}, 1},
        {Id::last_value, value, "last_value last ", {any, flag}, 1},
        {Id::nth_value, value, "nth_value ", {any, positive, flag}, 1},
        {Id::any_value, value, "any_value ", {any, flag}, 1},
        {Id::count, aggregate, "count count_star ", {any}, 1},
        {Id::count_if, aggregate, "count_if countif ", {truth}},
        {Id::sum, aggregate, "sum ", {quantity}},
        {Id::avg, aggregate, "avg mean ", {quantity}},
        {Id::min, aggregate, "min ", {ordered}},
        {Id::max, aggregate, "max ", {ordered}},
        {Id::bool_and, aggregate, "bool_and every ", {truth}},
        {Id::bool_or, aggregate, "bool_or any some ", {truth}},
        {Id::min_by, aggregate, "min_by arg_min argmin arg_min_null ", {any, ordered}},
        {Id::max_by, aggregate, "max_by arg_max argmax arg_max_null ", {any, ordered}},
        {Id::product, aggregate, "product ", {number}},
        {Id::weighted_avg, aggregate, "weighted_avg wavg ", {number, number}},
        {Id::var_samp, aggregate, "var_samp variance ", {number}},
        {Id::var_pop, aggregate, "var_pop ", {number}},
        {Id::stddev_samp, aggregate, "stddev_samp stddev std ", {number}},
        {Id::stddev_pop, aggregate, "stddev_pop ", {number}},
        {Id::skewness, aggregate, "skewness ", {number}},
        {Id::kurtosis, aggregate, "kurtosis kurtosis_pop ", {number}},
        {Id::corr, aggregate, "corr ", {number, number}},
        {Id::covar_samp, aggregate, "covar_samp ", {number, number}},
        {Id::covar_pop, aggregate, "covar_pop ", {number, number}},
        {Id::regr_slope, aggregate, "regr_slope ", {number, number}},
        {Id::regr_intercept, aggregate, "regr_intercept ", {number, number}},
        {Id::median, aggregate, "median ", {quantity}},
        {Id::quantile_cont, aggregate, "quantile_cont percentile_cont percentile ", {quantity, fraction}},
        {Id::quantile_disc, aggregate, "quantile_disc percentile_disc quantile ", {ordered, fraction}},
        {Id::mode, aggregate, "mode ", {ordered}},
        {Id::ewma, series, "ewma ", {number, rate}},
        {Id::interpolate, series, "interpolate ", {number}},
        {Id::session_number, series, "session_number ", {gap}},
    }};
    std::vector<std::string_view> known;
    for (const FunctionInfo& function : functions) {
        for (std::string_view rest = function.names; !rest.empty(); rest.remove_prefix(known.back().size() + 1)) {
            known.push_back(rest.substr(0, rest.find(' ')));
            if (same_word(known.back(), name.text)) return function;
        }
    }
    query.fail(ErrorCode::unknown_name, name.span, "unknown function ", in_quotes(name.text),
               " (there are only window functions)", nearest_hint(name.text, known));
}

}  // namespace mullion::detail::sql
