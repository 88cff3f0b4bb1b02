// Parses expressions by the precedence of their operators.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/sql/parse/form_parser.hpp>
#include <mullion/sql/parse/literal_parser.hpp>
#include <mullion/sql/parse/syntax.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

/// BETWEEN, LIKE ANY and the forms of IS are rewritten here, so that later steps see only the plain `Operator`s.
class ExpressionParser : protected FormParser {
protected:
    enum Precedence : std::uint8_t { lowest, disjunction, conjunction, negation, test, relation, sum, product };

    using FormParser::FormParser;
    ~ExpressionParser() = default;

    /// What follows the opening bracket of a call, which may have a window and so hold expressions in turn.
    virtual ExpressionId call(Name function) = 0;

    /// An expression whose operators all bind more tightly than `floor`.
    MULLION_COLD ExpressionId expression(Precedence floor = lowest) {
        const Nesting level = nest();
        const Span first = tokens_.peek().span;
        ExpressionId left = operand();
        for (std::size_t links = 0;;) {
            if (const Infix* infix = next_infix(); infix != nullptr && infix->precedence > floor) {
                tokens_.next();
                std::vector<ExpressionId> operands{left, expression(infix->precedence)};
                // Link by link, a long `a || b || ...` would copy its start once for each.
                const bool is_long_concat = infix->op == Operator::concat && ++links > 4;
                while (is_long_concat && tokens_.take("||")) operands.push_back(expression(sum));
                left = operation(infix->op, first, std::move(operands));
            } else if (floor < relation && sees_predicate()) {
                left = predicate(first, left);
            } else if (floor < test && sees_any("IS ISNULL NOTNULL")) {
                left = is_test(first, left);
            } else if (tokens_.take("::")) {
                left = operation(Operator::cast, first, {left}, TypeParser{query_, tokens_}.type());
            } else {
                return left;
            }
        }
    }

    ExpressionId rest_of_brackets() {
        const ExpressionId inner = expression();
        tokens_.expect(")");
        return inner;
    }

private:
    struct Infix {
        std::string_view spelling;
        Operator op;
        Precedence precedence;
    };

    ExpressionId whole_expression() final { return expression(); }

    MULLION_COLD const Infix* next_infix() const {
        using enum Operator;
        static constexpr std::array<Infix, 18> all{{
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
            {"||", concat, sum},
            {"*", multiply, product},
            {"/", divide, product},
            {"%", remainder, product},
            {"DIV", integer_divide, product},
        }};
        for (const Infix& infix : all) {
            if (tokens_.sees(infix.spelling) && (infix.op != integer_divide || sees_operand(1))) return &infix;
        }
        return nullptr;
    }

    MULLION_COLD ExpressionId operand() {
        const Span first = tokens_.peek().span;
        LiteralParser literals{query_, tokens_};
        if (auto literal = literals.literal()) return add({std::move(*literal), tokens_.since(first)});
        if (tokens_.take("NOT") || tokens_.take("!")) return negated(true, first, expression(negation));
        if (tokens_.take("-")) return operation(Operator::negate, first, {expression(product)});
        if (tokens_.take("+")) return expression(product);
        if (tokens_.take("(")) return rest_of_brackets();
        if (tokens_.take("INTERVAL", "(")) {  // DuckDB's `interval (n) days`.
            const ExpressionId count = rest_of_brackets();
            const ExpressionId unit = add({Literal{literals.one_unit()}, tokens_.since(first)});
            return operation(Operator::multiply, first, {count, unit});
        }
        refuse_subquery();
        if (const auto form = special_form()) return *form;
        Name word = name("a column, a value or a window call");
        if (!tokens_.take("(")) return column(std::move(word));
        const ExpressionId id = call(std::move(word));
        read_unit_argument(id);
        return id;
    }

    /// After a point, even a reserved word is a name.
    MULLION_COLD ExpressionId column(Name word) {
        const Span first = word.span;
        while (tokens_.take(".")) {
            if (!tokens_.sees(TokenKind::word) && !sees_name()) tokens_.fail_expecting("a column");
            const Token token = tokens_.next();
            word = {tokens_.content(token), token.span, std::move(word.text)};
        }
        return add({std::move(word), tokens_.since(first)});
    }

    ExpressionId negated(bool negate, Span first, ExpressionId value) {
        return negate ? operation(Operator::logical_not, first, {value}) : value;
    }

    bool sees_predicate() const {
        const std::size_t ahead = tokens_.sees("NOT") ? 1 : 0;
        return sees_any("BETWEEN IN", ahead) || (sees_any("LIKE ILIKE", ahead) && sees_operand(ahead + 1));
    }

    MULLION_COLD ExpressionId predicate(Span first, ExpressionId value) {
        const bool negate = tokens_.take("NOT");
        if (sees_any("LIKE ILIKE")) return pattern_test(negate, first, value);
        if (tokens_.take("BETWEEN")) {
            const ExpressionId low = operation(Operator::greater_equal, first, {value, expression(relation)});
            tokens_.expect("AND");
            const ExpressionId high = operation(Operator::less_equal, first, {value, expression(relation)});
            return negated(negate, first, operation(Operator::logical_and, first, {low, high}));
        }
        tokens_.expect("IN");
        tokens_.expect("(");
        std::vector<ExpressionId> operands{value};
        do {
            operands.push_back(expression());
        } while (tokens_.take(","));
        tokens_.expect(")");
        return negated(negate, first, operation(Operator::in_list, first, std::move(operands)));
    }

    /// `LIKE p [ESCAPE c]` or `LIKE ANY (p, ...)`. As in Spark, NOT applies to each pattern of a list.
    MULLION_COLD ExpressionId pattern_test(bool negate, Span first, ExpressionId value) {
        const Operator op = tokens_.sees("LIKE") ? Operator::like : Operator::ilike;
        tokens_.next();
        const Operator joint = tokens_.sees("ALL") ? Operator::logical_and : Operator::logical_or;
        const bool listed = tokens_.take("ANY", "(") || tokens_.take("SOME", "(") || tokens_.take("ALL", "(");
        const auto one_test = [&] {
            std::vector<ExpressionId> operands{value, expression(relation)};
            if (tokens_.sees(TokenKind::string, 1) && tokens_.take("ESCAPE")) operands.push_back(operand());
            return negated(negate, first, operation(op, first, std::move(operands)));
        };
        ExpressionId result = one_test();
        while (listed && tokens_.take(",")) result = operation(joint, first, {result, one_test()});
        if (listed) tokens_.expect(")");
        expressions_[result].span = tokens_.since(first);
        return result;
    }

    MULLION_COLD ExpressionId is_test(Span first, ExpressionId value) {
        const bool one_word = !tokens_.take("IS");
        const bool negate = one_word ? tokens_.sees("NOTNULL") : tokens_.take("NOT");
        if (one_word || sees_any("NULL UNKNOWN")) {
            tokens_.next();
            return negated(negate, first, operation(Operator::is_null, first, {value}));
        }
        if (sees_any("TRUE FALSE"))
            return negated(negate, first, operation(Operator::not_distinct, first, {value, operand()}));
        if (!tokens_.take("DISTINCT", "FROM")) tokens_.fail_expecting("NULL, TRUE, FALSE or DISTINCT FROM");
        return negated(!negate, first, operation(Operator::not_distinct, first, {value, expression(test)}));
    }
};

}  // namespace mullion::detail::sql
