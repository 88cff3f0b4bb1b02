// Erases the types of a frame for the length of one call, measuring its offsets in ticks of the order key.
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
    using Ratio = typename OffsetScale<Offset, Key, Zoned>::Ratio;
    const auto distance = Distance::of(number_in(offset), Ratio::num, Ratio::den);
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

/// A bound with no offset, or the same one for every row.
template <class B, class Key>
struct ErasedBound {
    ErasedBound(const B& bound, Memory* /*memory*/) : rule(bound_rule<Key>(bound)) {}

    BoundRule rule;
};

template <class B, class Key>
    requires B::from_column
struct ErasedBound<B, Key> {
    using Ratio = typename OffsetScale<typename B::Offset, Key, B::zoned>::Ratio;

    ErasedBound(const B& bound, Memory* memory)
        : source(bound.reader, memory), offsets(source, Ratio::num, Ratio::den), rule(bound_rule<Key>(bound)) {
        rule.offsets = &offsets;
    }

    ReaderSource<decltype(B::reader)> source;
    ColumnOffsets<typename B::Offset> offsets;
    BoundRule rule;
};

/// `OrderValue` is the `SoleKey` of the window. For `NoFrame`, the default frame.
template <class F, class OrderValue>
struct ErasedFrame {
    ErasedFrame(const auto& /*frame*/, Memory* /*memory*/) {}

    FrameRule rule;
};

template <Unit U, class Start, class End, class OrderValue>
struct ErasedFrame<Frame<U, Start, End>, OrderValue> {
    using Key = std::conditional_t<U == Unit::range, OrderValue, void>;

    ErasedFrame(const Frame<U, Start, End>& frame, Memory* memory)
        : start(Access::inside(frame).start, memory),
          end(Access::inside(frame).end, memory),
          rule{U, start.rule, end.rule, Access::inside(frame).exclude} {
        if constexpr (Measurable<Key>) rule.arithmetic = arithmetic_of<Key>;
        if (U != Unit::range && (rule.start.exclusive || rule.end.exclusive)) {
            fail(ErrorCode::invalid_offset, "only a RANGE offset can be exclusive");
        }
    }

    ErasedBound<Start, Key> start;
    ErasedBound<End, Key> end;
    FrameRule rule;
};

}  // namespace mullion::detail
