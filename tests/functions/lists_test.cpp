// collect_list, collect_set and string_agg.
#include <cstdint>
#include <mullion/show.hpp>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "oracle/counting_resource.hpp"
#include "oracle/harness.hpp"
#include "oracle/ordered.hpp"

using namespace harness;

namespace {

template <class T>
Values lists_of(const ml::ListColumn<T>& column) {
    Values values;
    for (const auto& list : column) values.push_back(oracle::listed(list));
    return values;
}

}  // namespace

TEST_CASE("Lists and string_agg agree with the oracle") {
    for (const Shape& shape : shapes()) {
        Random random{shape.rows};
        const auto page = random.with_nulls(random.draw<std::string>(shape.rows, {"", "a", "cart", "home", "pay", "z"}),
                                            shape.null_percent);
        const auto time = random.with_nulls(random.integers(shape.rows, 9), 10);
        const auto keep = generate(shape.rows, [&](std::int64_t) { return random.chance(70); });
        const Values pages = values_of(page);
        for_each_style_of_frame(shape, [&](const auto& spec, const oracle::Frames& frames) {
            const oracle::Frames by_time = in_order(shape.window, frames, {{values_of(time), true}});
            const oracle::Frames unique = distinct(frames, pages);
            const Values wanted[] = {collect_list(frames, pages), collect_list(filter(by_time, values_of(keep)), pages),
                                     collect_list(unique, pages),
                                     min_periods(string_agg(frames, pages, " > "), present(frames, pages), 2),
                                     string_agg(in_order(shape.window, unique, {{pages, true}}), pages, "")};
            CHECK_SILENT(under_each_setup([&](const ml::Options& options) {
                const auto [list, ordered, set, path, backward] = ml::evaluate(
                    options, spec, ml::collect_list(page), ml::collect_list(page).order_by(ml::desc(time)).filter(keep),
                    ml::collect_set(page), ml::string_agg(page, " > ").min_periods(2),
                    ml::string_agg(page, "").distinct().order_by(ml::desc(page)));
                return difference(lists_of(list), wanted[0]) + difference(lists_of(ordered), wanted[1]) +
                       difference(lists_of(set), wanted[2]) + difference(values_of(path), wanted[3]) +
                       difference(values_of(backward), wanted[4]);
            }));
        });
    }
}

TEST_CASE("A ListColumn is a range of ranges that owns its values") {
    using List = ml::ListColumn<std::string_view>::value_type;
    static_assert(std::ranges::random_access_range<ml::ListColumn<int>> && std::ranges::random_access_range<List> &&
                  std::ranges::sized_range<List>);
    ml::ListColumn<std::string_view> lists;
    ml::NullableColumn<std::vector<std::string_view>> vectors;
    std::vector<std::vector<std::string>> written(3);
    {
        std::string text = "abc";
        const Optionals<std::string_view> letters{null, std::string_view(text).substr(0, 1),
                                                  std::string_view(text).substr(2)};
        const auto first = ml::evaluate(ml::order_by(ml::input_order), ml::collect_list(letters));
        lists = first;
        CHECK(lists == first);
        vectors = ml::evaluate(ml::order_by(ml::input_order), ml::collect_list(letters).min_periods(1),
                               ml::collect_list(letters).into(written));
        text = "xyz";
    }
    CHECK(lists[0].empty());
    CHECK_THAT(ml::show(ml::named("letters", lists)), ContainsSubstring("[a, c]"));
    CHECK((lists.back() == std::vector<std::string_view>{"a", "c"}));
    CHECK((vectors.back() == std::vector<std::string_view>{"a", "c"}));
    CHECK((written.back() == std::vector<std::string>{"a", "c"}));
    CHECK(lists[1].begin()->size() == 1);

    const std::vector<bool> flag{true, false, true};
    const auto two = ml::evaluate(ml::order_by(ml::input_order), ml::collect_list(flag).min_periods(2));
    CHECK(!two[0].has_value());
    CHECK((two[2] == flag));
    CHECK_THAT(ml::show(ml::named("two", two)), ContainsSubstring("[true, false, true]"));
}

