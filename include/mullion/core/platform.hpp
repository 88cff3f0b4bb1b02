// The builtins and system calls that the library uses, each with a standard twin that MULLION_PORTABLE selects.
#pragma once

#include <mullion/core/config.hpp>

#include <atomic>
#include <cmath>
#include <cstddef>
#include <cstdint>

#if defined(__GNUC__) && !defined(MULLION_PORTABLE)
#define MULLION_BUILTINS
#if defined(__x86_64__) && !defined(__AVX2__) && !defined(_WIN32) && defined(__OPTIMIZE__)
#define MULLION_DISPATCH_AVX2  // Not on Windows, where GCC does not align the stack for AVX.
#endif
#if defined(__SSE2__)
#define MULLION_SSE2
#include <emmintrin.h>
#endif
#if defined(__linux__)
#define MULLION_HUGE_PAGES
#include <sched.h>
#include <sys/mman.h>
#endif
#endif

// NOINLINE and COLD keep compile times down: COLD is for code that runs once a call or less, and is compiled for size.
#ifdef MULLION_BUILTINS
#define MULLION_NOINLINE __attribute__((noinline))
#define MULLION_COLD __attribute__((noinline, cold))
#define MULLION_INLINE inline __attribute__((always_inline))
#else
#define MULLION_NOINLINE
#define MULLION_COLD
#define MULLION_INLINE inline
#endif

// Promises that the iterations of the next loop do not depend on each other through memory.
#if defined(MULLION_BUILTINS) && !defined(__clang__)
#define MULLION_INDEPENDENT _Pragma("GCC ivdep")
#else
#define MULLION_INDEPENDENT
#endif

// Unrolls the next loop up to eight times.
#ifdef MULLION_BUILTINS
#define MULLION_UNROLL _Pragma("GCC unroll 8")
#else
#define MULLION_UNROLL
#endif

namespace mullion::detail {

/// Starts to load the memory `ahead` bytes past `address`, which need not exist.
MULLION_INLINE void prefetch([[maybe_unused]] const void* address, [[maybe_unused]] std::size_t ahead = 0) {
#ifdef MULLION_BUILTINS
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(address) + ahead));
#endif
}

/// `prefetch` into the second-level cache only, which lets twice as many misses be under way.
MULLION_INLINE void prefetch_far([[maybe_unused]] const void* address, [[maybe_unused]] std::size_t ahead = 0) {
#ifdef MULLION_BUILTINS
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(address) + ahead), 0, 1);
#endif
}

/// Clears the bits of `byte` that are not in `kept`, while other threads do the same.
inline void clear_bits_atomically(std::uint8_t& byte, std::uint8_t kept) {
#if defined(MULLION_BUILTINS) || !defined(__cpp_lib_atomic_ref)  // libc++ has no `atomic_ref` before version 19.
    __atomic_fetch_and(&byte, kept, __ATOMIC_RELAXED);
#else
    std::atomic_ref(byte).fetch_and(kept, std::memory_order_relaxed);
#endif
}

inline constexpr std::size_t huge_page = std::size_t{2} << 20;

#if defined(MULLION_HUGE_PAGES) && defined(MADV_HUGEPAGE)
inline constexpr bool has_huge_pages = true;
inline void prefer_huge_pages(void* start, std::size_t bytes) { ::madvise(start, bytes, MADV_HUGEPAGE); }
#else
inline constexpr bool has_huge_pages = false;
inline void prefer_huge_pages(void* /*start*/, std::size_t /*bytes*/) {}
#endif

/// How many cores this thread, and so those that it starts, may run on; or 0 if that is not known.
inline unsigned allowed_cores() {
#if defined(MULLION_BUILTINS) && defined(__linux__) && defined(CPU_COUNT)
    cpu_set_t cores;
    if (::sched_getaffinity(0, sizeof cores, &cores) == 0) return static_cast<unsigned>(CPU_COUNT(&cores));
#endif
    return 0;
}

/// Calls `step(i)` for each `i` below `count` rounded down to whole lanes: the only loop that GCC vectorises at -O2.
template <std::size_t Lanes, class Step>
MULLION_INLINE void in_whole_lanes(std::size_t count, Step step) {
    for (std::size_t i = 0; i + Lanes <= count; i += Lanes) {
        MULLION_INDEPENDENT
        for (std::size_t lane = 0; lane < Lanes; ++lane) step(i + lane);
    }
}

/// Calls `step(i)` for each `i` below `count`.
template <class Step>
MULLION_INLINE void in_lanes(std::size_t count, Step step) {
    in_whole_lanes<32>(count, step);
    for (std::size_t i = count / 32 * 32; i < count; ++i) step(i);
}

