// Parses a query: the select list, window calls and their frames, WINDOW and QUALIFY.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/sql/parse/expression_parser.hpp>
#include <mullion/sql/parse/lexer.hpp>
#include <mullion/sql/parse/syntax.hpp>
#include <mullion/sql/parse/text.hpp>

#include <optional>
#include <string_view>
#include <utility>

namespace mullion::detail::sql {

class Parser : ExpressionParser<Parser> {
public:
    explicit Parser(QueryText query) : ExpressionParser{query} {}

    MULLION_COLD Query parse() {
        Query query;
        tokens_.take("SELECT");
        if (tokens_.sees("DISTINCT")) refuse_clause();
        do {
            query.items.push_back(item());
        } while (tokens_.take(",") && !sees_end_of_list());
        while (true) {  // DuckDB writes WINDOW first, and BigQuery and Databricks QUALIFY.
            if (tokens_.take("WINDOW")) {
                named_windows(query);
            } else if (!query.qualify && tokens_.take("QUALIFY")) {
                query.qualify = expression();
            } else {
                break;
            }
        }
        if (sees_foreign_clause()) refuse_clause();
        const bool ended = tokens_.take(";");
        if (!tokens_.sees(TokenKind::end)) {
            tokens_.fail_expecting(ended || query.qualify ? "the end of the query"
                                                          : "a comma, WINDOW, QUALIFY or the end of the query");
        }
        query.expressions = std::move(expressions_);
        return query;
    }

private:
    friend ExpressionParser;

    bool sees_end_of_list() const {
        return tokens_.sees(TokenKind::end) || tokens_.sees(";") || tokens_.sees("WINDOW") || tokens_.sees("QUALIFY") ||
               tokens_.sees("FROM");
    }

    bool sees_foreign_clause() const {
        return tokens_.sees("FROM") || tokens_.sees("WHERE") || tokens_.sees("HAVING") || tokens_.sees("JOIN") ||
               tokens_.sees("LIMIT") || tokens_.sees("UNION") || tokens_.sees("BY", 1);
    }

    [[noreturn]] void refuse_clause() const {
        query_.fail(ErrorCode::syntax, tokens_.peek().span,
                    "expected only a select list, WINDOW and QUALIFY, but found ", in_quotes(tokens_.spelling()),
                    tokens_.sees("BY", 1) ? " BY" : "",
                    tokens_.sees("FROM") ? ": leave it out, since the table is passed beside the text" : "");
    }

    MULLION_COLD SelectItem item() {
        SelectItem result;
        if (tokens_.take("*")) {
            if (!tokens_.take("EXCEPT") && !tokens_.take("EXCLUDE")) return result;
            const bool bracketed = tokens_.take("(");
            do {
                result.except.push_back(name("a column"));
            } while (bracketed && tokens_.take(","));
            if (bracketed) tokens_.expect(")");
            return result;
        }
        result.expression = expression();
        if (tokens_.take("AS")) {  // After AS, even a reserved word is a name.
            if (!tokens_.sees(TokenKind::word) && !sees_name()) tokens_.fail_expecting("a name for the column");
            const Token token = tokens_.next();
            result.alias = Name{tokens_.content(token), token.span};
        } else if (sees_name() && !sees_foreign_clause()) {
            result.alias = name("a name for the column");
        }
        return result;
    }

    void named_windows(Query& query) {
        do {
            Name window_name = name("a name for the window");
            tokens_.expect("AS");
            query.windows.push_back({std::move(window_name), window()});
        } while (tokens_.take(","));
    }

    /// What follows the opening bracket of a call.
    MULLION_COLD ExpressionId call(Name function) {
        const Span first = function.span;
        if (same_word(function.text, "CAST") || same_word(function.text, "TRY_CAST")) {
            query_.fail(ErrorCode::unsupported, first, "CAST is not supported; note that / always gives a double");
        }
        Call result;
        result.function = std::move(function);
        result.distinct = tokens_.take("DISTINCT");
        if (!result.distinct && (tokens_.sees(TokenKind::word, 1) || tokens_.sees(TokenKind::quoted_name, 1))) {
            tokens_.take("ALL");
        }
        result.star = tokens_.take("*");
        if (!result.star && !tokens_.sees(")")) {
            do {
                result.arguments.push_back(expression());
            } while (tokens_.take(","));
        }
        null_treatment(result);
        if (tokens_.sees("ORDER")) {
            query_.fail(ErrorCode::unsupported, tokens_.peek().span, "ORDER BY among a function's arguments is not ",
                        "supported: expected it inside OVER (...)");
        }
        if (!tokens_.take(")")) tokens_.fail_expecting("a comma or \")\"");
        while (null_treatment(result) || filter(result) || within_group(result) || tokens_.take("FROM", "FIRST")) {
        }
        if (tokens_.take("OVER")) result.over = window();
        return add({std::move(result), tokens_.since(first)});
    }

