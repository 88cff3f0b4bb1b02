// Arithmetic along a window's one order key, for `evaluate` and a `Stream` alike. A key is given as its ordinal,
// inverted if it descends, so that it rises in window order.
#pragma once

#include <mullion/column/ordinal.hpp>
#include <mullion/sweep/calendar_distance.hpp>

#include <cmath>

namespace mullion::detail {

/// How far apart two keys are. Those that are `exact` are subtracted before they are rounded.
inline double key_distance(Ordinal earlier, Ordinal later, bool exact, bool descending) {
    if (exact || earlier == later) return static_cast<double>(later - earlier);
    return std::abs(to_double(descending ? ~later : later) - to_double(descending ? ~earlier : earlier));
}

/// The least key that is not before an edge, unless every key is.
struct Threshold {
    Ordinal ordinal;
    bool past_all;
};

/// Where a RANGE bound with an offset falls for a row whose key is not null.
class RangeRule {
public:
    RangeRule(const BoundRule& bound, Arithmetic arithmetic, bool descending, bool is_end)
        : flip_(descending ? highest_ordinal : 0),
          arithmetic_(arithmetic),
          is_end_(is_end),
          forward_(bound.kind == BoundKind::following),
          strict_(is_end != bound.exclusive),
          by_calendar_(bound.ticks_per_day != 0),
          calendar_(bound, upward()) {}

    /// Whether offsets are in whole ticks of the key, so that `plain` is all there is to do.
    [[nodiscard]] bool is_plain() const { return arithmetic_ == Arithmetic::exact && !by_calendar_; }

    [[nodiscard]] MULLION_INLINE Threshold plain(Ordinal key, const Distance& offset) const {
        if (forward_) {
            const Ordinal step = strict_ || offset.fraction ? 1 : 0;
            return {key + offset.whole + step, offset.whole > ~key || (offset.whole == ~key && step == 1)};
        }
        const Ordinal step = strict_ && !offset.fraction ? 1 : 0;
        if (offset.whole > key) return {0, false};
        return {key - offset.whole + step, key - offset.whole == highest_ordinal && step == 1};
    }

    /// For a rule that is not plain. The edge of a NaN is that of its peers.
    Threshold at(Ordinal key, const Distance& offset) {
        if (by_calendar_)
            return plain(key, calendar_.from(static_cast<std::int64_t>(key ^ flip_ ^ top_bit), offset.whole));
        const double value = to_double(key ^ flip_);
        if (std::isnan(value)) return {key + (is_end_ ? 1 : 0), false};
        const double step = upward() ? offset.real : -offset.real;
        // A sum of floats would keep more digits on x87. Rounding that of doubles gives the same bits everywhere.
        const double moved = arithmetic_ == Arithmetic::double_precision
                                 ? value + step
                                 : double{static_cast<float>(value + double{static_cast<float>(step)})};
        // An infinite step from the opposite infinity reaches everything, as in PostgreSQL.
        return {(to_ordinal(std::isnan(moved) ? step : moved) ^ flip_) + (strict_ ? 1 : 0), false};
    }

private:
    [[nodiscard]] bool upward() const { return forward_ != (flip_ != 0); }

    Ordinal flip_;
    Arithmetic arithmetic_;
    bool is_end_;
    bool forward_;
    bool strict_;  ///< Whether a key exactly at the offset lies before the edge.
    bool by_calendar_;
    CalendarDistance calendar_;
};

}  // namespace mullion::detail
