// Aggregates and order statistics on `CodedNumbers`, chosen at run time. They serve the calls that are rare, or whose
// cost lies elsewhere: DISTINCT, times, and numbers that a double cannot hold.
#pragma once

#include <mullion/functions/mad.hpp>
#include <mullion/functions/quantile.hpp>
#include <mullion/functions/time_mean.hpp>
#include <mullion/sql/functions/coded_numbers.hpp>
#include <mullion/sql/scalar/decimal_division.hpp>

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <type_traits>

namespace mullion::detail::sql {

/// Any aggregate of one or two columns that has no settings, and whose state fits `Words` words.
template <std::size_t Words>
class CodedAggregate {
public:
    using State = std::array<std::uint64_t, Words>;

    /// `A` lifts `Cell`s.
    template <class A, class Cell>
    static CodedAggregate of(const CodedNumbers& first, const CodedNumbers& second) {
        using Own = typename A::State;
        static_assert(sizeof(Own) <= sizeof(State) && std::is_trivially_copyable_v<Own>);
        CodedAggregate made;
        made.columns_ = {&first, &second};
        made.lift_ = &lift_by<&A::lift, Cell>;
        made.combine_ = &combine_by<&A::combine, Own>;
        made.finish_ = [](const State& state, Row rows) {
            const auto result = detail::result_of(A(), unpacked<Own>(state), rows);
            return has_value(result) ? std::optional(bits_of(value_in(result))) : std::nullopt;
        };
        return made;
    }

    [[nodiscard]] State lift(std::int64_t first, std::int64_t second = 0) const {
        return lift_(columns_, first, second);
    }
    [[nodiscard]] State combine(const State& a, const State& b) const { return combine_(a, b); }
    [[nodiscard]] std::optional<Int128> finish(const State& state, Row rows) const { return finish_(state, rows); }

private:
    using Columns = std::array<const CodedNumbers*, 2>;

    template <auto Lift, class Cell>
    static State lift_by(const Columns& columns, std::int64_t first, [[maybe_unused]] std::int64_t second) {
        if constexpr (std::invocable<decltype(Lift), Cell>) {
            return packed(Lift(columns[0]->template value<Cell>(first)));
        } else {
            return packed(Lift(columns[0]->template value<Cell>(first), columns[1]->template value<Cell>(second)));
        }
    }

    template <auto Combine, class Own>
    static State combine_by(const State& a, const State& b) {
        return packed(Combine(unpacked<Own>(a), unpacked<Own>(b)));
    }

    template <class Own>
    static State packed(const Own& own) {
        State state{};
        std::memcpy(state.data(), &own, sizeof own);
        return state;
    }

    template <class Own>
    static Own unpacked(const State& state) {
        Own own;
        std::memcpy(&own, state.data(), sizeof own);
        return own;
    }

    Columns columns_{};
    State (*lift_)(const Columns&, std::int64_t, std::int64_t) = nullptr;
    State (*combine_)(const State&, const State&) = nullptr;
    std::optional<Int128> (*finish_)(const State&, Row) = nullptr;
};

/// The exact sum of integers, decimals or ticks, or their mean, as a result whose cell is `result`.
struct ExactTotal : DecimalSum {
    CellKind result;
    bool averages;
    int scale;                       ///< Of the values.
    int gain;                        ///< The further places of a mean that is a decimal.
    FinerTicks<std::int64_t> ticks;  ///< Of a mean that is a time. It names any result's type.

    [[nodiscard]] MULLION_NOINLINE Int128 finish(State state, Row rows) const {
        const Int128 sum{state.low, state.middle};
        if (result == CellKind::decimal) return averages ? decimal_mean(state, rows, gain) : DecimalSum::finish(state);
        if (result == CellKind::float64) return bits_of(nearest_mean(state, rows, scale));
        if (averages) return bits_of(ticks.mean(sum, rows));
        if (result == CellKind::int64 ? !sum.fits<std::int64_t>() : !sum.fits<std::uint64_t>())
            fail(ErrorCode::overflow, "a frame's sum overflows ", ticks.type);
        return sum;
    }
};

struct CodedTotal : ExactTotal {
    const CodedNumbers* numbers;

    [[nodiscard]] State lift(std::int64_t code) const { return ExactTotal::lift(numbers->digits(code)); }
};

/// A method of `TallyFunction` that finds its result from the codes of its frame, in order.
struct CodedOrderStatistic : OrderStatistic<CodedOrderStatistic, std::int64_t, Int128> {
    using Nth = FunctionRef<std::int64_t(std::size_t)>;

    const CodedNumbers& numbers;
    double q;
    FinerTicks<std::int64_t> ticks;
    Int128 (*find)(const CodedOrderStatistic&, std::size_t size, Nth nth, std::size_t& hint);

    [[nodiscard]] Int128 among(std::size_t size, Nth nth, std::size_t& hint) const {
        return find(*this, size, nth, hint);
    }

    static Int128 quantile_of_ticks(const CodedOrderStatistic& self, std::size_t size, Nth nth, std::size_t& /*hint*/) {
        const QuantilePoint point = QuantilePoint::continuous(self.q, size);
        return bits_of(self.ticks.between(nth(point.below), nth(point.above()), point.past));
    }

    static Int128 quantile_of_numbers(const CodedOrderStatistic& self, std::size_t size, Nth nth,
                                      std::size_t& /*hint*/) {
        const QuantilePoint point = QuantilePoint::continuous(self.q, size);
        const auto value = [&](std::size_t k) { return self.numbers.value<Limbs>(nth(k)); };
        return bits_of(part_way(value(point.below), value(point.above()), point.past));
    }

    template <class Cell>
    static Int128 deviation(const CodedOrderStatistic& self, std::size_t size, Nth nth, std::size_t& hint) {
        return bits_of(median_deviation(size, [&](std::size_t k) { return self.numbers.value<Cell>(nth(k)); }, hint));
    }
};

}  // namespace mullion::detail::sql
