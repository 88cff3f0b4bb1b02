// A result's Arrow schema keeps what the input's says, and depends on that and the text alone.
#include <mullion/sql.hpp>

#include "arrow/support.hpp"

#include <cstdint>
#include <string>
#include <vector>

using namespace arrow_test;

namespace {

Bytes one_pair(std::string_view key, std::string_view value) {
    return join({bytes<int32_t>({1, static_cast<int32_t>(key.size())}), chars(key),
                 bytes<int32_t>({static_cast<int32_t>(value.size())}), chars(value)});
}

Array required(Array array) {
    array.flags &= ~ARROW_FLAG_NULLABLE;
    return array;
}

/// Such as "l!" for int64 that is not null, "+s<l,u>" or "c(u)"; a "#" marks metadata.
std::string spelled(const ArrowSchema& schema) {
    std::string text = schema.format;
    if ((schema.flags & ARROW_FLAG_NULLABLE) == 0) text += '!';
    if (schema.metadata != nullptr) text += '#';
    for (int64_t i = 0; i < schema.n_children; ++i)
        text.append(i == 0 ? "<" : ",").append(spelled(*schema.children[i]));
    if (schema.n_children > 0) text += '>';
    return schema.dictionary == nullptr ? text : text.append("(").append(spelled(*schema.dictionary)).append(")");
}

std::string schema_of(const Array& shape, const std::vector<Array>& batches, std::string_view text) {
    Producer producer(shape, batches);
    return spelled(Export(ml::select(ml::import_arrow(producer.stream()), text)).schema);
}

const Array counting = required({"l", 3, {{}, bytes<int64_t>({1, 2, 3})}});

}  // namespace

TEST_CASE("metadata and not-null stay with a column that is passed through or filtered") {
    Array noted = counting;
    noted.metadata = one_pair("unit", "kg");
    Array rows = batch(3, {noted, required(texts({"x", "y", "z"})), required(coded({0, 1, 0}, {"p", "q"}))});
    rows.metadata = one_pair("pandas", "{}");
    for (const auto& batches : {std::vector<Array>{}, {rows}, {rows, rows}}) {
        for (const std::string filter :
             {"", " qualify row_number() over (order by a) <= 2", " qualify max(a) over () > 9"}) {
            CAPTURE(batches.size(), filter);
            CHECK(schema_of(rows, batches, "a as renamed, b, c, a + 1, lag(a) over (order by a)" + filter) ==
                  "+s!#<l!#,u!,c!(u),l,l>");
        }
    }
    Producer producer({rows});
    const Export result(ml::select(ml::import_arrow(producer.stream()), "a qualify rank() over (order by a) > 1"));
    CHECK(std::equal(rows.metadata.begin(), rows.metadata.end(), result.schema.metadata));
    CHECK(std::equal(noted.metadata.begin(), noted.metadata.end(), result.schema.children[0]->metadata));
}

TEST_CASE("a picked value may be null whatever the rows, and its children stay as declared") {
    const Array list = required({"+l", 3, {{}, bytes<int32_t>({0, 1, 2, 3})}, 0, {counting}});
    const Array record = required(batch(3, {counting, required(coded({0, 1, 0}, {"p", "q"}))}));
    const Array rows = batch(3, {counting, list, record, required(coded({0, 1, 0}, {"p", "q"}))});
    for (const auto& batches : {std::vector<Array>{}, {rows}, {rows, rows}}) {
        for (const std::string call : {"lag", "first_value"}) {
            CAPTURE(batches.size(), call);
            std::string text = call;
            text.append("(b) over w, ").append(call).append("(c) over w, ").append(call).append("(d) over w");
            CHECK(schema_of(rows, batches, text + " window w as (order by a)") == "+s!<+l<l!>,+s<l!,c!(u)>,c(u)>");
        }
    }
    Producer producer({rows});
    const Export result(ml::select(ml::import_arrow(producer.stream()), "lag(c) over (order by a)"));
    const ArrowArray& lagged = *result.rows.children[0];
    CHECK(lagged.null_count == 1);
    CHECK(lagged.children[0]->null_count == 0);
    CHECK(lagged.children[1]->null_count == 0);
    CHECK(buffer<int64_t>(*lagged.children[0], 1, 3) == std::vector<int64_t>{0, 1, 2});
}

