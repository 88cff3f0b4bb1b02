// Every function in the catalog, under every modifier, gives the same bits on any number of threads.
#include <bit>
#include <cstdint>
#include <mullion/sql/binding/catalog.hpp>
#include <string>
#include <vector>

#include "oracle/harness.hpp"
#include "sql/support.hpp"

namespace {

using ml::detail::sql::FunctionInfo;
using ml::detail::sql::Parameter;

/// Floats whose sums depend on the order of adding them, most of them in one partition.
ml::Table skewed_floats(std::size_t rows) {
    oracle::Random random{1};
    const auto floats = [&] {
        const auto one = [&](std::int64_t) { return random.fraction() / random.fraction(); };
        return sql_test::doubles(random.with_nulls(oracle::generate(rows, one), 5));
    };
    const auto below = [&](std::size_t limit) {
        return sql_test::ints(random.with_nulls(random.integers(rows, static_cast<std::int64_t>(limit)), 0));
    };
    const auto group = [&](std::int64_t) { return std::optional{random.chance(90) ? 0 : random.below(50)}; };
    ml::Table table;
    table.add("x", floats()).add("y", floats()).add("t", below(rows)).add("n", below(20));
    return table.add("g", sql_test::ints(oracle::generate(rows, group)));
}

bool is_accepted(const ml::Table& table, const std::string& call) {
    try {
        return !ml::explain(table, call).empty();
    } catch (const ml::Error&) {
        return false;
    }
}

std::string argument_for(Parameter kind, const std::string& column) {
    if (kind == Parameter::truth) return column + " > 0.1";
    if (kind == Parameter::fraction || kind == Parameter::rate) return "0.3";
    return kind < Parameter::truth ? column : "2";
}

/// The calls of `function` that mullion accepts: on a sliding frame, and then with each other frame and modifier.
std::vector<std::string> calls_of(const FunctionInfo& function, const ml::Table& table) {
    constexpr const char* forms[] = {
        "{0}({1}) over (partition by g order by t rows 100 preceding)",
        "{0}(distinct {1}) over (partition by g order by t rows 100 preceding)",
        "{0}({1}) over (partition by g order by t)",
        "{0}({1}) filter (where y > 1) over (partition by g order by t range between 40 preceding and 9 following)",
        "{0}({1}) ignore nulls over (partition by g order by t groups 30 preceding exclude ties)",
        "{0}({1} order by y) over (partition by g order by t rows 20 preceding)",
        "{0}({1}) over (partition by g order by t rows n preceding)",
        "{0}({1}) over (partition by g)",
        "{0}(distinct {1}) over (partition by g order by t)"};
    const std::string_view name = function.names.substr(0, function.names.find(' '));
    std::vector<std::string> calls;
    for (const char* first : {"x", "t"}) {
        std::string arguments;
        for (std::size_t i = 0; i < function.parameters.most() - function.parameters.optional; ++i)
            arguments += (i > 0 ? ", " : "") + argument_for(function.parameters.kinds[i], i > 0 ? "y" : first);
        for (const char* form : forms) {
            const std::string call = fmt::format(fmt::runtime(form), name, arguments);
            if (is_accepted(table, call)) calls.push_back(call);
        }
        if (!calls.empty()) break;
    }
    return calls;
}

/// A digest of the bits of the one column.
std::size_t digest(const ml::Table& result) {
    std::uint64_t sum = 0;
    if (const auto* store = ml::detail::Access::inside(result).columns[0].values.store().computed_lists()) {
        for (const auto& list : store->lists) {
            for (const std::int64_t row : list) sum = sum * 1'000'003 + static_cast<std::uint64_t>(row) + list.size();
        }
        return static_cast<std::size_t>(sum);
    }
    if (result.type_name(0) != "float64") return std::hash<std::string>{}(sql_test::column_text(result, 0));
    for (const auto value : result.column<double>(0))
        sum = sum * 1'000'003 + std::bit_cast<std::uint64_t>(!value ? -1.5 : std::isnan(*value) ? -2.5 : *value);
    return static_cast<std::size_t>(sum);
}

void check_threads(const ml::Table& table, const std::string& call, int threads) {
    INFO(call << " on " << threads << " threads");
    CHECK(digest(ml::select(table, call, {.threads = threads})) == digest(ml::select(table, call)));
}

}  // namespace

TEST_CASE("Every call has the same bits on any number of threads, under small thresholds", "[threads]") {
    const harness::ScopedTuning scope{harness::scaled_tuning(32)};
    const ml::Table table = skewed_floats(600);
    int turn = 0;
    for (const FunctionInfo& function : ml::detail::sql::catalog()) {
        const std::vector<std::string> calls = calls_of(function, table);
        INFO(function.names);
        REQUIRE(!calls.empty());
        for (const std::string& call : calls) check_threads(table, call, 2 + turn++ % 4);
    }
}

TEST_CASE("Every function and modifier has the same bits on two threads, under the shipped thresholds",
          "[threads][large]") {
    const ml::Table table = skewed_floats(160'000), sample = skewed_floats(1);
    std::size_t turn = 0;
    for (const FunctionInfo& function : ml::detail::sql::catalog()) {
        // The functions take turns with the forms, but for `sum`, which has them all.
        std::vector<std::string> calls = calls_of(function, sample);
        if (function.has(ml::detail::sql::Trait::lists))  // Only narrow frames keep a result small.
            std::erase_if(calls, [](const std::string& call) { return !call.ends_with("rows n preceding)"); });
        if (function.names != "sum") {
            check_threads(table, calls.at(turn++ % calls.size()), 2);
            continue;
        }
        for (const std::string& call : calls) check_threads(table, call, 2);
    }
}
