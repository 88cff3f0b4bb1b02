// Named columns whose types are known only at run time.
#pragma once

#include <mullion/column/adaptors.hpp>
#include <mullion/table/list_store.hpp>
#include <mullion/table/read_back.hpp>
#include <mullion/table/typed_column.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mullion {

namespace detail {

struct TableColumn {
    std::string name;
    AnyColumn values;
};

/// The inside of a `Table`, reached with `Access::inside`, and made into one with `Access::make<Table>`.
struct TableData {
    std::size_t rows = 0;  ///< Kept apart, since a table from Arrow may have rows but no column.
    std::vector<TableColumn> columns;
    std::string metadata = {};  ///< That of an Arrow schema, in Arrow's own encoding.
    bool as_imported = false;   ///< Whether its rows and columns are just those that came with the metadata.
    bool rows_picked = false;   ///< Whether rows may have been dropped or moved since.
};

}  // namespace detail

/// Named columns of equal length. A copy shares them, and a const table may be used from several threads at once.
///
///     ml::Table sales;
///     sales.add("store", store).add("price", ml::field(trades, &Trade::price));
///     auto price = sales.column<double>("price");
class Table {
public:
    Table() = default;

    /// Appends a column of bool, numbers, enums, text or `chrono` values, or `optional` of these, without a copy: a
    /// container is borrowed and must outlive this table and its copies, a view is held, and a temporary result is
    /// moved in. Names may repeat.
    template <class C>
    Table& add(std::string name, C&& column) & {
        detail::AnyColumn values = detail::typed_column(std::forward<C>(column), name);
        return append(std::move(name), std::move(values));
    }

    template <class C>
    [[nodiscard]] Table add(std::string name, C&& column) && {
        return std::move(add(std::move(name), std::forward<C>(column)));
    }

    [[nodiscard]] std::size_t row_count() const { return inside_.rows; }
    [[nodiscard]] std::size_t column_count() const { return inside_.columns.size(); }
    [[nodiscard]] const std::string& name(std::size_t index) const& MULLION_LIFETIMEBOUND { return at(index).name; }
    [[nodiscard]] std::string name(std::size_t index) const&& { return at(index).name; }

    /// The type of a column, for people: "int32", "timestamp[us, UTC]", "decimal(9, 2)".
    [[nodiscard]] std::string type_name(std::size_t index) const { return at(index).values.type().name(); }

    /// The index of the first column with exactly this name.
    [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const {
        const auto found = std::ranges::find(inside_.columns, name, &detail::TableColumn::name);
        if (found == inside_.columns.end()) return std::nullopt;
        return static_cast<std::size_t>(found - inside_.columns.begin());
    }

    /// A copy of a column as `T`, nulls kept; O(n). Integers read as any integer or enum, and times as any `chrono`
    /// type of their kind, that holds each value exactly. Every number reads as a float, and a decimal as `std::string`
    /// too.
    template <class T>
    [[nodiscard]] NullableColumn<T> column(std::size_t index) const {
        if constexpr (detail::TableValue<T> && !detail::CString<T>) {
            return detail::read_back<T>(at(index).values, name(index));
        } else {
            static_assert(detail::never<T>,
                          "a Table's column is read as bool, a number, an enum, a string or a chrono type: a list "
                          "leaves through export_arrow()");
            return {};
        }
    }

    /// The same by name, which exactly one column must have.
    template <class T>
    [[nodiscard]] NullableColumn<T> column(std::string_view name) const {
        return column<T>(index_of(name));
    }

private:
    friend detail::Access;

    explicit Table(detail::TableData data) : inside_(std::move(data)) {}

    Table& append(std::string name, detail::AnyColumn values) {
        const std::size_t rows = values.size();
        if (rows > max_rows) {
            detail::fail(ErrorCode::too_many_rows, "column ", name, " has ", rows, " rows, but the limit is ",
                         max_rows);
        }
        if (column_count() > 0 || row_count() > 0)
            detail::check_length(rows, row_count(), "column ", name, "the table");
        inside_.columns.push_back({std::move(name), std::move(values)});
        inside_.rows = rows;
        inside_.as_imported = false;
        return *this;
    }

    [[nodiscard]] const detail::TableColumn& at(std::size_t index) const {
        if (index >= column_count()) {
            detail::fail(ErrorCode::out_of_range, "there is no column ", index, ": the table has ", column_count());
        }
        return inside_.columns[index];
    }

    [[nodiscard]] std::size_t index_of(std::string_view name) const {
        const auto matches = std::ranges::count(inside_.columns, name, &detail::TableColumn::name);
        if (const auto index = find(name); index && matches == 1) return *index;
        if (matches > 1) detail::fail(ErrorCode::unknown_name, matches, " columns are named ", name, ": use an index");
        std::string known;
        for (const detail::TableColumn& other : inside_.columns) known += (known.empty() ? "" : ", ") + other.name;
        detail::fail(ErrorCode::unknown_name, "no column is named ", name, "; the table has ",
                     known.empty() ? "none" : known);
    }

    detail::TableData inside_;
};

}  // namespace mullion
