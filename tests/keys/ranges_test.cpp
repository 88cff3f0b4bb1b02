// Ranges that are guessed from a sample: a key outside them is noticed, and the rows still sort.
#include <algorithm>
#include <cstdint>
#include <mullion/keys/key_encoder.hpp>
#include <mullion/keys/source_key.hpp>
#include <string>
#include <vector>

#include "oracle/harness.hpp"

using namespace harness;

namespace {

using Integers = std::vector<std::int64_t>;

/// Whether the guess at the range of `values` misses. In the end, their words must order as they do.
bool guess_misses(const Integers& values, bool descending) {
    using namespace ml::detail;
    const ScopedTuning scope{scaled_tuning(8)};
    Context context;
    const auto reader = make_reader(values);
    const ReaderSource source(reader, context.scratch());
    const SourceKey<std::int64_t> key(source, {descending, false});
    const Key* const only = &key;
    KeyEncoder encoder(context, {{}, {&only, 1}}, values.size(), Ranges::guessed);

    std::vector<Word> words(values.size());
    const auto all = ml::detail::Rows::run(0, values.size());
    encoder.encode_all(0, all, words.data());
    const bool missed = encoder.correct(context, values.size());
    if (missed) encoder.encode_all(0, all, words.data());
    CHECK(!encoder.missed());
    CHECK(std::ranges::max(words) <= encoder.highest());
    CHECK(std::ranges::all_of(words, [&, row = std::size_t{0}](Word word) mutable {
        return encoder.decoder()(word) == (to_ordinal(values[row++]) ^ (descending ? highest_ordinal : 0));
    }));
    return missed;
}

}  // namespace

TEST_CASE("A guessed range holds evenly spread keys, and notices one stray") {
    constexpr std::size_t unsampled = 1;
    for (const bool descending : {false, true}) {
        for (const std::int64_t least : {std::int64_t{-4000}, lowest, highest - 7999}) {
            INFO("descending " << descending << ", from " << least);
            Random random{21};
            Integers values = generate(999, [&](std::int64_t) { return least + 8 * random.below(1000); });
            CHECK(!guess_misses(values, descending));
            for (const std::int64_t stray :
                 {least + 4001, std::int64_t{-20'000}, std::int64_t{20'000}, least == lowest ? highest - 7 : lowest}) {
                INFO("with " << stray);
                values[unsampled] = stray;
                CHECK(guess_misses(values, descending));
            }
        }
    }
    Integers alike(999, 5);
    alike[unsampled] = 6;
    CHECK(!guess_misses(alike, false));  // No guess is made.
}

TEST_CASE("A stray key in any tile leaves the answers right") {
    constexpr std::size_t rows = 200;
    for (std::size_t at = 1; at < rows; at += 11) {
        INFO("row " << at);
        Random random{at};
        // So few values that each has a bucket, or many; and a stray that needs a second word, or not.
        auto group = random.integers(rows, 3), key = random.integers(rows, at % 2 == 0 ? 1000 : 3);
        (at % 3 == 0 ? group : key)[at] = random.one_of<std::int64_t>({3, -1, 5000, highest});
        const oracle::Window window{rows, {{values_of(group)}}, {{values_of(key)}}};
        const auto nearby = between<oracle::Unit::range>(preceding(30), current_row());
        const auto ids = row_ids(rows);
        CHECK_WINDOW(ml::partition_by(group).order_by(key).frame(nearby.library), ml::aggregate(Fingerprint{}, ids),
                     fingerprints(frames_of(window, nearby.oracle), values_of(ids)));
    }
}
