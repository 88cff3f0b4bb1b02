// A window and its calls as one value, for any rows of one type.
#pragma once

#include <mullion/evaluate/evaluate.hpp>
#include <mullion/evaluate/on_rows.hpp>

#include <memory>
#include <ranges>
#include <tuple>
#include <utility>

namespace mullion {

namespace detail {

template <class Q>
struct QueryTraits;

}  // namespace detail

/// A window and the calls to run on it, whose columns are member pointers or `field(f)`. It holds them by value and
/// names no container, so one definition serves `evaluate` on any range of such rows, and a `Stream`.
template <class Spec, class... Calls>
class Query {
public:
    Query(Spec window, Calls... calls) : inside_{std::move(window), {std::move(calls)...}} {
        detail::QueryTraits<Query>::check();
    }

private:
    friend detail::Access;

    struct {
        Spec spec;
        std::tuple<Calls...> calls;
    } inside_;
};

namespace detail {

template <class Spec, class... Calls>
struct QueryTraits<Query<Spec, Calls...>> {
    using Classes = ClassesIn<Spec, Calls...>;

    /// The most derived class that the fields name; void if they name none.
    using RowType = typename MostDerived<Classes>::type;

    /// Holds the `static_assert`s, and is whether the query is fit to be given rows.
    static constexpr bool check() {
        if constexpr (!is_instance<Spec, WindowSpec>) {
            static_assert(never<Spec>,
                          "a Query starts with a window: partition_by(...), order_by(...) or whole_table()");
            return false;
        } else if constexpr (!detail::check_calls<Spec, Calls...>()) {
            return false;
        } else {
            constexpr bool related = !std::is_void_v<RowType> || std::same_as<Classes, Named<>>;
            static_assert(!Classes::has_container,
                          "a Query's columns have no container: name each by a member pointer, such as &Trade::price, "
                          "or by ml::field(f)");
            static_assert(related || Classes::has_container,
                          "a Query's fields must belong to one class and its bases, but these name unrelated classes");
            return related && !Classes::has_container;
        }
    }
};

template <class C>
inline constexpr bool writes_field = false;
template <class C, class Target, class Fill>
inline constexpr bool writes_field<Into<C, Target, Fill>> = is_instance<Target, RowField>;

/// Holds the `static_assert`s for running a query on `Range`, and is whether it can.
template <class Range, class Spec, class... Calls>
constexpr bool check_rows() {
    using Traits = QueryTraits<Query<Spec, Calls...>>;
    if constexpr (!Traits::check()) {
        return false;
    } else if constexpr (!RowRange<Range>) {
        static_assert(never<Range>, "a Query's rows must be a sized random-access range, such as a vector or a span");
        return false;
    } else {
        using Reference = std::ranges::range_reference_t<Range&>;
        constexpr bool fits = Traits::Classes::template all_bases_of<std::remove_cvref_t<Reference>>;
        constexpr bool writable =
            std::is_lvalue_reference_v<Reference> && !std::is_const_v<std::remove_reference_t<Reference>>;
        constexpr bool can_write = writable || !(writes_field<Calls> || ...);
        static_assert(fits, "these rows are not of the class that the Query's fields name, nor derived from it");
        static_assert(can_write || !fits, "this Query writes to its rows by .into(), so they cannot be const");
        return fits && can_write;
    }
}

template <class Spec, class... Calls, class Range>
auto evaluate_query([[maybe_unused]] Context& context, [[maybe_unused]] const Query<Spec, Calls...>& query,
                    [[maybe_unused]] Range& rows) {
    if constexpr (detail::check_rows<Range, Spec, Calls...>()) {
        const auto& inside = Access::inside(query);
        Range* held = std::addressof(rows);
        return std::apply(
            [&](const Calls&... calls) {
                return detail::evaluate_calls(context, on_rows(inside.spec, held), nullptr,
                                              static_cast<std::size_t>(std::ranges::size(rows)),
                                              on_rows(calls, held)...);
            },
            inside.calls);
    } else {
        return detail::refused_results<Calls...>();
    }
}

}  // namespace detail

/// What `evaluate` gives for the query's window and calls on those fields of `rows`, a sized random-access range.
template <class... Parts, class Range>
[[nodiscard]] auto evaluate(const Options& options, const Query<Parts...>& query, Range&& rows) {
    detail::Context context(options);
    return detail::evaluate_query(context, query, rows);
}

template <class... Parts, class Range>
[[nodiscard]] auto evaluate(const Query<Parts...>& query, Range&& rows) {
    detail::Context context;
    return detail::evaluate_query(context, query, rows);
}

template <class First, class Spec, class... Calls>
    requires(!detail::Window<First>)
auto evaluate(const First& /*rows*/, const Query<Spec, Calls...>& /*query*/) {
    static_assert(detail::never<First>, "evaluate() takes a Query and then its rows: evaluate(query, rows)");
    return detail::refused_results<Calls...>();
}

}  // namespace mullion
