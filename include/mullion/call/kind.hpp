// What a call's kind says about it: its family, its result, and the modifiers that it takes.
#pragma once

#include <mullion/column/element.hpp>

#include <type_traits>

namespace mullion::detail {

/// A `scalar` call, such as `map` or an operator, sees only its own row and has no window.
enum class Family { ranking, offset, value, aggregate, series, scalar };

/// The defaults for a kind of call. A kind also has:
///
///     family, name
///     Result                            the element type of its column
///     make<Key>(settings, sources...)   its `Function`, in a window whose `SoleKey` is `Key`
///
/// It takes each of these modifiers if it has the member, which gives the kind that results:
///
///     distinct(), recursive(), ignore_nulls()
///     order_by<KeyValues...>(directions)   with `takes_second_order`; the keys follow the call's own arguments
///
/// If its output is not simply a column of `Result`, `take_result<Limited>(function)` makes what `evaluate` returns.
///
/// A kind with a defaulted `==`, or with no members, is computed once for all calls that are written alike. One that
/// holds something of the caller's has none, and only copies of one call are the same.
struct Kind {
    static constexpr bool never_null = false;
    static constexpr bool takes_min_periods = false;  ///< An aggregate does in any case.
    /// Whether it ignores the frame and yet counts the rows after this one, as `percent_rank` does.
    static constexpr bool counts_later_rows = false;
    /// Whether it reads its first argument by row numbers, so that a call there must first become a column.
    static constexpr bool reads_first_by_row = false;

    template <class Value>
    using Cell = CellOf<Value>;

    /// Holds the `static_assert`s of a kind that needs more than an order.
    template <class OrderKeys>
    static constexpr void check_order() {}
};

/// Objects with no state are alike. This lets a kind default its `==` over its base and over such members.
template <class T>
    requires std::is_empty_v<T>
constexpr bool operator==(const T& /*a*/, const T& /*b*/) {
    return true;
}

/// The cell that lets a function of the caller's see the column's own type, a `std::string` too.
template <class Value>
using AsGiven = std::conditional_t<String<Value>, Ref<Value>, CellOf<Value>>;

template <class K>
inline constexpr bool reads_frame = K::family == Family::value || K::family == Family::aggregate;

}  // namespace mullion::detail
