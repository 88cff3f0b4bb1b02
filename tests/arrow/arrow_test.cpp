#include <mullion/arrow.hpp>
#include <mullion/mullion.hpp>

#include "arrow/support.hpp"

#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <new>
#include <numeric>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace {
/// The allocation that takes this from 1 to 0 fails.
thread_local long allocations_left = 0;
}  // namespace

void* operator new(std::size_t size) {
    void* memory = --allocations_left == 0 ? nullptr : std::malloc(size + (size == 0 ? 1 : 0));
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return std::malloc(size); }
MULLION_NOINLINE void operator delete(void* memory) noexcept { std::free(memory); }
MULLION_NOINLINE void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

using namespace arrow_test;
using namespace std::chrono;

namespace {

/// Checks an array alone, in a sliced batch, misaligned, in several batches, and taken from and exported.
template <class T>
void check_reads(Array array, const Values<T>& expected) {
    CAPTURE(array.format);
    const Values<T> rest(expected.begin() + 1, expected.end());
    Values<T> joined = rest;
    joined.insert(joined.end(), expected.begin(), expected.end());
    const Array whole = batch(array.length, {array});
    array.misalignment = 1;
    if (array.format != "n" && array.buffers[0].empty()) array.buffers[0] = bits(std::string(64, '1'));
    const Array sliced = batch(array.length - 1, {array}, 1);
    array.length = 0;
    array.buffers.assign(array.buffers.size(), {});

    const std::vector<std::pair<std::vector<Array>, Values<T>>> streams{
        {{whole}, expected}, {{sliced}, rest}, {{sliced, batch(0, {array}), whole}, joined}};
    for (const auto& [batches, values] : streams) {
        Producer producer(batches);
        {
            const ml::Table table = ml::import_arrow(producer.stream());
            CHECK(holds(table, values));
            CHECK(holds(round_trip(table), values));
            const ml::Table taken = take(table, {std::ssize(values) - 1, -1, 0, 1});
            CHECK(holds<T>(round_trip(taken), {values.back(), nullopt, values[0], values[1]}));
            CHECK(Export(taken).schema.children[0]->format == array.format);
        }
        CHECK(producer.is_settled());
    }
    Producer empty(whole, {});
    CHECK(holds<T>(round_trip(take(ml::import_arrow(empty.stream()), {-1})), {nullopt}));
}

}  // namespace

TEST_CASE("numbers of every width are read at any offset") {
    const Bytes valid = bits("0000000101");
    const auto at_7 = [&]<class T>(const char* format, T low, T high) {
        return Array{format, 3, {valid, bytes<T>({0, 0, 0, 0, 0, 0, 0, low, 77, high})}, 7};
    };
    const auto limits = [&]<class T>(const char* format, T) {
        using Limits = std::numeric_limits<T>;
        check_reads<double>(at_7(format, Limits::lowest(), Limits::max()),
                            {static_cast<double>(Limits::lowest()), nullopt, static_cast<double>(Limits::max())});
    };
    limits("c", std::int8_t{});
    limits("C", std::uint8_t{});
    limits("s", std::int16_t{});
    limits("S", std::uint16_t{});
    limits("i", int32_t{});
    limits("I", std::uint32_t{});
    limits("l", int64_t{});
    limits("L", std::uint64_t{});
    limits("f", float{});
    limits("g", double{});
    check_reads<double>({"e", 4, {{}, bytes<std::uint16_t>({0x3e00, 0xfbff, 0x0001, 0x7c00})}},
                        {1.5, -65504, 0x1p-24, std::numeric_limits<double>::infinity()});
    check_reads<bool>({"b", 3, {valid, bits("0000000110")}, 7}, {true, nullopt, false});
    check_reads<double>({"n", 3}, Values<double>(3));
    check_reads<double>({"n", 3, {{}}}, Values<double>(3));
}

