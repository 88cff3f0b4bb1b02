// What an expression has inherited from its operands, beyond its type.
#pragma once

#include <mullion/sql/parse/time_text.hpp>
#include <mullion/table/type.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace mullion::detail::sql {

/// The zones of the columns that went into an instant. Two that differ are enough to keep.
struct ColumnZones {
    std::array<std::string_view, 2> names = {};

    [[nodiscard]] bool empty() const { return names[0].empty(); }

    void add(const ColumnZones& other) {
        for (const std::string_view name : other.names) {
            if (name.empty() || name == names[0]) continue;
            if (empty()) {
                names[0] = name;
            } else if (!read_offset(name) || read_offset(name) != read_offset(names[0])) {
                names[1] = name;
            }
        }
    }

    /// The seconds by which all of them are always ahead of UTC, if their names tell that.
    [[nodiscard]] std::optional<std::int64_t> offset() const {
        return empty() ? 0 : names[1].empty() ? read_offset(names[0]) : std::nullopt;
    }
};

/// Each member is for values of one kind, and passes on through steps and calls that give the same kind.
struct Origin {
    /// Of a number: a decimal column, a cast to DECIMAL or a BD literal went into it. Only then do `/` and `avg` on
    /// decimals give decimals.
    bool declared_decimal = false;

    /// Of a duration: the seconds in the unit that it counts as a number. That is a day for the difference of two
    /// dates.
    std::int64_t counted_in = 0;

    /// Of an instant.
    ColumnZones zones = {};

    /// Of an instant: it is a reading that was taken as UTC, for want of any zone.
    bool assumed_utc = false;

    /// Of a reading: Spark has an instant here, so its seconds since 1970 go by the session's clocks.
    bool session_reading = false;

    /// Of a column of the table. It borrows the name of the zone.
    static Origin of_column(const LogicalType& type) {
        Origin origin{.declared_decimal = type.kind == TypeKind::decimal,
                      .counted_in = type.kind == TypeKind::duration ? 1 : 0};
        if (type.zoned()) origin.zones.names[0] = type.zone.empty() ? "UTC" : std::string_view{type.zone};
        return origin;
    }
};

}  // namespace mullion::detail::sql
