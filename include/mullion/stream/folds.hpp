// Counts, and aggregates that combine states, on a stream's frame. Each costs O(1) for a row that joins or leaves.
#pragma once

#include <mullion/functions/count.hpp>
#include <mullion/functions/extreme_position.hpp>
#include <mullion/stream/checkpoint/aggregates.hpp>
#include <mullion/stream/contents.hpp>
#include <mullion/stream/sliding_fold.hpp>

#include <cstdint>
#include <optional>

namespace mullion::detail::online {

/// Runs the aggregate `A` of `Cells` on rows that do not last: `Inner` is the aggregate to combine by, and `lift` makes
/// a state of it that outlives its row.
template <class A, class... Cells>
struct Lifter {
    using Inner = A;

    static A inner(const A& given) { return given; }

    static typename A::State lift(const A& aggregate, Memory* /*memory*/, const auto&... elements) {
        return aggregate.lift(to_cell<Cells>(value_in(elements))...);
    }
};

/// The states of the extremes are cells, which may point into their rows, so a stream runs them on retained values.
template <template <class, bool> class Of, class Cell, bool Greatest>
    requires std::same_as<Of<Cell, Greatest>, Extreme<Cell, Greatest>> ||
             std::same_as<Of<Cell, Greatest>, ExtremePosition<Cell, Greatest>>
struct Lifter<Of<Cell, Greatest>, Cell> {
    using Inner = Of<Retained<Cell>, Greatest>;

    static Inner inner(Of<Cell, Greatest> /*given*/) { return {}; }
    static auto lift(Inner /*aggregate*/, Memory* memory, const auto& element) {
        return Inner::lift(retain(value_in(element), memory));
    }
};

template <class Cell, class KeyCell, bool Greatest>
struct Lifter<ExtremeBy<Cell, KeyCell, Greatest>, Cell, KeyCell> {
    using Inner = ExtremeBy<Retained<Cell>, Retained<KeyCell>, Greatest>;

    static Inner inner(ExtremeBy<Cell, KeyCell, Greatest> /*given*/) { return {}; }
    static auto lift(Inner /*aggregate*/, Memory* memory, const auto& value, const auto& key) {
        return Inner::lift({has_value(value) ? retain(value_in(value), memory) : Retained<Cell>(), has_value(value)},
                           retain(value_in(key), memory));
    }
};

/// The mean of more rows than a table may have, which a running frame can reach. `A` divides by fewer.
template <class T, class A>
MULLION_COLD T mean_of_many(typename A::State sum, std::uint64_t rows) {
    if constexpr (!TimePoint<T>) {
        return T(A::finish(sum, 1) / static_cast<double>(rows));
    } else if constexpr (!Integer<NumberIn<T>>) {
        return A::finish(sum / static_cast<double>(rows), 1);
    } else {
        Int128 whole = sum.magnitude();
        const std::uint64_t rest = whole.divide(rows);
        const auto tick = static_cast<std::uint64_t>(number_in(A::finish(Int128::of(1), 1)));
        Int128 part = Int128::product(rest, tick) + Int128::of(rows / 2);
        part.divide(rows);
        const typename T::duration finer(static_cast<NumberIn<T>>(part.low));
        return sum.is_negative() ? A::finish(-whole, 1) - finer : A::finish(whole, 1) + finer;
    }
}

/// What `aggregate` makes of the `state` of some `rows`, as a result of type `T`.
template <class T, class A>
MULLION_INLINE std::optional<Owned<T>> finish_state(const A& aggregate, const typename A::State& state,
                                                    std::uint64_t rows) {
    if constexpr (requires { aggregate.finish(state, Row{}); }) {
        return rows > max_rows ? online::mean_of_many<T, A>(state, rows)
                               : aggregate.finish(state, static_cast<Row>(rows));
    } else {
        return online::result_from<T>(aggregate.finish(state));
    }
}

template <class T, class Mark, class A, class... Cells>
class Fold : public SkipsNulls {
    using Lift = Lifter<A, Cells...>;
    using Inner = typename Lift::Inner;

public:
    using Item = typename Inner::State;

    /// A built-in combination of numbers is cheaper than a branch that is mispredicted.
    using Sliding = SlidingFold<Item, Mark, std::is_empty_v<A> && (HasOrdinal<Cells> && ...) ? 32 : 1>;

    struct Running {
        Item all{};
        std::uint64_t rows = 0;

        [[nodiscard]] std::uint64_t size() const { return rows; }
        [[nodiscard]] const Item& total(const Inner& /*aggregate*/) const { return all; }
    };

