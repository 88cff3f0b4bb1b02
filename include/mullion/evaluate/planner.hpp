// Builds the plan of typed calls: it is what a `Walk` shows them to. Their types stop here.
#pragma once

#include <mullion/algorithms/scalar_function.hpp>
#include <mullion/call/walk.hpp>
#include <mullion/evaluate/draft.hpp>
#include <mullion/keys/source_key.hpp>
#include <mullion/sweep/erased_frame.hpp>
#include <mullion/sweep/result_source.hpp>

#include <array>
#include <tuple>
#include <type_traits>

namespace mullion::detail {

/// The handle of a column that has a container.
template <class R>
struct ColumnTerm {
    using Value = typename R::Value;

    TypedNode* node;
    const R* reader;
};

template <class Cell>
Cell cell_in(const FunctionOf<Cell>& function);

/// The handle of a call whose function is a `Made`, and whose results are of type `T`.
template <class T, class Made>
struct CallTerm {
    using Value = T;
    using Cell = decltype(detail::cell_in(std::declval<Made>()));

    TypedNode* node;
    Made* function;
};

template <class Cell>
using ValueOfCell = std::remove_cvref_t<decltype(from_cell(std::declval<Cell>()))>;

/// A source, and the node that it reads.
template <class Cell>
struct Wire {
    TypedNode* node;
    const Source<Cell>* source;
};

template <class Cell>
inline constexpr bool points_nowhere = std::is_arithmetic_v<Cell> || std::is_enum_v<Cell> || Time<Cell>;
template <class T>
inline constexpr bool points_nowhere<Outcome<T>> = points_nowhere<T>;

/// Adds the node of the function that `make()` gives.
template <class T, class Make>
auto add_call(Draft& draft, std::string_view name, TypedWindow* window, std::initializer_list<plan::Operand> operands,
              Make make) {
    auto& function = draft.arena.keep(make);
    using Term = CallTerm<T, std::remove_reference_t<decltype(function)>>;
    TypedNode& node = draft.add_call(name, function, window, operands);
    node.lends = !points_nowhere<typename Term::Cell>;
    node.borrows = node.lends && !std::same_as<typename Term::Cell, std::optional<std::string>>;
    return Term{&node, &function};
}

template <class Cell, class R>
Wire<Cell> wire(Draft& draft, ColumnTerm<R> column) {
    return draft.once<Wire<Cell>>(column.node, [&] {
        return Wire<Cell>{column.node,
                          &draft.arena.make<ReaderSource<R, Cell>>(*column.reader, draft.context.scratch())};
    });
}

/// A call's results as they are.
template <class Cell>
Wire<ReadCell<Cell>> own_wire(Draft& draft, TypedNode* node, FunctionOf<Cell>& function) {
    return draft.once<Wire<ReadCell<Cell>>>(
        node, [&] { return Wire<ReadCell<Cell>>{node, &draft.arena.make<ResultSource<Cell>>(function.output)}; });
}

/// An operand of a scalar call, whose cells are shown to it as values of type `Value`.
template <class Value, class Cell>
struct ScalarWire : Wire<Cell> {};

template <class Rule, class R, class Value = typename Rule::template Seen<typename R::Value>>
ScalarWire<Value, AsGiven<Value>> shown_to(Draft& draft, ColumnTerm<R> column) {
    return {detail::wire<AsGiven<Value>>(draft, column)};
}

template <class Rule, class T, class Made, class Cell = ReadCell<typename CallTerm<T, Made>::Cell>>
ScalarWire<typename Rule::template Seen<T>, Cell> shown_to(Draft& draft, CallTerm<T, Made> call) {
    return {detail::own_wire(draft, call.node, *call.function)};
}

template <class Rule, class... Values, class... Cells>
auto add_scalar(Draft& draft, Rule rule, ScalarWire<Values, Cells>... operands) {
    return detail::add_call<typename Rule::Result>(draft, rule.name, nullptr, {{operands.node}...}, [&] {
        return ScalarFunction<Rule, Shown<Values, Cells>...>(rule, {*operands.source}...);
    });
}

/// A call's results as `F` turns them into a `T`.
template <class F, class T, class From, class Made>
auto recast(Draft& draft, CallTerm<From, Made> call) {
    static constexpr NullForNull<F, T> op{};
    using Cell = ReadCell<typename CallTerm<From, Made>::Cell>;
    const ScalarWire<ValueOfCell<Cell>, Cell> own{detail::own_wire(draft, call.node, *call.function)};
    const auto made = detail::add_scalar(draft, ScalarRule<NullForNull<F, T>, T, false>{"", &op}, own);
    return detail::own_wire(draft, made.node, *made.function);
}

template <class T>
struct CastTo {
    T operator()(const auto& value) const { return static_cast<T>(value); }
};

/// A call's results as cells of another form, if need be: a `double` for an integer, say.
template <class Cell, class T, class Made>
Wire<Cell> wire(Draft& draft, CallTerm<T, Made> call) {
    if constexpr (std::same_as<Cell, ReadCell<typename CallTerm<T, Made>::Cell>>) {
        return detail::own_wire(draft, call.node, *call.function);
    } else {
        using Value = ValueOfCell<Cell>;
        return draft.once<Wire<Cell>>(call.node, [&] { return detail::recast<CastTo<Value>, Value>(draft, call); });
    }
}

/// A filter, as what is present exactly where it is true.
struct Condition {
    TypedNode* node = nullptr;
    const Presence* rows = nullptr;
};

inline Condition condition_of(Draft& /*draft*/, NoFilter /*filter*/) { return {}; }

template <class R>
Condition condition_of(Draft& draft, ColumnTerm<R> column) {
    return draft.once<Condition>(column.node, [&] {
        const Source<bool>& flags = *detail::wire<bool>(draft, column).source;
        return Condition{column.node, &draft.arena.make<IsTrue>(flags)};
    });
}

struct OnlyTrue {
    std::optional<bool> operator()(bool flag) const { return flag ? std::optional(true) : std::nullopt; }
};

template <class Made>
Condition condition_of(Draft& draft, CallTerm<bool, Made> call) {
    return draft.once<Condition>(call.node, [&] {
        const Wire<bool> flags = detail::recast<OnlyTrue, bool>(draft, call);
        return Condition{flags.node, flags.source};
    });
}

template <class OrderValue, class K, class... Cells>
auto add_window_call(Draft& draft, const K& kind, const CallSettings& settings, TypedWindow* window, TypedNode* filter,
                     Wire<Cells>... arguments) {
    [[maybe_unused]] bool first = true;
    const auto term = detail::add_call<typename K::Result>(
        draft, kind.name, window, {{arguments.node, std::exchange(first, false) && K::reads_first_by_row}..., {filter}},
        [&] { return kind.template make<OrderValue>(settings, *arguments.source...); });
    if constexpr (requires { K::uses_peers; }) term.node->ignores_ties = K::uses_peers;
    return term;
}

/// `Range` is the type of a query's rows, or void. If `Writes`, the draft is told where each column lies.
template <class Range, bool Writes = false>
class Planner {
public:
    Draft& draft;
    Range* rows;

