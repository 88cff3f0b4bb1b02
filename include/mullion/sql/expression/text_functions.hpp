// The scalar functions of text.
#pragma once

#include <mullion/sql/expression/scalar_call.hpp>
#include <mullion/sql/scalar/letter_case.hpp>
#include <mullion/sql/scalar/like.hpp>
#include <mullion/sql/scalar/text.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

namespace mullion::detail::sql {

MULLION_COLD inline NodeId concat(const ScalarCall& call) {
    std::vector<NodeId> parts(call.size());
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = call.string(i);
    return parts.empty() ? call.text("") : call.add_all("concat", concat_kernel(), parts);
}

MULLION_COLD inline NodeId length(const ScalarCall& call) {
    const auto step = [](std::string_view text) { return count_characters(text); };
    return call.add("length", kernel<std::int64_t, std::string_view>(small_integer(), step), {call.string(0)});
}

MULLION_COLD inline NodeId substr(const ScalarCall& call) {
    using std::int64_t, std::string_view;
    const auto step = [](string_view text, int64_t position, int64_t count) {
        return substring(text, position, count);
    };
    const NodeId count = call.size() == 3 ? call.count(2) : call.integer(std::numeric_limits<int64_t>::max());
    return call.add("substr", kernel<string_view, string_view, int64_t, int64_t>(LogicalType::text(), step),
                    {call.string(0), call.count(1), count});
}

/// The text is the last argument, after the characters if they are given.
MULLION_COLD inline NodeId trim_ends(const ScalarCall& call, bool leading, bool trailing) {
    const NodeId dropped = call.size() == 2 ? call.string(0) : call.text(" ");
    return call.add({"trim", (leading ? 1 : 0) + (trailing ? 2 : 0)}, trim_kernel(leading, trailing),
                    {call.string(call.size() - 1), dropped});
}

/// `trim(name, '"')` has the order of most engines. Read in Spark's, it would trim the constant by each name.
MULLION_COLD inline NodeId trim(const ScalarCall& call) {
    if (call.size() == 2 && !call.has_keyword && !call.graph[call[0]].constant && call.graph[call[1]].constant) {
        call.graph.query().fail(ErrorCode::invalid_argument, call.span,
                                "trim takes its characters first in Spark, but last in DuckDB: "
                                "write trim(characters FROM text)");
    }
    return trim_ends(call, true, true);
}

MULLION_COLD inline NodeId letter_case(const ScalarCall& call, LetterCase to, std::size_t argument = 0) {
    return call.add({"letter case", static_cast<int>(to)}, letter_case_kernel(to), {call.string(argument)});
}

/// A text, a pattern and perhaps an escape character.
MULLION_COLD inline NodeId like(const ScalarCall& call, bool any_case) {
    const auto argument = [&](std::size_t i) {
        return any_case ? letter_case(call, LetterCase::folded, i) : call.string(i);
    };
    const NodeId escape = call.size() == 3 ? argument(2) : call.text("\\");
    const std::string_view character = call.value<std::string_view>(escape).value_or("");
    call.expect(count_characters(character) == 1, call.size() - 1, "an escape that is one constant character");
    return call.add("like", like_kernel(), {argument(0), argument(1), escape});
}

}  // namespace mullion::detail::sql
