// select_stream gives select's answer, holds little, and fails with a cause.
#include <mullion/sql.hpp>

#include "arrow/support.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <limits>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

using namespace arrow_test;

namespace {

template <class T>
Array nullable(const char* format, const Values<T>& values) {
    std::string valid;
    Bytes cells;
    for (const auto& value : values) {
        valid += value ? '1' : '0';
        for (const char byte : bytes<T>({value.value_or(T{77})})) cells.push_back(byte);
    }
    return {format, std::ssize(values), {bits(valid), cells}};
}

Array integers(const Values<int64_t>& values) { return nullable("l", values); }

/// The columns in batches of `size` rows.
std::vector<Array> cut(const std::vector<Array>& columns, int64_t size) {
    std::vector<Array> batches;
    for (int64_t first = 0; first < columns[0].length; first += size) {
        batches.push_back(batch(std::min(size, columns[0].length - first), columns, first));
    }
    return batches;
}

ml::Table streamed(Producer& input, const std::vector<std::string>& keys, std::string_view text,
                   const ml::Options& options = {}, const ml::Dialect& dialect = {}) {
    ArrowArrayStream out;
    ml::select_stream(input.stream(), keys, std::string(text), &out, options, dialect);
    return ml::import_arrow(&out);
}

/// How many rows share each row's key; or the stream's error.
std::string partition_sizes(const std::vector<Array>& batches) {
    Producer input(batches);
    std::string sizes;
    try {
        for (const auto size : streamed(input, {"a"}, "count(*) over (partition by a)").column<int>(0)) {
            sizes += std::to_string(size.value());
        }
    } catch (const ml::Error& error) {
        sizes = error.what();
    }
    CHECK(input.is_settled());
    return sizes;
}

}  // namespace

TEST_CASE("a streamed statement gives select's answer however the batches are cut") {
    std::mt19937 random(3);
    Values<int64_t> group, amount;
    Values<std::string> name;
    for (const auto& number : Values<int64_t>{9, 4, 3, -2, nullopt}) {
        for (const auto& word : Values<std::string>{nullopt, "", "x", "xy"}) {
            for (auto rows = random() % 7; rows > 0; --rows) {
                group.push_back(number);
                name.push_back(word);
                amount.push_back(random() % 5 == 0 ? nullopt : std::optional(static_cast<int64_t>(random() % 9)));
            }
        }
    }
    const std::vector columns{integers(group), texts(name), integers(amount)};
    const std::string text = GENERATE(
        "a, c, rank() over (partition by b, a order by c), sum(c) over (partition by a, b, c % 2 order by input_order)",
        "c, lag(c) over w, length(lead(b) over w) window w as (partition by a, b order by c desc)",
        "a, c qualify row_number() over (partition by a, b order by c) <= 2",
        "select a, count(*), max(c) from t where c > 2 group by b, a having count(*) > 1",
        "with r as (select a as g, b, c from t) select g, c from r "
        "qualify c = min(c) over (partition by g, b)",
        "select a from t where c > 99", "select c + 1 from t where c < 4");
    CAPTURE(text);
    Producer whole(cut(columns, 1000));
    const ml::Table expected = ml::select(ml::import_arrow(whole.stream()), text);
    for (const int64_t size : {1, 2, 7, 1000}) {
        CAPTURE(size);
        Producer input(cut(columns, size));
        {
            const ml::Table result = streamed(input, {"a", "B"}, text, {.threads = 2});
            REQUIRE(result.column_count() == expected.column_count());
            for (std::size_t i = 0; i < expected.column_count(); ++i) {
                CHECK(result.name(i) == expected.name(i));
                CHECK(std::ranges::equal(result.column<int64_t>(i), expected.column<int64_t>(i)));
            }
        }
        CHECK(input.is_settled());
    }
    Producer no_batch(batch(0, columns), {});
    const ml::Table empty = streamed(no_batch, {"a", "b"}, text);
    CHECK(empty.row_count() == 0);
    CHECK(empty.column_count() == expected.column_count());
}

TEST_CASE("any consistent order of a key passes, and the first row against it is named") {
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    const std::vector<std::pair<Array, std::string>> cases{
        {integers({nullopt, 1, 1, 5}), "1221"},
        {integers({5, 1, nullopt, nullopt}), "1122"},
        {nullable<double>("g", {2, 0.0, -0.0, nan, -nan, nullopt}), "122221"},
        {nullable<double>("g", {nan, 2, 1}), "111"},
        {{"d:38,0", 4, {{}, bytes<int64_t>({-1, -1, 5, 0, 5, 0, 0, 1})}}, "1221"},
        {{"b", 3, {{}, bits("110")}}, "221"},
        {{"n", 3}, "333"},
        {coded({1, 0, 3, 2}, {"b", "a", "c", "b"}), "1221"},
        {coded({0, 1, 1, 2}, {"low", "mid", "high"}, ARROW_FLAG_DICTIONARY_ORDERED), "1221"},
        {integers({1, 2, 2, 1}), "not sorted by its keys: row 3 is out of order in \"a\""},
        {integers({nullopt, 1, nullopt}), "row 2 is out of order"},
        {nullable<double>("g", {1, nan, 2}), "row 2 is out of order"},
        {texts({"b", "a", "a", "ab"}), "row 3 is out of order"},
    };
    for (const auto& [key, expected] : cases) {
        for (const int64_t size : {1, 2, 9}) {
            CAPTURE(key.format, size);
            CHECK_THAT(partition_sizes(cut({key}, size)), ContainsSubstring(expected));
        }
    }
    const auto only = [](const char* word) { return batch(1, {coded({0}, {word}, ARROW_FLAG_DICTIONARY_ORDERED)}); };
    CHECK_THAT(partition_sizes({only("x"), only("y"), only("x")}),
               ContainsSubstring("dictionary that changes at row 1"));

    Producer second_key(cut({integers({1, 1, 2, 2}), integers({1, 2, 2, 1})}, 3));
    CHECK_THROWS_WITH(streamed(second_key, {"a", "b"}, "a"),
                      ContainsSubstring("row 3 is out of order in \"b\"") && !ContainsSubstring(": mullion:"));
}

