// Counts, and aggregates that combine states, on a stream's frame. Each costs O(1) for a row that joins or leaves.
#pragma once

#include <mullion/functions/count.hpp>
#include <mullion/functions/extreme.hpp>
#include <mullion/stream/framed.hpp>
#include <mullion/stream/loans.hpp>
#include <mullion/stream/sliding_fold.hpp>

#include <cstdint>
#include <optional>

namespace mullion::detail::online {

/// Something kept of a row in a frame, and what shows when it leaves.
template <class T, class Mark>
struct Marked {
    [[no_unique_address]] T kept;
    [[no_unique_address]] Mark mark;
};

template <class T, class Mark>
struct MarkedRing : Ring<Marked<T, Mark>> {
    [[nodiscard]] Mark oldest() const { return (*this)[0].mark; }
};

/// For the contents of an aggregate, which skips each row that has a null argument.
struct SkipsNulls {
    static bool counts(const auto&... elements) { return (has_value(elements) && ...); }
};

/// Runs the aggregate `A` of `Cells` on rows that do not last: `Inner` is the aggregate to combine by, and `lift` makes
/// a state of it that may be kept along with its loan.
template <class A, class... Cells>
struct Lifter {
    using Inner = A;
    using Lent = LoanFor<typename A::State, Cells...>;

    static A inner(const A& given) { return given; }

    static typename A::State lift(const A& aggregate, Lent& loan, Memory* memory, const auto&... elements) {
        return aggregate.lift(loan.of(to_cell<Cells>(value_in(elements)), memory)...);
    }
};

/// The extremes own their values, so a running one keeps no others.
template <class Cell, bool Greatest>
struct Lifter<Extreme<Cell, Greatest>, Cell> {
    using Inner = Extreme<Kept<Cell>, Greatest>;
    using Lent = Loan<0>;

    static Inner inner(Extreme<Cell, Greatest> /*given*/) { return {}; }
    static Kept<Cell> lift(Inner /*aggregate*/, Lent /*loan*/, Memory* memory, const auto& element) {
        return keep(value_in(element), memory);
    }
};

template <class Cell, bool Greatest>
struct Lifter<ExtremePosition<Cell, Greatest>, Cell> {
    using Inner = ExtremePosition<Kept<Cell>, Greatest>;
    using Lent = Loan<0>;

    static Inner inner(ExtremePosition<Cell, Greatest> /*given*/) { return {}; }
    static auto lift(Inner /*aggregate*/, Lent /*loan*/, Memory* memory, const auto& element) {
        return Inner::lift(keep(value_in(element), memory));
    }
};

template <class Cell, class KeyCell, bool Greatest>
struct Lifter<ExtremeBy<Cell, KeyCell, Greatest>, Cell, KeyCell> {
    using Inner = ExtremeBy<Kept<Cell>, Kept<KeyCell>, Greatest>;
    using Lent = Loan<0>;

    static Inner inner(ExtremeBy<Cell, KeyCell, Greatest> /*given*/) { return {}; }
    static auto lift(Inner /*aggregate*/, Lent /*loan*/, Memory* memory, const auto& value, const auto& key) {
        return Inner::lift({has_value(value) ? keep(value_in(value), memory) : Kept<Cell>(), has_value(value)},
                           keep(value_in(key), memory));
    }
};

/// What `aggregate` makes of the `state` of some `rows`, as a result of type `T`.
template <class T, class A>
MULLION_INLINE std::optional<Owned<T>> finish_state(const A& aggregate, const typename A::State& state,
                                                    std::uint64_t rows) {
    if constexpr (Counts<A> || requires { aggregate.finish(state, Row{}); }) {
        if (rows > max_rows)
            fail(ErrorCode::too_many_rows, "a mean or a count_if of a stream's frame is past its limit of ", max_rows,
                 " values");
    }
    return online::result_from<T>(detail::result_of(aggregate, state, static_cast<Row>(rows)));
}

template <class T, class Mark, class A, class... Cells>
class Fold : public SkipsNulls {
    using Lift = Lifter<A, Cells...>;
    using Inner = typename Lift::Inner;
    using Part = typename Inner::State;
    using Lent = typename Lift::Lent;

