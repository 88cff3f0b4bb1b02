// A shared library with one C function, which any language that speaks Arrow can call.
#include <mullion/arrow.hpp>
#include <mullion/sql.hpp>

#include <cstddef>
#include <exception>
#include <new>
#include <string_view>

namespace ml = mullion;

/// Runs the select list in the `size` bytes of `text` on `in`, which it releases, and fills `out` with the result.
/// On failure it calls `report` with the message instead.
extern "C" [[gnu::visibility("default")]] void mullion_select(ArrowArrayStream* in, const char* text, std::size_t size,
                                                              int threads, ArrowArrayStream* out,
                                                              void (*report)(const char*)) noexcept {
    try {
        ml::export_arrow(ml::select(ml::import_arrow(in), std::string_view(text, size), {.threads = threads}), out);
    } catch (const std::bad_alloc&) {
        report("mullion: out of memory");
    } catch (const std::exception& error) {
        report(error.what());
    }
}
