// The compile-time rules for which frames suit which order keys.
#pragma once

#include <mullion/window/frame.hpp>
#include <mullion/window/order_key.hpp>

#include <chrono>
#include <ratio>
#include <tuple>

namespace mullion::detail {

/// Whether `Offset` moves `Key` through the calendar, and not by a fixed length.
template <class Offset, class Key>
concept CalendarOffset = InMonths<Offset> && !InMonths<Key>;

/// Whether a distance between two values of `T` means something.
template <class T>
concept Measurable = (Number<T> || Time<T>) && HasOrdinal<T>;

struct Unordered {};

/// The value type of the only key, if it is a real column, in a tuple of order keys, `Unordered` if there is none, and
/// otherwise void.
template <class OrderKeys>
struct SoleKey {
    using Type = void;
};
template <>
struct SoleKey<std::tuple<>> {
    using Type = Unordered;
};
template <class R>
    requires(!std::same_as<R, InputOrder>)
struct SoleKey<std::tuple<OrderKey<R>>> {
    using Type = typename R::Value;
};

template <class Offset, class OrderKeys>
constexpr void check_range_offset() {
    using Value = typename SoleKey<OrderKeys>::Type;
    if constexpr (std::tuple_size_v<OrderKeys> != 1) {
        static_assert(never<Offset>, "a RANGE offset or a session gap needs exactly one order key");
    } else if constexpr (std::is_void_v<Value>) {
        static_assert(never<Offset>,
                      "a RANGE offset or a session gap cannot be measured on input_order: order by a column");
    } else if constexpr (!Measurable<Value>) {
        static_assert(never<Offset>,
                      "a RANGE offset or a session gap needs a numeric or time order key, not text or another type");
    } else if constexpr (Integer<Value>) {
        static_assert(Integer<Offset>, "an integer order key takes an integer offset");
    } else if constexpr (Number<Value>) {
        static_assert(Number<Offset>, "a floating-point order key takes a number as its offset");
    } else if constexpr (!Duration<Offset>) {
        static_assert(never<Offset>, "a time order key takes a duration as its offset, such as std::chrono::days{7}");
    } else if constexpr (CalendarOffset<Offset, Value>) {
        static_assert(!Duration<Value> && std::signed_integral<NumberIn<Value>> && Integer<NumberIn<Offset>> &&
                          std::ratio_divide<std::chrono::days::period, typename Tick<Value>::Period>::den == 1,
                      "a calendar offset is whole months or years, on a date or an integer time point");
    }
}

/// Whether `Key` is an instant in ticks on which a zone's clocks can be read.
template <class Key>
concept ZonedKey = TimePoint<Key> && std::same_as<typename Key::clock, std::chrono::system_clock> &&
                   std::signed_integral<typename Key::rep> && (Key::period::num == 1 || Key::period::den == 1) &&
                   std::ratio_less_v<typename Key::period, std::chrono::days::period> &&
                   std::ratio_divide<std::chrono::days::period, typename Key::period>::den == 1;

template <class Key>
constexpr void refuse_zone() {
    static_assert(never<Key>,
                  ".in(zone) needs an order key of instants, such as sys_seconds: a date or a local time is already on "
                  "the zone's clocks, so remove .in(zone)");
}

template <class B, class OrderKeys>
constexpr void check_range_bound() {
    using Sole = typename SoleKey<OrderKeys>::Type;
    if constexpr (B::zoned && Time<Sole> && !ZonedKey<Sole>) {
        refuse_zone<Sole>();
    } else if constexpr (B::has_offset) {
        check_range_offset<typename B::Offset, OrderKeys>();
    }
}

template <class OrderKeys>
constexpr void require_groups() {
    static_assert(std::tuple_size_v<OrderKeys> > 0, "a GROUPS frame needs an ordered window: add .order_by(...)");
}

template <class OrderKeys, class F>
struct FrameChecks {
    static constexpr void run() {}
};

template <class OrderKeys, Unit U, class Start, class End>
struct FrameChecks<OrderKeys, Frame<U, Start, End>> {
    static constexpr void run() {
        if constexpr (U == Unit::groups) require_groups<OrderKeys>();
        if constexpr (U == Unit::range) {
            check_range_bound<Start, OrderKeys>();
            check_range_bound<End, OrderKeys>();
        }
    }
};

/// Holds the `static_assert`s for `F`, a frame or `NoFrame`.
template <class OrderKeys, class F>
constexpr void check_frame() {
    FrameChecks<OrderKeys, F>::run();
}

}  // namespace mullion::detail
