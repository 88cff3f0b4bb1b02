// The state of each aggregate in a checkpoint. Its members are named here, so that the order in which they lie is no
// part of the format, and a state that gains or loses one does not compile until it is given a form.
#pragma once

#include <mullion/functions/extreme.hpp>
#include <mullion/functions/sum.hpp>
#include <mullion/stream/checkpoint/archive.hpp>

#include <cstdint>

namespace mullion::detail::online {

struct AnyMember {
    template <class T>
    operator T() const;
};

/// Saves or loads `members`, which are all that `state` has.
template <class State, class... Members>
void transfer_all(auto& archive, const State& /*state*/, const Members&... members) {
    static_assert(!requires { State{(void(members), AnyMember())..., AnyMember()}; }, "a member is not saved");
    archive(members...);
}

template <class A>
inline constexpr bool is_extreme = false;
template <class Cell, bool Greatest>
inline constexpr bool is_extreme<Extreme<Cell, Greatest>> = true;

template <class A>
inline constexpr bool is_wide_sum = false;
template <class T>
inline constexpr bool is_wide_sum<Adapted<PlainSum<T>>> = !std::same_as<typename PlainSum<T>::State, T>;

/// Saves or loads `s`, a state of the aggregate `Of`.
template <class Of, class A>
void transfer_state(A& archive, typename Of::State& s) {
    using State = typename Of::State;
    if constexpr (is_wide_sum<Of>) {
        online::transfer_all(archive, s, s.low, s.high);
    } else if constexpr (Counts<Of>) {
        archive.counts(s);
    } else if constexpr (is_instance<Of, Adapted> || Numeric<State> || is_extreme<Of>) {
        archive(s);
    } else if constexpr (requires { s.squares; }) {
        // The pivot is an integer or a double by the column's width, and a double may have moved to a fraction.
        [[maybe_unused]] const double lost = archive.whole_part(s.pivot);
        archive(s.count, s.sum, s.squares);
        static_assert(!requires { State{s.count, s.pivot, s.sum, s.squares, AnyMember()}; }, "a member is not saved");
        if (lost != 0) s = {s.count, s.pivot, s.sum + s.count * lost, s.squares + lost * (2 * s.sum + s.count * lost)};
    } else if constexpr (requires { s.m4; }) {
        online::transfer_all(archive, s, s.pivot, s.count, s.mean, s.m2, s.m3, s.m4);
    } else if constexpr (requires { s.xy; }) {
        online::transfer_all(archive, s, s.y_pivot, s.x_pivot, s.count, s.y_mean, s.x_mean, s.yy, s.xx, s.xy);
    } else if constexpr (std::same_as<Of, WeightedAvg>) {
        online::transfer_all(archive, s, s.sum, s.weight);
    } else if constexpr (std::same_as<Of, Wma>) {
        online::transfer_all(archive, s, s.count, s.sum, s.weighted_sum);
    } else if constexpr (std::same_as<Of, Product>) {
        online::transfer_all(archive, s, s.factor, s.exponent);
        archive.require(s.exponent >> 56 == 0 || s.exponent >> 56 == -1);
    } else if constexpr (requires { s.position; }) {
        archive(s.extreme);
        archive.counts(s.position, s.count);
        static_assert(!requires { State{s.extreme, s.position, s.count, AnyMember()}; }, "a member is not saved");
    } else {
        archive(s.key, s.value.valid);
        if (s.value.valid) archive(s.value.cell);
    }
}

}  // namespace mullion::detail::online
