// Fuzzes `Stream::load` behind its checksums. An input is the number of a sample query, and then the state of a
// checkpoint. It must be refused with `bad_checkpoint`, or give a stream that can go on, save and load again.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "stream/forge.hpp"
#include "stream/samples/queries.hpp"

namespace {

std::vector<std::function<void(std::string_view)>> targets;

std::string saved(const auto& stream) {
    std::ostringstream out;
    stream.save(out, "");
    return out.str();
}

void load(auto& stream, const std::string& file) {
    std::istringstream in{file};
    stream.load(in, "");
}

void try_state(const auto& query, const std::string& file) {
    mullion::Stream live{query};
    try {
        load(live, file);
    } catch (const mullion::Error& error) {
        if (error.code() != mullion::ErrorCode::bad_checkpoint || live.partition_count() != 0) throw;
        return;
    }
    const std::string again = saved(live);
    load(live, again);
    if (saved(live) != again) std::abort();
    for (int i = samples::rows_saved; i < samples::rows_saved + 12; ++i) {
        try {
            live.push(samples::sale(i));
        } catch (const mullion::Error&) {  // NOLINT(bugprone-empty-catch): such as a row out of order, or an overflow.
        }
    }
}

}  // namespace

/// Writes a seed for each sample into the corpus, which is the last argument, if that is a folder.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
    samples::for_each([&](const std::string& name, const auto& query) {
        mullion::Stream live{query};
        for (int i = 0; i < 12; ++i) live.push(samples::sale(samples::rows_saved - 12 + i));
        const std::string contents = forge::opened(saved(live));
        const std::string heading = contents.substr(0, forge::heading_size(contents));
        std::ofstream{(*arguments)[*count - 1] + ("/seed-" + name), std::ios::binary}
            << static_cast<char>(targets.size()) << contents.substr(heading.size());
        targets.emplace_back(
            [=](std::string_view state) { try_state(query, forge::sealed(heading + std::string(state))); });
    });
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    if (size > 0) targets[bytes[0] % targets.size()]({reinterpret_cast<const char*>(bytes) + 1, size - 1});
    return 0;
}
