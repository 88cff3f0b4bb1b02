// The factories of the aggregates that count, compare or pick values.
#pragma once

#include <mullion/functions/bits.hpp>
#include <mullion/functions/count.hpp>
#include <mullion/functions/extreme.hpp>
#include <mullion/functions/mode.hpp>
#include <mullion/sql/functions/coded_extremes.hpp>
#include <mullion/sql/functions/make_statistic.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

namespace mullion::detail::sql {

MULLION_COLD inline void make_count(OpenCall& open) {
    using Distinct = DistinctCount<std::int64_t>;
    if (open.call.distinct && !open.count_each_value_once()) {
        return open.use<TallyFunction<Distinct>>(open.settings, Distinct{}, open.codes(open.call.columns.front()));
    }
    const Presence* counted =
        open.call.columns.empty() ? nullptr : &open.keeper.keep(open.column().presence(open.memory()));
    open.use<CountFunction>(open.settings, counted);
}

inline void make_count_if(OpenCall& open) {
    open.use<AggregateFunction<CountIf, bool>>(open.settings, CountIf(), open.source<bool>());
}

/// What `bit_xor(DISTINCT x)` runs. The other two are the same with DISTINCT as without.
struct BitXor {
    using State = std::int64_t;

    static State lift(std::int64_t x) { return x; }
    static State combine(State a, State b) { return a ^ b; }
    static std::int64_t finish(State bits) { return bits; }
};

template <class To>
struct Wrapped {
    To operator()(auto bits) const { return static_cast<To>(bits); }
};

/// The parameters are those of `Bitwise`.
template <bool Shared, bool Lone>
MULLION_COLD void make_bitwise(OpenCall& open) {
    using Bits = Bitwise<std::int64_t>;
    if (open.call.distinct && !Shared) {
        const CodedNumbers& numbers = numbers_of(open);
        return use_distinct(open, SmallAggregate::of<BitXor, std::int64_t>(numbers, numbers), numbers);
    }
    if (open.type.cell() == CellKind::int64)
        return open.use<AggregateFunction<Bits, std::int64_t>>(open.settings, Bits::of(Shared, Lone),
                                                               open.source<std::int64_t>());
    const Coded bits =
        coded_by<std::uint64_t>(open.column(), open.memory(), Wrapped<std::int64_t>(), Wrapped<std::uint64_t>());
    open.use_then<AggregateFunction<Bits, std::int64_t>>(bits.decode, open.settings, Bits::of(Shared, Lone),
                                                         open.keeper.keep(bits.codes));
}

/// The step that turns row numbers into the values of the call's first column.
inline OpenCall::Decode picking(const OpenCall& open) {
    return [column = open.column(), memory = open.memory()](const AnyColumn& rows) {
        return pick_rows(column, *rows.source<std::int64_t>(memory), memory);
    };
}

template <bool Greatest>
MULLION_COLD void make_extreme(OpenCall& open) {
    const auto of = [&]<class Cell>(const Source<Cell>& source, const OpenCall::Decode& decode) {
        open.use_then<AggregateFunction<Extreme<Cell, Greatest>, Cell>>(decode, open.settings,
                                                                        Extreme<Cell, Greatest>{}, source);
    };
    const CellKind cell = open.type.is_plain() ? open.type.cell() : CellKind::none;
    if (cell == CellKind::float64) return of(open.source<double>(), nullptr);
    if (cell == CellKind::int64) return of(open.source<std::int64_t>(), nullptr);
    if (cell == CellKind::text) return of(open.source<std::string_view>(), nullptr);
    if (cell == CellKind::decimal) return of(open.source<Int128>(), nullptr);
    const std::optional<Coded> values = coded_as_read(open.column(), open.memory());
    if (!values) return use_extreme_row(open, open.column(), Greatest, picking(open));
    of(open.keeper.keep(values->codes), values->decode);
}

template <bool Greatest>
void make_extreme_by(OpenCall& open) {
    if (open.call.function->has(Trait::skips_nulls)) open.count_only_values_of(0);
    use_extreme_row(open, open.column(1), Greatest, picking(open));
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
