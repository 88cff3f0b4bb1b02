// Parses literals: numbers, strings, truth values, dates, times and intervals.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/sql/parse/interval_text.hpp>
#include <mullion/sql/parse/lexer.hpp>
#include <mullion/sql/parse/numeral.hpp>
#include <mullion/sql/parse/syntax.hpp>
#include <mullion/sql/parse/text.hpp>
#include <mullion/sql/parse/time_text.hpp>
#include <mullion/sql/parse/type_parser.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace mullion::detail::sql {

/// `content` as a literal of a kind from `date` on, if it is one.
MULLION_COLD inline std::optional<TimeLiteral> time_in(std::string_view content, TypeName::Kind kind) {
    using enum TypeName::Kind;
    if (kind == interval) {
        const std::optional<Period> length = IntervalReader{content}.interval();
        return length ? std::optional{TimeLiteral{kind, *length}} : std::nullopt;
    }
    if (kind == date) {
        const Checked day = read_date(content);
        return day ? std::optional{TimeLiteral{kind, {.seconds = *day * seconds_per_day}}} : std::nullopt;
    }
    const std::optional<WrittenTime> written = kind == time ? read_time_of_day(content) : read_timestamp(content);
    if (!written) return std::nullopt;
    return TimeLiteral{
        kind, {0, written->seconds, written->nanoseconds}, kind == timestamp_ntz ? std::nullopt : written->offset};
}

/// The same for text that stands at `where` and must be such a literal.
MULLION_COLD inline TimeLiteral read_time(QueryText query, Span where, std::string_view content, TypeName::Kind kind) {
    using enum TypeName::Kind;
    if (const std::optional<TimeLiteral> found = time_in(content, kind)) return *found;
    const std::string_view example = kind == interval ? "an interval such as '7 days' or '1 day 02:30:00'"
                                     : kind == time   ? "a time such as '12:30:00'"
                                     : kind == date
                                         ? "a date such as '2024-03-31'"
                                         : "a timestamp such as '2024-03-31 12:30:00' or '2024-03-31 12:30:00+02:00'";
    query.fail(ErrorCode::syntax, where, "expected ", example, ", but found ", in_quotes(content));
}

class LiteralParser {
public:
    LiteralParser(QueryText query, Tokens& tokens) : query_{query}, tokens_{&tokens} {}

    /// Takes a literal, if one is next. DATE and the like are column names unless a value follows them.
    MULLION_COLD std::optional<Literal> literal() {
        if (tokens_->take("NULL")) return Literal{};
        if (tokens_->take("TRUE")) return Literal{true};
        if (tokens_->take("FALSE")) return Literal{false};
        if (sees_number()) return Literal{number()};
        if (sees_string()) return Literal{string()};
        const bool has_value = tokens_->sees(TokenKind::string, 1);
        if (tokens_->sees("INTERVAL") && (has_value || sees_amount_and_unit(1))) {
            tokens_->next();
            return Literal{TimeLiteral{TypeName::Kind::interval, interval()}};
        }
        if (!has_value && !(tokens_->sees("TIMESTAMP") && tokens_->sees("TIME", 2) && tokens_->sees("ZONE", 3)))
            return std::nullopt;
        const std::optional<TypeName> named = TypeParser::find(tokens_->spelling());
        if (!named || named->kind < TypeName::Kind::date) return std::nullopt;
        const TypeName::Kind kind = TypeParser{query_, *tokens_}.type().kind;
        const Span where = tokens_->peek().span;
        if (!sees_string()) tokens_->fail_expecting("a timestamp in quotes");
        return Literal{read_time(query_, where, string(), kind)};
    }

    /// Takes the name of a unit, and gives an interval of one such.
    TimeLiteral one_unit() {
        TimeLiteral result;
        add_to(result.value, Numeral{.digits = "1"}, unit());
        return result;
    }

private:
    std::size_t signs(std::size_t ahead) const {
        return tokens_->sees("-", ahead) || tokens_->sees("+", ahead) ? 1 : 0;
    }
    bool take_minus() { return !tokens_->take("+") && tokens_->take("-"); }
    bool sees_number(std::size_t ahead = 0) const { return tokens_->sees(TokenKind::number, ahead + signs(ahead)); }
    bool sees_unit(std::size_t ahead) const { return find_unit(tokens_->spelling(ahead)) != nullptr; }

