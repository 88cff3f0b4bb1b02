// What an aggregate is, for the built-in ones and the caller's alike.
#pragma once

#include <mullion/column/source.hpp>

#include <algorithm>
#include <concepts>
#include <functional>
#include <optional>
#include <utility>

namespace mullion {

/// An aggregate of arguments `Values`. `lift` sees only rows with no null argument. `combine(earlier, later)` is
/// associative; it need not commute and needs no identity. `finish` never sees an empty frame, and may return an
/// `optional`. Calls may be repeated or concurrent, and an exception reaches the caller.
template <class A, class... Values>
concept Aggregate =
    std::copyable<typename A::State> && requires(const A& aggregate, typename A::State state, const Values&... values) {
        { aggregate.lift(values...) } -> std::convertible_to<typename A::State>;
        { aggregate.combine(state, state) } -> std::convertible_to<typename A::State>;
        aggregate.finish(state);
    };

namespace detail {

/// A built-in aggregate may take the number of rows too, and so keep no count in its state.
template <class A>
MULLION_INLINE decltype(auto) result_of(const A& aggregate, const typename A::State& state, [[maybe_unused]] Row rows) {
    if constexpr (requires { aggregate.finish(state, rows); }) {
        return aggregate.finish(state, rows);
    } else {
        return aggregate.finish(state);
    }
}

template <class A>
using Finished =
    std::remove_cvref_t<decltype(detail::result_of(std::declval<const A&>(), std::declval<typename A::State&>(), 0))>;

/// Text that a caller's `finish` gave as a view: copied if it may point into the state, which is soon gone.
struct FinishedText {
    std::string copy;
    std::string_view lasting;

    FinishedText() = default;

    template <class State>
    FinishedText(std::string_view text, const State& state) {
        const std::less<const void*> below;
        const void* start = text.data();
        const bool inside = !below(start, std::addressof(state)) && below(start, std::addressof(state) + 1);
        if (inside || !std::is_trivially_copyable_v<State>) {
            copy = text;
        } else {
            lasting = text;
        }
    }

    operator std::string_view() const { return copy.empty() ? lasting : copy; }
};

/// The element type of an aggregate's column.
template <class A, class T = ValueIn<Finished<A>>>
using ResultType = std::conditional_t<std::same_as<T, FinishedText>, std::string_view, T>;

/// The cell in which an aggregate's result waits for its column.
template <class A, class T = ValueIn<Finished<A>>>
using ResultCell = std::conditional_t<Plain<T> || std::same_as<T, std::string_view>, T, std::optional<T>>;

/// Stores what `finish` gives, and returns whether it is a value.
inline constexpr auto finish_into = []<class A>(const A& aggregate, const typename A::State& state, Row rows,
                                                ResultCell<A>& cell) -> bool {
    const auto& result = detail::result_of(aggregate, state, rows);
    cell = has_value(result) ? ResultCell<A>(value_in(result)) : ResultCell<A>();
    return has_value(result);
};

/// Whether the result of an empty frame is 0, as for a count, and not null.
template <class A>
concept Counts = A::counts;

/// Whether a frame of `size` rows has enough for a result. If not, writes the null or the count of 0 that it gets.
template <bool counts, class Cell>
MULLION_INLINE bool enough_rows(std::size_t size, std::size_t min_periods, Cell& cell, std::uint8_t& valid) {
    if (size >= std::max<std::size_t>(min_periods, 1)) [[likely]]
        return true;
    cell = Cell();
    valid = counts && min_periods == 0 ? 1 : 0;
    return false;
}

/// Makes any aggregate fit the engine, which hands out cells and keeps states in arrays.
template <class A>
struct Adapted {
    using Inner = typename A::State;
    using State = std::conditional_t<std::default_initializable<Inner>, Inner, std::optional<Inner>>;

    A aggregate;

    [[nodiscard]] State lift(const auto&... cells) const { return aggregate.lift(from_cell(cells)...); }
    [[nodiscard]] State combine(const State& a, const State& b) const { return aggregate.combine(inner(a), inner(b)); }

    [[nodiscard]] auto finish(const State& state) const {
        if constexpr (std::same_as<ValueIn<decltype(aggregate.finish(inner(state)))>, std::string_view>) {
            const auto& text = aggregate.finish(inner(state));
            return has_value(text) ? std::optional(FinishedText(value_in(text), state)) : std::nullopt;
        } else {
            return aggregate.finish(inner(state));
        }
    }

private:
    static const Inner& inner(const State& state) {
        if constexpr (std::same_as<State, Inner>) {
            return state;  // NOLINT(bugprone-return-const-ref-from-parameter): it is used at once.
        } else {
            return *state;  // NOLINT(bugprone-unchecked-optional-access): only written states are read.
        }
    }
};

}  // namespace detail

}  // namespace mullion
