// Decimal literals, quotients and means, and rounding that holds on any processor.
#include "sql/support.hpp"

#include <mullion/sql/scalar/decimal_division.hpp>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <random>
#include <string>

namespace sql_test {
namespace {

using ml::detail::Int128;
using ml::detail::sql::WideDecimal;

ml::Table orders() {
    ml::Table table = ml::Table{}.add("n", ints({1, 2, 4})).add("x", doubles({0.1, 0.5, 7}));
    add_column(table, "p", decimals(10, 2, {"10", "30", "-25"}));
    return table;
}

/// Below 2^126, and often with limbs that are all ones or all zeros, on which long division guesses badly.
Int128 awkward_digits(std::mt19937_64& random) {
    const auto limb = [&] {
        const std::array<std::uint64_t, 5> choices{0, 1, 0x8000'0000, 0xFFFF'FFFF, random() >> 32};
        return choices[random() % choices.size()];
    };
    const Int128 size{limb() << 32 | limb(), (limb() << 32 | limb()) >> (2 + random() % 62) >> random() % 4};
    return random() % 2 == 0 ? size : -size;
}

}  // namespace

TEST_CASE("a quotient is a decimal only if a declared decimal went into it") {
    CHECK(types(orders(), "1.0 * n / 3, 1.0BD * n / 3, n::decimal(5, 1) / 3, floor(p) / 3, p / x, 0.5 * n") ==
          "float64 | decimal(28, 6) | decimal(10, 6) | decimal(15, 6) | float64 | decimal(22, 1)");
    CHECK(types(orders(), "avg(p), avg(0.5 * n), avg(if(p > 0, 1.0, 0.0)), 100.0 * count(p) / count(*), median(p)") ==
          "decimal(14, 6) | float64 | float64 | float64 | float64");
    CHECK(types(orders(),
                "select v / 2, w / 2, if(true, 1.5, q) / 2 from (select lag(p) over () v, lag(1.5) over () w, p q from "
                "t)") == "decimal(14, 6) | float64 | decimal(14, 6)");
    check_answers(orders(),
                  {
                      {"floor(0.3 * n / 0.1), round(avg(p) over (order by n), 3)", "3 6 12 | 0.100 0.200 0.050"},
                      {"avg(distinct 0.1 * n) over () = 7 / 30, 9007199254740993 * 1.0 / 3 = 3002399751580331",
                       "true true true | true true true"},
                  });
    check_refusals(orders(), Code::invalid_argument,
                   {{"1.5 / (n - 2)", "division by zero"}, {"p / (n - 2)", "at row 1"}});
}

TEST_CASE("a mean of decimals may pass through a sum of more than 38 digits") {
    const std::string nines = repeat("9", 38);
    ml::Table table;
    add_column(table, "w", decimals(38, 38, {nines.c_str(), nines.c_str(), nines.c_str(), nines.c_str()}));
    add_column(table, "v", decimals(38, 0, {nines.c_str(), "1", "1", "1"}));
    CHECK(answer(table, "avg(w), avg(-w), regr_avgx(1, -w)") == "0." + nines + " | -0." + nines + " | -1");
    check_refusals(table, Code::overflow, {{"avg(v)", "more than 38 digits"}});
}

TEST_CASE("a decimal literal beside a double is the nearest double") {
    check_answers(one_row(),
                  {
                      {"one * 1e0 * 3.141592653589793238 = 3.141592653589793238e0, 0.1e0 + 0.2 = 0.30000000000000004",
                       "true | true"},
                      {"try_cast('-0x1.8p3' as double), try_cast('0x18' as double)", "-12 | null"},
                      {"1.5F * 0.1F = 0.15F, 1.5F * 0.1 = 0.15F", "true | false"},
                  });
    CHECK(types(orders(), "x * 0.5, coalesce(x, 0.5), lag(x, 1, 0.5) over (), -(1F * x::float)") ==
          "float64 | float64 | float64 | float32");
}

TEST_CASE("a decimal with no places counts rows and days") {
    check_answers(
        orders(),
        {
            {"lag(n, floor(n * 0.5)) over (order by n), count(*) over (order by n rows floor(n * 0.5) preceding)",
             "1 1 1 | 1 2 3"},
            {"select date '2024-01-01' + round(n * 0.5), ntile(ceil(1.5)) over (order by n) from t limit floor(2.5)",
             "2024-01-02 2024-01-02 | 1 1"},
        });
}

TEST_CASE("long division gives back its dividend") {
    std::mt19937_64 random{3};
    for (int round = 0; round < 3000; ++round) {
        const Int128 divisor = awkward_digits(random);
        const Int128 wanted = awkward_digits(random);
        if (divisor == Int128{} || wanted == Int128{}) continue;
        const Int128 size = round % 2 == 0 ? divisor.magnitude() - Int128::of(1) : Int128{};
        const Int128 rest = divisor.is_negative() != wanted.is_negative() ? -size : size;
        WideDecimal quotient = WideDecimal(wanted) * WideDecimal(divisor) + WideDecimal(rest);
        const WideDecimal found = quotient.divide(WideDecimal(divisor));
        REQUIRE((quotient.rounded() == wanted && found.rounded() == rest));
    }
}

TEST_CASE("a quotient of any digits is the nearest double") {
    std::mt19937_64 random{4};
    for (int round = 0; round < 2000; ++round) {
        const Int128 digits = round % 2 == 0 ? awkward_digits(random) : Int128::of(random() >> random() % 64);
        const auto scale = static_cast<int>(random() % 39);
        const std::string text = ml::detail::decimal_text(digits, 0) + "e-" + std::to_string(scale);
        INFO(text);
        const double found = ml::detail::sql::nearest_quotient(digits, Int128::of(1), scale);
        REQUIRE(found == std::strtod(text.c_str(), nullptr));
    }
}

TEST_CASE("rounding a double goes by its digits, whatever precision the processor keeps") {
    const auto table = ml::Table{}.add("x", doubles({7, 0.5, 2.5, -1.005, 2.675, 1234567.895}));
    check_answers(table, {{"round(x), round(x, 2)", "7 1 3 -1 3 1234568 | 7 0.5 2.5 -1.01 2.68 1234567.9"}});
    check_answers(one_row(), {{"0.3e0::timestamp::text", "1970-01-01 00:00:00.3"}});
}

}  // namespace sql_test
