// Letter case, ordered dictionaries, and costly branches.
#include "sql/case_table.hpp"

#include <array>
#include <random>
#include <string>
#include <vector>

namespace sql_test {
namespace {

ml::Table levels() {
    const Json order = Json::array({"low", "medium", "high"});
    ml::Table table = ml::Table{}.add("s", texts({"high", "low", "low", "none"}));
    add_column(table, "level", ordered_from(Json::array({"low", "high", nullptr, "medium"}), order));
    add_column(table, "aim", ordered_from(Json::array({"high", "medium", "low", "low"}), order));
    add_column(table, "other", ordered_from(Json::array({"low", "low", "low", "low"}), Json::array({"high", "low"})));
    return table;
}

}  // namespace

TEST_CASE("letters change case one by one, in any script") {
    const auto table = ml::Table{}.add("s", texts({"ȺȾɐ", "İıßǅ", "𐐀𐐨Ａ語", "A\xC3(\xE0\x81\x81\xFFÉ\xF0\x90"}));
    check_answers(table, {
                             {"lower(s)", "ⱥⱦɐ iıßǆ 𐐨𐐨ａ語 a\xC3(\xE0\x81\x81\xFFé\xF0\x90"},
                             {"upper(s)", "ȺȾⱯ İIßǄ 𐐀𐐀Ａ語 A\xC3(\xE0\x81\x81\xFFÉ\xF0\x90"},
                         });
    check_answers(one_row(), {{"'ΟΔΟΣ' ilike 'οδος', 'Āā' ilike 'ā_', 'Ă' ilike 'ā'", "true | true | false"}});
    check_refusals(table, Code::unsupported,
                   {{"s collate utf8_lcase = 'a'", "COLLATE"}, {"s order by s collate \"C\"", "COLLATE"}});
}

TEST_CASE("an ordered dictionary compares by position wherever it goes") {
    check_answers(levels(),
                  {
                      {"level < aim, 'medium' <= level, level in ('low', 'high')",
                       "true false null false | false true null true | true true null false"},
                      {"greatest(level, aim), least(level, 'medium'), nullif(level, 'low') > 'medium'",
                       "high high low medium | low medium medium medium | null true null false"},
                      {"level > lag(level, 1, 'high') over (), rank() over (order by lag(level, 1, 'medium') over ())",
                       "false true null null | 3 2 4 1"},
                      {"max(coalesce(level, 'low')), min(case when s = 'low' then aim else 'high' end)", "high | low"},
                      {"select coalesce(level, 'low') as k, count(*) from t group by 1 having k > 'low' order by k",
                       "medium high | 1 1"},
                      {"select max(level) >= 'medium', coalesce(max(level), 'low') from t where s = ''", "null | low"},
                      {"level = s, level = other, level::text < 'low'",
                       "false false null false | true false null false | false true null false"},
                  });
    CHECK(types(levels(), "coalesce(level, 'low')") == "ordered dictionary of text");
    ml::Table no_rows;
    add_column(no_rows, "level", ordered_from(Json::array(), Json::array({"low"})));
    CHECK(types(no_rows, "coalesce(level, 'low'), level > 'low'") == "ordered dictionary of text | bool");
    CHECK(answer(no_rows, "max(level) > 'low'") == "null");
    check_refusals(levels(), Code::invalid_argument,
                   {
                       {"level = 'urgent'", "'urgent' is no entry"},
                       {"coalesce(aim, 'none')", "'none' is no entry"},
                       {"level < s", "at row 3"},
                       {"if(s = 'none', s, level)", "no entry of the ordered dictionary"},
                   });
    check_refusals(levels(), Code::type_mismatch,
                   {{"level < other", "entries differ"}, {"level > 1", "ordered dictionary"}});
}

TEST_CASE("a costly branch gives the same for being spared the rows that do not need it") {
    std::mt19937 random{5};
    std::vector<std::optional<std::int64_t>> g;
    std::vector<std::optional<std::string>> s;
    for (int i = 0; i < 600; ++i) {
        g.push_back(random() % 5 == 0 ? null : std::optional<std::int64_t>{random() % 3});
        s.push_back(random() % 5 == 0 ? null : std::optional{std::string(1 + random() % 2, "aAbB"[random() % 4])});
    }
    const auto table = ml::Table{}.add("g", ints(g)).add("s", texts(s));
    const std::array leaves{"g = 1", "g > 0", "lower(s) like 'a%'", "length(s) = 1", "lower(s) = s"};
    for (int round = 0; round < 40; ++round) {
        // A part that is selected is computed on every row, so the second query spares nothing.
        std::vector<std::string> parts(leaves.begin(), leaves.end());
        std::string all = "lower(s)";
        for (int i = 0; i < 5; ++i) {
            const auto any = [&] { return parts[random() % parts.size()]; };
            const std::array forms{"(" + parts.back() + " and " + any() + ")",
                                   "(" + any() + " or " + parts.back() + ")",
                                   "if(" + any() + ", " + parts.back() + ", " + any() + ")"};
            parts.push_back(forms[random() % forms.size()]);
        }
        for (const std::string& part : parts) all += ", " + part;
        INFO(parts.back());
        CHECK(answer(table, parts.back()) == column_text(ml::select(table, all), parts.size()));
    }
}

}  // namespace sql_test
