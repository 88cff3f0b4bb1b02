// Parses the clauses of one select but for FROM, and refuses by name what a statement cannot have.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/sql/parse/call_parser.hpp>
#include <mullion/sql/parse/lexer.hpp>
#include <mullion/sql/parse/statement.hpp>
#include <mullion/sql/parse/text.hpp>

#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>

namespace mullion::detail::sql {

/// The words that open a clause are not reserved: each is known by what follows it, so `a offset` still names a column.
class ClauseParser : protected CallParser {
protected:
    using CallParser::CallParser;
    ~ClauseParser() = default;

    MULLION_COLD void select_list(Select& select) {
        tokens_.take("SELECT");
        if (tokens_.sees("DISTINCT") && tokens_.sees("ON", 1) && tokens_.sees("(", 2)) {
            refuse("DISTINCT ON is", "write QUALIFY row_number() OVER (PARTITION BY ... ORDER BY ...) = 1");
        }
        select.distinct = tokens_.take("DISTINCT");
        do {
            select.items.push_back(item());
        } while (tokens_.take(",") && !sees_end_of_list());
    }

    /// All that follows FROM.
    MULLION_COLD void later_clauses(Select& select) {
        if (tokens_.take("WHERE")) select.where = expression();
        if (tokens_.take("GROUP", "BY")) group_by(select);
        if (tokens_.take("HAVING")) select.having = expression();
        while (true) {  // DuckDB writes WINDOW first, and BigQuery and Databricks QUALIFY.
            if (tokens_.take("WINDOW")) {
                named_windows(select);
            } else if (!select.qualify && tokens_.take("QUALIFY")) {
                select.qualify = expression();
            } else {
                break;
            }
        }
        if (tokens_.take("ORDER", "BY")) sort_keys(select.order_by);
        offset(select);
        if (tokens_.take("LIMIT") && !tokens_.take("ALL")) select.limit = expression();
        if (!select.offset) offset(select);
        refuse_other_clauses();
    }

    /// `[AS] name`, if that comes next. After AS, even a reserved word is a name.
    MULLION_COLD std::optional<Name> alias(std::string_view what) {
        if (!tokens_.take("AS")) return sees_name() && !sees_clause() ? std::optional{name(what)} : std::nullopt;
        if (!tokens_.sees(TokenKind::word) && !sees_name()) tokens_.fail_expecting(what);
        const Token token = tokens_.next();
        return Name{tokens_.content(token), token.span};
    }

    [[nodiscard]] bool sees_word(std::size_t ahead) const {
        return tokens_.sees(TokenKind::word, ahead) || tokens_.sees(TokenKind::quoted_name, ahead);
    }

    [[nodiscard]] bool sees_end_of_list(std::size_t ahead = 0) const {
        return tokens_.sees(TokenKind::end, ahead) || tokens_.sees("BY", ahead + 1) ||
               sees_any("; ) FROM WHERE WINDOW QUALIFY", ahead);
    }

    /// Refuses what comes next. `subject` ends in its verb.
    [[noreturn]] void refuse(std::string_view subject, std::string_view way_out) const {
        query_.fail(ErrorCode::unsupported, tokens_.peek().span, subject, " left out: ", way_out);
    }

private:
    [[nodiscard]] bool sees_set_operation() const {
        return tokens_.sees("UNION") || (sees_any("EXCEPT INTERSECT MINUS") && sees_any("SELECT ALL DISTINCT (", 1));
    }

    [[nodiscard]] bool sees_fetch() const { return tokens_.sees("FETCH") && sees_any("FIRST NEXT", 1); }

    /// Whether the next word opens a clause, where it could also be an alias.
    [[nodiscard]] bool sees_clause() const {
        if (!tokens_.sees("OFFSET")) return sees_any("HAVING JOIN LIMIT") || sees_set_operation() || sees_fetch();
        return !sees_end_of_list(1) && !sees_any(", HAVING LIMIT OFFSET", 1);
    }

    MULLION_COLD SelectItem item() {
        std::size_t ahead = 0;
        while (sees_word(ahead) && tokens_.sees(".", ahead + 1)) ahead += 2;
        if (!tokens_.sees("*", ahead)) return {.expression = expression(), .alias = alias("a name for the column")};

        SelectItem result;
        const Span first = tokens_.peek().span;
        while (!tokens_.take("*")) {
            result.star.qualifier = tokens_.content(tokens_.next());
            tokens_.expect(".");
        }
        result.star.span = tokens_.since(first);
        if (!tokens_.take("EXCEPT") && !tokens_.take("EXCLUDE")) return result;
        const bool bracketed = tokens_.take("(");
        do {
            result.except.push_back(name("a column"));
        } while (bracketed && tokens_.take(","));
        if (bracketed) tokens_.expect(")");
        return result;
    }

    MULLION_COLD void group_by(Select& select) {
        const auto refuse_sets = [&] {
            const bool in_brackets = sees_any("ROLLUP CUBE") && tokens_.sees("(", 1);
            const bool as_suffix = tokens_.sees("WITH") && sees_any("ROLLUP CUBE", 1);
            if (in_brackets || as_suffix || (tokens_.sees("GROUPING") && tokens_.sees("SETS", 1))) {
                refuse("grouping sets, ROLLUP and CUBE are",
                       "select once for each grouping, or put a subtotal beside its groups by sum(sum(x)) OVER (...)");
            }
        };
        select.group_by_all = tokens_.take("ALL");
        if (select.group_by_all) return;
        const bool bracketed = tokens_.take_bracket_of_list();
        do {
            refuse_sets();
            select.group_by.push_back(expression());
        } while (tokens_.take(",") && !sees_end_of_list());
        if (bracketed) tokens_.expect(")");
        refuse_sets();
    }

    void named_windows(Select& select) {
        do {
            Name window_name = name("a name for the window");
            tokens_.expect("AS");
            select.windows.push_back({std::move(window_name), {}});
            window(select.windows.back().window);
        } while (tokens_.take(","));
    }

    void offset(Select& select) {
        if (!tokens_.take("OFFSET")) return;
        select.offset = expression();
        if (sees_any("ROW ROWS")) tokens_.next();
    }

    MULLION_COLD void refuse_other_clauses() const {
        if (sees_set_operation()) {
            refuse("set operations (UNION, INTERSECT, EXCEPT) are",
                   "put the rows into one table before the call, or select once for each side");
        }
        if (sees_fetch()) refuse("FETCH is", "write LIMIT n");
        if (sees_any("SORT CLUSTER DISTRIBUTE") && tokens_.sees("BY", 1)) {
            refuse("SORT BY, CLUSTER BY and DISTRIBUTE BY are", "write ORDER BY");
        }
    }
};

}  // namespace mullion::detail::sql
