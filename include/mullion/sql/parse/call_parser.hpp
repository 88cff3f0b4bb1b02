// Parses calls, with their modifiers, windows and frames.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/sql/dialect.hpp>
#include <mullion/sql/parse/expression_parser.hpp>
#include <mullion/sql/parse/lexer.hpp>
#include <mullion/sql/parse/syntax.hpp>
#include <mullion/sql/parse/text.hpp>

#include <memory>
#include <string_view>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

class CallParser : protected ExpressionParser {
protected:
    explicit CallParser(QueryText query, NullOrder nulls = NullOrder::lowest)
        : ExpressionParser{query}, nulls_{nulls} {}
    ~CallParser() = default;

    MULLION_COLD void window(WindowClause& result) {
        const bool bracketed = tokens_.take("(");
        base_of(result, bracketed);
        if (!bracketed) return;
        if (take_by("PARTITION", "DISTRIBUTE")) partition_keys(result.partition_by);
        if (take_by("ORDER", "SORT")) sort_keys(result.order_by);
        if (sees_frame()) frame(result.frame.emplace());
        close(result);
    }

    MULLION_COLD void sort_keys(std::vector<SortKey>& keys) {
        do {
            keys.push_back(sort_key(expression()));
        } while (tokens_.take(","));
    }

private:
    MULLION_COLD void base_of(WindowClause& window, bool bracketed) {
        if (!bracketed) {
            window.base = name("a window's name or \"(\"");
        } else if (sees_name() && !sees_frame() && !tokens_.sees("PARTITION") && !tokens_.sees("ORDER")) {
            window.base = name("a window's name");
        }
    }

    MULLION_COLD bool take_by(const char* word, const char* synonym) {
        if (!tokens_.take(word) && !tokens_.take(synonym)) return false;
        tokens_.expect("BY");
        return true;
    }

    MULLION_COLD void partition_keys(std::vector<ExpressionId>& keys) {
        const bool bracketed = tokens_.take_bracket_of_list();
        expressions(keys);
        if (bracketed) tokens_.expect(")");
    }

    void expressions(std::vector<ExpressionId>& list) {
        do {
            list.push_back(expression());
        } while (tokens_.take(","));
    }

    MULLION_COLD void close(const WindowClause& window) {
        if (tokens_.take(")")) return;
        if (window.frame) tokens_.fail_expecting("\")\"");
        if (!window.order_by.empty()) tokens_.fail_expecting("a comma, ROWS, RANGE, GROUPS or \")\"");
        if (!window.partition_by.empty()) tokens_.fail_expecting("a comma, ORDER BY, ROWS, RANGE, GROUPS or \")\"");
        tokens_.fail_expecting("PARTITION BY, ORDER BY, ROWS, RANGE, GROUPS or \")\"");
    }

    MULLION_COLD SortKey sort_key(ExpressionId key) {
        SortKey result{.key = key};
        result.descending = !tokens_.take("ASC") && tokens_.take("DESC");
        result.nulls_first = nulls_ != NullOrder::last && result.descending == (nulls_ == NullOrder::highest);
        if (tokens_.take("NULLS")) {
            result.nulls_first = tokens_.take("FIRST");
            if (!result.nulls_first && !tokens_.take("LAST")) tokens_.fail_expecting("FIRST or LAST");
        }
        return result;
    }

    MULLION_COLD ExpressionId call() final {
        const std::unique_ptr<Call> result = open_call();
        const Call* const outer = std::exchange(innermost_, result.get());
        if (sees_argument(*result)) expressions(result->arguments);
        if (takes_order(*result)) sort_keys(result->order_by);
        close(*result);
        innermost_ = outer;
        while (own_null_treatment(*result) || filter(*result) || within_group(*result)) {
        }
        if (tokens_.take("OVER")) window(result->over.emplace());
        return add_call(*result);
    }

    /// What stands before the first argument.
    MULLION_COLD std::unique_ptr<Call> open_call() {
        auto result = std::make_unique<Call>();
        result->function = name("a function");
        tokens_.expect("(");
        result->distinct = tokens_.take("DISTINCT");
        if (!result->distinct && (tokens_.sees(TokenKind::word, 1) || tokens_.sees(TokenKind::quoted_name, 1))) {
            tokens_.take("ALL");
        }
        result->star = tokens_.take("*");
        return result;
    }

