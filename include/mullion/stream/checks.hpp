// What types show that a stream cannot answer, or cannot save. Written out, such a query does not compile. Inside an
// `AnyCall`, which `evaluate` may be given too, the same words are an error from the stream's constructor.
#pragma once

#include <mullion/call/query.hpp>
#include <mullion/functions/count.hpp>
#include <mullion/functions/interpolate.hpp>
#include <mullion/functions/offset.hpp>
#include <mullion/functions/scan.hpp>
#include <mullion/functions/sum.hpp>
#include <mullion/functions/value.hpp>
#include <mullion/stream/arrival.hpp>
#include <mullion/stream/checkpoint/aggregates.hpp>
#include <mullion/stream/checkpoint/spelling.hpp>

#include <span>
#include <string_view>

namespace mullion::detail::online {

/// The type of the caller's that a kind of call carries from row to row, or void.
template <class K>
struct OwnStateOf : std::type_identity<void> {};
template <class A, class T, template <class> class CellFor, class... Values>
struct OwnStateOf<AggregateKind<Adapted<A>, T, CellFor, Values...>>
    : std::conditional<is_wide_sum<Adapted<A>>, T, typename A::State> {};
template <class A, class Cell, class T>
struct OwnStateOf<TallyKind<DistinctAggregate<Adapted<A>, Cell>, T>>
    : std::conditional<is_wide_sum<Adapted<A>>, T, typename A::State> {};
template <class State, class Step, class... Values>
struct OwnStateOf<ScanKind<State, Step, Values...>> : std::type_identity<State> {};

template <class K>
using OwnState = typename OwnStateOf<K>::type;

/// The address of an instance of it, or `nullptr` if the call holds none.
template <class K>
auto sample_of([[maybe_unused]] const K& kind) {
    if constexpr (is_instance<K, ScanKind>) {
        return std::addressof(kind.scan.initial);
    } else {
        return nullptr;
    }
}

/// Whether a kind of call holds the values of its arguments.
template <class K>
inline constexpr bool retains_arguments =
    !is_instance<K, CountKind> && (std::is_void_v<OwnState<K>> || is_instance<K, TallyKind>);

template <class T>
struct IsView : std::bool_constant<Text<T> && !String<T>> {};
template <class T, std::size_t Size>
struct IsView<std::span<T, Size>> : std::true_type {};
template <class T>
struct IsView<std::reference_wrapper<T>> : std::true_type {};

template <class T>
struct IsViewOrPointer : std::bool_constant<IsView<T>::value || std::is_pointer_v<T>> {};

template <class T>
struct IsText : std::bool_constant<Text<T>> {};

template <class... Values>
// NOLINTNEXTLINE(misc-redundant-expression): two may have one type.
inline constexpr bool has_text = (holds_any<IsText, Values> || ...);

/// Text alone is retained as a copy.
template <class... Values>
inline constexpr bool would_dangle = ((!Text<Values> && holds_any<IsView, Values>) || ...);

template <class K>
inline constexpr bool reads_n_from_column = is_instance<K, VaryingOffsetKind>;
template <class T, class N, class... Keys>
inline constexpr bool reads_n_from_column<ValueKind<T, N, Keys...>> = !std::is_void_v<N>;

template <class K>
inline constexpr bool counts_later_peers = false;
template <bool SkipsNulls>
inline constexpr bool counts_later_peers<RankingKind<AverageRank, SkipsNulls>> = true;

// Each `refusal` is why a part of a query cannot be streamed, or is empty. If `Asserts`, it does not compile instead.
// One that several calls may share is a template of only what it needs, so that its error comes once.

#define MULLION_REFUSE_IF(condition, message)              \
    if constexpr (condition) {                             \
        static_assert(!(Asserts && (condition)), message); \
        return message;                                    \
    } else

template <bool Asserts, class... Keys, class... Order>
constexpr std::string_view window_refusal(std::tuple<OrderKey<Keys>...>* /*keys*/,
                                          std::tuple<OrderKey<Order>...>* /*order*/) {
    // clang-format off
    MULLION_REFUSE_IF(sizeof...(Order) == 0,
        "a Stream needs an ordered window, since without one every row waits for its whole partition: add "
        ".order_by(...), or .order_by(ml::input_order)")
    MULLION_REFUSE_IF((SummaryOf<Keys..., Order...>::has_window_call),
        "in a Stream no key may hold a window function: write its result to the row by .into() in one stream, and use "
        "that member as the key in the next")
    MULLION_REFUSE_IF((would_dangle<typename Keys::Value..., typename Order::Value...>),
        "a Stream cannot hold a key with a view inside, which would outlive its row: use owning types, such as std::string")
    return {};
    // clang-format on
}

template <bool Asserts, class Order>
constexpr std::string_view frame_refusal(NoFrame* /*frame*/) {
    // clang-format off
    MULLION_REFUSE_IF(Order::has_peers,
        "a Stream cannot use the default frame, which takes in peers that have yet to arrive: add .over(ml::running), "
        "or another frame that ends at this row")
    return {};
    // clang-format on
}

template <bool Asserts, class Order, Unit U, class Start, class End>
constexpr std::string_view frame_refusal(Frame<U, Start, End>* /*frame*/) {
    // clang-format off
    MULLION_REFUSE_IF(Start::kind > BoundKind::current_row || End::kind > BoundKind::current_row,
        "a Stream cannot use a frame that reaches forward: end it at current_row, this_row or preceding(...), or use "
        "evaluate()")
    MULLION_REFUSE_IF(Start::from_column || End::from_column,
        "a Stream cannot take a frame's offset from a column, since any row might ask for all before it: give a "
        "constant, or use evaluate()")
    return {};
    // clang-format on
}

template <bool Asserts, class K, class... Values>
constexpr std::string_view kind_refusal() {
    constexpr bool has_state = !std::is_void_v<OwnState<K>>;
    using State = std::conditional_t<has_state, OwnState<K>, int>;
    // clang-format off
    MULLION_REFUSE_IF((std::same_as<K, InterpolateKind>),
        "a Stream cannot interpolate(), which needs the next value: carry the last one by "
        "last_value(x).ignore_nulls().over(ml::running)")
    MULLION_REFUSE_IF(K::counts_later_rows,
        "a Stream cannot answer ntile(), percent_rank() or cume_dist(), which count rows that have yet to arrive: "
        "place x among the rows so far by percent_rank().order_by(x).over(ml::running)")
    MULLION_REFUSE_IF(counts_later_peers<K>,
        "a Stream cannot answer average_rank(), which counts peers that have yet to arrive: place x among the rows so "
        "far by average_rank().order_by(x).over(ml::running)")
    MULLION_REFUSE_IF(reads_n_from_column<K>,
        "a Stream cannot take n from a column, since any row might ask for all before it: give a constant, or use "
        "evaluate()")
    MULLION_REFUSE_IF((has_text<Values...> && !HasForm<State>),
        "in a Stream, a State that is given text must hold no view of it: use std::string, and give a struct a member "
        "template <class Archive> void serialize(Archive& a) { a(every, member); }")
    MULLION_REFUSE_IF((holds_any<IsViewOrPointer, State> && !(SelfContained<Values> && ...)),
        "in a Stream, a State must hold no view of its argument, which it would outlive: copy what it needs")
    MULLION_REFUSE_IF((retains_arguments<K> && would_dangle<Values...>),
        "a Stream cannot hold a value with a view inside, which would outlive its row: use owning types, such as a "
        "field of std::string")
    return {};
    // clang-format on
}

template <bool Asserts, class Default, class Part>
constexpr std::string_view refusal(Part* /*part*/) {
    return {};
}

template <bool Asserts, class Default, class Keys, class Order, class F>
constexpr std::string_view refusal(WindowSpec<Keys, Order, F>* /*part*/) {
    return online::window_refusal<Asserts>(static_cast<Keys*>(nullptr), static_cast<Order*>(nullptr));
}

template <bool Asserts, class Default, class K, class M, class... Readers>
    requires(K::family != Family::scalar)
constexpr std::string_view refusal(Call<K, M, Readers...>* /*part*/) {
    using Spec = SpecOf<WindowOf<M, Default>>;
    if constexpr (!SpecTraits<Spec>::ordered) {
        return {};  // The window is refused.
    } else if constexpr (constexpr auto why = online::kind_refusal<Asserts, K, typename Readers::Value...>();
                         !why.empty() || !reads_frame<K>) {
        return why;
    } else {
        return online::frame_refusal<Asserts, OrderingOf<Spec>>(static_cast<FrameOf<K, M, Default>*>(nullptr));
    }
}

template <bool Asserts, class Default, class C, class Target, class Fill>
constexpr std::string_view refusal(Into<C, Target, Fill>* /*part*/) {
    // clang-format off
    MULLION_REFUSE_IF((!is_instance<Target, RowField>),
        "in a Stream, .into() takes a member of the row, such as &Trade::average")
    return {};
    // clang-format on
}

#undef MULLION_REFUSE_IF

/// The first of them.
template <bool Asserts, class Default, class... Parts>
constexpr std::string_view first_refusal(TypeSet<Parts...> /*parts*/) {
    std::string_view why;
    ((why = why.empty() ? online::refusal<Asserts, Default>(static_cast<Parts*>(nullptr)) : why), ...);
    return why;
}

/// Only a `serialize` that is compiled shows its members. So this compiles it, and runs nothing.
template <bool Saving, class T, class Sample = std::nullptr_t>
void assert_form() {
    static_cast<void>(&TypeSpeller<true, Saving>::template type<T, Sample>);
}

template <class... Readers>
void assert_values_saved() {
    (online::assert_form<true, SavedAs<typename Readers::Value>>(), ...);
}

/// Holds the `static_assert`s on the types that a part holds: all of them if `Saving`, and otherwise only a state that
/// is given text.
template <bool Saving, class Part>
void assert_held(Part* /*part*/) {}

template <bool Saving, class... Keys, class... Order, class F>
void assert_held(WindowSpec<std::tuple<OrderKey<Keys>...>, std::tuple<OrderKey<Order>...>, F>* /*part*/) {
    if constexpr (Saving) online::assert_values_saved<Keys..., Order...>();
}

template <bool Saving, class K, class M, class... Readers>
    requires(K::family != Family::scalar)
void assert_held(Call<K, M, Readers...>* /*part*/) {
    if constexpr (Saving && retains_arguments<K>) online::assert_values_saved<Readers...>();
    if constexpr (!std::is_void_v<OwnState<K>> && (Saving || has_text<typename Readers::Value...>))
        online::assert_form<Saving, OwnState<K>, decltype(online::sample_of(std::declval<const K&>()))>();
}

template <bool Saving, class... Parts>
void assert_all_held(TypeSet<Parts...> /*parts*/) {
    (online::assert_held<Saving>(static_cast<Parts*>(nullptr)), ...);
}

}  // namespace mullion::detail::online
