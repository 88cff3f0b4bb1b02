// An order inside the frame, as in `first_value(x ORDER BY k)`, reduced to one integer for each row of a slab.
#pragma once

#include <mullion/algorithms/ranked_values.hpp>
#include <mullion/sweep/slab.hpp>

#include <algorithm>
#include <array>
#include <vector>

namespace mullion::detail {

/// Replaces each of `cells` with its rank among them, from 1.
template <class Cell>
Buffer<Ordinal> dense_ranks(Context& context, const Cell* cells, std::size_t count) {
    const RankedValues ranked(context, cells, count, true);
    Buffer<Ordinal> ranks(count, context.scratch());
    for (std::size_t i = 0; i < count; ++i) ranks[i] = Ordinal{ranked.item_of_row[i]} + 1;
    return ranks;
}

/// One key of a second order, with its type erased. The source must outlive it.
class SecondKey {
public:
    template <class Cell>
    SecondKey(const Source<Cell>& source, Direction direction)
        : cells_(Input::cells_of(source)), direction_(direction), load_(&load<Cell>) {}

    [[nodiscard]] const Input& cells() const { return cells_; }

    /// For each row of `selection`, an integer below `highest_ordinal` that rises in this key's order, nulls included.
    [[nodiscard]] MULLION_NOINLINE Buffer<Ordinal> ordinals(Slab& slab, const Selection& selection) const {
        const Selection valued = slab.select({cells_.column});
        Buffer<Ordinal> all(slab.size(), slab.context.scratch());
        Ordinal* values = all.data();
        if (!load_(*cells_.column, slab, valued, direction_.descending ? highest_ordinal : 0, values)) {
            all = detail::dense_ranks(slab.context, values, all.size());
            values = all.data();
        }
        if (!valued.all()) {
            const Ordinal null = direction_.nulls_first ? 0 : highest_ordinal - 1;
            vectorised(all.size(), [=, flags = valued.flags()](std::size_t i) {
                const Ordinal has = 0 - Ordinal{flags[i] & 1U};
                values[i] = (values[i] & has) | (null & ~has);
            });
        }
        if (selection.all()) return all;
        Buffer<Ordinal> selected(selection.count(), slab.context.scratch());
        for (std::size_t row = 0, count = 0; count < selected.size(); count += selection.has(row++) ? 1U : 0U)
            selected[count] = values[row];
        return selected;
    }

private:
    /// Writes an ordinal for each row, which may be any under a null. It returns whether they leave the first ordinal
    /// and the last two free, for what is no value.
    template <class Cell>
    static bool load(const Presence& source, Slab& slab, [[maybe_unused]] const Selection& valued, Ordinal flip,
                     Ordinal* out) {
        const auto& column = static_cast<const Source<Cell>&>(source);
        if constexpr (HasOrdinal<Cell>) {
            // An unsigned 0 is common, and would be the first.
            constexpr Ordinal lift = std::is_unsigned_v<NumberIn<Cell>> && sizeof(Cell) < sizeof(Ordinal) ? top_bit : 0;
            const Loaded<Cell> loaded = slab.load(column);
            return with_wide_vectors([=, cells = loaded.cells, count = slab.size()] {
                Ordinal at_ends = 0;
                in_lanes(count, [&](std::size_t i) {
                    out[i] = (to_ordinal(cells[i]) + lift) ^ flip;
                    at_ends |= out[i] + 2 < 3 ? highest_ordinal : 0;
                });
                return at_ends == 0;
            });
        } else {
            const Loaded<Cell> loaded = slab.load(column, valued);
            const Buffer<Ordinal> ranks = detail::dense_ranks(slab.context, loaded.cells, valued.count());
            for (std::size_t row = 0; row < slab.size(); ++row)
                out[row] = (top_bit + (valued.has(row) ? ranks[valued.rank(row)] : 0)) ^ flip;
            return true;
        }
    }

    Input cells_;
    Direction direction_;
    bool (*load_)(const Presence&, Slab&, const Selection&, Ordinal, Ordinal*);
};

/// With no keys, it is window order.
struct SecondOrder {
    std::vector<SecondKey> keys;

    template <class... Cells>
    static SecondOrder of([[maybe_unused]] const std::array<Direction, sizeof...(Cells)>& directions,
                          const Source<Cells>&... sources) {
        [[maybe_unused]] std::size_t next = 0;
        return {{SecondKey(sources, directions[next++])...}};
    }

    /// Asks the sort to bring the keys along.
    void carry(Payload& payload) const {
        for (const SecondKey& key : keys) payload.add_column(key.cells());
    }

    /// The rows where no key is null.
    [[nodiscard]] Selection select_keyed(const Slab& slab) const {
        Buffer<const Presence*> columns(slab.context.scratch());
        for (const SecondKey& key : keys) columns.push_back(key.cells().column);
        return slab.select(std::span(columns.data(), columns.size()));
    }

    /// For each row of `selection`, an integer below `highest_ordinal` that rises in this order and is equal where rows
    /// tie.
    [[nodiscard]] Buffer<Ordinal> ordinals(Slab& slab, const Selection& selection) const {
        const std::size_t count = selection.count();
        if (keys.empty()) {
            Buffer<Ordinal> positions(count, slab.context.scratch());
            for (std::size_t i = 0; i < count; ++i) positions[i] = i;
            return positions;
        }
        Buffer<Ordinal> all = keys.front().ordinals(slab, selection);
        for (std::size_t k = 1; k < keys.size(); ++k) {
            all = detail::dense_ranks(slab.context, all.data(), count);
            const Buffer<Ordinal> further =
                detail::dense_ranks(slab.context, keys[k].ordinals(slab, selection).data(), count);
            for (std::size_t i = 0; i < count; ++i) all[i] = all[i] << 32 | further[i];
        }
        return all;
    }
};

}  // namespace mullion::detail
