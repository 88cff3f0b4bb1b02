// How far some months, or some days on a zone's clocks, reach from a time.
#pragma once

#include <mullion/core/calendar.hpp>
#include <mullion/sweep/frame_rule.hpp>

#include <algorithm>
#include <cstdint>

namespace mullion::detail {

/// Turns the offset of a calendar bound into ticks of its key.
class CalendarDistance {
public:
    /// `later` is whether the bound lies at a later time than its row.
    CalendarDistance(const BoundRule& bound, bool later)
        : seconds_per_tick_(whole_seconds_per_tick(bound)),
          calendar_(static_cast<std::int64_t>(bound.ticks_per_day) * seconds_per_tick_, bound.zone),
          rest_(bound.rest),
          in_days_(bound.in_days),
          later_(later) {}

    /// The distance from `time` to the time `count` months or days away.
    MULLION_NOINLINE Distance from(std::int64_t time, std::uint64_t count) {
        constexpr Distance beyond{~std::uint64_t{0}, true};
        if (seconds_per_tick_ > 1) {
            time = std::clamp(time, INT64_MIN / 2 / seconds_per_tick_, INT64_MAX / 2 / seconds_per_tick_);
            time *= seconds_per_tick_;
        }
        const auto steps = static_cast<std::int64_t>(std::min<std::uint64_t>(count, INT64_MAX)) * (later_ ? 1 : -1);
        const Calendar::Ticks moved = in_days_ ? calendar_.add_days(time, steps) : calendar_.add_months(time, steps);
        if (!moved) return beyond;
        if (later_ ? *moved < time : *moved > time) return {};  // Only where clocks jump by more than a day.
        const std::uint64_t ahead = static_cast<std::uint64_t>(*moved) - static_cast<std::uint64_t>(time);
        const std::uint64_t length = later_ ? ahead : 0 - ahead;
        if (seconds_per_tick_ == 1)
            return rest_.whole > ~length ? beyond : Distance{length + rest_.whole, rest_.fraction};
        const auto tick = static_cast<std::uint64_t>(seconds_per_tick_);
        return {length / tick, length % tick != 0};
    }

private:
    /// A zone's offsets need not be whole minutes or hours, so a key in those is reckoned in seconds. Otherwise 1.
    static std::int64_t whole_seconds_per_tick(const BoundRule& bound) {
        if (ZoneOffsets(bound.zone).is_utc() || bound.ticks_per_day == 0) return 1;
        return std::max<std::int64_t>(seconds_per_day / static_cast<std::int64_t>(bound.ticks_per_day), 1);
    }

    std::int64_t seconds_per_tick_;
    Calendar calendar_;
    Distance rest_;
    bool in_days_;
    bool later_;
};

}  // namespace mullion::detail
