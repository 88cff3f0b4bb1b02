// What a statement allocates, where, and for how long.
#pragma once

#include "sql/plans.hpp"

#include <algorithm>
#include <memory_resource>

namespace sql_test {

class CountingMemory final : public std::pmr::memory_resource {
public:
    std::size_t held = 0;
    std::size_t most = 0;
    std::size_t allocations = 0;

private:
    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
        most = std::max(most, held += bytes);
        ++allocations;
        return std::pmr::new_delete_resource()->allocate(bytes, alignment);
    }
    void do_deallocate(void* start, std::size_t bytes, std::size_t alignment) override {
        held -= bytes;
        std::pmr::new_delete_resource()->deallocate(start, bytes, alignment);
    }
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

TEST_CASE("results live in the given memory, and nothing else stays there") {
    constexpr std::size_t size = 8000;
    const ml::Table rows = tied_rows(size);
    CountingMemory memory;
    {
        const ml::Table result =
            ml::select(rows, "*, row_number() over (order by a + b), x / sum(x) over () + 1", {.memory = &memory});
        CHECK(memory.held == 2 * size * 8 + size / 8);
    }
    CHECK(memory.held == 0);
    CHECK_THROWS_AS(ml::select(rows, "sum(a) over (order by b) / (c - 1)", {.memory = &memory}), ml::Error);
    CHECK(memory.held == 0);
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
        CountingMemory memory;
        CHECK(ml::select(rows, text, {.memory = &memory}).column_count() == 1);
        CHECK(memory.most < 20 * size * sizeof(double));
    }
}

TEST_CASE("an aggregate of a few groups takes no whole column") {
    constexpr std::size_t size = 50'000;
    const ml::Table rows = tied_rows(size);
    CountingMemory memory;
    CHECK(ml::select(rows, "g, count(*), sum(b), max(x) group by g", {.memory = &memory}).row_count() == 4);
    CHECK(memory.most < size * sizeof(double));
}

TEST_CASE("the default resource is not used when another is given") {
    const ml::Table rows = sales();
    CountingMemory given;
    CountingMemory by_default;
    std::pmr::memory_resource* before = std::pmr::set_default_resource(&by_default);
    const std::size_t kept = ml::select(rows,
                                        "store, mode(store) over w, lag(store, 1, 'x') over w, min_by(id, day) over w "
                                        "window w as (order by id / 2 range 1 + 1 preceding) qualify id > 2",
                                        {.memory = &given})
                                 .row_count();
    std::pmr::set_default_resource(before);
    CHECK(kept == 4);
    CHECK(given.allocations > 0);
    CHECK(by_default.allocations == 0);
}

TEST_CASE("computed columns outlive the table and the text") {
    auto words = std::make_unique<std::vector<std::string>>(2, std::string(40, 'w'));
    const ml::Table result =
        ml::select(ml::Table{}.add("s", *words),
                   std::string{"max(s) over (), last(s) over (), 'a constant too long for a small string'"});
    words.reset();
    CHECK(result.column<std::string>(0)[1] == std::string(40, 'w'));
    CHECK(result.column<std::string>(1)[0] == std::string(40, 'w'));
    CHECK(result.column<std::string>(2)[1] == "a constant too long for a small string");
}

}  // namespace sql_test
