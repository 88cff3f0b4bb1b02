// The libFuzzer targets: any bytes give a sound result, or raise an ml::Error of one line. FUZZ_TARGET picks one.
#include <mullion/sql.hpp>
#include <mullion/sql/parse/parser.hpp>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace ml = mullion;

namespace {

/// Five values, the third of them null.
template <class T>
ml::NullableColumn<T> column(T a, T b, T c, T d) {
    const std::vector<std::optional<T>> values{a, b, std::nullopt, c, d};
    return ml::detail::build_nullable<T>(values.size(), std::pmr::get_default_resource(),
                                         [&](std::size_t row) { return values[row]; });
}

ml::Table awkward_table() {
    using ml::detail::Int128;
    using ml::detail::LogicalType;
    using Integer = std::numeric_limits<std::int64_t>;
    using Real = std::numeric_limits<double>;
    using Day = std::chrono::sys_days;
    using Time = std::chrono::sys_time<std::chrono::microseconds>;
    static const std::vector<std::int32_t> offsets{0, 2, 1, 1, 9};
    ml::Table table;
    table.add("n", offsets)
        .add("g", column<std::int8_t>(1, 2, 1, 1))
        .add("k", column<std::int64_t>(3, 1, 3, 0))
        .add("x", column<std::int64_t>(Integer::max(), -1, Integer::min(), 7))
        .add("u", column<std::uint64_t>(0, ~std::uint64_t{0}, 5, 5))
        .add("y", column(1.5, Real::quiet_NaN(), -Real::infinity(), -0.0))
        .add("b", column(true, false, true, true))
        .add("s", column<std::string>("", "a", "some longer text than fits a small string", "a"))
        .add("d", column(Day{}, Day{Day::duration{19'753}}, Day{Day::duration{-719'162}}, Day{}))
        .add("t", column(Time{}, Time::max(), Time::min(), Time{Time::duration{1}}));
    const auto prices = column(Int128{125, 0}, -Int128{1, 0}, Int128{}, Int128{125, 0});
    ml::detail::Access::inside(table).columns.push_back(
        {"p", column_of(ml::NullableColumn(prices), LogicalType::decimal(9, 2))});
    return table;
}

[[maybe_unused]] void fuzz_parser(std::string_view text) {
    namespace sql = ml::detail::sql;
    const sql::Statement query = sql::parse(sql::QueryText{text});
    for (sql::ExpressionId id = 0; id < query.expressions.size(); ++id) {
        const auto& [form, span] = query.expressions[id];
        if (span.begin >= span.end || span.end > text.size()) std::abort();
        const auto* operation = std::get_if<sql::Operation>(&form);
        if (operation != nullptr && std::ranges::max(operation->operands) >= id) std::abort();
    }
}

[[maybe_unused]] void fuzz_select(std::string_view text) {
    static const ml::Table table = awkward_table();
    if (ml::explain(table, text).empty()) std::abort();
    const ml::Table result = ml::select(table, text);
    if (result.row_count() > table.row_count()) std::abort();
    for (const auto& [name, values] : ml::detail::Access::inside(result).columns) {
        if (values.size() != result.row_count()) std::abort();
    }
}

}  // namespace

#ifndef FUZZ_TARGET
#define FUZZ_TARGET fuzz_select
#endif

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        FUZZ_TARGET({reinterpret_cast<const char*>(data), size});
    } catch (const ml::Error& error) {
        if (std::string_view{error.what()}.find('\n') != std::string_view::npos) std::abort();
    }
    return 0;
}
