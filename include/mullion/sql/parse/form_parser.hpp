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

    /// Parses the rest of an expression that starts at the span.
    using Form = ExpressionId (FormParser::*)(Span);

    /// Takes the opening of such an expression, if one is next, and gives what parses the rest.
    MULLION_COLD Form special_form() {
        if (sees_operand(1) && tokens_.take("CASE")) return &FormParser::case_form;
        if (tokens_.take("CAST", "(") || tokens_.take("TRY_CAST", "(")) return &FormParser::cast_form;
        if (tokens_.sees("FROM", 3) && tokens_.take("EXTRACT", "(")) return &FormParser::extract_form;
        if (tokens_.take("SUBSTRING", "(") || tokens_.take("SUBSTR", "(")) return &FormParser::substring_form;
        return tokens_.take("TRIM", "(") ? &FormParser::trim_form : nullptr;
    }

    /// In `timestampdiff(DAY, a, b)` and its kin, the first argument is a unit and no column. As such it is Spark's
    /// spelling, whereas `datediff('day', a, b)` is DuckDB's, and means something else.
    MULLION_COLD ExpressionId read_unit_argument(ExpressionId id) {
        Call& call = std::get<Call>(expressions_[id].form);
        constexpr std::string_view functions = "timestampdiff datediff date_diff date_add dateadd timestampadd";
        if (call.arguments.size() != 3 || !is_among(call.function.text, functions)) return id;
        Expression& unit = expressions_[call.arguments.front()];
        const Name* word = std::get_if<Name>(&unit.form);
        call.has_keyword = word != nullptr;
        if (word != nullptr) unit = {Literal{word->text}, unit.span};
        return id;
    }

    MULLION_COLD void refuse_subquery() const {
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
            operands.push_back(subject ? binary(Operator::equal, start, *subject, test) : test);
            tokens_.expect("THEN");
            operands.push_back(whole_expression());
        } while (tokens_.sees("WHEN"));
        const bool has_else = tokens_.take("ELSE");
        if (has_else) operands.push_back(whole_expression());
        if (!tokens_.take("END")) tokens_.fail_expecting(has_else ? "END" : "WHEN, ELSE or END");
        return operation(Operator::case_when, first, std::move(operands));
    }

    MULLION_COLD ExpressionId cast_form(Span first) { return closed_cast(first, whole_expression()); }

    MULLION_COLD ExpressionId closed_cast(Span first, ExpressionId value) {
        const Operator op = same_word(query_[first], "CAST") ? Operator::cast : Operator::try_cast;
        tokens_.expect("AS");
        TypeName type = TypeParser{query_, tokens_}.type();
        type.in_microseconds = true;
        tokens_.expect(")");
        return operation(op, first, {value}, type);
    }

    MULLION_COLD ExpressionId word_as_text() {
        const Token word = tokens_.next();
        return add({Literal{tokens_.content(word)}, word.span});
    }

    MULLION_COLD ExpressionId extract_form(Span first) {
        const ExpressionId unit = word_as_text();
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
        bool has_from = tokens_.take("FROM");
        if (!has_from) {
            arguments.push_back(whole_expression());
            if (has_side) tokens_.expect("FROM");
            has_from = has_side || tokens_.take("FROM");
        }
        if (has_from || tokens_.take(",")) arguments.push_back(whole_expression());
        if (both) return closed_call(first, std::move(arguments), has_from);
        tokens_.expect(")");
        return operation(op, first, std::move(arguments));
    }

    /// A plain call of the function named at `first`, once its closing bracket is taken.
    MULLION_COLD ExpressionId closed_call(Span first, std::vector<ExpressionId>&& arguments, bool has_keyword = false) {
        tokens_.expect(")");
        Call call;
        call.function = {std::string{query_[first]}, first};
        call.arguments = std::move(arguments);
        call.has_keyword = has_keyword;
        return add({std::move(call), tokens_.since(first)});
    }
};

}  // namespace mullion::detail::sql
