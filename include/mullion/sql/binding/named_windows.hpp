// Resolves the names of a WINDOW clause.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/sql/parse/names.hpp>
#include <mullion/sql/parse/statement.hpp>
#include <mullion/sql/parse/text.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace mullion::detail::sql {

inline std::vector<ExpressionId> expressions_in(const WindowClause& window) {
    std::vector<ExpressionId> all = window.partition_by;
    for (const SortKey& key : window.order_by) all.push_back(key.key);
    if (window.frame && window.frame->start.offset) all.push_back(*window.frame->start.offset);
    if (window.frame && window.frame->end.offset) all.push_back(*window.frame->end.offset);
    return all;
}

/// The WINDOW clause. A window may extend any other, adding only what that one lacks.
class NamedWindows {
public:
    MULLION_COLD NamedWindows(QueryText query, const std::vector<NamedWindow>& windows)
        : query_(query), windows_(windows) {
        for (std::size_t i = 0; i < windows.size(); ++i) {
            const Name& name = windows[i].name;
            if (names_.find(query, name)) {
                query.fail(ErrorCode::syntax, name.span, "the window ", in_quotes(name.text), " is defined twice");
            }
            names_.add(name.text, i);
        }
    }

    /// `window` with all that it inherits, and no base.
    [[nodiscard]] MULLION_COLD WindowClause resolve(const WindowClause& window) const {
        WindowClause whole = window;
        for (std::size_t depth = 0; whole.base; ++depth) {
            const Name name = *whole.base;
            const WindowClause& base = find(name);
            if (depth == windows_.size()) {
                query_.fail(ErrorCode::syntax, name.span, "the window ", in_quotes(name.text), " extends itself");
            }
            if (depth == max_sql_depth) {
                query_.fail(ErrorCode::limit_exceeded, name.span, "windows extend one another beyond the limit of ",
                            std::to_string(max_sql_depth));
            }
            const auto inherits = [&](bool in_base, bool in_whole, std::string_view part) {
                if (!in_base || !in_whole) return in_base;
                query_.fail(ErrorCode::syntax, name.span, "the window ", in_quotes(name.text), " already has ", part,
                            ": expected only what it lacks to be added");
            };
            if (inherits(!base.partition_by.empty(), !whole.partition_by.empty(), "a PARTITION BY")) {
                whole.partition_by = base.partition_by;
            }
            if (inherits(!base.order_by.empty(), !whole.order_by.empty(), "an ORDER BY"))
                whole.order_by = base.order_by;
            if (inherits(base.frame.has_value(), whole.frame.has_value(), "a frame")) whole.frame = base.frame;
            whole.base = base.base;
        }
        return whole;
    }

private:
    [[nodiscard]] const WindowClause& find(const Name& name) const {
        if (const auto index = names_.find(query_, name)) return windows_[*index].window;
        query_.fail(
            ErrorCode::unknown_name, name.span, "unknown window ", in_quotes(name.text),
            windows_.empty() ? ": expected a WINDOW clause that defines it" : nearest_hint(name.text, names_.all()));
    }

    QueryText query_;
    const std::vector<NamedWindow>& windows_;
    Names names_;
};

}  // namespace mullion::detail::sql
