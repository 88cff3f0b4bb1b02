// A statement at the limits of nesting runs on a thread with little stack.
#include "sql/support.hpp"

#include <pthread.h>
#include <mullion/arrow.hpp>

#include <cstddef>
#include <string>
#include <utility>

namespace sql_test {
namespace {

/// musl gives a thread 128 KB. A sanitizer needs several times as much for the same frames.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool sanitized = true;
#elif defined(__has_feature)
constexpr bool sanitized = __has_feature(address_sanitizer) || __has_feature(thread_sanitizer);
#else
constexpr bool sanitized = false;
#endif

/// The number of rows in the answer once it is exported, or the error.
std::string outcome_on_small_stack(std::string text) {
    const auto run = [](void* argument) -> void* {
        std::string& query = *static_cast<std::string*>(argument);
        try {
            const ml::Table table = one_row();
            ml::explain(table, query).clear();
            ArrowArrayStream exported;
            ml::export_arrow(ml::select(table, query), &exported);
            ArrowArray batch;
            query = exported.get_next(&exported, &batch) == 0 ? std::to_string(batch.length) : "no batch";
            if (query != "no batch") batch.release(&batch);
            exported.release(&exported);
        } catch (const ml::Error& error) {
            query = error.what();
        }
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    REQUIRE(pthread_attr_setstacksize(&attributes, std::size_t{sanitized ? 2048 : 128} * 1024) == 0);
    pthread_t thread;
    REQUIRE(pthread_create(&thread, &attributes, run, &text) == 0);
    pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);
    return text;
}

}  // namespace

TEST_CASE("every form nests to the limit on a small stack") {
    const auto [opening, closing] = GENERATE(table<std::string, std::string>({
        {"abs(", ")"},
        {"(", ")"},
        {"- ", ""},
        {"cast(", " as int)"},
        {"case when true then ", " end"},
        {"trim(", ")"},
        {"substr('1', ", ")"},
        {"sum(", ") over ()"},
        {"collect_list(", ") over ()"},
        {"first(one order by ", ") over ()"},
        {"listagg(one) within group (order by ", ") over ()"},
        {"sum(one) filter (where ", " is not null) over ()"},
        {"sum(one) over (partition by ", ")"},
        {"sum(one) over (order by ", ")"},
        {"sum(one) over (rows between 1 preceding and ", " following)"},
        {"one in (", ")::int"},

        {"select one from (", ")"},
        {"with w as (", ") select one from w"},
    }));
    const auto nested = [before = opening, after = closing](std::size_t depth) {
        return outcome_on_small_stack(repeat(before, depth) + "one" + repeat(after, depth));
    };
    INFO(opening);
    CHECK(nested(ml::max_sql_depth) == "1");
    CHECK_THAT(nested(ml::max_sql_depth + 1), ContainsSubstring("limit of 100"));
}

TEST_CASE("long chains of names run on a small stack") {
    std::string windows = "sum(one) over w0 window";
    std::string selects = "with t0 as (select one from t)";
    for (std::size_t i = 0; i < ml::max_sql_depth; ++i)
        windows += fmt::format(" w{} as (order by sum(one) over w{}),", i, i + 1);
    for (int i = 0; i < 1000; ++i)
        selects += fmt::format(", t{} as (select max(one) over () one from t{} limit 1)", i + 1, i);
    CHECK(outcome_on_small_stack(windows + " w100 as ()") == "1");
    CHECK(outcome_on_small_stack(selects + " select one from t1000") == "1");
}

}  // namespace sql_test
