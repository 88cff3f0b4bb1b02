// Parses the name of a type, in Spark's or PostgreSQL's spelling.
#pragma once

#include <mullion/sql/parse/lexer.hpp>
#include <mullion/sql/parse/numeral.hpp>
#include <mullion/sql/parse/syntax.hpp>
#include <mullion/table/decimal.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace mullion::detail::sql {

class TypeParser {
public:
    TypeParser(QueryText query, Tokens& tokens) : query_{query}, tokens_{&tokens} {}

    /// The type that one word names.
    MULLION_COLD static std::optional<TypeName> find(std::string_view word) {
        using enum TypeName::Kind;
        struct Spelling {
            std::string_view words;
            TypeName type;
        };
        static constexpr std::array<Spelling, 15> all{{
            {"boolean bool", {boolean}},
            {"tinyint byte int1", {integer, 8}},
            {"smallint short int2", {integer, 16}},
            {"int integer int4", {integer, 32}},
            {"bigint long int8", {integer, 64}},
            {"float real float4", {floating, 32}},
            {"double float8", {floating, 64}},
            {"decimal dec numeric", {decimal, 10}},
            {"string text varchar char character bpchar", {text}},
            {"date", {date}},
            {"time", {time}},
            {"interval", {interval}},
            {"timestamp", {timestamp}},
            {"timestamp_ltz timestamptz", {timestamp_ltz}},
            {"timestamp_ntz datetime", {timestamp_ntz}},
        }};
        for (const Spelling& spelling : all) {
            if (is_among(word, spelling.words)) return spelling.type;
        }
        return std::nullopt;
    }

    /// The length of text and the precision of a time are read and ignored.
    MULLION_COLD TypeName type() {
        using enum TypeName::Kind;
        const Span first = tokens_->peek().span;
        const std::optional<TypeName> found = find(tokens_->spelling());
        if (!found && !tokens_->sees(TokenKind::word)) tokens_->fail_expecting("a type");
        if (!found) {
            query_.fail(ErrorCode::unsupported, first, "there is no cast to ", in_quotes(tokens_->spelling()),
                        ": expected BOOLEAN, an integer such as BIGINT, FLOAT, DOUBLE, DECIMAL(p, s), STRING, DATE or "
                        "TIMESTAMP");
        }
        TypeName result = *found;
        tokens_->next();
        if (result.kind == floating) tokens_->take("PRECISION");
        if (result.kind == text) tokens_->take("VARYING");
        if (result.kind > integer && result.kind != date && tokens_->take("(")) parameters(result, first);
        if (result.kind == timestamp && tokens_->sees("TIME", tokens_->sees("LOCAL", 1) ? 2 : 1)) {
            if (tokens_->take("WITH")) result.kind = timestamp_ltz;
            if (tokens_->take("WITHOUT")) result.kind = timestamp_ntz;
            tokens_->take("LOCAL");
            if (result.kind != timestamp && !tokens_->take("TIME", "ZONE")) tokens_->fail_expecting("TIME ZONE");
        }
        return result;
    }

private:
    MULLION_COLD void parameters(TypeName& type, Span first) {
        const int size = count();
        if (type.kind == TypeName::Kind::floating) type.size = size > 24 ? 64 : 32;
        if (type.kind == TypeName::Kind::decimal) {
            type.size = size;
            type.scale = tokens_->take(",") ? count() : 0;
            if (size < 1 || size > max_decimal_digits || type.scale > size) {
                query_.fail(ErrorCode::invalid_argument, first,
                            "a decimal has a precision from 1 to 38, and a scale from 0 to its precision");
            }
        }
        tokens_->expect(")");
    }

    int count() {
        const auto number = tokens_->sees(TokenKind::number) ? read_number(tokens_->spelling()) : std::nullopt;
        const Checked value = number && number->integer ? number->scaled() : std::nullopt;
        if (!value || *value > INT32_MAX) tokens_->fail_expecting("a whole number");
        tokens_->next();
        return static_cast<int>(*value);
    }

    QueryText query_;
    Tokens* tokens_;
};

}  // namespace mullion::detail::sql
