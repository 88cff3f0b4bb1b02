// A window function with its arguments and modifiers, as `evaluate` takes it.
#pragma once

#include <mullion/evaluate/erased_frame.hpp>
#include <mullion/sweep/function.hpp>
#include <mullion/window/window_spec.hpp>

#include <cstdint>
#include <string_view>
#include <tuple>

namespace mullion::detail {

enum class Family { ranking, offset, value, aggregate, series };

/// The defaults for a kind of call. A kind also has:
///
///     family, name
///     Result                           the element type of its column
///     make<Key>(settings, sources...)     its `Function`, in a window whose `SoleKey` is `Key`
///     distinct()                       if it takes that modifier, the kind that results
struct Kind {
    static constexpr bool never_null = false;

    template <class Value>
    using Cell = CellOf<Value>;

    /// Holds the `static_assert`s of a kind that needs more than an order.
    template <class OrderKeys>
    static constexpr void check_order() {}
};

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

template <class K, class M, class... Readers>
class Call {
    static constexpr Family family = K::family;
    using F = decltype(M::frame);
    using Filter = decltype(M::filter);

public:
    /// Uses `frame` in place of the window's.
    template <class Other>
    [[nodiscard]] auto over(Other frame) const {
        static_assert(
            family == Family::value || family == Family::aggregate,
            "a ranking, offset or series function, such as rank() or lag(), takes no frame: remove .over(...)");
        static_assert(is_frame<Other>,
                      ".over() takes a frame: rows_between(...), range_between(...) or groups_between(...)");
        return with<M::limited>(inside_.kind, std::move(frame), inside_.modifiers.filter);
    }

    /// Counts only the rows where `condition`, a column of `bool`, is true.
    template <class C>
    [[nodiscard]] auto filter(C&& condition) const {
        static_assert(family == Family::aggregate, "only an aggregate takes .filter()");
        static_assert(std::same_as<ValueOf<C>, bool>, ".filter() takes a column of bool");
        static_assert(std::same_as<Filter, NoFilter>,
                      "this call already has a .filter(): join the conditions with ml::map");
        return with<M::limited>(inside_.kind, inside_.modifiers.frame, make_reader(std::forward<C>(condition)));
    }

    /// Counts each value of a frame once. The values are combined in ascending order.
    [[nodiscard]] auto distinct() const {
        if constexpr (requires { inside_.kind.distinct(); }) {
            static_assert((Ordered<typename Readers::Value> && ...),
                          ".distinct() needs an ordered type: give it an operator<=>");
            auto call = with<M::limited>(inside_.kind.distinct(), inside_.modifiers.frame, inside_.modifiers.filter);
            Access::inside(call).modifiers.distinct = true;
            return call;
        } else {
            static_assert(never<K>, "only an aggregate of one column takes .distinct()");
        }
    }

    /// Gives null where the frame has fewer than `count` values that are not null.
    [[nodiscard]] auto min_periods(std::int64_t count) const {
        static_assert(family == Family::aggregate, "only an aggregate takes .min_periods()");
        auto call = with<true>(inside_.kind, inside_.modifiers.frame, inside_.modifiers.filter);
        Access::inside(call).modifiers.min_periods = count;
        return call;
    }

    /// Skips the rows where the argument is null.
    [[nodiscard]] Call ignore_nulls() const {
        static_assert(
            family == Family::offset || family == Family::value,
            "only lag, lead, first_value, last_value and nth_value take .ignore_nulls(); aggregates always do");
        Call call = *this;
        call.inside_.modifiers.ignore_nulls = true;
        return call;
    }

private:
    friend Access;

    Call(K kind, M modifiers, std::tuple<Readers...> arguments)
        : inside_{std::move(kind), std::move(modifiers), std::move(arguments)} {}

    template <bool Limited, class NewKind, class NewFrame, class NewFilter>
    [[nodiscard]] auto with(NewKind kind, NewFrame frame, NewFilter condition) const {
        const M& old = inside_.modifiers;
        Modifiers<NewFrame, NewFilter, Limited> modifiers{std::move(frame), std::move(condition), old.min_periods,
                                                          old.ignore_nulls, old.distinct};
        return Access::make<Call<NewKind, decltype(modifiers), Readers...>>(std::move(kind), std::move(modifiers),
                                                                            inside_.arguments);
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

}  // namespace mullion::detail
