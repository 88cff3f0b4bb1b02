// A window function with its arguments and modifiers. It only describes: `evaluate` and `Stream` each run it their way.
#pragma once

#include <mullion/call/into.hpp>
#include <mullion/call/kind.hpp>
#include <mullion/core/pack.hpp>
#include <mullion/window/window_spec.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

namespace mullion::detail {

struct NoFilter {};

/// The modifiers that change no type.
struct Settings {
    std::int64_t min_periods = 0;
    bool ignore_nulls = false;
    bool distinct = false;

    bool operator==(const Settings&) const = default;

    [[nodiscard]] const Settings& settings() const { return *this; }
};

/// What the modifiers have set. `Limited` is whether `min_periods` is one of them.
template <class W = NoWindow, class F = NoFrame, class Filter = NoFilter, bool Limited = false>
struct Modifiers : Settings {
    static constexpr bool limited = Limited;

    [[no_unique_address]] W window = {};
    [[no_unique_address]] F frame = {};
    [[no_unique_address]] Filter filter = {};
};

/// A small `T` by value, and a large one shared between its copies. So a call that is used twice at each of many levels
/// is no larger than the calls that it is made of.
template <class T, bool Shared = (sizeof(T) > 512)>
struct SmallOrShared {
    static constexpr bool shared = false;

    explicit SmallOrShared(T given) : value(std::move(given)) {}
    const T& operator*() const { return value; }

    T value;
};

template <class T>
struct SmallOrShared<T, true> {
    static constexpr bool shared = true;

    explicit SmallOrShared(T given) : value(static_cast<const void*>(new T(std::move(given))), &end) {}
    const T& operator*() const { return *static_cast<const T*>(value.get()); }

    static void end(const void* object) { delete static_cast<const T*>(object); }

    std::shared_ptr<const void> value;  ///< With no type, so that all calls share the code that counts its owners.
};

template <class K, class M, class... Readers>
struct CallParts {
    K kind;
    M modifiers;
    Pack<Readers...> arguments;
    [[no_unique_address]] StampUnless<std::equality_comparable<K>> stamp = {};
};

/// A call is a reader too, so that it may be another call's argument, filter or key. A misused modifier gives the call
/// back as it was, so that its `static_assert` is the only error.
template <class K, class M, class... Readers>
class Call : public Deferred<typename K::Result, !K::never_null || M::limited, true>, public formula::Operand {
    static constexpr Family family = K::family;
    using Filter = decltype(M::filter);

public:
    static constexpr bool is_col = requires { requires K::is_col; };

    /// Uses a frame in place of the window's, or a window, with its frame, in place of the default one.
    template <class Other>
    [[nodiscard]] auto over([[maybe_unused]] const Other& other) const {
        [[maybe_unused]] const M& old = parts().modifiers;
        if constexpr (family != Family::scalar && Window<Other> && !Window<decltype(M::window)>) {
            return with<M::limited>(other, old.frame, old.filter);
        } else if constexpr (reads_frame<K> && is_frame<Other>) {
            return with<M::limited>(old.window, other, old.filter);
        } else {
            constexpr bool scalar = family == Family::scalar;
            static_assert(!scalar,
                          "an operator, map() and coalesce() take no frame and no window: put .over(...) on a call "
                          "inside");
            static_assert(scalar || !Window<Other>, "this call already has a window: a call takes only one");
            static_assert(scalar || !is_frame<Other>,
                          "a ranking, offset or series function, such as rank(), lag() or ewma(), takes no frame: "
                          "remove it, or to rank x within a frame write rank().order_by(x).over(...)");
            static_assert(scalar || Window<Other> || is_frame<Other>,
                          ".over() takes a frame, such as trailing_rows(n), or a window, such as partition_by(...)");
            return *this;
        }
    }

    /// Both at once.
    template <class W, class F>
    [[nodiscard]] auto over([[maybe_unused]] const W& window, [[maybe_unused]] const F& frame) const {
        if constexpr (family == Family::scalar) {
            return over(window);
        } else if constexpr (Window<W> && is_frame<F>) {
            return over(window).over(frame);
        } else {
            static_assert(never<W>, ".over(window, frame) takes a window and then a frame");
            return *this;
        }
    }

    /// Counts only the rows where `condition`, a column of `bool`, is true.
    template <class C>
    [[nodiscard]] auto filter([[maybe_unused]] C&& condition) const {
        constexpr bool aggregates = family == Family::aggregate;
        constexpr bool first = std::same_as<Filter, NoFilter>;
        if constexpr (aggregates && first && std::same_as<ValueOf<C>, bool>) {
            const M& old = parts().modifiers;
            return with<M::limited>(old.window, old.frame, make_reader(std::forward<C>(condition)));
        } else {
            static_assert(aggregates, "only an aggregate takes .filter()");
            static_assert(first, "this call already has a .filter(): join the conditions with &&");
            static_assert(!aggregates || !first, ".filter() takes a column of bool");
            return *this;
        }
    }

