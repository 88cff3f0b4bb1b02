// What every part of the parser shares: the tokens, the expressions made so far, and how deep they nest.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/sql/parse/lexer.hpp>
#include <mullion/sql/parse/syntax.hpp>
#include <mullion/sql/parse/text.hpp>

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

class TreeBuilder {
protected:
    /// One level of nesting, for as long as it lives.
    class Nesting {
    public:
        explicit Nesting(std::size_t& depth) : depth_{depth} { ++depth_; }
        Nesting(const Nesting&) = delete;
        Nesting& operator=(const Nesting&) = delete;
        ~Nesting() { --depth_; }

    private:
        std::size_t& depth_;
    };

    explicit TreeBuilder(QueryText query) : query_{query}, tokens_{query} {}

    /// The functions that hold a `Nesting` run up to `max_sql_depth` deep, on a stack that may have only 128 KB. So
    /// they keep large objects on the heap, and leave whatever does not nest to functions of its own.
    [[nodiscard]] MULLION_COLD Nesting nest() {
        if (depth_ > max_sql_depth) {
            query_.fail(ErrorCode::limit_exceeded, tokens_.peek().span, "the query nests deeper than the limit of ",
                        std::to_string(max_sql_depth));
        }
        return Nesting{depth_};
    }

    /// Few words are reserved, so that columns may be called date, rows, first, end or rank.
    MULLION_COLD bool sees_name(std::size_t ahead = 0) const {
        constexpr const char* reserved =
            "AND AS BETWEEN BY DISTINCT FALSE FROM IN IS NOT NULL OR OVER QUALIFY SELECT TRUE WHERE WINDOW";
        if (tokens_.sees(TokenKind::quoted_name, ahead)) return true;
        return tokens_.sees(TokenKind::word, ahead) && !tokens_.sees("BY", ahead + 1) && !sees_any(reserved, ahead);
    }

    /// `words` have spaces between them.
    bool sees_any(const char* words, std::size_t ahead = 0) const { return is_among(tokens_.spelling(ahead), words); }

    /// Whether an expression could start there. That tells the operator in `a div b` from the alias in `a div, b`.
    MULLION_COLD bool sees_operand(std::size_t ahead) const {
        if (sees_any("LIMIT OFFSET", ahead) && tokens_.sees(TokenKind::number, ahead + 1)) return false;
        return sees_name(ahead) || sees_any("( - + ! NULL TRUE FALSE", ahead) ||
               tokens_.sees(TokenKind::number, ahead) || tokens_.sees(TokenKind::string, ahead) ||
               (tokens_.sees("NOT", ahead) && !sees_any("IN BETWEEN LIKE ILIKE", ahead + 1));
    }

    MULLION_COLD Name name(std::string_view what) {
        if (!sees_name()) tokens_.fail_expecting(what);
        const Token token = tokens_.next();
        return {tokens_.content(token), token.span};
    }

    MULLION_COLD ExpressionId add(Expression expression) {
        expressions_.push_back(std::move(expression));
        return expressions_.size() - 1;
    }

    /// An operation that starts at `first` and ends with the last token taken.
    MULLION_COLD ExpressionId operation(Operator op, Span first, std::vector<ExpressionId>&& operands,
                                        const TypeName& type = {}) {
        return add({Operation{op, std::move(operands), type}, tokens_.since(first)});
    }

    MULLION_COLD ExpressionId unary(Operator op, Span first, ExpressionId value) {
        return operation(op, first, {value});
    }

    MULLION_COLD ExpressionId binary(Operator op, Span first, ExpressionId left, ExpressionId right) {
        return operation(op, first, {left, right});
    }

    QueryText query_;
    Tokens tokens_;
    std::vector<Expression> expressions_;

private:
    std::size_t depth_ = 0;
};

}  // namespace mullion::detail::sql
