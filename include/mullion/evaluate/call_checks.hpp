// The compile-time rules for which calls suit which windows, and the walk over a call's columns.
#pragma once

#include <mullion/call/call.hpp>

#include <string_view>
#include <tuple>

namespace mullion::detail {

template <class T>
concept CallLike = is_instance<T, Call> || is_instance<T, Into>;

/// One instance for each window, however many calls need it, so that the error comes once.
template <class OrderKeys>
constexpr void require_order() {
    static_assert(std::tuple_size_v<OrderKeys> > 0,
                  "a ranking, offset or series function, such as rank() or lag(), needs an ordered window: add "
                  ".order_by(...), or .order_by(ml::input_order)");
}

/// Of a call and the calls inside it. The primary template is for any other reader, and for `NoFilter`.
template <class R>
struct CallTraits {
    static constexpr bool names_column =
        !std::same_as<R, InputOrder> && !std::same_as<R, NoFilter> && !is_instance<R, ConstantReader>;
    static constexpr bool inherits_frame = false;
    static constexpr bool refused = false;

    template <class OrderKeys>
    static constexpr void check() {}

    static void for_each_column([[maybe_unused]] const R& reader, [[maybe_unused]] auto& visit,
                                [[maybe_unused]] std::string_view role, [[maybe_unused]] std::string_view name) {
        if constexpr (names_column) visit(reader, role, name);
    }
};

template <class K, class M, class... Readers>
struct CallTraits<Call<K, M, Readers...>> {
    using Filter = CallTraits<decltype(M::filter)>;

    static constexpr bool names_column =
        (CallTraits<Readers>::names_column || ...) || Filter::names_column || has_offset_column<decltype(M::frame)>;
    static constexpr bool inherits_frame = (reads_frame<K> && !is_frame<decltype(M::frame)>) ||
                                           (CallTraits<Readers>::inherits_frame || ...) || Filter::inherits_frame;
    static constexpr bool refused = std::same_as<K, RefusedKind> || (CallTraits<Readers>::refused || ...);

    template <class OrderKeys>
    static constexpr void check() {
        if constexpr (!reads_frame<K> && K::family != Family::scalar && std::tuple_size_v<OrderKeys> == 0) {
            detail::require_order<OrderKeys>();
        } else {
            K::template check_order<OrderKeys>();
        }
        detail::check_frame<OrderKeys, decltype(M::frame)>();
        (CallTraits<Readers>::template check<OrderKeys>(), ...);
        Filter::template check<OrderKeys>();
    }

    /// Calls `visit(reader, role, name)` for each column that the call reads, at any depth.
    static void for_each_column(const Call<K, M, Readers...>& call, auto& visit, std::string_view /*role*/ = {},
                                std::string_view /*name*/ = {}) {
        const auto& inside = Access::inside(call);
        const std::string_view name = inside.kind.name;
        std::apply(
            [&](const Readers&... readers) {
                (CallTraits<Readers>::for_each_column(readers, visit, "argument of ", name), ...);
            },
            inside.arguments);
        Filter::for_each_column(inside.modifiers.filter, visit, "filter of ", name);
        if constexpr (has_offset_column<decltype(M::frame)>) {
            detail::for_each_offset_column(inside.modifiers.frame,
                                           [&](const auto& reader) { visit(reader, "frame offset of ", name); });
        }
    }
};

template <class C, class Target, class Fill>
struct CallTraits<Into<C, Target, Fill>> : CallTraits<C> {
    static constexpr bool names_column = true;
    static constexpr bool refused = CallTraits<C>::refused || is_instance<Target, ConstantReader>;

    static void for_each_column(const Into<C, Target, Fill>& into, auto& visit) {
        CallTraits<C>::for_each_column(Access::inside(into).call, visit);
    }
};

/// Holds the `static_assert`s for running `Calls` on the window `Spec`. False if they are not fit to be run.
template <class Spec, class... Calls>
constexpr bool check_calls() {
    constexpr bool all_calls = sizeof...(Calls) > 0 && (CallLike<Calls> && ...);
    static_assert(all_calls,
                  "evaluate() and Query take a window and then window functions, such as ml::rank() or ml::sum(x); "
                  "to give rows, write evaluate(ml::Query{window, functions...}, rows)");
    using OrderKeys = typename SpecTraits<Spec>::OrderKeys;
    detail::check_frame<OrderKeys, typename SpecTraits<Spec>::FrameType>();
    if constexpr (all_calls) (CallTraits<Calls>::template check<OrderKeys>(), ...);
    return all_calls && !(CallTraits<Calls>::refused || ...);
}

}  // namespace mullion::detail
