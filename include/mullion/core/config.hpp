// The modes that a file may be compiled in, and what keeps files of different modes apart in one program.
#pragma once

#include <version>

// `min` and `max` are two of our functions. libstdc++, included above, has already removed the macros of windows.h.
#if defined(min) || defined(max)
#error \
    "mullion: min and max are macros here, so ml::min and ml::max cannot be called: define NOMINMAX before <windows.h>"
#undef min
#undef max
#endif

// Marks a parameter, or `this`, that the result borrows from, so that a compiler can warn when it is a temporary.
#if __has_cpp_attribute(clang::lifetimebound)
#define MULLION_LIFETIMEBOUND [[clang::lifetimebound]]
#else
#define MULLION_LIFETIMEBOUND
#endif

// An entry point is a function that is no template and leads to much code. It has a plain declaration, and a definition
// marked with this in a header that only one part of compiled/ includes. The public headers include the parts they
// need, unless MULLION_COMPILED says that a library has them.
#ifdef MULLION_COMPILED
#define MULLION_ENTRY
#else
#define MULLION_ENTRY inline
#endif

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define MULLION_EXCEPTIONS
#endif

// A linker keeps one copy of each inline function, so each mode needs names of its own, and every header includes this
// file, directly or not. An inline namespace around `mullion` will not do: clang leaves it out of the symbols of a
// namespace that is reopened from outside.
#if !defined(MULLION_EXCEPTIONS) && defined(MULLION_PORTABLE)
#define mullion mullion_portable_no_exceptions
#elif !defined(MULLION_EXCEPTIONS)
#define mullion mullion_no_exceptions
#elif defined(MULLION_PORTABLE)
#define mullion mullion_portable
#endif
