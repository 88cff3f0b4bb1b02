// Takes a query apart, as types: what each call reads, and in which window and frame it runs.
#pragma once

#include <mullion/call/scalar.hpp>

#include <concepts>
#include <tuple>
#include <type_traits>
#include <vector>

namespace mullion {

template <class Row, class T>
class AnyCall;

namespace detail {

template <class T>
inline constexpr bool is_call_list = false;
template <class Row, class T>
inline constexpr bool is_call_list<std::vector<AnyCall<Row, T>>> = true;

/// What `evaluate` and `Query` take after the window.
template <class T>
concept CallLike = is_instance<T, Call> || is_instance<T, Into> || is_instance<T, AnyCall> || is_call_list<T>;

/// The window and the frame in which a call with these modifiers runs. `Default` is a window or `NoWindow`.
template <class M, class Default>
const auto& window_of([[maybe_unused]] const M& modifiers, [[maybe_unused]] const Default& otherwise) {
    if constexpr (Window<decltype(M::window)>) {
        return modifiers.window;
    } else {
        return otherwise;  // NOLINT(bugprone-return-const-ref-from-parameter): the caller's window outlives it.
    }
}

template <class K, class M, class Default>
const auto& frame_of(const M& modifiers, [[maybe_unused]] const Default& otherwise) {
    if constexpr (is_frame<decltype(M::frame)> || !reads_frame<K>) {
        return modifiers.frame;
    } else {
        return Access::inside(detail::spec_of(detail::window_of(modifiers, otherwise))).frame;
    }
}

template <class M, class Default>
using WindowOf = std::conditional_t<Window<decltype(M::window)>, decltype(M::window), Default>;

template <class K, class M, class Default>
using FrameOf = std::remove_cvref_t<decltype(detail::frame_of<K>(std::declval<M>(), std::declval<Default>()))>;

/// Types, each once.
template <class... Types>
struct TypeSet {
    template <class T>
    static constexpr bool has = (std::is_same_v<T, Types> || ...);

    template <class T>
    using With = std::conditional_t<has<T>, TypeSet, TypeSet<Types..., T>>;
};

/// What a part of a query is directly made of. The primary template is for a column, or for what holds none.
template <class Part>
struct Pieces : std::type_identity<TypeSet<>> {};

template <class K, class M, class... Readers>
struct Pieces<Call<K, M, Readers...>>
    : std::type_identity<TypeSet<decltype(M::window), decltype(M::frame), decltype(M::filter), Readers...>> {};

template <class... Partition, class... Order, class F>
struct Pieces<WindowSpec<std::tuple<OrderKey<Partition>...>, std::tuple<OrderKey<Order>...>, F>>
    : std::type_identity<TypeSet<Partition..., Order..., F>> {};

template <class Spec>
struct Pieces<Partitioner<Spec>> : std::type_identity<TypeSet<Spec>> {};

template <Unit U, class Start, class End>
struct Pieces<Frame<U, Start, End>> : std::type_identity<TypeSet<Start, End>> {};

template <BoundKind Kind, class R, bool Zoned>
struct Pieces<OffsetBound<Kind, R, Zoned>> : std::type_identity<TypeSet<R>> {};

/// A target that has a container is no part of what a query reads.
template <class C, class Target, class Fill>
struct Pieces<Into<C, Target, Fill>>
    : std::type_identity<std::conditional_t<is_instance<Target, RowField>, TypeSet<C, Target>, TypeSet<C>>> {};

template <class Row, class T>
struct Pieces<std::vector<AnyCall<Row, T>>> : std::type_identity<TypeSet<AnyCall<Row, T>>> {};

/// `Set` with `Parts` and all that they are made of, the inner first.
template <class Set, class Parts>
struct Gather : std::type_identity<Set> {};

template <class Set, class Part, bool = Set::template has<Part>>
struct GatherOne : std::type_identity<Set> {};

template <class Set, class Part>
struct GatherOne<Set, Part, false> {
    using type = typename Gather<Set, typename Pieces<Part>::type>::type::template With<Part>;
};

template <class Set, class Part>
typename GatherOne<Set, Part>::type operator|(Set set, std::type_identity<Part> part);

template <class Set, class... Parts>
struct Gather<Set, TypeSet<Parts...>> {
    using type = decltype((Set() | ... | std::type_identity<Parts>()));
};

/// The type of each call, column, window and frame in these parts of a query, at any depth.
template <class... Parts>
using AllParts = typename Gather<TypeSet<>, TypeSet<Parts...>>::type;

template <class Part>
inline constexpr bool is_window_call = false;
template <class K, class M, class... Readers>
inline constexpr bool is_window_call<Call<K, M, Readers...>> = K::family != Family::scalar;

/// Whether some row of it may have a `Fault`. Of an `AnyCall` there is no telling.
template <class R>
inline constexpr bool is_fallible = is_instance<R, AnyCall>;
template <class Op, class T, bool NeverNull, class M, class... Readers>
inline constexpr bool is_fallible<Call<ScalarKind<Op, T, NeverNull>, M, Readers...>> =
    Op::can_fail || (is_fallible<Readers> || ...);  // NOLINT(misc-redundant-expression): two may have one type.

/// The class of the rows that a part reads, or void.
template <class Part>
struct RowOf : std::type_identity<void> {};
template <class Projection>
struct RowOf<RowField<Projection>> : std::type_identity<typename RowField<Projection>::RowType> {};
template <class Row, class T>
struct RowOf<AnyCall<Row, T>> : std::type_identity<Row> {};

template <class Part>
concept HasContainer =
    Reader<Part> && !DeferredColumn<Part> && !std::same_as<Part, InputOrder> && !is_instance<Part, ConstantReader>;

template <class Set>
struct Summary;

template <class... Parts>
struct Summary<TypeSet<Parts...>> {
    static constexpr bool has_container = (HasContainer<Parts> || ...);
    static constexpr bool has_fields = !(std::is_void_v<typename RowOf<Parts>::type> && ...);
    static constexpr bool has_window_call = (is_window_call<Parts> || ...);
    static constexpr bool has_call = ((is_instance<Parts, Call> || is_instance<Parts, AnyCall>) || ...);

    /// Whether each field belongs to `Row` or to a base of it.
    template <class Row>
    static constexpr bool suits =
        ((std::is_void_v<typename RowOf<Parts>::type> || std::is_same_v<typename RowOf<Parts>::type, Row> ||
          std::derived_from<Row, typename RowOf<Parts>::type>) &&
         ...);

    template <class Row>
    struct Candidate : std::type_identity<Row> {
        template <class Other>
        std::conditional_t<suits<Row> && !std::is_void_v<Row>, Candidate, Other> operator||(Other other) const;
    };

    /// The most derived class that the fields name; void if they name none, or unrelated ones.
    using RowType = typename decltype((Candidate<typename RowOf<Parts>::type>() || ... || Candidate<void>()))::type;
};

/// What can be said of these parts of a query as a whole.
template <class... Parts>
using SummaryOf = Summary<AllParts<Parts...>>;

}  // namespace detail

}  // namespace mullion
