// Parses a statement: WITH, FROM and subqueries, which it lays out as one chain of selects.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/sql/parse/clause_parser.hpp>
#include <mullion/sql/parse/lexer.hpp>
#include <mullion/sql/parse/names.hpp>
#include <mullion/sql/parse/statement.hpp>
#include <mullion/sql/parse/text.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

class Parser final : ClauseParser {
public:
    Parser(QueryText query, NullOrder nulls) : ClauseParser{query, nulls} {}

    MULLION_COLD Statement parse() && {
        statement();
        const bool ended = tokens_.take(";");
        if (!tokens_.sees(TokenKind::end)) {
            tokens_.fail_expecting(ended ? "the end of the query" : "a comma, a later clause or the end of the query");
        }
        return {std::move(expressions_), std::move(selects_)};
    }

private:
    struct WithName {
        Name name;
        std::vector<Name> columns;
        bool read = false;
    };

    /// The names of one WITH clause, and of those around it.
    struct WithClause {
        WithClause* outer = nullptr;
        Names places = {};
        std::vector<WithName> names = {};
    };

    MULLION_COLD void statement() {
        const auto clause = std::make_unique<WithClause>();
        clause->outer = std::exchange(with_, clause.get());
        if (sees_with()) with(*clause);
        const auto select = std::make_unique<Select>();
        if (opening(*select)) from(select->from.emplace());
        later_clauses(*select);
        selects_.push_back(std::move(*select));
        with_ = clause->outer;
        require_read(*clause);
    }

    /// What stands before the source, and whether there is one.
    MULLION_COLD bool opening(Select& select) {
        if (tokens_.sees("(") && sees_subquery()) {  // A statement in brackets gives all that it selects.
            select.items.emplace_back().star.span = tokens_.peek().span;
            return true;
        }
        select_list(select);
        return tokens_.take("FROM");
    }

    MULLION_COLD void require_read(const WithClause& clause) const {
        for (const WithName& defined : clause.names) {
            if (defined.read || !(tokens_.sees(TokenKind::end) || sees_any("; )"))) continue;
            query_.fail(ErrorCode::unknown_name, defined.name.span, "nothing reads the WITH name ",
                        in_quotes(defined.name.text), ": name it in a FROM, or delete it. Any other name in a FROM ",
                        "means the table that was passed");
        }
    }

    [[nodiscard]] bool sees_subquery() const {
        return tokens_.sees("SELECT", 1) || (tokens_.sees("WITH", 1) && sees_name(2) && tokens_.sees("AS", 3));
    }

    /// A column may be called `with`, as in `with x` or `with in (1, 2)`.
    [[nodiscard]] MULLION_COLD bool sees_with() const {
        if (!tokens_.sees("WITH") || !sees_name(1) || sees_any("ISNULL NOTNULL LIKE ILIKE DIV", 1)) return false;
        return sees_any("( AS", 2) || (tokens_.sees("RECURSIVE", 1) && sees_name(2));
    }

    MULLION_COLD void with(WithClause& clause) {
        tokens_.next();
        if (tokens_.sees("RECURSIVE") && !sees_any("( AS", 1)) {
            refuse("recursion (WITH RECURSIVE) is", "make the rows in your program; a recurrence is ml::scan");
        }
        do {
            with_name(clause);
            subquery();
            clause.places.add(clause.names.back().name.text, clause.names.size() - 1);
        } while (tokens_.take(","));
    }

    MULLION_COLD void with_name(WithClause& clause) {
        WithName defined{name("a name for the statement"), column_names()};
        if (clause.places.find(query_, defined.name)) {
            query_.fail(ErrorCode::syntax, defined.name.span, "the WITH name ", in_quotes(defined.name.text),
                        " is defined twice");
        }
        tokens_.expect("AS");
        if (!tokens_.take("NOT", "MATERIALIZED")) tokens_.take("MATERIALIZED");
        clause.names.push_back(std::move(defined));
    }

    void subquery() {
        const Nesting level = nest();
        tokens_.expect("(");
        statement();
        if (!tokens_.take(")")) tokens_.fail_expecting("a comma, a later clause or \")\"");
    }

    std::vector<Name> column_names() {
        std::vector<Name> names;
        if (!tokens_.take("(")) return names;
        do {
            names.push_back(name("a name for the column"));
        } while (tokens_.take(","));
        tokens_.expect(")");
        return names;
    }

    MULLION_COLD void from(From& result) {
        if (tokens_.sees("VALUES", tokens_.sees("(") ? 1 : 0) && tokens_.sees("(", tokens_.sees("(") ? 2 : 1)) {
            refuse("VALUES is", "put the rows into the table that is passed");
        }
        const bool is_named = !tokens_.sees("(");
        if (!is_named) subquery();
        name_source(result, is_named);
    }

    MULLION_COLD void name_source(From& result, bool is_named) {
        if (is_named) result = named_source();
        refuse_second_source();
        if (std::optional<Name> given = alias("a name for the source")) {
            result.name = std::move(given);
            const std::vector<Name> columns = column_names();
            result.columns.resize(std::max(result.columns.size(), columns.size()));
            std::copy(columns.begin(), columns.end(), result.columns.begin());
        }
        refuse_second_source();
    }

    MULLION_COLD From named_source() {
        Name last = name("a table's name or a statement in brackets");
        WithName* defined = tokens_.sees(".") ? nullptr : find_with_name(last);
        while (tokens_.take(".")) last = name("a table's name");
        if (tokens_.sees("(")) refuse("table functions are", "put the rows into the table that is passed");
        if (defined == nullptr) return {std::move(last)};
        defined->read = true;
        return {std::move(last), defined->columns};
    }

    [[nodiscard]] WithName* find_with_name(const Name& wanted) const {
        for (WithClause* clause = with_; clause != nullptr; clause = clause->outer) {
            if (const auto place = clause->places.find(query_, wanted)) return &clause->names[*place];
        }
        return nullptr;
    }

    MULLION_COLD void refuse_second_source() const {
        const bool kind = sees_any("INNER LEFT RIGHT FULL CROSS NATURAL SEMI ANTI ASOF");
        if (sees_any(", JOIN") || (kind && sees_any("JOIN OUTER INNER LEFT RIGHT FULL SEMI ANTI", 1))) {
            refuse("joins are", "join the tables before the call. To reach other rows of one table, use a window");
        }
        if (tokens_.sees("LATERAL") && tokens_.sees("VIEW", 1)) refuse("LATERAL VIEW is", "explode before the call");
        if (sees_any("PIVOT UNPIVOT") && tokens_.sees("(", 1)) {
            refuse("PIVOT and UNPIVOT are", "write GROUP BY, with a FILTER on the aggregate for each column");
        }
        if (tokens_.sees("TABLESAMPLE") && tokens_.sees("(", 1)) refuse("TABLESAMPLE is", "write WHERE or LIMIT");
    }

    std::vector<Select> selects_;
    WithClause* with_ = nullptr;
};

inline Statement parse(QueryText query, NullOrder nulls = NullOrder::lowest) { return Parser{query, nulls}.parse(); }

}  // namespace mullion::detail::sql
