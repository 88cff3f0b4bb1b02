// Sixteen counters that are compared and stepped as vectors. Compilers do not find this form in plain loops.
#pragma once

#include <mullion/core/platform.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace mullion::detail {

/// Counter `i` has the limit `keys[i] + step`.
class SixteenCounts {
public:
    static constexpr std::size_t size = 16;

    MULLION_INLINE SixteenCounts(const std::uint64_t* keys, std::uint64_t step) {
        MULLION_UNROLL
        for (std::size_t i = 0; i < parts; ++i) {
            Unsigned own;
            std::memcpy(&own, keys + i * (size / parts), sizeof own);
            limits_[i] = Signed(own + (step + sign));
        }
    }

    /// Steps each counter whose limit is above `key`.
    MULLION_INLINE void count_if_above(std::uint64_t key) {
        const auto shifted = static_cast<std::int64_t>(key + sign);
        MULLION_UNROLL
        for (std::size_t i = 0; i < parts; ++i) counts_[i] += truth * (limits_[i] > shifted);
    }

    /// Writes each count plus `start`.
    MULLION_INLINE void write(std::uint32_t start, std::uint32_t* out) const {
        std::array<std::int64_t, size> all;
        MULLION_UNROLL
        for (std::size_t i = 0; i < parts; ++i) std::memcpy(&all[i * (size / parts)], &counts_[i], sizeof(Signed));
        in_whole_lanes<size>(size, [&](std::size_t i) { out[i] = start + static_cast<std::uint32_t>(all[i]); });
    }

private:
#ifdef MULLION_BUILTINS
    using Signed = std::int64_t __attribute__((vector_size(32)));
    using Unsigned = std::uint64_t __attribute__((vector_size(32)));
    static constexpr std::int64_t truth = -1;  ///< What a comparison gives.
#else
    using Signed = std::int64_t;
    using Unsigned = std::uint64_t;
    static constexpr std::int64_t truth = 1;
#endif
    static constexpr std::size_t parts = size * sizeof(std::int64_t) / sizeof(Signed);
    /// Vectors compare only signed integers.
    static constexpr std::uint64_t sign = std::uint64_t{1} << 63;

    Signed limits_[parts];  // `std::array` would drop the attribute.
    Signed counts_[parts] = {};
};

}  // namespace mullion::detail
