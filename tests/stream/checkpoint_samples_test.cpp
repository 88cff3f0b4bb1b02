// A checkpoint that an earlier release wrote, under g++ on 64 bits, loads under this toolchain and goes on.
//
// A sample that has no file fails. To write it, run this once with MULLION_WRITE_SAMPLES=1; no file is ever replaced.
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <sstream>
#include <string>
#include <tuple>

#include "stream/samples/queries.hpp"
#include "support/catch.hpp"

namespace {

template <class T>
bool same_to_rounding(const T& a, const T& b) {
    if constexpr (mullion::detail::Optional<T>) {
        return a && b ? same_to_rounding(*a, *b) : !a && !b;
    } else if constexpr (std::floating_point<T>) {
        return std::abs(a - b) <= 1e-9 * (1 + std::abs(b));
    } else {
        return a == b;
    }
}

/// The number, from 1, of a call whose answers differ, or 0.
template <class... Answers>
int call_that_differs(const std::tuple<Answers...>& got, const std::tuple<Answers...>& want) {
    return [&]<std::size_t... Index>(std::index_sequence<Index...> /*calls*/) {
        return std::max({(same_to_rounding(std::get<Index>(got), std::get<Index>(want)) ? 0 : int{Index} + 1)...});
    }(std::index_sequence_for<Answers...>());
}

}  // namespace

TEST_CASE("Each sample checkpoint loads, and goes on as a stream that never stopped") {
    samples::for_each([](const std::string& name, const auto& query) {
        INFO(name);
        const std::string path = MULLION_TESTS_DIR "/stream/samples/" + name + ".v1.checkpoint";
        mullion::Stream unbroken{query};
        for (int i = 0; i < samples::rows_saved; ++i) unbroken.push(samples::sale(i));
        if (std::getenv("MULLION_WRITE_SAMPLES") != nullptr && !std::ifstream{path}) {  // NOLINT(concurrency-mt-unsafe)
            std::ofstream out{path, std::ios::binary};
            unbroken.save(out, name);
        }

        std::ifstream in{path, std::ios::binary};
        mullion::Stream loaded{query};
        loaded.load(in, name);
        CHECK(loaded.partition_count() == unbroken.partition_count());

        std::ostringstream again, file;
        loaded.save(again, name);
        file << in.seekg(0).rdbuf();
        CHECK((again.str() == file.str() || (name == "widths" && sizeof(long) < 8)));

        for (int i = samples::rows_saved; i < samples::rows_saved + 70; ++i) {
            const int call = call_that_differs(loaded.push(samples::sale(i)), unbroken.push(samples::sale(i)));
            if (call != 0) FAIL("call " << call << " differs in row " << i);
        }
    });
}