    bool null_treatment(Call& call) {
        if (call.ignore_nulls || (!tokens_.sees("IGNORE") && !tokens_.sees("RESPECT"))) return false;
        call.ignore_nulls = tokens_.sees("IGNORE");
        tokens_.next();
        tokens_.expect("NULLS");
        return true;
    }

    bool filter(Call& call) {
        if (call.filter || !tokens_.take("FILTER")) return false;
        tokens_.expect("(");
        tokens_.take("WHERE");
        call.filter = rest_of_brackets();
        return true;
    }

    bool within_group(Call& call) {
        if (call.within_group || !tokens_.take("WITHIN")) return false;
        for (const std::string_view word : {"GROUP", "(", "ORDER", "BY"}) tokens_.expect(word);
        call.within_group = sort_key();
        tokens_.expect(")");
        return true;
    }

    bool sees_frame() const { return tokens_.sees("ROWS") || tokens_.sees("RANGE") || tokens_.sees("GROUPS"); }

    MULLION_COLD WindowClause window() {
        WindowClause result;
        if (!tokens_.take("(")) {
            result.base = name("a window's name or \"(\"");
            return result;
        }
        const auto take_by = [&](std::string_view word) {
            if (!tokens_.take(word)) return false;
            tokens_.expect("BY");
            return true;
        };
        if (sees_name() && !sees_frame() && !tokens_.sees("PARTITION") && !tokens_.sees("ORDER")) {
            result.base = name("a window's name");
        }
        std::string_view expected = "PARTITION BY, ORDER BY, ROWS, RANGE, GROUPS or \")\"";
        if (take_by("PARTITION") || take_by("DISTRIBUTE")) {
            const bool bracketed = tokens_.take_bracket_of_list();
            do {
                result.partition_by.push_back(expression());
            } while (tokens_.take(","));
            if (bracketed) tokens_.expect(")");
            expected = "a comma, ORDER BY, ROWS, RANGE, GROUPS or \")\"";
        }
        if (take_by("ORDER") || take_by("SORT")) {
            do {
                result.order_by.push_back(sort_key());
            } while (tokens_.take(","));
            expected = "a comma, ROWS, RANGE, GROUPS or \")\"";
        }
        if (sees_frame()) {
            result.frame = frame();
            expected = "\")\"";
        }
        if (!tokens_.take(")")) tokens_.fail_expecting(expected);
        return result;
    }

    MULLION_COLD SortKey sort_key() {
        SortKey result{.key = expression()};
        result.descending = !tokens_.take("ASC") && tokens_.take("DESC");
        result.nulls_first = !result.descending;
        if (tokens_.take("NULLS")) {
            result.nulls_first = tokens_.take("FIRST");
            if (!result.nulls_first && !tokens_.take("LAST")) tokens_.fail_expecting("FIRST or LAST");
        }
        return result;
    }

    MULLION_COLD FrameClause frame() {
        using enum BoundKind;
        FrameClause result;
        if (tokens_.sees("ROWS")) result.unit = Unit::rows;
        if (tokens_.sees("GROUPS")) result.unit = Unit::groups;
        const Span first = tokens_.next().span;
        const bool has_end = tokens_.take("BETWEEN");
        result.start = bound(unbounded_following, "PRECEDING, since a frame cannot start at UNBOUNDED FOLLOWING");
        if (has_end) {
            tokens_.expect("AND");
            result.end = bound(unbounded_preceding, "FOLLOWING, since a frame cannot end at UNBOUNDED PRECEDING");
        }
        if (tokens_.take("EXCLUDE")) result.exclusion = exclusion();
        result.span = tokens_.since(first);
        return result;
    }

    MULLION_COLD BoundClause bound(BoundKind refused, std::string_view instead) {
        using enum BoundKind;
        if (tokens_.take("CURRENT", "ROW")) return {};
        BoundClause result;
        if (!tokens_.take("UNBOUNDED")) result.offset = expression(relation);
        if (tokens_.sees("PRECEDING")) {
            result.kind = result.offset ? preceding : unbounded_preceding;
        } else if (tokens_.sees("FOLLOWING")) {
            result.kind = result.offset ? following : unbounded_following;
        } else {
            tokens_.fail_expecting("PRECEDING or FOLLOWING");
        }
        if (result.kind == refused) tokens_.fail_expecting(instead);
        tokens_.next();
        return result;
    }

    MULLION_COLD Exclude exclusion() {
        using enum Exclude;
        if (tokens_.take("CURRENT", "ROW")) return current_row;
        if (tokens_.take("GROUP")) return group;
        if (tokens_.take("TIES")) return ties;
        if (tokens_.take("NO", "OTHERS")) return no_others;
        tokens_.fail_expecting("CURRENT ROW, GROUP, TIES or NO OTHERS");
    }
};

inline Query parse(QueryText query) { return Parser{query}.parse(); }

}  // namespace mullion::detail::sql
