// `lag`, and `first_value` and its kin on a running frame, in the one pass.
#pragma once

#include <mullion/algorithms/no_row.hpp>
#include <mullion/sweep/steps.hpp>

#include <cstddef>
#include <cstdint>

namespace mullion::detail {

/// What a row has picked. Only `value` is odd.
enum class Picked : std::uint8_t { nothing, value, null };

/// Turns what each row has `picked` into whether it has a value. If asked, it gives `outside_row` for those that have
/// picked nothing.
MULLION_NOINLINE inline Buffer<Row> flag_picks(std::uint8_t* picked, std::size_t count, bool asked, Memory* memory) {
    Buffer<Row> picks(asked ? count : 0, memory);
    for (std::size_t i = 0; i < picks.size(); ++i) picks[i] = Picked{picked[i]} == Picked::nothing ? outside_row : 0;
    in_lanes(count, [=](std::size_t i) { picked[i] &= 1; });
    return picks;
}

/// A row's cell, kept for later rows of its partition.
template <class Cell>
struct KeptCell {
    Cell cell;
    Row count;  ///< In a partition's first one: how far its rows have come.
    Picked kind;

    MULLION_INLINE void keep(const Cell& given, bool is_valued) {
        if (is_valued) cell = given;
        kind = is_valued ? Picked::value : Picked::null;
    }
};

/// The arrays of a slab whose rows pick a cell. Rows with no value are passed over if `skips`.
template <class Cell>
struct Picking {
    const Cell* cells;
    Selected is_valued;
    bool skips;
    Cell* out;
    std::uint8_t* picked;

    /// Gives each row the cell `back` rows before it, from a ring of that many.
    void step_back(const Steps& steps, std::size_t back) const {
        if (back == 1 && !skips) {
            return steps.for_each_row<KeptCell<Cell>>(1, [*this](std::size_t i, KeptCell<Cell>* last) {
                give(i, *last);
                last->keep(cells[i], is_valued(i));
            });
        }
        steps.for_each_row<KeptCell<Cell>>(back, [*this, back](std::size_t i, KeptCell<Cell>* ring) {
            give(i, ring[ring->count]);
            if (skips && !is_valued(i)) return;
            ring[ring->count].keep(cells[i], is_valued(i));
            ring->count = ring->count + 1 < back ? ring->count + 1 : 0;
        });
    }

    /// Gives each row the `n`th cell so far, or if `n` is 0 the last.
    void step_to_nth(const Steps& steps, bool with_peers, std::size_t n) const {
        steps.add_and_finish<KeptCell<Cell>>(
            with_peers,
            [*this, n](std::size_t i, KeptCell<Cell>& kept) {
                if ((!skips || is_valued(i)) && (n == 0 || ++kept.count == n)) kept.keep(cells[i], is_valued(i));
            },
            [*this](std::size_t i, const KeptCell<Cell>& kept) { give(i, kept); });
    }

private:
    MULLION_INLINE void give(std::size_t i, const KeptCell<Cell>& kept) const {
        detail::read_ahead(cells + i, out + i);
        out[i] = kept.cell;
        picked[i] = static_cast<std::uint8_t>(kept.kind);
    }
};

}  // namespace mullion::detail
