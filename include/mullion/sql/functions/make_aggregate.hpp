// The factories of the aggregates. Every distinct type named here is compiled into each caller.
#pragma once

#include <mullion/functions/count.hpp>
#include <mullion/functions/distinct.hpp>
#include <mullion/functions/extreme.hpp>
#include <mullion/functions/mode.hpp>
#include <mullion/functions/moments.hpp>
#include <mullion/functions/quantile.hpp>
#include <mullion/functions/regression.hpp>
#include <mullion/functions/sum.hpp>
#include <mullion/sql/functions/any_statistic.hpp>
#include <mullion/sql/run/open_call.hpp>
#include <mullion/sql/scalar/apply.hpp>
#include <mullion/sql/scalar/arithmetic.hpp>

#include <cmath>
#include <cstdint>
#include <memory>
#include <string_view>

namespace mullion::detail::sql {

/// A function's results, called `what`, after a last step that may overflow.
inline AnyColumn finished(const Kernel& step, const AnyColumn& results, Context& context, std::string_view what) {
    std::optional<AnyColumn> last = apply(step, {results}, context);
    if (!last) fail(ErrorCode::overflow, what, " overflows ", step.type.name());
    return *std::move(last);
}

/// For a result that is a duration, the step that rounds the function's fractional ticks.
MULLION_COLD inline OpenCall::Decode rounding(const OpenCall& open) {
    if (open.type.kind != TypeKind::duration) return nullptr;
    const auto factor = static_cast<double>(ticks_in(open.column().type().unit, open.type.unit));
    return [factor, type = open.type, &context = open.context](const AnyColumn& ticks) {
        const auto round = [factor](double x) { return rounded_ticks(x * factor); };
        return finished(kernel<std::int64_t, double>(type, round), ticks, context, "a mean or a quantile");
    };
}

/// An aggregate of exact cells.
template <class A, class Cell>
void make_exact(OpenCall& open, const OpenCall::Decode& decode = nullptr) {
    using Distinct = DistinctAggregate<A, Cell>;
    if (open.call.distinct)
        return open.use_then<TallyFunction<Distinct>>(decode, open.settings, Distinct{}, open.source<Cell>());
    open.use_then<AggregateFunction<A, Cell>>(decode, open.settings, A{}, open.source<Cell>());
}

inline void make_distinct_statistic(OpenCall& open, AnyStatistic statistic) {
    using Distinct = DistinctAggregate<AnyStatistic, double>;
    open.use<TallyFunction<Distinct>>(open.settings, Distinct{statistic}, open.source<double>());
}

/// The aggregate `A` of one column of doubles.
template <class A>
void make_statistic(OpenCall& open) {
    if (open.call.distinct) return make_distinct_statistic(open, AnyStatistic::of<A>());
    const auto fold = shared_fold(A());
    open.use<AggregateFunction<std::remove_const_t<decltype(fold)>, double>>(open.settings, fold,
                                                                             open.source<double>());
}

template <class A>
void make_pairwise(OpenCall& open) {
    const auto fold = shared_fold(A());
    open.use<AggregateFunction<std::remove_const_t<decltype(fold)>, double, double>>(
        open.settings, fold, open.source<double>(0), open.source<double>(1));
}

MULLION_COLD inline void make_count(OpenCall& open) {
    using Distinct = DistinctCount<std::int64_t>;
    if (open.call.distinct) {
        const Source<std::int64_t>& codes = open.keeper.keep(coded(open.column(), open.context).codes);
        return open.use<TallyFunction<Distinct>>(open.settings, Distinct{}, codes);
    }
    const Presence* counted =
        open.call.columns.empty() ? nullptr : &open.keeper.keep(open.column().presence(open.memory()));
    open.use<CountFunction>(open.settings, counted);
}

inline void make_count_if(OpenCall& open) {
    open.use<AggregateFunction<CountIf, bool>>(open.settings, CountIf(), open.source<bool>());
}

MULLION_COLD inline void make_sum(OpenCall& open) {
    const CellKind cell = open.type.cell();
    if (cell == CellKind::int64) return make_exact<Sum<std::int64_t>, std::int64_t>(open);
    if (cell == CellKind::float64) return make_statistic<Sum<double>>(open);
    if (cell == CellKind::decimal) return make_exact<DecimalSum, Int128>(open);
    make_exact<DecimalSum, Int128>(open, [type = open.type, &context = open.context](const AnyColumn& sums) {
        const auto narrow = [](Int128 sum) { return narrowed<std::uint64_t>(sum); };
        return finished(kernel<std::uint64_t, Int128>(type, narrow), sums, context, "a frame's sum");
    });
}

inline void make_avg(OpenCall& open) {
    if (open.column().type().cell() != CellKind::int64) return make_statistic<Avg<double>>(open);
    make_exact<Avg<std::int64_t>, std::int64_t>(open, rounding(open));
}

template <bool Greatest>
MULLION_COLD void make_extreme(OpenCall& open) {
    const auto of = [&]<class Cell>(const Source<Cell>& source, const OpenCall::Decode& decode) {
        open.use_then<AggregateFunction<Extreme<Cell, Greatest>, Cell>>(decode, open.settings,
                                                                        Extreme<Cell, Greatest>{}, source);
    };
    const CellKind cell = open.type.is_plain() ? open.type.cell() : CellKind::none;
    if (cell == CellKind::float64) return of(open.source<double>(), nullptr);
    if (cell == CellKind::text) return of(open.source<std::string_view>(), nullptr);
    const Coded values = coded(open.column(), open.context);
    of(open.keeper.keep(values.codes), values.decode);
}

/// The step that turns row numbers into the values of the call's first column.
inline OpenCall::Decode picking(const OpenCall& open) {
    return [column = open.column(), memory = open.memory()](const AnyColumn& rows) {
        return pick_rows(column, *rows.source<std::int64_t>(memory), memory);
    };
}

template <bool Greatest>
void make_extreme_by(OpenCall& open) {
    const Coded keys = coded(open.column(1), open.context);
    open.use_then<ExtremeByFunction<std::int64_t, std::int64_t, true>>(
        picking(open), open.settings, open.keeper.make<RowNumbers>(open.column().size()),
        open.keeper.keep(Greatest ? keys.codes : reversed(keys).codes));
}

MULLION_COLD inline void make_continuous_quantile(OpenCall& open) {
    using Method = Quantile<double, true>;
    const double q = open.call.descending ? 1 - open.call.parameter : open.call.parameter;
    const auto widen = [](std::int64_t ticks) { return static_cast<double>(ticks); };
    const Source<double>& values =
        open.type.kind == TypeKind::duration
            ? open.keeper.keep(convert_source<double>(open.column().source<std::int64_t>(open.memory()), widen))
            : open.source<double>();
    open.use_then<TallyFunction<Method>>(rounding(open), open.settings, Method(q), values);
}

/// A tally whose result is one of the column's own values.
template <class Method>
void make_choice(OpenCall& open, Method method) {
    Coded values = coded(open.column(), open.context);
    if (open.call.descending) values = reversed(values);
    open.use_then<TallyFunction<Method>>(values.decode, open.settings, method, open.keeper.keep(values.codes));
}

inline void make_discrete_quantile(OpenCall& open) {
    make_choice(open, Quantile<std::int64_t, false>(open.call.parameter));
}
inline void make_mode(OpenCall& open) { make_choice(open, Mode<std::int64_t>()); }

}  // namespace mullion::detail::sql
