// Parses expressions by the precedence of their operators.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/sql/parse/lexer.hpp>
#include <mullion/sql/parse/literal_parser.hpp>
#include <mullion/sql/parse/syntax.hpp>
#include <mullion/sql/parse/text.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

/// BETWEEN, IN and the forms of IS are rewritten here, so that later steps see only the plain `Operator`s.
/// `Calls` is the class that derives from this one and parses window calls, which hold expressions in turn.
template <class Calls>
class ExpressionParser {
protected:
    enum Precedence : std::uint8_t { lowest, disjunction, conjunction, negation, test, relation, sum, product };

    struct Infix {
        std::string_view spelling;
        Operator op;
        Precedence precedence;
    };

    explicit ExpressionParser(QueryText query) : query_{query}, tokens_{query} {}

    /// An expression whose operators all bind more tightly than `floor`.
    MULLION_COLD ExpressionId expression(Precedence floor = lowest) {
        if (depth_++ > max_sql_depth) {
            query_.fail(ErrorCode::limit_exceeded, tokens_.peek().span, "the query nests deeper than the limit of ",
                        std::to_string(max_sql_depth));
        }
        const Span first = tokens_.peek().span;
        ExpressionId left = operand();
        while (true) {
            if (const Infix* infix = next_infix(); infix != nullptr && infix->precedence > floor) {
                tokens_.next();
                const ExpressionId right = expression(infix->precedence);
                left = operation(infix->op, first, left, right);
            } else if (floor < relation && sees_membership()) {
                left = membership(first, left);
            } else if (floor < test && (tokens_.sees("IS") || tokens_.sees("ISNULL") || tokens_.sees("NOTNULL"))) {
                left = is_test(first, left);
            } else {
                break;
            }
        }
        --depth_;
        return left;
    }

    MULLION_COLD const Infix* next_infix() const {
        using enum Operator;
        static constexpr std::array<Infix, 16> all{{
            {"OR", logical_or, disjunction},
            {"AND", logical_and, conjunction},
            {"=", equal, relation},
            {"==", equal, relation},
            {"<>", not_equal, relation},
            {"!=", not_equal, relation},
            {"<", less, relation},
            {"<=", less_equal, relation},
            {">", greater, relation},
            {">=", greater_equal, relation},
            {"<=>", not_distinct, relation},
            {"+", Operator::add, sum},
            {"-", subtract, sum},
            {"*", multiply, product},
            {"/", divide, product},
            {"%", remainder, product},
        }};
        for (const Infix& infix : all) {
            if (tokens_.sees(infix.spelling)) return &infix;
        }
        refuse_what_is_left_out();
        return nullptr;
    }

    void refuse_what_is_left_out() const {
        for (const std::string_view word : {"::", "||", "CASE", "LIKE", "ILIKE"}) {
            if (!tokens_.sees(word)) continue;
            query_.fail(ErrorCode::unsupported, tokens_.peek().span, word, " is not supported: expected arithmetic, ",
                        "a comparison, AND, OR, NOT, IS NULL or a window call");
        }
    }

    MULLION_COLD ExpressionId operand() {
        const Span first = tokens_.peek().span;
        LiteralParser literals{query_, tokens_};
        if (auto literal = literals.literal()) return add({std::move(*literal), tokens_.since(first)});
        if (tokens_.take("NOT") || tokens_.take("!")) return unary(Operator::logical_not, first, expression(negation));
        if (tokens_.take("-")) return unary(Operator::negate, first, expression(product));
        if (tokens_.take("+")) return expression(product);
        if (tokens_.take("(")) return rest_of_brackets();
        if (tokens_.take("INTERVAL", "(")) {  // DuckDB's `interval (n) days`.
            const ExpressionId count = rest_of_brackets();
            const ExpressionId unit = add({Literal{literals.one_unit()}, tokens_.since(first)});
            return operation(Operator::multiply, first, count, unit);
        }
        refuse_what_is_left_out();
        Name word = name("a column, a value or a window call");
        if (!tokens_.take("(")) return add({std::move(word), first});
        return static_cast<Calls*>(this)->call(std::move(word));
    }

