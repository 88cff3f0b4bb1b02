// A column as the engine sees it: cells read a batch at a time, whatever container they are in.
#pragma once

#include <mullion/column/reader.hpp>
#include <mullion/core/options.hpp>
#include <mullion/core/platform.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace mullion::detail {

/// A row number, or a position in window order. `max_rows` keeps both within 31 bits.
using Row = std::uint32_t;

/// The most rows read at once into arrays on the stack.
inline constexpr std::size_t batch_rows = 512;

/// Some rows of a table: `count` from a list, or if there is none, `count` in a row from `first`.
struct Rows {
    const Row* list = nullptr;
    std::size_t first = 0;
    std::size_t count = 0;

    static Rows run(std::size_t first, std::size_t count) { return {nullptr, first, count}; }
    static Rows listed(const Row* list, std::size_t count) { return {list, 0, count}; }

    std::size_t operator[](std::size_t i) const { return list != nullptr ? list[i] : first + i; }

    /// At most `length` of these rows, from the one at `offset`.
    [[nodiscard]] Rows part(std::size_t offset, std::size_t length) const {
        length = std::min(length, count - offset);
        return list != nullptr ? listed(list + offset, length) : run(first + offset, length);
    }
};

/// Calls `visit(i, list[i])` for each listed row, having asked for `address(row)` well ahead so that misses overlap.
template <class Address, class Visit>
MULLION_INLINE void visit_prefetched(Rows rows, Address address, Visit visit) {
    constexpr std::size_t ahead = 64;
    for (std::size_t i = 0; i < rows.count; ++i) {
        if (i + ahead < rows.count) detail::prefetch_far(address(rows.list[i + ahead]));
        visit(i, rows.list[i]);
    }
}

/// Rows are read batch after batch, so the next one can load while this one is worked on.
template <class T>
void prefetch_next_batch(const T* batch, std::size_t count) {
    const std::size_t bytes = count > batch_rows / 2 && count <= batch_rows ? count * sizeof(T) : 0;
    for (std::size_t at = 0; at < bytes; at += 64) detail::prefetch_far(batch, bytes + at);
}

/// Sets `out[i]` to `values[rows[i]]`, converted.
inline constexpr auto gather = []<class T, class Cell>(const T* values, Rows rows, Cell* out) {
    if (rows.list == nullptr) {
        detail::prefetch_next_batch(values + rows.first, rows.count);
        detail::in_lanes(rows.count,
                         [=, from = values + rows.first](std::size_t i) { out[i] = to_cell<Cell>(from[i]); });
    } else {
        detail::visit_prefetched(
            rows, [=](Row row) { return values + row; },
            [=](std::size_t i, Row row) { out[i] = to_cell<Cell>(values[row]); });
    }
};

