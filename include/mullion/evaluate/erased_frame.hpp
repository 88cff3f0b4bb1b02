// Erases the types of a frame for the length of one call, checking its offsets against the order key.
#pragma once

#include <mullion/sweep/frame_rule.hpp>
#include <mullion/window/frame_checks.hpp>

#include <chrono>
#include <ratio>

namespace mullion::detail {

/// What turns an offset into ticks of the key, or into months. `Key` is void where offsets count rows or groups.
template <class Offset, class Key>
struct OffsetScale {
    using Ratio = std::ratio<1>;
    static constexpr std::uint64_t ticks_per_day = 0;
};

template <Duration Offset, Time Key>
struct OffsetScale<Offset, Key> {
    static constexpr bool calendar = CalendarOffset<Offset, Key>;
    using Step = std::conditional_t<calendar, std::chrono::months::period, typename Tick<Key>::Period>;
    using Ratio = std::ratio_divide<typename Offset::period, Step>;
    static constexpr std::uint64_t ticks_per_day =
        calendar ? std::ratio_divide<std::chrono::days::period, typename Tick<Key>::Period>::num : 0;
};

template <class Key, class Offset>
Distance checked_distance(const Offset& offset, ErrorCode code, std::string_view role) {
    using Ratio = typename OffsetScale<Offset, Key>::Ratio;
    const auto distance = Distance::of(number_in(offset), Ratio::num, Ratio::den);
    if (!distance) fail(code, role, " is negative or NaN, but must be 0 or more");
    return *distance;
}

/// A bound with no offset, or the same one for every row.
template <class B, class Key>
struct ErasedBound {
    ErasedBound([[maybe_unused]] const B& bound, Memory* /*memory*/) : rule{B::kind} {
        if constexpr (B::has_offset) {
            rule.offset = checked_distance<Key>(bound.reader.value(0), ErrorCode::invalid_offset, "frame offset");
            rule.exclusive = bound.is_exclusive;
            rule.ticks_per_day = OffsetScale<typename B::Offset, Key>::ticks_per_day;
        }
    }

    BoundRule rule;
};

template <class B, class Key>
    requires B::from_column
struct ErasedBound<B, Key> {
    using Scale = OffsetScale<typename B::Offset, Key>;

    ErasedBound(const B& bound, Memory* memory)
        : source(bound.reader, memory),
          offsets(source, Scale::Ratio::num, Scale::Ratio::den),
          rule{B::kind, {}, &offsets, bound.is_exclusive, Scale::ticks_per_day} {}

    ReaderSource<decltype(B::reader)> source;
    ColumnOffsets<typename B::Offset> offsets;
    BoundRule rule;
};

/// With no frame given, the default one.
template <class F, class OrderKeys>
struct ErasedFrame {
    ErasedFrame(const NoFrame& /*frame*/, Memory* /*memory*/) {}

    FrameRule rule;
};

template <Unit U, class Start, class End, class OrderKeys>
struct ErasedFrame<Frame<U, Start, End>, OrderKeys> {
    using Key = std::conditional_t<U == Unit::range, typename SoleKey<OrderKeys>::Type, void>;

    ErasedFrame(const Frame<U, Start, End>& frame, Memory* memory)
        : start(Access::inside(frame).start, memory),
          end(Access::inside(frame).end, memory),
          rule{U, start.rule, end.rule, Access::inside(frame).exclude} {
        check_frame<OrderKeys>(frame);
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
