// Whether the compiler has been told to break the rules of IEEE 754, on which NaN and the statistics depend.
#pragma once

#include <mullion/core/config.hpp>

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
// Unlike a pragma, this is shown even where the headers are a system's, as installed ones are.
#warning "mullion: under -ffast-math, NaN and infinities give wrong results, and statistics lose digits"
#elif defined(_M_FP_FAST)
#pragma message("mullion: under /fp:fast, NaN and infinities give wrong results, and statistics lose digits")
#endif

namespace mullion::detail {

/// False if every test for NaN may be compiled away. A template, so that it can wait in a `static_assert`.
template <class Float>
#if (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || defined(_M_FP_FAST)
inline constexpr bool can_test_nan = false;
#else
inline constexpr bool can_test_nan = true;
#endif

}  // namespace mullion::detail