    /// Counts each value of a frame once. The values are combined in ascending order.
    [[nodiscard]] auto distinct() const {
        constexpr bool takes_it = requires(const K& kind) { kind.distinct(); };
        if constexpr (takes_it && (Ordered<typename Readers::Value> && ...)) {
            M modifiers = parts().modifiers;
            modifiers.distinct = true;
            return as(parts().kind.distinct(), std::move(modifiers));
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
        const M& old = parts().modifiers;
        return with<true>(old.window, old.frame, old.filter, count);
    }

    /// Skips the rows where the argument is null, or for a ranking, a key that it ranks by.
    [[nodiscard]] auto ignore_nulls() const {
        M modifiers = parts().modifiers;
        modifiers.ignore_nulls = true;
        if constexpr (requires(const K& kind) { kind.ignore_nulls(); }) {
            return as(parts().kind.ignore_nulls(), std::move(modifiers));
        } else {
            static_assert(family == Family::offset || family == Family::value,
                          "only rankings, lag, lead, first_value, last_value, nth_value, and ewma and its kin take "
                          ".ignore_nulls(); aggregates always do");
            return as(parts().kind, std::move(modifiers));
        }
    }

    /// pandas' `adjust=False`: each mean is made from the one before and the new value.
    [[nodiscard]] auto recursive() const {
        if constexpr (requires(const K& kind) { kind.recursive(); }) {
            return as(parts().kind.recursive(), parts().modifiers);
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
                "only row_number, rank, average_rank, percent_rank, cume_dist, first_value, last_value, nth_value, "
                "collect_list and string_agg take .order_by(), once: a window's own order goes on the window");
            static_assert(!takes_it, ".order_by() needs at least one key");
            return *this;
        }
    }

    /// Writes the results to `out`, a writable column or in a `Query` a member pointer, in place of returning them. If
    /// they may be null, its elements must be `optional`. It comes last.
    template <class Out>
    [[nodiscard]] auto into(Out&& out) const {
        return detail::make_into(*this, parts().kind.name, std::forward<Out>(out), NoFill());
    }

    /// The same, with `fill` written for a null.
    template <class Out, class Fill>
    [[nodiscard]] auto into(Out&& out, const Fill& fill) const {
        return detail::make_into(*this, parts().kind.name, std::forward<Out>(out), fill);
    }

private:
    friend Access;

    using Parts = CallParts<K, M, Readers...>;

    explicit Call(Parts given) : inside_(std::move(given)) {}

    [[nodiscard]] const Parts& parts() const { return *inside_; }

    template <class NewKind>
    [[nodiscard]] auto as(NewKind kind, M modifiers) const {
        return Access::make<Call<NewKind, M, Readers...>>(
            CallParts<NewKind, M, Readers...>{std::move(kind), std::move(modifiers), parts().arguments});
    }

    template <bool Limited, class W, class F, class NewFilter>
    [[nodiscard]] auto with(const W& window, const F& frame, NewFilter condition,
                            std::optional<std::int64_t> min_periods = {}) const {
        using Made = Modifiers<W, F, NewFilter, Limited>;
        Made modifiers{parts().modifiers.settings(), window, frame, std::move(condition)};
        modifiers.min_periods = min_periods.value_or(modifiers.min_periods);
        return Access::make<Call<K, Made, Readers...>>(
            CallParts<K, Made, Readers...>{parts().kind, std::move(modifiers), parts().arguments, parts().stamp});
    }

    template <class... Keys>
    [[nodiscard]] auto ordered_by(const OrderKey<Keys>&... keys) const {
        auto kind = parts().kind.template order_by<typename Keys::Value...>(
            std::array<Direction, sizeof...(Keys)>{Access::inside(keys).direction...});
        return Access::make<Call<decltype(kind), M, Readers..., Keys...>>(
            CallParts<decltype(kind), M, Readers..., Keys...>{
                std::move(kind), parts().modifiers, parts().arguments.give([&](const Readers&... readers) {
                    return Pack<Readers..., Keys...>{{readers}..., {Access::inside(keys).reader}...};
                })});
    }

    SmallOrShared<Parts> inside_;
};

template <class K, class M, class... Readers>
const CallParts<K, M, Readers...>& parts_of(const Call<K, M, Readers...>& call) {
    return *Access::inside(call);
}

template <class K, class... Columns>
auto make_call(K kind, Columns&&... columns) {
    return Access::make<Call<K, Modifiers<>, ReaderOf<Columns>...>>(CallParts<K, Modifiers<>, ReaderOf<Columns>...>{
        std::move(kind), Modifiers<>(), {{make_reader(std::forward<Columns>(columns))}...}});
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

inline std::size_t checked_min_periods(std::int64_t count, std::string_view name) {
    if (count < 0) fail(ErrorCode::invalid_argument, "min_periods of ", name, " is ", count, ", but must be 0 or more");
    return static_cast<std::size_t>(count);
}

template <class K = RefusedKind>
auto refused_call() {
    return detail::make_call(K());
}

}  // namespace mullion::detail
