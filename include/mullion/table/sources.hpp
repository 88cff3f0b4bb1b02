// The sources behind run-time columns: an array with validity bits, and one source read as another.
#pragma once

#include <mullion/column/bitmap.hpp>
#include <mullion/column/source.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace mullion::detail {

template <class Cell>
using SharedSource = std::shared_ptr<const Source<Cell>>;

/// The part of a source that a validity bitmap answers. `owner` keeps what it points to alive.
template <class Cell>
class BitmapSource : public Source<Cell> {
public:
    BitmapSource(std::size_t size, Validity validity, std::shared_ptr<const void> owner)
        : size_(size), validity_(validity), owner_(std::move(owner)) {}

    [[nodiscard]] std::size_t size() const final { return size_; }
    [[nodiscard]] bool nullable() const final { return validity_.bits != nullptr; }
    void clear_nulls(Rows rows, std::uint8_t* mask) const final {
        clear_by_bitmap(validity_.bits, validity_.offset, rows, mask);
    }

protected:
    ~BitmapSource() = default;

private:
    std::size_t size_;
    Validity validity_;
    std::shared_ptr<const void> owner_;
};

/// An array of `Stored`, widened to `Cell`.
template <class Cell, class Stored = Cell>
class ArraySource final : public BitmapSource<Cell> {
public:
    ArraySource(const Stored* values, std::size_t size, Validity validity, std::shared_ptr<const void> owner)
        : BitmapSource<Cell>(size, validity, std::move(owner)), values_(values) {}

    void read(Rows rows, Cell* out) const override { gather(values_, rows, out); }

    [[nodiscard]] const Cell* data() const override {
        if constexpr (std::same_as<Cell, Stored>) {
            return values_;
        } else {
            return nullptr;
        }
    }

private:
    const Stored* values_;
};

/// Every row null.
template <class Cell>
class NullSource final : public Source<Cell> {
public:
    explicit NullSource(std::size_t size) : size_(size) {}

    [[nodiscard]] std::size_t size() const override { return size_; }
    [[nodiscard]] bool nullable() const override { return true; }
    void clear_nulls(Rows rows, std::uint8_t* mask) const override { std::fill_n(mask, rows.count, std::uint8_t{0}); }
    void read(Rows rows, Cell* out) const override { std::fill_n(out, rows.count, Cell{}); }

private:
    std::size_t size_;
};

/// Another source with `convert` applied to each cell, those under nulls too.
template <class Cell, class From, class Convert>
class ConvertedSource final : public Source<Cell> {
public:
    ConvertedSource(SharedSource<From> inner, Convert convert)
        : inner_(std::move(inner)), convert_(std::move(convert)) {}

    [[nodiscard]] std::size_t size() const override { return inner_->size(); }
    [[nodiscard]] bool nullable() const override { return inner_->nullable(); }
    void clear_nulls(Rows rows, std::uint8_t* mask) const override { inner_->clear_nulls(rows, mask); }

    void read(Rows rows, Cell* out) const override {
        std::array<From, batch_rows> room;
        for (std::size_t done = 0; done < rows.count; done += batch_rows) {
            const Rows part = rows.part(done, batch_rows);
            const From* cells = inner_->view(part, room.data());
            for (std::size_t i = 0; i < part.count; ++i) out[done + i] = convert_(cells[i]);
        }
    }

private:
    SharedSource<From> inner_;
    Convert convert_;
};

template <class Cell, class From, class Convert>
SharedSource<Cell> convert_source(SharedSource<From> inner, Convert convert) {
    return std::make_shared<ConvertedSource<Cell, From, Convert>>(std::move(inner), std::move(convert));
}

/// Calls `visit(i, cell, valid)` for each of `rows` in turn, reading a batch at a time.
template <class Cell, class Visit>
void for_each_cell(const Source<Cell>& source, Rows rows, Visit visit) {
    std::array<Cell, batch_rows> room;
    std::array<std::uint8_t, batch_rows> mask;
    for (std::size_t done = 0; done < rows.count; done += batch_rows) {
        const Rows part = rows.part(done, batch_rows);
        const Cell* cells = source.view(part, room.data());
        source.mark_values(part, mask.data());
        for (std::size_t i = 0; i < part.count; ++i) visit(done + i, cells[i], mask[i] != 0);
    }
}

template <class Cell, class Visit>
void for_each_cell(const Source<Cell>& source, Visit visit) {
    for_each_cell(source, Rows::run(0, source.size()), visit);
}

/// Clears bit `i` where `rows[i]` is null.
inline void clear_null_bits(const Presence& presence, Rows rows, std::uint8_t* bits) {
    std::array<std::uint8_t, batch_rows> mask;
    for (std::size_t done = 0; done < rows.count; done += batch_rows) {
        const Rows part = rows.part(done, batch_rows);
        mask.fill(1);
        presence.clear_nulls(part, mask.data());
        for (std::size_t i = 0; i < part.count; i += 8) {
            unsigned byte = 0;
            for (unsigned bit = 0; bit < 8; ++bit) byte |= unsigned{mask[i + bit]} << bit;
            bits[(done + i) / 8] &= static_cast<std::uint8_t>(byte);
        }
    }
}

/// A bitmap of which of `rows` have a value.
inline Buffer<std::uint8_t> validity_of(const Presence& presence, Rows rows, Memory* memory) {
    Buffer<std::uint8_t> bits = all_valid(rows.count, memory);
    if (presence.nullable()) clear_null_bits(presence, rows, bits.data());
    return bits;
}

}  // namespace mullion::detail
