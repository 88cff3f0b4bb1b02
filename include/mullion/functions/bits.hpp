// Bitwise aggregates of integers. Each keeps its argument's type, skips nulls, is null for an empty frame, and costs
// O(1) a row.
#pragma once

#include <mullion/functions/aggregate.hpp>

namespace mullion {

namespace detail {

/// A result's bit is set where the two operands both have it, if `shared`, and where only one does, if `lone`. These
/// are masks, so that one type serves the three operations without a branch.
template <Integer T>
struct Bitwise {
    using State = T;
    static constexpr bool commutes = true;

    T shared;
    T lone;

    bool operator==(const Bitwise&) const = default;

    static Bitwise of(bool keeps_shared, bool keeps_lone) {
        return {static_cast<T>(keeps_shared ? -1 : 0), static_cast<T>(keeps_lone ? -1 : 0)};
    }

    static State lift(T x) { return x; }
    [[nodiscard]] State combine(State a, State b) const { return static_cast<T>((a & b & shared) | ((a ^ b) & lone)); }
    static T finish(State bits) { return bits; }
};

template <class C>
auto bitwise_call(std::string_view name, bool keeps_shared, bool keeps_lone, C&& column) {
    if constexpr (Integer<ValueOf<C>>) {
        return detail::aggregate_call<AsGiven>(name, Bitwise<ValueOf<C>>::of(keeps_shared, keeps_lone),
                                               std::forward<C>(column));
    } else {
        static_assert(never<C>, "bit_and(), bit_or() and bit_xor() need a column of integers");
        return detail::refused_call();
    }
}

}  // namespace detail

/// The bits that every value in the frame has.
template <class C>
[[nodiscard]] auto bit_and(C&& column) {
    return detail::bitwise_call("bit_and", true, false, std::forward<C>(column));
}

/// The bits that any value in the frame has.
template <class C>
[[nodiscard]] auto bit_or(C&& column) {
    return detail::bitwise_call("bit_or", true, true, std::forward<C>(column));
}

/// The bits that an odd number of the frame's values have.
template <class C>
[[nodiscard]] auto bit_xor(C&& column) {
    return detail::bitwise_call("bit_xor", false, true, std::forward<C>(column));
}

}  // namespace mullion
