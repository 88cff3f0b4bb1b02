// What a function reads in window order, with the types of its columns erased.
#pragma once

#include <mullion/column/source.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace mullion::detail {

/// The cells of a column, or its flags: a byte for each row, 1 where it has a value.
struct Input {
    const Presence* column;
    Identity identity;
    std::size_t cell_size;  ///< 0 for flags.
    const void* array;      ///< The cells of all rows, if they already lie in one.
    void (*read)(const Presence& column, Rows rows, void* out);

    template <class Cell>
    static Input cells_of(const Source<Cell>& source) {
        return {&source, source.identity(), sizeof(Cell), source.data(), [](const Presence& own, Rows rows, void* out) {
                    static_cast<const Source<Cell>&>(own).read(rows, static_cast<Cell*>(out));
                }};
    }

    static Input flags_of(const Presence& presence) {
        return {&presence, presence.identity(), 0, nullptr, [](const Presence& own, Rows rows, void* out) {
                    own.mark_values(rows, static_cast<std::uint8_t*>(out));
                }};
    }

    [[nodiscard]] std::size_t bytes() const { return cell_size == 0 ? 1 : cell_size; }

    [[nodiscard]] bool same_as(const Input& other) const {
        return cell_size == other.cell_size &&
               (identity == other.identity || (array != nullptr && array == other.array));
    }
};

/// What the sort brings along for a function, for far less than fetching it afterwards costs. Whatever is not named
/// here is fetched, so it affects only speed and memory.
class Payload {
public:
    bool peers = false;
    bool order_values = false;

    [[nodiscard]] std::span<const Input> inputs() const { return {inputs_.data(), count_}; }

    void add(const Input& input) {
        if (count_ < inputs_.size()) inputs_[count_++] = input;
    }

    /// The cells of a column, and its flags if it has nulls.
    MULLION_NOINLINE void add_column(const Input& cells) {
        if (cells.column->size() != any_size) add(cells);  // A constant is quicker to read again than to move.
        if (cells.column->nullable()) add(Input::flags_of(*cells.column));
    }

private:
    std::size_t count_ = 0;
    std::array<Input, 8> inputs_{};
};

}  // namespace mullion::detail
