// An order inside the frame, as in `first_value(x ORDER BY k)`, reduced to one integer for each row of a slab.
#pragma once

#include <mullion/algorithms/ranked_values.hpp>
#include <mullion/sweep/slab.hpp>

#include <algorithm>
#include <array>
#include <vector>

namespace mullion::detail {

/// The kinds of call that hold a second order compare its directions.
template <std::same_as<Direction> D>
constexpr bool operator==(const D& a, const D& b) {
    return a.descending == b.descending && a.nulls_first == b.nulls_first;
}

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

    /// For each row of `selection`, an integer that rises in this key's order, nulls included.
    [[nodiscard]] Buffer<Ordinal> ordinals(Slab& slab, const Selection& selection) const {
        const Selection valued = slab.select({cells_.column});
        Buffer<Ordinal> values = load_(*cells_.column, slab, valued, direction_.descending ? highest_ordinal : 0);
        if (valued.all() && selection.all()) return values;

        const Ordinal null = direction_.nulls_first ? 0 : highest_ordinal;
        if (!valued.all() && std::find(values.begin(), values.end(), null) != values.end())
            values = detail::dense_ranks(slab.context, values.data(), values.size());
        Buffer<Ordinal> selected(selection.count(), slab.context.scratch());
        for (std::size_t row = 0, count = 0; row < slab.size(); ++row) {
            if (selection.has(row)) selected[count++] = valued.has(row) ? values[valued.rank(row)] : null;
        }
        return selected;
    }

private:
    template <class Cell>
    static Buffer<Ordinal> load(const Presence& source, Slab& slab, const Selection& valued, Ordinal flip) {
        const Loaded<Cell> loaded = slab.load(static_cast<const Source<Cell>&>(source), valued);
        if constexpr (HasOrdinal<Cell>) {
            Buffer<Ordinal> values(valued.count(), slab.context.scratch());
            vectorised(values.size(), [flip, cells = loaded.cells, out = values.data()](std::size_t i) {
                out[i] = to_ordinal(cells[i]) ^ flip;
            });
            return values;
        } else {
            Buffer<Ordinal> ranks = detail::dense_ranks(slab.context, loaded.cells, valued.count());
            for (Ordinal& rank : ranks) rank ^= flip;
            return ranks;
        }
    }

    Input cells_;
    Direction direction_;
    Buffer<Ordinal> (*load_)(const Presence&, Slab&, const Selection&, Ordinal);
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

    /// For each row of `selection`, an integer that rises in this order and is equal where rows tie.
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
