// A vector of doubles, for the kernels whose running numbers must stay in registers.
#pragma once

#include <mullion/core/platform.hpp>

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

// GCC 12 builds a vector lane by lane, and then warns that the lanes still to come are not set.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif

namespace mullion::detail {

/// Each operation works lane by lane, so results do not depend on how many lanes there are. It is meant for code under
/// `with_wide_vectors`, and to be inlined there: how a vector is passed depends on the processor.
struct Doubles {
#ifdef MULLION_BUILTINS
    using Vector [[gnu::vector_size(32), gnu::aligned(8), gnu::may_alias]] = double;
#else
    using Vector = double;
#endif
    static constexpr std::size_t lanes = sizeof(Vector) / sizeof(double);

    Vector vector;

    static MULLION_INLINE Doubles all(double number) { return {number - Vector{}}; }

    static MULLION_INLINE Doubles load(const double* numbers) { return {*reinterpret_cast<const Vector*>(numbers)}; }

    /// From `numbers[0]`, `numbers[stride]` and so on.
    static MULLION_INLINE Doubles load(const double* numbers, [[maybe_unused]] std::size_t stride) {
#ifdef MULLION_BUILTINS
        return {Vector{numbers[0], numbers[stride], numbers[2 * stride], numbers[3 * stride]}};
#else
        return {*numbers};
#endif
    }

    template <class Number>
    MULLION_INLINE void store(Number* out, [[maybe_unused]] std::size_t stride = 1) const {
#ifdef MULLION_BUILTINS
        MULLION_UNROLL
        for (std::size_t lane = 0; lane < lanes; ++lane) out[lane * stride] = static_cast<Number>(vector[lane]);
#else
        *out = static_cast<Number>(vector);
#endif
    }

    friend MULLION_INLINE Doubles operator+(const Doubles& a, const Doubles& b) { return {a.vector + b.vector}; }
    friend MULLION_INLINE Doubles operator-(const Doubles& a, const Doubles& b) { return {a.vector - b.vector}; }
    friend MULLION_INLINE Doubles operator*(const Doubles& a, const Doubles& b) { return {a.vector * b.vector}; }
    friend MULLION_INLINE Doubles operator/(const Doubles& a, const Doubles& b) { return {a.vector / b.vector}; }

    /// `then` in the lanes where this is below `limit`, and `otherwise` in the rest.
    [[nodiscard]] MULLION_INLINE Doubles if_below(const Doubles& limit, const Doubles& then,
                                                  const Doubles& otherwise) const {
        return {vector < limit.vector ? then.vector : otherwise.vector};
    }

    [[nodiscard]] MULLION_INLINE Doubles at_least(const Doubles& least) const { return if_below(least, least, *this); }

    /// The square root, or 0 of a negative number.
    [[nodiscard]] MULLION_INLINE Doubles root() const {
        Doubles result = at_least(all(0));
        take_square_roots(reinterpret_cast<double*>(&result.vector), lanes);
        return result;
    }
};

template <std::floating_point Number>
bool has_nan(const Number* numbers, std::size_t count) {
    std::conditional_t<sizeof(Number) == 4, std::int32_t, std::int64_t> found = 0;
    return with_wide_vectors([=]() mutable {
        in_lanes(count, [&](std::size_t i) { found |= std::isnan(numbers[i]) ? -1 : 0; });
        return found != 0;
    });
}

}  // namespace mullion::detail

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