    /// `reader`, and if it is a field, on these rows.
    template <class R>
    const auto& bound(const R& reader) {
        if constexpr (is_instance<R, RowField>) {
            return draft.arena.make<RangeReader<Range*, decltype(R::projection)>>(rows, reader.projection);
        } else {
            return reader;  // NOLINT(bugprone-return-const-ref-from-parameter): the query outlives the plan.
        }
    }

    template <class R>
    auto column(const R& described, Role role) {
        const auto& reader = bound(described);
        const std::string_view name = std::same_as<R, InputOrder>      ? "input_order"
                                      : is_instance<R, ConstantReader> ? "constant"
                                                                       : "";
        TypedNode& node = draft.add_column(name, reader.size(), role);
        if constexpr (Writes) draft.add_input(detail::placement_of(reader), detail::scope_of(reader), role);
        return ColumnTerm<std::remove_cvref_t<decltype(reader)>>{&node, &reader};
    }

    template <class OrderKeys, class... Partition, class... Order>
    TypedWindow* window(std::tuple<Partition...> partition, std::tuple<Order...> order,
                        const std::array<Direction, sizeof...(Order)>& directions) {
        TypedWindow& made = draft.add_window(sizeof...(Partition), sizeof...(Order));
        add_keys<false>(made, partition, nullptr, std::index_sequence_for<Partition...>());
        add_keys<true>(made, order, directions.data(), std::index_sequence_for<Order...>());
        return &made;
    }