TEST_CASE("a stream reads as it is pulled, and holds one partition and one batch") {
    Values<int64_t> key;
    for (int64_t row = 0; row < 120; ++row) key.push_back(row / 12);
    Producer input(cut({integers(key)}, 4));
    Owned<ArrowArrayStream> out;
    ml::select_stream(input.stream(), {"a"}, "a, count(*) over (partition by a)", &out);
    CHECK(input.outstanding == 1);

    int64_t rows = 0;
    while (rows < 60) {
        Owned<ArrowArray> answer;
        REQUIRE(out.get_next(&out, &answer) == 0);
        rows += answer.length;
        CHECK(input.outstanding <= 1 + 3 + 1);
        CHECK(input.sent() <= static_cast<std::size_t>((rows + 11) / 12 * 3 + 1));
    }
    out.release(&out);
    CHECK(input.is_settled());
}

TEST_CASE("small partitions are answered many at a time, and a long batch in slices") {
    constexpr int32_t rows = 300'000;
    std::vector<int32_t> key(rows);
    for (int32_t row = 0; row < rows; ++row) key[static_cast<std::size_t>(row)] = row / 3;
    ArrowArrayStream in;
    ml::export_arrow(ml::Table().add("k", key), &in);
    Owned<ArrowArrayStream> out;
    ml::select_stream(&in, {"k"}, "count(*) over (partition by k)", &out);
    std::vector<int64_t> lengths;
    while (true) {
        Owned<ArrowArray> answer;
        REQUIRE(out.get_next(&out, &answer) == 0);
        if (answer.release == nullptr) break;
        lengths.push_back(answer.length);
        CHECK(std::ranges::count(buffer<int64_t>(*answer.children[0], 1, static_cast<std::size_t>(answer.length)), 3) ==
              answer.length);
    }
    CHECK(lengths == std::vector<int64_t>{262'143, 37'854, 3});
}

TEST_CASE("a statement that could look across partitions, or a bad key, is refused at once") {
    struct Refusal {
        std::vector<std::string> keys;
        const char* text;
        const char* words;
    };
    const char* const across = "could depend on rows of two partitions";
    const Refusal refusals[] = {
        {{"a"}, "sum(b) over ()", across},
        {{"a", "b"}, "rank() over (partition by a order by b)", "add \"b\" to its PARTITION BY"},
        {{"a"}, "count(*) over (partition by a % 2)", across},
        {{"a"}, "select count(*) over (partition by a) from (select b as a from t)", across},
        {{"a"}, "select sum(b) from t", across},
        {{"a"}, "select b from t group by b", across},
        {{"a"}, "select distinct b from t", across},
        {{"a"}, "select a from t order by b", across},
        {{"a"}, "select a from t limit 1", across},
        {{"a"}, "input_order", across},
        {{"a"}, "nope", "nope"},
        {{"z"}, "a", "the key \"z\" is no column"},
        {{"c"}, "a", "the key \"c\" is list"},
    };
    for (const auto& [keys, text, words] : refusals) {
        INFO(text);
        Producer input({batch(3, {numbers, numbers, lists})});
        ArrowArrayStream out{};
        CHECK_THROWS_WITH(ml::select_stream(input.stream(), keys, text, &out), ContainsSubstring(words));
        CHECK(out.release == nullptr);
        CHECK(input.sent() == 0);
        CHECK(input.is_settled());
    }
    Producer input({batch(3, {numbers})});
    CHECK_THROWS_AS(ml::select_stream(input.stream(), {"a"}, "a", nullptr), ml::Error);
    CHECK(input.is_settled());
    ArrowArrayStream out;
    CHECK_THROWS_AS(ml::select_stream(nullptr, {"a"}, "a", &out), ml::Error);
}

TEST_CASE("a failure on the way fails the stream with its cause for good, and lets the input go") {
    struct Failure {
        const char* text;
        int code;
        const char* words;
    };
    const Failure failures[] = {
        {"a", EIO, "the disk is gone"}, {"1 / (a - 3)", EINVAL, "row 2"}, {"picky(a)", EIO, "not three"}};
    for (const auto& [text, code, words] : failures) {
        INFO(text);
        Producer input(cut({integers({1, 2, 3, 4, 5, 6})}, 1));
        input.fails_at_batch = 5;
        input.error = "the disk is gone";
        Owned<ArrowArrayStream> out;
        ml::select_stream(input.stream(), {"a"}, text, &out, {}, ml::Dialect().define("picky", [](int64_t x) {
            if (x == 3) throw std::domain_error("not three");
            return x;
        }));
        const auto pull = [&] {
            Owned<ArrowArray> answer;
            return out.get_next(&out, &answer);
        };
        CHECK(pull() == 0);
        for (int more = 0; more < 5; ++more) pull();
        CHECK(pull() == code);
        CHECK_THAT(out.get_last_error(&out), ContainsSubstring(words));
        CHECK(input.is_settled());
    }
}
