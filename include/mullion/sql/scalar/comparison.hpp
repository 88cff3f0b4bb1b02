// Comparisons, in the order that windows sort by, and three-valued logic.
#pragma once

#include <mullion/column/ordinal.hpp>
#include <mullion/sql/parse/checked.hpp>
#include <mullion/sql/parse/syntax.hpp>
#include <mullion/sql/scalar/kernel.hpp>
#include <mullion/sql/scalar/time_arithmetic.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string_view>
#include <utility>

namespace mullion::detail::sql {

inline bool is_comparison(Operator op) { return op >= Operator::equal && op <= Operator::not_distinct; }

/// Compares `left(a)` with `right(b)`.
template <class Cell, class Rescale = std::identity>
MULLION_COLD Kernel comparison_of(Operator op, Rescale left = {}, Rescale right = {}) {
    using enum Operator;
    const bool if_less = op == less || op == less_equal || op == not_equal;
    const bool if_greater = op == greater || op == greater_equal || op == not_equal;
    const bool if_equal = op != less && op != greater && op != not_equal;
    return null_aware_kernel<bool, Cell, Cell>(LogicalType::boolean(), [=](const Cell* a, const Cell* b, bool& out) {
        if (a == nullptr || b == nullptr) {
            out = a == b;
            return op == not_distinct ? Outcome::value : Outcome::null;
        }
        const Cell x = left(*a);
        const Cell y = right(*b);
        const bool is_less = comes_before(x, y);
        const bool is_greater = comes_before(y, x);
        out = (is_less && if_less) || (is_greater && if_greater) || (is_less == is_greater && if_equal);
        return Outcome::value;
    });
}

/// To finer ticks. A time too far off for them, such as 9999-12-31 in nanoseconds, still compares as it should.
struct FinerTicks {
    std::int64_t factor = 1;

    std::int64_t operator()(std::int64_t ticks) const {
        using Limits = std::numeric_limits<std::int64_t>;
        return factor == 1 ? ticks : times(ticks, factor).value_or(ticks < 0 ? Limits::min() : Limits::max());
    }
};

/// The same for the places of a decimal.
struct MorePlaces {
    int places = 0;

    Int128 operator()(Int128 digits) const {
        constexpr Int128 huge{0, ~std::uint64_t{0} >> 1};
        return try_scale_up(digits, places).value_or(digits.is_negative() ? -huge : huge);
    }
};

inline Kernel tick_comparison(Operator op, TimeUnit left, TimeUnit right) {
    const TimeUnit unit = finer(left, right);
    return comparison_of<std::int64_t>(op, FinerTicks{ticks_in(left, unit)}, FinerTicks{ticks_in(right, unit)});
}

/// Nothing if the types cannot be compared.
MULLION_COLD inline std::optional<Kernel> comparison(Operator op, const LogicalType& left, const LogicalType& right) {
    const auto is_count = [](const LogicalType& type) { return type.is_integer() && type.cell() == CellKind::int64; };
    const auto is_days = [&](const LogicalType& type) {
        return is_count(type) || (type.kind == TypeKind::duration && counts_days(type));
    };
    if (same_time_scale(left, right)) return tick_comparison(op, left.unit, right.unit);
    if (is_days(left) && is_days(right)) return tick_comparison(op, TimeUnit::day, TimeUnit::day);
    if (left.is_number() && right.is_number()) {
        if (left.kind == TypeKind::floating || right.kind == TypeKind::floating) return comparison_of<double>(op);
        const int scale = std::max(left.scale, right.scale);
        return comparison_of<Int128>(op, MorePlaces{scale - left.scale}, MorePlaces{scale - right.scale});
    }
    if (left.kind != right.kind) return std::nullopt;
    if (left.kind == TypeKind::text) return comparison_of<std::string_view>(op);
    if (left.kind == TypeKind::boolean) return comparison_of<bool>(op);
    return std::nullopt;
}

/// AND, OR or NOT.
MULLION_COLD inline Kernel logic(Operator op) {
    if (op == Operator::logical_not) return kernel<bool, bool>(LogicalType::boolean(), [](bool a, bool) { return !a; });
    const bool deciding = op == Operator::logical_or;
    return null_aware_kernel<bool, bool, bool>(LogicalType::boolean(), [=](const bool* a, const bool* b, bool& out) {
        const bool decided = (a != nullptr && *a == deciding) || (b != nullptr && *b == deciding);
        out = decided == deciding;
        return decided || (a != nullptr && b != nullptr) ? Outcome::value : Outcome::null;
    });
}

/// IS NULL, on a column of any type.
MULLION_COLD inline Kernel null_test() {
    const auto run = [](const AnyColumn& column, const AnyColumn&, Context& context) {
        const Buffer<std::uint8_t> valid =
            validity_of(*column.presence(context.results()), Rows::run(0, column.size()), context.results());
        Buffer<bool> out(column.size(), context.results());
        for (std::size_t row = 0; row < out.size(); ++row) out[row] = !test_bit(valid.data(), row);
        return Computed{column_of(make_column(std::move(out)), LogicalType::boolean()), {}};
    };
    return {LogicalType::boolean(), run};
}

}  // namespace mullion::detail::sql
