// What the binder knows of a window function, and how it finds one by name. They are in sql/functions/catalog.hpp.
#pragma once

#include <mullion/call/kind.hpp>
#include <mullion/sql/binding/function_hint.hpp>
#include <mullion/sql/parse/syntax.hpp>
#include <mullion/sql/parse/text.hpp>
#include <mullion/table/type.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace mullion::detail::sql {

/// What an argument must be.
enum class Parameter : std::uint8_t {
    none,
    any,       ///< Its rows are only picked or counted, so even a nested column will do.
    ordered,   ///< Anything that can be a key.
    number,    ///< A truth value counts as 0 or 1.
    quantity,  ///< A number or a duration.
    measure,   ///< A quantity or a point in time.
    whole,     ///< An integer.
    shown,     ///< Anything that casts to text. It gives two columns: the text, and the value itself.
    truth,
    step,      ///< An integer. This and all that follow set the call up, and are not among its columns.
    place,     ///< An integer from 1.
    positive,  ///< The same as a constant, as are all that follow but `fallback`.
    fraction,  ///< From 0 to 1.
    flag,      ///< Spark's way to say IGNORE NULLS.
    adjust,    ///< pandas' way to say that an exponential weighting is not recursive.
    separator,
    fallback,  ///< The default of `lag` and `lead`.
    rate,      ///< The alpha or half-life of `ewma`.
    gap,       ///< As a RANGE offset.
};

struct Parameters {
    std::array<Parameter, 3> kinds = {};
    std::size_t optional = 0;  ///< How many of the last may be left out.

    [[nodiscard]] std::size_t most() const {
        return static_cast<std::size_t>(std::ranges::find(kinds, Parameter::none) - kinds.begin());
    }
};

/// How a function departs from the rest of its family.
struct Trait {
    enum : unsigned {
        star = 1U << 0,           ///< It takes `*`.
        distinct = 1U << 1,       ///< It takes DISTINCT.
        within_group = 1U << 2,   ///< Its first argument may be written as the key of WITHIN GROUP.
        skips_nulls = 1U << 3,    ///< IGNORE NULLS is its default, or all that it does.
        measures_key = 1U << 4,   ///< It does arithmetic on the one order key.
        never_null = 1U << 5,     ///< No row's result is null.
        tallies = 1U << 6,        ///< It keeps its frame's values in order, so it always needs a sort.
        peer_blind = 1U << 7,     ///< Its bits do not depend on how tied rows stand.
        exact_blind = 1U << 8,    ///< The same, unless it computes in floats.
        top_cut = 1U << 9,        ///< A limit on it is `top_n` with `Ties::cut`,
        top_keep = 1U << 10,      ///< with `Ties::keep`,
        top_dense = 1U << 11,     ///< or with `Ties::dense`.
        second_order = 1U << 12,  ///< It takes ORDER BY among its arguments, or if it is an aggregate, WITHIN GROUP.
        /// Its result holds all of its frame. Under DISTINCT, a second order may name only the argument.
        lists = 1U << 13,
        divides = 1U << 14,  ///< As `/` does, it gives a double for decimals that only literals made.
        /// Where all its columns have this cell, its factory hands their sources to the function untouched, and takes
        /// the function's output as the result.
        loads_doubles = 1U << 15,
        loads_integers = 1U << 16,
        loads_truths = 1U << 17,
    };
};

class OpenCall;

/// One row of the catalog.
struct FunctionInfo {
    std::string_view names;  ///< Its own, then its aliases, with spaces between.
    Family family;
    Parameters parameters;
    LogicalType (&result)(std::span<const LogicalType> columns);  ///< From the types of `WindowCall::columns`.
    void (&make)(OpenCall&);                                      ///< Gives the call its function.
    unsigned traits = 0;

    [[nodiscard]] bool has(unsigned trait) const { return (traits & trait) != 0; }
};

std::span<const FunctionInfo> catalog();

/// Calls `visit(name, function)` for each name in the catalog.
template <class Visit>
void for_each_function_name(Visit visit) {
    for (const FunctionInfo& function : catalog()) {
        for (std::size_t at = 0, end = 0; at < function.names.size(); at = end + 1) {
            end = std::min(function.names.find(' ', at), function.names.size());
            visit(function.names.substr(at, end - at), function);
        }
    }
}

/// `scalars` are the names of the scalar functions, one of which may be what was meant.
MULLION_COLD inline const FunctionInfo& find_function(QueryText query, const Name& name,
                                                      std::span<const std::string_view> scalars = {}) {
    const FunctionInfo* found = nullptr;
    for_each_function_name([&](std::string_view known, const FunctionInfo& function) {
        if (same_word(known, name.text)) found = &function;
    });
    if (found != nullptr) return *found;
    std::vector<std::string_view> others(scalars.begin(), scalars.end());
    for_each_function_name([&](std::string_view known, const FunctionInfo&) { others.push_back(known); });
    query.fail(ErrorCode::unknown_name, name.span, "unknown function ", in_quotes(name.text),
               function_hint(name.text, others));
}

}  // namespace mullion::detail::sql
