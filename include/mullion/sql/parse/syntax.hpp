// What the parser makes of a query: its parts as written, with no name resolved.
#pragma once

#include <mullion/sql/parse/interval_text.hpp>
#include <mullion/sql/parse/numeral.hpp>
#include <mullion/sql/parse/text.hpp>
#include <mullion/window/frame.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace mullion::detail::sql {

/// A place in `Statement::expressions`.
using ExpressionId = std::size_t;

/// The name of a column, an alias, a window or a function.
struct Name {
    std::string text;
    Span span;
    std::string qualifier = {};  // Of a column: in `a.b.c` it is `b`.
};

/// A type as it is written.
struct TypeName {
    enum class Kind : std::uint8_t {
        // clang-format off
        boolean, integer, floating, decimal, text, date, time, interval,
        timestamp,      ///< Spark's: an instant, read in the session's zone.
        timestamp_ltz,  ///< The same, and exported with a zone.
        timestamp_ntz,
        // clang-format on
    };

    Kind kind = Kind::boolean;
    int size = 0;  // The bits of a number, or the precision of a decimal.
    int scale = 0;
    bool in_microseconds = false;  // CAST cuts a string's fraction of a second as Spark does, and `::` keeps it all.
};

struct TimeLiteral {
    TypeName::Kind kind = TypeName::Kind::interval;
    Period value = {};
    std::optional<std::int64_t> offset = {};  // The seconds ahead of UTC that a timestamp was written with.
};

/// `std::monostate` is NULL.
using Literal = std::variant<std::monostate, bool, Numeral, std::string, TimeLiteral>;

enum class Operator : std::uint8_t {
    // clang-format off
    add, subtract, multiply, divide, remainder, integer_divide, negate,
    equal, not_equal, less, less_equal, greater, greater_equal, not_distinct,
    logical_and, logical_or, logical_not, is_null,
    in_list,    ///< A value, and then the list.
    case_when,  ///< Each condition and its result, and then that of ELSE if there is one.
    cast, try_cast, concat,
    like, ilike,                  ///< A text, a pattern and perhaps an escape character.
    trim_leading, trim_trailing,  ///< Perhaps the characters to drop, and a text.
    // clang-format on
};

struct Operation {
    Operator op = Operator::add;
    std::vector<ExpressionId> operands;
    TypeName type = {};  // Of a cast.
};

struct SortKey {
    ExpressionId key = 0;
    bool descending = false;
    bool nulls_first = true;

    friend bool operator==(const SortKey&, const SortKey&) = default;
};

struct BoundClause {
    BoundKind kind = BoundKind::current_row;
    std::optional<ExpressionId> offset;
};

struct FrameClause {
    Unit unit = Unit::range;
    BoundClause start;
    BoundClause end;
    Exclude exclusion = Exclude::no_others;
    Span span;
};

struct WindowClause {
    std::optional<Name> base;
    std::vector<ExpressionId> partition_by;
    std::vector<SortKey> order_by;
    std::optional<FrameClause> frame;
};

struct Call {
    Name function;
    std::vector<ExpressionId> arguments;  // None for `count(*)`.
    bool star = false;
    bool distinct = false;
    bool has_keyword = false;  // As in `trim(c FROM s)`, or `datediff(DAY, a, b)`, whose first argument is its text.
    std::optional<bool> ignore_nulls;
    std::vector<SortKey> order_by;  // Among the arguments, or of WITHIN GROUP.
    bool within_group = false;
    std::optional<ExpressionId> filter;
    std::optional<WindowClause> over;

    /// Whether it has nothing but arguments.
    [[nodiscard]] bool is_plain() const {
        return !star && !distinct && !filter && !ignore_nulls && !over && order_by.empty();
    }
};

struct Expression {
    std::variant<Name, Literal, Operation, Call> form;
    Span span;
};

}  // namespace mullion::detail::sql