TEST_CASE("A list keeps its values alive, wherever it is copied to") {
    const std::vector<int> x{7, 8, 9}, second{1};
    const auto by_x = ml::order_by(x);
    oracle::CountingResource memory;
    const auto lists = [&] { return ml::evaluate({.memory = &memory}, by_x, ml::collect_list(x)); };
    // `make` gives something that ends in the list 7 8, from lists that die. Only those lie in `memory`.
    const auto check = [&](auto make) {
        {
            const auto kept = [&] {
                const ml::ListColumn<int> dying = lists();
                return make(dying);
            }();
            REQUIRE(memory.live > 0);
            CHECK((*std::optional(kept.back()) == std::vector{7, 8}));
        }
        CHECK(memory.live == 0);
    };
    check([&](const auto& all) { return ml::evaluate(by_x, ml::lag(all)); });
    check([&](const auto& all) { return ml::evaluate(by_x, ml::nth_value(all, 2)); });
    check([&](const auto& all) { return ml::evaluate(by_x, ml::max_by(ml::lag(all), x)); });
    check([&](const auto& all) { return ml::evaluate(by_x, ml::collect_list(ml::lag(all))).back(); });
    check([&](const auto& all) { return ml::take(all, second); });
    check([&](const auto& all) { return ml::coalesce(ml::evaluate(by_x, ml::lag(all)), all); });
    check([&](const auto& all) { return ml::map([](const auto& list) { return list; }, ml::take(all, second)); });
    check([&](const auto& all) { return std::vector(all.begin(), all.begin() + 2); });

    int total = 0;
    for (const int value : lists().back()) total += memory.live > 0 ? value : 0;
    CHECK(total == 24);
}

TEST_CASE("An element of a temporary result outlives it") {
    const std::vector<std::string_view> word{"a word that is too long to lie inside a string", "b"};
    const auto in_order = ml::order_by(ml::input_order);
    const std::vector<int> first{0};
    const auto before = ml::evaluate(in_order, ml::lag(word)).back();
    const auto taken = ml::take(word, first)[0];
    const auto listed = ml::evaluate(in_order, ml::collect_list(word).min_periods(1)).front();
    static_assert(std::is_same_v<decltype(before), const std::optional<std::string>>);
    static_assert(std::is_same_v<decltype(taken), const std::string>);
    static_assert(std::is_same_v<decltype(listed), const std::optional<std::vector<std::string>>>);
    static_assert(std::is_same_v<decltype(ml::Column<std::vector<int>>().back()), std::vector<int>>);
    CHECK(before == word[0]);
    CHECK(taken == word[0]);
    CHECK(listed->front() == word[0]);
}

TEST_CASE("With distinct values, a second order may name only the argument") {
    const std::vector<int> x{1, 2, 3}, other{3, 1, 2};
    CHECK_ERROR(ml::evaluate(ml::order_by(x), ml::collect_list(x).distinct().order_by(other)), invalid_argument,
                "only its argument");
}

TEST_CASE("A result past the limit is refused before it is allocated") {
    constexpr std::size_t rows = 70'000;
    const auto id = row_ids(rows);
    const std::vector<std::string> word(rows, "a");
    const auto running = ml::order_by(ml::input_order);
    oracle::CountingResource memory;
    const ml::Options options{.memory = &memory};
    CHECK_ERROR(ml::evaluate(options, running, ml::collect_list(id)), limit_exceeded, "collect_list",
                "536870912 values");
    CHECK_ERROR(ml::evaluate(options, running, ml::collect_set(id)), limit_exceeded, "collect_set", "narrower");
    const std::string separator(30, '-');
    CHECK_ERROR(ml::evaluate(options, running, ml::string_agg(word, separator)), limit_exceeded, "2147483647 bytes");

    // Rows with the same frame share one list.
    const auto all =
        ml::evaluate(options, running,
                     ml::collect_list(id).over(ml::rows_between(ml::unbounded_preceding, ml::unbounded_following)));
    CHECK((all.back() == id));

    // Unless each needs a vector of its own.
    const auto whole = ml::collect_list(id).over(ml::rows_between(ml::unbounded_preceding, ml::unbounded_following));
    std::vector<std::vector<std::int64_t>> out(rows);
    CHECK_ERROR(ml::evaluate(options, running, whole.into(out)), limit_exceeded, "collect_list");
    CHECK_ERROR(ml::evaluate(options, running, whole.min_periods(1)), limit_exceeded, "min_periods");
    CHECK(memory.peak < 200 * rows);
}
