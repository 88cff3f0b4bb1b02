// Constants: a literal as a column of one row, and that row repeated for a whole table.
#pragma once

#include <mullion/sql/parse/checked.hpp>
#include <mullion/sql/parse/numeral.hpp>
#include <mullion/sql/parse/syntax.hpp>
#include <mullion/sql/scalar/time_arithmetic.hpp>
#include <mullion/table/any_column.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <optional>
#include <string>
#include <utility>

namespace mullion::detail::sql {

/// A plan lives on the heap, whatever resource the rows and results use.
inline Memory* plan_memory() { return std::pmr::new_delete_resource(); }

template <class Cell>
AnyColumn constant(Cell value, const LogicalType& type) {
    return column_of(make_column(Buffer<Cell>(1, value, plan_memory())), type);
}

/// The value of a constant, valid as long as the constant is.
template <class Cell>
std::optional<Cell> value_of(const AnyColumn& one_row) {
    const SharedSource<Cell> source = one_row.source<Cell>();
    const Batch<Cell> batch(*source, Rows::run(0, 1));
    return batch[0] != nullptr ? std::optional{*batch[0]} : std::nullopt;
}

template <class Cell>
class RepeatedSource final : public Source<Cell> {
public:
    RepeatedSource(AnyColumn owner, Cell value, std::size_t size)
        : owner_(std::move(owner)), value_(value), size_(size) {}

    [[nodiscard]] std::size_t size() const override { return size_; }
    [[nodiscard]] bool nullable() const override { return false; }
    void clear_nulls(Rows /*rows*/, std::uint8_t* /*mask*/) const override {}
    void read(Rows rows, Cell* out) const override { std::fill_n(out, rows.count, value_); }

private:
    AnyColumn owner_;
    Cell value_;
    std::size_t size_;
};

/// A constant in each of `size` rows. It takes no memory for them.
inline AnyColumn repeated(const AnyColumn& one_row, std::size_t size) {
    return visit_cell(one_row.type(), [&]<class Cell>(Cell) {
        const std::optional<Cell> value = value_of<Cell>(one_row);
        if (!value) return null_column(size, one_row.type());
        return column_of<Cell>(std::make_shared<RepeatedSource<Cell>>(one_row, *value, size), one_row.type());
    });
}

/// `number` as a decimal with just the places it needs, if it has at most 38 digits.
MULLION_COLD inline std::optional<AnyColumn> decimal_constant(const Numeral& number) {
    const int scale = number.digits.empty() ? 0 : std::max(-number.exponent, 0);
    const std::string digits = number.whole_digits(scale);
    if (scale > max_decimal_digits || std::cmp_greater(digits.size(), max_decimal_digits)) return std::nullopt;
    Int128 value{};
    for (const char digit : digits) {
        const Int128 tens = try_scale_up(value, 1).value_or(Int128{});  // Neither step can fail within 38 digits.
        value = try_add(tens, Int128::of(std::int64_t{digit - '0'})).value_or(Int128{});
    }
    const int precision = std::max(static_cast<int>(digits.size()), scale);
    return constant(number.negative ? -value : value, LogicalType::decimal(precision, scale));
}

/// An integer is int64, or else uint64 or decimal if it needs to be. Any other number is a double.
MULLION_COLD inline AnyColumn number_constant(const Numeral& number) {
    if (number.integer) {
        if (const Checked value = number.scaled()) return constant(*value, LogicalType::integer());
        const auto size = number.whole_part();
        if (size && !number.negative) return constant(*size, LogicalType::unsigned_integer());
        if (auto exact = decimal_constant(number)) return *std::move(exact);
    }
    return constant(number.to_double(), LogicalType::floating());
}

/// The coarsest unit, no coarser than `unit`, that holds `period` exactly.
inline TimeUnit unit_for(const Period& period, TimeUnit unit) {
    if (period.seconds % seconds_in_day != 0 || period.nanoseconds != 0) unit = finer(unit, TimeUnit::second);
    while (period.nanoseconds % nanoseconds_in(unit) != 0) unit = static_cast<TimeUnit>(static_cast<int>(unit) + 1);
    return unit;
}

/// A time literal, its months left out, or nothing if its ticks overflow.
MULLION_COLD inline std::optional<AnyColumn> time_constant(const TimeLiteral& literal) {
    using Kind = TimeLiteral::Kind;
    const auto [kind, period] = literal;
    const bool on_clock = kind != Kind::date && kind != Kind::interval;
    const TimeUnit unit = unit_for(period, on_clock ? TimeUnit::microsecond : TimeUnit::day);
    const Checked ticks = unit == TimeUnit::day ? period.seconds / seconds_in_day
                                                : plus(times(period.seconds, ticks_in(TimeUnit::second, unit)),
                                                       period.nanoseconds / nanoseconds_in(unit));
    if (!ticks) return std::nullopt;
    if (kind == Kind::date) return constant(*ticks, LogicalType::date());
    if (kind == Kind::interval) return constant(*ticks, LogicalType::duration(unit));
    if (kind == Kind::time_of_day) return constant(*ticks, LogicalType::time(unit));
    return constant(*ticks, LogicalType::timestamp(unit, kind == Kind::timestamp_utc ? "UTC" : ""));
}

}  // namespace mullion::detail::sql
