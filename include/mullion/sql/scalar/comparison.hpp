// Comparisons, in the order that windows sort by.
#pragma once

#include <mullion/column/ordinal.hpp>
#include <mullion/sql/parse/checked.hpp>
#include <mullion/sql/parse/syntax.hpp>
#include <mullion/sql/scalar/kernel.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>
#include <utility>

namespace mullion::detail::sql {

/// Every comparison is `<` or `=`, perhaps with its operands swapped or its result negated.
struct Comparison {
    bool equality;
    bool swapped;
    bool negated;

    static Comparison of(Operator op) {
        using enum Operator;
        return {op == equal || op == not_equal, op == greater || op == less_equal,
                op == not_equal || op == less_equal || op == greater_equal};
    }

    template <class Cell>
    void run(Batch& batch) const {
        const Cell* a = batch.operands[swapped ? 1 : 0].as<Cell>();
        const Cell* b = batch.operands[swapped ? 0 : 1].as<Cell>();
        auto* out = batch.out<std::uint8_t>();
        const auto answer = [flip = negated ? 1 : 0](bool holds) {
            return static_cast<std::uint8_t>((holds ? 1 : 0) ^ flip);
        };
        if constexpr (!std::is_arithmetic_v<Cell>) {
            for (std::size_t i = 0; i < batch.count; ++i) out[i] = answer(equality ? a[i] == b[i] : a[i] < b[i]);
        } else if (equality) {
            in_vectors(batch, out, a, b, [=](Cell x, Cell y) { return answer(key(x) == key(y)); });
        } else {
            in_vectors(batch, out, a, b, [=](Cell x, Cell y) { return answer(key(x) < key(y)); });
        }
    }

    static std::int64_t key(std::int64_t x) { return x; }
    static std::int64_t key(double x) { return static_cast<std::int64_t>(to_ordinal(x) ^ top_bit); }
};

template <class Cell>
Kernel comparison_of(Comparison how) {
    return batch_kernel(LogicalType::boolean(), {cell_kind<Cell>, cell_kind<Cell>},
                        [how](Batch& batch) { how.run<Cell>(batch); });
}

/// For operands that are read as `cell`: a signed integer, a double, a decimal's digits or text.
MULLION_COLD inline Kernel comparison(Operator op, CellKind cell) {
    const Comparison how = Comparison::of(op);
    if (cell == CellKind::int64) return comparison_of<std::int64_t>(how);
    if (cell == CellKind::float64) return comparison_of<double>(how);
    return cell == CellKind::text ? comparison_of<std::string_view>(how) : comparison_of<Int128>(how);
}

/// To finer ticks. A time too far off for them, such as 9999-12-31 in nanoseconds, still compares as it should.
inline Kernel comparable_ticks(std::int64_t factor) {
    return kernel<std::int64_t, std::int64_t>(LogicalType::integer(), [factor](std::int64_t ticks) {
        using Limits = std::numeric_limits<std::int64_t>;
        return times(ticks, factor).value_or(ticks < 0 ? Limits::min() : Limits::max());
    });
}

/// The same for the places of a decimal.
inline Kernel comparable_digits(int places) {
    return kernel<Int128, Int128>(LogicalType::decimal(max_decimal_digits, 0), [places](Int128 digits) {
        constexpr Int128 huge{0, ~std::uint64_t{0} >> 1};
        return try_scale_up(digits, places).value_or(digits.is_negative() ? -huge : huge);
    });
}

}  // namespace mullion::detail::sql
