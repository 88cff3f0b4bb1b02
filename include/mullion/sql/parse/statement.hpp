// What the parser makes of a whole statement: a chain of selects, with no column resolved.
#pragma once

#include <mullion/sql/parse/syntax.hpp>
#include <mullion/sql/parse/text.hpp>

#include <optional>
#include <vector>

namespace mullion::detail::sql {

struct SelectItem {
    std::optional<ExpressionId> expression = {};  // None for `*`.
    std::optional<Name> alias = {};
    Name star = {};                 // Where `*` stands, and the qualifier of `table.*`.
    std::vector<Name> except = {};  // The columns that `*` leaves out.
};

struct NamedWindow {
    Name name;
    WindowClause window;
};

/// A FROM clause. What it reads is plain from its place in the chain.
struct From {
    std::optional<Name> name = {};   // What may qualify a column: the alias, or else the source's own name.
    std::vector<Name> columns = {};  // New names for the first columns.
};

struct Select {
    bool distinct = false;
    std::vector<SelectItem> items;
    std::optional<From> from;
    std::optional<ExpressionId> where;
    std::vector<ExpressionId> group_by;
    bool group_by_all = false;
    std::optional<ExpressionId> having;
    std::vector<NamedWindow> windows;
    std::optional<ExpressionId> qualify;
    std::vector<SortKey> order_by;
    std::optional<ExpressionId> limit;
    std::optional<ExpressionId> offset;
};

/// A select has one source, and every WITH name must be read. So however they are written, the selects form a chain:
/// the first reads the table, and each other reads the one before it.
struct Statement {
    std::vector<Expression> expressions;  // Each stands after its operands.
    std::vector<Select> selects;
};

}  // namespace mullion::detail::sql