    /// A built-in combination of numbers is cheaper than a branch that is mispredicted.
    static constexpr std::uint32_t pairs = std::is_empty_v<A> && (HasOrdinal<Cells> && ...) ? 32 : 1;

    struct Sliding : SlidingFold<Part, Marked<Lent, Mark>, pairs> {
        [[nodiscard]] Mark oldest() const { return Sliding::SlidingFold::oldest().mark; }
    };

    struct Running {
        Part all{};
        std::uint64_t rows = 0;
        [[no_unique_address]] StandingLoans<Lent> loans;

        [[nodiscard]] std::uint64_t size() const { return rows; }
        [[nodiscard]] const Part& total(const Inner& /*aggregate*/) const { return all; }
    };

public:
    using State = std::conditional_t<Leaves<Mark>, Sliding, Running>;

    struct Item {
        [[no_unique_address]] Lent loan;
        Part part;
    };

    explicit Fold(const A& aggregate) : aggregate_(Lift::inner(aggregate)) {}

    [[nodiscard]] MULLION_INLINE Item item(const Arrival& row, const auto&... elements) const {
        Lent loan;
        Part part = Lift::lift(aggregate_, loan, row.memory, elements...);
        return {std::move(loan), std::move(part)};
    }

    MULLION_INLINE void add(State& state, Item item, [[maybe_unused]] Mark mark, Memory* memory) const {
        if constexpr (Leaves<Mark>) {
            state.push(aggregate_, std::move(item.part), {std::move(item.loan), mark}, memory);
        } else {
            state.all = state.rows++ == 0 ? std::move(item.part) : Part(aggregate_.combine(state.all, item.part));
            state.loans.add(std::move(item.loan), state.all, memory);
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
        Part all = rows > 0 ? state.total(aggregate_) : own.apart->part;
        if (own.apart != nullptr && rows > 0) [[unlikely]]
            all = aggregate_.combine(all, own.apart->part);
        return online::finish_state<T>(aggregate_, all, rows + (own.apart != nullptr ? 1 : 0));
    }

private:
    Inner aggregate_;
};

template <class A, class T, template <class> class CellFor, class... Values, class Mark, class... Readers>
class Contents<AggregateKind<A, T, CellFor, Values...>, Mark, Readers...>
    : public Fold<T, Mark, A, CellFor<Values>...> {
public:
    Contents(const auto& kind, const auto& /*modifiers*/) : Contents::Fold(kind.aggregate) {}
};

template <class T, class By, bool Greatest, class Mark, class... Readers>
class Contents<ExtremeByKind<T, By, Greatest>, Mark, Readers...>
    : public Fold<T, Mark, ExtremeBy<CellOf<T>, CellOf<By>, Greatest>, CellOf<T>, CellOf<By>> {
public:
    Contents(const auto& /*kind*/, const auto& /*modifiers*/) : Contents::Fold({}) {}

    static bool counts(const auto& /*value*/, const auto& key) { return has_value(key); }
};

/// Only marks are kept, and only where counting cannot tell when a row leaves.
template <class... Values, class Mark, class... Readers>
class Contents<CountKind<Values...>, Mark, Readers...> : public SkipsNulls {
    struct Marks : Ring<Mark> {
        [[nodiscard]] Mark oldest() const { return (*this)[0]; }
    };

    struct Counter {
        std::uint64_t rows = 0;

        [[nodiscard]] std::uint64_t size() const { return rows; }
        void push(Mark /*mark*/, Memory* /*memory*/) { ++rows; }
        void pop() { --rows; }
    };

public:
    using State = std::conditional_t<std::is_empty_v<Mark>, Counter, Marks>;
    struct Item {};

    Contents(const auto& /*kind*/, const auto& /*modifiers*/) {}

    static Item item(const auto&... /*row*/) { return {}; }
    static void add(State& state, Item /*item*/, Mark mark, Memory* memory) { state.push(mark, memory); }
    static void drop(State& state) { state.pop(); }

    static std::optional<std::int64_t> finish(const State& state, Own<Item> own, const auto&... /*row*/) {
        return static_cast<std::int64_t>(state.size()) + (own.apart != nullptr ? 1 : 0);
    }
};

}  // namespace mullion::detail::online
