// Parses a query: the select list, WINDOW and QUALIFY.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/sql/parse/call_parser.hpp>
#include <mullion/sql/parse/lexer.hpp>
#include <mullion/sql/parse/syntax.hpp>
#include <mullion/sql/parse/text.hpp>

#include <optional>
#include <string_view>
#include <utility>

namespace mullion::detail::sql {

class Parser : CallParser {
public:
    explicit Parser(QueryText query) : CallParser{query} {}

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
};

inline Query parse(QueryText query) { return Parser{query}.parse(); }

}  // namespace mullion::detail::sql
