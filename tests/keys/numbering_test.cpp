// Text keys become numbers by dictionaries or by sorting hashes, and the result does not show which.
#include <cstdint>
#include <cstring>
#include <map>
#include <mullion/keys/dictionary.hpp>
#include <set>
#include <string>
#include <vector>

#include "oracle/counting_resource.hpp"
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
        const ml::detail::Codes codes = number_texts(context, source, texts.size(), texts.size());
        const ml::detail::Codes ranks = rank_texts(context, source, texts.size());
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

TEST_CASE("Long texts are ranked by bytes wherever they part") {
    Random random{16};
    const auto any_byte = [&] { return random.one_of<char>({'\0', 'a', 'k', 'z', '\xff'}); };
    for (int trial = 0; trial < 12; ++trial) {
        INFO("trial " << trial);
        // Each text is a start of an earlier one, often cut about where a sort stops, and then a tail.
        std::vector<std::string> texts{std::string(300, 'k'), trial % 2 == 0 ? "" : std::string(5, 'k')};
        while (texts.size() < 200) {
            const auto cut = random.one_of<std::int64_t>({random.below(400), 54 + random.below(10), 1000});
            std::string text = random.one_of(texts).substr(0, static_cast<std::size_t>(cut));
            if (random.chance(trial < 8 ? 70 : 15))
                text += any_byte() + std::string(random.one_of<std::size_t>({0, 54, 55, 56, 130}), any_byte());
            texts.push_back(text);
        }
        CHECK_SILENT(misnumbered(texts));
    }
}

namespace {

/// Texts that count how often they are read.
class CountedTexts final : public ml::detail::Source<std::string_view> {
public:
    explicit CountedTexts(const std::vector<std::string>& texts) : texts_(texts) {}

    mutable std::size_t reads = 0;

    [[nodiscard]] std::size_t size() const override { return texts_.size(); }
    [[nodiscard]] bool nullable() const override { return false; }
    void clear_nulls(ml::detail::Rows /*rows*/, std::uint8_t* /*mask*/) const override {}
    void read(ml::detail::Rows rows, std::string_view* out) const override {
        reads += rows.count;
        for (std::size_t i = 0; i < rows.count; ++i) out[i] = texts_[rows[i]];
    }

private:
    const std::vector<std::string>& texts_;
};

}  // namespace

TEST_CASE("The reads and memory that rank texts do not grow with the longest, or with a common prefix") {
    constexpr std::size_t rows = 1000;
    const ScopedTuning scope{scaled_tuning(64)};
    const auto cost = [](const std::vector<std::string>& texts) {
        oracle::CountingResource memory;
        const ml::Options options{.memory = &memory};
        ml::detail::Context context(options);
        const CountedTexts source(texts);
        CHECK(rank_texts(context, source, rows).count == std::set(texts.begin(), texts.end()).size());
        return std::pair(source.reads, memory.peak);
    };
    const auto one_long = [](std::size_t length) {
        return generate(
            rows, [=](std::int64_t row) { return row == 7 ? std::string(length, 'x') : std::to_string(row % 800); });
    };
    CHECK(cost(one_long(10'000)) == cost(one_long(100)));

    const auto leaving_one_by_one = [](std::int64_t leavers) {
        return generate(rows, [=](std::int64_t row) {
            return std::string(static_cast<std::size_t>(7 * std::min(row, leavers)), 'x') + std::to_string(row);
        });
    };
    const auto [few_reads, little_memory] = cost(leaving_one_by_one(20));
    const auto [reads, memory] = cost(leaving_one_by_one(300));
    CHECK(reads < 2 * few_reads);
    CHECK(memory < 2 * little_memory);
}
