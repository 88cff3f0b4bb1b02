// Columns of several batches are read where they lie, and an export holds nothing of the caller's.
#include <mullion/arrow.hpp>
#include <mullion/sql.hpp>

#include "arrow/support.hpp"
#include "oracle/counting_resource.hpp"

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

using namespace arrow_test;

namespace {

/// Column `a` counts the rows, and `b` is that number as text, but null in every third row.
std::vector<Array> counted_batches(int64_t batches, int64_t length) {
    std::vector<Array> all;
    for (int64_t first = 0; first < batches * length; first += length) {
        Bytes counts;
        Values<std::string> words;
        for (int64_t row = first; row < first + length; ++row) {
            for (const char byte : bytes({row})) counts.push_back(byte);
            words.push_back(row % 3 == 0 ? nullopt : std::optional(std::to_string(row)));
        }
        all.push_back(batch(length, {{"l", length, {{}, counts}}, texts(words)}));
    }
    return all;
}

bool first_column_is_joined(const ml::Table& table) { return column(table).source<int64_t>()->data() != nullptr; }

}  // namespace

TEST_CASE("a few rows of many batches take no whole column") {
    constexpr int64_t size = 40'000;
    Producer producer(counted_batches(40, size / 40));
    const ml::Table table = ml::import_arrow(producer.stream());
    oracle::CountingResource memory;
    const auto words = [&](const char* text) { return ml::select(table, text, {.memory = &memory}); };
    CHECK(holds<std::string>(words("* limit 3 offset 999"), {nullopt, "1000", "1001"}, 1));
    CHECK(holds<std::string>(words("* where a % 15000 = 14999"), {"14999", "29999"}, 1));
    CHECK(holds<std::string>(words("* order by a desc limit 2"), {nullopt, "39998"}, 1));
    CHECK(holds<int64_t>(words("* order by b desc limit 2"), {9998, 9997}));
    CHECK(memory.peak < size * sizeof(int64_t));
    CHECK_FALSE(first_column_is_joined(table));
}