    [[nodiscard]] MULLION_COLD bool sees_argument(const Call& call) const {
        return !call.star && !tokens_.sees(")") && !(tokens_.sees("ORDER") && tokens_.sees("BY", 1));
    }

    MULLION_COLD bool takes_order(Call& call) {
        null_treatment(call);
        return tokens_.take("ORDER", "BY");
    }

    MULLION_COLD void close(Call& call) {
        null_treatment(call);
        if (!tokens_.take(")")) tokens_.fail_expecting("a comma or \")\"");
    }

    MULLION_COLD ExpressionId add_call(Call& call) {
        const Span span = tokens_.since(call.function.span);
        return add({std::move(call), span});
    }

    /// Takes what follows the call's brackets, unless it ends the arguments of an outer call and is that one's, as in
    /// `last_value(max(x) IGNORE NULLS)`. There only a value function can claim it.
    MULLION_COLD bool own_null_treatment(Call& call) {
        if (tokens_.take("FROM", "FIRST")) return true;
        const bool ends_arguments = tokens_.sees(")", 2) || (tokens_.sees("ORDER", 2) && tokens_.sees("BY", 3));
        if (innermost_ == nullptr || !sees_any("IGNORE RESPECT") || !ends_arguments) return null_treatment(call);
        constexpr std::string_view values = "first first_value last last_value nth_value any_value arbitrary";
        if (!is_among(call.function.text, values)) return false;
        const std::string& outer = innermost_->function.text;
        if (!call.ignore_nulls && (is_among(outer, values) || is_among(outer, "lag lead"))) {
            query_.fail(ErrorCode::syntax, tokens_.peek().span, "this could belong to ", call.function.text, " or to ",
                        outer, ": put it inside the inner call's brackets, or after the outer call's");
        }
        return null_treatment(call);
    }

    bool null_treatment(Call& call) {
        if (call.ignore_nulls || (!tokens_.sees("IGNORE") && !tokens_.sees("RESPECT"))) return false;
        call.ignore_nulls = tokens_.sees("IGNORE");
        tokens_.next();
        tokens_.expect("NULLS");
        return true;
    }

    MULLION_COLD bool filter(Call& call) {
        if (call.filter || !tokens_.take("FILTER")) return false;
        tokens_.expect("(");
        tokens_.take("WHERE");
        call.filter = rest_of_brackets();
        return true;
    }

    MULLION_COLD bool within_group(Call& call) {
        if (!call.order_by.empty() || !tokens_.take("WITHIN")) return false;
        for (const char* word : {"GROUP", "(", "ORDER", "BY"}) tokens_.expect(word);
        call.within_group = true;
        sort_keys(call.order_by);
        tokens_.expect(")");
        return true;
    }

    bool sees_frame() const { return tokens_.sees("ROWS") || tokens_.sees("RANGE") || tokens_.sees("GROUPS"); }

    MULLION_COLD void frame(FrameClause& result) {
        if (tokens_.sees("ROWS")) result.unit = Unit::rows;
        if (tokens_.sees("GROUPS")) result.unit = Unit::groups;
        result.span = tokens_.next().span;
        const bool has_end = tokens_.take("BETWEEN");
        bound(result.start, false);
        if (has_end) {
            tokens_.expect("AND");
            bound(result.end, true);
        }
        if (tokens_.take("EXCLUDE")) result.exclusion = exclusion();
        result.span = tokens_.since(result.span);
    }

    void bound(BoundClause& result, bool is_end) {
        if (tokens_.take("CURRENT", "ROW")) return;
        if (!tokens_.take("UNBOUNDED")) result.offset = expression(relation);
        result.kind = direction(result.offset.has_value(), is_end);
    }

    MULLION_COLD BoundKind direction(bool has_offset, bool is_end) {
        using enum BoundKind;
        const bool precedes = tokens_.sees("PRECEDING");
        if (!precedes && !tokens_.sees("FOLLOWING")) tokens_.fail_expecting("PRECEDING or FOLLOWING");
        if (!has_offset && precedes == is_end) {
            tokens_.fail_expecting(is_end ? "FOLLOWING, since a frame cannot end at UNBOUNDED PRECEDING"
                                          : "PRECEDING, since a frame cannot start at UNBOUNDED FOLLOWING");
        }
        tokens_.next();
        if (has_offset) return precedes ? preceding : following;
        return precedes ? unbounded_preceding : unbounded_following;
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
    const Call* innermost_ = nullptr;  // Whose arguments are being parsed.
};

}  // namespace mullion::detail::sql
