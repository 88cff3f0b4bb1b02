// Arithmetic for statistics on numbers that a double cannot hold: they are subtracted first, and rounded after.
#pragma once

#include <mullion/column/element.hpp>
#include <mullion/core/int128.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <compare>
#include <cstdint>
#include <limits>
#include <utility>

namespace mullion::detail {

/// `(high + middle + low) / divisor`: a 128-bit integer or a decimal, cut into parts that each subtract exactly. Any
/// double is one too, so this one cell serves columns whose types are known only at run time. The numbers of a column
/// share their divisor.
struct Limbs {
    double high, middle, low, divisor;

    static Limbs of(double number) { return {number, 0, 0, 1}; }

    static Limbs of(Int128 digits, double divisor = 1) { return cut(digits, digits.is_negative(), divisor); }

    template <std::integral T>
    static Limbs of(T whole) {
        if constexpr (sizeof(T) > 8) {
            const Int128 bits{static_cast<std::uint64_t>(whole), static_cast<std::uint64_t>(whole >> 64)};
            return cut(bits, std::signed_integral<T> && bits.is_negative(), 1);
        } else {
            return of(Int128::of(whole));
        }
    }

    static Limbs of(const Limbs& number) { return number; }

    explicit operator double() const { return (high + middle + low) / divisor; }

    friend auto operator<=>(const Limbs&, const Limbs&) = default;

private:
    static Limbs cut(Int128 bits, bool negative, double divisor) {
        const Int128 size = negative ? -bits : bits;
        const auto limb = [=](std::uint64_t from, double weight) {
            return static_cast<double>(from % (std::uint64_t{1} << 43)) * (negative ? -weight : weight);
        };
        return {limb(size.high >> 22, 0x1p86), limb(size.high << 21 | size.low >> 43, 0x1p43), limb(size.low, 1),
                divisor};
    }
};

/// Whether some values of `T` lie between two doubles.
template <class T>
concept FinerThanDouble = std::same_as<T, Limbs> || (std::integral<T> && sizeof(T) > 4);

/// The cell in which a statistic takes a number.
template <class T>
using ExactCell = std::conditional_t<FinerThanDouble<T>, T, double>;

/// `number` as it will be once it is stored. The x87 of 32-bit x86 keeps more digits until then.
MULLION_INLINE double as_stored(double number) {
    const std::conditional_t<FLT_EVAL_METHOD == 0, double, volatile double> stored = number;
    return stored;
}

/// `to - from`, rounded only once it is found.
MULLION_INLINE double difference(double to, double from) { return to - from; }

MULLION_INLINE double difference(const Limbs& to, const Limbs& from) {
    return ((to.high - from.high) + (to.middle - from.middle) + (to.low - from.low)) / to.divisor;
}

template <std::integral T>
MULLION_INLINE double difference(T to, T from) {
    using Unsigned = std::make_unsigned_t<T>;
    const auto wrapped = static_cast<std::make_signed_t<T>>(static_cast<Unsigned>(to) - static_cast<Unsigned>(from));
    if ((wrapped < 0) != (to < from)) [[unlikely]]  // So far apart that nothing cancels.
        return static_cast<double>(to) - static_cast<double>(from);
    return static_cast<double>(wrapped);
}

/// A number of the type of `from` that is as near as can be to `from + step`, where that lies among a column's values.
inline double moved_by(double from, double step) { return as_stored(from + step); }

inline Limbs moved_by(const Limbs& from, double step) {
    return {from.high, from.middle, as_stored(from.low + step * from.divisor), from.divisor};
}

template <std::integral T>
T moved_by(T from, double step) {
    using Unsigned = std::make_unsigned_t<T>;
    // A long step falls a little short, so that its rounding cannot carry it past the type's last value.
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative, and may be too large for lround
    const auto size = static_cast<Unsigned>(std::abs(step) * (1 - 0x1p-40) + 0.5);
    return static_cast<T>(step < 0 ? static_cast<Unsigned>(from) - size : static_cast<Unsigned>(from) + size);
}

/// A double near `number`, and what it lacks.
inline std::pair<double, double> rounded_and_rest(double number) { return {number, -0.0}; }

template <FinerThanDouble T>
std::pair<double, double> rounded_and_rest(const T& number) {
    const Limbs parts = Limbs::of(number);
    const double digits = as_stored(parts.high + parts.middle + parts.low);
    return {digits / parts.divisor, (parts.high - digits + parts.middle + parts.low) / parts.divisor};
}

/// The number `fraction` of the way from `from` to `to`, given what arithmetic on doubles has `found` for it. That is
/// found anew if the ends had to be rounded, and never lies outside them.
template <class Number>
MULLION_INLINE double settled_between(const Number& from, const Number& to, double fraction, double found) {
    const auto a = static_cast<double>(from);
    const auto b = static_cast<double>(to);
    if constexpr (FinerThanDouble<Number>) {
        if (std::same_as<Number, Limbs> || std::max(std::abs(a), std::abs(b)) >= 0x1p53) [[unlikely]] {
            const Limbs x = Limbs::of(from);
            const Limbs y = Limbs::of(to);
            const auto mix = [=](double p, double q) { return p == q ? p : (1 - fraction) * p + fraction * q; };
            found =
                static_cast<double>(Limbs{mix(x.high, y.high), mix(x.middle, y.middle), mix(x.low, y.low), x.divisor});
        }
    }
    return std::min(std::max(found, std::min(a, b)), std::max(a, b));
}

/// `square`, which comes of `distance`, or the least double if it has underflowed: only equal values may give 0.
MULLION_INLINE double unless_underflowed(double square, double distance) {
    const double size = std::abs(distance);
    const double least =
        size < std::numeric_limits<double>::denorm_min() ? size : std::numeric_limits<double>::denorm_min();
    return least > square ? least : square;
}

/// `result`, or NaN if `sum`, a sum of powers of distances on which it rests, has overflowed or is so small that its
/// terms lost digits.
MULLION_INLINE double if_in_range(double sum, double result) {
    return sum >= 0x1p-1000 && sum <= std::numeric_limits<double>::max() ? result
                                                                         : std::numeric_limits<double>::quiet_NaN();
}

}  // namespace mullion::detail
