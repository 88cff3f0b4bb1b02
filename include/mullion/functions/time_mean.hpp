// Means and quantiles of whole ticks, found exactly and then rounded to the nearest of a finer unit's ticks.
#pragma once

#include <mullion/column/source.hpp>
#include <mullion/core/int128.hpp>

#include <chrono>
#include <cstdint>
#include <ratio>
#include <string_view>

namespace mullion::detail {

/// Counts in `Ticks`, `factor` of which make one tick of the input. A result halfway between two goes away from zero.
template <Integer Ticks>
struct FinerTicks {
    std::uint64_t factor;
    std::string_view type = "64 bits of time";  ///< For the message of an overflow.

    /// `sum / count`.
    [[nodiscard]] Ticks mean(Int128 sum, Row count) const {
        // Long division by 32-bit digits. The quotient lies among the values, so it fits 64 bits.
        const Int128 size = sum.magnitude();
        const std::uint64_t upper = size.high << 32 | size.low >> 32;
        const std::uint64_t lower = upper % count << 32 | (size.low & 0xffff'ffff);
        Int128 part = Int128::product(lower % count, factor) + Int128::of(count / 2);
        part.divide(count);
        const Int128 rounded = Int128::product(upper / count << 32 | lower / count, factor) + part;
        return narrowed(sum.is_negative() ? -rounded : rounded);
    }

    /// The point `fraction`, which is below 1, of the way from `low` up to `high`.
    [[nodiscard]] Ticks between(Ticks low, Ticks high, double fraction) const {
        // The high word of each product is whole ticks, and the low one a fraction of a tick.
        const Int128 coarse = Int128::product(static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low),
                                              static_cast<std::uint64_t>(fraction * 0x1p64));
        const Int128 fine = Int128::product(coarse.low, factor);
        const Int128 whole = Int128::of(low) + Int128::of(coarse.high);
        const Int128 scaled = Int128::product(whole.magnitude().low, factor);
        const Int128 below = (whole.is_negative() ? -scaled : scaled) + Int128::of(fine.high);
        const bool up = below.is_negative() ? fine.low > top_half : fine.low >= top_half;
        return narrowed(below + Int128::of(up ? 1 : 0));
    }

private:
    static constexpr std::uint64_t top_half = std::uint64_t{1} << 63;

    [[nodiscard]] Ticks narrowed(Int128 ticks) const {
        if (!ticks.fits<Ticks>()) fail(ErrorCode::overflow, "a mean or a quantile overflows ", type);
        return static_cast<Ticks>(ticks.low);
    }
};

/// A point in time as `avg` and `quantile_cont` take it. A date is a day of the system clock.
template <class T>
concept Instant = (TimePoint<T> || Date<T>) && Number<NumberIn<T>>;

/// The type of a mean of `T`, and the arithmetic that finds one.
template <Instant T>
struct MeanTime {
    using Point = std::conditional_t<Date<T>, std::chrono::sys_days, T>;
    using Length = std::common_type_t<typename Point::duration, std::chrono::microseconds>;
    using Type = std::chrono::time_point<typename Point::clock, Length>;
    using Ticks = typename Length::rep;
    static constexpr auto factor = std::ratio_divide<typename Point::period, typename Length::period>::num;

    /// `sum` is an `Int128` of whole ticks, or else a `double`.
    static Type mean(auto sum, Row count) {
        if constexpr (Integer<Ticks>) {
            return Type(Length(FinerTicks<Ticks>{factor}.mean(sum, count)));
        } else {
            return Type(Length(static_cast<Ticks>(sum / count * factor)));
        }
    }

    static Type between(const T& low, const T& high, double fraction) {
        const auto from = static_cast<Ticks>(number_in(low));
        const auto to = static_cast<Ticks>(number_in(high));
        if constexpr (Integer<Ticks>) {
            return Type(Length(FinerTicks<Ticks>{factor}.between(from, to, fraction)));
        } else {
            return Type(Length((from == to ? from : from + (to - from) * static_cast<Ticks>(fraction)) * factor));
        }
    }
};

}  // namespace mullion::detail
