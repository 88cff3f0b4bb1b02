// The key for each kind of cell: numbers by their ordinals, text through a dictionary, the rest by comparison.
#pragma once

#include <mullion/keys/key.hpp>

#include <algorithm>
#include <array>

namespace mullion::detail {

/// Ranks the values of `source` by a comparison sort. Where equal bytes mean an equal value, as in a UUID, a dictionary
/// first leaves only one row of each to sort.
template <class Cell>
Codes compared_codes(Context& context, const Source<Cell>& source, std::size_t size) {
    using Value = std::remove_cvref_t<decltype(from_cell(std::declval<Cell>()))>;
    Buffer<Cell> room(source.data() != nullptr ? 0 : size, context.scratch());
    Buffer<std::uint8_t> valid(size, context.scratch());
    const Cell* cells = source.view(Rows::run(0, size), room.data());
    source.mark_values(Rows::run(0, size), valid.data());

    Codes codes;
    if constexpr (std::has_unique_object_representations_v<Value>) {
        codes = number_values(context, size, size, [&](Rows rows, BytesRoom& bytes) {
            for (std::size_t i = 0; i < rows.count; ++i) {
                const std::size_t row = rows[i];
                const void* first = valid[row] != 0 ? std::addressof(from_cell(cells[row])) : nullptr;
                bytes.views.data()[i] = {static_cast<const char*>(first), valid[row] * sizeof(Value)};
            }
            return bytes.views.data();
        });
    } else {
        codes = {Buffer<Row>(size, context.scratch()), size};
        for (Row row = 0; row < size; ++row) codes.of_row[row] = row;
    }

    struct Entry {
        Cell cell;
        Row code;
    };
    Buffer<Row> ranks = first_rows(codes, context.scratch());
    Buffer<Entry> entries(context.scratch());
    entries.reserve(codes.count);
    for (Row code = 0; code < codes.count; ++code) {
        const Row row = std::exchange(ranks[code], 0);
        if (valid[row] != 0) entries.push_back({cells[row], code});
    }
    const auto before = [](const Entry& a, const Entry& b) { return comes_before(a.cell, b.cell); };
    std::sort(entries.begin(), entries.end(), before);
    Row rank = 0;
    for (std::size_t i = 1; i < entries.size(); ++i)
        ranks[entries[i].code] = rank += before(entries[i - 1], entries[i]) ? 1U : 0U;
    translate(context, codes, {0, size}, ranks);
    codes.count = rank + std::size_t{1};
    return codes;
}

/// A key whose values have no ordinals. One that never `Orders` rows compiles no sort of text.
template <class Cell, bool Orders = true>
class SourceKey final : public Key {
public:
    SourceKey(const Source<Cell>& source, Direction order) : Key(source, order, false), source_(source) {}

    [[nodiscard]] Codes codes(Context& context, std::size_t size, [[maybe_unused]] bool ordered) const override {
        if constexpr (std::same_as<Cell, std::string_view>) {
            if constexpr (Orders) {
                if (ordered) return rank_texts(context, source_, size);
            }
            return number_texts(context, source_, size, size);
        } else {
            return detail::compared_codes(context, source_, size);
        }
    }

    void compare_values(Rows rows, [[maybe_unused]] const std::uint8_t* valid, std::int8_t* steps) const override {
        if constexpr (std::same_as<Cell, std::string_view>) {
            compare_texts(source_, rows, steps);
        } else {
            Uninitialised<Cell, batch_rows> room;
            const Cell* cells = source_.view(rows, room.data());
            for (std::size_t i = 0; i + 1 < rows.count; ++i) {
                steps[i] = 0;
                if ((valid[i] & valid[i + 1]) == 0) continue;
                steps[i] = static_cast<std::int8_t>(
                    comes_before(cells[i], cells[i + 1]) ? 1 : -int{comes_before(cells[i + 1], cells[i])});
            }
        }
    }

    [[nodiscard]] const Source<std::string_view>* texts() const override {
        if constexpr (std::same_as<Cell, std::string_view>) return &source_;
        return nullptr;
    }

private:
    const Source<Cell>& source_;
};

/// A key of numbers, enums or times.
template <HasOrdinal Cell>
class SourceKey<Cell> final : public Key {
public:
    SourceKey(const Source<Cell>& source, Direction order) : Key(source, order), source_(source) {}

    [[nodiscard]] WordsView view(Rows rows, Ordinal* room) const override {
        if constexpr (std::integral<NumberIn<Cell>> && sizeof(Cell) == sizeof(Ordinal)) {
            return {source_.view(rows, reinterpret_cast<Cell*>(room)), to_ordinal(NumberIn<Cell>{})};
        } else {
            Uninitialised<Cell, batch_rows> own;
            const Cell* cells = source_.view(rows, own.data());
            detail::vectorised(rows.count, [=](std::size_t i) { room[i] = to_ordinal(cells[i]); });
            return {room};
        }
    }

private:
    const Source<Cell>& source_;
};

}  // namespace mullion::detail
