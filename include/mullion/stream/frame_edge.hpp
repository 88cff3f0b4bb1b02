// One end of a frame that looks only backward, as a place that the rows before it fall short of.
#pragma once

#include <mullion/stream/arrival.hpp>
#include <mullion/sweep/calendar_distance.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace mullion::detail::online {

/// An edge that is a RANGE offset back along the order key `Key`, or along its calendar.
template <class Key, bool ByCalendar, bool IsEnd>
class KeyEdge {
public:
    KeyEdge(const BoundRule& bound, bool descending)
        : offset_(bound.offset),
          flip_(descending ? highest_ordinal : 0),
          strict_(IsEnd != bound.exclusive),
          calendar_(bound, descending) {}

    /// For a null or NaN key it is the edge of the row's peers.
    MULLION_INLINE Place at(Place key) {
        if (key.band != Place::values) return IsEnd ? key.next() : key;
        if constexpr (std::floating_point<NumberIn<Key>>) {
            using Real = std::conditional_t<arithmetic_of<Key> == Arithmetic::single_precision, float, double>;
            const double value = to_double(key.ordinal ^ flip_);
            if (std::isnan(value)) return IsEnd ? key.next() : key;
            const double step = flip_ != 0 ? offset_.real : -offset_.real;
            const double moved = static_cast<Real>(value) + static_cast<Real>(step);
            return (to_ordinal(std::isnan(moved) ? step : moved) ^ flip_) + (strict_ ? 1 : 0);
        } else {
            Distance offset = offset_;
            if constexpr (ByCalendar)
                offset = calendar_.from(static_cast<std::int64_t>(key.ordinal ^ flip_ ^ top_bit), offset.whole);
            if (offset.whole > key.ordinal) return Ordinal{0};
            const Place edge(key.ordinal - offset.whole);
            return strict_ && !offset.fraction ? edge.next() : edge;
        }
    }

private:
    struct NoCalendar {
        NoCalendar(const BoundRule& /*bound*/, bool /*later*/) {}
    };

    Distance offset_;
    Ordinal flip_;
    bool strict_;  ///< Whether a key exactly at the offset lies before the edge.
    [[no_unique_address]] std::conditional_t<ByCalendar, CalendarDistance, NoCalendar> calendar_;
};

/// An edge that is some rows or some peer groups back.
template <bool IsEnd>
class CountedEdge {
public:
    CountedEdge(const BoundRule& bound, bool /*descending*/)
        : back_(bound.kind == BoundKind::unbounded_preceding ? highest_ordinal : bound.offset.whole) {}

    [[nodiscard]] Place at(Place own) const {
        const Ordinal from = own.ordinal + (IsEnd ? 1 : 0);
        return from - std::min(from, back_);
    }

private:
    std::uint64_t back_;
};

enum class Measure { rows, groups, key };

/// How the bound `B` of a frame in `U` is measured and found.
template <Unit U, class B, class Key, bool IsEnd>
struct EdgeOf {
    static constexpr Measure measure =
        U == Unit::rows || std::same_as<B, ThisRow> || B::kind == BoundKind::unbounded_preceding ? Measure::rows
                                                                                                 : Measure::groups;
    static constexpr std::uint64_t ticks_per_day = 0;
    using Type = CountedEdge<IsEnd>;
};

template <class B, class Key, bool IsEnd>
    requires B::has_offset
struct EdgeOf<Unit::range, B, Key, IsEnd> {
    static constexpr Measure measure = Measure::key;
    static constexpr std::uint64_t ticks_per_day = OffsetScale<typename B::Offset, Key, B::zoned>::ticks_per_day;
    using Type = KeyEdge<Key, ticks_per_day != 0, IsEnd>;
};

}  // namespace mullion::detail::online
