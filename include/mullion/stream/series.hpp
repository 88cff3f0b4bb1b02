// The calls of a stream that read no frame: each keeps a few numbers, or for `lag` its last few values.
#pragma once

#include <mullion/functions/ewma.hpp>
#include <mullion/functions/map.hpp>
#include <mullion/functions/offset.hpp>
#include <mullion/functions/ranking.hpp>
#include <mullion/functions/scan.hpp>
#include <mullion/functions/session.hpp>
#include <mullion/stream/loans.hpp>
#include <mullion/stream/operand.hpp>

#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>

namespace mullion::detail::online {

template <class Site, class Op, class T, bool NeverNull, class... Readers>
class Stepper<Site, ScalarKind<Op, T, NeverNull>, Readers...> {
    using Rule = ScalarRule<Op, T, false>;

public:
    struct State {};

    Stepper(const Site& /*site*/, const auto& kind, const auto& /*modifiers*/) : op_(kind.op) {}

    MULLION_INLINE std::optional<Owned<T>> step(State& /*state*/, const Arrival& /*row*/,
                                                const auto&... elements) const {
        const auto shown = []<class R>(const auto& element, R* /*reader*/) {
            using Value = typename Rule::template Seen<typename R::Value>;
            return has_value(element) ? std::optional<Value>(value_in(element)) : std::nullopt;
        };
        return [&](const auto&... values) {
            return online::result_from<T>(Rule{"", &op_}((values ? std::addressof(*values) : nullptr)...));
        }(shown(elements, static_cast<Readers*>(nullptr))...);
    }

private:
    Op op_;
};

/// `row_number`, `rank` and `dense_rank`.
template <class Site, class R, bool SkipsNullKeys>
class Stepper<Site, RankingKind<R, SkipsNullKeys>> {
    static_assert(!std::same_as<R, AverageRank>,
                  "a Stream cannot answer average_rank(), which counts peers that have yet to arrive: place x among "
                  "the rows so far by average_rank().order_by(x).over(ml::running)");

public:
    struct State {
        std::int64_t rows = 0;
        std::int64_t place = 0;
    };

    Stepper(const Site& /*site*/, const auto& /*kind*/, const auto& /*modifiers*/) {}

    static std::optional<std::int64_t> step(State& state, const Arrival& row) {
        if (SkipsNullKeys && !row.has_all_keys) return std::nullopt;
        ++state.rows;
        if (std::same_as<R, RowNumber> || row.starts_group)
            state.place = std::same_as<R, DenseRank> ? state.place + 1 : state.rows;
        return state.place;
    }
};

template <class Site, class T, class Argument, class... Default>
class Stepper<Site, OffsetKind<T>, Argument, Default...> {
public:
    using State = Ring<KeptElement<Argument>>;

    Stepper(const Site& /*site*/, const OffsetKind<T>& kind, const auto& modifiers)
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
            if (full) last.pop();
            last.push(online::keep_element<Argument>(element, row.memory), row.memory);
        }
        return result;
    }

private:
    static std::optional<Owned<T>> or_null() { return std::nullopt; }
    static std::optional<Owned<T>> or_null(const auto& element) { return online::result_from<T>(element); }

    std::uint64_t back_;
    bool ignore_nulls_;
};

/// A session starts at each row whose frame of `gap` PRECEDING would not reach the row before.
template <class Site, class Gap>
class Stepper<Site, SessionKind<Gap>> {
    using Key = typename Site::Key;

public:
    struct State {
        Place last;
        std::int64_t number = 0;
    };

    Stepper(const Site& site, const SessionKind<Gap>& kind, const auto& /*modifiers*/)
        : edge_(kind.template bound<Key>(), site.descending) {}

    std::optional<std::int64_t> step(State& state, const Arrival& row) {
        if (row.position == 0 || state.last < edge_.at(row.key)) ++state.number;
        state.last = row.key;
        return state.number;
    }

private:
    KeyEdge<Key, OffsetScale<Gap, Key>::ticks_per_day != 0, false> edge_;
};

template <class Site, class Statistic, class Rate, class Argument>
class Stepper<Site, EwmKind<Statistic, Rate>, Argument> {
    using Key = typename Site::Key;

public:
    struct State {
        Ewm<Statistic> ewm{};
        Ordinal last = 0;  ///< The position or the key of the last value.
    };

    Stepper(const Site& site, const EwmKind<Statistic, Rate>& kind, const auto& modifiers)
        : ageing_(kind.template ageing<Key>(modifiers.ignore_nulls)),
          root_(kind.root),
          min_periods_(static_cast<std::size_t>(modifiers.min_periods)),
          flip_(site.descending ? highest_ordinal : 0) {}

    std::optional<double> step(State& state, const Arrival& row, const auto& element) const {
        const Place now = Duration<Rate> ? row.key : Place(row.position);
        if (now.band != Place::values) return std::nullopt;
        if (has_value(element)) {
            const auto x = to_cell<typename Statistic::Cell>(value_in(element));
            if (state.ewm.counts(x))
                state.ewm.add(ageing_, x, distance(std::exchange(state.last, now.ordinal), now.ordinal));
        }
        return state.ewm.finish(min_periods_, root_);
    }

private:
    [[nodiscard]] double distance(Ordinal from, Ordinal to) const {
        if (from == to || ageing_.by_key.value_or(Arithmetic::exact) == Arithmetic::exact)
            return static_cast<double>(to - from);
        return std::abs(to_double(to ^ flip_) - to_double(from ^ flip_));
    }

    Ageing ageing_;
    bool root_;
    std::size_t min_periods_;
    Ordinal flip_;
};

template <class Site, class Carried, class Step, class... Values, class... Readers>
class Stepper<Site, ScanKind<Carried, Step, Values...>, Readers...> {
    using Lent = LoanFor<Carried, AsGiven<Values>...>;

public:
    struct State {
        std::optional<Carried> carried;
        [[no_unique_address]] StandingLoans<Lent> loans;
    };

    Stepper(const Site& /*site*/, const auto& kind, const auto& /*modifiers*/) : scan_(kind.scan) {}

    auto step(State& state, const Arrival& row, const auto&... elements) const {
        if (!state.carried) state.carried.emplace(scan_.initial);
        if ((has_value(elements) && ...)) {
            Lent loan;
            scan_.advance(*state.carried, loan.of(to_cell<AsGiven<Values>>(value_in(elements)), row.memory)...);
            state.loans.add(std::move(loan), *state.carried, row.memory);
        }
        return online::result_from<ValueIn<Carried>>(*state.carried);
    }

private:
    Scan<Carried, Step> scan_;
};

}  // namespace mullion::detail::online
