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

    /// A call, which may have a window and so hold expressions in turn.
    virtual ExpressionId call() = 0;

    /// An expression whose operators all bind more tightly than `floor`.
    MULLION_COLD ExpressionId expression(Precedence floor = lowest) {
        const Nesting level = nest();
        const Span first = tokens_.peek().span;
        ExpressionId left = operand();
        for (std::size_t links = 0;;) {
            if (const Infix* infix = next_infix(); infix != nullptr && infix->precedence > floor) {
                tokens_.next();
                // Link by link, a long `a || b || ...` would copy its start once for each.
                left = infix->op == Operator::concat && ++links > 4
                           ? long_concat(first, left)
                           : binary(infix->op, first, left, expression(infix->precedence));
            } else if (floor < relation && sees_predicate()) {
                left = predicate(first, left);
            } else if (floor < test && sees_any("IS ISNULL NOTNULL")) {
                left = is_test(first, left);
            } else if (sees_collation()) {
                refuse_collation();
            } else if (tokens_.take("::")) {
                left = short_cast(first, left);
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
        const char* spelling;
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

    MULLION_COLD ExpressionId long_concat(Span first, ExpressionId left) {
        std::vector<ExpressionId> operands{left};
        do {
            operands.push_back(expression(sum));
        } while (tokens_.take("||"));
        return operation(Operator::concat, first, std::move(operands));
    }

    MULLION_COLD ExpressionId short_cast(Span first, ExpressionId value) {
        return operation(Operator::cast, first, {value}, TypeParser{query_, tokens_}.type());
    }

    MULLION_COLD ExpressionId operand() {
        const Span first = tokens_.peek().span;
        if (const auto id = literal(first)) return *id;
        if (tokens_.take("NOT") || tokens_.take("!")) return negated(true, first, expression(negation));
        if (tokens_.take("-")) return unary(Operator::negate, first, expression(product));
        if (tokens_.take("+")) return expression(product);
        if (tokens_.take("(")) return rest_of_brackets();
        if (tokens_.take("INTERVAL", "(")) return counted_interval(first, rest_of_brackets());
        refuse_subquery();
        if (const Form form = special_form()) return (this->*form)(first);
        return sees_name() && tokens_.sees("(", 1) ? read_unit_argument(call()) : column();
    }

    MULLION_COLD std::optional<ExpressionId> literal(Span first) {
        std::optional<Literal> value = LiteralParser{query_, tokens_}.literal();
        return value ? std::optional{add({std::move(*value), tokens_.since(first)})} : std::nullopt;
    }

    /// DuckDB's `interval (n) days`.
    MULLION_COLD ExpressionId counted_interval(Span first, ExpressionId count) {
        const ExpressionId unit = add({Literal{LiteralParser{query_, tokens_}.one_unit()}, tokens_.since(first)});
        return binary(Operator::multiply, first, count, unit);
    }

    /// After a point, even a reserved word is a name.
    MULLION_COLD ExpressionId column() {
        Name word = name("a column, a value or a window call");
        const Span first = word.span;
        while (tokens_.take(".")) {
            if (!tokens_.sees(TokenKind::word) && !sees_name()) tokens_.fail_expecting("a column");
            const Token token = tokens_.next();
            word = {tokens_.content(token), token.span, std::move(word.text)};
        }
        return add({std::move(word), tokens_.since(first)});
    }

    [[nodiscard]] MULLION_COLD bool sees_collation() const {
        return tokens_.sees("COLLATE") &&
               (tokens_.sees(TokenKind::string, 1) || (sees_name(1) && !sees_any("HAVING LIMIT OFFSET", 1)));
    }

    [[noreturn]] MULLION_COLD void refuse_collation() const {
        query_.fail(ErrorCode::unsupported, tokens_.peek().span,
                    "COLLATE is left out: text compares by its bytes, so write lower(s) to ignore letter case, or add "
                    "a sort key of your own with Dialect::define");
    }

    ExpressionId negated(bool negate, Span first, ExpressionId value) {
        return negate ? unary(Operator::logical_not, first, value) : value;
    }

    bool sees_predicate() const {
        const std::size_t ahead = tokens_.sees("NOT") ? 1 : 0;
        return sees_any("BETWEEN IN", ahead) || (sees_any("LIKE ILIKE", ahead) && sees_operand(ahead + 1));
    }

    MULLION_COLD ExpressionId predicate(Span first, ExpressionId value) {
        const bool negate = tokens_.take("NOT");
        if (sees_any("LIKE ILIKE")) return pattern_test(negate, first, value);
        return negated(negate, first, tokens_.take("BETWEEN") ? between(first, value) : list_test(first, value));
    }

    MULLION_COLD ExpressionId between(Span first, ExpressionId value) {
        const ExpressionId low = binary(Operator::greater_equal, first, value, expression(relation));
        tokens_.expect("AND");
        const ExpressionId high = binary(Operator::less_equal, first, value, expression(relation));
        return binary(Operator::logical_and, first, low, high);
    }

    MULLION_COLD ExpressionId list_test(Span first, ExpressionId value) {
        tokens_.expect("IN");
        tokens_.expect("(");
        std::vector<ExpressionId> operands{value};
        do {
            operands.push_back(expression());
        } while (tokens_.take(","));
        tokens_.expect(")");
        return operation(Operator::in_list, first, std::move(operands));
    }

    /// `LIKE p [ESCAPE c]` or `LIKE ANY (p, ...)`. As in Spark, NOT applies to each pattern of a list.
    MULLION_COLD ExpressionId pattern_test(bool negate, Span first, ExpressionId value) {
        const Operator op = tokens_.sees("LIKE") ? Operator::like : Operator::ilike;
        tokens_.next();
        const Operator joint = tokens_.sees("ALL") ? Operator::logical_and : Operator::logical_or;
        const bool listed = tokens_.take("ANY", "(") || tokens_.take("SOME", "(") || tokens_.take("ALL", "(");
        ExpressionId result = negated(negate, first, escaped_pattern(op, first, value, expression(relation)));
        while (listed && tokens_.take(",")) {
            const ExpressionId next = escaped_pattern(op, first, value, expression(relation));
            result = binary(joint, first, result, negated(negate, first, next));
        }
        if (listed) tokens_.expect(")");
        expressions_[result].span = tokens_.since(first);
        return result;
    }

    MULLION_COLD ExpressionId escaped_pattern(Operator op, Span first, ExpressionId value, ExpressionId pattern) {
        if (!tokens_.sees(TokenKind::string, 1) || !tokens_.take("ESCAPE")) return binary(op, first, value, pattern);
        return operation(op, first, {value, pattern, operand()});
    }

    MULLION_COLD ExpressionId is_test(Span first, ExpressionId value) {
        const bool one_word = !tokens_.take("IS");
        const bool negate = one_word ? tokens_.sees("NOTNULL") : tokens_.take("NOT");
        if (one_word || sees_any("NULL UNKNOWN")) {
            tokens_.next();
            return negated(negate, first, unary(Operator::is_null, first, value));
        }
        if (sees_any("TRUE FALSE"))
            return negated(negate, first, binary(Operator::not_distinct, first, value, operand()));
        if (!tokens_.take("DISTINCT", "FROM")) tokens_.fail_expecting("NULL, TRUE, FALSE or DISTINCT FROM");
        return negated(!negate, first, binary(Operator::not_distinct, first, value, expression(test)));
    }
};

}  // namespace mullion::detail::sql
