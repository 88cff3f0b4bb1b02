// The factories of the sums, means and statistics. Every distinct function type named here is compiled into each
// caller.
#pragma once

#include <mullion/functions/count.hpp>
#include <mullion/functions/sum.hpp>
#include <mullion/sql/functions/any_statistic.hpp>
#include <mullion/sql/functions/coded_methods.hpp>

#include <cstdint>
#include <type_traits>

namespace mullion::detail::sql {

/// The aggregate of the distinct codes of `numbers`.
template <class A>
MULLION_NOINLINE void use_distinct(OpenCall& open, const A& aggregate, const CodedNumbers& numbers) {
    using Distinct = DistinctAggregate<A, std::int64_t>;
    open.use_then<TallyFunction<Distinct>>(from_bits(open), open.settings, Distinct{aggregate}, numbers.codes());
}

MULLION_NOINLINE inline const CodedNumbers& numbers_of(OpenCall& open, std::size_t index = 0) {
    return open.keeper.make<CodedNumbers>(open, index);
}

/// Room for the state of any statistic of one column of doubles, of one of `Limbs`, and of two of `Limbs`.
using SmallAggregate = CodedAggregate<6>;
using LargeAggregate = CodedAggregate<9>;
using PairAggregate = CodedAggregate<14>;

/// `A` of the `Limbs` of one column or two.
template <class A>
MULLION_COLD void use_wide(OpenCall& open) {
    const CodedNumbers& first = numbers_of(open);
    if constexpr (std::invocable<decltype(&A::lift), Limbs>) {
        if (open.call.distinct) return use_distinct(open, LargeAggregate::of<A, Limbs>(first, first), first);
    }
    const CodedNumbers& second = open.call.columns.size() > 1 ? numbers_of(open, 1) : first;
    open.use_then<AggregateFunction<PairAggregate, std::int64_t, std::int64_t>>(
        from_bits(open), open.settings, PairAggregate::of<A, Limbs>(first, second), first.codes(), second.codes());
}

/// Whether the call has been given `A` on `Limbs`, which it is if `A` subtracts and a column `is_wide`.
template <class A>
bool made_wide([[maybe_unused]] OpenCall& open) {
    if constexpr (requires { typename OnLimbs<A>::Type; }) {
        for (std::size_t index = 0; index < open.call.columns.size(); ++index) {
            if (!is_wide(open.column(index), open.memory())) continue;
            use_wide<typename OnLimbs<A>::Type>(open);
            return true;
        }
    }
    return false;
}

/// The aggregate `A` of one column of doubles.
template <class A>
MULLION_COLD void make_statistic(OpenCall& open) {
    if (made_wide<A>(open)) return;
    if (open.call.distinct) {
        const CodedNumbers& numbers = numbers_of(open);
        return use_distinct(open, SmallAggregate::of<A, double>(numbers, numbers), numbers);
    }
    open.use<AggregateFunction<decltype(shared_fold(A())), double>>(open.settings, shared_fold(A()),
                                                                    open.source<double>());
}

/// The same of two.
template <class A>
MULLION_COLD void make_pairwise(OpenCall& open) {
    if (made_wide<A>(open)) return;
    open.use<AggregateFunction<decltype(shared_fold(A())), double, double>>(
        open.settings, shared_fold(A()), open.source<double>(0), open.source<double>(1));
}

/// How the ticks of the call's column become those of its result, if that is a time.
MULLION_COLD inline FinerTicks<std::int64_t> finer_ticks(OpenCall& open) {
    const std::int64_t factor = open.type.is_temporal() ? ticks_in(open.column().type().unit, open.type.unit) : 1;
    return {static_cast<std::uint64_t>(factor), open.keeper.make<std::string>(open.type.name())};
}

/// The sum or the mean of column `index`, which holds whole numbers.
MULLION_COLD inline void use_exact_total(OpenCall& open, bool averages, std::size_t index = 0) {
    const int scale = open.column(index).type().scale;
    const ExactTotal total{{}, open.type.cell(), averages, scale, open.type.scale - scale, finer_ticks(open)};
    if (open.call.distinct) {
        const CodedNumbers& numbers = numbers_of(open, index);
        return use_distinct(open, CodedTotal{total, &numbers}, numbers);
    }
    open.use_then<AggregateFunction<ExactTotal, Int128>>(
        from_bits(open), open.settings, total, open.keeper.keep(digits_of(open.column(index), open.memory())));
}

MULLION_COLD inline void make_sum(OpenCall& open) {
    const CellKind cell = open.type.cell();
    if (cell == CellKind::float64) return make_statistic<Sum<double>>(open);
    if (cell != CellKind::int64 || open.call.distinct) return use_exact_total(open, false);
    open.use<AggregateFunction<Sum<std::int64_t>, std::int64_t>>(open.settings, Sum<std::int64_t>(),
                                                                 open.source<std::int64_t>());
}

/// The mean of column `index`. Only the first may be DISTINCT.
MULLION_COLD inline void use_mean(OpenCall& open, std::size_t index) {
    const CellKind cell = open.column(index).type().cell();
    if (cell == CellKind::float64) {
        if (open.call.distinct) return make_statistic<Avg<double>>(open);
        return open.use<AggregateFunction<Avg<double>, double>>(open.settings, Avg<double>(),
                                                                open.source<double>(index));
    }
    if (cell != CellKind::int64 || open.type.is_temporal() || open.call.distinct)
        return use_exact_total(open, true, index);
    open.use<AggregateFunction<Avg<std::int64_t>, std::int64_t>>(open.settings, Avg<std::int64_t>(),
                                                                 open.source<std::int64_t>(index));
}

inline void make_avg(OpenCall& open) { use_mean(open, 0); }

/// The mean of column `Index` of two, in the rows where the other has a value too.
template <std::size_t Index>
void make_paired_avg(OpenCall& open) {
    open.count_only_values_of(1 - Index);
    use_mean(open, Index);
}

inline void make_pair_count(OpenCall& open) {
    open.count_only_values_of(1);
    open.use<CountFunction>(open.settings, &open.keeper.keep(open.column().presence(open.memory())));
}

MULLION_COLD inline void use_order_statistic(OpenCall& open, double q, decltype(CodedOrderStatistic::find) find) {
    const CodedNumbers& numbers = numbers_of(open);
    open.use_then<TallyFunction<CodedOrderStatistic>>(
        from_bits(open), open.settings, CodedOrderStatistic{{}, numbers, q, finer_ticks(open), find}, numbers.codes());
}

MULLION_COLD inline void make_continuous_quantile(OpenCall& open) {
    using Method = Quantile<double, true>;
    const double q = open.call.descending ? 1 - open.call.parameter : open.call.parameter;
    if (open.type.is_temporal()) return use_order_statistic(open, q, CodedOrderStatistic::quantile_of_ticks);
    if (is_wide(open.column(), open.memory()))
        return use_order_statistic(open, q, CodedOrderStatistic::quantile_of_numbers);
    open.use<TallyFunction<Method>>(open.settings, Method(q), open.source<double>());
}

inline void make_mad(OpenCall& open) {
    const bool wide = is_wide(open.column(), open.memory());
    use_order_statistic(open, 0, wide ? CodedOrderStatistic::deviation<Limbs> : CodedOrderStatistic::deviation<double>);
}

}  // namespace mullion::detail::sql
