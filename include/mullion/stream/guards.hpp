// How a stream copes with an exception, in a build that has them or one that has not.
#pragma once

#include <mullion/core/platform.hpp>

// clang needs no telling, and warns of it where a pragma has turned its optimiser off.
#if defined(MULLION_BUILTINS) && !defined(__clang__)
#define MULLION_INLINE_LAMBDA __attribute__((always_inline))
#else
#define MULLION_INLINE_LAMBDA
#endif

namespace mullion::detail::online {

/// What `action()` gives. If it throws, `remedy()` is called on the way out.
MULLION_INLINE decltype(auto) guarded(const auto& action, [[maybe_unused]] const auto& remedy) {
#ifdef MULLION_EXCEPTIONS
    try {
        return action();
    } catch (...) {
        remedy();
        throw;
    }
#else
    return action();
#endif
}

/// Calls `action()`, and gives up silently if it throws an `Exception`.
template <class Exception>
void attempt(const auto& action) {
#ifdef MULLION_EXCEPTIONS
    try {
        action();
    } catch (const Exception&) {  // NOLINT(bugprone-empty-catch)
    }
#else
    action();
#endif
}

}  // namespace mullion::detail::online
