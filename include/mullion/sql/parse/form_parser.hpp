// Parses the expressions that have keywords inside them: CASE, CAST, and the standard's forms of a few functions.
#pragma once

#include <mullion/sql/parse/interval_text.hpp>
#include <mullion/sql/parse/tree_builder.hpp>
#include <mullion/sql/parse/type_parser.hpp>

#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace mullion::detail::sql {

class FormParser : protected TreeBuilder {
protected:
    using TreeBuilder::TreeBuilder;
    ~FormParser() = default;

    virtual ExpressionId whole_expression() = 0;

    /// Takes such an expression, if one is next.
    MULLION_COLD std::optional<ExpressionId> special_form() {
        const Span first = tokens_.peek().span;
        if (tokens_.sees("CASE") && sees_operand(1)) return case_form(tokens_.next().span);
        if (tokens_.take("CAST", "(")) return cast_form(Operator::cast, first);
        if (tokens_.take("TRY_CAST", "(")) return cast_form(Operator::try_cast, first);
        if (tokens_.sees("FROM", 3) && tokens_.take("EXTRACT", "(")) return extract_form(first);
        if (tokens_.take("SUBSTRING", "(") || tokens_.take("SUBSTR", "(")) return substring_form(first);
        if (tokens_.take("TRIM", "(")) return trim_form(first);
        return std::nullopt;
    }

    /// In `timestampdiff(DAY, a, b)` and its kin, the first argument is a unit and no column.
    MULLION_COLD void read_unit_argument(ExpressionId id) {
        const Call& call = std::get<Call>(expressions_[id].form);
        if (call.arguments.size() != 3 || !is_among(call.function.text, "timestampdiff datediff date_add")) return;
        Expression& unit = expressions_[call.arguments.front()];
        if (const Name* word = std::get_if<Name>(&unit.form)) unit = {Literal{word->text}, unit.span};
    }

    void refuse_subquery() const {
        const bool defines =
            tokens_.sees("RECURSIVE", 1) ? sees_name(2) : tokens_.sees("AS", 2) && tokens_.sees("(", 3);
        const bool with = tokens_.sees("WITH") && sees_name(1) && defines;
        if (!with && !tokens_.sees("SELECT")) return;
        query_.fail(ErrorCode::unsupported, tokens_.peek().span,
                    "a subquery inside an expression is not supported: a window such as max(x) OVER () does the job "
                    "of most, and a subquery may stand in FROM or WITH");
    }

private:
    /// `CASE x WHEN 1 ...` is read as `CASE WHEN x = 1 ...`.
    MULLION_COLD ExpressionId case_form(Span first) {
        std::optional<ExpressionId> subject;
        if (!tokens_.sees("WHEN")) subject = whole_expression();
        std::vector<ExpressionId> operands;
        do {
            tokens_.expect("WHEN");
            const Span start = tokens_.peek().span;
            const ExpressionId test = whole_expression();
            operands.push_back(subject ? operation(Operator::equal, start, {*subject, test}) : test);
            tokens_.expect("THEN");
            operands.push_back(whole_expression());
        } while (tokens_.sees("WHEN"));
        const bool has_else = tokens_.take("ELSE");
        if (has_else) operands.push_back(whole_expression());
        if (!tokens_.take("END")) tokens_.fail_expecting(has_else ? "END" : "WHEN, ELSE or END");
        return operation(Operator::case_when, first, std::move(operands));
    }

    MULLION_COLD ExpressionId cast_form(Operator op, Span first) {
        const ExpressionId value = whole_expression();
        tokens_.expect("AS");
        TypeName type = TypeParser{query_, tokens_}.type();
        type.in_microseconds = true;
        tokens_.expect(")");
        return operation(op, first, {value}, type);
    }

    MULLION_COLD ExpressionId extract_form(Span first) {
        const Token field = tokens_.next();
        const ExpressionId unit = add({Literal{tokens_.content(field)}, field.span});
        tokens_.expect("FROM");
        return closed_call(first, {unit, whole_expression()});
    }

    MULLION_COLD ExpressionId substring_form(Span first) {
        std::vector<ExpressionId> arguments;
        do {
            arguments.push_back(whole_expression());
        } while (tokens_.take(",") || tokens_.take(arguments.size() == 1 ? "FROM" : "FOR"));
        return closed_call(first, std::move(arguments));
    }

    MULLION_COLD ExpressionId trim_form(Span first) {
        const bool has_side = sees_any("BOTH LEADING TRAILING") && (tokens_.sees("FROM", 1) || sees_operand(1));
        const bool both = !has_side || tokens_.sees("BOTH");
        const Operator op = tokens_.sees("LEADING") ? Operator::trim_leading : Operator::trim_trailing;
        if (has_side) tokens_.next();
        std::vector<ExpressionId> arguments;
        if (!tokens_.take("FROM")) {
            arguments.push_back(whole_expression());
            if (!tokens_.take("FROM") && (has_side || !tokens_.take(","))) {
                if (has_side) tokens_.fail_expecting("FROM");
                return closed_call(first, std::move(arguments));
            }
        }
        arguments.push_back(whole_expression());
        if (both) return closed_call(first, std::move(arguments));
        tokens_.expect(")");
        return operation(op, first, std::move(arguments));
    }

    /// A plain call of the function named at `first`, once its closing bracket is taken.
    MULLION_COLD ExpressionId closed_call(Span first, std::vector<ExpressionId> arguments) {
        tokens_.expect(")");
        Call call;
        call.function = {std::string{query_[first]}, first};
        call.arguments = std::move(arguments);
        return add({std::move(call), tokens_.since(first)});
    }
};

}  // namespace mullion::detail::sql