    template <class W>
    void meet(const W& named, [[maybe_unused]] TypedWindow* made) {
        if constexpr (is_instance<W, Partitioner>) {
            made->given = Access::inside(named).layout.get();
            draft.rows.add(made->given->size, "the Partitioner");
        }
        detail::for_each_offset_column(Access::inside(detail::spec_of(named)).frame,
                                       [&](const auto& reader) { column(reader, {"a frame offset"}); });
    }

    template <class Rule>
    auto scalar(Rule rule, auto... operands) {
        return detail::add_scalar(draft, rule, detail::shown_to<Rule>(draft, operands)...);
    }

    /// Nothing of the window's type but its `SoleKey` reaches a function, so windows share the code.
    template <class Spec, class K, class F, class... Arguments>
    auto call(const K& kind, const Settings& modifiers, const F& frame, TypedWindow* over, auto filter,
              Arguments... arguments) {
        using OrderValue = typename SoleKey<typename SpecTraits<Spec>::OrderKeys>::Type;
        const Condition condition = detail::condition_of(draft, filter);
        CallSettings settings{detail::frame_rule<OrderValue>(frame), condition.rows,
                              checked_min_periods(modifiers.min_periods, kind.name), modifiers.ignore_nulls,
                              modifiers.distinct};
        if constexpr (is_frame<F>) {
            settings.frame.start.offsets = offsets<OrderValue>(frame, Access::inside(frame).start, kind.name);
            settings.frame.end.offsets = offsets<OrderValue>(frame, Access::inside(frame).end, kind.name);
        }
        return detail::add_window_call<OrderValue>(
            draft, kind, settings, over, condition.node,
            detail::wire<typename K::template Cell<typename Arguments::Value>>(draft, arguments)...);
    }

private:
    template <bool Orders, class Keys, std::size_t... Index>
    void add_keys([[maybe_unused]] TypedWindow& made, [[maybe_unused]] const Keys& terms,
                  [[maybe_unused]] const Direction* directions, std::index_sequence<Index...> /*indices*/) {
        (add_key<Orders>(made, std::get<Index>(terms), Orders ? directions[Index] : Direction()), ...);
    }

    template <bool Orders, class Term>
    void add_key(TypedWindow& made, Term term, Direction direction) {
        using Cell = CellOf<typename Term::Value>;
        const Wire<Cell> values = detail::wire<Cell>(draft, term);
        using Made = SourceKey<Cell, Orders || !std::same_as<Cell, std::string_view>>;
        made.add(*values.node, draft.arena.make<Made>(*values.source, direction));
    }

    template <class OrderValue, Unit U, class Start, class End, class B>
    const Offsets* offsets(const Frame<U, Start, End>& /*frame*/, [[maybe_unused]] const B& edge,
                           [[maybe_unused]] std::string_view name) {
        if constexpr (B::from_column) {
            using Offset = typename B::Offset;
            using Worth =
                typename OffsetScale<Offset, std::conditional_t<U == Unit::range, OrderValue, void>, B::zoned>::Ratio;
            const Wire<Offset> counts = detail::wire<Offset>(draft, column(edge.reader, {"frame offset of ", name}));
            return &draft.arena.make<ColumnOffsets<Offset>>(*counts.source, std::uint64_t{Worth::num},
                                                            std::uint64_t{Worth::den});
        } else {
            return nullptr;
        }
    }
};

}  // namespace mullion::detail
