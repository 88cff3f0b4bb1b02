// A window function with its arguments and modifiers. It only describes: `evaluate` and `Stream` each run it their way.
#pragma once

#include <mullion/call/into.hpp>
#include <mullion/call/kind.hpp>
#include <mullion/sweep/erased_frame.hpp>
#include <mullion/sweep/function.hpp>
#include <mullion/window/window_spec.hpp>

#include <array>
#include <cstdint>
#include <string_view>
#include <tuple>

namespace mullion::detail {

struct NoFilter {};

/// What the modifiers have set. `Limited` is whether `min_periods` is one of them.
template <class F = NoFrame, class Filter = NoFilter, bool Limited = false>
struct Modifiers {
    static constexpr bool limited = Limited;

    F frame = {};
    Filter filter = {};
    std::int64_t min_periods = 0;
    bool ignore_nulls = false;
    bool distinct = false;
};

/// A call is a reader too, so that it may be another call's argument or filter. A misused modifier gives the call back
/// as it was, so that its `static_assert` is the only error.
template <class K, class M, class... Readers>
class Call : public Deferred<typename K::Result, !K::never_null || M::limited, true> {
    static constexpr Family family = K::family;
    using Filter = decltype(M::filter);

public:
    /// Uses `frame` in place of the window's.
    template <class Other>
    [[nodiscard]] auto over([[maybe_unused]] Other frame) const {
        if constexpr (reads_frame<K> && is_frame<Other>) {
            return with<M::limited>(std::move(frame), inside_.modifiers.filter);
        } else {
            static_assert(family != Family::scalar,
                          "map() and coalesce() take no frame: put .over(...) on a call inside");
            static_assert(reads_frame<K> || family == Family::scalar,
                          "a ranking, offset or series function, such as rank(), lag() or ewma(), takes no frame: "
                          "remove .over(...), or to rank x within a frame write rank().order_by(x).over(...)");
            static_assert(!reads_frame<K>,
                          ".over() takes a frame, such as trailing_rows(n) or rows_between(...): the window goes to "
                          "evaluate()");
            return *this;
        }
    }

    /// Counts only the rows where `condition`, a column of `bool`, is true.
    template <class C>
    [[nodiscard]] auto filter([[maybe_unused]] C&& condition) const {
        constexpr bool aggregates = family == Family::aggregate;
        constexpr bool first = std::same_as<Filter, NoFilter>;
        if constexpr (aggregates && first && std::same_as<ValueOf<C>, bool>) {
            return with<M::limited>(inside_.modifiers.frame, make_reader(std::forward<C>(condition)));
        } else {
            static_assert(aggregates, "only an aggregate takes .filter()");
            static_assert(first, "this call already has a .filter(): join the conditions with ml::map");
            static_assert(!aggregates || !first, ".filter() takes a column of bool");
            return *this;
        }
    }

    /// Counts each value of a frame once. The values are combined in ascending order.
    [[nodiscard]] auto distinct() const {
        constexpr bool takes_it = requires { inside_.kind.distinct(); };
        if constexpr (takes_it && (Ordered<typename Readers::Value> && ...)) {
            auto call = as(inside_.kind.distinct());
            Access::inside(call).modifiers.distinct = true;
            return call;
        } else {
            static_assert(takes_it, "only an aggregate of one column takes .distinct()");
            static_assert(!takes_it, ".distinct() needs an ordered type: give it an operator<=>");
            return *this;
        }
    }

    /// Gives null where fewer than `count` values that are not null take part.
    [[nodiscard]] auto min_periods(std::int64_t count) const {
        static_assert(
            family == Family::aggregate || K::takes_min_periods,
            "only an aggregate takes .min_periods(), or ewma() and its kin, or a ranking after .order_by(...)");
        auto call = with<true>(inside_.modifiers.frame, inside_.modifiers.filter);
        Access::inside(call).modifiers.min_periods = count;
        return call;
    }

    /// Skips the rows where the argument is null, or for a ranking, a key that it ranks by.
    [[nodiscard]] auto ignore_nulls() const {
        auto call = [this] {
            if constexpr (requires { inside_.kind.ignore_nulls(); }) {
                return as(inside_.kind.ignore_nulls());
            } else {
                static_assert(family == Family::offset || family == Family::value,
                              "only rankings, lag, lead, first_value, last_value and nth_value take .ignore_nulls(); "
                              "aggregates always do");
                return *this;
            }
        }();
        Access::inside(call).modifiers.ignore_nulls = true;
        return call;
    }