TEST_CASE("dates, times and durations keep their unit and zone") {
    const Bytes narrow = bytes<int32_t>({-1, 0, 2});
    const Bytes wide = bytes<int64_t>({-1000, 0, 2000});
    const Values<sys_days> days_around{1969y / 12 / 31, 1970y / 1 / 1, 1970y / 1 / 3};
    check_reads({"tdD", 3, {{}, narrow}}, days_around);
    check_reads({"tdm", 3, {{}, bytes<int64_t>({-86'400'000, 0, 172'800'000})}}, days_around);
    using Stamp = sys_time<nanoseconds>;
    for (const auto& [format, tick] : std::vector<std::pair<std::string, nanoseconds>>{
             {"tss:", 1s}, {"tsm:+05:30", 1ms}, {"tsu:Europe/Paris", 1us}, {"tsn:UTC", 1ns}}) {
        check_reads<Stamp>({format, 3, {{}, wide}}, {Stamp(-1000 * tick), Stamp(), Stamp(2000 * tick)});
        check_reads<nanoseconds>({"tD" + format.substr(2, 1), 3, {{}, wide}}, {-1000 * tick, 0s, 2000 * tick});
        check_reads<nanoseconds>(
            {"tt" + format.substr(2, 1), 3, {{}, tick > 1us ? bytes<int32_t>({1, 0, 2}) : bytes<int64_t>({1, 0, 2})}},
            {tick, 0s, 2 * tick});
    }
    const auto interval = [](int32_t months, int32_t whole_days, int64_t nanos) {
        return join({bytes({months, whole_days}), bytes({nanos})});
    };
    const Bytes intervals = join({interval(0, 2, 5), interval(7, 0, 0), interval(0, -1, 0)});
    check_reads<nanoseconds>({"tin", 3, {bits("101"), intervals}}, {48h + 5ns, nullopt, -24h});

    Producer producer({batch(3, {{"tin", 3, {{}, intervals}}})});
    CHECK_THROWS_WITH(ml::import_arrow(producer.stream()).column<nanoseconds>(0),
                      ContainsSubstring("column a holds an interval with months"));
}

TEST_CASE("decimals of every width are exact") {
    const Values<std::string> small{"1.25", nullopt, "-0.01"};
    check_reads({"d:3,2,32", 3, {bits("101"), bytes<int32_t>({125, 7, -1})}}, small);
    check_reads({"d:3,2,64", 3, {bits("101"), bytes<int64_t>({125, 7, -1})}}, small);
    check_reads<std::string>({"d:38,2", 3, {{}, bytes<int64_t>({125, 0, 1, 1, -1, -1})}},
                             {"1.25", "184467440737095516.17", "-0.01"});
    const Bytes widest = bytes<int64_t>({125, 0, 0, 0, 7, 7, 7, 7, -1, -1, -1, -1});
    check_reads({"d:60,2,256", 3, {bits("101"), widest}}, small);

    Producer producer({batch(3, {{"d:60,2,256", 3, {{}, widest}}})});
    CHECK_THROWS_WITH(ml::import_arrow(producer.stream()).column<double>(0),
                      ContainsSubstring("column a holds a decimal of more than 38"));
}

TEST_CASE("text is read in all three layouts") {
    const Values<std::string> words{"one", nullopt, "", "three"};
    check_reads(texts(words), words);
    check_reads<std::string>({"u", 3, {{}, bytes<int32_t>({0, 0, 0, 0}), {}}}, {"", "", ""});
    check_reads<std::string>({"U", 3, {{}, bytes<int64_t>({0, 1, 3, 3, 6}), chars("abcdef")}, 1}, {"bc", "", "def"});

    const std::string first = "longer than twelve";
    const std::string second = "in the second buffer";
    const Bytes views = join({view("twelve bytes"), view(first), view(first, 1000, 1000), view(second, 1, 2)});
    check_reads<std::string>(
        {"vu", 4, {bits("1101"), views, chars(first), chars(".." + second), bytes<int64_t>({18, 22})}},
        {"twelve bytes", first, nullopt, second});
    check_reads<std::string>({"vu", 3, {{}, join({view("a"), view(""), view("b")}), {}}}, {"a", "", "b"});
}

TEST_CASE("validity bits survive joining at every alignment") {
    std::mt19937 random(7);
    std::vector<Array> batches;
    Values<bool> expected;
    for (std::size_t offset = 0; offset < 70; ++offset) {
        std::string valid;
        std::string values;
        for (std::size_t i = 0, rows = offset + random() % 200; i < rows; ++i) {
            valid += random() % 8 == 0 ? '0' : '1';
            values += random() % 2 == 0 ? '0' : '1';
            if (i >= offset) expected.push_back(valid[i] == '1' ? std::optional(values[i] == '1') : nullopt);
        }
        const auto length = static_cast<int64_t>(valid.size() - offset);
        batches.push_back(batch(length, {{"b", length, {bits(valid), bits(values)}, static_cast<int64_t>(offset)}}));
    }
    Producer producer(batches);
    const ml::Table table = ml::import_arrow(producer.stream());
    CHECK(holds(table, expected));

    const Export copied(ml::Table().add("a", expected));
    CHECK(copied.rows.children[0]->null_count == std::ranges::count(expected, std::optional<bool>()));
}

