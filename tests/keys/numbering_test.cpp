// Text keys become numbers by dictionaries or by sorting hashes, and the result does not show which.
#include <cstdint>
#include <cstring>
#include <map>
#include <mullion/keys/dictionary.hpp>
#include <string>
#include <vector>

#include "oracle/harness.hpp"

using namespace harness;

namespace {

/// How the numbers of `texts` differ from those of first appearance, or their ranks from those by bytes.
std::string misnumbered(const std::vector<std::string>& texts) {
    std::map<std::string, std::size_t> numbers;
    for (const std::string& text : texts) numbers.try_emplace(text, numbers.size());
    return under_each_setup([&](const ml::Options& options) -> std::string {
        ml::detail::Context context(options);
        const auto reader = ml::detail::make_reader(texts);
        const ml::detail::ReaderSource source(reader, context.scratch());
        const ml::detail::Codes codes = text_codes(context, source, texts.size(), false);
        const ml::detail::Codes ranks = text_codes(context, source, texts.size(), true);
        if (codes.count != numbers.size() || ranks.count != numbers.size()) return "the count is wrong";
        for (std::size_t row = 0; row < texts.size(); ++row) {
            const auto entry = numbers.find(texts[row]);
            if (codes.of_row[row] != entry->second) return "a number is wrong";
            if (ranks.of_row[row] != std::distance(numbers.begin(), entry)) return "a rank is wrong";
        }
        return "";
    });
}

}  // namespace

TEST_CASE("Text is numbered by first appearance and ranked by bytes, whether few values repeat or many") {
    Random random{12};
    for (const std::int64_t distinct : {3, 40, 400, 100'000}) {
        INFO(distinct << " values");
        // Every length around the 16 bytes that a token holds whole.
        CHECK_SILENT(misnumbered(generate(600, [&](std::int64_t) {
            const std::int64_t value = random.below(distinct);
            return std::string(static_cast<std::size_t>(value * 7 % 36), '\0') + std::to_string(value / 5);
        })));
    }
}

TEST_CASE("Short codes of one length are numbered as any other text is") {
    Random random{15};
    for (std::size_t length = 1; length <= 8; ++length) {
        INFO(length << " bytes");
        // Codes that differ in one byte only, and then shorter ones with the same first and last bytes.
        CHECK_SILENT(misnumbered(generate(1100, [&](std::int64_t row) {
            std::string code(row < 900 ? length : length - 1, '\0');
            if (!code.empty()) code[random.bits() % code.size()] = static_cast<char>(random.below(9));
            return code;
        })));
    }
}

TEST_CASE("Sixteen bytes never pass for a shorter text, whatever the last one is") {
    CHECK_SILENT(misnumbered(generate(1200, [](std::int64_t row) {
        std::string text(16, '\0');
        text.back() = static_cast<char>(row % 300);
        return row % 300 < 256 ? text : std::string(static_cast<std::size_t>(row % 300 - 256), '\0');
    })));
}

TEST_CASE("Many long texts that repeat are numbered by first appearance") {
    constexpr std::int64_t distinct = 40'000;  // More than a dictionary keeps in cache.
    const auto text_of = [](std::int64_t row) {
        return std::string(row % 2 == 0 ? 20 : 1, 'x') + std::to_string(row % distinct);
    };
    const std::vector<std::string> texts = generate(2 * distinct, text_of);
    ml::detail::Dictionary dictionary(std::pmr::get_default_resource());
    std::vector<ml::detail::Row> numbers(texts.size());
    for (std::size_t at = 0; at < texts.size(); at += 500) {
        const std::vector<std::string_view> batch(&texts[at], &texts[at] + 500);
        dictionary.number(batch.data(), batch.size(), &numbers[at]);
    }
    CHECK(numbers == generate(texts.size(), [](std::int64_t row) { return ml::detail::Row(row % distinct); }));
}

TEST_CASE("Long texts with the same hash are still told apart") {
    // A first word that cancels the hash's own constant makes a factor 0, and so hides the next eight bytes.
    const auto colliding = [](std::int64_t number) {
        const std::uint64_t cancelling = 0x9e37'79b9'7f4a'7c15;
        std::string text(32, 'x');
        std::memcpy(text.data(), &cancelling, sizeof cancelling);
        std::memcpy(text.data() + sizeof cancelling, &number, sizeof number);
        return text;
    };
    const auto token = [](std::string_view text) {
        ml::detail::Token made{};
        ml::detail::Token::of(&text, 1, &made);
        return made;
    };
    REQUIRE(token(colliding(1)) == token(colliding(2)));
    CHECK_SILENT(misnumbered(generate(300, [&](std::int64_t row) { return colliding(row % 290); })));
}
