// A number in a checkpoint. It has no width: any type that holds its value exactly can load it.
#pragma once

#include <mullion/column/element.hpp>
#include <mullion/core/int128.hpp>
#include <mullion/stream/checkpoint/blocks.hpp>

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace mullion::detail::online {

template <class T>
concept WideInteger =
#ifdef __SIZEOF_INT128__
    std::same_as<T, __int128_t> || std::same_as<T, __uint128_t> ||
#endif
    std::same_as<T, Int128>;

template <class T>
concept Numeric = std::is_arithmetic_v<T> || WideInteger<T>;

/// The first byte of a number. Any below `positive` is that integer itself.
enum Lead : std::uint8_t {
    positive = 0xd0,   ///< Plus 0 to 15: 1 to 16 bytes follow.
    negative = 0xe0,   ///< The same, for -1 less the number.
    binary64 = 0xf0,   ///< The 8 bytes of a double follow.
    long_real = 0xf1,  ///< A power of two follows, and three doubles whose sum it multiplies.
    end_of_object = 0xff
};

/// An integer of either sign: `size`, or if it is negative, `size` with its bits inverted.
struct SignedSize {
    bool is_negative;
    Int128 size;

    template <class T>
    static MULLION_INLINE SignedSize of(T number) {
        if constexpr (std::same_as<T, Int128>) {
            return number.is_negative() ? SignedSize{true, {~number.low, ~number.high}} : SignedSize{false, number};
        } else if constexpr (WideInteger<T>) {
            const Int128 bits{static_cast<std::uint64_t>(number), static_cast<std::uint64_t>(number >> 64)};
            return static_cast<T>(-1) < T{1} ? of(bits) : SignedSize{false, bits};
        } else if constexpr (std::same_as<T, char>) {  // Which is signed on only some machines.
            return of(static_cast<unsigned char>(number));
        } else {
            return of(Int128::of(number));
        }
    }

    /// Whether `number` could take this value.
    template <class T>
    MULLION_INLINE bool store_in(T& number) const {
        const Int128 bits = is_negative ? Int128{~size.low, ~size.high} : size;
        if constexpr (std::same_as<T, Int128>) {
            number = bits;
        } else if constexpr (WideInteger<T>) {
            number = static_cast<T>(bits.high) << 64 | bits.low;
        } else {
            number = static_cast<T>(bits.low);
        }
        const SignedSize stored = of(number);
        return stored.is_negative == is_negative && stored.size == size;
    }
};

MULLION_NOINLINE inline void put_integer(BlockWriter& out, SignedSize number) {
    const auto [low, high] = number.size;
    if (!number.is_negative && high == 0 && low < positive) return out.put(static_cast<std::uint8_t>(low));
    const unsigned count =
        (static_cast<unsigned>(high != 0 ? 64 + std::bit_width(high) : std::bit_width(low | 1)) + 7) / 8;
    out.put(static_cast<std::uint8_t>(unsigned{number.is_negative ? negative : positive} + count - 1));
    out.put(low, std::min(count, 8U));
    if (count > 8) out.put(high, count - 8);
}

MULLION_NOINLINE inline void put_double(BlockWriter& out, double number) {
    out.put(binary64);
    out.put(std::bit_cast<std::uint64_t>(number), 8);
}

/// `number` as a `To`, or the nearest that is finite if it is.
template <std::floating_point To>
To nearest(long double number) {
    constexpr long double most = std::numeric_limits<To>::max();
    const volatile auto rounded = static_cast<To>(std::isfinite(number) ? std::clamp(number, -most, most) : number);
    return rounded;  // Through memory, since x87 registers would keep more digits.
}

MULLION_NOINLINE inline void put_long_double(BlockWriter& out, long double number) {
    if (std::isnan(number) || nearest<double>(number) == number) return put_double(out, nearest<double>(number));
    int exponent = 0;
    long double rest = std::frexp(number, &exponent);
    out.put(long_real);
    put_integer(out, SignedSize::of(exponent));
    for (int part = 0; part < 3; ++part) {
        out.put(std::bit_cast<std::uint64_t>(nearest<double>(rest)), 8);
        rest -= nearest<double>(rest);
    }
}

template <Numeric T>
void put_number(BlockWriter& out, T number) {
    if constexpr (std::same_as<T, long double>) {
        put_long_double(out, number);
    } else if constexpr (std::floating_point<T>) {
        put_double(out, number);
    } else {
        put_integer(out, SignedSize::of(number));
    }
}

[[noreturn]] MULLION_COLD inline void refuse_misfit() {
    fail(ErrorCode::bad_checkpoint, "the checkpoint holds a value that does not fit its type in this program");
}

/// The rest of an integer that starts with `lead`.
MULLION_INLINE SignedSize get_integer(BlockReader& in, std::uint8_t lead) {
    if (lead < positive) return {false, {lead, 0}};
    if (lead >= binary64) refuse_damage("a number is of no known form");
    const unsigned count = lead % 16U + 1;
    const std::uint64_t low = in.get(std::min(count, 8U));
    return {lead >= negative, {low, count > 8 ? in.get(count - 8) : 0}};
}

/// The rest of a number of any form. A column's width decides whether some states hold integers or doubles.
MULLION_NOINLINE inline long double get_real(BlockReader& in, std::uint8_t lead) {
    const auto part = [&] { return std::bit_cast<double>(in.get(8)); };
    if (lead == binary64) return part();
    std::int64_t whole = 0;
    if (!get_integer(in, lead == long_real ? in.get() : lead).store_in(whole)) refuse_misfit();
    if (lead != long_real) {
        const auto real = static_cast<long double>(whole);
        if (real >= 0x1p63L || static_cast<std::int64_t>(real) != whole) refuse_misfit();
        return real;
    }
    const std::array<double, 3> parts{part(), part(), part()};
    const long double sum = parts[0] + (parts[1] + static_cast<long double>(parts[2]));
    const auto exponent = static_cast<int>(std::clamp<std::int64_t>(whole, -100'000, 100'000));
    const long double real = std::ldexp(sum, exponent);
    if (sum - parts[0] - parts[1] != parts[2] || std::ldexp(real, -exponent) != sum) refuse_misfit();
    return real;
}

/// Loads a number. An integer takes the whole part of a real, and the fraction that it lacks is returned.
template <Numeric T>
MULLION_NOINLINE double get_whole_part(BlockReader& in, T& number) {
    const std::uint8_t lead = in.get();
    if constexpr (std::floating_point<T>) {
        if (sizeof(T) >= sizeof(double) && lead == binary64) {
            number = static_cast<T>(std::bit_cast<double>(in.get(8)));
        } else {
            const long double real = get_real(in, lead);
            number = online::nearest<T>(real);
            if (number != real && !std::isnan(real)) refuse_misfit();
        }
        return 0;
    } else if (lead < binary64) {
        if (!get_integer(in, lead).store_in(number)) refuse_misfit();
        return 0;
    } else {
        const long double real = get_real(in, lead);
        const auto whole = static_cast<std::int64_t>(std::abs(real) < 0x1p63L ? real : 0);
        if (!(std::abs(real - whole) < 1) || !SignedSize::of(whole).store_in(number)) refuse_misfit();
        return static_cast<double>(real - whole);
    }
}

}  // namespace mullion::detail::online
