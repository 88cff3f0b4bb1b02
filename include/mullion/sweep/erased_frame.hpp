// Erases the types of a frame, measuring its offsets in ticks of the order key.
#pragma once

#include <mullion/sweep/frame_rule.hpp>
#include <mullion/window/frame_checks.hpp>

#include <chrono>
#include <ratio>

namespace mullion::detail {

/// What turns an offset into ticks of the key, into months, or if `Zoned` into days. `Key` is void where offsets count
/// rows or groups.
template <class Offset, class Key, bool Zoned = false>
struct OffsetScale {
    using Ratio = std::ratio<1>;
    static constexpr bool in_days = false;
    static constexpr std::uint64_t ticks_per_day = 0;
};

template <Duration Offset, Time Key, bool Zoned>
struct OffsetScale<Offset, Key, Zoned> {
    static constexpr bool calendar = Zoned || CalendarOffset<Offset, Key>;
    static constexpr bool in_days = Zoned && !InMonths<Offset>;
    using CalendarStep = std::conditional_t<in_days, std::chrono::days::period, std::chrono::months::period>;
    using Step = std::conditional_t<calendar, CalendarStep, typename Tick<Key>::Period>;
    using Ratio = std::ratio_divide<typename Offset::period, Step>;
    static constexpr std::uint64_t ticks_per_day =
        calendar ? std::ratio_divide<std::chrono::days::period, typename Tick<Key>::Period>::num : 0;
};

template <class Key, bool Zoned = false, class Offset>
Distance checked_distance(const Offset& offset, ErrorCode code, std::string_view role) {
    using Worth = typename OffsetScale<Offset, Key, Zoned>::Ratio;
    const auto distance = Distance::of(number_in(offset), Worth::num, Worth::den);
    if (!distance) fail(code, role, " is negative or NaN, but must be 0 or more");
    return *distance;
}

/// The rule of `bound`, but for offsets that come from a column.
template <class Key, class B>
BoundRule bound_rule([[maybe_unused]] const B& bound) {
    BoundRule rule{B::kind};
    rule.this_row = std::same_as<B, ThisRow>;
    if constexpr (B::has_offset) {
        using Scale = OffsetScale<typename B::Offset, Key, B::zoned>;
        rule.exclusive = bound.is_exclusive;
        rule.ticks_per_day = Scale::ticks_per_day;
        rule.in_days = Scale::in_days;
        rule.zone = bound.zone;
        if constexpr (!B::from_column) {
            rule.offset =
                checked_distance<Key, B::zoned>(bound.reader.value(0), ErrorCode::invalid_offset, "frame offset");
        }
    }
    return rule;
}

/// The rule of a frame in a window whose `SoleKey` is `OrderValue`, but for offsets that come from a column.
template <class OrderValue, Unit U, class Start, class End>
FrameRule frame_rule(const Frame<U, Start, End>& frame) {
    using Measured = std::conditional_t<U == Unit::range, OrderValue, void>;
    const auto& [start, end, exclude] = Access::inside(frame);
    FrameRule rule{U, detail::bound_rule<Measured>(start), detail::bound_rule<Measured>(end), exclude};
    if constexpr (Measurable<Measured>) rule.arithmetic = arithmetic_of<Measured>;
    if constexpr (U == Unit::range && (Start::has_offset || End::has_offset)) rule.search = &search_range;
    if (U != Unit::range && (rule.start.exclusive || rule.end.exclusive))
        fail(ErrorCode::invalid_offset, "only a RANGE offset can be exclusive");
    return rule;
}

template <class OrderValue>
FrameRule frame_rule(NoFrame /*frame*/) {
    return {};
}

}  // namespace mullion::detail
