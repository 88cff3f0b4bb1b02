// The catalog: a row for each window function that SQL text can name.
#pragma once

#include <mullion/sql/binding/catalog.hpp>
#include <mullion/sql/functions/make_aggregate.hpp>
#include <mullion/sql/functions/make_function.hpp>
#include <mullion/sql/functions/make_list.hpp>
#include <mullion/sql/functions/result_types.hpp>

#include <span>

namespace mullion::detail::sql {

MULLION_ENTRY std::span<const FunctionInfo> catalog() {
    using enum Family;
    using enum Parameter;
    using T = Trait;
    constexpr unsigned counting = T::never_null | T::peer_blind;
    constexpr unsigned sorts = T::second_order;
    constexpr unsigned fold = T::skips_nulls | T::distinct;
    constexpr unsigned tally = fold | T::tallies | T::peer_blind;
    constexpr unsigned listing = fold | T::lists;
    constexpr unsigned doubles = T::loads_doubles;
    constexpr unsigned numbers = doubles | T::loads_integers;
    constexpr unsigned cells = numbers | T::loads_truths;
    constexpr unsigned statistic = fold | doubles;
    constexpr unsigned pairs = T::skips_nulls | doubles;

    // clang-format off
    static constexpr FunctionInfo rows[] = {
        {"row_number", ranking, {}, gives::integer, make_ranking<RowNumber>, T::never_null | sorts | T::top_cut},
        {"rank", ranking, {}, gives::integer, make_ranking<Rank>, counting | sorts | T::top_keep},
        {"average_rank", ranking, {}, gives::real, make_ranking<AverageRank>, counting | sorts},
        {"dense_rank rank_dense", ranking, {}, gives::integer, make_ranking<DenseRank>, counting | T::top_dense},
        {"percent_rank", ranking, {}, gives::real, make_ranking<PercentRank>, counting | sorts},
        {"cume_dist", ranking, {}, gives::real, make_ranking<CumeDist>, counting | sorts},
        {"ntile", ranking, {{positive}}, gives::integer, make_ranking<Ntile>, T::never_null},

        {"lag", offset, {{any, step, fallback}, 2}, gives::same_or_default, make_offset<false>, cells},
        {"lead", offset, {{any, step, fallback}, 2}, gives::same_or_default, make_offset<true>, cells},
        {"first_value first arbitrary", value, {{any, flag}, 1}, gives::same, make_value<false>, sorts | numbers},
        {"last_value last", value, {{any, flag}, 1}, gives::same, make_value<true>, sorts | numbers},
        {"nth_value", value, {{any, place, flag}, 1}, gives::same, make_value<false>, sorts | numbers},
        {"any_value", value, {{any, flag}, 1}, gives::same, make_value<false>, sorts | numbers | T::skips_nulls},

        {"count count_star", aggregate, {{any}, 1}, gives::integer, make_count, fold | counting | cells | T::star},
        {"count_if countif", aggregate, {{truth}}, gives::integer, make_count_if, T::skips_nulls | counting | cells},
        {"sum", aggregate, {{quantity}}, gives::total, make_sum, fold | numbers | T::exact_blind},
        {"avg mean", aggregate, {{measure}}, gives::average, make_avg, statistic | T::exact_blind | T::divides},
        {"product", aggregate, {{number}}, gives::real, make_statistic<Product>, statistic},
        {"wma", aggregate, {{number}}, gives::real, make_statistic<Wma>, statistic},
        {"weighted_avg wavg", aggregate, {{number, number}}, gives::real, make_pairwise<WeightedAvg>, pairs},

        {"min", aggregate, {{ordered}}, gives::same, make_extreme<false>, fold | numbers | T::peer_blind},
        {"max", aggregate, {{ordered}}, gives::same, make_extreme<true>, fold | numbers | T::peer_blind},
        {"bool_and every", aggregate, {{truth}}, gives::boolean, make_extreme<false>, fold | T::peer_blind},
        {"bool_or any some", aggregate, {{truth}}, gives::boolean, make_extreme<true>, fold | T::peer_blind},
        {"min_by arg_min_null", aggregate, {{any, ordered}}, gives::same, make_extreme_by<false>},
        {"max_by arg_max_null", aggregate, {{any, ordered}}, gives::same, make_extreme_by<true>},
        {"arg_min argmin", aggregate, {{any, ordered}}, gives::same, make_extreme_by<false>, T::skips_nulls},
        {"arg_max argmax", aggregate, {{any, ordered}}, gives::same, make_extreme_by<true>, T::skips_nulls},
        {"min_position", aggregate, {{ordered}}, gives::integer, make_extreme_position<false>,
         T::skips_nulls | numbers},
        {"max_position", aggregate, {{ordered}}, gives::integer, make_extreme_position<true>,
         T::skips_nulls | numbers},
        {"bit_and", aggregate, {{whole}}, gives::bits, make_bitwise<true, false>, fold | T::peer_blind},
        {"bit_or", aggregate, {{whole}}, gives::bits, make_bitwise<true, true>, fold | T::peer_blind},
        {"bit_xor", aggregate, {{whole}}, gives::bits, make_bitwise<false, true>, fold | T::peer_blind},

        {"var_samp variance", aggregate, {{number}}, gives::real, make_statistic<VarSamp>, statistic},
        {"var_pop", aggregate, {{number}}, gives::real, make_statistic<VarPop>, statistic},
        {"stddev_samp stddev std", aggregate, {{number}}, gives::real, make_statistic<StddevSamp>, statistic},
        {"stddev_pop", aggregate, {{number}}, gives::real, make_statistic<StddevPop>, statistic},
        {"skewness", aggregate, {{number}}, gives::real, make_statistic<Skewness>, statistic},
        {"kurtosis kurtosis_pop", aggregate, {{number}}, gives::real, make_statistic<Kurtosis>, statistic},

        {"corr", aggregate, {{number, number}}, gives::real, make_pairwise<Corr>, pairs},
        {"covar_samp", aggregate, {{number, number}}, gives::real, make_pairwise<CovarSamp>, pairs},
        {"covar_pop", aggregate, {{number, number}}, gives::real, make_pairwise<CovarPop>, pairs},
        {"regr_slope", aggregate, {{number, number}}, gives::real, make_pairwise<RegrSlope>, pairs},
        {"regr_intercept", aggregate, {{number, number}}, gives::real, make_pairwise<RegrIntercept>, pairs},
        {"regr_r2", aggregate, {{number, number}}, gives::real, make_pairwise<Pairwise<FinishR2>>, pairs},
        {"regr_sxx", aggregate, {{number, number}}, gives::real, make_pairwise<Pairwise<FinishSxx>>, pairs},
        {"regr_syy", aggregate, {{number, number}}, gives::real, make_pairwise<Pairwise<FinishSyy>>, pairs},
        {"regr_sxy", aggregate, {{number, number}}, gives::real, make_pairwise<Pairwise<FinishSxy>>, pairs},
        {"regr_avgy", aggregate, {{number, number}}, gives::real, make_paired_avg<0>, T::skips_nulls},
        {"regr_avgx", aggregate, {{number, number}}, gives::real, make_paired_avg<1>, T::skips_nulls},
        {"regr_count", aggregate, {{number, number}}, gives::integer, make_pair_count, T::skips_nulls | counting},

        {"median", aggregate, {{measure}}, gives::mean, make_continuous_quantile, tally | doubles},
        {"quantile_cont percentile_cont percentile", aggregate, {{measure, fraction}}, gives::mean,
         make_continuous_quantile, tally | doubles | T::within_group},
        {"quantile_disc percentile_disc quantile", aggregate, {{ordered, fraction}}, gives::same,
         make_discrete_quantile, tally | T::within_group},
        {"mode", aggregate, {{ordered}}, gives::same, make_mode, tally | T::within_group},
        {"mad", aggregate, {{number}}, gives::real, make_mad, tally},

        {"collect_list array_agg", aggregate, {{any}}, gives::list, make_collect<false>, listing | sorts},
        {"list", aggregate, {{any}}, gives::list, make_collect<false>, T::distinct | T::lists | sorts},
        {"collect_set", aggregate, {{ordered}}, gives::list, make_collect<true>, listing | tally},
        {"string_agg group_concat", aggregate, {{shown, separator}, 1}, gives::text, make_string_agg<true>,
         listing | sorts},
        {"listagg", aggregate, {{shown, separator}, 1}, gives::text, make_string_agg<false>, listing | sorts},

        {"ewma", series, {{number, rate, adjust}, 1}, gives::real, make_ewma, doubles},
        {"ewm_var", series, {{number, rate, adjust}, 1}, gives::real, make_ewm_variance<false>, doubles},
        {"ewm_stddev", series, {{number, rate, adjust}, 1}, gives::real, make_ewm_variance<true>, doubles},
        {"interpolate", series, {{number}}, gives::real, make_interpolate, doubles | T::measures_key},
        {"session_number", series, {{gap}}, gives::integer, make_session, counting},
    };
    // clang-format on
    return rows;
}

}  // namespace mullion::detail::sql
