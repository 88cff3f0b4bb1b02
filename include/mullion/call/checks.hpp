// The compile-time rules for which calls suit which windows and rows. Each check holds its `static_assert`s, and is
// whether the rest may be compiled without further errors.
#pragma once

#include <mullion/call/parts.hpp>

#include <ranges>
#include <tuple>

namespace mullion::detail {

// A check that several calls may fail is a template of their window alone, so that its error comes once.

template <class Default>
constexpr bool require_window() {
    static_assert(never<Default>,
                  "a window function has no window: give it one by .over(window), or give a default window first to "
                  "evaluate() or Query. Inside an AnyCall, each needs its own");
    return false;
}

template <class OrderKeys>
constexpr void require_order() {
    static_assert(std::tuple_size_v<OrderKeys> > 0,
                  "a ranking, offset or series function, such as rank() or lag(), needs an ordered window: add "
                  ".order_by(...), or .order_by(ml::input_order)");
}

template <class F>
constexpr void require_no_frame() {
    static_assert(!is_frame<F>,
                  "percent_rank(), cume_dist() and ntile() ignore a window's .frame(...) and count later rows: give "
                  "them a window without one, or for a rolling percentile write percent_rank().order_by(x)");
}

template <class Default, class Part>
constexpr bool check_part(std::type_identity<Part> /*part*/) {
    if constexpr (is_instance<Part, WindowSpec>)
        detail::check_frame<typename SpecTraits<Part>::OrderKeys, typename SpecTraits<Part>::FrameType>();
    return true;
}

template <class Default, class K, class M, class... Readers>
constexpr bool check_part(std::type_identity<Call<K, M, Readers...>> /*part*/) {
    if constexpr (K::family == Family::scalar || std::same_as<K, RefusedKind>) {
        return K::family == Family::scalar;
    } else if constexpr (!Window<WindowOf<M, Default>>) {
        return detail::require_window<Default>();
    } else {
        using Traits = SpecTraits<SpecOf<WindowOf<M, Default>>>;
        if constexpr (!reads_frame<K> && !Traits::ordered) {
            detail::require_order<typename Traits::OrderKeys>();
        } else {
            K::template check_order<typename Traits::OrderKeys>();
        }
        if constexpr (K::counts_later_rows) detail::require_no_frame<typename Traits::FrameType>();
        detail::check_frame<typename Traits::OrderKeys, decltype(M::frame)>();
        return true;
    }
}

template <class Default, class C, class Target, class Fill>
constexpr bool check_part(std::type_identity<Into<C, Target, Fill>> /*part*/) {
    return !is_instance<Target, ConstantReader>;  // See `refused_into`.
}

template <class Default, class... Parts>
constexpr bool check_parts(TypeSet<Parts...> /*parts*/) {
    return (detail::check_part<Default>(std::type_identity<Parts>()) && ...);
}

/// For a window whose keys must be known before any window function runs.
template <class W>
constexpr bool check_keys() {
    static_assert(!SummaryOf<W>::has_window_call,
                  "a window function cannot be a key of the default window, a Partitioner or top_n(): give the call "
                  "that needs it a window of its own, by .over(window)");
    if constexpr (!SummaryOf<W>::has_window_call) return detail::check_parts<NoWindow>(AllParts<W>());
    return false;
}

/// `Default` is a window or `NoWindow`.
template <class Default, class... Calls>
constexpr bool check_calls() {
    if constexpr (sizeof...(Calls) == 0 || !(CallLike<Calls> && ...)) {
        static_assert(never<Default>,
                      "evaluate() and Query take a window and then window functions, such as ml::rank() or ml::sum(x); "
                      "to give rows, write evaluate(ml::Query{window, functions...}, rows)");
        return false;
    } else if constexpr (SummaryOf<Default>::has_window_call) {
        return detail::check_keys<Default>();
    } else {
        return detail::check_parts<Default>(AllParts<Default, Calls...>());
    }
}

/// For parts that are given no rows, and so must have containers.
template <class... Parts>
constexpr bool check_containers() {
    using All = SummaryOf<Parts...>;
    if constexpr (All::has_fields) {
        detail::refuse_to_read<never<Parts...>>();
        return false;
    } else {
        constexpr bool has_length = All::has_container || (is_instance<Parts, Into> || ...);
        static_assert(has_length, "this call names no column, so the number of rows is unknown");
        return has_length;
    }
}

/// For parts that will be given rows, and so must have none.
template <class... Parts>
constexpr bool check_fields() {
    using All = SummaryOf<Parts...>;
    constexpr bool related = !std::is_void_v<typename All::RowType> || !All::has_fields;
    static_assert(!All::has_container,
                  "a Query's columns have no container: name each by a member pointer, such as &Trade::price, or by "
                  "ml::field(f)");
    static_assert(related || All::has_container,
                  "a Query's fields must belong to one class and its bases, but these name unrelated classes");
    return related && !All::has_container;
}

template <class C>
inline constexpr bool writes_field = false;
template <class C, class Target, class Fill>
inline constexpr bool writes_field<Into<C, Target, Fill>> = is_instance<Target, RowField>;

/// For giving `Range` to such parts.
template <class Range, class... Parts>
constexpr bool check_rows() {
    if constexpr (!detail::check_fields<Parts...>()) {
        return false;
    } else if constexpr (!RowRange<Range>) {
        static_assert(never<Range>, "a Query's rows must be a sized random-access range, such as a vector or a span");
        return false;
    } else {
        using Reference = std::ranges::range_reference_t<Range&>;
        constexpr bool fits = SummaryOf<Parts...>::template suits<std::remove_cvref_t<Reference>>;
        constexpr bool writable =
            std::is_lvalue_reference_v<Reference> && !std::is_const_v<std::remove_reference_t<Reference>>;
        constexpr bool can_write = writable || !(writes_field<Parts> || ...);
        static_assert(fits, "these rows are not of the class that the Query's fields name, nor derived from it");
        static_assert(can_write || !fits, "this Query writes to its rows by .into(), so they cannot be const");
        return fits && can_write;
    }
}

}  // namespace mullion::detail
