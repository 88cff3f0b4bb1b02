// Parses calls, with their modifiers, windows and frames.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/sql/dialect.hpp>
#include <mullion/sql/parse/expression_parser.hpp>
#include <mullion/sql/parse/lexer.hpp>
#include <mullion/sql/parse/syntax.hpp>
#include <mullion/sql/parse/text.hpp>

#include <string_view>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

class CallParser : protected ExpressionParser {
protected:
    explicit CallParser(QueryText query, NullOrder nulls = NullOrder::lowest)
        : ExpressionParser{query}, nulls_{nulls} {}
    ~CallParser() = default;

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
            result.order_by = sort_keys();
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
        result.nulls_first = nulls_ != NullOrder::last && result.descending == (nulls_ == NullOrder::highest);
        if (tokens_.take("NULLS")) {
            result.nulls_first = tokens_.take("FIRST");
            if (!result.nulls_first && !tokens_.take("LAST")) tokens_.fail_expecting("FIRST or LAST");
        }
        return result;
    }

    MULLION_COLD std::vector<SortKey> sort_keys() {
        std::vector<SortKey> keys;
        do {
            keys.push_back(sort_key());
        } while (tokens_.take(","));
        return keys;
    }

private:
    /// What follows the opening bracket of a call.
    MULLION_COLD ExpressionId call(Name function) final {
        const Span first = function.span;
        Call result;
        result.function = std::move(function);
        result.distinct = tokens_.take("DISTINCT");
        if (!result.distinct && (tokens_.sees(TokenKind::word, 1) || tokens_.sees(TokenKind::quoted_name, 1))) {
            tokens_.take("ALL");
        }
        result.star = tokens_.take("*");
        if (!result.star && !tokens_.sees(")") && !(tokens_.sees("ORDER") && tokens_.sees("BY", 1))) {
            do {
                result.arguments.push_back(expression());
            } while (tokens_.take(","));
        }
        null_treatment(result);
        if (tokens_.take("ORDER", "BY")) result.order_by = sort_keys();
        null_treatment(result);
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
        if (!call.order_by.empty() || !tokens_.take("WITHIN")) return false;
        for (const std::string_view word : {"GROUP", "(", "ORDER", "BY"}) tokens_.expect(word);
        call.within_group = true;
        call.order_by = sort_keys();
        tokens_.expect(")");
        return true;
    }

    bool sees_frame() const { return tokens_.sees("ROWS") || tokens_.sees("RANGE") || tokens_.sees("GROUPS"); }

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

    NullOrder nulls_;
};

}  // namespace mullion::detail::sql
