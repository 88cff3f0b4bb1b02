// The scalar functions that SQL text can name: the built-in ones, and those that a `Dialect` defines.
#pragma once

#include <mullion/sql/dialect.hpp>
#include <mullion/sql/expression/choice_functions.hpp>
#include <mullion/sql/expression/number_functions.hpp>
#include <mullion/sql/expression/text_functions.hpp>
#include <mullion/sql/expression/time_functions.hpp>

#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace mullion::detail::sql {

struct ScalarFunction {
    static constexpr std::size_t any_number = max_sql_length;

    std::string_view names;  // With spaces between.
    std::size_t fewest;      // Arguments.
    std::size_t most;
    NodeId (*bind)(const ScalarCall&);
    const Definition* definition = nullptr;
};

/// A list is read as its sizes.
MULLION_COLD inline NodeId list_size(const ScalarCall& call) {
    call.expect(call.type(call[0]).layout == TypeLayout::list || call.kind(call[0]) == TypeKind::null, 0, "a list");
    return call.add("size", copy_kernel(small_integer()), {call[0]});
}

inline std::span<const ScalarFunction> built_in_scalars() {
    using C = const ScalarCall&;
    constexpr std::size_t many = ScalarFunction::any_number;
    // clang-format off
    static constexpr ScalarFunction rows[] = {
        {"if",                3, 3,    case_when},
        {"coalesce",          1, many, coalesce},
        {"nvl ifnull",        2, 2,    coalesce},
        {"nullif",            2, 2,    nullif},
        {"greatest",          2, many, [](C c) { return extreme(c, Operator::greater); }},
        {"least",             2, many, [](C c) { return extreme(c, Operator::less); }},
        {"isnan",             1, 1,    is_nan},
        {"nanvl",             2, 2,    nanvl},

        {"abs",               1, 1,    absolute},
        {"sign",              1, 1,    sign},
        {"round",             1, 2,    round},
        {"floor",             1, 2,    [](C c) { return round_toward(c, Rounding::floor); }},
        {"ceil ceiling",      1, 2,    [](C c) { return round_toward(c, Rounding::ceiling); }},
        {"sqrt",              1, 1,    [](C c) { return real_function(c, "sqrt", [](double x) { return std::sqrt(x); }, c.number(0)); }},
        {"exp",               1, 1,    [](C c) { return real_function(c, "exp", [](double x) { return std::exp(x); }, c.number(0)); }},
        {"ln",                1, 1,    log},
        {"log",               1, 2,    log},
        {"log10",             1, 1,    [](C c) { return logarithm(c, "log10", [](double x) { return std::log10(x); }); }},
        {"log2",              1, 1,    [](C c) { return logarithm(c, "log2", [](double x) { return std::log2(x); }); }},
        {"pow power",         2, 2,    power},
        {"mod",               2, 2,    [](C c) { return calculate(c, Operator::remainder, c[0], c[1]); }},
        {"div",               2, 2,    [](C c) { return calculate(c, Operator::integer_divide, c[0], c[1]); }},
        {"try_divide",        2, 2,    [](C c) { return calculate(c, Operator::divide, c[0], c[1], true); }},

        {"year",              1, 1,    [](C c) { return date_part_of(c, Field::year); }},
        {"quarter",           1, 1,    [](C c) { return date_part_of(c, Field::quarter); }},
        {"month",             1, 1,    [](C c) { return date_part_of(c, Field::month); }},
        {"day dayofmonth",    1, 1,    [](C c) { return date_part_of(c, Field::day); }},
        {"dayofweek",         1, 1,    [](C c) { return date_part_of(c, Field::day_of_week); }},
        {"dayofyear",         1, 1,    [](C c) { return date_part_of(c, Field::day_of_year); }},
        {"weekofyear",        1, 1,    [](C c) { return date_part_of(c, Field::week); }},
        {"hour",              1, 1,    [](C c) { return clock_part_of(c, Field::hour); }},
        {"minute",            1, 1,    [](C c) { return clock_part_of(c, Field::minute); }},
        {"second",            1, 1,    [](C c) { return clock_part_of(c, Field::second); }},
        {"extract date_part", 2, 2,    extract},
        {"date_trunc",        2, 2,    date_trunc},
        {"trunc",             2, 2,    trunc},
        {"date to_date",      1, 1,    [](C c) { return c.date(0); }},
        {"unix_timestamp",    1, 1,    unix_timestamp},
        {"datediff date_diff", 2, 3,   datediff},
        {"timestampdiff",     3, 3,    timestampdiff},
        {"date_add dateadd",  2, 3,    date_add},
        {"timestampadd",      3, 3,    date_add},
        {"date_sub",          2, 2,    [](C c) { return moved_date(c, Operator::subtract); }},
        {"date_format",       2, 2,    date_format},
        {"add_months",        2, 2,    [](C c) { return calendar_move(c, Operator::add, c.date(0), c.count(1), true); }},
        {"last_day",          1, 1,    [](C c) { return c.add("last day", last_day_kernel(), {c.date(0)}); }},

        {"concat",            0, many, concat},
        {"length",            1, 1,    length},
        {"substr substring",  2, 3,    substr},
        {"trim",              1, 2,    [](C c) { return trim(c); }},
        {"lower",             1, 1,    [](C c) { return letter_case(c, LetterCase::lower); }},
        {"upper",             1, 1,    [](C c) { return letter_case(c, LetterCase::upper); }},
        {"like",              2, 3,    [](C c) { return like(c, false); }},
        {"ilike",             2, 3,    [](C c) { return like(c, true); }},

        {"size",              1, 1,    list_size},
    };
    // clang-format on
    return rows;
}

/// An argument of a defined function must be of its parameter's kind. An integer that the parameter cannot hold fails.
MULLION_COLD inline NodeId call_definition(const ScalarCall& call) {
    const Definition& definition = *call.definition;
    std::vector<NodeId> operands(call.size());
    for (std::size_t i = 0; i < operands.size(); ++i) {
        const LogicalType& to = definition.parameters[i];
        const NodeId id = to.is_integer() ? as_whole(call, call[i]) : time_literal(call, call[i], to);
        const LogicalType& from = call.type(id);
        const bool converts = to.kind == TypeKind::floating ? from.is_number()
                              : to.is_integer()             ? from.is_integer()
                                                            : same_time_scale(from, to);
        call.expect(converts || from.kind == to.kind || from.kind == TypeKind::null, i, printable(to.name()));
        operands[i] = cast_to(call, id, to);
    }
    const std::string label = "defined " + lower(definition.name);
    return call.add_all(label.c_str(), definition.kernel, operands);
}

/// The latest definition of a name comes first, and the built-in function last.
MULLION_COLD inline std::optional<ScalarFunction> find_scalar(const Dialect& dialect, std::string_view name) {
    for (std::size_t i = dialect.definitions.size(); i-- > 0;) {
        const Definition& own = dialect.definitions[i];
        const std::size_t arity = own.parameters.size();
        if (same_word(own.name, name)) return ScalarFunction{own.name, arity, arity, call_definition, &own};
    }
    for (const ScalarFunction& function : built_in_scalars()) {
        if (is_among(name, function.names)) return function;
    }
    return std::nullopt;
}

}  // namespace mullion::detail::sql