    /// pandas' `adjust=False`: each mean is made from the one before and the new value.
    [[nodiscard]] auto recursive() const {
        if constexpr (requires { inside_.kind.recursive(); }) {
            return as(inside_.kind.recursive());
        } else {
            static_assert(never<K>, "only ewma(), ewm_var() and ewm_stddev() take .recursive()");
            return *this;
        }
    }

    /// A second order, inside the frame, by `keys`: columns, `asc(...)` or `desc(...)`. Ties keep window order.
    template <class... Keys>
    [[nodiscard]] auto order_by([[maybe_unused]] Keys&&... keys) const {
        constexpr bool takes_it = requires { requires K::takes_second_order; };
        if constexpr (takes_it && sizeof...(Keys) > 0) {
            return ordered_by(detail::make_order_key(std::forward<Keys>(keys))...);
        } else {
            static_assert(
                takes_it,
                "only row_number, rank, percent_rank, cume_dist, first_value, last_value, nth_value, "
                "collect_list and string_agg take .order_by(), once: a window's own order goes on the window");
            static_assert(!takes_it, ".order_by() needs at least one key");
            return *this;
        }
    }

    /// Writes the results to `out`, a writable column or in a `Query` a member pointer, in place of returning them. If
    /// they may be null, its elements must be `optional`. It comes last.
    template <class Out>
    [[nodiscard]] auto into(Out&& out) const {
        return detail::make_into(*this, std::forward<Out>(out), NoFill());
    }

    /// The same, with `fill` written for a null.
    template <class Out, class Fill>
    [[nodiscard]] auto into(Out&& out, const Fill& fill) const {
        return detail::make_into(*this, std::forward<Out>(out), fill);
    }

private:
    friend Access;

    Call(K kind, M modifiers, std::tuple<Readers...> arguments)
        : inside_{std::move(kind), std::move(modifiers), std::move(arguments)} {}

    template <class NewKind>
    [[nodiscard]] auto as(NewKind kind) const {
        return Access::make<Call<NewKind, M, Readers...>>(std::move(kind), inside_.modifiers, inside_.arguments);
    }

    template <bool Limited, class NewFrame, class NewFilter>
    [[nodiscard]] auto with(NewFrame frame, NewFilter condition) const {
        const M& old = inside_.modifiers;
        Modifiers<NewFrame, NewFilter, Limited> modifiers{std::move(frame), std::move(condition), old.min_periods,
                                                          old.ignore_nulls, old.distinct};
        return Access::make<Call<K, decltype(modifiers), Readers...>>(inside_.kind, std::move(modifiers),
                                                                      inside_.arguments);
    }

    template <class... Keys>
    [[nodiscard]] auto ordered_by(const OrderKey<Keys>&... keys) const {
        auto kind = inside_.kind.template order_by<typename Keys::Value...>(
            std::array<Direction, sizeof...(Keys)>{Access::inside(keys).direction...});
        return Access::make<Call<decltype(kind), M, Readers..., Keys...>>(
            std::move(kind), inside_.modifiers,
            std::tuple_cat(inside_.arguments, std::tuple<Keys...>(Access::inside(keys).reader...)));
    }

    struct {
        K kind;
        M modifiers;
        std::tuple<Readers...> arguments;
    } inside_;
};

template <class K, class... Columns>
auto make_call(K kind, Columns&&... columns) {
    return Access::make<Call<K, Modifiers<>, ReaderOf<Columns>...>>(
        std::move(kind), Modifiers<>(), std::make_tuple(make_reader(std::forward<Columns>(columns))...));
}

/// The kind of call that a function gives once its `static_assert` has failed. Nothing runs it, so no errors follow.
struct RefusedKind : Kind {
    using Result = double;
    static constexpr Family family = Family::aggregate;
    static constexpr std::string_view name = "refused";

    static RefusedKind distinct() { return {}; }
    static RefusedKind ignore_nulls() { return {}; }
    static RefusedKind recursive() { return {}; }
};

template <class K = RefusedKind>
auto refused_call() {
    return detail::make_call(K());
}

}  // namespace mullion::detail
