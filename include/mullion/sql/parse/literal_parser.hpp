// Parses literals: numbers, strings, truth values, dates, times and intervals.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/sql/parse/lexer.hpp>
#include <mullion/sql/parse/numeral.hpp>
#include <mullion/sql/parse/syntax.hpp>
#include <mullion/sql/parse/text.hpp>
#include <mullion/sql/parse/time_literals.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace mullion::detail::sql {

/// Reads `text`, which stands at `where`, as a literal of the given kind.
MULLION_COLD inline TimeLiteral read_time(QueryText query, Span where, std::string_view text, TimeLiteral::Kind kind) {
    using enum TimeLiteral::Kind;
    TimeReader reader{text};
    const auto checked = [&](std::optional<Period> value, std::string_view example) {
        if (!value) query.fail(ErrorCode::syntax, where, "expected ", example, ", but found ", in_quotes(text));
        return *value;
    };
    if (kind == interval) return {kind, checked(reader.interval(), "an interval such as '7 days' or '1 day 02:30:00'")};
    if (kind == time_of_day) return {kind, checked(reader.time_of_day(), "a time such as '12:30:00'")};
    const auto value = reader.timestamp();
    if (kind == date) {
        const bool midnight = value && value->seconds % seconds_in_day == 0 && value->nanoseconds == 0;
        return {kind, checked(midnight ? value : std::nullopt, "a date such as '2024-03-31'")};
    }
    return {reader.has_offset() ? timestamp_utc : kind, checked(value, "a timestamp such as '2024-03-31 12:30:00'")};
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
        if (tokens_->sees(TokenKind::string)) return string();
        if (tokens_->sees("INTERVAL") && (tokens_->sees(TokenKind::string, 1) || sees_amount_and_unit(1))) {
            tokens_->next();
            return Literal{interval()};
        }
        if (const auto kind = type_named(0); kind && tokens_->sees(TokenKind::string, 1)) {
            tokens_->next();
            return Literal{time(tokens_->next(), *kind)};
        }
        return std::nullopt;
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
    bool sees_number(std::size_t ahead = 0) const { return tokens_->sees(TokenKind::number, ahead + signs(ahead)); }
    bool sees_unit(std::size_t ahead) const { return find_unit(tokens_->spelling(ahead)) != nullptr; }

    /// A signed number counts only with its unit: `interval - 1` is a sum on a column named interval.
    bool sees_amount_and_unit(std::size_t ahead) const {
        return sees_number(ahead) && (signs(ahead) == 0 || sees_unit(ahead + 2));
    }

    MULLION_COLD std::optional<TimeLiteral::Kind> type_named(std::size_t ahead) const {
        using enum TimeLiteral::Kind;
        const std::string name = lower(tokens_->spelling(ahead));
        if (name == "date") return date;
        if (name == "timestamp" || name == "timestamp_ntz" || name == "datetime") return timestamp;
        if (name == "timestamptz" || name == "timestamp_ltz") return timestamp_utc;
        if (name == "time") return time_of_day;
        if (name == "interval") return interval;
        return std::nullopt;
    }

    MULLION_COLD Numeral number() {
        const bool negative = !tokens_->take("+") && tokens_->take("-");
        auto result = read_number(tokens_->spelling());
        if (!result) tokens_->fail_expecting("a number");
        const Span span = tokens_->next().span;
        if (std::isinf(result->to_double())) {
            query_.fail(ErrorCode::overflow, span, "the number ", printable(query_[span]), " overflows a double");
        }
        result->negative = negative;
        return *result;
    }

    /// A string, or PostgreSQL's way to give one a type: `'7 days'::interval`.
    Literal string() {
        const Token text = tokens_->next();
        const auto kind = type_named(1);
        if (!kind || !tokens_->take("::")) return tokens_->content(text);
        tokens_->next();
        return time(text, *kind);
    }

    TimeLiteral time(const Token& text, TimeLiteral::Kind kind) const {
        return read_time(query_, text.span, tokens_->content(text), kind);
    }

    const IntervalUnit& unit() {
        const IntervalUnit* result = find_unit(tokens_->spelling());
        if (result == nullptr) tokens_->fail_expecting("a unit of time such as DAYS or HOURS");
        tokens_->next();
        return *result;
    }

    /// What follows INTERVAL.
    MULLION_COLD TimeLiteral interval() {
        if (tokens_->sees(TokenKind::string)) {
            const Token text = tokens_->next();
            const std::string content = tokens_->content(text);
            // With its units inside the quotes, a word that follows is an alias: `interval '1 day' d`.
            const bool has_units = std::ranges::any_of(content, is_letter);
            if (has_units || !sees_unit(0)) return time(text, TimeLiteral::Kind::interval);
            const IntervalUnit& first = unit();
            const IntervalUnit& last = tokens_->take("TO") ? unit() : first;
            return checked(TimeReader{content}.interval(first, last), text.span);
        }
        const Span first = tokens_->peek().span;
        Period total;
        do {
            const Numeral amount = number();
            if (!add_to(total, amount, unit())) return checked(std::nullopt, first);
        } while (tokens_->sees(TokenKind::number) && sees_unit(1));
        return checked(total, first);
    }

    TimeLiteral checked(std::optional<Period> value, Span first) const {
        if (value) return {TimeLiteral::Kind::interval, *value};
        query_.fail(ErrorCode::syntax, first,
                    "expected an interval of whole months and nanoseconds that fits 64 bits, ", "but found ",
                    printable(query_[tokens_->since(first)]));
    }

    QueryText query_;
    Tokens* tokens_;
};

}  // namespace mullion::detail::sql
