// The modes that a file may be compiled in, and what keeps files of different modes apart in one program.
#pragma once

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

#if !defined(MULLION_EXCEPTIONS) && defined(MULLION_PORTABLE)
#define MULLION_MODE mullion_portable_no_exceptions
#elif !defined(MULLION_EXCEPTIONS)
#define MULLION_MODE mullion_no_exceptions
#elif defined(MULLION_PORTABLE)
#define MULLION_MODE mullion_portable
#endif

// A linker keeps one copy of each inline function, so each mode needs names of its own. Every later `namespace mullion`
// reopens this one, which is why every header includes this file, directly or not.
#ifdef MULLION_MODE
inline namespace MULLION_MODE {
namespace mullion {}
}  // namespace MULLION_MODE
#endif
