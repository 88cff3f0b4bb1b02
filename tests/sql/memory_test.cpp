// What a statement allocates, where, and for how long.
#include "oracle/counting_resource.hpp"
#include "sql/tied_rows.hpp"

#include <memory>
#include <memory_resource>
#include <numeric>

namespace sql_test {

TEST_CASE("results live in the given memory, and nothing else stays there") {
    constexpr std::size_t size = 8000;
    const ml::Table rows = tied_rows(size);
    oracle::CountingResource memory;
    {
        const ml::Table result =
            ml::select(rows, "*, row_number() over (order by a + b), x / sum(x) over () + 1", {.memory = &memory});
        CHECK(memory.live == 2 * size * 8 + size / 8);
    }
    CHECK(memory.live == 0);
    CHECK_THROWS_AS(ml::select(rows, "sum(a) over (order by b) / (c - 1)", {.memory = &memory}), ml::Error);
    CHECK(memory.live == 0);
}

TEST_CASE("long expressions, and chains of selects, hold only a few columns at once") {
    constexpr std::size_t size = 20'000;
    const ml::Table rows = tied_rows(size);
    std::string terms;
    std::string chain = "with s0 as (x)";
    for (int i = 0; i < 100; ++i) {
        terms += fmt::format(" + x * {}", i);
        chain += fmt::format(", s{} as (x - avg(x * 2) over () as x from s{})", i + 1, i);
    }
    for (const std::string& text :
         {"sum(x) over ()" + terms, fmt::format("sum(0{0}) over (){0}", terms), chain + " max(x) from s100"}) {
        oracle::CountingResource memory;
        CHECK(ml::select(rows, text, {.memory = &memory}).column_count() == 1);
        CHECK(memory.peak < 20 * size * sizeof(double));
    }
}

TEST_CASE("an aggregate of a few groups takes no whole column") {
    constexpr std::size_t size = 50'000;
    const ml::Table rows = tied_rows(size);
    oracle::CountingResource memory;
    CHECK(ml::select(rows, "g, count(*), sum(b), max(x) group by g", {.memory = &memory}).row_count() == 4);
    CHECK(memory.peak < size * sizeof(double));
}

TEST_CASE("a statement's memory follows its table and its answer, and not what lies between") {
    constexpr std::size_t size = 10'000;
    const ml::Table rows = tied_rows(size);
    std::string sums = "g";
    for (int i = 0; i < 60; ++i) sums += fmt::format(", sum(case when b = {} then x end)", i);
    for (const std::string& text : std::initializer_list<std::string>{
             sums + " group by g",
             "size(collect_set(t) over (partition by g order by t))",
             "size(collect_list(t order by b) over (order by t))",
             "distinct g, string_agg(t) over (partition by g)",
             "distinct g, '[' || string_agg(t) over (partition by g) || ']'",
         }) {
        INFO(text);
        oracle::CountingResource memory;
        CHECK(ml::select(rows, text, {.memory = &memory}).row_count() >= 4);
        CHECK(memory.peak < 25 * size * sizeof(double));
    }
}

TEST_CASE("only the rows of the answer count towards the limit of a joined text") {
    const std::vector<std::string> words(2500, std::string(400, 'w'));
    const ml::Table rows = ml::Table{}.add("s", words);
    for (const char* text : {"distinct listagg(s) over ()", "listagg(s) over () limit 1"})
        CHECK(ml::select(rows, text).column<std::string_view>(0)[0]->size() == 1'000'000);
    check_refusals(rows, Code::limit_exceeded, {{"listagg(s) over ()", "listagg would pass the limit"}});
}

TEST_CASE("computed text is kept once, and a long text once for all the rows that have it", "[threads]") {
    constexpr std::size_t size = 70'000;
    std::vector<std::int64_t> ids(size);
    std::iota(ids.begin(), ids.end(), 100'000);
    const ml::Table rows = ml::Table{}.add("id", ids);
    const std::string hundred(100, 'w');
    const std::string thousand(1000, 'w');
    for (const int threads : {1, 2}) {
        oracle::CountingResource memory;
        const ml::Options options{.threads = threads, .memory = &memory};
        const auto check_text = [&](const std::string& text, std::size_t most_bytes_a_row, const auto& expected) {
            INFO(text);
            const ml::Table result = ml::select(rows, text, options);
            CHECK(memory.peak < most_bytes_a_row * size);
            const auto found = result.column<std::string_view>(0);
            std::size_t right = 0;
            for (std::size_t row = 0; row < size; ++row) right += found[row] == expected(ids[row]) ? 1U : 0U;
            CHECK(right == size);
        };
        check_text("if(id > 100000, '" + thousand + "', '')", 40,
                   [&](std::int64_t id) { return id > 100'000 ? thousand : std::string(); });
        check_text("if(id % 100 = 0, '" + thousand + "', '') || id", 80,
                   [&](std::int64_t id) { return (id % 100 == 0 ? thousand : std::string()) + std::to_string(id); });
        check_text("id || '" + hundred + "'", 200, [&](std::int64_t id) { return std::to_string(id) + hundred; });
        CHECK(memory.live == 0);
    }
}

TEST_CASE("the default resource is not used when another is given") {
    const ml::Table rows = sales();
    oracle::CountingResource given;
    oracle::CountingResource by_default;
    std::pmr::memory_resource* before = std::pmr::set_default_resource(&by_default);
    const std::size_t kept = ml::select(rows,
                                        "store, mode(store) over w, lag(store, 1, 'x') over w, min_by(id, day) over w "
                                        "window w as (order by id / 2 range 1 + 1 preceding) qualify id > 2",
                                        {.memory = &given})
                                 .row_count();
    std::pmr::set_default_resource(before);
    CHECK(kept == 4);
    CHECK(given.requests > 0);
    CHECK(by_default.requests == 0);
}

TEST_CASE("a result outlives the table, its containers and the text") {
    auto words = std::make_unique<std::vector<std::string>>(2, std::string(40, 'w'));
    const ml::Table result =
        ml::select(ml::Table{}.add("s", *words),
                   std::string{"max(s) over (), last(s) over (), 'a constant too long for a small string', s"});
    words.reset();
    CHECK(result.column<std::string>(0)[1] == std::string(40, 'w'));
    CHECK(result.column<std::string>(1)[0] == std::string(40, 'w'));
    CHECK(result.column<std::string>(2)[1] == "a constant too long for a small string");
    CHECK(result.column<std::string>(3)[1] == std::string(40, 'w'));
}

}  // namespace sql_test