TEST_CASE("dictionaries may hold nulls and differ between batches") {
    Array garbage = coded({2, 1, -100, 0}, {"x", nullopt, "z"});
    garbage.buffers[0] = bits("1101");
    check_reads<std::string>(garbage, {"z", nullopt, nullopt, "x"});
    check_reads<std::string>({"I", 3, {bits("000"), bytes<int32_t>({5, 6, 7})}, 0, {}, {texts({})}},
                             Values<std::string>(3));
    check_reads<int>({"L", 3, {{}, bytes<int64_t>({2, 1, 0})}, 0, {}, {numbers}}, {3, nullopt, 1});

    Producer producer({batch(4, {garbage}), batch(2, {coded({0, 1}, {"z", "y"})})});
    CHECK(holds<std::string>(ml::import_arrow(producer.stream()), {"z", nullopt, nullopt, "x", "z", "y"}));

    const Array outside = batch(2, {coded({0, 2}, {"x", "y"})});
    for (const auto& batches : {std::vector{outside}, std::vector{batch(4, {garbage}), outside}}) {
        Producer broken(batches);
        CHECK_THROWS_WITH(ml::import_arrow(broken.stream()).column<std::string>(0),
                          ContainsSubstring("column a has an index outside"));
    }
}

TEST_CASE("dictionaries sort by value, or if ordered by position") {
    constexpr int64_t ordered = ARROW_FLAG_DICTIONARY_ORDERED;
    const Array ends = batch(3, {coded({2, 0, 1}, {"low", nullopt, "high"}, ordered)});
    Producer agreeing({ends, batch(2, {coded({1, 2}, {"low", "mid", "high"}, ordered)})});
    CHECK(holds<int>(keys(ml::import_arrow(agreeing.stream())), {2, 0, nullopt, 1, 2}));

    Producer disagreeing({ends, batch(1, {coded({0}, {"high", "low"}, ordered)})});
    const ml::Table table = ml::import_arrow(disagreeing.stream());
    CHECK(holds<std::string>(take(table, {3, 1}), {"high", "low"}));
    CHECK(holds<std::string>(take(table, {1}), {"low"}));
    CHECK_THROWS_WITH(keys(table), ContainsSubstring("column a is an ordered dictionary whose batches disagree"));

    Array repeated = coded({0, 1, 2, 3}, {"pear", "apple", nullopt, "pear"});
    repeated.buffers[1].resize(1000);
    repeated.length = 1000;
    Producer unordered({batch(1000, {repeated})});
    const auto ranks = keys(ml::import_arrow(unordered.stream())).column<int>(0);
    CHECK(ranks[1].value() < ranks[0].value());
    CHECK(ranks[2] == nullopt);
    CHECK(ranks[3] == ranks[0]);
}

TEST_CASE("columns that cannot be computed on pass through") {
    Array extension = numbers;
    extension.metadata =
        join({bytes<int32_t>({1, 20}), chars("ARROW:extension:name"), bytes<int32_t>({5}), chars("money")});
    Array future = numbers;
    future.format = "?";
    Producer producer({batch(3, {lists, extension, future, numbers})});
    {
        const ml::Table table = round_trip(ml::import_arrow(producer.stream()));
        CHECK(table.type_name(1) == "extension money");
        CHECK(holds<int>(table, {1, nullopt, 3}, 3));
        CHECK_THROWS_WITH(table.column<int>("a"), ContainsSubstring("column a is list"));
        CHECK_THROWS_WITH(take(table_of(column(table, 2)), {0}), ContainsSubstring("column c"));

        const Export taken(take(table, {2, -1, 1, 0}));
        const ArrowArray& list = *taken.rows.children[0];
        CHECK(list.null_count == 2);
        CHECK(buffer<int32_t>(list, 1, 5) == std::vector{0, 1, 1, 1, 3});
        CHECK(buffer<int64_t>(*list.children[0], 1, 2) == std::vector<int64_t>{3, 1});
        CHECK(list.children[0]->null_count == 1);
    }
    CHECK(producer.is_settled());
}

TEST_CASE("neither a single batch nor a result is copied") {
    Producer producer({batch(3, {numbers})});
    const void* values = producer.root(0).children[0]->buffers[1];
    ml::Table table = ml::import_arrow(producer.stream());
    CHECK(column(table).source<int64_t>()->data() == values);

    auto halves = ml::map([](double x) { return x / 2; }, table.column<double>("a"));
    const double* result = halves.values().data();
    const Export exported(table.add("half", std::move(halves)));
    CHECK(exported.rows.children[0]->buffers[1] == values);
    CHECK(exported.rows.children[1]->buffers[1] == result);
    CHECK(exported.rows.children[1]->null_count == 1);
}