    using State = std::conditional_t<Leaves<Mark>, Sliding, Running>;

    explicit Fold(const A& aggregate) : aggregate_(Lift::inner(aggregate)) {}

    [[nodiscard]] MULLION_INLINE Item item(const Arrival& row, const auto&... elements) const {
        return Lift::lift(aggregate_, row.memory, elements...);
    }

    MULLION_INLINE void add(State& state, Item item, [[maybe_unused]] Mark mark,
                            [[maybe_unused]] Memory* memory) const {
        if constexpr (Leaves<Mark>) {
            state.push(aggregate_, std::move(item), mark, memory);
        } else {
            state.all = state.rows++ == 0 ? std::move(item) : Item(aggregate_.combine(state.all, item));
        }
    }

    MULLION_INLINE void drop(State& state) const { state.pop(aggregate_); }

    [[nodiscard]] MULLION_INLINE std::optional<Owned<T>> finish(const State& state, Own<Item> own,
                                                                const auto&... /*row*/) const {
        const std::uint64_t rows = state.size();
        if (rows == 0 && own.apart == nullptr) [[unlikely]] {
            if constexpr (Counts<A>) return T();
            return std::nullopt;
        }
        Item all = rows > 0 ? state.total(aggregate_) : *own.apart;
        if (own.apart != nullptr && rows > 0) [[unlikely]]
            all = aggregate_.combine(all, *own.apart);
        return online::finish_state<T>(aggregate_, all, rows + (own.apart != nullptr ? 1 : 0));
    }

    static void transfer_item(auto& archive, Item& item) { online::transfer_state<Inner>(archive, item); }

    void transfer(auto& archive, State& state, [[maybe_unused]] const auto& ruler) const {
        if constexpr (Leaves<Mark>) {
            state.transfer(archive, aggregate_, ruler, [&](Item& item) { transfer_item(archive, item); });
        } else {
            archive.counts(state.rows);
            if (state.rows > 0) transfer_item(archive, state.all);
        }
    }

private:
    [[no_unique_address]] Inner aggregate_;
};

template <class A, class T, template <class> class CellFor, class... Values, class Mark, class... Arguments>
class Contents<AggregateKind<A, T, CellFor, Values...>, Mark, Arguments...>
    : public Fold<T, Mark, A, CellFor<Values>...> {
public:
    Contents(const auto& kind, const Settings& /*modifiers*/) : Contents::Fold(kind.aggregate) {}
};

template <class T, class By, bool Greatest, class Mark, class... Arguments>
class Contents<ExtremeByKind<T, By, Greatest>, Mark, Arguments...>
    : public Fold<T, Mark, ExtremeBy<CellOf<T>, CellOf<By>, Greatest>, CellOf<T>, CellOf<By>> {
public:
    Contents(const auto& /*kind*/, const Settings& /*modifiers*/) : Contents::Fold({}) {}

    static bool counts(const auto& /*value*/, const auto& key) { return has_value(key); }
};

/// Only marks are held, and only where counting cannot tell when a row leaves.
template <class... Values, class Mark, class... Arguments>
class Contents<CountKind<Values...>, Mark, Arguments...> : public SkipsNulls {
public:
    struct Item {};

    struct Counter {
        std::uint64_t rows = 0;

        [[nodiscard]] std::uint64_t size() const { return rows; }
        void push(Marked<Item, Mark> /*row*/, Memory* /*memory*/) { ++rows; }
        void pop() { --rows; }
        void transfer(auto& archive, const auto&... /*of_rows*/) { archive.counts(rows); }
    };

    using State = std::conditional_t<std::is_empty_v<Mark>, Counter, MarkedRing<Item, Mark>>;

    Contents(const auto& /*kind*/, const Settings& /*modifiers*/) {}

    static Item item(const auto&... /*row*/) { return {}; }
    static void add(State& state, Item item, Mark mark, Memory* memory) { state.push({item, mark}, memory); }
    static void drop(State& state) { state.pop(); }

    static std::optional<std::int64_t> finish(const State& state, Own<Item> own, const auto&... /*row*/) {
        return static_cast<std::int64_t>(state.size()) + (own.apart != nullptr ? 1 : 0);
    }

    static void transfer_item(auto& /*archive*/, Item /*item*/) {}
    static void transfer(auto& archive, State& state, const auto& ruler) {
        state.transfer(archive, ruler, [](Item) {});
    }
};

}  // namespace mullion::detail::online
