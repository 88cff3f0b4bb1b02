// Succeeds if every mode computes, those with exceptions throw the one ml::Error, and the other calls the handler.
#include <mullion/core/error.hpp>

#include <cstdint>
#include <cstdlib>

namespace ml = mullion;

extern "C" {
std::int64_t last_tile_plain(int tiles);
std::int64_t last_tile_compiled(int tiles);
std::int64_t last_tile_portable(int tiles);
std::int64_t last_tile_no_exceptions(int tiles);
}

int main() {
    for (const auto last_tile : {last_tile_plain, last_tile_compiled, last_tile_portable}) {
        if (last_tile(3) != 3) return EXIT_FAILURE;
        try {
            last_tile(0);
            return EXIT_FAILURE;
        } catch (const ml::Error& error) {
            if (error.code() != ml::ErrorCode::invalid_argument) return EXIT_FAILURE;
        }
    }

    if (last_tile_no_exceptions(3) != 3) return EXIT_FAILURE;
    ml::set_error_handler([](const ml::Error& error) {
        std::_Exit(error.code() == ml::ErrorCode::invalid_argument ? EXIT_SUCCESS : EXIT_FAILURE);
    });
    last_tile_no_exceptions(0);
    return EXIT_FAILURE;
}
