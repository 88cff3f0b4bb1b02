// The calls of a stream that read no frame: each keeps a few numbers, or for `lag` its last few values.
#pragma once

#include <mullion/functions/ewma.hpp>
#include <mullion/functions/offset.hpp>
#include <mullion/functions/ranking.hpp>
#include <mullion/functions/scan.hpp>
#include <mullion/functions/session.hpp>
#include <mullion/stream/checkpoint/aggregates.hpp>
#include <mullion/stream/frame_edge.hpp>
#include <mullion/stream/ring.hpp>

#include <cstdint>
#include <optional>

namespace mullion::detail::online {

/// Runs a kind of call that reads no frame, in a window with this `Order`. A specialisation has:
///
///     Series(kind, modifiers, direction)      the direction is that of the first order key
///     State                                   of one partition
///     step(state, arrival, elements...)       gives an `optional` result
///     transfer(archive, state)                saves or loads it
template <class Order, class K, class... Arguments>
class Series;

/// `row_number`, `rank` and `dense_rank`.
template <class Order, class R, bool SkipsNullKeys>
class Series<Order, RankingKind<R, SkipsNullKeys>> {
public:
    struct State {
        std::int64_t rows = 0;
        std::int64_t rank = 0;
    };

    Series(const auto& /*kind*/, const Settings& /*modifiers*/, Direction /*order*/) {}

    static std::optional<std::int64_t> step(State& state, const Arrival& row) {
        if (SkipsNullKeys && !row.has_all_keys) return std::nullopt;
        ++state.rows;
        if (std::same_as<R, RowNumber> || row.starts_group)
            state.rank = std::same_as<R, DenseRank> ? state.rank + 1 : state.rows;
        return state.rank;
    }

    static void transfer(auto& archive, State& state) { archive.counts(state.rows, state.rank); }
};

template <class Order, class T, class Operand, class... Default>
class Series<Order, OffsetKind<T>, Operand, Default...> {
public:
    using State = Ring<RetainedElement<Operand>>;

    Series(const OffsetKind<T>& kind, const Settings& modifiers, Direction /*order*/)
        : back_(kind.leads ? 0 - static_cast<std::uint64_t>(kind.n) : static_cast<std::uint64_t>(kind.n)),
          ignore_nulls_(modifiers.ignore_nulls) {
        if (kind.leads ? kind.n > 0 : kind.n < 0) {
            fail(ErrorCode::unsupported, "a stream cannot answer ", kind.name, " by ", kind.n,
                 ", which looks at a later row: use lag, and read the answer when that row arrives");
        }
    }

    MULLION_INLINE std::optional<Owned<T>> step(State& last, const Arrival& row, const auto& element,
                                                const auto&... fallback) const {
        if (back_ == 0) return online::result_from<T>(element);
        const bool full = last.size() == back_;
        std::optional<Owned<T>> result = full ? online::result_from<T>(last[0]) : or_null(fallback...);
        if (has_value(element) || !ignore_nulls_) {
            auto retained = online::retain_element<Operand>(element, row.memory);
            full ? last.shift(std::move(retained)) : last.push(std::move(retained), row.memory);
        }
        return result;
    }

    static std::uint64_t rows_held(const State& last) { return last.size(); }

    void transfer(auto& archive, State& last) const {
        last.transfer(archive, [&](const auto& element) { archive(element); });
        archive.require(last.size() <= back_);
    }

private:
    static std::optional<Owned<T>> or_null() { return std::nullopt; }
    static std::optional<Owned<T>> or_null(const auto& element) { return online::result_from<T>(element); }

    std::uint64_t back_;
    bool ignore_nulls_;
};

/// A session starts at each row whose frame of `gap` PRECEDING would not reach the row before.
template <class Order, class Gap>
class Series<Order, SessionKind<Gap>> {
    using OrderValue = typename Order::OrderValue;

public:
    struct State {
        Point last;
        std::int64_t number = 0;
    };

    Series(const SessionKind<Gap>& kind, const Settings& /*modifiers*/, Direction order)
        : edge_(kind.template bound<OrderValue>(), order) {}

    std::optional<std::int64_t> step(State& state, const Arrival& row) {
        if (row.position == 0 || state.last < edge_.at(row.key)) ++state.number;
        state.last = row.key;
        return state.number;
    }

    void transfer(auto& archive, State& state) const {
        archive.counts(state.number);
        edge_.transfer(archive, state.last);
    }

private:
    KeyEdge<OrderValue, OffsetScale<Gap, OrderValue>::ticks_per_day, false> edge_;
};

template <class Order, class Statistic, class Rate, class Operand>
class Series<Order, EwmKind<Statistic, Rate>, Operand> {
    using OrderValue = typename Order::OrderValue;

public:
    struct State {
        Ewm<Statistic> ewm{};
        Ordinal last = 0;  ///< The position or the key of the last value.
    };

    Series(const EwmKind<Statistic, Rate>& kind, const Settings& modifiers, Direction order)
        : ageing_(kind.template ageing<OrderValue>(modifiers.ignore_nulls)),
          root_(kind.root),
          min_periods_(static_cast<std::size_t>(modifiers.min_periods)),
          ruler_{order} {}

    std::optional<double> step(State& state, const Arrival& row, const auto& element) const {
        const Point now = Duration<Rate> ? row.key : Point(row.position);
        if (now.band != Point::values) return std::nullopt;
        if (has_value(element)) {
            const auto x = to_cell<typename Statistic::Cell>(value_in(element));
            if (state.ewm.counts(x))
                state.ewm.add(ageing_, x, distance(std::exchange(state.last, now.ordinal), now.ordinal));
        }
        return state.ewm.finish(min_periods_, root_);
    }

    void transfer(auto& archive, State& state) const {
        archive.counts(state.ewm.count);
        if (state.ewm.count == 0) return;
        ruler_.transfer(archive, state.last);
        archive(state.ewm.weight);
        const Statistic& s = state.ewm.statistic;
        if constexpr (std::same_as<Statistic, WeightedMean>) {
            online::transfer_all(archive, s, s.mean);
        } else {
            online::transfer_all(archive, s, s.last, s.mean, s.biased, s.freedom);
        }
    }

private:
    [[nodiscard]] double distance(Ordinal from, Ordinal to) const {
        const bool exact = ageing_.by_key.value_or(Arithmetic::exact) == Arithmetic::exact;
        return key_distance(from, to, exact, ruler_.direction.descending);
    }

    Ageing ageing_;
    bool root_;
    std::size_t min_periods_;
    Ruler<std::conditional_t<Duration<Rate>, OrderValue, void>> ruler_;
};

template <class Order, class Carried, class Step, class... Values, class... Arguments>
class Series<Order, ScanKind<Carried, Step, Values...>, Arguments...> {
public:
    using State = std::optional<Carried>;

    Series(const auto& kind, const Settings& /*modifiers*/, Direction /*order*/) : scan_(kind.scan) {}

    auto step(State& state, const Arrival& /*row*/, const auto&... elements) const {
        if (!state) state.emplace(scan_.initial);
        if ((has_value(elements) && ...)) scan_.advance(*state, to_cell<AsGiven<Values>>(value_in(elements))...);
        return online::result_from<ValueIn<Carried>>(*state);
    }

    void transfer(auto& archive, State& state) const {
        if (!state) state.emplace(scan_.initial);
        archive(*state);
    }

private:
    Scan<Carried, Step> scan_;
};

}  // namespace mullion::detail::online
