// The scalar functions of numbers.
#pragma once

#include <mullion/sql/expression/calculation.hpp>
#include <mullion/sql/expression/scalar_call.hpp>
#include <mullion/sql/scalar/rounding.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

namespace mullion::detail::sql {

using RealFunction = double (*)(double);

MULLION_COLD inline NodeId real_function(const ScalarCall& call, Label label, RealFunction f, NodeId x) {
    return call.add(label, kernel<double, double>(LogicalType::floating(), [f](double value) { return f(value); }),
                    {x});
}

/// Null at and below zero.
MULLION_COLD inline NodeId logarithm(const ScalarCall& call, Label label, RealFunction f, std::size_t argument = 0) {
    const auto step = [f](double x) { return x <= 0 ? std::nullopt : std::optional{f(x)}; };
    return call.add(label, kernel<double, double>(LogicalType::floating(), step, Fault::none), {call.number(argument)});
}

/// `log(x)` or `log(base, x)`.
MULLION_COLD inline NodeId log(const ScalarCall& call) {
    const auto natural = [&](std::size_t i) { return logarithm(call, "ln", [](double x) { return std::log(x); }, i); };
    if (call.size() == 1) return natural(0);
    return call.add("ratio", double_kernel([](double x, double base) { return x / base; }), {natural(1), natural(0)});
}

/// As Java's, which differs from C's where 1 or -1 is raised to what is not finite.
MULLION_COLD inline NodeId power(const ScalarCall& call) {
    const auto step = [](double x, double y) {
        return std::abs(x) == 1 && !std::isfinite(y) ? std::numeric_limits<double>::quiet_NaN() : std::pow(x, y);
    };
    return call.add("power", kernel<double, double, double>(LogicalType::floating(), step),
                    {call.number(0), call.number(1)});
}

inline NodeId number_or_duration(const ScalarCall& call) {
    return call.kind(call[0]) == TypeKind::duration ? call[0] : call.number(0);
}

MULLION_COLD inline NodeId absolute(const ScalarCall& call) {
    const NodeId x = number_or_duration(call);
    const LogicalType& type = call.type(x);
    if (type.cell() == CellKind::uint64) return x;
    if (type.kind == TypeKind::floating)
        return call.add("abs", kernel<double, double>(type, [](double a) { return std::abs(a); }), {x});
    if (type.kind == TypeKind::decimal)
        return call.add("abs", kernel<Int128, Int128>(type, [](Int128 a) { return a.magnitude(); }), {x});
    const LogicalType result = type.is_integer() ? small_integer(DecimalShape::of(type).precision) : length_type(type);
    return call.add(
        "abs",
        kernel<std::int64_t, std::int64_t>(result, [](std::int64_t a) { return with_sign(magnitude(a), false); }), {x});
}

MULLION_COLD inline NodeId sign(const ScalarCall& call) {
    const auto of = [](double x) { return x > 0 ? 1 : x < 0 ? -1 : x; };
    return real_function(call, "sign", of, cast_to(call, number_or_duration(call), LogicalType::floating()));
}

/// The constant second argument, which is null for NULL.
MULLION_COLD inline std::optional<int> places_of(const ScalarCall& call) {
    if (call.size() == 1) return 0;
    const NodeId places = call.count(1);
    call.expect(call.graph[places].constant, 1, "a constant number of places");
    const Checked value = call.value<std::int64_t>(places);
    return value ? std::optional{static_cast<int>(std::clamp<std::int64_t>(*value, -400, 400))} : std::nullopt;
}

/// An integer or a decimal rounded to `places`, as a decimal of Spark's type for that.
MULLION_COLD inline NodeId round_exact(const ScalarCall& call, NodeId x, int places, Rounding mode) {
    const DecimalShape shape = DecimalShape::of(call.type(x));
    places = std::min(places, shape.scale);
    const int scale = std::max(places, 0);
    const int precision = std::min(std::max(shape.whole(), -places) + 1 + scale, max_decimal_digits);
    const Kernel step =
        rescale_kernel(LogicalType::decimal(precision, scale), shape.scale - places, scale - places, mode);
    return call.add({"round", 4 * places + static_cast<int>(mode)}, step, {x});
}

MULLION_COLD inline NodeId round(const ScalarCall& call) {
    const NodeId x = call.number(0);
    const LogicalType& type = call.type(x);
    const std::optional<int> places = places_of(call);
    if (!places) return call.null(type);
    if (!is_exact(type)) {
        return call.add({"round", *places},
                        round_kernel(type.kind == TypeKind::floating ? type : LogicalType::floating(), *places), {x});
    }
    if (type.is_integer() && *places >= 0) return x;
    const NodeId rounded = round_exact(call, x, *places, Rounding::half_up);
    return type.is_integer() ? cast_to(call, rounded, type_of_cell(type.cell())) : rounded;
}

/// `floor` or `ceil`. Of a float it is an integer, and with places it is a decimal.
MULLION_COLD inline NodeId round_toward(const ScalarCall& call, Rounding mode) {
    NodeId x = call.number(0);
    if (call.size() == 1 && call.type(x).is_integer())
        return is_count(call.type(x)) ? cast_to(call, x, LogicalType::integer()) : x;
    if (call.size() == 1 && !is_exact(call.type(x))) {
        return call.add({"toward", static_cast<int>(mode)}, double_to_integer(LogicalType::integer(), mode), {x});
    }

    const bool single = call.type(x).kind == TypeKind::floating && call.type(x).bits < 64;
    if (!is_exact(call.type(x)))
        x = cast_to(call, x, single ? LogicalType::decimal(14, 7) : LogicalType::decimal(30, 15));
    const std::optional<int> places = places_of(call);
    call.expect(places.has_value(), call.size() - 1, "a constant number of places");
    if (call.size() == 1 && call.type(x).scale == 0) return x;
    return round_exact(call, x, *places, mode);
}

}  // namespace mullion::detail::sql