    ExpressionId rest_of_brackets() {
        const ExpressionId inner = expression();
        tokens_.expect(")");
        return inner;
    }

    bool sees_membership() const {
        const std::size_t ahead = tokens_.sees("NOT") ? 1 : 0;
        return tokens_.sees("BETWEEN", ahead) || tokens_.sees("IN", ahead);
    }

    MULLION_COLD ExpressionId membership(Span first, ExpressionId value) {
        const bool negated = tokens_.take("NOT");
        const auto compared = [&](Operator op, Precedence floor) {
            const ExpressionId other = expression(floor);
            return operation(op, first, value, other);
        };
        ExpressionId result = 0;
        if (tokens_.take("BETWEEN")) {
            const ExpressionId low = compared(Operator::greater_equal, relation);
            tokens_.expect("AND");
            result = operation(Operator::logical_and, first, low, compared(Operator::less_equal, relation));
        } else {
            tokens_.expect("IN");
            tokens_.expect("(");
            result = compared(Operator::equal, lowest);
            while (tokens_.take(",")) {
                result = operation(Operator::logical_or, first, result, compared(Operator::equal, lowest));
            }
            tokens_.expect(")");
            expressions_[result].span = tokens_.since(first);
        }
        return negated ? unary(Operator::logical_not, first, result) : result;
    }

    MULLION_COLD ExpressionId is_test(Span first, ExpressionId value) {
        const bool one_word = !tokens_.take("IS");
        bool negated = one_word ? tokens_.sees("NOTNULL") : tokens_.take("NOT");
        ExpressionId result = 0;
        if (one_word || tokens_.sees("NULL") || tokens_.sees("UNKNOWN")) {
            tokens_.next();
            result = unary(Operator::is_null, first, value);
        } else if (tokens_.sees("TRUE") || tokens_.sees("FALSE")) {
            result = operation(Operator::not_distinct, first, value, operand());
        } else if (tokens_.take("DISTINCT", "FROM")) {
            result = operation(Operator::not_distinct, first, value, expression(test));
            negated = !negated;
        } else {
            tokens_.fail_expecting("NULL, TRUE, FALSE or DISTINCT FROM");
        }
        return negated ? unary(Operator::logical_not, first, result) : result;
    }

    /// Few words are reserved, so that columns may be called date, rows, first or rank.
    MULLION_COLD bool sees_name() const {
        static constexpr std::array<std::string_view, 18> reserved{
            "AND", "AS",   "BETWEEN", "BY",   "DISTINCT", "FALSE",  "FROM", "IN",    "IS",
            "NOT", "NULL", "OR",      "OVER", "QUALIFY",  "SELECT", "TRUE", "WHERE", "WINDOW"};
        if (tokens_.sees(TokenKind::quoted_name)) return true;
        return tokens_.sees(TokenKind::word) && !tokens_.sees("BY", 1) &&
               std::ranges::none_of(reserved, [&](std::string_view word) { return tokens_.sees(word); });
    }

    Name name(std::string_view what) {
        if (!sees_name()) tokens_.fail_expecting(what);
        const Token token = tokens_.next();
        return {tokens_.content(token), token.span};
    }

    ExpressionId add(Expression expression) {
        expressions_.push_back(std::move(expression));
        return expressions_.size() - 1;
    }

    ExpressionId operation(Operator op, Span first, ExpressionId left, ExpressionId right) {
        return add({Operation{op, left, right}, tokens_.since(first)});
    }

    ExpressionId unary(Operator op, Span first, ExpressionId value) { return operation(op, first, value, value); }

    QueryText query_;
    Tokens tokens_;
    std::vector<Expression> expressions_;
    std::size_t depth_ = 0;
};

}  // namespace mullion::detail::sql
