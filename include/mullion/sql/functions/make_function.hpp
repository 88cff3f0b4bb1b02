// The factories of the ranking, offset, value and series functions, and of the positions of extremes.
#pragma once

#include <mullion/functions/ewma.hpp>
#include <mullion/functions/extreme_position.hpp>
#include <mullion/functions/interpolate.hpp>
#include <mullion/functions/offset.hpp>
#include <mullion/functions/ranking.hpp>
#include <mullion/functions/session.hpp>
#include <mullion/functions/value.hpp>
#include <mullion/sql/functions/make_aggregate.hpp>
#include <mullion/sql/run/open_call.hpp>
#include <mullion/sql/scalar/row_numbers.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

namespace mullion::detail::sql {

template <class R>
MULLION_COLD void make_ranking(OpenCall& open) {
    if constexpr (requires { R::ahead; }) {
        if (!open.call.second_order.empty())
            return open.use<RollingRankFunction<typename R::Result>>(open.settings, R::ahead, open.second_order());
    }
    const R ranking = ranking_of<R>(open.call.n);
    open.call.ignore_nulls ? open.use<KeyedRankingFunction<R>>(ranking) : open.use<RankingFunction<R>>(ranking);
}

/// The call's `n`, if that is a column.
inline std::optional<RowCounts> counts_of(OpenCall& open) {
    if (!open.call.counts) return std::nullopt;
    const AnyColumn& counts = open.node(*open.call.counts);
    if (counts.type().cell() == CellKind::uint64) return open.keeper.keep(counts.source<std::uint64_t>(open.memory()));
    return open.keeper.keep(counts.source<std::int64_t>(open.memory()));
}

/// `lag` or `lead`. Only a default needs the values themselves; otherwise their row numbers will do.
template <class Chooser>
MULLION_COLD void use_offset(OpenCall& open, const Chooser& chooser, bool by_numbers) {
    const bool has_default = open.call.columns.size() > 1;
    if (by_numbers && !has_default) {
        return open.use_then<PickFunction<std::int64_t, Chooser>>(picking(open), open.settings, chooser,
                                                                  open.numbers_of_values());
    }
    visit_cell(open.type, [&]<class Cell>(Cell) {
        open.use<PickFunction<Cell, Chooser>>(open.settings, chooser, open.source<Cell>(),
                                              has_default ? &open.source<Cell>(1) : nullptr);
    });
}

template <bool Leads>
void make_offset(OpenCall& open) {
    if (const std::optional<RowCounts> counts = counts_of(open))
        return use_offset(open, ChooseByOffset{*counts, Leads}, true);
    const bool skips = open.call.ignore_nulls && open.column().presence(open.memory())->nullable();
    use_offset(open, ChooseByStep(open.call.n, Leads, skips), !open.type.is_plain());
}

/// Row `n` of the frame, or for 0 its last.
MULLION_COLD inline void use_value(OpenCall& open, std::size_t n) {
    const ChooseNth nth{{}, open.settings.frame, n};
    const bool chooses = open.call.counts || !open.call.second_order.empty();
    const bool is_direct = open.type.is_plain() && open.settings.filter == nullptr && !chooses;
    if (is_direct && open.type.cell() == CellKind::int64)
        return open.use<PickFunction<std::int64_t, ChooseNth>>(open.settings, nth, open.source<std::int64_t>());
    if (is_direct && open.type.cell() == CellKind::float64)
        return open.use<PickFunction<double, ChooseNth>>(open.settings, nth, open.source<double>());

    const Source<std::int64_t>* rows = &open.numbers_of_values();
    if (open.settings.filter != nullptr) {  // The rows that a FILTER drops are skipped as nulls would be.
        const Presence* values = open.call.ignore_nulls ? rows : nullptr;
        rows = &open.keeper.make<RowNumbers>(rows->size(), std::make_shared<Filtered>(values, *open.settings.filter));
        open.settings.ignore_nulls = true;
    }
    if (!chooses) return open.use_then<PickFunction<std::int64_t, ChooseNth>>(picking(open), open.settings, nth, *rows);
    const ChooseInFrame chooser{open.settings.frame, n, counts_of(open), open.second_order()};
    open.use_then<PickFunction<std::int64_t, ChooseInFrame>>(picking(open), open.settings, chooser, *rows);
}

template <bool Last>
void make_value(OpenCall& open) {
    use_value(open, Last || open.call.counts ? 0 : checked_positive(open.call.n, "nth_value"));
}

/// Any column but one of doubles goes by its codes, which are in the order of its values.
template <bool Greatest>
MULLION_COLD void make_extreme_position(OpenCall& open) {
    const auto of = [&]<class Cell>(const Source<Cell>& source) {
        using A = ExtremePosition<Cell, Greatest>;
        open.use<AggregateFunction<A, Cell>>(open.settings, A(), source);
    };
    const LogicalType& type = open.column().type();
    if (type.is_plain() && type.cell() == CellKind::float64) return of(open.source<double>());
    of(open.keeper.keep(coded(open.column(), open.context).codes));
}

/// Calls `use` with the call's first column, as doubles or, if it `is_wide`, as `Limbs`.
template <class Use>
void with_exact_source(OpenCall& open, Use use) {
    if (!is_wide(open.column(), open.memory())) return use(open.source<double>());
    const auto cut = [divisor = divisor_of(open.column().type())](Int128 digits) { return Limbs::of(digits, divisor); };
    use(open.keeper.keep(convert_source<Limbs>(digits_of(open.column(), open.memory()), cut)));
}

inline Ageing ageing_of(const OpenCall& open) {
    const WindowCall& call = open.call;
    if (!call.measures_key) return Ageing::by_alpha("ewma", call.parameter, call.recursive, call.ignore_nulls);
    return Ageing::by_half_life("ewma", call.parameter, open.settings.frame.arithmetic, call.recursive);
}

inline void make_ewma(OpenCall& open) {
    open.use<EwmFunction<WeightedMean>>(open.settings, ageing_of(open), false, open.source<double>());
}

template <bool Root>
void make_ewm_variance(OpenCall& open) {
    with_exact_source(open, [&]<class Cell>(const Source<Cell>& source) {
        open.use<EwmFunction<WeightedVariance<Cell>>>(open.settings, ageing_of(open), Root, source);
    });
}

inline void make_interpolate(OpenCall& open) {
    with_exact_source(open, [&]<class Cell>(const Source<Cell>& source) {
        open.use<InterpolateFunction<Cell>>(open.settings.frame.arithmetic, source);
    });
}

inline void make_session(OpenCall& open) {
    open.use<SessionFunction>(open.settings.frame.start, open.settings.frame.arithmetic);
}

}  // namespace mullion::detail::sql
