// What to tell someone who called a function that there is not.
#pragma once

#include <mullion/sql/parse/text.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace mullion::detail::sql {

/// The end of the message: how another engine's function is written here, or the `known` name that was mistyped, or
/// else the way to add it. Unlike a column's name, a function's is more often another word than a slip.
MULLION_COLD inline std::string function_hint(std::string_view name, const std::vector<std::string_view>& known) {
    struct Translation {
        std::string_view names;
        std::string_view ours;
    };
    static constexpr Translation translations[] = {
        {"iff iif decode nvl2", "if(condition, a, b), or CASE"},
        {"isnull isnotnull", "x IS NULL, or coalesce(x, y)"},
        {"int bigint float double string decimal boolean timestamp to_timestamp convert", "CAST(x AS type)"},
        {"len char_length character_length", "length(s)"},
        {"left right mid", "substr(s, from, n)"},
        {"ltrim rtrim btrim", "trim(LEADING FROM s), or TRAILING"},
        {"lcase ucase", "lower(s), or upper(s)"},
        {"startswith starts_with endswith ends_with contains", "s LIKE pattern"},
        {"strftime to_char format_date", "date_format(t, 'yyyy-MM-dd')"},
        {"datepart week weekday epoch", "extract(field FROM t)"},
        {"safe_divide div0", "try_divide(a, b)"},
        {"cardinality array_size array_length", "size(list)"},
    };
    for (const auto& [names, ours] : translations) {
        if (is_among(name, names)) return std::string{"; write "}.append(ours);
    }
    const std::string wanted = lower(name.substr(0, 64));
    const std::size_t most_slips = wanted.size() < 3 ? 0 : wanted.size() < 8 ? 1 : 2;
    for (std::size_t slips = 1; slips <= most_slips; ++slips) {
        for (const std::string_view other : known) {
            if (edit_distance(wanted, lower(other.substr(0, 64))) == slips)
                return "; did you mean " + in_quotes(other) + "?";
        }
    }
    return ": it is not built in, but Dialect::define can add a scalar function of your own";
}

}  // namespace mullion::detail::sql