TEST_CASE("batches are joined once many of their rows are read out of order", "[threads]") {
    Producer producer(counted_batches(70, 1000));
    const ml::Table table = ml::import_arrow(producer.stream());
    const ml::Table shuffled = ml::select(table, "* order by a % 1000, a", {.threads = 2});
    CHECK(first_column_is_joined(table));
    CHECK(holds<int64_t>(ml::select(shuffled,
                                    "count_if(a = input_order % 70 * 1000 + floor(input_order / 70) and "
                                    "coalesce(b = cast(a as string), a % 3 = 0))"),
                         {70'000}));
}

TEST_CASE("a few rows of an ordered dictionary keep the order that all its batches give") {
    const auto ten_rows = [](const Values<std::string>& entries) {
        return batch(10, {{"c", 10, {{}, Bytes(10)}, 0, {}, {texts(entries)}, ARROW_FLAG_DICTIONARY_ORDERED}});
    };
    std::vector<Array> batches(6, ten_rows({"low", "high"}));
    batches[0] = ten_rows({"high"});
    batches[1] = ten_rows({"low"});
    Producer producer(batches);
    const ml::Table two = ml::select(ml::import_arrow(producer.stream()), "* limit 2 offset 9");
    CHECK(holds<std::string>(ml::select(two, "* order by a"), {"low", "high"}));
}

TEST_CASE("a union or a run is null where its value is") {
    const Array runs{"+r", 4, {}, 1, {{"i", 3, {{}, bytes<int32_t>({2, 4, 5})}}, numbers}};
    const Bytes members = bytes<std::int8_t>({5, 9, 5, 9, 5});
    const Array words = texts({nullopt, "x", nullopt, nullopt, "y"});
    const Array sparse{"+us:5,9", 4, {members}, 1, {words, words}};
    const Array dense{"+ud:5,9", 4, {members, bytes<int32_t>({0, 1, 1, 2, 2})}, 1, {numbers, words}};
    for (const Array& array : {runs, sparse, dense}) {
        CAPTURE(array.format);
        Producer producer({batch(4, {array})});
        const ml::Table nulls = ml::select(ml::import_arrow(producer.stream()),
                                           "a is null, lag(a) over w is null, lag(a) ignore nulls over w is null "
                                           "window w as (order by input_order)");
        CHECK(holds<bool>(nulls, {false, true, true, false}));
        CHECK(holds<bool>(nulls, {true, false, true, true}, 1));
        CHECK(holds<bool>(nulls, {true, false, false, false}, 2));
    }
}

TEST_CASE("no exported batch lies in the caller's memory resource") {
    const std::vector<Array> batches(
        2, batch(3, {{"l", 3, {{}, bytes<int64_t>({1, 1, 1})}}, numbers, lists, coded({1, 0, 1}, {"p", "q"})}));
    const char* text =
        "*, b + 1, sum(b) over w, lag(c) over w, lag(d) over w, collect_list(b) over w "
        "window w as (partition by a order by b) qualify rank() over w > 1";
    oracle::CountingResource memory;
    const ml::Options options{.memory = &memory};
    Producer whole(batches);
    Producer streamed(batches);

    const Export selected(ml::select(ml::import_arrow(whole.stream()), text, options));
    const std::vector<std::int64_t> values{1, 2, 3};
    const Export added(ml::Table().add("n", ml::evaluate(options, ml::order_by(values), ml::row_number())));
    Owned<ArrowArrayStream> answers;
    ml::select_stream(streamed.stream(), {"a"}, text, &answers, options);
    Owned<ArrowArray> first;
    REQUIRE(answers.get_next(&answers, &first) == 0);
    answers.release(&answers);

    CHECK(memory.requests > 0);
    CHECK(memory.live == 0);
    CHECK(buffer<int64_t>(*selected.rows.children[4], 1, 4) == std::vector<int64_t>{2, 4, 2, 4});
    CHECK(buffer<int64_t>(*first.children[5], 1, 4) == std::vector<int64_t>{2, 8, 2, 8});
    CHECK(buffer<int64_t>(*added.rows.children[0], 1, 3) == values);
}

TEST_CASE("the notes of pandas and Spark stay only while they are true") {
    const char* ranged = R"({"index_columns": [{"kind": "range", "start": 101}], "columns": [{"name": "a"}]})";
    const char* numbered = R"({"column_indexes": [{"pandas_type": "int64"}], "columns": [{"pandas_type": "unicode"}]})";
    const auto [key, notes, text, stays] = GENERATE_COPY(table<std::string, std::string, std::string, bool>({
        {"pandas", ranged, "*, rank() over (order by a) as b", true},
        {"pandas", ranged, "* order by a", false},
        {"pandas", ranged, "a / 2 as a", false},
        {"pandas", numbered, "* order by a", true},
        {"pandas", numbered, "*, 1 as b", false},
        {"org.apache.spark.sql.parquet.row.metadata", "{}", "*, 1 as b", false},
        {"mine", ranged, "a / 2 as a order by a", true},
    }));
    Array noted = batch(3, {numbers});
    noted.metadata = join({bytes<int32_t>({1, static_cast<int32_t>(key.size())}), chars(key),
                           bytes({static_cast<int32_t>(notes.size())}), chars(notes)});
    Producer producer({noted});
    const ml::Table table = ml::import_arrow(producer.stream());
    CAPTURE(key, notes, text);
    CHECK(Export(table).schema.metadata != nullptr);
    CHECK((Export(ml::select(table, text)).schema.metadata != nullptr) == stays);
}

TEST_CASE("an instant in another zone is not read as the clocks of UTC") {
    using namespace std::chrono;
    Producer producer(
        {batch(1, {{"tss:Asia/Tokyo", 1, {{}, bytes<int64_t>({0})}}, {"tss:UTC", 1, {{}, bytes<int64_t>({0})}}})});
    const ml::Table table = ml::import_arrow(producer.stream());
    CHECK(holds<sys_seconds>(table, {sys_seconds{}}));
    CHECK(holds<local_seconds>(table, {local_seconds{}}, 1));
    CHECK_THROWS_WITH(table.column<local_seconds>(0), ContainsSubstring("read it as a sys_time"));
    CHECK_THROWS_AS(table.column<year_month_day>(0), ml::Error);
}

TEST_CASE("Arrow's own header loses nothing by coming after ours") {
    CHECK(std::string_view(ARROW_STATISTICS_KEY_ROW_COUNT_EXACT) == "ARROW:row_count:exact");
}
