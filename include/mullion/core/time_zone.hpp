// A borrowed time zone, and the offsets between its clocks and UTC.
#pragma once

#include <mullion/core/error.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>

namespace mullion {

namespace detail {

class ZoneOffsets;

/// The seconds since 1970 from `begin` up to `end`, in which a zone's clocks are `offset` seconds ahead of UTC.
struct ZonePeriod {
    std::int64_t begin = 0;
    std::int64_t end = 0;
    std::int64_t offset = 0;
    bool summer = false;  ///< Whether the zone says that this is summer time.
};

template <class Zone>
concept ZoneRules = requires(const Zone& zone, std::chrono::sys_seconds time) {
    time = zone.get_info(time).begin;
    time = zone.get_info(time).end;
    time += zone.get_info(time).offset;
};

}  // namespace detail

/// The rules of a time zone; by default, UTC. It borrows them: mullion reads no zone files.
class TimeZone {
public:
    constexpr TimeZone() = default;

    /// `zone` is a `std::chrono::time_zone`, a `date::time_zone`, or anything else whose `get_info(sys_seconds)` gives
    /// a `begin`, an `end` and an `offset`. Threads may call it at once. A null pointer is an error.
    template <class Zone>
    TimeZone(const Zone* zone) : zone_(zone), period_at_(&period_in<Zone>) {
        if (zone == nullptr) detail::fail(ErrorCode::invalid_argument, "the time zone is a null pointer");
    }

    /// Clocks that are always `offset` ahead of UTC, by at most a day.
    explicit constexpr TimeZone(std::chrono::seconds offset) : fixed_offset_(offset.count()) {
        if (offset < -std::chrono::days{1} || offset > std::chrono::days{1}) {
            detail::fail(ErrorCode::invalid_argument, "a time zone's offset is at most a day");
        }
    }

    /// Zones with rules are equal if they point to the same object.
    bool operator==(const TimeZone&) const = default;

private:
    friend detail::ZoneOffsets;

    template <class Zone>
    static detail::ZonePeriod period_in([[maybe_unused]] const void* zone, [[maybe_unused]] std::int64_t second) {
        using std::chrono::seconds, std::chrono::sys_seconds;
        if constexpr (detail::ZoneRules<Zone>) {
            const auto info = static_cast<const Zone*>(zone)->get_info(sys_seconds{seconds{second}});
            detail::ZonePeriod period{sys_seconds{info.begin}.time_since_epoch().count(),
                                      sys_seconds{info.end}.time_since_epoch().count(), seconds{info.offset}.count()};
            if constexpr (requires { info.save.count(); }) period.summer = info.save.count() > 0;
            return period;
        } else {
            static_assert(detail::never<Zone>,
                          "a TimeZone is made from a pointer to a zone with get_info(sys_seconds), not from a name: "
                          "use std::chrono::locate_zone(name) or date::locate_zone(name)");
            return {};
        }
    }

    const void* zone_ = nullptr;
    detail::ZonePeriod (*period_at_)(const void*, std::int64_t) = nullptr;
    std::int64_t fixed_offset_ = 0;
};

namespace detail {

/// Looks up how many seconds a zone's clocks are ahead of UTC. It remembers its last answers, so a thread needs its
/// own.
class ZoneOffsets {
public:
    explicit ZoneOffsets(TimeZone zone) : zone_(zone) {}

    [[nodiscard]] bool is_utc() const { return is_fixed() && zone_.fixed_offset_ == 0; }
    [[nodiscard]] bool is_fixed() const { return zone_.zone_ == nullptr; }

    /// 0 for a zone that has rules.
    [[nodiscard]] std::int64_t fixed_offset() const { return zone_.fixed_offset_; }

    /// The offset at an instant, in seconds since 1970.
    std::int64_t at_instant(std::int64_t second) {
        return is_fixed() ? fixed_offset() : find(by_instant_, held(second)).offset;
    }

    /// The offset that turns a clock's reading into an instant, by the rules of Spark and `java.time`. A reading that
    /// comes twice takes the offset `preferred` if that is one of its two, and otherwise means the earlier instant. A
    /// reading that the clocks skip takes the offset before the gap, so 02:30 becomes 03:30.
    std::int64_t at_reading(std::int64_t reading, std::optional<std::int64_t> preferred = std::nullopt) {
        if (is_fixed()) return fixed_offset();
        reading = held(reading);
        std::int64_t offset = 0;
        bool found = false;
        for (std::int64_t second = reading - widest_offset; second <= reading + widest_offset;) {
            const ZonePeriod& period = find(by_reading_, second);
            const std::int64_t instant = reading - period.offset;
            const bool within = instant >= period.begin && instant < period.end;
            if (found ? within && period.offset == preferred : instant >= period.begin) offset = period.offset;
            found = found || within;
            second = period.end;
        }
        return offset;
    }

private:
    static constexpr std::int64_t widest_offset = 86'400;
    static constexpr std::int64_t latest = 253'402'300'799;  // The end of the year 9999.

    /// Zone libraries refuse far years, so a time outside the years 1 to 9999 follows the rules of the nearer end.
    static std::int64_t held(std::int64_t second) { return std::clamp<std::int64_t>(second, -62'135'596'800, latest); }

    const ZonePeriod& find(ZonePeriod& last, std::int64_t second) const {
        if (second < last.begin || second >= last.end) last = period_at(second);
        return last;
    }

    /// A system's zone file lists the changes up to 2037 or less, and gives a rule for the later years. Some libraries
    /// do not read that rule, and make the last period that is listed endless.
    [[nodiscard]] ZonePeriod period_at(std::int64_t second) const {
        constexpr std::int64_t january_2037 = 2'114'380'800;
        constexpr std::int64_t february_2038 = 2'148'595'200;
        const ZonePeriod period = listed_at(second);
        if (period.end <= latest || period.begin >= february_2038) return period;
        if (period.begin >= january_2037) return repeated_at(second, period.begin);
        if (period.summer) {
            fail(
                ErrorCode::unsupported, "the time zone's summer time never ends after second ", period.begin,
                ": its library ignores the rule in a slim zone file, so give it fat files or the text of the database");
        }
        return period;
    }

    /// The period at `second`, not before `cut`, by a listed year with the same weekdays. Years run from March, so that
    /// a leap day comes last.
    [[nodiscard]] ZonePeriod repeated_at(std::int64_t second, std::int64_t cut) const {
        using namespace std::chrono;
        const auto start = [](year y) -> std::int64_t {
            return sys_seconds{sys_days{y / March / 1}}.time_since_epoch().count();
        };
        year own = year_month_day{floor<days>(sys_seconds{seconds{second}})}.year();
        if (second < start(own)) --own;
        year listed{2036};
        while (weekday{listed / March / 1} != weekday{own / March / 1}) --listed;
        const std::int64_t shift = start(own) - start(listed);
        const ZonePeriod period = listed_at(second - shift);
        return {std::max({period.begin + shift, start(own), cut}),
                std::min(period.end, start(own + years{1}) - shift) + shift, period.offset};
    }

    [[nodiscard]] ZonePeriod listed_at(std::int64_t second) const {
        const ZonePeriod period = zone_.period_at_(zone_.zone_, second);
        if (second < period.begin || second >= period.end || period.offset < -widest_offset ||
            period.offset > widest_offset) {
            fail(ErrorCode::invalid_argument, "the time zone's get_info for second ", second,
                 " must give a period that holds it, and an offset of at most a day");
        }
        return period;
    }

    TimeZone zone_;
    ZonePeriod by_instant_;
    ZonePeriod by_reading_;
};

}  // namespace detail

}  // namespace mullion
