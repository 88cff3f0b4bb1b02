// The rules that give a window function's type from those of its columns.
#pragma once

#include <mullion/sql/scalar/type_rules.hpp>
#include <mullion/table/decimal.hpp>
#include <mullion/table/type.hpp>

#include <algorithm>
#include <span>

namespace mullion::detail::sql::gives {

using Columns = std::span<const LogicalType>;

inline LogicalType integer(Columns /*columns*/) { return LogicalType::integer(); }
inline LogicalType real(Columns /*columns*/) { return LogicalType::floating(); }
inline LogicalType boolean(Columns /*columns*/) { return LogicalType::boolean(); }
inline LogicalType text(Columns /*columns*/) { return LogicalType::text(); }
inline LogicalType same(Columns columns) { return columns[0]; }
inline LogicalType bits(Columns columns) {
    return columns[0].is_integer() ? columns[0].decoded() : LogicalType::integer();
}
inline LogicalType list(Columns columns) {
    LogicalType type = LogicalType::list("list of " + columns[0].name());
    type.list_depth = columns[0].list_depth + 1;
    return type;
}

/// A default is mixed in cell by cell, which a dictionary or an Arrow interval does not survive.
inline LogicalType same_or_default(Columns columns) {
    const LogicalType& type = columns[0];
    if (columns.size() == 1) return type;
    return type.layout == TypeLayout::interval ? LogicalType::duration(type.unit) : type.decoded();
}

/// Of an average or a continuous quantile.
inline LogicalType mean(Columns columns) {
    const LogicalType& type = columns[0];
    if (!type.is_temporal()) return LogicalType::floating();
    const TimeUnit unit = finer(type.unit, TimeUnit::microsecond);
    if (type.kind == TypeKind::duration) return LogicalType::duration(unit);
    if (type.kind == TypeKind::time) return LogicalType::time(unit);
    LogicalType point = LogicalType::timestamp(unit, type.zone);
    point.absolute = type.absolute;
    return point;
}

/// Of `avg`, which has Spark's type for decimals.
inline LogicalType average(Columns columns) {
    if (columns[0].kind != TypeKind::decimal || !is_exact(columns[0])) return mean(columns);
    const auto [precision, scale] = DecimalShape::of(columns[0]);
    return LogicalType::decimal(std::min(precision + 4, max_decimal_digits), std::min(scale + 4, max_decimal_digits));
}

inline LogicalType total(Columns columns) {
    const LogicalType& type = columns[0];
    if (type.kind == TypeKind::duration) return length_type(type);
    if (type.kind == TypeKind::floating) return LogicalType::floating();
    if (type.kind != TypeKind::decimal)
        return type.cell() == CellKind::uint64 ? LogicalType::unsigned_integer() : LogicalType::integer();
    LogicalType sum = LogicalType::decimal(max_decimal_digits, type.scale);
    if (sum.scale > sum.precision) {  // Parquet refuses a scale above the precision.
        sum.precision = std::max(type.precision, type.scale);
        sum.bits = 256;
    }
    sum.digits = std::min(max_decimal_digits, (type.digits != 0 ? type.digits : type.precision) + 10);
    return sum;
}

}  // namespace mullion::detail::sql::gives
