// A libFuzzer target: on a small table of awkward values, any text gives a whole table or raises ml::Error.
#include <mullion/sql.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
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
    using ml::detail::Decimal;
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
    const auto prices = column(Decimal{125, 0}, -Decimal{1, 0}, Decimal{}, Decimal{125, 0});
    ml::detail::Access::inside(table).columns.push_back(
        {"p", column_of(ml::NullableColumn(prices), LogicalType::decimal(9, 2))});
    return table;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const ml::Table table = awkward_table();
    const std::string_view text{reinterpret_cast<const char*>(data), size};
    try {
        if (ml::explain(table, text).empty()) std::abort();
        const ml::Table result = ml::select(table, text);
        if (result.row_count() > table.row_count()) std::abort();
        for (const auto& [name, values] : ml::detail::Access::inside(result).columns) {
            if (values.size() != result.row_count()) std::abort();
        }
    } catch (const ml::Error& error) {
        if (std::string_view{error.what()}.find('\n') != std::string_view::npos) std::abort();
    }
    return 0;
}
