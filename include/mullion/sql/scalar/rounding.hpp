// Rounds doubles as Spark does: by the shortest decimal digits that stand for them, so that 1.005 becomes 1.01.
#pragma once

#include <mullion/sql/parse/numeral.hpp>
#include <mullion/sql/scalar/decimal_arithmetic.hpp>
#include <mullion/sql/scalar/kernel.hpp>

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <string_view>

namespace mullion::detail::sql {

/// The fewest digits that read back as `x`, which is finite: as a float if `single`.
MULLION_NOINLINE inline Numeral shortest_digits(double x, bool single = false) {
    std::array<char, 32> room;
    char* const first = room.data();
    char* const last = first + room.size();
    const char* end = single ? std::to_chars(first, last, static_cast<float>(x), std::chars_format::scientific).ptr
                             : std::to_chars(first, last, x, std::chars_format::scientific).ptr;
    std::string_view text{first, static_cast<std::size_t>(end - first)};
    return *take_number(text);
}

MULLION_NOINLINE inline double round_by_digits(double x, int places) {
    if (!std::isfinite(x)) return x;
    const Numeral number = shortest_digits(x);
    if (number.fits_places(places)) return x + 0.0;
    const auto kept = static_cast<std::int64_t>(digits_of(number, places)->low);  // A double has at most 17 digits.
    return Numeral{std::to_string(magnitude(kept)), -places, kept < 0}.to_double();
}

/// A value rounds up if it is at least the double nearest to the midpoint: for `1.005` and 2 places, `100.5 / 100`.
/// That is the rule of the shortest digits while the midpoint has at most 15, a power of ten is exact, and every
/// step is rounded to a double.
inline void round_doubles(Batch& batch, int places, bool single) {
    const auto* in = batch.operands[0].as<double>();
    auto* out = batch.out<double>();
    const bool quick = doubles_round_once && places >= 0 && places <= 22;
    const double unit = quick ? exact_power_of_ten(places) : 0;
    if (quick) {
        vectorised(batch.count, [=](std::size_t i) {
            // Any whole number within a half of `size * unit - 0.5` leaves just two results to choose between.
            const double size = std::abs(in[i]);
#ifdef __FAST_MATH__
            const double below = std::floor(size * unit);
#else
            const double below = (size * unit - 0.5 + 0x1.8p52) - 0x1.8p52;
#endif
            const double up = size >= (below + 0.5) / unit ? 1.0 : 0.0;
            out[i] = std::copysign((below + up) / unit, in[i]) + 0.0;
        });
    }
    for (std::size_t i = 0; i < batch.count; ++i) {
        if (!quick || !(std::abs(in[i]) * unit < 1e14)) out[i] = round_by_digits(in[i], places);
    }
    for (std::size_t i = 0; single && i < batch.count; ++i) out[i] = static_cast<float>(out[i]);
}

inline Kernel round_kernel(const LogicalType& type, int places) {
    return batch_kernel(type, {CellKind::float64},
                        [places, single = type.bits < 64](Batch& batch) { round_doubles(batch, places, single); });
}

}  // namespace mullion::detail::sql
