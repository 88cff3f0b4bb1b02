// A caller's own types and temporaries: no function of theirs is mistaken for ours, and no view outlives its object.
#include <algorithm>
#include <array>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "oracle/harness.hpp"

using namespace harness;

namespace {

namespace shop {

struct Size {
    int number;
    auto operator<=>(const Size&) const = default;
};

[[maybe_unused]] bool comes_before(const Size& a, const Size& b) { return a > b; }
[[maybe_unused]] bool has_value(const Size& /*size*/) { return false; }
[[maybe_unused]] Size value_in(const Size& /*size*/) { return {}; }
[[maybe_unused]] Size from_cell(const Size& /*size*/) { return {}; }
[[maybe_unused]] int number_in(const Size& /*size*/) { return 0; }
[[maybe_unused]] void hold(const std::vector<Size>& /*sizes*/) {}
[[maybe_unused]] void make_reader(const std::vector<Size>& /*sizes*/) {}

}  // namespace shop

const auto as_they_stand = ml::order_by(ml::input_order);

/// Too long to be kept inside a `std::string`.
std::string long_text(char letter) { return std::string(40, letter); }

const std::vector<std::string> words{long_text('d'), long_text('b'), long_text('c'), long_text('a')};

struct Joined {
    using State = std::string;
    State lift(const std::string& word) const { return word; }
    State combine(const State& a, const State& b) const { return a + b; }
    std::string_view finish(const State& state) const { return state; }
};

struct Initials {
    using State = std::array<char, 2>;
    State lift(const std::string& word) const { return {word[0], word[0]}; }
    State combine(const State& a, const State& b) const { return {a[0], b[1]}; }
    std::string_view finish(const State& state) const { return {state.data(), 2}; }
};

}  // namespace

TEST_CASE("Functions in a type's own namespace do not stand in for the library's") {
    const std::vector<shop::Size> sizes{{1}, {2}, {3}};
    CHECK(ml::evaluate(as_they_stand, ml::max(sizes)).back() == shop::Size{3});
    CHECK_COLUMN(ml::evaluate(ml::order_by(sizes), ml::rank()), {1, 2, 3});
}

TEST_CASE("A field may view a row that is made on demand") {
    const auto before = ml::evaluate(as_they_stand, ml::lag(words));
    const auto view = ml::field(before, [](const std::optional<std::string>& word) {
        return word ? std::string_view{*word} : std::string_view{};
    });
    CHECK_COLUMN(ml::evaluate(ml::order_by(view), ml::rank()), {1, 4, 2, 3});

    struct Person {
        std::string name;
    };
    const auto people = words | std::views::transform([](const std::string& word) { return Person{word}; });
    const auto name = ml::field(people, [](const Person& person) { return person.name.c_str(); });
    const ml::NullableColumn<std::string_view> least = ml::evaluate(as_they_stand, ml::min(name));
    CHECK_COLUMN(least, {words[0], words[1], words[1], words[3]});
    CHECK_COLUMN(ml::map([](std::string_view text) { return text; }, name), values_of(words));
    CHECK_COLUMN(ml::coalesce(name, ""), values_of(words));
    CHECK_COLUMN(ml::take(name, std::views::iota(0, 4)), values_of(words));
}

TEST_CASE("An aggregate may finish with a view of its state") {
    const auto pairs = as_they_stand.frame(ml::rows_between(ml::preceding(1), ml::current_row));
    const auto [joined, initials] =
        ml::evaluate(pairs, ml::aggregate(Joined{}, words), ml::aggregate(Initials{}, words));
    static_assert(std::is_same_v<decltype(joined), const ml::NullableColumn<std::string_view>>);
    CHECK_COLUMN(joined, {words[0], words[0] + words[1], words[1] + words[2], words[2] + words[3]});
    CHECK_COLUMN(initials, {"dd", "db", "bc", "ca"});
}

TEST_CASE("The values and the validity of a temporary column outlive it") {
    const auto before = [] { return ml::evaluate(as_they_stand, ml::lag(words)); };
    std::string seen;
    for (const std::string& word : before().values().subspan(1)) seen += word;
    CHECK(seen == words[0] + words[1] + words[2]);
    for (const std::uint8_t bits : before().validity()) CHECK(bits == 0b1110);

    SECTION("and still pass as spans") {
        const auto size_of = []<class T>(std::span<const T> values) { return values.size(); };
        CHECK(size_of(before().values()) == 4);
        CHECK((*std::ranges::max_element(before().values()) == words[0]));
    }
    SECTION("and a column that is only cast stays whole") {
        auto column = before();
        const std::span<const std::string> values = static_cast<decltype(column)&&>(column).values();
        CHECK(values[1] == column[1]);
    }
}
