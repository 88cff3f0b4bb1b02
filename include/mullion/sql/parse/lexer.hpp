// Cuts a query into tokens, and walks over them for the parser.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/sql/parse/text.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace mullion::detail::sql {

enum class TokenKind : std::uint8_t { word, quoted_name, string, number, symbol, end };

struct Token {
    TokenKind kind = TokenKind::end;
    Span span;
};

class Lexer {
public:
    explicit Lexer(QueryText query) : query_{query}, text_{query.all()} {}

    /// Every token, the last being `TokenKind::end`.
    MULLION_COLD std::vector<Token> tokens() {
        if (text_.size() > max_sql_length) {
            fail(ErrorCode::limit_exceeded, "the query is ", text_.size(), " bytes long, and the limit is ",
                 max_sql_length);
        }
        std::vector<Token> result;
        for (skip_blanks(); at_ < text_.size(); skip_blanks()) {
            const std::size_t begin = at_;
            const TokenKind kind = scan();
            result.push_back({kind, {begin, at_}});
        }
        result.push_back({TokenKind::end, {at_, at_}});
        return result;
    }

private:
    char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
    bool sees(std::string_view prefix) const { return text_.substr(at_).starts_with(prefix); }

    bool take(std::string_view prefix) {
        if (!sees(prefix)) return false;
        at_ += prefix.size();
        return true;
    }

    // Text that was pasted or saved by an editor brings no-break spaces and a byte-order mark.
    static constexpr std::string_view no_break_space = "\xC2\xA0";
    static constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

    MULLION_COLD void skip_blanks() {
        while (true) {
            if (is_space(peek())) {
                ++at_;
            } else if (sees("--")) {
                at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
            } else if (sees("/*")) {
                skip_comment();
            } else if (!take(no_break_space) && !take(byte_order_mark)) {
                return;
            }
        }
    }

    MULLION_COLD void skip_comment() {
        const std::size_t begin = at_;
        take("/*");
        for (std::size_t open = 1; open > 0;) {
            if (at_ == text_.size()) query_.fail(ErrorCode::syntax, {begin, at_}, "expected */ to close this comment");
            if (take("/*")) {
                ++open;
            } else if (take("*/")) {
                --open;
            } else {
                ++at_;
            }
        }
    }

    bool sees_word_character() const {
        const char c = peek();
        return is_letter(c) || is_digit(c) || c == '_' ||
               (static_cast<unsigned char>(c) > 0x7F && !sees(no_break_space));
    }

    MULLION_COLD TokenKind scan() {
        const char c = peek();
        if (c == '\'' || c == '"' || c == '`') {
            scan_quoted(c);
            return c == '\'' ? TokenKind::string : TokenKind::quoted_name;
        }
        if (is_digit(c) || (c == '.' && is_digit(peek(1)))) {
            scan_number();
            return TokenKind::number;
        }
        if (sees_word_character()) {
            while (sees_word_character() || peek() == '$') ++at_;
            return TokenKind::word;
        }
        for (const std::string_view symbol : {"<=>", "<=", ">=", "<>", "!=", "==", "::", "||"}) {
            if (take(symbol)) return TokenKind::symbol;
        }
        ++at_;
        return TokenKind::symbol;
    }

    MULLION_COLD void scan_quoted(char quote) {
        const std::size_t begin = at_;
        while (peek() == quote) {  // A doubled quote stands for itself.
            const std::size_t close = text_.find(quote, at_ + 1);
            if (close == std::string_view::npos) {
                query_.fail(ErrorCode::syntax, {begin, at_}, "expected a closing ", text_.substr(begin, 1), " for ",
                            printable(text_.substr(begin), 20));
            }
            at_ = close + 1;
        }
    }

    /// Takes the letters that follow as well, so that `1x` is a bad number and not 1 named x.
    void scan_number() {
        while (sees_word_character() || peek() == '.') {
            const bool signed_exponent =
                lower(peek()) == 'e' && (peek(1) == '+' || peek(1) == '-') && is_digit(peek(2));
            at_ += signed_exponent ? 2U : 1U;
        }
    }

    QueryText query_;
    std::string_view text_;
    std::size_t at_ = 0;
};

/// A cursor over the tokens. Keywords and symbols are both asked for by their spelling, in any letter case. That
/// is a plain pointer, since without optimisation each `string_view` would enlarge the frames of a deep recursion.
class Tokens {
public:
    explicit Tokens(QueryText query) : query_{query}, tokens_{Lexer{query}.tokens()} {}

    const Token& peek(std::size_t ahead = 0) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }
    std::string_view spelling(std::size_t ahead = 0) const { return query_[peek(ahead).span]; }
    bool sees(TokenKind kind, std::size_t ahead = 0) const { return peek(ahead).kind == kind; }
    bool sees(const char* word, std::size_t ahead = 0) const { return same_word(spelling(ahead), word); }

    Token next() {
        const Token token = peek();
        if (token.kind != TokenKind::end) ++at_;
        return token;
    }

    bool take(const char* word) {
        if (!sees(word)) return false;
        ++at_;
        return true;
    }

    bool take(const char* first, const char* second) { return sees(second, 1) && take(first) && take(second); }

    /// Takes the bracket that opens `(a, b)`, but not that of `(a + b)`.
    bool take_bracket_of_list() {
        std::size_t open = sees("(") ? 1 : 0;
        for (std::size_t ahead = 1; open > 0 && !sees(TokenKind::end, ahead); ++ahead) {
            if (open == 1 && sees(",", ahead)) return take("(");
            if (sees("(", ahead)) ++open;
            if (sees(")", ahead)) --open;
        }
        return false;
    }

    MULLION_COLD void expect(const char* word) {
        if (!take(word)) fail_expecting(is_letter(*word) ? std::string{word} : in_quotes(word));
    }

    /// From the start of `first` to the end of the last token taken.
    Span since(Span first) const { return {first.begin, tokens_[at_ - 1].span.end}; }

    /// What a word, a quoted name or a string stands for.
    std::string content(const Token& token) const {
        const std::string_view text = query_[token.span];
        if (token.kind != TokenKind::string && token.kind != TokenKind::quoted_name) return std::string{text};
        std::string result;
        for (std::size_t i = 1; i + 1 < text.size(); i += text[i] == text.front() ? 2U : 1U) result += text[i];
        return result;
    }

    [[noreturn]] MULLION_COLD void fail_expecting(std::string_view what) const {
        const std::string found = sees(TokenKind::end) ? "the end of the query" : in_quotes(spelling());
        query_.fail(ErrorCode::syntax, peek().span, "expected ", what, ", but found ", found);
    }

private:
    QueryText query_;
    std::vector<Token> tokens_;
    std::size_t at_ = 0;
};

}  // namespace mullion::detail::sql
