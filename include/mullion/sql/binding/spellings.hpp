// Tells which expressions of a select are alike, without binding their operators and scalar calls.
#pragma once

#include <mullion/core/function_ref.hpp>
#include <mullion/sql/expression/scalars.hpp>
#include <mullion/sql/parse/syntax.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

namespace mullion::detail::sql {

/// Two expressions share a number if they apply the same operators and scalar functions to the same nodes.
class Spellings {
public:
    /// The node of a name, a literal, a window call or an aggregate. Nothing for any other expression.
    using Leaf = FunctionRef<std::optional<NodeId>(ExpressionId)>;

    explicit Spellings(const std::vector<Expression>& expressions) : expressions_(expressions) {}

    /// Walks with a stack of its own, since a long chain is as deep as it is long.
    MULLION_COLD std::size_t number(ExpressionId root, Leaf leaf) {
        for (std::vector<ExpressionId> pending{root}; !pending.empty();) {
            const ExpressionId id = pending.back();
            if (numbers_.contains(id)) {
                pending.pop_back();
            } else if (const std::optional<NodeId> node = leaf(id)) {
                add(id, std::to_string(*node));
            } else {
                const std::vector<ExpressionId> operands = operands_in(expressions_[id]);
                for (std::size_t i = operands.size(); i-- > 0;) {
                    if (!numbers_.contains(operands[i])) pending.push_back(operands[i]);
                }
                if (pending.back() == id) add(id, key_of(expressions_[id]));
            }
        }
        return numbers_[root];
    }

private:
    void add(ExpressionId id, const std::string& key) {
        numbers_[id] = by_key_.try_emplace(key, by_key_.size()).first->second;
    }

    /// Of an operation or a scalar call whose operands have their numbers.
    MULLION_COLD std::string key_of(const Expression& expression) {
        std::string key = "(";
        const auto append = [&](auto... parts) { (key.append(std::to_string(parts)).append(" "), ...); };
        for (const ExpressionId operand : operands_in(expression)) append(numbers_[operand]);
        key += ')';
        if (const auto* call = std::get_if<Call>(&expression.form)) {
            append(call->has_keyword, call->is_plain());
            return key.append("'").append(lower(call->function.text));
        }
        const auto& operation = std::get<Operation>(expression.form);
        const TypeName& type = operation.type;
        append(static_cast<int>(operation.op), static_cast<int>(type.kind), type.size, type.scale,
               type.in_microseconds);
        return key;
    }

    const std::vector<Expression>& expressions_;
    std::unordered_map<ExpressionId, std::size_t> numbers_;
    std::unordered_map<std::string, std::size_t> by_key_;
};

}  // namespace mullion::detail::sql
