// A RANGE offset in decimal digits, measured in the ticks of a key that has more or fewer decimal places.
#pragma once

#include <mullion/sweep/frame_rule.hpp>
#include <mullion/table/decimal.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>

namespace mullion::detail::sql {

/// A `Distance` of up to 38 digits.
struct DecimalOffset {
    std::optional<Int128> whole;  ///< None if it has more.
    bool fraction = false;

    /// `digits`, which is not negative, times ten to the power of `places`.
    static DecimalOffset of(Int128 digits, int places) {
        bool fraction = false;
        for (int step = 0; places < 0; places += step) {
            step = std::min(-places, 18);
            fraction |= digits.divide(powers_of_ten[static_cast<std::size_t>(step)].low) != 0;
        }
        return {try_scale_up(digits, places), fraction};
    }

    [[nodiscard]] Distance narrowed() const {
        return whole && whole->high == 0 ? Distance{whole->low, fraction} : Distance{~std::uint64_t{0}, true};
    }
};

}  // namespace mullion::detail::sql
