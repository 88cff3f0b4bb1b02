// `lag` and `lead`: the value some rows away.
#pragma once

#include <mullion/algorithms/choosers.hpp>
#include <mullion/call/call.hpp>
#include <mullion/column/transform.hpp>
#include <mullion/sweep/function.hpp>

#include <cstdint>

namespace mullion {

namespace detail {

template <class T>
struct OffsetKind : Kind {
    using Result = T;
    static constexpr Family family = Family::offset;

    template <class Value>
    using Cell = CellOf<T>;

    std::string_view name;
    std::int64_t n;
    bool leads;

    bool operator==(const OffsetKind&) const = default;

    template <class OrderValue, class... Fallback>
    [[nodiscard]] auto make(const CallSettings& settings, const Source<CellOf<T>>& source,
                            const Fallback&... fallback) const {
        const Source<CellOf<T>>* given = nullptr;
        ((given = &fallback), ...);
        return PickFunction(settings, ChooseByStep(n, leads, settings.ignore_nulls && source.nullable()), source,
                            given);
    }
};

/// The same with each row's own `n`.
template <class T>
struct VaryingOffsetKind : Kind {
    using Result = T;
    static constexpr Family family = Family::offset;

    std::string_view name;
    bool leads;

    bool operator==(const VaryingOffsetKind&) const = default;

    template <class OrderValue, class... Fallback>
    [[nodiscard]] auto make(const CallSettings& settings, const Source<CellOf<T>>& source, RowCounts counts,
                            const Fallback&... fallback) const {
        const Source<CellOf<T>>* given = nullptr;
        ((given = &fallback), ...);
        return PickFunction(settings, ChooseByOffset{counts, leads}, source, given);
    }
};

/// A call of `kind` on `columns`, and after them the default if there is one.
template <class K, class Default, class... Columns>
auto call_with_default(const K& kind, [[maybe_unused]] Default&& fallback, Columns&&... columns) {
    using T = typename K::Result;
    using Bare = std::remove_cvref_t<Default>;
    if constexpr (std::same_as<Bare, std::nullopt_t>) {
        return detail::make_call(kind, std::forward<Columns>(columns)...);
    } else if constexpr (ColumnLike<Default> && !std::same_as<Bare, T>) {
        if constexpr (std::same_as<ValueOf<Default>, T> || (Text<T> && Text<ValueOf<Default>>)) {
            return detail::make_call(kind, std::forward<Columns>(columns)..., std::forward<Default>(fallback));
        } else {
            static_assert(never<T>, "a column of defaults must have the type of the argument");
            return detail::refused_call();
        }
    } else if constexpr (Text<T>) {
        return detail::make_call(kind, std::forward<Columns>(columns)..., detail::scalar_or_column<T>(fallback));
    } else {
        static_assert(std::convertible_to<Default, T>, "the default must convert to the type of the argument");
        return detail::make_call(kind, std::forward<Columns>(columns)...,
                                 ConstantReader<T>(detail::as_stand_in<T>(fallback, "the default of lag or lead")));
    }
}

/// A fraction would silently become a number of rows, so it goes where it can be refused.
template <class N>
concept CountsOrMisuse = ColumnLike<N> || std::floating_point<std::remove_cvref_t<N>>;

template <class C, class N, class Default>
auto offset_call(std::string_view name, bool leads, C&& column, N&& n, Default&& fallback) {
    using T = ValueOf<C>;
    if constexpr (std::floating_point<std::remove_cvref_t<N>>) {
        static_assert(never<N>,
                      "the second argument of lag() or lead() is a whole number of rows: a default comes third, as in "
                      "lag(x, 1, 0.0)");
        return detail::refused_call();
    } else if constexpr (!ColumnLike<N>) {
        return detail::call_with_default(OffsetKind<T>{{}, name, n, leads}, std::forward<Default>(fallback),
                                         std::forward<C>(column));
    } else if constexpr (detail::counts_rows<N>()) {
        return detail::call_with_default(VaryingOffsetKind<T>{{}, name, leads}, std::forward<Default>(fallback),
                                         std::forward<C>(column), std::forward<N>(n));
    } else {
        return detail::make_call(OffsetKind<T>{{}, name, 1, leads}, std::forward<C>(column));
    }
}

}  // namespace detail

/// The value `n` rows before this one; a negative `n` looks ahead. Outside the partition it is `fallback`, a scalar or
/// a column, but a null found inside stays null. Needs an order. O(1) a row.
template <class C, class Default = const std::nullopt_t&>
[[nodiscard]] auto lag(C&& column, std::int64_t n = 1, Default&& fallback = std::nullopt) {
    return detail::offset_call("lag", false, std::forward<C>(column), n, std::forward<Default>(fallback));
}

/// The value `n` rows after this one, by the rules of `lag`.
template <class C, class Default = const std::nullopt_t&>
[[nodiscard]] auto lead(C&& column, std::int64_t n = 1, Default&& fallback = std::nullopt) {
    return detail::offset_call("lead", true, std::forward<C>(column), n, std::forward<Default>(fallback));
}

/// The same two with each row's own `n`, from a column of integers. A null `n` gives null, whatever the default.
template <class C, detail::CountsOrMisuse N, class Default = const std::nullopt_t&>
[[nodiscard]] auto lag(C&& column, N&& n, Default&& fallback = std::nullopt) {
    return detail::offset_call("lag", false, std::forward<C>(column), std::forward<N>(n),
                               std::forward<Default>(fallback));
}

template <class C, detail::CountsOrMisuse N, class Default = const std::nullopt_t&>
[[nodiscard]] auto lead(C&& column, N&& n, Default&& fallback = std::nullopt) {
    return detail::offset_call("lead", true, std::forward<C>(column), std::forward<N>(n),
                               std::forward<Default>(fallback));
}

}  // namespace mullion
