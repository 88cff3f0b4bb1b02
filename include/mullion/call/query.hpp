// Calls and their default window as one value, for any rows of one type.
#pragma once

#include <mullion/call/checks.hpp>
#include <mullion/core/pack.hpp>

#include <utility>

namespace mullion {

namespace detail {

/// What a `Query` holds. `Default` is a window or `NoWindow`.
template <class Default, class... Calls>
struct QueryParts {
    using All = SummaryOf<Default, Calls...>;
    using Indices = std::index_sequence_for<Calls...>;

    /// Holds the `static_assert`s, and is whether the query is fit to be given rows.
    static constexpr bool check() {
        if constexpr (detail::check_calls<Default, Calls...>()) return detail::check_fields<Default, Calls...>();
        return false;
    }

    /// The same, for rows of this type.
    template <class Range>
    static constexpr bool check_on() {
        if constexpr (check()) return detail::check_rows<Range, Default, Calls...>();
        return false;
    }

    Default window;
    Pack<Calls...> calls;
};

template <class... Calls>
QueryParts<NoWindow, Calls...> query_parts(Calls... calls) {
    return {{}, {{std::move(calls)}...}};
}

template <Window W, class... Calls>
QueryParts<W, Calls...> query_parts(W window, Calls... calls) {
    return {std::move(window), {{std::move(calls)}...}};
}

}  // namespace detail

/// Calls whose columns are member pointers or `field(f)`, and before them the window of those that name none. It holds
/// them by value and names no container, so one definition serves `evaluate` on any range of such rows, and a `Stream`.
template <class... Parts>
class Query {
public:
    Query(Parts... parts) : inside_(detail::query_parts(std::move(parts)...)) { decltype(inside_)::check(); }

private:
    friend detail::Access;

    decltype(detail::query_parts(std::declval<Parts>()...)) inside_;
};

namespace detail {

/// The `QueryParts` of a `Query`.
template <class Q>
using PartsOfQuery = std::remove_cvref_t<decltype(Access::inside(std::declval<Q&>()))>;

}  // namespace detail

}  // namespace mullion
