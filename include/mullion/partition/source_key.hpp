// The key for each kind of cell: numbers by their ordinals, text through a dictionary, the rest by comparison.
#pragma once

#include <mullion/partition/key.hpp>
#include <mullion/partition/text_codes.hpp>

#include <algorithm>
#include <array>

namespace mullion::detail {

/// Numbers the values of `source` by a comparison sort.
template <class Cell>
Codes compared_codes(Context& context, const Source<Cell>& source, std::size_t size) {
    Buffer<Cell> cells(size, context.scratch());
    Buffer<std::uint8_t> valid(size, context.scratch());
    source.read(Rows::run(0, size), cells.data());
    source.mark_values(Rows::run(0, size), valid.data());
    Buffer<Row> rows(context.scratch());
    rows.reserve(size);
    for (Row row = 0; row < size; ++row) {
        if (valid[row] != 0) rows.push_back(row);
    }
    const auto before = [&](Row a, Row b) { return comes_before(cells[a], cells[b]); };
    std::sort(rows.begin(), rows.end(), before);
    Codes codes{Buffer<Row>(size, 0, context.scratch()), 1};
    for (std::size_t i = 1; i < rows.size(); ++i) {
        if (before(rows[i - 1], rows[i])) ++codes.count;
        codes.of_row[rows[i]] = static_cast<Row>(codes.count - 1);
    }
    return codes;
}

/// A key whose values have no ordinals.
template <class Cell>
class SourceKey final : public Key {
public:
    SourceKey(const Source<Cell>& source, Direction order) : Key(source, order), source_(source) {}

    [[nodiscard]] Codes codes(Context& context, std::size_t size, [[maybe_unused]] bool ordered) const override {
        if constexpr (std::same_as<Cell, std::string_view>) {
            return text_codes(context, source_, size, ordered);
        } else {
            return compared_codes(context, source_, size);
        }
    }

private:
    void compare_values(Rows rows, const std::uint8_t* valid, std::int8_t* steps) const override {
        Uninitialised<Cell, batch_rows> room;
        const Cell* cells = source_.view(rows, room.data());
        for (std::size_t i = 0; i + 1 < rows.count; ++i) {
            steps[i] = 0;
            if ((valid[i] & valid[i + 1]) == 0) continue;
            if constexpr (std::same_as<Cell, std::string_view>) {
                const int step = cells[i + 1].compare(cells[i]);
                steps[i] = static_cast<std::int8_t>(int{step > 0} - int{step < 0});
            } else {
                steps[i] = static_cast<std::int8_t>(
                    comes_before(cells[i], cells[i + 1]) ? 1 : -int{comes_before(cells[i + 1], cells[i])});
            }
        }
    }

    const Source<Cell>& source_;
};

/// A key of numbers, enums or times.
template <HasOrdinal Cell>
class SourceKey<Cell> final : public Key {
public:
    SourceKey(const Source<Cell>& source, Direction order) : Key(source, order), source_(source) {}

    void read(Rows rows, Ordinal* out) const override {
        Uninitialised<Cell, batch_rows> room;
        const Cell* cells = source_.view(rows, room.data());
        vectorised(rows.count, [=](std::size_t i) { out[i] = to_ordinal(cells[i]); });
    }

private:
    const Source<Cell>& source_;
};

}  // namespace mullion::detail