/// Calls `step(i)` for each `i` below `count`, and `ahead(i)` before each eight of them. Loads that are started there,
/// a few at a time, cost nothing; all at once, they stall.
template <class Ahead, class Step>
MULLION_INLINE void in_eights(std::size_t count, Ahead ahead, Step step) {
    std::size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        ahead(i);
        MULLION_UNROLL
        for (std::size_t j = 0; j < 8; ++j) step(i + j);
    }
    for (; i < count; ++i) step(i);
}

#ifdef MULLION_DISPATCH_AVX2
inline bool has_avx2() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"); }

// FMA stays off, so that both twins round alike.
template <class Job>
__attribute__((target("avx2,bmi,bmi2"), flatten)) auto with_avx2(Job job) {
    return job();
}
#endif

/// Runs `job`, compiled for AVX2 where the processor has it. It should capture by value.
template <class Job>
MULLION_INLINE auto with_wide_vectors(Job job) {
#ifdef MULLION_DISPATCH_AVX2
    if (has_avx2()) return with_avx2(job);
#endif
    return job();
}

/// Calls `step(i)` for each `i` below `count` as vector code. The steps must be independent and capture by value.
template <class Step>
MULLION_INLINE void vectorised(std::size_t count, Step step) {
#ifdef MULLION_DISPATCH_AVX2
    // One plain loop serves as the tail and as the twin for older processors.
    std::size_t done = 0;
    if (count >= 32 && has_avx2()) {
        with_avx2([=] { in_whole_lanes<32>(count, step); });
        done = count / 32 * 32;
    }
    for (; done < count; ++done) step(done);
#else
    in_lanes(count, step);
#endif
}

/// As `vectorised`, and returns the bits that are set in what any step returns.
template <class Step>
MULLION_INLINE std::uint64_t vectorised_or(std::size_t count, Step step) {
    const auto whole_lanes = [=] {
        std::uint64_t some = 0;
        in_whole_lanes<32>(count, [&](std::size_t i) { some |= step(i); });
        return some;
    };
    std::size_t done = count / 32 * 32;
#ifdef MULLION_DISPATCH_AVX2
    if (!has_avx2()) done = 0;
    std::uint64_t bits = done > 0 ? with_avx2(whole_lanes) : 0;
#else
    std::uint64_t bits = whole_lanes();
#endif
    for (; done < count; ++done) bits |= step(done);
    return bits;
}

/// A bit for each of at most 64 bytes, set where it is `value`.
inline std::uint64_t bytes_equal_to(std::uint8_t value, const std::uint8_t* bytes, std::size_t count) {
    std::uint64_t bits = 0;
    std::size_t done = 0;
#ifdef MULLION_SSE2
    for (const __m128i wanted = _mm_set1_epi8(static_cast<char>(value)); done + 16 <= count; done += 16) {
        const __m128i some = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes + done));
        bits |= static_cast<std::uint64_t>(_mm_movemask_epi8(_mm_cmpeq_epi8(some, wanted))) << done;
    }
#endif
    for (; done < count; ++done) bits |= std::uint64_t{bytes[done] == value} << done;
    return bits;
}

#ifdef MULLION_DISPATCH_AVX2
/// Returns how many it took. The instruction is spelt out, since the header that names it takes a second to compile.
__attribute__((target("avx2"))) inline std::size_t take_square_roots_by_fours(double* numbers, std::size_t count) {
    using Four = double __attribute__((vector_size(32)));
    std::size_t done = 0;
    for (Four four; done + 4 <= count; done += 4) {
        __builtin_memcpy(&four, numbers + done, sizeof four);
        __asm__("vsqrtpd %0, %0" : "+x"(four));
        __builtin_memcpy(numbers + done, &four, sizeof four);
    }
    return done;
}
#endif

/// Replaces each number, none of them negative, by its square root. `std::sqrt` may set `errno`, so it never
/// vectorises.
inline void take_square_roots(double* numbers, std::size_t count) {
    std::size_t done = 0;
#ifdef MULLION_DISPATCH_AVX2
    if (has_avx2()) done = take_square_roots_by_fours(numbers, count);
#endif
#ifdef MULLION_SSE2
    for (; done + 2 <= count; done += 2) _mm_storeu_pd(numbers + done, _mm_sqrt_pd(_mm_loadu_pd(numbers + done)));
#endif
    for (; done < count; ++done) numbers[done] = std::sqrt(numbers[done]);
}

}  // namespace mullion::detail