    /// Spark's raw string, `r'...'`, is as any other, since no backslash is special.
    bool sees_string() const {
        const bool raw = tokens_->sees("R") && tokens_->peek().span.end == tokens_->peek(1).span.begin;
        return tokens_->sees(TokenKind::string, raw ? 1 : 0);
    }

    /// A signed amount counts only with its unit: `interval - 1` is a sum on a column named interval.
    bool sees_amount_and_unit(std::size_t ahead) const {
        if (signs(ahead) == 0) return sees_number(ahead);
        return (sees_number(ahead) || tokens_->sees(TokenKind::string, ahead + 1)) && sees_unit(ahead + 2);
    }

    /// Whether an interval goes on. After a sign the unit must be spelled out, so that `interval 1 day - 1 d` names a
    /// column.
    MULLION_COLD bool sees_more_units() const {
        const std::size_t sign = signs(0);
        const IntervalUnit* next = find_unit(tokens_->spelling(sign + 1));
        if (next == nullptr || !(sees_number() || tokens_->sees(TokenKind::string, sign))) return false;
        return sign == 0 || same_word(tokens_->spelling(sign + 1).substr(0, next->name.size()), next->name);
    }

    MULLION_COLD Numeral number() {
        const bool negative = take_minus();
        auto result = read_number(tokens_->spelling());
        if (!result) tokens_->fail_expecting("a number");
        const Span span = tokens_->next().span;
        const bool single = result->form == Numeral::Form::single;
        if (std::isinf(single ? result->to_float() : result->to_double())) {
            query_.fail(ErrorCode::overflow, span, "the number ", printable(query_[span]), " overflows a ",
                        single ? "float" : "double");
        }
        result->negative = negative;
        return *result;
    }

    /// Strings that stand side by side are one.
    MULLION_COLD std::string string() {
        std::string text;
        while (sees_string()) {
            tokens_->take("R");
            text += tokens_->content(tokens_->next());
        }
        return text;
    }

    const IntervalUnit& unit() {
        const IntervalUnit* result = find_unit(tokens_->spelling());
        if (result == nullptr) tokens_->fail_expecting("a unit of time such as DAYS or HOURS");
        tokens_->next();
        return *result;
    }

    /// What follows INTERVAL.
    MULLION_COLD Period interval() {
        const Span first = tokens_->peek().span;
        if (tokens_->sees(TokenKind::string)) {
            // With its units inside the quotes, a word that follows is an alias: `interval '1 day' d`.
            const std::string content = tokens_->content(tokens_->peek());
            if (std::ranges::any_of(content, is_letter) || !sees_unit(1)) {
                return read_time(query_, tokens_->next().span, content, TypeName::Kind::interval).value;
            }
        }
        Period total;
        do {
            if (add_amount(total)) continue;
            query_.fail(ErrorCode::syntax, first,
                        "expected an interval of whole months and nanoseconds that fits 64 bits, ", "but found ",
                        printable(query_[tokens_->since(first)]));
        } while (sees_more_units());
        return total;
    }

    /// `-2 HOURS`, `'2' HOUR` or `-'1 02' DAY TO HOUR`.
    MULLION_COLD bool add_amount(Period& total) {
        if (!tokens_->sees(TokenKind::string, signs(0))) {
            const Numeral amount = number();
            return add_to(total, amount, unit());
        }
        const bool negative = take_minus();
        const std::string content = tokens_->content(tokens_->next());
        const IntervalUnit& first = unit();
        const IntervalUnit& last = tokens_->take("TO") ? unit() : first;
        const std::optional<Period> sum = IntervalReader{content, total}.interval(first, last, negative);
        total = sum.value_or(total);
        return sum.has_value();
    }

    QueryText query_;
    Tokens* tokens_;
};

}  // namespace mullion::detail::sql
