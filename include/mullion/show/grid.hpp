// Lays out named columns of text in a box.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/show/printable.hpp>
#include <mullion/show/value.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mullion::detail {

class Grid {
public:
    Grid(std::size_t rows, const ShowOptions& options)
        : rows_(options.rows.numbers ? options.rows.numbers->size() : rows) {
        if (options.decimals && (*options.decimals < 0 || *options.decimals > max_decimals)) {
            fail(ErrorCode::invalid_argument, "decimals of show is ", *options.decimals, ", but must be from 0 to ",
                 max_decimals);
        }
        for (std::size_t i = 0; i < (options.rows.numbers ? rows_ : std::min(rows_, options.max_rows)); ++i) {
            const std::size_t row = options.rows.numbers ? (*options.rows.numbers)[i] : i;
            if (row >= rows) fail(ErrorCode::out_of_range, "show is asked for row ", row, ", but there are ", rows);
            if (i < options.max_rows) shown_.push_back(row);
        }
    }

    /// The number past the highest row that is shown.
    [[nodiscard]] std::size_t end() const {
        return shown_.empty() ? 0 : *std::max_element(shown_.begin(), shown_.end()) + 1;
    }

    /// Adds a column. `valid(row)` is asked only of the rows shown, and `cell(row)`, a `Printable`, of the valid ones.
    template <class Valid, class Cell>
    void add(std::string_view name, Valid valid, Cell cell) {
        Lines column{{printable(name)}};
        for (const std::size_t row : shown_) column.cells.push_back(valid(row) ? cell(row) : printable("NULL"));
        for (const Printable& each : column.cells) column.width = std::max(column.width, each.width);
        columns_.push_back(std::move(column));
    }

    [[nodiscard]] std::string text() const {
        std::string rule = "+";
        for (const Lines& column : columns_) rule.append(column.width, '-') += '+';
        rule += '\n';

        std::string box = rule + line(0) + rule;
        for (std::size_t row = 0; row < shown_.size(); ++row) box += line(row + 1);
        box += rule;
        if (shown_.size() < rows_)
            box += fmt::format("only showing top {} of {}\n", shown_.size(), counted(rows_, "row"));
        return box;
    }

private:
    static constexpr int max_decimals = 100;

    /// The name, then a cell for each row shown.
    struct Lines {
        std::vector<Printable> cells;
        std::size_t width = 3;
    };

    [[nodiscard]] std::string line(std::size_t index) const {
        std::string result = "|";
        for (const Lines& column : columns_) {
            const Printable& cell = column.cells[index];
            result.append(column.width - cell.width, ' ').append(cell.text) += '|';
        }
        return result + '\n';
    }

    std::size_t rows_;  ///< How many were asked for.
    std::vector<std::size_t> shown_;
    std::vector<Lines> columns_;
};

}  // namespace mullion::detail
