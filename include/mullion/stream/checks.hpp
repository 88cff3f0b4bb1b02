// What types show that a stream cannot answer, since it would take a row that has yet to arrive.
#pragma once

#include <mullion/call/query.hpp>
#include <mullion/functions/interpolate.hpp>
#include <mullion/functions/offset.hpp>
#include <mullion/functions/value.hpp>
#include <mullion/stream/arrival.hpp>

namespace mullion::detail::online {

// Each check holds its `static_assert`s, and is whether it passed.

template <class Site, class F>
struct FrameCheck {
    static constexpr bool passes() {
        static_assert(!Site::has_peers,
                      "a Stream cannot use the default frame, which takes in peers that have yet to arrive: add "
                      ".over(ml::running), or another frame that ends at this row");
        return !Site::has_peers;
    }
};

template <class Site, Unit U, class Start, class End>
struct FrameCheck<Site, Frame<U, Start, End>> {
    static constexpr bool passes() {
        constexpr bool backward = Start::kind <= BoundKind::current_row && End::kind <= BoundKind::current_row;
        constexpr bool fixed = !Start::from_column && !End::from_column;
        static_assert(backward,
                      "a Stream cannot use a frame that reaches forward: end it at current_row, this_row or "
                      "preceding(...), or use evaluate()");
        static_assert(fixed || !backward,
                      "a Stream cannot take a frame's offset from a column, since any row might ask for all before "
                      "it: give a constant, or use evaluate()");
        return backward && fixed;
    }
};

template <class K>
inline constexpr bool reads_n_from_column = is_instance<K, VaryingOffsetKind>;
template <class T, class N, class... Keys>
inline constexpr bool reads_n_from_column<ValueKind<T, N, Keys...>> = !std::is_void_v<N>;

/// The primary template is for what is no call.
template <class Site, class R>
struct CallCheck {
    static constexpr bool passes() { return true; }
};

template <class Site, class K, class M, class... Readers>
struct CallCheck<Site, Call<K, M, Readers...>> {
    static constexpr bool passes() {
        using F = std::conditional_t<is_frame<decltype(M::frame)>, decltype(M::frame), typename Site::Frame>;
        if constexpr (std::same_as<K, InterpolateKind>) {
            static_assert(never<K>,
                          "a Stream cannot interpolate(), which needs the next value: carry the last one by "
                          "last_value(x).ignore_nulls().over(ml::running)");
        } else if constexpr (K::counts_later_rows) {
            static_assert(
                never<K>,
                "a Stream cannot answer ntile(), percent_rank() or cume_dist(), which count rows that have "
                "yet to arrive: place x among the rows so far by percent_rank().order_by(x).over(ml::running)");
        } else if constexpr (reads_n_from_column<K>) {
            static_assert(never<K>,
                          "a Stream cannot take n from a column, since any row might ask for all before it: give a "
                          "constant, or use evaluate()");
        } else if constexpr (!(CallCheck<Site, Readers>::passes() && ...) ||
                             !CallCheck<Site, decltype(M::filter)>::passes()) {
            return false;
        } else if constexpr (reads_frame<K>) {
            return FrameCheck<Site, F>::passes();
        } else {
            return true;
        }
        return false;
    }
};

template <class Site, class C, class Target, class Fill>
struct CallCheck<Site, Into<C, Target, Fill>> {
    static constexpr bool passes() {
        static_assert(is_instance<Target, RowField>,
                      "in a Stream, .into() takes a member of the row, such as &Trade::average");
        return is_instance<Target, RowField> && CallCheck<Site, C>::passes();
    }
};

template <class Spec, class... Calls>
constexpr bool can_stream() {
    if constexpr (!QueryParts<Spec, Calls...>::check()) {
        return false;
    } else if constexpr (!SpecTraits<Spec>::ordered) {
        static_assert(never<Spec>,
                      "a Stream needs an ordered window, since without one every row waits for its whole partition: "
                      "add .order_by(...), or .order_by(ml::input_order)");
        return false;
    } else {
        return (CallCheck<Site<Spec>, Calls>::passes() && ...);
    }
}

/// How often `part` names `member`. Of a callable there is no telling.
template <class Part, class Member>
std::size_t uses_of([[maybe_unused]] const Part& part, [[maybe_unused]] const Member& member) {
    if constexpr (std::same_as<Part, RowField<Member>> && std::is_member_pointer_v<Member>) {
        return part.projection == member ? 1 : 0;
    } else if constexpr (is_instance<Part, Into>) {
        return online::uses_of(Access::inside(part).call, member) +
               online::uses_of(Access::inside(part).target, member);
    } else if constexpr (is_instance<Part, Call>) {
        return std::apply([&](const auto&... each) { return (std::size_t{0} + ... + online::uses_of(each, member)); },
                          detail::parts_of(part).arguments) +
               online::uses_of(detail::parts_of(part).modifiers.filter, member);
    } else {
        return 0;
    }
}

/// Refuses `call` if it writes a member that the query also reads or writes elsewhere, as `evaluate` does.
template <class C, class Spec, class... Calls>
void check_target([[maybe_unused]] const C& call, [[maybe_unused]] const Spec& spec,
                  [[maybe_unused]] const Calls&... all) {
    if constexpr (writes_field<C>) {
        const auto& member = Access::inside(call).target.projection;
        std::size_t uses = (online::uses_of(all, member) + ...);
        detail::for_each_column(spec, [&](const auto& key, auto /*role*/) { uses += online::uses_of(key, member); });
        if (uses > 1)
            fail(ErrorCode::invalid_argument, "the member given to .into() overlaps an input or another output");
    }
}

}  // namespace mullion::detail::online
