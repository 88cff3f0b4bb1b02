// What the calls of a stream are told: about the window when they are made, and about each row as it arrives.
#pragma once

#include <mullion/call/call.hpp>

#include <compare>
#include <cstdint>
#include <tuple>

namespace mullion::detail::online {

/// Where a row lies in window order, by some measure: its number, its peer group's, or its key. A key may take all 64
/// bits, so nulls have bands of their own.
struct Place {
    enum Band : std::uint8_t { first_nulls, values, last_nulls, beyond };

    std::uint8_t band = values;
    Ordinal ordinal = 0;

    Place() = default;
    Place(Ordinal number) : ordinal(number) {}
    Place(int in_band, Ordinal number) : band(static_cast<std::uint8_t>(in_band)), ordinal(number) {}

    /// The first place after this one and its peers.
    [[nodiscard]] Place next() const {
        return band != values || ordinal == highest_ordinal ? Place(band + 1, 0) : Place(ordinal + 1);
    }

    friend bool operator<(Place a, Place b) { return a.band != b.band ? a.band < b.band : a.ordinal < b.ordinal; }
};

struct Arrival {
    Memory* memory;
    std::uint64_t number;    ///< How many rows the stream took before this one.
    std::uint64_t position;  ///< How many its partition did.
    bool starts_group;       ///< Whether it has no earlier peer.
    bool has_all_keys;       ///< Whether no order key is null.
    Place key;               ///< By the one order key, if that is `Measurable`. It rises in the window's direction.
};

template <class Spec>
struct Site;

/// The window in which a call runs.
template <class PartitionKeys, class... Order, class F>
struct Site<WindowSpec<PartitionKeys, std::tuple<OrderKey<Order>...>, F>> {
    using Key = typename SoleKey<std::tuple<OrderKey<Order>...>>::Type;
    using Frame = F;
    static constexpr bool has_null_keys = (Order::nullable || ...);
    static constexpr bool has_peers = !(std::same_as<Order, InputOrder> || ...);

    const F& frame;
    bool descending;  ///< The first order key.
};

}  // namespace mullion::detail::online
