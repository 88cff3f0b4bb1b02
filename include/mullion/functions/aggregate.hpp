// Makes a window function of an aggregate, the caller's own or a built-in one.
#pragma once

#include <mullion/algorithms/aggregate_function.hpp>
#include <mullion/call/call.hpp>
#include <mullion/functions/exact.hpp>
#include <mullion/sweep/function.hpp>

namespace mullion {

namespace detail {

// In distinct.hpp, which only a call to `.distinct()` needs.
template <class Method, class T>
struct TallyKind;
template <class A, class C>
struct DistinctAggregate;

/// `CellFor<Value>` is the form in which `A` lifts an argument, and `T` the element type of the result.
template <class A, class T, template <class> class CellFor, class... Values>
struct AggregateKind : Kind {
    using Result = T;
    static constexpr Family family = Family::aggregate;
    static constexpr bool never_null = Counts<A>;

    template <class Value>
    using Cell = CellFor<Value>;

    std::string_view name;
    A aggregate;

    bool operator==(const AggregateKind&) const = default;

    template <class OrderValue>
    [[nodiscard]] auto make(const CallSettings& settings, const Source<CellFor<Values>>&... sources) const {
        using Made = std::conditional_t<std::same_as<OrderValue, Unordered>, AggregateFunction<A, CellFor<Values>...>,
                                        FrameAggregate<A, CellFor<Values>...>>;
        return Made(settings, aggregate, sources...);
    }

    [[nodiscard]] auto distinct() const
        requires(sizeof...(Values) == 1)
    {
        using Method = DistinctAggregate<A, std::tuple_element_t<0, std::tuple<CellFor<Values>...>>>;
        return TallyKind<Method, T>{{}, name, {aggregate}};
    }
};

template <class Value>
using AsDouble = double;

template <template <class> class CellFor, class A, class... Columns>
auto aggregate_call(std::string_view name, A aggregate, Columns&&... columns) {
    using Made = AggregateKind<A, ResultType<A>, CellFor, ValueOf<Columns>...>;
    return detail::make_call(Made{{}, name, std::move(aggregate)}, std::forward<Columns>(columns)...);
}

/// The cell in which a statistic that subtracts takes the values of a column.
template <class C>
using ExactCellOf = ExactCell<ValueOf<C>>;

/// A call to an aggregate that lifts doubles, or numbers as `CellFor` has them.
template <template <class> class CellFor = AsDouble, class A, class... Columns>
auto statistic_call(std::string_view name, A aggregate, Columns&&... columns) {
    if constexpr ((std::is_arithmetic_v<ValueOf<Columns>> && ...)) {
        return detail::aggregate_call<CellFor>(name, aggregate, std::forward<Columns>(columns)...);
    } else {
        static_assert(never<A>, "a statistic needs numeric columns: convert other types with ml::map");
        return detail::refused_call();
    }
}

}  // namespace detail

/// The caller's own `Aggregate` of `columns`, with every frame and modifier of the built-in ones. Null for an empty
/// frame. It takes O(1) calls a row, or O(log n) when a frame's offsets come from a column.
template <class A, class... Columns>
[[nodiscard]] auto aggregate(A own, Columns&&... columns) {
    if constexpr (Aggregate<A, detail::ValueOf<Columns>...>) {
        return detail::aggregate_call<detail::AsGiven>("aggregate", detail::Adapted<A>{std::move(own)},
                                                       std::forward<Columns>(columns)...);
    } else {
        static_assert(detail::never<A>,
                      "an aggregate needs a copyable State, and const lift(values...), combine(earlier, later) and "
                      "finish(state)");
        return detail::refused_call();
    }
}

}  // namespace mullion