TEST_CASE("dictionaries that outgrow their indices together come out in several batches") {
    std::vector<Array> batches;
    Values<std::string> words;
    for (int part = 0; part < 3; ++part) {
        Array codes = coded({}, {});
        for (char i = 0; i < 100; ++i) {
            codes.buffers[1].push_back(i);
            words.emplace_back(std::to_string(words.size()));
        }
        codes.length = 100;
        codes.dictionary = {texts({words.end() - 100, words.end()})};
        batches.push_back(batch(100, {codes}));
    }
    Producer producer(batches);
    const ml::Table table = ml::import_arrow(producer.stream());
    const ml::Table listed = ml::select(table, "collect_list(a) over (order by input_order rows current row) as l");
    const Export first(listed);
    CHECK(spelled(first.schema) == "+s!<+l<c(u)>>");
    CHECK(first.rows.children[0]->children[0]->length == first.rows.length);
    CHECK(holds(ml::select(round_trip(listed), "sum(size(l))"), Values<int>{300}));
    CHECK_THROWS_WITH(round_trip(ml::select(table, "collect_list(a) as l")), ContainsSubstring("column l outgrows"));

    const ml::Table result = ml::select(table, "lead(a, 7) over (order by input_order)");
    CHECK(spelled(Export(result).schema) == "+s!<c(u)>");
    words.erase(words.begin(), words.begin() + 7);
    words.resize(300);
    CHECK(holds(round_trip(result), words));
}

TEST_CASE("a format that is only passed through keeps a null count that fits its bitmap") {
    for (const char* format : {"_pli128", "?"}) {
        Producer producer({batch(2, {{format, 3, {{}, Bytes(48)}}}, 1)});
        const Export result(ml::select(ml::import_arrow(producer.stream()), "a"));
        CHECK(result.rows.children[0]->buffers[0] == nullptr);
        CHECK(result.rows.children[0]->null_count == 0);
    }
    Producer producer({batch(3, {counting, {"_pli128", 3, {{}, bytes<int64_t>({1, 2, 3, 4, 5, 6})}}})});
    const Export kept(ml::select(ml::import_arrow(producer.stream()), "b qualify rank() over (order by a) = 2"));
    CHECK(buffer<int64_t>(*kept.rows.children[0], 1, 2) == std::vector<int64_t>{3, 4});
}

TEST_CASE("no computed decimal has a scale above its precision") {
    const Array rows = batch(2, {{"d:50,45,256", 2, {{}, bytes<int64_t>({5, 0, 0, 0, -7, -1, -1, -1})}}});
    CHECK(schema_of(rows, {rows}, "sum(a) over (), min(a) over ()") == "+s!<d:50,45,256,d:50,45,256>");
    Producer producer({rows});
    const ml::Table sum = round_trip(ml::select(ml::import_arrow(producer.stream()), "sum(a) over ()"));
    CHECK(holds(sum, Values<std::string>(2, "-0." + std::string(44, '0') + "2")));
}

TEST_CASE("a decimal of 256 bits takes a default") {
    Producer producer({batch(2, {{"d:50,2,256", 2, {{}, bytes<int64_t>({5, 0, 0, 0, -7, -1, -1, -1})}}})});
    const ml::Table next = round_trip(ml::select(ml::import_arrow(producer.stream()), "lead(a, 1, 3) over ()"));
    CHECK(holds(next, Values<std::string>{"-0.07", "3.00"}));
}

TEST_CASE("equal entries of an ordered dictionary are one value, which stands where it first does") {
    constexpr int64_t ordered = ARROW_FLAG_DICTIONARY_ORDERED;
    const Array words = batch(4, {coded({0, 1, 2, 3}, {"b", "a", "b", "c"}, ordered)});
    const Array more = batch(1, {coded({1}, {"a", "c", "a"}, ordered)});
    const Array zeros =
        batch(3, {{"c", 3, {{}, {0, 1, 2}}, 0, {}, {{"g", 3, {{}, bytes({0.0, -1.0, -0.0})}}}, ordered}});
    const std::vector<std::pair<std::vector<Array>, Values<int>>> streams{
        {{words}, {1, 2, 1, 3}}, {{words, more}, {1, 2, 1, 3, 3}}, {{zeros}, {1, 2, 1}}};
    for (const auto& [batches, places] : streams) {
        Producer producer(batches);
        const ml::Table result = ml::select(ml::import_arrow(producer.stream()),
                                            "dense_rank() over (order by a), count(distinct a) over ()");
        CHECK(holds(result, places));
        CHECK(holds(result, Values<int>(places.size(), std::ranges::max(places)), 1));
    }
}
