// Results that stay in their slab, and expressions that run there, give what whole columns do.
#include <mullion/sql/binding/catalog.hpp>

#include "sql/tied_rows.hpp"

namespace sql_test {

inline std::size_t count_passes(const ml::Table& rows, const std::string& query) {
    std::size_t passes = 0;
    const std::string text = '\n' + ml::explain(rows, query);
    for (const char* heading : {"\nsort ", "\nalready in order", "\ngrouping"}) {
        for (std::size_t at = text.find(heading); at != std::string::npos; at = text.find(heading, at + 1)) ++passes;
    }
    return passes;
}

/// The arguments that each kind of parameter takes, with `v` for a column. Empty if `v` cannot be one.
inline std::string arguments_for(const ml::detail::sql::FunctionInfo& function, bool is_truth, bool is_whole) {
    using enum ml::detail::sql::Parameter;
    std::string all;
    for (const auto kind : std::span(function.parameters.kinds).first(function.parameters.most())) {
        if (kind == flag || kind == adjust || kind == separator) break;
        if ((kind == truth && !is_truth) || (kind == whole && !is_whole)) return {};
        if ((kind == quantity || kind == measure) && is_truth) return {};
        const bool is_count = kind == step || kind == place || kind == positive || kind == gap;
        all += (all.empty() ? "" : ", ") + std::string(is_count                           ? "2"
                                                       : kind == fraction || kind == rate ? "0.25"
                                                                                          : "v");
    }
    return all + ' ';
}

TEST_CASE("every function reads and gives results of its own pass as it does columns") {
    const auto [value, is_truth, is_whole] = GENERATE(table<std::string, bool, bool>({
        {"b / 4", false, false},
        {"b", false, true},
        {"b > 20", true, false},
    }));
    const ml::Table rows = ml::select(tied_rows(90), "g, t, " + value + " as given");
    const std::string w = " window w as (partition by g order by t rows 4 preceding)";
    const ml::Table first = ml::select(rows, "*, lag(given) over w as v" + w);
    std::size_t in_one_pass = 0;
    for (const ml::detail::sql::FunctionInfo& function : ml::detail::sql::catalog()) {
        const std::string name(function.names.substr(0, function.names.find(' ')));
        std::vector<std::string> forms{arguments_for(function, is_truth, is_whole)};
        if (forms[0].empty()) continue;
        if (function.has(ml::detail::sql::Trait::second_order)) forms.push_back(forms[0] + "order by v");
        for (const std::string& arguments : forms) {
            const std::string call = fmt::format("*, {}({}) over w as r", name, arguments);
            const std::string outer = "count(r) over w, lead(r) over w is null";
            const std::string nested =
                fmt::format("{1}, {2} from ({0} from (*, lag(given) over w as v{3}){3}){3}", call,
                            function.has(ml::detail::sql::Trait::lists) ? "t" : "r, lead(r) over w", outer, w);
            INFO(nested);
            CHECK(answer(rows, nested) ==
                  answer(ml::select(first, call + w), nested.substr(0, nested.find(" from")) + w));
            in_one_pass += count_passes(rows, nested) == 1 ? 1U : 0U;
        }
    }
    CHECK(in_one_pass > 10);
}

TEST_CASE("expressions between calls give what separate selects do", "[threads]") {
    const auto [inner, outer, passes] = GENERATE(table<std::string, std::string, std::size_t>({
        {"b - lag(b) over w", "sum(p) over (w rows 3 preceding)", 1},
        {"x - lead(x, 2) over w", "p, max(p * 2) over (w rows between 1 preceding and 2 following) - p", 1},
        {"max(b) over v - min(b) over v", "count_if(p > 9) over v + 1", 1},
        {"cast(lag(b) over w as string) like '1%'", "count_if(p) over w", 1},
        {"lag(b) over w + a + c", "sum(p) over w", 2},
        {"lag(b) over w + 1", "rank() over (order by p), sum(p) over w", 2},
        {"lag(b) over w > 9", "sum(c) filter (where p) over w", 2},
        {"rank() over w / count(*) over (partition by g)", "p", 1},
        {"rank() over (partition by g order by b) / count(b) over (partition by g)",
         "p, row_number() over w * 1 / count(b) over (partition by g)", 2},
        {"rank() over w / count(*) filter (where a > 2) over (partition by g)", "p", 1},
        {"rank() over w / count(*) over (partition by h)", "p", 2},
        {"count(*) over (partition by g)", "rank() over w / p, lag(b) over v + p", 3},
        {"count(*) over (partition by g)", "rank() over w / p, p", 2},
        {"lag(b) over v", "rank() over (partition by g order by p) / count(p) over (partition by g)", 2},
    }));
    const std::string windows = " window w as (partition by g order by t), v as (order by a, t rows 5 preceding)";
    const ml::Table rows = tied_rows(300);
    const std::string first = "*, " + inner + " as p" + windows;
    const std::string nested = outer + " from (" + first + ")" + windows;
    INFO(nested);
    CHECK(count_passes(rows, nested) == passes);
    const std::string expected = answer(ml::select(rows, first), outer + windows);
    CHECK(answer(rows, nested) == expected);
    const ForcedTuning scope{tiny_blocks};
    CHECK(answer(rows, nested) == expected);
    CHECK(answer(rows, nested, {.threads = 3}) == expected);
}

TEST_CASE("a count that rides on a sort gives what its own pass does") {
    const ml::Table rows = tied_rows(200);
    const std::string count = GENERATE("count(*)", "count(b)", "count(b) filter (where a > 2)");
    const std::string counted = count + " over (partition by h, g)";
    const std::string ranking = "rank() over (partition by g, h order by x) * 1000 + ";
    CHECK(count_passes(rows, ranking + counted) == 1);
    CHECK(answer(rows, ranking + counted) == answer(ml::select(rows, "*, " + counted + " as n"), ranking + "n"));
}

TEST_CASE("a row that fails in a slab is an error only where it is used, and names the table's row", "[threads]") {
    const ForcedTuning scope{GENERATE(ml::detail::Tuning{}, tiny_blocks)};
    const ml::Options options{.threads = GENERATE(1, 3)};
    // In falling order of t, the step from the row before is 0 only at t = 41.
    const ml::Table rows = ml::select(tied_rows(100), "t, if(t > 41, t - 1, t) as y");
    const std::string from =
        " from (*, 6 / (lag(y) over w - y) as q, lag(y) over w - y as d window w as (order by t desc))";
    const std::string w = " window w as (order by t desc rows 1 preceding)";
    const std::vector<std::string> uses{
        "q" + from,
        "max(q) over w" + from + w,
        "max(q) over w > 0, max(q + 1) over w" + from + " where t > 7" + w,
        "count(q + lag(y, 2) over w) over w, count(q) filter (where d <> 0) over w" + from + w,
        "rank() over (order by q)" + from,
    };
    for (const std::string& used : uses) {
        INFO(used);
        CHECK_THROWS_WITH(ml::select(rows, used, options), ContainsSubstring("(lag(y) over w - y) at row 41"));
    }
    CHECK(answer(rows, "min(q)" + from + " where t <> 41", options) == "6");
    CHECK(answer(rows, "q" + from + " order by t + d desc nulls last limit 2", options) == "6 6");
    CHECK(answer(rows, "distinct min(if(d = 0, 6, q)) over (order by t desc)" + from + " order by 1 desc limit 1",
                 options) == "6");
    CHECK(answer(rows, "distinct max(q) filter (where d <> 0) over w" + from + w + " order by 1 desc limit 1",
                 options) == "6");
}

TEST_CASE("a failure passes from one expression of a slab to the next", "[threads]") {
    const ForcedTuning scope{GENERATE(ml::detail::Tuning{}, tiny_blocks)};
    const ml::Options options{.threads = GENERATE(1, 3)};
    const ml::Table rows = ml::select(tied_rows(100), "t");
    // So long an expression with a name is a function of its own.
    const std::string costly = "(lag(t) over w" + repeat(" + 0 * t", 20) + ")";
    const std::string inner =
        " from (t, 6 / (" + costly + " - 42) as q, lead(t) over w as n window w as (order by t desc))";
    CHECK_THAT(ml::explain(rows, "q + n" + inner), ContainsSubstring("q + n: each row alone"));
    CHECK_THROWS_WITH(ml::select(rows, "q + n" + inner, options), ContainsSubstring("at row 41"));
    CHECK(ml::select(rows, "if(n = 40, 0, q)" + inner, options).row_count() == 100);
}

}  // namespace sql_test