/// Clears `mask[i]` unless bit `offset + rows[i]` is set. A null bitmap clears nothing.
inline void clear_by_bitmap(const std::uint8_t* bits, std::size_t offset, Rows rows, std::uint8_t* mask) {
    if (bits == nullptr) return;
    const auto clear = [=](std::size_t i, std::size_t row) {
        mask[i] &= static_cast<std::uint8_t>(test_bit(bits, offset + row));
    };
    if (rows.list != nullptr)
        return detail::visit_prefetched(rows, [=](Row row) { return bits + (offset + row) / 8; }, clear);
    std::size_t i = 0;
    for (; i < rows.count && (offset + rows.first + i) % 8 != 0; ++i) clear(i, rows.first + i);
    for (std::uint64_t eight = 0; std::endian::native == std::endian::little && i + 8 <= rows.count; i += 8) {
        // Each byte takes a copy of the bits and keeps its own, which the addition then carries to the top.
        const std::uint64_t spread =
            bits[(offset + rows.first + i) / 8] * 0x0101'0101'0101'0101U & 0x8040'2010'0804'0201U;
        std::memcpy(&eight, mask + i, 8);
        eight &= (spread + 0x7f7f'7f7f'7f7f'7f7fU) >> 7;
        std::memcpy(mask + i, &eight, 8);
    }
    for (; i < rows.count; ++i) clear(i, rows.first + i);
}

/// Sources with equal identities give the same cells and nulls, and are read once.
struct Identity {
    const void* address;
    const void* kind = nullptr;

    bool operator==(const Identity&) const = default;
};

/// Which rows of a column have a value. Safe to use from several threads at once.
class Presence {
public:
    [[nodiscard]] virtual std::size_t size() const = 0;

    /// False if no row is null.
    [[nodiscard]] virtual bool nullable() const = 0;

    [[nodiscard]] virtual Identity identity() const { return {this}; }

    /// Whether each row's value is its own number, so that the rows stand in its order without a look.
    [[nodiscard]] virtual bool numbers_rows() const { return false; }

    /// Whether it is the result of a function in the sweep that is running, and so lies in each slab.
    [[nodiscard]] virtual bool is_held() const { return false; }

    /// `Source::data`, whatever the cell.
    [[nodiscard]] virtual const void* array() const { return nullptr; }

    /// Clears `mask[i]`, which is 0 or 1, where `rows[i]` is null.
    virtual void clear_nulls(Rows rows, std::uint8_t* mask) const = 0;

    /// Sets `mask[i]` to 1 where `rows[i]` has a value, and to 0 elsewhere.
    void mark_values(Rows rows, std::uint8_t* mask) const {
        std::fill_n(mask, rows.count, std::uint8_t{1});
        if (nullable()) clear_nulls(rows, mask);
    }

protected:
    ~Presence() = default;
};

/// Sets `mask[i]` to 1 where none of `columns` is null in `rows[i]`, and to 0 elsewhere. A null pointer is skipped.
inline void mark_complete(std::initializer_list<const Presence*> columns, Rows rows, std::uint8_t* mask) {
    std::fill_n(mask, rows.count, std::uint8_t{1});
    for (const Presence* column : columns) {
        if (column != nullptr && column->nullable()) column->clear_nulls(rows, mask);
    }
}

template <class Cell>
class Source : public Presence {
public:
    /// Writes a cell for each row. It is unspecified for a null, but null text is empty. Views and references stay
    /// valid as long as the source does.
    virtual void read(Rows rows, Cell* out) const = 0;

    /// The cells of all rows, if they already lie in an array.
    [[nodiscard]] virtual const Cell* data() const { return nullptr; }
    [[nodiscard]] const void* array() const final { return static_cast<const void*>(data()); }

    /// The cells of `rows`: where they lie if possible, or else read into `room`.
    [[nodiscard]] const Cell* view(Rows rows, Cell* room) const {
        const Cell* all = rows.list == nullptr ? data() : nullptr;
        if (all == nullptr) {
            read(rows, room);
            return room;
        }
        detail::prefetch_next_batch(all + rows.first, rows.count);
        return all + rows.first;
    }

protected:
    ~Source() = default;
};

/// A reader's values as cells. The reader must outlive it.
template <Reader R, class Cell = CellOf<typename R::Value>>
class ReaderSource final : public Source<Cell> {
    using Value = typename R::Value;
    static constexpr bool has_array = requires(const R& reader) { reader.data(); };
    static constexpr bool has_views =
        std::same_as<Cell, std::string_view> && requires(const R& reader) { reader.text(0); };
    static constexpr bool has_addresses = std::is_reference_v<decltype(std::declval<const R&>().value(0))>;
    /// Whether the cells would point into values that the reader computes and drops.
    static constexpr bool must_keep = (is_instance<Cell, Ref> || String<Value>) && !has_addresses && !has_views;

public:
    ReaderSource(const R& reader, Memory* memory)
        : reader_(lasting(reader, memory)), size_(reader.size()), kept_(memory) {
        if constexpr (must_keep) {
            if (size_ > max_rows) return;  // The call is about to refuse this many rows.
            kept_.reserve(size_);
            for (std::size_t row = 0; row < size_; ++row) {
                kept_.push_back(reader_.valid(row) ? std::optional<Value>(reader_.value(row)) : std::nullopt);
            }
        }
    }

    [[nodiscard]] std::size_t size() const override { return size_; }
    [[nodiscard]] bool nullable() const override { return R::nullable; }

    [[nodiscard]] Identity identity() const override {
        if constexpr (requires { reader_.first_element(); }) {
            static char kind = 0;
            if (size_ > 0) return {reader_.first_element(), &kind};
        }
        return {this};
    }

    [[nodiscard]] bool numbers_rows() const override {
        return requires { R::numbers_rows; };
    }

    void clear_nulls([[maybe_unused]] Rows rows, [[maybe_unused]] std::uint8_t* mask) const override {
        if constexpr (requires { reader_.only_bitmap(); }) {
            clear_by_bitmap(reader_.only_bitmap().bits, reader_.only_bitmap().offset, rows, mask);
        } else if constexpr (R::nullable) {
            for (std::size_t i = 0; i < rows.count; ++i) mask[i] &= static_cast<std::uint8_t>(reader_.valid(rows[i]));
        }
    }

    void read(Rows rows, Cell* out) const override {
        if constexpr (has_array && (Plain<Value> || !R::nullable)) {
            gather(reader_.data(), rows, out);
        } else {
            if constexpr (has_addresses && !R::nullable) {
                if (rows.list != nullptr) {
                    return detail::visit_prefetched(
                        rows, [&](Row row) { return std::addressof(reader_.value(row)); },
                        [&](std::size_t i, Row row) { out[i] = cell(row); });
                }
            }
            for (std::size_t i = 0; i < rows.count; ++i) out[i] = reader_.valid(rows[i]) ? cell(rows[i]) : Cell();
        }
    }

    [[nodiscard]] const Cell* data() const override {
        if constexpr (has_array && std::same_as<Value, Cell> && (Plain<Value> || !R::nullable)) {
            return reader_.data();
        } else {
            return nullptr;
        }
    }

private:
    [[nodiscard]] Cell cell(std::size_t row) const {
        if constexpr (must_keep) {
            return to_cell<Cell>(value_in(kept_[row]));
        } else if constexpr (has_views) {
            return reader_.text(row);
        } else {
            return to_cell<Cell>(reader_.value(row));
        }
    }

    std::conditional_t<R::fleeting, R, const R&> reader_;
    std::size_t size_;
    Buffer<std::conditional_t<must_keep, std::optional<Value>, char>> kept_;
};

}  // namespace mullion::detail
