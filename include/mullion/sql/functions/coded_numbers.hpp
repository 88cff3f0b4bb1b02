// A column of numbers or times of any type as 64-bit codes in the same order, from which the exact values come back.
#pragma once

#include <mullion/functions/exact.hpp>
#include <mullion/sql/run/open_call.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace mullion::detail::sql {

/// The whole numbers beneath a column of integers, decimals or times.
inline SharedSource<Int128> digits_of(const AnyColumn& column, Memory* memory) {
    if (!column.type().is_temporal()) return column.source<Int128>(memory);
    return convert_source<Int128>(column.source<std::int64_t>(memory),
                                  [](std::int64_t ticks) { return Int128::of(ticks); });
}

/// What a decimal's digits are divided by.
inline double divisor_of(const LogicalType& type) { return std::pow(10.0, type.scale); }

/// Whether each of a column's whole numbers is below `2^bits` in size.
MULLION_NOINLINE inline bool digits_fit(const AnyColumn& column, int bits, Memory* memory) {
    std::uint64_t beyond = 0;
    if (column.type().cell() == CellKind::int64) {
        for_each_cell(*column.source<std::int64_t>(memory), [&](std::size_t, std::int64_t x, bool valid) {
            beyond |= valid ? static_cast<std::uint64_t>(x ^ (x >> 63)) >> bits : 0;
        });
    } else {
        for_each_cell(*digits_of(column, memory), [&](std::size_t, Int128 x, bool valid) {
            beyond |= valid ? x.magnitude().high | x.magnitude().low >> bits : 0;
        });
    }
    return beyond == 0;
}

/// Whether a statistic of the column must subtract its values before it rounds them. An integer is a double up to 2^53.
/// A decimal seldom is one, but a small one is near enough that any two keep nine digits of their difference.
inline bool is_wide(const AnyColumn& column, Memory* memory) {
    const LogicalType& type = column.type();
    if (type.kind == TypeKind::decimal) return !digits_fit(column, type.scale == 0 ? 53 : 23, memory);
    return type.is_integer() && type.bits == 64 && !digits_fit(column, 53, memory);
}

/// It lets one compiled copy of a function serve every type, at the price of a call for each value.
class CodedNumbers {
public:
    MULLION_COLD CodedNumbers(OpenCall& open, std::size_t index)
        : floating_(open.column(index).type().cell() == CellKind::float64),
          divisor_(divisor_of(open.column(index).type())) {
        const AnyColumn& column = open.column(index);
        Memory* memory = open.memory();
        if (column.type().cell() == CellKind::int64) {
            codes_ = column.source<std::int64_t>(memory);
        } else if (floating_) {
            codes_ =
                coded(column_of<double>(column.source<double>(memory), LogicalType::floating()), open.context).codes;
        } else if (const SharedSource<Int128> digits = digits_of(column, memory); digits_fit(column, 63, memory)) {
            codes_ = convert_source<std::int64_t>(digits, [](Int128 x) { return static_cast<std::int64_t>(x.low); });
        } else {
            codes_ = coded_by_rank(column_of<Int128>(digits, LogicalType::decimal(max_decimal_digits, 0)), open.context)
                         .codes;
            by_rank_ = Buffer<Int128>(column.size(), memory);
            for_each_cell(*codes_, [&](std::size_t row, std::int64_t rank, bool valid) {
                if (valid) digits->read(Rows::run(row, 1), &by_rank_[static_cast<std::size_t>(rank)]);
            });
        }
    }

    [[nodiscard]] const Source<std::int64_t>& codes() const { return *codes_; }

    /// Not for floats.
    [[nodiscard]] Int128 digits(std::int64_t code) const {
        return by_rank_.empty() ? Int128::of(code) : by_rank_[static_cast<std::size_t>(code)];
    }

    template <class Cell>
    [[nodiscard]] MULLION_NOINLINE Cell value(std::int64_t code) const {
        if constexpr (std::same_as<Cell, Limbs>) {
            return floating_ ? Limbs::of(value<double>(code)) : Limbs::of(digits(code), divisor_);
        } else if constexpr (std::same_as<Cell, double>) {
            return floating_ ? to_double(static_cast<Ordinal>(code) ^ top_bit) : digits(code).to_double() / divisor_;
        } else {
            return static_cast<Cell>(digits(code).low);
        }
    }

private:
    bool floating_;
    double divisor_;
    SharedSource<std::int64_t> codes_;
    Buffer<Int128> by_rank_;
};

/// A function that serves several types of result gives each as an `Int128`: a double by its bits.
inline Int128 bits_of(double result) { return Int128::of(std::bit_cast<std::uint64_t>(result)); }
inline Int128 bits_of(std::int64_t result) { return Int128::of(result); }

/// The step that turns those into the call's result.
MULLION_COLD inline OpenCall::Decode from_bits(const OpenCall& open) {
    if (open.type.cell() == CellKind::decimal) return nullptr;
    return [type = open.type, memory = open.memory()](const AnyColumn& results) {
        const SharedSource<Int128> bits = results.source<Int128>(memory);
        const auto as = [&]<class Cell>(Cell) {
            return column_of<Cell>(convert_source<Cell>(bits, [](Int128 x) { return std::bit_cast<Cell>(x.low); }),
                                   type);
        };
        if (type.cell() == CellKind::float64) return as(double{});
        return type.cell() == CellKind::uint64 ? as(std::uint64_t{}) : as(std::int64_t{});
    };
}

}  // namespace mullion::detail::sql
