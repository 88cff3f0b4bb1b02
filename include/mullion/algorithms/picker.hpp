// What the functions that find a row and return its value share.
#pragma once

#include <mullion/sweep/slab.hpp>

#include <cstdint>

namespace mullion::detail {

/// Stands for a row that does not exist.
inline constexpr Row no_row = ~Row{0};

/// A slab's cells, picked by their rank among the candidates: the rows with a value if nulls are ignored, else all.
template <class Cell>
class Picker {
public:
    Picker(Slab& slab, const Source<Cell>& source, bool ignore_nulls)
        : valued_(slab.select({&source})),
          all_(slab.size()),
          ignore_nulls_(ignore_nulls),
          loaded_(slab.load(source, valued_)) {}

    [[nodiscard]] const Selection& candidates() const { return ignore_nulls_ ? valued_ : all_; }

    /// Writes the value of each pick, or a null for `no_row`.
    void pick(const Row* picks, std::size_t count, Cell* out, std::uint8_t* valid) const {
        const Cell* cells = loaded_.cells;
        const auto copy = [=](auto find) {
            for (std::size_t i = 0; i < count; ++i) {
                const Row rank = picks[i] != no_row ? find(picks[i]) : no_row;
                out[i] = rank != no_row ? cells[rank] : Cell();
                if (rank == no_row) valid[i] = 0;
            }
        };
        if (ignore_nulls_ || valued_.all()) return copy([](Row pick) { return pick; });
        copy([this](Row pick) { return valued_.has(pick) ? valued_.rank(pick) : no_row; });
    }

private:
    Selection valued_;
    Selection all_;
    bool ignore_nulls_;
    Loaded<Cell> loaded_;
};

/// Writes `defaults` in the rows of `block` that pick `no_row`. It overwrites `picks`.
template <class Cell>
void fill_defaults(const Slab& slab, const Source<Cell>& defaults, Interval block, Row* picks, Cell* out,
                   std::uint8_t* valid, Memory* memory) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < block.size(); ++i) {
        if (picks[i] == no_row) picks[count++] = static_cast<Row>(block.first + i);
    }
    Buffer<Cell> cells(count, memory);
    Buffer<std::uint8_t> present(count, memory);
    slab.fetch(defaults, {picks, count}, cells.data(), present.data());
    for (std::size_t i = 0; i < count; ++i) {
        valid[picks[i] - block.first] = present[i];
        out[picks[i] - block.first] = present[i] != 0 ? cells[i] : Cell();
    }
}

}  // namespace mullion::detail
