// What the calls of a stream are told: about their window and arguments as types, and about each row as it arrives.
#pragma once

#include <mullion/call/call.hpp>

#include <cstdint>
#include <tuple>

namespace mullion::detail::online {

/// Where a row lies in window order, by some measure: its position, its peer group's number, or its key. A key may take
/// all 64 bits, so nulls have bands of their own.
struct Point {
    enum Band : std::uint8_t { first_nulls, values, last_nulls };

    std::uint8_t band = values;
    Ordinal ordinal = 0;

    Point() = default;
    Point(Ordinal number) : ordinal(number) {}
    Point(int in_band, Ordinal number) : band(static_cast<std::uint8_t>(in_band)), ordinal(number) {}

    static Point of_null(Direction direction) { return {direction.nulls_first ? first_nulls : last_nulls, 0}; }

    static MULLION_INLINE Point of_key(const auto& key, Direction direction) {
        if (!has_value(key)) return of_null(direction);
        return to_ordinal(value_in(key)) ^ (direction.descending ? highest_ordinal : 0);
    }

    /// The first point of the next band.
    [[nodiscard]] Point past_band() const { return {band + 1, 0}; }

    friend bool operator<(Point a, Point b) { return a.band != b.band ? a.band < b.band : a.ordinal < b.ordinal; }
};

/// The row that a stream is looking at.
struct Turn {
    std::uint64_t serial = 0;  ///< Differs for each look, whether or not the row is taken.
    std::uint64_t number = 0;  ///< How many rows the stream took before this one.
};

/// That row in one window.
struct Arrival {
    Memory* memory = nullptr;
    std::uint64_t position = 0;  ///< How many rows its partition took before it.
    bool starts_group = false;   ///< Whether it has no earlier peer.
    bool has_all_keys = true;    ///< Whether no order key is null.
    Point key = {};              ///< By the one order key, if that is `Measurable`.
};

/// All that a call knows of its window's type, so that windows share code. `Value` is its `SoleKey`.
template <class Value, bool NullKeys, bool Peers>
struct Ordering {
    using OrderValue = Value;
    static constexpr bool has_null_keys = NullKeys;
    static constexpr bool has_peers = Peers;
};

template <class... Order>
Ordering<typename SoleKey<std::tuple<OrderKey<Order>...>>::Type, (Order::nullable || ...),
         !(std::same_as<Order, InputOrder> || ...)>
ordering_of(const std::tuple<OrderKey<Order>...>& keys);

template <class Spec>
using OrderingOf = decltype(online::ordering_of(std::declval<typename SpecTraits<Spec>::OrderKeys>()));

/// All that it knows of an argument's type.
template <class T, bool Nullable>
struct Argument {
    using Value = T;
    static constexpr bool nullable = Nullable;
};

}  // namespace mullion::detail::online
