// Tells which expressions of a statement are written alike, before any name in them is resolved.
#pragma once

#include <mullion/sql/expression/scalars.hpp>
#include <mullion/sql/parse/syntax.hpp>

#include <cstddef>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

namespace mullion::detail::sql {

/// A number for each expression. Two share one if they differ only in spaces, brackets, qualifiers and the letter case
/// of names. A call with any modifier is like no other.
MULLION_COLD inline std::vector<std::size_t> number_spellings(QueryText query, const std::vector<Expression>& all) {
    std::unordered_map<std::string, std::size_t> known;
    std::vector<std::size_t> numbers;
    numbers.reserve(all.size());
    for (const Expression& expression : all) {
        std::string key = std::to_string((expression.form.index)());
        const auto add = [&](auto... parts) { (key.append(" ").append(std::to_string(parts)), ...); };
        for (const ExpressionId operand : operands_in(expression)) add(numbers[operand]);
        if (const auto* name = std::get_if<Name>(&expression.form)) {
            key += lower(name->text);
        } else if (const auto* operation = std::get_if<Operation>(&expression.form)) {
            const TypeName& type = operation->type;
            add(static_cast<int>(operation->op), static_cast<int>(type.kind), type.size, type.scale,
                type.in_microseconds);
        } else if (const auto* call = std::get_if<Call>(&expression.form)) {
            add(call->is_plain() ? all.size() : numbers.size(), call->has_keyword);
            key.append(" ").append(lower(call->function.text));
        } else {
            const std::string_view text = query[expression.span];
            key += std::holds_alternative<std::string>(std::get<Literal>(expression.form)) ? std::string{text}
                                                                                           : lower(text);
        }
        numbers.push_back(known.try_emplace(std::move(key), numbers.size()).first->second);
    }
    return numbers;
}

}  // namespace mullion::detail::sql
