// The catalog: a row for each window function that SQL text can name.
#pragma once

#include <mullion/sql/functions/make_aggregate.hpp>
#include <mullion/sql/functions/make_function.hpp>
#include <mullion/sql/functions/result_types.hpp>
#include <mullion/sql/plan/catalog.hpp>

#include <span>

namespace mullion::detail::sql {

MULLION_ENTRY std::span<const FunctionInfo> catalog() {
    using enum Family;
    using enum Parameter;
    using T = Trait;
    constexpr unsigned place = T::never_null | T::peer_blind;
    constexpr unsigned fold = T::skips_nulls | T::distinct;
    constexpr unsigned tally = fold | T::tallies | T::peer_blind;
    constexpr unsigned pairs = T::skips_nulls;

    // clang-format off
    static constexpr FunctionInfo rows[] = {
        {"row_number", ranking, {}, gives::integer, make_ranking<RowNumber>, T::never_null | T::top_cut},
        {"rank", ranking, {}, gives::integer, make_ranking<Rank>, place | T::top_keep},
        {"dense_rank rank_dense", ranking, {}, gives::integer, make_ranking<DenseRank>, place | T::top_dense},
        {"percent_rank", ranking, {}, gives::real, make_ranking<PercentRank>, place},
        {"cume_dist", ranking, {}, gives::real, make_ranking<CumeDist>, place},
        {"ntile", ranking, {{positive}}, gives::integer, make_ranking<Ntile>, T::never_null},

        {"lag", offset, {{any, integer, fallback}, 2}, gives::same_or_default, make_offset<false>},
        {"lead", offset, {{any, integer, fallback}, 2}, gives::same_or_default, make_offset<true>},
        {"first_value first arbitrary", value, {{any, flag}, 1}, gives::same, make_value<false>},
        {"last_value last", value, {{any, flag}, 1}, gives::same, make_value<true>},
        {"nth_value", value, {{any, positive, flag}, 1}, gives::same, make_value<false>},
        {"any_value", value, {{any, flag}, 1}, gives::same, make_value<false>, T::skips_nulls},

        {"count count_star", aggregate, {{any}, 1}, gives::integer, make_count, fold | place | T::star},
        {"count_if countif", aggregate, {{truth}}, gives::integer, make_count_if, T::skips_nulls | place},
        {"sum", aggregate, {{quantity}}, gives::total, make_sum, fold | T::exact_blind},
        {"avg mean", aggregate, {{quantity}}, gives::mean, make_avg, fold | T::exact_blind},
        {"product", aggregate, {{number}}, gives::real, make_statistic<Product>, fold},
        {"weighted_avg wavg", aggregate, {{number, number}}, gives::real, make_pairwise<WeightedAvg>, pairs},

        {"min", aggregate, {{ordered}}, gives::same, make_extreme<false>, fold | T::peer_blind},
        {"max", aggregate, {{ordered}}, gives::same, make_extreme<true>, fold | T::peer_blind},
        {"bool_and every", aggregate, {{truth}}, gives::boolean, make_extreme<false>, fold | T::peer_blind},
        {"bool_or any some", aggregate, {{truth}}, gives::boolean, make_extreme<true>, fold | T::peer_blind},
        {"min_by arg_min argmin arg_min_null", aggregate, {{any, ordered}}, gives::same, make_extreme_by<false>},
        {"max_by arg_max argmax arg_max_null", aggregate, {{any, ordered}}, gives::same, make_extreme_by<true>},

        {"var_samp variance", aggregate, {{number}}, gives::real, make_statistic<VarSamp>, fold},
        {"var_pop", aggregate, {{number}}, gives::real, make_statistic<VarPop>, fold},
        {"stddev_samp stddev std", aggregate, {{number}}, gives::real, make_statistic<StddevSamp>, fold},
        {"stddev_pop", aggregate, {{number}}, gives::real, make_statistic<StddevPop>, fold},
        {"skewness", aggregate, {{number}}, gives::real, make_statistic<Skewness>, fold},
        {"kurtosis kurtosis_pop", aggregate, {{number}}, gives::real, make_statistic<Kurtosis>, fold},

        {"corr", aggregate, {{number, number}}, gives::real, make_pairwise<Corr>, pairs},
        {"covar_samp", aggregate, {{number, number}}, gives::real, make_pairwise<CovarSamp>, pairs},
        {"covar_pop", aggregate, {{number, number}}, gives::real, make_pairwise<CovarPop>, pairs},
        {"regr_slope", aggregate, {{number, number}}, gives::real, make_pairwise<RegrSlope>, pairs},
        {"regr_intercept", aggregate, {{number, number}}, gives::real, make_pairwise<RegrIntercept>, pairs},

        {"median", aggregate, {{quantity}}, gives::mean, make_continuous_quantile, tally},
        {"quantile_cont percentile_cont percentile", aggregate, {{quantity, fraction}}, gives::mean,
         make_continuous_quantile, tally | T::within_group},
        {"quantile_disc percentile_disc quantile", aggregate, {{ordered, fraction}}, gives::same,
         make_discrete_quantile, tally | T::within_group},
        {"mode", aggregate, {{ordered}}, gives::same, make_mode, tally | T::within_group},

        {"ewma", series, {{number, rate}}, gives::real, make_ewma},
        {"interpolate", series, {{number}}, gives::real, make_interpolate, T::measures_key},
        {"session_number", series, {{gap}}, gives::integer, make_session, place},
    };
    // clang-format on
    return rows;
}

}  // namespace mullion::detail::sql