TEST_CASE("an export owns what the table borrowed, and follows its batches") {
    Producer producer({batch(3, {numbers}), batch(2, {numbers}, 1)});
    ArrowArrayStream stream;
    {
        const Values<std::string> names{"a", "b", "c", nullopt, "e"};
        const std::vector<double> prices{1, 2, 3, 4, 5};
        const std::vector<sys_days> dates(5, 2024y / 2 / 29);
        ml::export_arrow(ml::import_arrow(producer.stream()).add("a", names).add("price", prices).add("day", dates),
                         &stream);
    }
    const ml::Table table = ml::import_arrow(&stream);
    CHECK(stream.release == nullptr);
    CHECK(table.name(1) == "a");
    CHECK(holds<int>(table, {1, nullopt, 3, nullopt, 3}));
    CHECK(holds<std::string>(table, {"a", "b", "c", nullopt, "e"}, 1));
    CHECK(holds<double>(table, {1, 2, 3, 4, 5}, 2));
    CHECK(holds(table, Values<year_month_day>(5, 2024y / 2 / 29), 3));

    Producer no_columns({batch(4, {})});
    CHECK(round_trip(ml::import_arrow(no_columns.stream())).row_count() == 4);
    CHECK(round_trip(ml::Table()).column_count() == 0);
}

TEST_CASE("an exported child outlives its parent") {
    Producer producer({batch(3, {numbers, lists})});
    {
        Owned<ArrowArray> array;
        Owned<ArrowSchema> schema;
        {
            const Export exported(ml::import_arrow(producer.stream()));
            array.take_over(*exported.rows.children[1]->children[0]);
            schema.take_over(*exported.schema.children[1]);
        }
        CHECK(producer.outstanding == 1);
        CHECK(buffer<int64_t>(array, 1, 3)[2] == 3);
        CHECK(schema.name == std::string("b"));
        CHECK(schema.children[0]->format == std::string("l"));
    }
    CHECK(producer.is_settled());
}

TEST_CASE("a failing or malformed stream is named and released") {
    const Array good = batch(3, {numbers});
    const auto refused = [](Producer& producer, const std::string& words) {
        ArrowArrayStream* stream = producer.stream();
        CHECK_THROWS_WITH(ml::import_arrow(stream), ContainsSubstring(words));
        CHECK_THROWS_WITH(ml::import_arrow(stream), ContainsSubstring("released"));
        CHECK(producer.is_settled());
    };
    Producer no_schema({good});
    no_schema.fails_schema = true;
    refused(no_schema, std::generic_category().message(EIO));

    Producer cut_short({good, good, good});
    cut_short.fails_at_batch = 2;
    cut_short.error = "the disk is gone";
    refused(cut_short, "the disk is gone");

    Array deep = numbers;
    for (int i = 0; i < 70; ++i) deep = batch(3, {deep});
    const Array half_the_limit = batch(1 << 30, {{"n", 1 << 30}});
    const std::vector<std::pair<std::vector<Array>, std::string>> faults{
        {{numbers}, "int64 values, not record batches"},
        {{good, batch(3, {numbers, numbers})}, "other children"},
        {{good, batch(3, {numbers}, 1)}, "too few rows"},
        {{good, batch(-1, {numbers})}, "negative length"},
        {{good, batch(3, {{"l", 3, {{}}}})}, "array a of format l has the wrong buffers"},
        {{good, batch(3, {{"l", 3, {{}, {}}}})}, "the wrong buffers"},
        {{batch(1, {{"u", 1, {{}, bytes<int32_t>({0, 2}), {}}}})}, "the wrong buffers"},
        {{good, {"+s", 3, {bits("110")}, 0, {numbers}}}, "null rows"},
        {{batch(1, {coded({0}, {"x"})}), batch(1, {{"c", 1, {{}, {0}}}})}, "no dictionary"},
        {{batch(3, {{"+l", 3}})}, "does not allow"},
        {{deep}, "more than 64 deep"},
        {{half_the_limit, half_the_limit}, "more rows than the limit"},
    };
    for (const auto& [batches, words] : faults) {
        Producer producer(batches);
        refused(producer, words);
    }
    CHECK_THROWS_AS(ml::import_arrow(nullptr), ml::Error);
    CHECK_THROWS_AS(ml::export_arrow(ml::Table(), nullptr), ml::Error);
}

TEST_CASE("everything is released whichever allocation fails") {
    const Array rows = batch(3, {lists, coded({1, 0, 1}, {"x", "y"}), numbers});
    const std::vector<int64_t> picks{4, -1};
    long failing = 1;
    for (bool finished = false; !finished; ++failing) {
        Producer producer({rows, rows});
        allocations_left = failing;
        try {
            const ml::Table table = round_trip(ml::import_arrow(producer.stream()));
            finished = round_trip(take(table, picks)).row_count() == 2 && table.column<std::string>(1)[5] == "y";
        } catch (const std::bad_alloc&) {
            REQUIRE(allocations_left <= 0);
        } catch (const ml::Error& error) {
            REQUIRE_THAT(error.what(), ContainsSubstring("out of memory"));
        }
        const bool failed = std::exchange(allocations_left, 0) <= 0;
        REQUIRE(finished != failed);
        REQUIRE(producer.is_settled());
    }
    CHECK(failing > 100);
}
